//! Converts an evaluated struct to the nodes that its JSON encoding would parse to.

use super::Location;
use super::fragments::ITEM;
use crate::api::schema::SchemaType;
use crate::extract::go::evaluator::Evaluator;
use crate::extract::go::evaluator::types::{self, INLINED_STRUCTS, META_PACKAGE, Type};
use crate::extract::go::evaluator::value::{Data, Entry, MAX_VALUE_DEPTH, Origin, Record, Value};
use crate::extract::go::module::SourceFile;
use crate::extract::go::syntax::Field;
use crate::text::{Span, placeholder};
use crate::yaml::{self, Node};

/// The fields that a program sets through a subresource, which has other validation.
const SUBRESOURCE_FIELDS: [&str; 2] = ["ephemeralContainers", "status"];

/// A value with its path in an object.
pub struct Part<'a> {
    pub path: Vec<&'a str>,
    pub value: Value<'a>,
    pub value_type: Type<'a>,
}

pub struct Converter<'e, 'a> {
    evaluator: &'e Evaluator<'a>,
    describes_unknowns: bool,
    path: Vec<&'a str>,
    /// One for each key and node, in document order. Spans are ranges of this list, so that they nest.
    pub locations: Vec<Location<'a>>,
    /// The structs and lists that a field has only under an unknown condition. The field itself is unknown.
    pub alternatives: Vec<Part<'a>>,
    pub unknown_keys: Vec<Origin<'a>>,
}

enum JsonField<'a> {
    Named(&'a str, Type<'a>),
    Inlined(Type<'a>),
}

impl<'e, 'a> Converter<'e, 'a> {
    pub fn new(evaluator: &'e Evaluator<'a>, describes_unknowns: bool) -> Self {
        let (path, locations, alternatives, unknown_keys) = Default::default();
        Self { evaluator, describes_unknowns, path, locations, alternatives, unknown_keys }
    }

