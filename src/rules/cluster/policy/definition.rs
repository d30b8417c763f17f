//! A policy with its bindings, and the properties that do not depend on the checked object.

use std::sync::OnceLock;

use crate::api::cel::Program;
use crate::api::schema::builtin;
use crate::api::split_api_version;
use crate::diagnostics::{Condition, Rule};
use crate::index::IndexedObject;
use crate::text::placeholder;
use crate::vfs::File;
use crate::yaml::{Node, OwnedNode};

pub struct Policy {
    pub rule: Rule,
    pub object: IndexedObject,
    /// May be empty if `is_configured` is true.
    pub bindings: Vec<IndexedObject>,
    /// Whether it is listed under `policies:`. Other policies may be deployed to a different cluster than the object.
    pub is_configured: bool,
    pub uses_namespace: bool,
    /// The API groups and the built-in kinds that the resource rules may match.
    groups: Vec<String>,
    builtin_kinds: Vec<&'static str>,
    programs: OnceLock<Option<Programs>>,
}

pub struct Programs {
    pub conditions: Vec<Expression>,
    pub variables: Vec<Expression>,
    pub validations: Vec<Expression>,
}

/// An item of `matchConditions`, `variables` or `validations`, with its compiled `expression`.
pub struct Expression {
    pub item: OwnedNode,
    pub program: Program,
    /// The compiled `messageExpression`.
    pub message_program: Option<Program>,
}

impl Policy {
    pub fn new(bindings: Vec<IndexedObject>, object: IndexedObject, is_configured: bool) -> Self {
        let rule = Rule::Policy(placeholder::decode_placeholders(object.name().as_text().unwrap_or_default()).into());
        let uses_namespace = references_namespace(object.spec(), &bindings);
        let (groups, builtin_kinds) = list_matched_groups_and_kinds(object.spec());
        Self { rule, object, bindings, is_configured, uses_namespace, groups, builtin_kinds, programs: OnceLock::new() }
    }

    pub fn spec(&self) -> Node<'_> {
        self.object.spec()
    }

    /// Returns `None` if an expression contains a placeholder or fails to parse.
    pub fn programs(&self) -> Option<&Programs> {
        let compile_list = |key| {
            let list = Some(self.spec().get(key)).filter(|list| !list.is_unknown())?;
            let compile_item = |item: &Node| {
                let message_program =
                    item.get("messageExpression").as_str().and_then(|source| Program::compile(source).ok());
                Some(Expression {
                    item: OwnedNode::new(item),
                    message_program,
                    program: Program::compile(item.get("expression").as_str()?).ok()?,
                })
            };
            list.items().iter().map(compile_item).collect::<Option<_>>()
        };
        let compile_all = || {
            let (conditions, variables) = (compile_list("matchConditions")?, compile_list("variables")?);
            Some(Programs { conditions, variables, validations: compile_list("validations")? })
        };
        self.programs.get_or_init(compile_all).as_ref()
    }

    pub fn resource_rules(&self) -> &[Node<'_>] {
        self.spec().get_path("matchConstraints.resourceRules").items()
    }

    /// Returns the API group and kind in `paramKind`.
    pub fn parameter_kind(&self) -> Option<(&str, &str)> {
        let kind = self.spec().get("paramKind");
        Some((split_api_version(kind.get("apiVersion").as_text()?).0, kind.get("kind").as_text()?))
    }

    /// Yields each binding, or a single `None` if the policy has no bindings.
    pub fn iter_bindings_or_none(&self) -> impl Iterator<Item = Option<&IndexedObject>> {
        self.bindings.iter().map(Some).chain(self.bindings.is_empty().then_some(None))
    }

    /// Returns the reason why a failed expression may not deny a request under `binding`.
    pub fn find_condition(&self, binding: Option<&IndexedObject>) -> Option<Condition> {
        let denies = |binding: &IndexedObject| {
            binding.spec().get("validationActions").items().iter().any(|action| action.as_str() == Some("Deny"))
        };
        if !binding.is_none_or(denies) {
            return Some(Condition::assume("the binding's `validationActions` do not include `Deny`"));
        }
        (!self.is_configured).then(|| Condition::assume("the policy may be deployed to another cluster; list it under `policies:` in .kubevet.yaml to enforce it"))
    }

    /// Returns whether the policy may apply to the objects in the file at `path`.
    pub fn applies_to_path(&self, path: &str) -> bool {
        self.is_configured || self.object.may_share_cluster(path)
    }

    /// Returns whether `file` may contain an object that matches the policy's resource rules.
    pub fn may_match_file(&self, file: &File) -> bool {
        let matches_group =
            |group: &String| file.kind_summary.has_group(group) || (group == "*" && file.mentions_any_kind());
        self.groups.iter().any(matches_group) || self.builtin_kinds.iter().any(|kind| file.mentions_kind(kind))
    }
}

/// Formats the `expression` of `item` as a single line.
pub fn format_expression(item: &Node) -> String {
    placeholder::decode_placeholders(item.get("expression").as_text().unwrap_or_default())
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

fn list_matched_groups_and_kinds(spec: Node) -> (Vec<String>, Vec<&'static str>) {
    let collect_values = |key| -> Vec<_> {
        let items =
            spec.get_path("matchConstraints.resourceRules").items().iter().flat_map(|rule| rule.get(key).items());
        items.map(|item| item.as_str().unwrap_or("*")).collect()
    };
    let (groups, resources) = (collect_values("apiGroups"), collect_values("resources"));
    let is_listed = |kind: &&builtin::Kind| {
        groups.contains(&kind.group)
            && resources.iter().any(|resource| resource.starts_with('*') || resource.starts_with(kind.plural))
    };
    let kinds = builtin::iter_kinds().filter(is_listed).map(|kind| kind.name).collect();
    (groups.into_iter().map(str::to_owned).collect(), kinds)
}

fn references_namespace(spec: Node, bindings: &[IndexedObject]) -> bool {
    let binding_constraints = bindings.iter().map(|binding| binding.spec().get("matchResources"));
    let mut constraints = binding_constraints.chain([spec.get("matchConstraints")]);
    let expressions = ["variables", "validations"].into_iter().flat_map(|key| spec.get(key).items());
    constraints.any(|constraints| !constraints.get("namespaceSelector").children().is_empty())
        || expressions
            .flat_map(Node::entries)
            .any(|entry| entry.as_str().is_some_and(|text| text.contains("namespaceObject")))
}
