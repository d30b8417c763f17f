//! Validates a node tree against its schema and against the stored object.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::identity::{EntryIndex, ItemIndex, may_be_equal};
use super::invalid_nodes::{InvalidNodes, get_node_address};
use crate::api::KubernetesVersion;
use crate::api::defaulting::{apply_schema_defaults, to_stored_custom};
use crate::api::schema::{Schema, SchemaType, builtin};
use crate::diagnostics::{Condition, Violation, ViolationSink};
use crate::limits;
use crate::yaml::{Arena, FieldPath, Node, PathSegment, Value};

/// Selects which checks the validator runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ValidationMode {
    /// Only errors that no later change can fix. For a patch, or an object that is transformed before it is applied.
    Partial,
    /// Only decoding errors. For fields that the API server drops or overwrites after decoding.
    DecodeOnly,
    Full,
}

pub struct SchemaValidator<'w> {
    pub(super) version: KubernetesVersion,
    pub(super) violations: &'w mut ViolationSink,
    /// Violations that are not yet in the sink, because an unchanged ancestor may still ratchet them.
    pub(super) pending: Vec<Violation>,
    pub(super) invalid_nodes: InvalidNodes,
    /// Fields that are absent from a map only because they are misspelled or misplaced, as (map address, name).
    pub(super) misplaced_fields: FxHashSet<(usize, String)>,
    /// The number of errors that are not ratcheted, excluding CEL rule failures.
    pub(super) error_count: usize,
    /// Indexes of the pending violations that the API server accepts if an update leaves the value unchanged.
    pub(super) ratchetable_indexes: Vec<usize>,
    /// Indexes of the pending violations that report duplicate list items.
    pub(super) duplicate_indexes: Vec<usize>,
    pub(super) is_update: bool,
    /// The validated node is a CRD `default`, which the API server validates less strictly.
    pub(super) is_default: bool,
    /// Returns whether an unknown value is certain to be a string.
    is_unknown_string: &'w dyn Fn(&Node) -> bool,
    pub(super) scratch_arena: Arena,
    pub(super) remaining_steps: usize,
}

/// A node with its schema and its ancestors.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'s> {
    pub node: &'s Node<'s>,
    pub schema: &'s Schema,
    /// The corresponding stored value, if the API server can correlate it.
    pub old: Option<&'s Node<'s>>,
    pub parent: Option<&'s Cursor<'s>>,
    pub mode: ValidationMode,
    /// Unknown fields are silently dropped in this subtree.
    pub is_lenient: bool,
}

impl<'s> Cursor<'s> {
    fn root(node: &'s Node<'s>, schema: &'s Schema, mode: ValidationMode) -> Self {
        Self { node, schema, old: None, parent: None, mode, is_lenient: false }
    }

    fn child(&'s self, node: &'s Node<'s>, schema: &'s Schema, old: Option<&'s Node<'s>>) -> Self {
        Self { node, schema, old: old.filter(|old| !old.is_null()), parent: Some(self), ..*self }
    }

    /// Iterates from this cursor up to the root.
    pub fn iter_ancestors(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |cursor| cursor.parent)
    }

    /// Returns the path from the root of the validated tree.
    pub fn to_path(self) -> FieldPath<'s> {
        let Some(parent) = self.parent else { return FieldPath::default() };
        let mut path = parent.to_path();
        path.0.push(match parent.node.items().element_offset(self.node) {
            Some(index) => PathSegment::Item(index, *self.node),
            None => PathSegment::Entry(*self.node),
        });
        path
    }
}

/// The schema of the fields common to all kinds.
pub(super) static COMMON_OBJECT_SCHEMA: LazyLock<Schema> = LazyLock::new(builtin::build_common_object_schema);

impl<'w> SchemaValidator<'w> {
    pub fn new(version: KubernetesVersion, violations: &'w mut ViolationSink) -> Self {
        Self {
            version,
            violations,
            pending: Vec::new(),
            invalid_nodes: InvalidNodes::default(),
            misplaced_fields: FxHashSet::default(),
            error_count: 0,
            ratchetable_indexes: Vec::new(),
            duplicate_indexes: Vec::new(),
            is_update: false,
            is_default: false,
            is_unknown_string: &|_| false,
            scratch_arena: Arena::new(),
            remaining_steps: limits::CEL_STEPS.max,
        }
    }

    /// Sets the predicate for unknown values that are certain to be strings, such as a quoted template action.
    pub fn with_string_predicate(self, is_unknown_string: &'w dyn Fn(&Node) -> bool) -> Self {
        Self { is_unknown_string, ..self }
    }

    pub fn validate_tree(mut self, root: &Node, schema: &Schema, mode: ValidationMode) -> InvalidNodes {
        self.validate_node(&Cursor::root(root, schema, mode));
        self.finish()
    }

    pub fn validate_default(mut self, node: &Node, schema: &Schema) {
        self.is_default = true;
        self.validate_tree(node, schema, ValidationMode::Full);
    }

