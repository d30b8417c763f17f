//! Validation ratcheting: violations that the API server accepts on update but rejects on create.

use rustc_hash::FxHashSet;

use super::apply;
use crate::api::diff::is_identical;
use crate::api::schema::builtin::FeatureGate;
use crate::api::validation::create::is_ambiguous_address;
use crate::api::{KubernetesVersion, Object};
use crate::text::Span;
use crate::yaml::{Arena, Node, Value};

/// The kinds whose name format is validated only on create.
const CREATE_ONLY_NAME_VALIDATION_KINDS: &[&str] = &[
    "CSIDriver",
    "CronJob",
    "DaemonSet",
    "Deployment",
    "HorizontalPodAutoscaler",
    "Lease",
    "PodTemplate",
    "PriorityClass",
    "ReplicaSet",
    "ResourceQuota",
    "Service",
    "ServiceCIDR",
    "StatefulSet",
];

/// An update that applies `new` over `stored`.
pub struct UpdateRequest<'a> {
    pub stored: Object<'a>,
    pub new: Object<'a>,
    /// Whether a create of `stored` would pass validation on the target version.
    pub was_valid: bool,
    /// The spans of integers in `new` that overflow 32 bits. In a patch they wrap around and are not rejected.
    pub overflow_spans: &'a [Span],
}

