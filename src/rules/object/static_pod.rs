//! `static-pod`: the kubelet does not start a static pod that references API objects.

use crate::api::KubernetesVersion;
use crate::api::schema::builtin::FeatureGate;
use crate::diagnostics::{Condition, ErrorType, Rule, ViolationSink, message};
use crate::extract::ManifestRole;
use crate::rules::ObjectContext;
use crate::text::placeholder;
use crate::yaml::Node;

pub const RULE: Rule = Rule::new("static-pod");

const MOUNT_HELP: &str = "put the data in a file on the node, and mount it with `hostPath`";
const INLINE_HELP: &str = "write the value here, or read it from a file that is mounted with `hostPath`";

/// The field path (`*` matches each list item), the referenced kind, and the help text.
type Reference = (&'static str, &'static str, &'static str);

const POD_REFERENCES: [Reference; 22] = [
    ("serviceAccountName", "a ServiceAccount", "remove it, and mount a kubeconfig with `hostPath`"),
    ("imagePullSecrets.*", "a Secret", "remove it, and give the credentials to the node's container runtime"),
    ("resourceClaims.*", "a ResourceClaim", "remove the claim, or run the pod from a DaemonSet"),
    ("volumes.*.configMap", "a ConfigMap", MOUNT_HELP),
    ("volumes.*.secret", "a Secret", MOUNT_HELP),
    ("volumes.*.persistentVolumeClaim", "a PersistentVolumeClaim", MOUNT_HELP),
    ("volumes.*.ephemeral", "a PersistentVolumeClaim", "use `emptyDir`"),
    ("volumes.*.csi", "a CSIDriver", MOUNT_HELP),
    ("volumes.*.glusterfs", "Endpoints", MOUNT_HELP),
    ("volumes.*.azureFile", "a Secret", MOUNT_HELP),
    ("volumes.*.cephfs.secretRef", "a Secret", MOUNT_HELP),
    ("volumes.*.cinder.secretRef", "a Secret", MOUNT_HELP),
    ("volumes.*.flexVolume.secretRef", "a Secret", MOUNT_HELP),
    ("volumes.*.iscsi.secretRef", "a Secret", MOUNT_HELP),
    ("volumes.*.rbd.secretRef", "a Secret", MOUNT_HELP),
    ("volumes.*.scaleIO.secretRef", "a Secret", MOUNT_HELP),
    ("volumes.*.storageos.secretRef", "a Secret", MOUNT_HELP),
    ("volumes.*.projected.sources.*.configMap", "a ConfigMap", MOUNT_HELP),
    ("volumes.*.projected.sources.*.secret", "a Secret", MOUNT_HELP),
    ("volumes.*.projected.sources.*.serviceAccountToken", "a ServiceAccount", MOUNT_HELP),
    ("volumes.*.projected.sources.*.clusterTrustBundle", "a ClusterTrustBundle", MOUNT_HELP),
    ("volumes.*.projected.sources.*.podCertificate", "a PodCertificateRequest", MOUNT_HELP),
];

const CONTAINER_REFERENCES: [Reference; 4] = [
    ("env.*.valueFrom.configMapKeyRef", "a ConfigMap", INLINE_HELP),
    ("env.*.valueFrom.secretKeyRef", "a Secret", INLINE_HELP),
    ("envFrom.*.configMapRef", "a ConfigMap", INLINE_HELP),
    ("envFrom.*.secretRef", "a Secret", INLINE_HELP),
];

pub fn check_object(context: &ObjectContext, violations: &mut ViolationSink) {
    if context.manifest.context.role != ManifestRole::StaticPod || !context.object.is_kind("", "Pod") {
        return;
    }
    let (spec, condition) = (context.object.spec(), get_version_condition(context.version));
    let mut report_references = |node, path, (_, target, help): Reference| {
        visit_references(node, path, &mut |reference| {
            let detail = message!("static pods may not reference {}; the kubelet does not start this pod", target);
            violations
                .report(RULE, reference, ErrorType::Forbidden.with_detail(detail))
                .help(help)
                .condition(condition.clone());
        });
    };
    POD_REFERENCES.into_iter().for_each(|reference| report_references(spec, reference.0, reference));
    if spec.get("serviceAccountName").as_str_or_empty() == Some("") {
        // The deprecated `serviceAccount` field is the fallback for `serviceAccountName`.
        report_references(spec, "serviceAccount", POD_REFERENCES[0]);
    }
    for container in ["initContainers", "containers"].into_iter().flat_map(|list| spec.get(list).items()) {
        CONTAINER_REFERENCES.into_iter().for_each(|reference| report_references(*container, reference.0, reference));
    }
}

fn get_version_condition(version: Option<KubernetesVersion>) -> Option<Condition> {
    match version {
        None => Some(Condition::OnlyVersions("1.34 or later".to_owned())),
        Some(version) if FeatureGate::PreventStaticPodAPIReferences.is_enabled(version) => None,
        Some(_) => Some(Condition::assume(
            "this holds from Kubernetes 1.34; an older kubelet runs the pod, but its mirror pod is rejected",
        )),
    }
}

/// Calls `visit` with each non-empty value at `path` relative to `node`.
fn visit_references(node: Node, path: &'static str, visit: &mut impl FnMut(Node)) {
    match path.split_once('.').unwrap_or((path, "")) {
        // A value that is only a placeholder may be empty, but one that includes literal text is a name.
        ("", _) if node.is_null() || node.as_str() == Some("") || is_fully_unknown(node) => {}
        ("", _) => visit(node),
        ("*", rest) => node.items().iter().for_each(|item| visit_references(*item, rest, visit)),
        (key, rest) => visit_references(node.get(key), rest, visit),
    }
}

fn is_fully_unknown(node: Node) -> bool {
    node.is_unknown()
        && placeholder::iter_literals(node.as_text().unwrap_or_default()).all(|literal| literal.trim().is_empty())
}
