//! The value sizes that the API server assumes when it estimates the cost of a CEL rule.

use super::keywords::{Keyword, Measure};
use super::{Schema, SchemaType};

const MAX_REQUEST_BYTES: u64 = 3 << 20;

impl Schema {
    /// Returns the maximum number of list items, map entries or string bytes. It is 0 for other types or if uncertain.
    pub fn estimate_max_size(&self) -> u64 {
        let max_item_count = |overhead| {
            self.items().map_or(0, |items| (MAX_REQUEST_BYTES - 2) / (items.estimate_min_json_bytes() + overhead))
        };
        match self.schema_type {
            _ if !self.is_custom || self.is_partially_known => 0,
            SchemaType::List => self.find_upper_bound(Measure::Items).unwrap_or_else(|| max_item_count(1)),
            SchemaType::Object if self.items.is_some() => {
                self.find_upper_bound(Measure::Entries).unwrap_or_else(|| max_item_count(6))
            }
            SchemaType::String if self.format.is_none() && self.enum_values.is_empty() => self
                .find_upper_bound(Measure::Characters)
                .map_or(MAX_REQUEST_BYTES - 2, |length| length.saturating_mul(4)),
            _ => 0,
        }
    }

    /// Returns the maximum number of values of this schema that fit in one request.
    pub fn estimate_max_count_per_request(&self) -> u64 {
        MAX_REQUEST_BYTES / (self.estimate_min_json_bytes() + 1)
    }

    fn find_upper_bound(&self, measure: Measure) -> Option<u64> {
        self.keywords.iter().find_map(|keyword| match keyword {
            Keyword::Bound(bound) if bound.is_upper && bound.measure == measure => Some(bound.limit as u64),
            _ => None,
        })
    }

    /// Returns the length of the shortest JSON value of this schema, or an overestimate if uncertain.
    fn estimate_min_json_bytes(&self) -> u64 {
        const MAX_FORMAT_LENGTH: u64 = r#""2024-05-01T12:00:00Z""#.len() as u64;
        match self.schema_type {
            _ if self.is_partially_known => MAX_REQUEST_BYTES,
            SchemaType::Any => MAX_REQUEST_BYTES,
            SchemaType::Boolean => 4,
            SchemaType::Integer | SchemaType::Number | SchemaType::IntOrString => 1,
            SchemaType::String if self.format.is_some() => MAX_FORMAT_LENGTH,
            SchemaType::Object => {
                let is_required = |name: &str| self.required.iter().any(|(required, _)| required == name);
                let mandatory_fields =
                    self.fields.iter().filter(|field| field.schema.default.is_none() && is_required(&field.name));
                2 + mandatory_fields
                    .map(|field| field.name.len() as u64 + 4 + field.schema.estimate_min_json_bytes())
                    .sum::<u64>()
            }
            _ => 2,
        }
    }
}
