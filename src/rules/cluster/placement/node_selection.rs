//! Reports pods that select nodes with an untolerated taint, or nodes that do not exist.

use super::nodes::{NodeSet, Taint};
use super::tolerations::{is_control_plane, iter_known_taints};
use super::{Cluster, MISSING_TOLERATION, PlacementSpec, TOLERATION_MISMATCH, UNSCHEDULABLE};
use crate::diagnostics::{Condition, Violation, ViolationSink, code, message, text};
use crate::yaml::Node;

const MASTER: &str = "node-role.kubernetes.io/master";

/// `reported_keys` lists the taint keys whose tolerations were already reported.
pub fn check_node_selection(
    placement: PlacementSpec,
    cluster: &Cluster,
    reported_keys: &[&str],
    violations: &mut ViolationSink,
) -> Option<()> {
    let is_exhaustive = !cluster.configured.is_empty();
    let selector = if is_exhaustive {
        placement.find_selector_node()
    } else {
        placement.find_dedicated_node_requirement().map(|(_, node)| node)
    }?;
    let candidates: Vec<&NodeSet> =
        cluster.iter_node_sets().filter(|node_set| placement.matches_nodes(node_set) != Some(false)).collect();
    if candidates.is_empty() && is_exhaustive {
        let unknown_label = placement.find_label_requirement(|label| {
            cluster.iter_node_sets().all(|node_set| !node_set.labels.contains_key(label))
        });
        let target_node = unknown_label.map_or(selector, |(_, node)| node);
        let violation = violations.report(
            UNSCHEDULABLE,
            target_node,
            "none of the configured nodes satisfies this selector, so the pods stay Pending",
        );
        violation.help("correct the selector, or add these nodes under `nodes:` in .kubevet.yaml");
        return None;
    }
    let (taint, node_set) = match candidates.first() {
        Some(first) => {
            let untolerated_taints = candidates.iter().map(|node_set| {
                node_set.blocking_taints.iter().find(|taint| placement.tolerates(taint) == Some(false))
            });
            (untolerated_taints.collect::<Option<Vec<_>>>()?[0].clone(), Some(first))
        }
        None => (infer_control_plane_taint(placement, cluster)?, None),
    };
    let is_reported =
        reported_keys.iter().any(|key| *key == taint.key || (is_control_plane(key) && is_control_plane(&taint.key)));
    if !is_reported && placement.has_complete_tolerations() {
        let selector = placement.find_label_requirement(|label| label == taint.key).map_or(selector, |(_, node)| node);
        let violation = report_untolerated_taint(placement, selector, &taint, violations);
        match node_set {
            Some(node_set) => node_set.relate_to(violation),
            None => {
                _ = violation.condition(Condition::assume(
                    "most clusters taint their control plane; declare yours under `nodes:` in .kubevet.yaml",
                ))
            }
        }
    }
    Some(())
}

/// If no node is declared, assumes that the control plane has a taint with the same key as its selecting label.
fn infer_control_plane_taint(placement: PlacementSpec, cluster: &Cluster) -> Option<Taint> {
    let (label, _) = placement.find_label_requirement(is_control_plane)?;
    let keys = iter_known_taints().filter(|taint| taint.control_plane).map(|taint| taint.key.as_str());
    let accepts_either = placement.find_label_requirement(|other_label| other_label == label).is_none();
    let mut possible_keys = keys
        .filter(|key| accepts_either || *key == label || cluster.iter_platform_taints().any(|taint| taint.key == *key));
    possible_keys
        .all(|key| placement.tolerates(&Taint::no_schedule(key)) == Some(false))
        .then(|| Taint::no_schedule(label))
}

/// Reports at the toleration intended for `taint`, or at `selector` if there is none.
fn report_untolerated_taint<'f>(
    placement: PlacementSpec,
    selector: Node,
    taint: &Taint,
    violations: &'f mut ViolationSink,
) -> &'f mut Violation {
    let find_toleration = |key: &str| {
        placement.tolerations().items().iter().find(|toleration| toleration.get("key").as_str() == Some(key))
    };

    let (rule, target_node, detail, help) = if let Some(toleration) = find_toleration(&taint.key) {
        let (field, help) = match taint.matches_effect(*toleration) {
            Some(false) => ("effect", message!("write `effect: {}`", text(format_args!("{:?}", taint.effect)))),
            _ => ("value", message!("write `value: \"{}\"`, or `operator: Exists` and no value", text(&taint.value))),
        };
        (TOLERATION_MISMATCH, toleration.get(field), message!("this toleration has a different {}", field), help)
    } else if let Some(toleration) = find_toleration(MASTER).filter(|_| is_control_plane(&taint.key)) {
        (
            TOLERATION_MISMATCH,
            toleration.get("key"),
            "this toleration has only the legacy key".into(),
            message!("tolerate {} too", code(&taint.key)),
        )
    } else {
        (MISSING_TOLERATION, selector, "no toleration matches it".into(), taint.format_toleration_help())
    };
    let message =
        message!("the selected nodes have the untolerated taint {}: {}, so the pods stay Pending", code(taint), detail);
    violations.report(rule, target_node, message).help(help)
}
