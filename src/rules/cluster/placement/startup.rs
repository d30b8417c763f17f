//! Reports a cloud controller or a network plugin that does not tolerate the taint that only it removes.

use super::nodes::Taint;
use super::{MISSING_TOLERATION, PlacementSpec};
use crate::api::Object;
use crate::diagnostics::{Condition, ViolationSink, code, message, text};
use crate::packs::{self, StartupTaint};
use crate::yaml::Node;

/// `reported_keys` lists the taint keys whose tolerations were already reported.
pub fn check_startup_taints(object: &Object, reported_keys: &[String], violations: &mut ViolationSink) {
    if object.group != "apps" {
        return;
    }
    let pod_spec = object.spec().get_path("template.spec");
    let placement = PlacementSpec::from_pod_spec(pod_spec);
    for startup in packs::load_packs().iter().flat_map(|pack| &pack.startup_taints) {
        let Some(container) =
            pod_spec.get("containers").items().iter().find(|container| removes_taint(container, startup))
        else {
            continue;
        };
        let taint = Taint { value: startup.value.clone(), ..Taint::no_schedule(&startup.key) };
        if placement.tolerates(&taint) != Some(false)
            || !placement.is_scheduled()
            || !placement.has_complete_tolerations()
            || reported_keys.contains(&taint.key)
        {
            continue;
        }
        let node = Some(placement.tolerations()).filter(Node::is_set).unwrap_or(container.get("image"));
        let message = message!(
            "this {} does not tolerate the taint {}, which a new node has until it runs, so the pods stay Pending",
            text(&startup.component),
            code(&taint)
        );
        violations
            .report(MISSING_TOLERATION, node, message)
            .constraint(&taint.key)
            .condition(Condition::assume("this assumes that it initializes the nodes of the cluster that it runs in"))
            .help(taint.format_toleration_help());
    }
}

fn removes_taint(container: &Node, startup: &StartupTaint) -> bool {
    let Some(image) = container.get("image").as_text() else { return false };
    let has_exempting_flag = || {
        let arguments = ["command", "args"].into_iter().flat_map(|key| container.get(key).items());
        arguments
            .filter_map(Node::as_text)
            .any(|argument| startup.unless_flags.iter().any(|flag| argument.contains(flag)))
    };
    let repository = strip_tag(image);
    startup.images.iter().any(|suffix| repository.ends_with(suffix)) && !has_exempting_flag()
}

fn strip_tag(image: &str) -> &str {
    let name_start = image.rfind('/').unwrap_or_default();
    image[name_start..].find([':', '@']).map_or(image, |offset| &image[..name_start + offset])
}
