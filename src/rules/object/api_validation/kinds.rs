//! Diagnoses an `apiVersion` and `kind` that the target version does not serve, and suggests a replacement.

use crate::api::schema::builtin::{self, Kind};
use crate::api::{KubernetesVersion, Object, split_api_version};
use crate::diagnostics::{
    Condition, Message, Rule, Violation, ViolationSink, code, message, text, user_key, user_value,
};
use crate::text::find_closest_match;

pub struct UnservedApi {
    pub violation: Violation,
    /// The same kind at the recommended API version.
    pub replacement: Option<&'static Kind>,
}

impl UnservedApi {
    fn new(rule: Rule, object: &Object, field: &'static str, reason: Message, help: Message) -> Self {
        let message = message!(
            "no matches for kind {} in version {}{}",
            user_key(object.kind),
            user_value(object.api_version),
            reason
        );
        Self {
            violation: Violation { help: Some(help), ..Violation::new(rule, object.root.get(field), message) },
            replacement: None,
        }
    }
}

/// Explains why `kubernetes_version` does not serve `object`. Returns `None` if a CRD could define its kind.
pub fn diagnose_unserved_api(object: &Object, kubernetes_version: KubernetesVersion) -> Option<UnservedApi> {
    let Object { api_version, group, kind, .. } = *object;
    let same_name_kinds = builtin::find_by_name(kind);
    // A CRD's group contains a dot, and groups ending in `.k8s.io` are reserved for the Kubernetes project.
    let is_reserved = !group.contains('.') || (group.ends_with(".k8s.io") && builtin::has_group(group));
    let is_misspelled = |known: &Kind| {
        let max_distance = if group.ends_with(".k8s.io") { 2 } else { 1 };
        strsim::osa_distance(known.group, group) <= max_distance
            || known.group.strip_suffix(".k8s.io") == group.strip_suffix(".io")
    };
    if !is_reserved && !same_name_kinds.iter().any(|known| known.group.contains('.') && is_misspelled(known)) {
        return None;
    }

    let replacement = find_preferred_version(object, kubernetes_version);
    let removal = builtin::find_removal(api_version, kind);
    let same_api_kinds = || same_name_kinds.iter().filter(|known| known.api_version == api_version);
    let removed_in = removal.map(|removal| removal.removed_in).or_else(|| {
        same_api_kinds()
            .map(|known| KubernetesVersion(known.kubernetes_versions.end().0 + 1))
            .filter(|removal_version| *removal_version <= kubernetes_version.to_builtin())
            .max()
    });
    let (rule, reason) = match (removed_in, same_api_kinds().next()) {
        (Some(removal_version), _) => {
            (Rule::RemovedApi, message!(": it was removed in Kubernetes {}", text(removal_version)))
        }
        (None, Some(future_kind)) => (
            Rule::RemovedApi,
            message!(": it was added in Kubernetes {}", text(future_kind.kubernetes_versions.start())),
        ),
        _ if same_name_kinds.is_empty() => return diagnose_unknown_kind(object, kubernetes_version),
        _ => {
            let is_old_version = builtin::find_in_group(group, kind).is_some() && is_prerelease(object.version);
            (if is_old_version { Rule::RemovedApi } else { Rule::Schema }, "".into())
        }
    };
    let help = match (replacement, removal.and_then(|removal| removal.help)) {
        (Some(known), _) => message!("use {}", code(known.api_version)),
        (None, Some(advice)) => advice.into(),
        (None, None) => message!("Kubernetes {} serves no version of this kind", text(kubernetes_version)),
    };
    let mut unserved = UnservedApi { replacement, ..UnservedApi::new(rule, object, "apiVersion", reason, help) };
    // A newer Kubernetes version may add an API version that is later than all known ones.
    let rank = |version| rank_api_version(split_api_version(version).1);
    let latest =
        same_name_kinds.iter().filter(|known| known.group == group).filter_map(|known| rank(known.api_version)).max();
    if removed_in.is_none() && latest.is_some() && rank(api_version) > latest {
        unserved.violation.condition(kubernetes_version.assume_not_added());
    }
    Some(unserved)
}