    /// Returns an object that has `part` at its path.
    pub fn convert_object(&mut self, api_version: &'a str, kind: &'a str, part: &Part<'a>) -> Node<'a> {
        self.path.clone_from(&part.path);
        let root = self.wrap_part(&part.path, part);
        let mut entries = root.all_entries().to_vec();
        let empty_map = yaml::Value::Map { entries: &[], open: false };
        let metadata = root.find_entry("metadata").is_none().then_some(("metadata", empty_map));
        for (key, value) in [("apiVersion", yaml::Value::Str(api_version)), ("kind", yaml::Value::Str(kind))]
            .into_iter()
            .chain(metadata)
        {
            let (key_span, span) = (self.add_location(part.value.origin), self.add_location(part.value.origin));
            entries.push(Node { key, key_span, value, span });
        }
        self.finish_map(root.span, &entries)
    }

    fn wrap_part(&mut self, path: &[&'a str], part: &Part<'a>) -> Node<'a> {
        let [key, tail @ ..] = path else { return self.convert_value(part.value, part.value_type) };
        let start = self.add_location(part.value.origin);
        if *key == ITEM {
            let item = self.wrap_part(tail, part);
            return self.finish_node(start, yaml::Value::List(self.evaluator.arena.alloc([item])));
        }
        let key_span = self.add_location(part.value.origin);
        let entry = Node { key, key_span, ..self.wrap_part(tail, part) };
        self.finish_map(start, &[entry])
    }

    fn add_location(&mut self, origin: Origin<'a>) -> Span {
        self.locations.push(Location { origin, is_default: false });
        Span::new(self.locations.len() - 1, self.locations.len())
    }

    fn finish_node(&self, start: Span, value: yaml::Value<'a>) -> Node<'a> {
        Node::new(value, Span::new(start.start(), self.locations.len()))
    }

    fn finish_map(&self, start: Span, entries: &[Node<'a>]) -> Node<'a> {
        let open = entries.iter().any(|entry| placeholder::contains_placeholder(entry.key));
        self.finish_node(start, yaml::Value::Map { entries: self.evaluator.arena.alloc_slice_copy(entries), open })
    }

    fn convert_value(&mut self, value: Value<'a>, value_type: Type<'a>) -> Node<'a> {
        let (evaluator, value) = (self.evaluator, self.evaluator.load(value));
        let start = self.add_location(value.origin);
        self.locations[start.start()].is_default = value.is_default;
        let has_custom_encoding = self.has_custom_encoding(value_type);
        let value_type = evaluator.get_underlying_type(value_type);
        let element_type = evaluator.find_element_type(value_type).map(|element| evaluator.resolve_type(element));
        let schema_type = value_type.as_schema().map(|schema| schema.schema_type);
        let converted = match value.data {
            _ if has_custom_encoding || self.path.len() > MAX_VALUE_DEPTH || !evaluator.consume_steps(1) => None,
            Data::Bool(flag) => Some(yaml::Value::Bool(flag)),
            // An integer of another module's type may be a duration or an enum, which is encoded as a string.
            Data::Int(number) => (!matches!(value_type, Type::External(_, name) if name != "IntOrString"))
                .then_some(yaml::Value::Int(number)),
            Data::Text(text) if placeholder::contains_placeholder(text) => Some(yaml::Value::Unknown(text)),
            Data::Text(text) => Some(yaml::Value::Str(text)),
            Data::List(items) if let Some(element_type) = element_type => {
                self.path.push(ITEM);
                let items: Vec<_> = items.iter().map(|item| self.convert_value(*item, element_type)).collect();
                self.path.pop();
                Some(yaml::Value::List(evaluator.arena.alloc_slice_copy(&items)))
            }
            Data::Record(record)
                if schema_type == Some(SchemaType::Object)
                    || (record.is_map && element_type.is_some())
                    || evaluator.find_struct_fields(value_type).is_some() =>
            {
                let mut entries = Vec::new();
                self.convert_entries(record, value_type, &mut entries);
                return self.finish_map(start, &entries);
            }
            Data::Choice(values) => {
                let is_collection =
                    |it: &&Value<'a>| matches!(evaluator.load(**it).data, Data::Record(_) | Data::List(_));
                let to_part = |value: &Value<'a>| Part { path: self.path.clone(), value: *value, value_type };
                self.alternatives.extend(values.iter().filter(is_collection).map(to_part));
                None
            }
            _ => None,
        };
        self.finish_node(
            start,
            converted
                .filter(|it| schema_type.is_none_or(|expected| expected.accepts_value(*it)))
                .unwrap_or_else(|| yaml::Value::Unknown(self.describe(value))),
        )
    }

    /// Returns whether the resolved `value_type` has a marshalling method, or may inherit one from another module.
    fn has_custom_encoding(&self, value_type: Type<'a>) -> bool {
        let embeds_external_type = |(source, fields): (&'a SourceFile, &'a [Field])| {
            let mut embedded = fields.iter().filter(|field| {
                field.names.is_empty() && field.tag.is_none_or(|tag| !source.get_text(tag).contains("inline"))
            });
            embedded.any(|field| matches!(self.evaluator.resolve_type(Type::Written(source, &field.field_type)), Type::External(path, _) if path != META_PACKAGE))
        };
        ["MarshalJSON", "MarshalText"].iter().any(|name| self.evaluator.find_method(value_type, name).is_some())
            || self.evaluator.find_struct_fields(value_type).is_some_and(embeds_external_type)
    }

    /// Appends the entries of `record`, and one with a placeholder key if it has others.
    fn convert_entries(&mut self, record: &Record<'a>, record_type: Type<'a>, entries: &mut Vec<Node<'a>>) {
        record.rest.into_iter().for_each(|rest| self.push_unknown_entries(rest, entries));
        for entry in record.entries {
            if !self.evaluator.consume_steps(entries.len() / 64) {
                return;
            }
            let loaded = self.evaluator.load(entry.value);
            // A zero field is omitted or equivalent to an absent one, unlike a zero map value or a pointer to zero.
            if (entry.value.is_zero() && !record.is_map) || matches!(loaded.data, Data::Zero) {
                continue;
            }
            match (self.find_json_field(record, record_type, entry), loaded.data) {
                (Some(JsonField::Named(key, field_type)), _)
                    if !SUBRESOURCE_FIELDS.contains(&key) && entries.iter().all(|it| it.key != key) =>
                {
                    let key_span = self.add_location(entry.key_origin);
                    self.path.push(key);
                    let node = Node { key, key_span, ..self.convert_value(entry.value, field_type) };
                    if node.is_unknown() && self.path.ends_with(&["tolerations", ITEM, "key"]) {
                        self.unknown_keys.push(entry.key_origin);
                    }
                    self.path.pop();
                    entries.push(node);
                }
                (Some(JsonField::Inlined(inner_type)), Data::Record(inner))
                    if self.path.len() < MAX_VALUE_DEPTH
                    // Only a pointer can make the inlined struct contain itself.
                    && entry.value.as_record().is_some() =>
                {
                    self.convert_entries(inner, inner_type, entries);
                }
                (Some(JsonField::Inlined(_)), _) => self.push_unknown_entries(loaded, entries),
                _ => {}
            }
        }
    }

    fn push_unknown_entries(&mut self, source: Value<'a>, entries: &mut Vec<Node<'a>>) {
        if self.describes_unknowns {
            let (key, span) = (self.describe(source), self.add_location(source.origin));
            entries.push(Node { key, key_span: span, value: yaml::Value::Unknown(key), span });
        }
    }

    fn find_json_field(&self, record: &Record<'a>, record_type: Type<'a>, entry: &Entry<'a>) -> Option<JsonField<'a>> {
        let evaluator = self.evaluator;
        match (evaluator.find_element_type(record_type), record_type.as_schema()) {
            (Some(value_type), _) => Some(JsonField::Named(entry.key, evaluator.resolve_type(value_type))),
            _ if record.is_map || entry.key == "TypeMeta" => None,
            (_, Some(_)) if INLINED_STRUCTS.contains(&entry.key) => Some(JsonField::Inlined(record_type)),
            (_, Some(schema)) => types::find_builtin_field(schema, entry.key)
                .map(|(key, it)| JsonField::Named(key, Type::Builtin("", it))),
            _ => {
                let (source, field) = evaluator.find_declared_field(record_type, entry.key)?;
                let tag = field.tag.and_then(|tag| source.get_text(tag).split_once("json:\"")?.1.split('"').next());
                let field_type = evaluator.resolve_type(Type::Written(source, &field.field_type));
                match tag.unwrap_or_default().split(',').next()? {
                    _ if entry.key == types::OBJECT_META => Some(JsonField::Named("metadata", field_type)),
                    _ if tag.is_some_and(|tag| tag.ends_with(",string")) => None,
                    "" if field.names.is_empty() => Some(JsonField::Inlined(evaluator.get_underlying_type(field_type))),
                    "" | "-" => None,
                    key => Some(JsonField::Named(key, field_type)),
                }
            }
        }
    }

    fn describe(&self, value: Value<'a>) -> &'a str {
        let mut text = String::new();
        if self.describes_unknowns {
            self.evaluator.push_text(&mut text, value);
        }
        self.evaluator.arena.alloc_str(&text)
    }
}
