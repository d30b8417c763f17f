//! `crd-compatibility`: a CRD change that prunes stored values, or rejects objects that were valid.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::api::pattern::Pattern;
use crate::api::schema::{Schema, formats};
use crate::api::validation::schema::{SchemaValidator, ValidationMode};
use crate::api::{KubernetesVersion, Object, crd, diff};
use crate::diagnostics::{Message, Rule, ViolationSink, and_list, code, message, text, user_key, user_value};
use crate::extract::ManifestRole;
use crate::extract::go::references;
use crate::rules::ObjectContext;
use crate::text::Span;
use crate::yaml::{Arena, Node, Value};

pub const RULE: Rule = Rule::Declared { id: "crd-compatibility", is_advisory: true, compares_with_base: true };

const PRESERVE_UNKNOWN_FIELDS: &str = "x-kubernetes-preserve-unknown-fields";

/// Each limit keyword, with the keyword that makes it exclusive.
const LIMITS: [(&str, Option<&str>); 8] = [
    ("maximum", Some("exclusiveMaximum")),
    ("minimum", Some("exclusiveMinimum")),
    ("maxLength", None),
    ("minLength", None),
    ("maxItems", None),
    ("minItems", None),
    ("maxProperties", None),
    ("minProperties", None),
];

pub fn check_object(context: &ObjectContext, violations: &mut ViolationSink) {
    let Some(base_object) = context.base_object.filter(|_| context.manifest.context.role != ManifestRole::Patch) else {
        return;
    };
    let arena = Arena::new();
    // All CRDs of one generator have the same schemas.
    let (Some(old), Some(new)) =
        (crd::iter_crds(base_object, &arena).next(), crd::iter_crds(context.object, &arena).next())
    else {
        return;
    };
    let mut comparator = SchemaComparator { violations, changes: Vec::new(), indexes: BTreeMap::new() };
    comparator.compare_versions(&old, &new);
    let changes = comparator.changes;
    match changes.first() {
        Some(first) if is_third_party_crd(context) => {
            let reason =
                "another project narrowed this CRD; only the objects in the repository were checked against it";
            violations.skip_check(first.span, reason);
        }
        _ => changes.into_iter().for_each(|change| change.report(violations)),
    }
}

/// Returns whether the repository deploys a CRD that is generated from Go types elsewhere, so that it cannot be edited.
fn is_third_party_crd(context: &ObjectContext) -> bool {
    let is_declared = |group: &str| {
        references::collect_declared_groups(context.repository.files).iter().any(|declared| declared == group)
    };
    context.object.get_annotation("controller-gen.kubebuilder.io/version").is_set()
        && !(context.find_deployers)().is_empty()
        && !context.object.spec().get("group").as_str().is_some_and(is_declared)
}

#[derive(Clone, Copy)]
enum Consequence {
    Pruned,
    Rejected,
}

/// One edit of a schema. Generated CRDs repeat it in each version and in each field of the edited type.
struct SchemaChange {
    span: Span,
    message: Message,
    consequence: Consequence,
    repetition_count: usize,
}

impl SchemaChange {
    fn report(self, violations: &mut ViolationSink) {
        let (effect, help) = match self.consequence {
            Consequence::Pruned => {
                ("stored values are pruned", "keep the schema and deprecate the field, or change it in a new version")
            }
            Consequence::Rejected => {
                ("objects that were valid may be rejected", "restore the old schema, or change it in a new version")
            }
        };
        let constraint = self.message.to_string();
        let violation = violations.report(RULE, self.span, message!("{}, so {}", self.message, effect));
        violation.help(help).constraint(&constraint);
        if self.repetition_count > 0 {
            violation
                .note(message!("similar changes in other fields or versions of this CRD: {}", self.repetition_count));
        }
    }
}

/// The old and the new schema of one field.
struct FieldSchemas<'a> {
    version: &'a str,
    path: String,
    old: Node<'a>,
    new: Node<'a>,
}

