//! Checks the constant values of an object. Nothing is missing from it, since other code may add anything.

use super::Checker;
use crate::deploy::classify::is_sentinel;
use crate::diagnostics::{Condition, ErrorType, Rule, Violation};
use crate::extract::go::objects::TypedObject;
use crate::rules::cluster::placement;
use crate::rules::object::api_validation;
use crate::yaml::{Arena, FieldPath, Node, Value};

impl<'a> Checker<'_, 'a> {
    pub(super) fn check_values(&mut self, object: &TypedObject<'a>) {
        let open_root = open_collections(object.root, self.arena);
        let mut violations = self.run_rule(open_root, None, api_validation::check_object).into_violations();
        violations.retain(|violation| is_about_constant(violation, object.root));
        violations.extend(self.check_tolerations(object, open_root));
        for mut violation in violations {
            let location = object.locate(violation.span);
            let text = find_node(object.root, &violation).and_then(|node| node.as_str());
            if location.is_default
                || (violation.rule != placement::TOLERATION_MISMATCH && text.is_some_and(is_sentinel))
            {
                violation.condition(Condition::MayBeAssignedAtRuntime);
            }
            if !object.is_applied {
                violation
                    .condition(Condition::assume("this assumes that the program sends the value to the API server"));
            }
            self.report_in_object(object, violation, location.origin);
        }
    }

    fn check_tolerations(&self, object: &TypedObject<'a>, open_root: Node<'a>) -> Vec<Violation> {
        let find_mismatches = |root| {
            let violations = self.run_rule(root, None, placement::check_object).into_violations().into_iter();
            violations.filter(|violation| violation.rule == placement::TOLERATION_MISMATCH)
        };
        if !has_tolerations(&object.root) {
            return Vec::new();
        }
        let mut violations: Vec<_> = find_mismatches(open_root).collect();
        // Some mismatches hold only if no other toleration matches the taint.
        if !object.is_alternative {
            for mut violation in find_mismatches(remove_unknown_items(object.root, self.arena)) {
                if violations.iter().all(|certain| certain.span != violation.span) {
                    violation.condition(Condition::assume("this assumes that no other code adds a toleration"));
                    violations.push(violation);
                }
            }
        }
        violations
    }
}

/// Returns `node` with unknown entries in each map, and unknown items in each list.
fn open_collections<'a>(node: Node<'a>, arena: &'a Arena) -> Node<'a> {
    let children = node.children().iter().map(|child| open_collections(*child, arena));
    let value = match node.value {
        Value::Map { .. } => Value::Map { entries: arena.alloc_slice_fill_iter(children), open: true },
        Value::List(_) if node.key == "tolerations" => {
            let items: Vec<_> = children.chain([node.synthesize_child("", Value::Unknown(""))]).collect();
            Value::List(arena.alloc_slice_copy(&items))
        }
        Value::List(_) => Value::List(arena.alloc_slice_fill_iter(children)),
        scalar => scalar,
    };
    Node { value, ..node }
}

fn remove_unknown_items<'a>(node: Node<'a>, arena: &'a Arena) -> Node<'a> {
    let known = node.children().iter().filter(|child| node.is_map() || !child.is_unknown());
    let children = arena.alloc_slice_copy(&Vec::from_iter(known.map(|child| remove_unknown_items(*child, arena))));
    let value = match node.value {
        Value::Map { open, .. } => Value::Map { entries: children, open },
        Value::List(_) => Value::List(children),
        scalar => scalar,
    };
    Node { value, ..node }
}

fn has_tolerations(node: &Node) -> bool {
    (node.key == "tolerations" && node.is_list()) || node.children().iter().any(has_tolerations)
}

/// Excludes absent fields, and unknown fields and types, which the compiler has checked.
fn is_about_constant(violation: &Violation, root: Node) -> bool {
    let is_about_structure = match violation.message.error_type() {
        None | Some(ErrorType::Required | ErrorType::NotFound | ErrorType::UnknownField) => true,
        Some(_) => violation.missing_field.is_some(),
    };
    let is_type_error = |node: &Node| violation.rule == Rule::Schema && node.is_map() && violation.constraint.is_none();
    // The converter supplies the kind, so a violation there is about the whole object.
    let is_written = |node: &Node| node.span != root.get("kind").span;
    matches!(violation.rule, Rule::Schema | Rule::InvalidValue)
        && !is_about_structure
        && find_node(root, violation).is_some_and(|node| is_written(&node) && !is_type_error(&node))
}

fn find_node<'a>(root: Node<'a>, violation: &Violation) -> Option<Node<'a>> {
    FieldPath::from_span(&root, violation.span).0.last().map(|segment| *segment.node())
}
