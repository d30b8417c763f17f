//! Reports tolerations that are incorrect regardless of the selected nodes.

use super::near_miss::{is_misspelled, is_truncated};
use super::nodes::{NodeSet, Taint};
use super::{Cluster, PlacementSpec, TOLERATION_MISMATCH};
use crate::diagnostics::{Condition, ViolationSink, code, message, text, user_key};
use crate::packs::{self, KnownTaint};
use crate::yaml::Node;

pub fn iter_known_taints() -> impl Iterator<Item = &'static KnownTaint> + Clone {
    packs::load_packs().iter().flat_map(|pack| &pack.taints)
}

pub fn is_control_plane(key: &str) -> bool {
    iter_known_taints().any(|taint| taint.control_plane && taint.key == key)
}

/// Checks the tolerations of `placement`. Returns the intended taint key of each reported toleration.
pub fn check_tolerations<'c>(
    placement: PlacementSpec,
    cluster: &'c Cluster,
    is_complete: bool,
    violations: &mut ViolationSink,
) -> Vec<&'c str> {
    let check_toleration = |toleration: &Node| {
        let key_node = toleration.get("key");
        let key = key_node.as_str().filter(|key| !key.is_empty() && !cluster.has_taint_key(key))?;
        match iter_known_taints().find(|taint| taint.key == key) {
            Some(taint) if is_complete => check_known_key(placement, *toleration, taint, cluster, violations),
            Some(_) => None,
            None => check_unknown_key(placement, key_node, key, cluster, violations),
        }
    };
    placement.tolerations().items().iter().filter_map(check_toleration).collect()
}

fn check_known_key(
    placement: PlacementSpec,
    toleration: Node,
    taint: &'static KnownTaint,
    cluster: &Cluster,
    violations: &mut ViolationSink,
) -> Option<&'static str> {
    let key = &taint.key;
    if let [effect] = taint.effects[..]
        && let actual = (Taint { effect, ..Taint::no_schedule(key) })
        && actual.matches_effect(toleration) == Some(false)
        && placement.tolerates(&actual) == Some(false)
    {
        let effect = format!("{effect:?}");
        let message =
            message!("the taint {} has the effect {}, so this toleration matches nothing", code(key), code(&effect));
        violations
            .report(TOLERATION_MISMATCH, toleration.get("effect"), message)
            .condition(Condition::assume("a cluster may add a taint with this key and another effect"))
            .help(message!("write `effect: {}`", text(effect)));
        return Some(key);
    }
    let successor = cluster
        .iter_platform_taints()
        .find(|platform_taint| platform_taint.replaces.as_ref() == Some(key))
        .map(|platform_taint| &platform_taint.key);
    let similar_key = taint
        .resembles
        .as_ref()
        .filter(|_| cluster.iter_platform_taints().all(|platform_taint| platform_taint.key != *key));
    let suggestion = successor
        .or(similar_key)
        .filter(|suggestion| placement.tolerates(&Taint::no_schedule(suggestion)) == Some(false))?;
    let message =
        message!("this toleration has the key {}, but the control plane's taint is {}", code(key), code(suggestion));
    violations
        .report(TOLERATION_MISMATCH, toleration.get("key"), message)
        .condition(Condition::assume(
            "the taint is the default of the detected platform; declare yours under `nodes:` in .kubevet.yaml",
        ))
        .help(message!("tolerate {} too", code(suggestion)));
    Some(suggestion)
}

fn check_unknown_key<'c>(
    placement: PlacementSpec,
    key_node: Node,
    key: &str,
    cluster: &'c Cluster,
    violations: &mut ViolationSink,
) -> Option<&'c str> {
    let is_near_miss = |suggestion: &str| is_misspelled(key, suggestion) || is_truncated(key, suggestion);
    let control_plane = iter_known_taints().filter(|taint| taint.control_plane).map(|taint| (taint.key.as_str(), None));
    let declared = cluster
        .iter_node_sets()
        .flat_map(|node_set| node_set.taint_keys.iter().map(move |key| (key.as_str(), Some(node_set))));
    let (suggestion, node_set, is_declared) = match control_plane
        .chain(declared)
        .find(|(suggestion, _)| is_near_miss(suggestion))
    {
        Some((suggestion, node_set)) => (suggestion, node_set, true),
        None => {
            // Unprefixed keys such as `infra` and `gpu` are common custom taints.
            let is_typo = |suggestion: &str| {
                is_misspelled(key, suggestion) || (suggestion.starts_with("node.") && is_truncated(key, suggestion))
            };
            (iter_known_taints().map(|taint| taint.key.as_str()).find(|suggestion| is_typo(suggestion))?, None, false)
        }
    };
    let is_tolerated = may_tolerate_key(placement, suggestion, node_set);
    let message = message!(
        "this toleration has the key {}, but the taint is {}, so {}",
        user_key(key),
        code(suggestion),
        if is_tolerated { "it matches nothing" } else { "the pods are not scheduled on those nodes" }
    );
    let violation = violations.report(TOLERATION_MISMATCH, key_node, message);
    violation.help(message!("write `key: {}`", text(suggestion)));
    violation.condition(
        (!is_declared).then(|| Condition::assume("the key may belong to a taint that the repository does not declare")),
    );
    violation.condition(is_tolerated.then(|| Condition::assume("another toleration may already match the taint")));
    if let Some(node_set) = node_set {
        node_set.relate_to(violation);
    }
    Some(suggestion)
}

/// Returns whether a toleration names `key`, or has no key and matches the taint with that key.
fn may_tolerate_key(placement: PlacementSpec, key: &str, node_set: Option<&NodeSet>) -> bool {
    let declared = node_set.and_then(|node_set| node_set.blocking_taints.iter().find(|taint| taint.key == key));
    placement.tolerations().items().iter().any(|toleration| toleration.get("key").as_str() == Some(key))
        || placement.tolerates(declared.unwrap_or(&Taint::no_schedule(key))) == Some(true)
}
