//! Finds the fields that a CRD declares immutable, in a description or with a CEL rule.

use super::Schema;
use crate::api::KubernetesVersion;
use crate::yaml::{FieldPath, Node, PathSegment};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Immutability {
    Always,
    /// The field may be added.
    OnceSet,
}

impl Immutability {
    /// Requires a whole sentence, such as "Immutable." or "This field is immutable.", since others state conditions.
    pub(super) fn from_description(name: &str, description: &str) -> Option<Self> {
        // A CRD that embeds a pod template inherits the description of `claims`, which holds only for a Pod.
        if !description.contains("mmutable") || description.contains("spec.resourceClaims") {
            return None;
        }
        if description.starts_with("Immutable.") {
            return Some(Self::Always);
        }
        let is_declaration = |sentence: &str| {
            let sentence = sentence.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
            let Some((subject, suffix)) = sentence.split_once("immutable") else { return false };
            let is_field = |subject: &str| {
                matches!(subject, "this field" | "the field" | "field" | "this value" | "value" | "this" | "it")
                    || subject.eq_ignore_ascii_case(name)
            };
            (subject.is_empty() || subject.strip_suffix(" is ").is_some_and(is_field))
                && matches!(suffix, "" | " once set" | " after creation" | " once created" | " and cannot be changed")
        };
        description.split('.').any(is_declaration).then_some(Self::OnceSet)
    }
}

/// A field whose description declares it immutable, with its old and new value.
pub struct DescribedField<'a> {
    pub path: FieldPath<'a>,
    pub immutability: Immutability,
    pub has_default: bool,
    pub old: Node<'a>,
    pub new: Node<'a>,
}

impl Schema {
    /// Returns the outermost fields of `old` or `new` that only a description declares immutable. Does not descend
    /// into lists, whose items have no identity.
    pub fn collect_described_fields<'a>(&'a self, old: Node<'a>, new: Node<'a>) -> Vec<DescribedField<'a>> {
        let mut described_fields = Vec::new();
        for field in &self.fields {
            let (name, schema) = (&*field.name, &field.schema);
            let (old, new) = (old.get(name), new.get(name));
            if (!old.is_set() && !new.is_set()) || (self.is_resource && name != "spec") {
                continue;
            }
            let mut descendants = match schema.described_immutability {
                Some(_) if schema.cel_rules.iter().any(|cel_rule| cel_rule.is_transition) => continue,
                Some(immutability) => {
                    let has_default = schema.default.is_some();
                    vec![DescribedField { path: FieldPath::default(), immutability, has_default, old, new }]
                }
                None if old.is_map() && new.is_map() => schema.collect_described_fields(old, new),
                None => continue,
            };
            descendants.iter_mut().for_each(|descendant| descendant.path.0.insert(0, PathSegment::from_key(name)));
            descendants.retain(|descendant| !self.has_transition_rule_for(&descendant.path));
            described_fields.append(&mut descendants);
        }
        described_fields
    }

    /// Returns whether the field at `path`, or an ancestor, has the rule `self == oldSelf`.
    pub fn has_equality_rule_on(&self, path: &FieldPath) -> bool {
        let mut schemas = path.keys().scan(self, |schema, key| {
            *schema = schema.get_field(key, KubernetesVersion::NEWEST)?;
            Some(*schema)
        });
        schemas.any(|schema| {
            schema
                .cel_rules
                .iter()
                .any(|cel_rule| matches!(&*cel_rule.rule.source, "self == oldSelf" | "oldSelf == self"))
        })
    }

    /// Returns whether a rule of this schema reads the old value of the descendant at `path`.
    fn has_transition_rule_for(&self, path: &FieldPath) -> bool {
        let name = path.keys().next_back().unwrap_or_default();
        let mut sources =
            self.cel_rules.iter().filter(|cel_rule| cel_rule.is_transition).map(|cel_rule| &cel_rule.rule.source);
        sources.any(|source| source.contains(name) || !source.contains("oldSelf."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_unconditional_sentences_declare_immutability() {
        let parse = |description| Immutability::from_description("zone", description);
        assert_eq!(parse("Immutable. The zone."), Some(Immutability::Always));
        for description in ["The zone. This field is\nimmutable.", "Zone is immutable once set", "The zone. Immutable."]
        {
            assert_eq!(parse(description), Some(Immutability::OnceSet), "{description}");
        }
        for description in [
            "Immutable, if set to true, ensures that the data cannot be updated.",
            "This field is immutable while the pool is running.",
            "This field is not immutable.",
            "The name of a snapshot. The snapshot is immutable.",
            "Lists resources from spec.resourceClaims. This field is immutable.",
        ] {
            assert_eq!(parse(description), None, "{description}");
        }
    }
}
