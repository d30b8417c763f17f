//! Small mutations of a manifest. Most conform to the schema, so only the server's validation code can reject them.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Map, Value, json};

use super::api::{Api, get_ref_name, str_or_empty};
use super::seeds::Seed;
use super::values::{
    INT_OR_STRING_VALUES, NUMBERS, QUANTITIES, STRINGS, choose_random, convert_to_smaller_unit, get_zero_value,
    mutate_string,
};

/// Fields that identify an object, or that only the server writes.
const EXCLUDED_FIELDS: [&str; 9] = [
    "status",
    "uid",
    "resourceVersion",
    "generation",
    "selfLink",
    "managedFields",
    "creationTimestamp",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
];

/// The location and schema of a value within an object.
struct MutationTarget<'a> {
    pointer: String,
    schema: &'a Value,
    /// The definition and field name of the value, such as `io.k8s.api.core.v1.Container.name`.
    field_id: String,
}

pub struct Mutator<'a> {
    api: &'a Api,
    /// The values that occur in the seeds, keyed by `field_id`.
    examples: BTreeMap<String, Vec<Value>>,
    pub rng: Rng,
}

impl<'a> Mutator<'a> {
    pub fn new(api: &'a Api, seeds: &[Seed], rng: Rng) -> Self {
        let mut mutator = Self { api, examples: BTreeMap::new(), rng };
        for seed in seeds {
            for target in mutator.list_targets(&seed.object) {
                let examples = mutator.examples.entry(target.field_id).or_default();
                examples
                    .extend(seed.object.pointer(&target.pointer).filter(|value| !examples.contains(value)).cloned());
            }
        }
        mutator
    }

    /// Returns the object of `seed` with one or two mutations, and a description of them.
    pub fn mutate_seed(&mut self, seed: &Seed) -> (Value, String) {
        let (mut object, mut changes) = (seed.object.clone(), Vec::new());
        let change_count = if self.rng.u8(..4) == 0 { 2 } else { 1 };
        while changes.len() < change_count || object == seed.object {
            // Sample each `field_id` with equal probability, regardless of how often it occurs in the object.
            let mut targets_by_field = BTreeMap::<String, Vec<MutationTarget>>::new();
            self.list_targets(&object)
                .into_iter()
                .for_each(|target| targets_by_field.entry(target.field_id.clone()).or_default().push(target));
            let target = self.rng.choice(targets_by_field.values()).and_then(|targets| self.rng.choice(targets));
            if let Some((target, value)) =
                target.and_then(|target| Some((target, object.pointer_mut(&target.pointer)?)))
            {
                let before = value.clone();
                if self.rng.u8(..100) < 20 {
                    self.rewrite_equivalent(value, target, seed.with_defaults.pointer(&target.pointer));
                } else {
                    self.mutate_value(value, target);
                }
                if *value != before {
                    changes.push(format!("{}: {}", target.pointer, format_difference(&before, value)));
                }
            }
        }
        (object, changes.join("; "))
    }

