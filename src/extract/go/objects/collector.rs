//! Finds the API values among those that escape from an evaluated declaration.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::converter::{Converter, Part};
use super::{Observations, TypedObject, fragments, owners};
use crate::extract::go::evaluator::types::{self, OBJECT_META, Type};
use crate::extract::go::evaluator::value::{Data, MAX_VALUE_DEPTH, Record, Value};
use crate::extract::go::evaluator::{Destination, Escape, Evaluator};
use crate::extract::go::module;
use crate::path;

struct Collector<'e, 'a> {
    evaluator: &'e Evaluator<'a>,
    describes_unknowns: bool,
    visited: FxHashSet<*const Record<'a>>,
    observations: Observations<'a>,
}

pub fn collect_observations<'a>(evaluator: &Evaluator<'a>, describes_unknowns: bool) -> Observations<'a> {
    let links = evaluator.owner_calls.iter().flat_map(|call| owners::link_call(evaluator, call)).collect();
    let observations = Observations { links, ..Observations::default() };
    let mut collector = Collector { evaluator, describes_unknowns, visited: FxHashSet::default(), observations };
    for escape in select_final_states(evaluator) {
        collector.visit_value(escape.value, escape.destination, 0);
    }
    collector.observations
}

/// Returns the escapes, the most certain first. Of those of one object, it keeps the last, unless it was applied.
fn select_final_states<'a>(evaluator: &Evaluator<'a>) -> Vec<Escape<'a>> {
    let (mut escapes, mut indexes) = (Vec::<Escape>::new(), FxHashMap::default());
    for escape in evaluator.take_escapes() {
        let object = escape.value.as_record().filter(|record| record.find_entry(OBJECT_META).is_some());
        match object.map(|record| *indexes.entry(record.id).or_insert(escapes.len())).and_then(|it| escapes.get_mut(it))
        {
            Some(earlier)
                if earlier.destination == Destination::ApiServer && escape.destination != earlier.destination => {}
            Some(earlier) => *earlier = escape,
            None => escapes.push(escape),
        }
    }
    escapes.sort_by_key(|escape| Reverse(escape.destination));
    escapes
}

impl<'a> Collector<'_, 'a> {
    fn visit_value(&mut self, value: Value<'a>, destination: Destination, depth: usize) {
        let value = self.evaluator.load(value);
        match value.data {
            _ if depth > MAX_VALUE_DEPTH || !self.evaluator.consume_steps(1) => {}
            Data::List(items) if items.iter().any(|item| is_toleration(self.evaluator, *item)) => {
                self.visit_tolerations(value, destination);
            }
            Data::List(values) | Data::Choice(values) => {
                values.iter().for_each(|it| self.visit_value(*it, destination, depth + 1))
            }
            Data::Record(record)
                if !record.entries.is_empty()
                    && self.visited.insert(record)
                    && !self.visit_record(value, record, destination) =>
            {
                // The function that receives a struct need not apply the objects in it.
                let destination = destination.min(Destination::Unknown);
                let is_owner_list =
                    |key| key == OBJECT_META && self.evaluator.has_metadata(self.evaluator.get_type(value));
                let entries =
                    Vec::from_iter(record.entries.iter().filter(|it| it.key != "Status" && !is_owner_list(it.key)));
                entries.iter().for_each(|entry| self.visit_value(entry.value, destination, depth + 1));
            }
            _ => {}
        }
    }

    /// Returns false if the record has no schema, so that its fields have to be searched.
    fn visit_record(&mut self, value: Value<'a>, record: &'a Record<'a>, destination: Destination) -> bool {
        let (evaluator, is_returned) = (self.evaluator, destination == Destination::Referrer);
        let record_type = evaluator.get_type(value);
        self.observations.links.extend(owners::link_references(evaluator, value, is_returned));
        let (api_version, kind, path, fragment_type) = match record_type {
            Type::Kind(kind) => (kind.api_version, kind.name, &[][..], ""),
            Type::Builtin(name, schema) => {
                let is_sidecar = record.find_entry("RestartPolicy").is_some();
                let Some((kind, path)) = fragments::find_container(name, schema, is_sidecar) else {
                    return name == OBJECT_META;
                };
                (kind.api_version, kind.name, path, name)
            }
            Type::Declared(item) if evaluator.has_metadata(record_type) => {
                let version = Some(path::file_name(item.source.directory())).filter(|name| module::is_version(name));
                let Some((version, group)) = version.zip(evaluator.get_package(item.source).find_api_group()) else {
                    return false;
                };
                (&*evaluator.arena.alloc_str(&format!("{group}/{version}")), item.name(), &[][..], "")
            }
            _ => return false,
        };
        // An object that has only metadata may be the key of a lookup, and a small part may be compared with others.
        let has_content = record.entries.iter().any(|entry| !matches!(entry.key, OBJECT_META | "TypeMeta" | "Status"));
        let is_applied = match fragment_type {
            "" => has_content || destination == Destination::ApiServer,
            _ => fragment_type.ends_with("Spec"),
        };
        let part = Part { path: path.to_vec(), value, value_type: record_type };
        self.add_object([api_version, kind, fragment_type], part, is_applied, destination);
        true
    }

    /// Tolerations are read as a list, since a taint needs only one that matches.
    fn visit_tolerations(&mut self, list: Value<'a>, destination: Destination) -> Option<()> {
        let value_type =
            Type::List(self.evaluator.arena.alloc(types::find_builtin_type("k8s.io/api/core/v1", "Toleration")?));
        let part = Part { path: vec!["spec", "tolerations"], value: list, value_type };
        self.add_object(["v1", "Pod", "Toleration"], part, false, destination);
        Some(())
    }

    /// Adds the object that has `part`, and one for each alternative of its fields.
    fn add_object(
        &mut self,
        [api_version, kind, fragment_type]: [&'a str; 3],
        part: Part<'a>,
        is_applied: bool,
        destination: Destination,
    ) {
        let (origin, is_returned) = (part.value.origin, destination == Destination::Referrer);
        let (mut parts, mut is_alternative) = (vec![part], false);
        while let Some(part) = parts.pop() {
            let mut converter = Converter::new(self.evaluator, self.describes_unknowns);
            let (root, locations) = (converter.convert_object(api_version, kind, &part), converter.locations);
            let object =
                TypedObject { root, locations, origin, fragment_type, is_alternative, is_applied, is_returned };
            self.observations.objects.push(object);
            self.observations.unknown_keys.extend(converter.unknown_keys);
            parts.extend(converter.alternatives.into_iter().filter(|_| !self.describes_unknowns));
            is_alternative = true;
        }
    }
}

fn is_toleration<'a>(evaluator: &Evaluator<'a>, item: Value<'a>) -> bool {
    evaluator.load(item).as_record().is_some() && matches!(evaluator.get_type(item), Type::Builtin("Toleration", _))
}