    /// Validates only the fields common to all kinds: `apiVersion`, `kind` and `metadata`.
    pub fn validate_metadata(self, root: &Node, mode: ValidationMode) -> InvalidNodes {
        self.validate_tree(root, &COMMON_OBJECT_SCHEMA, mode)
    }

    /// Validates a custom resource as a create or an update of `stored`. Excludes [`Self::validate_metadata`] checks.
    pub fn validate_resource(mut self, root: &Node, stored: Option<&Node>, schema: &Schema) {
        let arena = Arena::new();
        let mut decoded = apply_schema_defaults(root, schema, &arena);
        // The API server generates the name before validation.
        if let Some(metadata) = decoded.find_entry("metadata").filter(|metadata| has_generated_name(metadata)) {
            let named_metadata =
                metadata.with_entry(Node { value: Value::Unknown(""), ..metadata.get("name") }, &arena);
            decoded = decoded.with_entry(named_metadata, &arena);
        }
        let mut old = stored.map(|stored| to_stored_custom(stored, schema, &arena));
        if schema.has_status_subresource {
            if let Some((status, status_schema)) =
                decoded.find_entry("status").zip(schema.get_field("status", self.version))
            {
                self.validate_node(&Cursor::root(status, status_schema, ValidationMode::DecodeOnly));
            }
            // A new object has no status. A stored object's status is unknown unless it was exported from a cluster.
            let status = match old {
                Some(exported) if exported.get_path("metadata.uid").is_set() => {
                    exported.find_entry("status").map_or(Value::Null, |status| status.value)
                }
                Some(_) if schema.get_field("status", self.version).is_some() => Value::Unknown(""),
                _ => Value::Null,
            };
            let status = decoded
                .find_entry("status")
                .map_or(decoded.synthesize_child("status", status), |entry| Node { value: status, ..*entry });
            (decoded, old) = (decoded.with_entry(status, &arena), old.map(|old| old.with_entry(status, &arena)));
        }

        // Applying an unchanged object sends no request, so no rule sees a transition.
        let is_unchanged = old.is_some_and(|old| may_be_equal(&decoded, &old));
        self.is_update = old.is_some() && !is_unchanged;

        self.validate_node(&Cursor { old: old.as_ref(), ..Cursor::root(&decoded, schema, ValidationMode::Full) });

        // The API server requires unique items only if the stored object has no duplicates in any list.
        if let Some(old) = old.as_ref().filter(|_| !self.duplicate_indexes.is_empty()) {
            let mut violations = ViolationSink::default();
            let mut old_validator = SchemaValidator::new(self.version, &mut violations);
            old_validator.validate_node(&Cursor::root(old, schema, ValidationMode::Full));
            if !old_validator.duplicate_indexes.is_empty() {
                self.mark_ratcheted(self.duplicate_indexes.clone());
            }
        }
        self.finish();
    }

    pub(super) fn validate_node(&mut self, cursor: &Cursor) {
        let Cursor { node, schema, mode, .. } = *cursor;
        if !schema.is_custom {
            return self.check_structure(cursor);
        }
        let (initial_error_count, ratchetable_start) = (self.error_count, self.ratchetable_indexes.len());
        self.check_structure(cursor);
        if mode < ValidationMode::Full {
            return;
        }
        if !node.is_null() && (self.error_count == initial_error_count || !node.children().is_empty()) {
            self.check_keywords(cursor);
        }
        self.apply_ratcheting(cursor, ratchetable_start, initial_error_count);
        if !schema.cel_rules.is_empty() && !node.is_null() {
            self.check_cel_rules(cursor, self.error_count == initial_error_count);
            self.apply_ratcheting(cursor, ratchetable_start, initial_error_count);
        }
    }

    fn check_structure(&mut self, cursor: &Cursor) {
        let Cursor { node, schema, mode, .. } = *cursor;
        let is_wrong_type = match node.value {
            // Only Go types are type-checked during decoding.
            _ if schema.is_custom && mode == ValidationMode::DecodeOnly => false,
            _ if self.is_default && schema.schema_type == SchemaType::IntOrString => false,
            Value::Null => schema.is_custom && mode == ValidationMode::Full && !schema.is_nullable,
            Value::Unknown(_) => !schema.schema_type.accepts_value(Value::Str("")) && (self.is_unknown_string)(node),
            // A leading placeholder line may start the list item that these entries continue.
            Value::Map { entries: [first, ..], .. }
                if schema.schema_type == SchemaType::List && first.key_span == first.span && first.is_unknown() =>
            {
                return self.invalid_nodes.mark_value(node);
            }
            value => !schema.schema_type.accepts_value(value),
        };
        if is_wrong_type {
            return self.report_wrong_type(cursor);
        }
        match (node.value, schema.schema_type) {
            (Value::Null, _) if schema.is_custom => {}
            (Value::Null | Value::Unknown(_), _) => return,
            (_, SchemaType::Any) if !schema.is_custom => {}
            (Value::Map { .. }, SchemaType::Lenient) => {
                self.validate_node(&Cursor {
                    schema: schema.items().unwrap_or(Schema::any()),
                    is_lenient: true,
                    ..*cursor
                });
            }
            (Value::Map { .. }, _) => self.check_entries(cursor),
            (Value::List(_), SchemaType::List | SchemaType::Any) => self.check_items(cursor),
            _ => self.check_scalar(cursor),
        }
        // An empty string is Go's zero value, which is usually defaulted.
        if !schema.enum_values.is_empty()
            && mode == ValidationMode::Full
            && (schema.is_custom || node.as_str() != Some(""))
            && !schema.enum_values.iter().any(|enum_value| may_be_equal(&enum_value.to_node(), node))
        {
            self.report_unsupported_value(cursor);
        }
    }

