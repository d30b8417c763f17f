//! Models Go's built-in functions, and the library functions that build objects.

use super::calls::Invocation;
use super::types::{self, META_PACKAGE, OBJECT_META, Type};
use super::value::{Address, Data, Entry, MAX_VALUE_DEPTH, Record, Segment, Value};
use super::{Evaluator, OwnerCall};
use crate::extract::go::syntax::{Expression, ExpressionKind};
use crate::path;
use crate::text::Span;

impl<'a> Evaluator<'a> {
    /// Returns the first result of `invocation`, or `None` if the function is not modelled.
    pub(super) fn call_library(&mut self, invocation: &Invocation<'a>) -> Option<Value<'a>> {
        match (invocation.package, invocation.receiver) {
            (Some(import_path), _) => self.call_package_function(import_path, invocation),
            (_, Some(receiver)) => self.call_method(receiver, invocation),
            _ => self.call_builtin(invocation),
        }
    }

    fn call_builtin(&mut self, invocation: &Invocation<'a>) -> Option<Value<'a>> {
        let (span, first) = (invocation.span, invocation.call.arguments.first());
        Some(match (invocation.name, &invocation.arguments[..]) {
            ("append", [list, items @ ..]) => self.append_items(span, *list, items, invocation.call.is_spread),
            ("new", _) => {
                let value =
                    if self.is_type(first?) { self.create_zero_value(span, first?) } else { self.evaluate(first?) };
                self.allocate_pointer(value)
            }
            ("make", lengths) => match first?.kind {
                ExpressionKind::ListType(_) if lengths.first().is_some_and(|it| it.is_zero()) => {
                    self.create_value(span, Data::List(&[]))
                }
                ExpressionKind::MapType(_) => self.create_map(span),
                _ => self.create_unknown(span, self.to_type(first?)),
            },
            ("delete", [map, key]) => {
                let (Data::Pointer(address), key) = (map.data, self.to_key(*key)) else { return None };
                let record = self.read(address).as_record()?;
                let entries = Vec::from_iter(record.entries.iter().filter(|entry| entry.key != key).copied());
                let data = self.wrap_record(Record { entries: self.arena.alloc_slice_copy(&entries), ..*record });
                self.write(address, self.read(address).with_data(data), self.get_origin(span));
                *map
            }
            ("len" | "cap" | "min" | "max", operands) => {
                self.create_value(span, self.create_symbol(invocation.name, operands, Type::Unknown))
            }
            ("string", [value]) if !matches!(value.data, Data::Int(_)) => *value,
            ("int" | "int32" | "int64" | "uint16" | "uint32" | "any", [value]) => *value,
            (_, [value]) if matches!(invocation.call.callee.kind, ExpressionKind::MapType(_)) => *value,
            _ => return None,
        })
    }

    /// Returns whether the argument of `new` is a type. Since Go 1.26, it may be a value.
    fn is_type(&self, argument: &'a Expression) -> bool {
        let text = self.get_text(argument.span);
        match &argument.kind {
            ExpressionKind::Name if self.find_binding(text).is_some() || matches!(text, "true" | "false") => false,
            ExpressionKind::Name if self.get_package(self.frame.source).find_item("", text).is_none() => true,
            ExpressionKind::Selector(operand, _) if self.find_qualifier(operand).is_none() => false,
            ExpressionKind::Name | ExpressionKind::Selector(..) => {
                let resolved = self.resolve_type(self.to_type(argument));
                !matches!(resolved, Type::Unknown | Type::External(..))
                    || matches!(resolved, Type::External(path, _) if !types::is_builtin_package(path))
            }
            kind => matches!(kind, ExpressionKind::ListType(_) | ExpressionKind::MapType(_)),
        }
    }

    fn call_package_function(&mut self, import_path: &'a str, invocation: &Invocation<'a>) -> Option<Value<'a>> {
        let (span, package) = (invocation.span, path::file_name(import_path));
        Some(match (package, invocation.name, &invocation.arguments[..]) {
            (_, "SetControllerReference" | "SetOwnerReference", [owner, dependent, _, ..]) => {
                let name = invocation.call.callee.find_name()?;
                self.owner_calls.push(OwnerCall {
                    origin: self.get_origin(name),
                    location: self.locate_in_root_package(name),
                    owner: self.load_object(*owner),
                    dependent: self.load_object(*dependent),
                    is_guarded: self.frame.is_guarded,
                    is_inlined: !self.call_stack.is_empty(),
                });
                self.create_unknown(span, Type::Unknown)
            }
            (_, "NewControllerRef", [owner, kind]) => {
                let uid = self.get_field(self.load_object(*owner), "UID");
                let fields =
                    [("Kind", self.get_field(*kind, "Kind")), ("Name", self.get_field(*owner, "Name")), ("UID", uid)];
                let reference =
                    self.create_struct(span, types::find_builtin_type(META_PACKAGE, "OwnerReference")?, &fields);
                self.allocate_pointer(reference)
            }
            (_, "EnsureOwnerRef", [references, added]) => self.append_items(span, *references, &[*added], false),
            (_, "Accessor", [object]) => *object,
            (_, "SetMetaDataLabel" | "SetMetaDataAnnotation", [metadata, key, value]) => {
                let field = if invocation.name.ends_with("Label") { "Labels" } else { "Annotations" };
                let map = self.extend_address(as_address(*metadata)?, Segment::Field(field));
                self.write(self.extend_address(map, Segment::Key(self.to_key(*key))), *value, key.origin);
                *metadata
            }
            ("ptr" | "pointer", name, [value]) if !name.contains("Deref") => self.allocate_pointer(*value),
            ("intstr", "FromInt" | "FromInt32" | "FromString", [value])
            | ("resource", "MustParse", [value])
            | ("labels", "Set", [value]) => *value,
            (_, name, [value]) if import_path.starts_with("k8s.io/api/") && name != "Resource" => *value,
            ("fmt", "Sprintf", [format, operands @ ..]) if !invocation.call.is_spread => {
                self.format_text(span, *format, operands)?
            }
            ("strconv", "Itoa", [number]) if let Data::Int(number) = number.data => {
                self.create_value(span, self.wrap_text(&number.to_string()))
            }
            ("strings", "ToLower", [text]) => text.with_data(self.wrap_text(&text.as_constant_text()?.to_lowercase())),
            ("maps" | "slices", "Clone", [collection]) => self.copy_value(*collection, MAX_VALUE_DEPTH - 1),
            ("slices", "Concat", [first, rest @ ..]) => {
                rest.iter().fold(*first, |list, items| self.append_items(span, list, &[*items], true))
            }
            ("maps", "Copy", [target, source]) => self.copy_entries(span, *target, &[*source])?,
            ("labels", "Merge", sources) => {
                let target = self.create_map(span);
                self.copy_entries(span, target, sources)?
            }
            _ => return None,
        })
    }

    fn call_method(&mut self, receiver: Value<'a>, invocation: &Invocation<'a>) -> Option<Value<'a>> {
        let (span, name) = (invocation.span, invocation.name);
        let get_accessed_field = |prefix| name.strip_prefix(prefix).filter(|field| types::is_metadata_field(field));
        Some(match (name, &invocation.arguments[..]) {
            ("DeepCopy" | "DeepCopyObject", []) => self.copy_value(receiver, 0),
            ("GetObjectMeta", []) => receiver,
            ("WithKind", [kind]) => self.create_struct(span, Type::Unknown, &[("Kind", *kind)]),
            (_, []) => self.get_field(receiver, get_accessed_field("Get")?),
            (_, [value]) => {
                let address = self.extend_address(as_address(receiver)?, Segment::Field(get_accessed_field("Set")?));
                self.write(address, *value, self.locate_in_root_package(invocation.call.callee.span));
                *value
            }
            _ => return None,
        })
    }

