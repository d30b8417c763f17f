//! Evaluates the `.Capabilities` queries that the target Kubernetes version determines.

use std::cmp::Ordering;

use crate::api::KubernetesVersion;

/// API groups that every supported Kubernetes version serves at `v1`, excluding the core group.
const STABLE_GROUPS: [&str; 18] = [
    "admissionregistration.k8s.io",
    "apiextensions.k8s.io",
    "apiregistration.k8s.io",
    "apps",
    "authentication.k8s.io",
    "authorization.k8s.io",
    "autoscaling",
    "batch",
    "certificates.k8s.io",
    "coordination.k8s.io",
    "discovery.k8s.io",
    "events.k8s.io",
    "flowcontrol.apiserver.k8s.io",
    "networking.k8s.io",
    "node.k8s.io",
    "policy",
    "rbac.authorization.k8s.io",
    "scheduling.k8s.io",
];

/// Evaluates `APIVersions.Has` for `api` (`group/version` or `group/version/Kind`). Returns `None` if the result
/// depends on the cluster.
pub fn is_api_served(kube_version: KubernetesVersion, api: &str) -> Option<bool> {
    let mut parts = api.split('/');
    let (group, version) = (parts.next()?, parts.next().unwrap_or_default());
    match (group, version) {
        _ if parts.next() == Some("PodSecurityPolicy") => Some(false),
        ("v1", _) | ("storage.k8s.io", "v1") | ("autoscaling", "v2") => Some(true),
        ("flowcontrol.apiserver.k8s.io", "v1beta3") => Some(kube_version < KubernetesVersion(32)),
        ("resource.k8s.io", "v1") => Some(kube_version >= KubernetesVersion(34)),
        ("extensions" | "storage.k8s.io", _) => Some(false),
        _ => STABLE_GROUPS.contains(&group).then_some(version == "v1"),
    }
}

/// Returns true if `expression` names the cluster version. Charts wrap it in helpers and overrides but keep the name.
pub fn is_kube_version(expression: &str) -> bool {
    let expression = expression.to_ascii_lowercase();
    ["kubeversion", "kubetargetversion", "kubernetesversion", "k8sversion"].iter().any(|name| expression.contains(name))
}

/// Evaluates `semverCompare` for a `constraint` such as `>=1.19-0, <1.25-0 || ^1.28 || 1.21.x - 1.24.x`.
pub fn satisfies_constraint(kube_version: KubernetesVersion, constraint: &str) -> Option<bool> {
    constraint.split("||").try_fold(false, |any_matched, mut rest| {
        let mut all_matched = true;
        while let Some(offset) = rest.find(|c: char| c.is_ascii_digit()) {
            let (version, after) = rest[offset..].split_once([' ', ',']).unwrap_or((&rest[offset..], ""));
            let operator = match rest[..offset].trim_matches([' ', ',', 'v']) {
                "" if after.starts_with("- ") => ">=",
                "-" => "<=",
                operator => operator,
            };
            all_matched &= compare_version(kube_version, operator, version)?;
            rest = after;
        }
        Some(any_matched || all_matched)
    })
}

fn compare_version(kube_version: KubernetesVersion, operator: &str, version: &str) -> Option<bool> {
    let mut numbers = version.split(['.', '-']).map(|number| number.parse::<u32>().ok());
    let (major, minor, patch) = (numbers.next()??, numbers.next().flatten(), numbers.next().flatten());
    let order = 1.cmp(&major).then(minor.map_or(Ordering::Equal, |minor| u32::from(kube_version.0).cmp(&minor)));
    // `x` is a wildcard, so the result does not depend on the cluster's patch version.
    let is_decided = order.is_ne() || minor.is_none() || version.contains(['x', 'X', '*']);
    match operator {
        _ if order.is_eq() && patch.is_some_and(|patch| patch > 0) => None,
        ">=" | "=>" | "^" => Some(order.is_ge()),
        "<" => Some(order.is_lt()),
        ">" => is_decided.then_some(order.is_gt()),
        "<=" | "=<" => is_decided.then_some(order.is_le()),
        "" | "=" | "~" => Some(order.is_eq()),
        "!=" => Some(order.is_ne()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn capabilities_resolve_from_target_version() {
        let constraints =
            [">=1.19-0", ">= 1.14.0-0, < 1.19.0-0", "<1.9 || ^v1.30", ">=1.34.2", ">= 2.x", "1.21.x - 1.34.x"];
        let results = constraints.map(|constraint| satisfies_constraint(KubernetesVersion(34), constraint));
        assert_eq!(results, [Some(true), Some(false), Some(true), None, Some(false), Some(true)]);
        assert_eq!(satisfies_constraint(KubernetesVersion(34), "1.x"), Some(true));
        let apis = ["policy/v1/PodDisruptionBudget", "policy/v1beta1", "monitoring.coreos.com/v1"];
        assert_eq!(apis.map(|api| is_api_served(KubernetesVersion(34), api)), [Some(true), Some(false), None]);
    }
}