    fn list_targets(&self, object: &Value) -> Vec<MutationTarget<'a>> {
        let mut targets = Vec::new();
        if let Some(kind) = self.api.find_kind(object) {
            let root = MutationTarget {
                pointer: String::new(),
                schema: self.api.get_definition(&kind.definition),
                field_id: kind.definition.clone(),
            };
            self.collect_targets(object, root, &kind.definition, &mut targets);
        }
        targets
    }

    fn collect_targets(
        &self,
        value: &Value,
        target: MutationTarget<'a>,
        definition: &str,
        targets: &mut Vec<MutationTarget<'a>>,
    ) {
        let (definition, schema) =
            (get_ref_name(target.schema).unwrap_or(definition), self.resolve_schema(target.schema));
        for (index, item) in value.as_array().into_iter().flatten().enumerate() {
            let (pointer, field_id) = (format!("{}/{index}", target.pointer), format!("{}[]", target.field_id));
            self.collect_targets(
                item,
                MutationTarget { pointer, schema: &schema["items"], field_id },
                definition,
                targets,
            );
        }
        for (key, entry) in value.as_object().into_iter().flatten().filter(|(key, _)| is_mutable(&target, key)) {
            let pointer = format!("{}/{}", target.pointer, key.replace('~', "~0").replace('/', "~1"));
            let child = match schema["properties"].get(key) {
                Some(schema) => MutationTarget { pointer, schema, field_id: format!("{definition}.{key}") },
                None => MutationTarget {
                    pointer,
                    schema: &schema["additionalProperties"],
                    field_id: format!("{}[]", target.field_id),
                },
            };
            self.collect_targets(entry, child, definition, targets);
        }
        targets.push(target);
    }

    fn resolve_schema(&self, schema: &'a Value) -> &'a Value {
        get_ref_name(schema).map_or(schema, |name| self.api.get_definition(name))
    }

    /// Applies a change that the server may treat as a no-op: an explicit default or zero value, or an equal quantity
    /// in another unit.
    fn rewrite_equivalent(&mut self, value: &mut Value, target: &MutationTarget<'a>, stored: Option<&Value>) {
        if get_ref_name(target.schema).is_some_and(|name| name.ends_with("Quantity")) {
            *value = convert_to_smaller_unit(value).unwrap_or(value.take());
        } else if let (Value::Object(map), Some(fields)) =
            (value, self.resolve_schema(target.schema)["properties"].as_object())
        {
            let get_default = |key: &str| stored.and_then(|stored| stored.get(key));
            let use_default = self.rng.bool();
            let absent = fields.iter().filter(|(key, _)| {
                !map.contains_key(*key) && is_mutable(target, key) && get_default(key).is_some() == use_default
            });
            if let Some((key, schema)) = self.rng.choice(absent.collect::<Vec<_>>()) {
                map.insert(
                    key.clone(),
                    get_default(key).cloned().unwrap_or_else(|| get_zero_value(self.resolve_schema(schema))),
                );
            }
        }
    }

    fn mutate_value(&mut self, value: &mut Value, target: &MutationTarget<'a>) {
        let is_root = target.pointer.is_empty();
        match (self.rng.u8(..100), &mut *value) {
            (0..2, _) if !is_root => {
                *value =
                    choose_random(&mut self.rng, &[json!("1"), json!(1), json!(true), json!(["a"]), json!({"a": "b"})])
            }
            (2..4, _) if !is_root => *value = Value::Null,
            (4..20, _) if !is_root => *value = self.sample_value(target.schema, &target.field_id, 0),
            (_, Value::Object(map)) => self.mutate_map(map, target),
            (_, Value::Array(items)) => self.mutate_list(items, target),
            (_, Value::Bool(flag)) => *flag = !*flag,
            (20..70, Value::String(string)) => *string = mutate_string(&mut self.rng, string),
            _ => *value = self.generate_value(target.schema, &target.field_id, 0),
        }
    }

    fn mutate_map(&mut self, map: &mut Map<String, Value>, target: &MutationTarget<'a>) {
        let fields = self.resolve_schema(target.schema)["properties"].as_object();
        let keys: Vec<_> = map.keys().filter(|key| is_mutable(target, key)).cloned().collect();
        let key = self.rng.choice(keys).unwrap_or_default();
        match (self.rng.u8(..100), fields) {
            (0..30, _) => drop(map.shift_remove(&key)),
            (30..34, _) if !target.pointer.is_empty() => map.clear(),
            (34..37, _) | (37..80, None) => {
                let entry = map.shift_remove(&key).unwrap_or(json!("a"));
                map.insert(mutate_string(&mut self.rng, &key), entry);
            }
            (_, Some(fields)) => {
                let absent = fields.iter().filter(|(key, _)| !map.contains_key(*key) && is_mutable(target, key));
                if let Some((key, schema)) = self.rng.choice(absent.collect::<Vec<_>>()) {
                    let field_id = format!("{}.{key}", get_ref_name(target.schema).unwrap_or(&target.field_id));
                    map.insert(key.clone(), self.sample_value(schema, &field_id, 0));
                }
            }
            (_, None) => map
                .extend(self.sample_value(target.schema, &target.field_id, 0).as_object().cloned().unwrap_or_default()),
        }
    }

    fn mutate_list(&mut self, items: &mut Vec<Value>, target: &MutationTarget<'a>) {
        let index = self.rng.choice(0..items.len());
        match (self.rng.u8(..100), index) {
            (0..30, Some(index)) => items.push(items[index].clone()),
            (30..45, Some(index)) => drop(items.remove(index)),
            (45..55, _) => items.clear(),
            (55..62, _) => items.reverse(),
            _ => items.push(self.sample_value(
                &self.resolve_schema(target.schema)["items"],
                &format!("{}[]", target.field_id),
                0,
            )),
        }
    }

    /// Returns a seed's value for `field_id`, which may conflict with its new siblings, or sometimes a generated value.
    fn sample_value(&mut self, schema: &'a Value, field_id: &str, depth: u8) -> Value {
        let example = self
            .examples
            .get(field_id)
            .filter(|_| self.rng.u8(..4) > 0)
            .and_then(|candidates| self.rng.choice(candidates));
        example.cloned().unwrap_or_else(|| self.generate_value(schema, field_id, depth))
    }

    /// Generates a random value of the type that `schema` specifies.
    fn generate_value(&mut self, schema: &'a Value, field_id: &str, depth: u8) -> Value {
        let (definition, schema) = (get_ref_name(schema).unwrap_or_default(), self.resolve_schema(schema));
        match str_or_empty(&schema["type"]) {
            _ if definition.ends_with("Quantity") => choose_random(&mut self.rng, &QUANTITIES).into(),
            _ if definition.ends_with("IntOrString") && self.rng.bool() => {
                choose_random(&mut self.rng, &INT_OR_STRING_VALUES).into()
            }
            _ if definition.ends_with("IntOrString") => choose_random(&mut self.rng, &NUMBERS).into(),
            "integer" | "number" => choose_random(&mut self.rng, &NUMBERS).into(),
            "boolean" => self.rng.bool().into(),
            "array" => json!([self.sample_value(&schema["items"], &format!("{field_id}[]"), depth + 1)]),
            "object" => match schema["properties"].as_object() {
                Some(fields) => {
                    let mut map = Map::new();
                    for (key, field) in
                        fields.iter().filter(|(key, _)| depth < 4 && !EXCLUDED_FIELDS.contains(&key.as_str()))
                    {
                        let is_required = schema["required"].as_array().is_some_and(|keys| keys.contains(&json!(key)));
                        if is_required || self.rng.usize(..=fields.len()) == 0 {
                            map.insert(
                                key.clone(),
                                self.sample_value(field, &format!("{definition}.{key}"), depth + 1),
                            );
                        }
                    }
                    map.into()
                }
                None => {
                    let key = choose_random(&mut self.rng, &["a", "cpu", "storage", "example.com/a"]);
                    json!({key: self.sample_value(&schema["additionalProperties"], &format!("{field_id}[]"), depth + 1)})
                }
            },
            _ => match schema["enum"].as_array().filter(|_| self.rng.u8(..8) > 0) {
                Some(allowed) => choose_random(&mut self.rng, allowed),
                None => choose_random(&mut self.rng, &STRINGS).into(),
            },
        }
    }
}

fn is_mutable(parent: &MutationTarget, key: &str) -> bool {
    match parent.pointer.as_str() {
        "" => !matches!(key, "apiVersion" | "kind" | "status"),
        "/metadata" => !EXCLUDED_FIELDS.contains(&key),
        _ => true,
    }
}

/// Describes the change from `before` to `after`, omitting map entries that both contain.
fn format_difference(before: &Value, after: &Value) -> String {
    let remove_shared_entries = |value_to_filter: &Value, compared_value: &Value| match value_to_filter.as_object() {
        Some(map) => map.clone().into_iter().filter(|(key, value)| compared_value.get(key) != Some(value)).collect(),
        None => value_to_filter.clone(),
    };
    format!("{} became {}", remove_shared_entries(before, after), remove_shared_entries(after, before))
}