    /// Loads `value`, or the object that embeds it if it points to an `ObjectMeta`.
    fn load_object(&self, value: Value<'a>) -> Value<'a> {
        match value.data {
            Data::Pointer(Address { cell, path: [path @ .., Segment::Field(OBJECT_META)] }) => {
                self.load(self.read(Address { cell, path }))
            }
            _ => self.load(value),
        }
    }

    fn create_struct(&mut self, span: Span, struct_type: Type<'a>, fields: &[(&'a str, Value<'a>)]) -> Value<'a> {
        let to_entry = |&(key, value)| Entry { key, key_origin: self.get_origin(span), value, is_guarded: false };
        let entries: Vec<_> = fields.iter().map(to_entry).collect();
        let record = Record { is_open: true, ..self.create_record(struct_type, &entries) };
        self.create_value(span, self.wrap_record(record))
    }

    fn create_map(&mut self, span: Span) -> Value<'a> {
        let record = Record { is_map: true, ..self.create_record(Type::Unknown, &[]) };
        self.allocate_pointer(self.create_value(span, self.wrap_record(record)))
    }

    fn append_items(&self, span: Span, list: Value<'a>, items: &[Value<'a>], is_spread: bool) -> Value<'a> {
        let list_items = |list: Value<'a>| {
            let to_item = |(_, item, is_definite): (_, Value<'a>, bool)| match is_definite {
                true => item,
                false => self.join_as_choice(item, item.with_data(Data::Zero)),
            };
            match self.load(list).data {
                Data::List(items) => items.to_vec(),
                _ => self.list_iterations(span, list).into_iter().map(to_item).collect(),
            }
        };
        let mut result = list_items(list);
        match items {
            [spread] if is_spread => result.extend(list_items(*spread)),
            _ => result.extend(items),
        }
        self.create_value(span, self.wrap_list(&result))
    }

    fn copy_entries(&mut self, span: Span, target: Value<'a>, sources: &[Value<'a>]) -> Option<Value<'a>> {
        let map = as_address(target)?;
        for source in sources {
            for (key, value, is_definite) in self.list_iterations(span, *source) {
                let address = self.extend_address(map, Segment::Key(self.to_key(key)));
                self.write(address, if is_definite { value } else { self.join(self.read(address), value) }, key.origin);
            }
        }
        Some(target)
    }

    fn copy_value(&mut self, value: Value<'a>, depth: usize) -> Value<'a> {
        match value.data {
            _ if depth > MAX_VALUE_DEPTH || !self.consume_steps(1) => value,
            Data::Pointer(address) => {
                let copy = self.copy_value(self.read(address), depth + 1);
                self.allocate_pointer(copy)
            }
            Data::Record(record) => {
                let copy_entry = |entry: &Entry<'a>| Entry { value: self.copy_value(entry.value, depth + 1), ..*entry };
                let entries: Vec<_> = record.entries.iter().map(copy_entry).collect();
                let Record { id, entries, .. } = self.create_record(record.record_type, &entries);
                value.with_data(self.wrap_record(Record { id, entries, ..*record }))
            }
            _ => value,
        }
    }

    /// Evaluates `fmt.Sprintf`. Only `%s`, `%d` and `%v` are supported.
    fn format_text(&self, span: Span, format: Value<'a>, operands: &[Value<'a>]) -> Option<Value<'a>> {
        let (mut parts, mut remaining) = (format.as_constant_text()?.split('%'), operands.iter());
        let mut text = parts.next()?.to_owned();
        for part in parts {
            let literal = part.strip_prefix(['s', 'd', 'v'])?;
            self.push_text(&mut text, *remaining.next()?);
            text.push_str(literal);
        }
        let is_default = operands.iter().any(|operand| operand.is_default);
        Some(Value { is_default, ..self.create_value(span, self.wrap_text(&text)) })
    }
}

fn as_address<'a>(pointer: Value<'a>) -> Option<Address<'a>> {
    if let Data::Pointer(address) = pointer.data { Some(address) } else { None }
}