impl<'a> UpdateRequest<'a> {
    /// Merges `new` into `stored`, and replaces each field that update validation skips with `Value::Unknown`.
    /// Returns `None` if the kind is not built in.
    pub fn mask_unvalidated_fields(&self, version: KubernetesVersion, arena: &'a Arena) -> Option<Node<'a>> {
        let (live, merged) = apply::compute_live_and_merged(&self.stored, &self.new, version, arena)?;
        let mut stored_addresses = FxHashSet::default();
        collect_ambiguous_addresses(&live.get("spec"), &mut stored_addresses);
        let mut masker =
            FieldMasker { request: self, version, arena, live, merged, stored_addresses, path: vec![self.new.kind] };
        Some(masker.mask_node(live, merged))
    }
}

struct FieldMasker<'v, 'a> {
    request: &'v UpdateRequest<'a>,
    version: KubernetesVersion,
    arena: &'a Arena,
    live: Node<'a>,
    merged: Node<'a>,
    /// The addresses in the live `spec` that only strict IP validation rejects.
    stored_addresses: FxHashSet<&'a str>,
    /// The kind, then the keys of the current node. List items share the path of their list.
    path: Vec<&'a str>,
}

impl<'a> FieldMasker<'_, 'a> {
    fn mask_node(&mut self, old: Node<'a>, new: Node<'a>) -> Node<'a> {
        let arena = self.arena;
        let is_exempt =
            if self.request.was_valid { self.is_cleared_on_type_change(old, new) } else { self.is_ratcheted(old, new) };
        let value = match new.value {
            _ if is_exempt || self.is_validated_on_create_only(new) => Value::Unknown(""),
            Value::Map { entries, open } => {
                let mut masked = Vec::new();
                let removed = old.all_entries().iter().filter(|entry| new.find_entry(entry.key).is_none());
                for key in entries.iter().chain(removed).map(|entry| entry.key) {
                    self.path.push(key);
                    let (old, new_child) = (old.get(key), new.get(key));
                    if self.is_restored(new_child) {
                        masked.push(Node { value: Value::Unknown(""), ..new_child });
                    } else if new.find_entry(key).is_some() {
                        masked.push(self.mask_node(old, new_child));
                    }
                    self.path.pop();
                }
                Value::Map { entries: arena.alloc_slice_copy(&masked), open }
            }
            Value::List(items) => {
                let get_old_item = |index| old.items().get(index).copied().unwrap_or(Node::NULL);
                let masked = items.iter().enumerate().map(|(index, item)| self.mask_node(get_old_item(index), *item));
                Value::List(arena.alloc_slice_fill_iter(masked))
            }
            Value::Int(number) if self.request.overflow_spans.contains(&new.span) => Value::Int((number as i32).into()),
            other => other,
        };
        Node { value, ..new }
    }

    /// Returns whether the API server overwrites the current field with its stored value.
    fn is_restored(&self, new: Node) -> bool {
        match self.path[..] {
            ["CertificateSigningRequest" | "Namespace", "spec"] => true,
            ["Service", "spec"] | ["Service", "spec", "clusterIP"] => {
                new.as_str_or_empty() == Some("") && self.live.get_path("spec.clusterIP").as_str() == Some("None")
            }
            _ => false,
        }
    }

    /// Returns whether the current field is validated only on create.
    fn is_validated_on_create_only(&self, new: Node) -> bool {
        match self.path[..] {
            ["Ingress", "metadata", "annotations", "kubernetes.io/ingress.class"] => true,
            // The live Job has a generated selector and labels, and the manifest may have been copied from it.
            ["Job", "spec", "manualSelector"] => {
                new.as_bool() == Some(true) && self.live.get_path("spec.manualSelector").as_bool() == Some(false)
            }
            ["Job", "spec", "selector"] => has_controller_uid_label(new.get("matchLabels")),
            ["Job", "spec", "template", "metadata", "labels"] => has_controller_uid_label(new),

            [kind, "metadata", "generateName"] => {
                CREATE_ONLY_NAME_VALIDATION_KINDS.contains(&kind)
                    && new.as_str().is_some_and(|text| !text.contains(['/', '%']))
            }
            _ => false,
        }
    }

    /// Returns whether a Service type change clears the current field, even if the manifest repeats its value.
    fn is_cleared_on_type_change(&self, old: Node, new: Node) -> bool {
        let ["Service", "spec", ref field @ ..] = self.path[..] else { return false };
        let is_unchanged = is_identical(&old, &new);
        let new_type = self.merged.get_path("spec.type").as_str_or_empty();
        let drops_cluster_ip = new_type == Some("ExternalName") && self.live.get_path("spec.type").as_str() != new_type;
        match field {
            ["clusterIP"] => drops_cluster_ip && is_unchanged,
            ["clusterIPs"] => is_unchanged && new.is_list(),
            ["ipFamilies" | "ipFamilyPolicy"] => drops_cluster_ip && (is_unchanged || old.is_null()),
            ["externalTrafficPolicy"] | ["ports", "nodePort"] => {
                is_unchanged && !matches!(new_type, Some("NodePort" | "LoadBalancer"))
            }
            ["allocateLoadBalancerNodePorts" | "healthCheckNodePort" | "loadBalancerClass"] => is_unchanged,
            _ => false,
        }
    }

    /// Returns whether the current field may keep an invalid value because older Kubernetes versions accepted it.
    fn is_ratcheted(&self, old: Node, new: Node) -> bool {
        let is_kept = |value| old.as_str() == Some(value) && new.as_str() == Some(value);
        match self.path[..] {
            ["CronJob", "spec", "schedule"] => {
                [old, new].iter().all(|schedule| schedule.as_str().is_some_and(|text| text.contains("TZ=")))
            }
            ["StatefulSet", "spec", "serviceName" | "volumeClaimTemplates"]
            | ["StatefulSet", "spec", "template", "spec"] => true,
            ["NetworkPolicy", .., "ipBlock", "cidr" | "except"]
            | ["Service", "spec", "clusterIP" | "clusterIPs" | "externalIPs" | "loadBalancerSourceRanges"] => {
                new.as_str().is_some_and(|address| self.stored_addresses.contains(address.trim()))
            }
            ["Endpoints", "subsets"]
            | ["EndpointSlice", "endpoints"]
            | ["Service", "metadata", "annotations", "service.beta.kubernetes.io/load-balancer-source-ranges"] => {
                FeatureGate::StrictIPCIDRValidation.is_enabled(self.version) && is_identical(&old, &new)
            }
            ["CustomResourceDefinition", "spec", "versions", "selectableFields"] => {
                self.version >= KubernetesVersion(35) && new.items().len() > 8 && is_identical(&old, &new)
            }
            [.., "initContainers", "resizePolicy", "restartPolicy"] => is_kept("RestartContainer"),
            [.., "capabilities", "add"] => self.version >= KubernetesVersion(37) && is_kept("CAP_SYS_ADMIN"),
            [.., "template", "spec", "volumes", "image"] => {
                [old, new].iter().all(|image| image.is_map() && image.get("reference").as_str_or_empty() == Some(""))
            }
            [_, "metadata", "name"] => new.as_str().is_some_and(|name| name.ends_with(".static.k8s.io")),
            ["HorizontalPodAutoscaler", .., "apiVersion"] => is_identical(&old, &new),
            ["HorizontalPodAutoscaler", "spec", "scaleTargetRef"] => {
                new.get("apiVersion").is_null() && is_identical(&old, &new)
            }
            ["Ingress", "spec", "tls", "secretName"] | [.., "matchExpressions", "values"] => {
                old.as_str().is_some() && old.as_str() == new.as_str()
            }
            _ => false,
        }
    }
}

fn collect_ambiguous_addresses<'a>(node: &Node<'a>, addresses: &mut FxHashSet<&'a str>) {
    addresses.extend(node.as_str().map(str::trim).filter(|text| is_ambiguous_address(text)));
    node.children().iter().for_each(|child| collect_ambiguous_addresses(child, addresses));
}

fn has_controller_uid_label(labels: Node) -> bool {
    labels.entries().any(|label| label.key.ends_with("controller-uid"))
}