impl<'a> FieldSchemas<'a> {
    fn with_field(&self, name: &str, old: Node<'a>, new: Node<'a>) -> Self {
        let separator = if self.path.is_empty() || name.starts_with('[') { "" } else { "." };
        Self { version: self.version, path: format!("{}{separator}{name}", self.path), old, new }
    }

    fn get_keyword(&self, keyword: &'a str) -> (Node<'a>, Node<'a>) {
        (self.old.get(keyword), self.new.get(keyword))
    }

    fn describe(&self) -> Message {
        match self.path.as_str() {
            "" => message!("version {}", user_key(self.version)),
            path => message!("{} in version {}", user_key(path), user_key(self.version)),
        }
    }
}

struct SchemaComparator<'v> {
    violations: &'v mut ViolationSink,
    changes: Vec<SchemaChange>,
    /// The index in `changes` for each grouping key.
    indexes: BTreeMap<(String, Message), usize>,
}

impl SchemaComparator<'_> {
    fn compare_versions(&mut self, old: &Object, new: &Object) {
        let is_in_use =
            |version: &&Node| ["served", "storage"].iter().any(|flag| version.get(flag).as_bool() == Some(true));
        let old_versions = old.spec().get("versions").items().iter().filter(is_in_use);
        let old_versions: FxHashMap<_, _> =
            old_versions.map(|version| (version.get("name").as_str(), version)).collect();
        for new_version in new.spec().get("versions").items().iter().filter(is_in_use) {
            if let Some(version) = new_version.get("name").as_str()
                && let Some(old_version) = old_versions.get(&Some(version))
            {
                let [old, new] = [old_version, new_version].map(|node| node.get_path("schema.openAPIV3Schema"));
                self.compare_schemas(&FieldSchemas { version, path: String::new(), old, new });
            }
        }
    }

    fn compare_schemas(&mut self, field: &FieldSchemas) {
        let is_known = |schema: Node| schema.is_map() && !schema.is_open();
        // The controller that is released with the CRD rewrites `status`.
        if !is_known(field.old) || !is_known(field.new) || field.path == "status" || self.compare_types(field) {
            return;
        }
        if field.old.get("enum").is_null() {
            self.compare_constraints(field);
        } else {
            self.check_enum_values(field);
        }
        self.compare_required_fields(field);
        self.compare_properties(field);
        for keyword in ["items", "additionalProperties"] {
            let (old, new) = field.get_keyword(keyword);
            self.compare_schemas(&field.with_field("[*]", old, new));
        }
    }

    /// Returns true if the type was narrowed, which makes a comparison of the other keywords redundant.
    fn compare_types(&mut self, field: &FieldSchemas) -> bool {
        let (Some(old), Some(new)) = (get_type(field.old), get_type(field.new)) else { return false };
        let is_compatible = old == new
            || matches!((old, new), (_, "any") | ("integer", "number") | ("integer" | "string", "int-or-string"));
        if !is_compatible {
            let detail = message!("changed its type from {} to {}", user_value(old), user_value(new));
            self.record_change(field, field.new.get("type"), detail, Consequence::Rejected);
        }
        !is_compatible
    }

    /// The old `enum` lists every valid value, so validating those against the new schema covers all its keywords.
    fn check_enum_values(&mut self, field: &FieldSchemas) {
        if diff::is_identical(&field.old, &field.new) {
            return;
        }
        let (old_values, new_values) = field.get_keyword("enum");
        let [old_schema, new_schema] = [field.old, field.new].map(|node| Schema::from_property(&node));
        let is_newly_rejected = |value: &&Node| !is_valid(value, &new_schema) && is_valid(value, &old_schema);
        let rejected_values: Vec<_> = old_values.items().iter().filter(is_newly_rejected).collect();
        if !rejected_values.is_empty() {
            let detail = message!("no longer accepts {}", and_list(rejected_values));
            self.record_change(field, new_values, detail, Consequence::Rejected);
        }
    }

    fn compare_constraints(&mut self, field: &FieldSchemas) {
        let enum_values = field.new.get("enum");
        if enum_values.is_list() {
            return self.record_change(field, enum_values, "is now limited to an `enum`".into(), Consequence::Rejected);
        }
        let (old_format, new_format) = field.get_keyword("format");
        if get_type(field.new) == Some("string")
            && let Some((old, new)) =
                old_format.as_str_or_empty().zip(new_format.as_str().and_then(formats::find_format))
            && formats::find_format(old).is_none_or(|old| old.name != new.name)
        {
            self.record_change(
                field,
                new_format,
                message!("now requires the format {}", new_format),
                Consequence::Rejected,
            );
        }
        self.compare_patterns(field);
        for (keyword, exclusive_keyword) in LIMITS {
            self.compare_limits(field, keyword, exclusive_keyword);
        }
    }

    fn compare_patterns(&mut self, field: &FieldSchemas) {
        let (old_node, new_node) = field.get_keyword("pattern");
        let Some((old, new)) = old_node.as_str_or_empty().zip(new_node.as_str()).filter(|(old, new)| old != new) else {
            return;
        };
        match Pattern::intern(old).find_counterexample(&Pattern::intern(new)) {
            Ok(None) => {}
            Ok(Some(_)) if old.is_empty() => {
                self.record_change(field, new_node, "now requires a `pattern`".into(), Consequence::Rejected)
            }
            Ok(Some(example)) => {
                let detail =
                    message!("has a `pattern` that no longer matches {}", user_value(format_args!("{example:?}")));
                self.record_change(field, new_node, detail, Consequence::Rejected);
            }
            Err(reason) => {
                self.violations.skip_check(new_node, message!("cannot compare `pattern` with the base: {}", reason));
            }
        }
    }

    fn compare_limits(&mut self, field: &FieldSchemas, keyword: &'static str, exclusive_keyword: Option<&'static str>) {
        let is_upper = keyword.starts_with("max");
        // The result is greater for a stricter limit.
        let compute_strictness = |schema: Node| {
            let limit = match schema.get(keyword).value {
                Value::Int(limit) => limit as f64,
                Value::Float(limit) => limit,
                Value::Null if is_upper => f64::INFINITY,
                Value::Null if exclusive_keyword.is_some() => f64::NEG_INFINITY,
                Value::Null => 0.0,
                _ => return None,
            };
            let strictness = if is_upper { -limit } else { limit };
            let is_exclusive = limit.is_finite() && exclusive_keyword.is_some_and(|flag| is_enabled(schema, flag));
            Some(match get_type(schema) {
                Some("integer") if is_exclusive => (strictness.floor() + 1.0, false),
                _ => (strictness, is_exclusive),
            })
        };
        if compute_strictness(field.old).zip(compute_strictness(field.new)).is_none_or(|(old, new)| new <= old) {
            return;
        }
        let (old, new) = field.get_keyword(keyword);
        if old.is_null() {
            // Limits are typically added to all fields at once, to bound the cost of CEL rules.
            let detail = message!("has a new {} of {}", code(keyword), new);
            self.record_in_group((String::new(), "new limit".into()), field, new, detail, Consequence::Rejected);
        } else {
            let format_limit = |schema: Node| {
                let is_exclusive = exclusive_keyword.is_some_and(|flag| is_enabled(schema, flag));
                message!("{}{}", schema.get(keyword), text(if is_exclusive { " (exclusive)" } else { "" }))
            };
            let detail = message!(
                "changed its {} from {} to {}",
                code(keyword),
                format_limit(field.old),
                format_limit(field.new)
            );
            self.record_change(field, new, detail, Consequence::Rejected);
        }
    }

    fn compare_required_fields(&mut self, field: &FieldSchemas) {
        let (old, new) = field.get_keyword("required");
        if new.items().is_empty() || old.has_placeholders() {
            return;
        }
        let old_names: FxHashSet<_> = iter_mandatory_fields(field.old).filter_map(Node::as_str).collect();
        for item in iter_mandatory_fields(field.new) {
            let is_implicit = |name| field.path.is_empty() && matches!(name, "apiVersion" | "kind" | "metadata");
            if let Some(name) = item.as_str().filter(|name| !old_names.contains(name) && !is_implicit(*name)) {
                let property = field.with_field(name, Node::NULL, Node { key: name, ..Node::NULL });
                self.record_change(
                    &property,
                    *item,
                    "is now required and has no default".into(),
                    Consequence::Rejected,
                );
            }
        }
    }

    fn compare_properties(&mut self, field: &FieldSchemas) {
        let (old, new) = field.get_keyword("properties");
        let prunes_unknown_fields = !new.is_open() && allows_unknown_fields(field.new) == Some(false);
        // The API server never prunes these fields of a resource.
        let is_resource = field.path.is_empty() || is_enabled(field.new, "x-kubernetes-embedded-resource");
        let is_implicit = |name| is_resource && matches!(name, "apiVersion" | "kind" | "metadata");
        if prunes_unknown_fields && field.path != "metadata" && allows_unknown_fields(field.old) == Some(true) {
            self.record_change(field, field.new, "no longer allows undeclared fields".into(), Consequence::Pruned);
        }
        let new_properties = diff::index_by_key(new);
        for old_property in old.entries() {
            let name = old_property.key;
            let new_property = new_properties.get(name).copied();
            let absent_property = field.new.get("additionalProperties");
            let property =
                field.with_field(name, *old_property, new_property.unwrap_or(Node { key: name, ..absent_property }));
            if new_property.is_some() || absent_property.is_map() {
                self.compare_schemas(&property);
            } else if prunes_unknown_fields
                && !is_implicit(name)
                && field.path != "metadata"
                && property.path != "status"
            {
                self.record_change(&property, new, "was removed".into(), Consequence::Pruned);
            }
        }
    }

    /// Groups the change with those that have the same `detail` in a field of the same name.
    fn record_change(&mut self, field: &FieldSchemas, node: Node, detail: Message, consequence: Consequence) {
        self.record_in_group((field.new.key.to_owned(), detail.clone()), field, node, detail, consequence);
    }

    fn record_in_group(
        &mut self,
        grouping_key: (String, Message),
        field: &FieldSchemas,
        node: Node,
        detail: Message,
        consequence: Consequence,
    ) {
        let index = *self.indexes.entry(grouping_key).or_insert(self.changes.len());
        match self.changes.get_mut(index) {
            Some(change) => change.repetition_count += 1,
            None => {
                let message = message!("{} {}", field.describe(), detail);
                self.changes.push(SchemaChange {
                    span: node.primary_span(),
                    message,
                    consequence,
                    repetition_count: 0,
                });
            }
        }
    }
}