    pub(super) fn check_entries(&mut self, map: &Cursor) {
        let (is_root, old_index) = (map.parent.is_none(), map.old.map(EntryIndex::new));
        let is_directive = |entry: &Node| map.mode == ValidationMode::Partial && entry.key.starts_with('$');
        for entry in map.node.entries().filter(|entry| !is_directive(entry)) {
            let Some(schema) = map.schema.get_child(entry.key, self.version) else {
                if !map.is_lenient && !map.schema.allows_undeclared_key(entry.key) {
                    self.report_unknown_field(entry, map);
                }
                continue;
            };
            // The API server sets a built-in kind's status itself, and barely validates a template's metadata.
            let is_decode_only = !map.schema.is_custom && entry.key == if is_root { "status" } else { "metadata" };
            let mode = if is_decode_only { map.mode.min(ValidationMode::DecodeOnly) } else { map.mode };
            let old = old_index.as_ref().and_then(|old_index| old_index.get(entry.key));
            self.validate_node(&Cursor { mode, ..map.child(entry, schema, old) });
        }
        if map.schema.is_resource && (!is_root || self.is_default) {
            self.check_embedded_resource(map);
        }
        self.check_required_fields(map);
    }

    fn check_items(&mut self, list: &Cursor) {
        let (schema, list_type) = (list.schema.items().unwrap_or(Schema::any()), &list.schema.list_type);
        let old_index = list.old.filter(|_| list.schema.is_keyed()).map(|old| ItemIndex::new(old, list_type, drop));
        let initial_error_count = self.error_count;
        for item in list.node.items() {
            let cursor = list.child(item, schema, old_index.as_ref().and_then(|old_index| old_index.find(item)));
            if item.is_null() && !schema.is_custom {
                self.check_required_fields(&cursor);
            } else if list.mode > ValidationMode::Partial || item.find_entry("$patch").is_none() {
                self.validate_node(&cursor);
            }
        }
        let must_be_unique =
            list.schema.is_unordered() && list.mode == ValidationMode::Full && list.node.items().len() > 1;
        if must_be_unique && !self.is_default && (self.error_count == initial_error_count || list.old.is_some()) {
            ItemIndex::new(list.node, list_type, |item| self.report_duplicate_item(item, list));
        }
    }

    fn check_scalar(&mut self, cursor: &Cursor) {
        let Cursor { node, schema, .. } = *cursor;
        // Before a build, a string may be a placeholder, unless it starts with a digit (a number with a bad unit).
        let may_be_replaced =
            || node.as_str().is_some_and(|text| !text.starts_with(|first: char| first.is_ascii_digit()));
        if let Some((expected, help)) = schema.schema_type.find_decode_error(node)
            && !(cursor.mode == ValidationMode::Partial
                && (may_be_replaced() || schema.schema_type == SchemaType::Bytes))
        {
            self.report_decode_error(cursor, expected, help);
        }
    }

    fn check_required_fields(&mut self, map: &Cursor) {
        if map.mode < ValidationMode::Full || map.node.is_open() {
            return;
        }
        for (name, versions) in &map.schema.required {
            let is_present = map.node.find_entry(name).is_some_and(|entry| map.schema.is_custom || !entry.is_null());
            if !is_present
                && self.version.is_in(versions)
                && !self.misplaced_fields.contains(&(get_node_address(map.node), name.to_string()))
            {
                self.report_missing_field(map, name);
            }
        }
    }

    /// Ratchets the violations recorded since `ratchetable_start` if the update leaves the value at `cursor` unchanged.
    fn apply_ratcheting(&mut self, cursor: &Cursor, ratchetable_start: usize, initial_error_count: usize) {
        if self.ratchetable_indexes.len() > ratchetable_start
            && cursor.old.is_some_and(|old| may_be_equal(cursor.node, old))
        {
            let indexes = self.ratchetable_indexes.split_off(ratchetable_start);
            self.mark_ratcheted(indexes);
            self.error_count = initial_error_count;
        }
    }

    fn mark_ratcheted(&mut self, indexes: Vec<usize>) {
        for index in indexes {
            self.pending[index].condition(Condition::Ratcheted);
        }
    }

    /// Reports the pending violations, whose conditions are now final.
    pub(super) fn finish(self) -> InvalidNodes {
        for violation in self.pending {
            self.violations.push(violation);
        }
        self.invalid_nodes
    }
}

fn has_generated_name(metadata: &Node) -> bool {
    metadata.get("name").is_null() && !metadata.get("generateName").is_null()
}