fn diagnose_unknown_kind(object: &Object, kubernetes_version: KubernetesVersion) -> Option<UnservedApi> {
    let Object { group, kind, .. } = *object;
    let group_kinds = || {
        builtin::iter_kinds()
            .filter(|known| known.group == group && kubernetes_version.is_in(&known.kubernetes_versions))
    };
    let find_by_plural = || group_kinds().find(|known| known.plural.eq_ignore_ascii_case(kind)).map(|known| known.name);
    let suggestion = find_closest_match(kind, group_kinds().map(|known| known.name)).or_else(find_by_plural);
    let help = match suggestion {
        Some(suggestion) => message!("did you mean {}?", code(suggestion)),
        // A CRD may have API approval for this group.
        None if group.contains('.') => return None,
        None => "if it is a custom resource, put its CRD's group in `apiVersion`".into(),
    };
    let mut unserved = UnservedApi::new(Rule::Schema, object, "kind", "".into(), help);
    unserved
        .violation
        .condition(kubernetes_version.assume_not_added().filter(|_| suggestion.is_none() && builtin::has_group(group)));
    Some(unserved)
}

/// An alpha or beta API version is deprecated if a stable one exists, or a later Kubernetes version removes it.
pub fn report_deprecation(
    object: &Object,
    kind: &Kind,
    kubernetes_version: KubernetesVersion,
    violations: &mut ViolationSink,
) {
    if kind.is_stable() {
        return;
    }
    let replacement = find_preferred_version(object, kubernetes_version)
        .filter(|replacement| replacement.api_version != kind.api_version);
    let assumption = match *kind.kubernetes_versions.end() {
        last_version if last_version < KubernetesVersion::NEWEST => message!(
            "this API version is served until Kubernetes {} removes it",
            text(KubernetesVersion(last_version.0 + 1))
        ),
        _ if replacement.is_some_and(Kind::is_stable) => {
            "this API version is served only by clusters that enable it".into()
        }
        _ => return,
    };
    let message = message!("{} in {} is deprecated", kind.name, code(kind.api_version));
    let help = match replacement {
        Some(replacement) => message!("use {}", code(replacement.api_version)),
        None => "move to a later API version when you upgrade".into(),
    };
    violations
        .report(Rule::RemovedApi, object.root.get("apiVersion"), message)
        .condition(Condition::assume(assumption))
        .help(help);
}

/// Returns the best API version of the kind that `kubernetes_version` serves, preferring the group of `object`.
fn find_preferred_version(object: &Object, kubernetes_version: KubernetesVersion) -> Option<&'static Kind> {
    let served =
        builtin::find_by_name(object.kind).iter().filter(|known| kubernetes_version.is_in(&known.kubernetes_versions));
    served.max_by_key(|known| (known.group == object.group, known.is_stable(), known.api_version))
}

/// Returns a key that sorts `v1alpha1`, `v1beta1`, `v1beta2`, `v1` and `v2alpha1` in that order.
fn rank_api_version(version: &str) -> Option<(u32, usize, u32)> {
    let numbers = version.strip_prefix('v')?;
    let (stability, (major, revision)) = ["alpha", "beta"]
        .into_iter()
        .enumerate()
        .find_map(|(index, label)| Some((index, numbers.split_once(label)?)))
        .unwrap_or((2, (numbers, "0")));
    Some((major.parse().ok()?, stability, revision.parse().ok()?))
}

pub fn is_prerelease(version: &str) -> bool {
    let mut parts = version.strip_prefix('v').unwrap_or_default().split(|character: char| character.is_ascii_digit());
    parts.any(|part| matches!(part, "alpha" | "beta")) && version.ends_with(|last: char| last.is_ascii_digit())
}
