//! An object as passed to a policy: with API server defaults, and with the fields that the API server and its
//! standard admission plugins add.

use super::edit::{instantiate_template, mark_maps_open, merge_defaults, parse_yaml, update_at_path};
use crate::api::defaulting;
use crate::api::{KubernetesVersion, Object, Scope};
use crate::extract::Applier;
use crate::rules::ObjectContext;
use crate::yaml::{Arena, Node, Value};

/// Defaults are specified as YAML, in which `_` denotes a value that the cluster assigns.
#[derive(Clone, Copy)]
pub struct AdmittedObject<'a> {
    pub root: Node<'a>,
    /// No CRD is available, so an absent field may have a default.
    pub has_unknown_defaults: bool,
    arena: &'a Arena,
}

impl<'a> AdmittedObject<'a> {
    /// `object` is the checked object, its base revision, or a parameter or Namespace object that a policy reads.
    pub fn new(object: &Object<'a>, context: &ObjectContext<'a>, arena: &'a Arena) -> Self {
        let catalog = context.catalog;
        let built_in = defaulting::to_stored(object, context.version.unwrap_or(KubernetesVersion::NEWEST), arena);
        let stored = built_in.or_else(|| {
            Some(defaulting::to_stored_custom(&object.root, catalog.find_custom_schema(object, context.path)?, arena))
        });
        let mut admitted = Self { root: stored.unwrap_or(object.root), has_unknown_defaults: stored.is_none(), arena };
        admitted.add_defaults(
            "{metadata: {name: _, uid: _, creationTimestamp: _, generation: _, managedFields: _}, status: _}",
        );
        match catalog.get_scope(object.group, object.kind) {
            Some(Scope::Cluster) => admitted.update_field(&["metadata", "namespace"], &|_| Value::Null),
            _ => admitted.add_defaults("{metadata: {namespace: _}}"),
        }
        if built_in.is_some() {
            admitted.add_kind_defaults(object);
        }
        admitted
    }