fn is_enabled(schema: Node, keyword: &str) -> bool {
    schema.find_entry(keyword).and_then(Node::as_bool) == Some(true)
}

/// Returns `None` if the type is unknown.
fn get_type(schema: Node<'_>) -> Option<&str> {
    match schema.get("type").as_str_or_empty()? {
        _ if is_enabled(schema, "x-kubernetes-int-or-string") => Some("int-or-string"),
        "" => Some("any"),
        name => Some(name),
    }
}

/// Returns `None` if a placeholder hides the result.
fn allows_unknown_fields(schema: Node) -> Option<bool> {
    let keywords = [schema.get(PRESERVE_UNKNOWN_FIELDS), schema.get("additionalProperties")];
    let is_allowed = keywords.iter().any(|keyword| keyword.is_map() || keyword.as_bool() == Some(true));
    (!keywords.iter().any(Node::is_unknown)).then_some(is_allowed)
}

/// Returns the items of `required` whose fields have no default.
fn iter_mandatory_fields<'a>(schema: Node<'a>) -> impl Iterator<Item = &'a Node<'a>> {
    let properties = diff::index_by_key(schema.get("properties"));
    let has_default = move |name| properties.get(name).is_some_and(|property| !property.get("default").is_null());
    schema.get("required").items().iter().filter(move |item| !item.as_str().is_some_and(&has_default))
}

fn is_valid(value: &Node, schema: &Schema) -> bool {
    let mut violations = ViolationSink::default();
    SchemaValidator::new(KubernetesVersion::NEWEST, &mut violations).validate_tree(value, schema, ValidationMode::Full);
    violations.violations().is_empty()
}