    /// Adds the labels and annotations that `applier` sets.
    pub fn with_applier_metadata(mut self, applier: Applier) -> Self {
        if applier == Applier::Helm {
            self.add_defaults(
                "{metadata: {labels: {app.kubernetes.io/managed-by: Helm},
                  annotations: {meta.helm.sh/release-name: _, meta.helm.sh/release-namespace: _}}}",
            );
        }
        self
    }

    /// Adds the metadata that the API server sets when it stores the object.
    pub fn with_stored_metadata(mut self) -> Self {
        self.add_defaults("{metadata: {resourceVersion: _, finalizers: _}}");
        self
    }

    /// Returns `root`, with absent fields treated as unknown if `has_unknown_defaults` is true.
    pub fn with_unknown_defaults(self) -> Node<'a> {
        if self.has_unknown_defaults { mark_maps_open(self.root, self.arena) } else { self.root }
    }

    fn add_kind_defaults(&mut self, original: &Object<'a>) {
        let spec = self.root.get("spec");
        let field_equals = |key, value| spec.get(key).as_str() == Some(value);
        let defaults = match original.kind {
            "CertificateSigningRequest" => "{spec: {username: _, uid: _, groups: _, extra: _}}",
            "CustomResourceDefinition" => "{spec: {names: {singular: _, listKind: _}}}",
            "DaemonSet" => "{metadata: {annotations: {deprecated.daemonset.template.generation: _}}}",
            "EndpointSlice" => "{endpoints: [{conditions: {}}]}",
            "HorizontalPodAutoscaler" if spec.get("behavior").is_null() => "{spec: {metrics: _}}",
            "HorizontalPodAutoscaler" => {
                "{spec: {metrics: _, behavior: {scaleUp: {policies: _, selectPolicy: _, stabilizationWindowSeconds: _},
                  scaleDown: {policies: _, selectPolicy: _}}}}"
            }
            "Ingress" => "{spec: {ingressClassName: _}}",
            "Job" if spec.get("manualSelector").as_bool() != Some(true) => return self.add_job_defaults(original),
            "LimitRange" => "{spec: {limits: [{default: _, defaultRequest: _}]}}",
            "Namespace" => "{spec: {finalizers: [kubernetes]}}",
            "Node" => return self.append_item(&["spec", "taints"], "_"),
            "PersistentVolume" | "VolumeAttributesClass" => "{metadata: {finalizers: _}}",
            "PersistentVolumeClaim" => "{metadata: {finalizers: _}, spec: {storageClassName: _}}",
            "Pod" => return self.add_pod_defaults(spec),
            "Service" if !field_equals("type", "ExternalName") => {
                if !field_equals("type", "ClusterIP") {
                    self.add_defaults("{spec: {healthCheckNodePort: _, ports: [{nodePort: _}]}}");
                }
                if !field_equals("sessionAffinity", "None") {
                    self.add_defaults("{spec: {sessionAffinityConfig: {clientIP: {timeoutSeconds: 10800}}}}");
                }
                "{spec: {clusterIP: _, clusterIPs: _, ipFamilies: _, ipFamilyPolicy: _}}"
            }
            "StatefulSet" => "{spec: {serviceName: ''}}",
            _ => return,
        };
        self.add_defaults(defaults);
    }

    /// A Job without labels inherits the labels of its pod template.
    fn add_job_defaults(&mut self, original: &Object<'a>) {
        self.add_defaults(
            "{spec: {selector: _,
              template: {metadata: {labels: {controller-uid: _, batch.kubernetes.io/controller-uid: _}}}}}",
        );
        if original.metadata().get("labels").children().is_empty() && !original.metadata().get("labels").is_unknown() {
            let labels = self.root.get_path("spec.template.metadata.labels");
            self.update_field(&["metadata", "labels"], &|_| labels.value);
        }
    }

    /// Adds two default tolerations and the service account token. Admission adds them to Pods, not to templates.
    fn add_pod_defaults(&mut self, spec: Node<'a>) {
        for taint in ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"] {
            let tolerates = |toleration: &Node| {
                let field_matches =
                    |key, value| toleration.get(key).is_null() || toleration.get(key).as_str() == Some(value);
                field_matches("key", taint) && field_matches("effect", "NoExecute")
            };
            if !spec.get("tolerations").items().iter().any(tolerates) {
                let toleration = format!("{{key: {taint}, operator: Exists, effect: NoExecute, tolerationSeconds: _}}");
                self.append_item(&["spec", "tolerations"], self.arena.alloc_str(&toleration));
            }
        }
        if spec.get("automountServiceAccountToken").as_bool() != Some(false) {
            const MOUNT: &str = "{name: _, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}";
            self.append_item(&["spec", "volumes"], "{name: _, projected: {defaultMode: 420, sources: _}}");
            self.append_item(&["spec", "containers", "volumeMounts"], MOUNT);
            self.append_item(&["spec", "initContainers", "volumeMounts"], MOUNT);
        }
        if !spec.get("hostNetwork").is_null() {
            self.add_defaults(
                "{spec: {containers: [{ports: [{hostPort: _}]}], initContainers: [{ports: [{hostPort: _}]}]}}",
            );
        }
        self.add_defaults("{spec: {imagePullSecrets: _}}");
    }

    fn add_defaults(&mut self, defaults: &'a str) {
        self.root = merge_defaults(self.root, parse_yaml(defaults, self.arena), self.arena);
    }

    fn append_item(&mut self, keys: &[&'a str], item: &'a str) {
        let (item, arena) = (parse_yaml(item, self.arena), self.arena);
        self.update_field(keys, &|list| match list.value {
            Value::Null | Value::List(_) => {
                Value::List(arena.alloc_slice_copy(
                    &[list.items(), &[instantiate_template(item, list.primary_span(), arena)]].concat(),
                ))
            }
            other => other,
        });
    }

    fn update_field(&mut self, keys: &[&'a str], transform: &dyn Fn(Node<'a>) -> Value<'a>) {
        self.root = update_at_path(self.root, keys, transform, self.arena);
    }
}
