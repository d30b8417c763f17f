//! Generates valid manifests from a seed, with kinds and sizes typical of GitOps repositories.

use std::fs;
use std::path::Path;

use anyhow::Result;
use fastrand::Rng;
use serde_json::{Value, json};

pub const FILES_PER_APP: usize = 8;

pub fn write_file(root: &Path, path: &str, text: &str) -> Result<()> {
    let full_path = root.join(path);
    fs::create_dir_all(full_path.parent().unwrap_or(root))?;
    Ok(fs::write(full_path, text)?)
}

pub fn format_stream(objects: &[Value]) -> String {
    objects.iter().filter_map(|object| serde_yaml::to_string(object).ok()).collect::<Vec<_>>().join("---\n")
}

/// Returns the path and text of each file of `count` applications.
pub fn generate_apps(count: usize, seed: u64) -> Vec<(String, String)> {
    let mut rng = Rng::with_seed(seed);
    let generate_app_files = |index: usize| {
        let name = format!("app-{index}");
        let files = generate_app(&name, &mut rng).into_iter();
        files.map(move |(file, objects)| {
            (format!("apps/team-{}/{name}/{file}.yaml", index % 8), format_stream(&objects))
        })
    };
    (0..count).flat_map(generate_app_files).collect()
}

fn build_object(api_version: &str, kind: &str, name: &str, mut body: Value) -> Value {
    let labels = json!({ "app.kubernetes.io/name": name, "app.kubernetes.io/part-of": "shop" });
    let mut object = json!({ "apiVersion": api_version, "kind": kind, "metadata": { "name": name, "namespace": name, "labels": labels } });
    object.as_object_mut().zip(body.as_object_mut()).into_iter().for_each(|(object, body)| object.append(body));
    object
}

fn generate_app(name: &str, rng: &mut Rng) -> [(&'static str, Vec<Value>); FILES_PER_APP] {
    let selector = json!({ "app.kubernetes.io/name": name });
    let build_app_object = |api_version, kind, body| build_object(api_version, kind, name, body);
    let settings: String =
        (0..rng.usize(5..80)).map(|index| format!("setting_{index} = {}\n", rng.u32(..5000))).collect();
    let build_rule =
        |resource| json!({ "apiGroups": [""], "resources": [resource], "verbs": ["get", "list", "watch"] });
    let rules: Vec<_> =
        ["configmaps", "events", "pods", "services"][..rng.usize(1..5)].iter().map(build_rule).collect();
    let role = json!({ "apiGroup": "rbac.authorization.k8s.io", "kind": "Role", "name": name });
    let subject = json!({ "kind": "ServiceAccount", "name": name, "namespace": name });
    let backend = json!({ "service": { "name": name, "port": { "name": "http" } } });
    let paths: Vec<_> = (0..rng.usize(1..5))
        .map(|index| json!({ "path": format!("/v{index}"), "pathType": "Prefix", "backend": backend }))
        .collect();
    let peer = json!({ "namespaceSelector": { "matchLabels": { "kubernetes.io/metadata.name": "ingress" } } });
    let policy = json!({ "podSelector": {}, "policyTypes": ["Ingress", "Egress"],
        "ingress": [{ "from": [peer], "ports": [{ "protocol": "TCP", "port": 8080 }] }],
        "egress": [{ "to": [{ "ipBlock": { "cidr": format!("10.{}.0.0/16", rng.u8(..)) } }], "ports": [{ "port": 443 }] }] });
    let metric = json!({ "type": "Resource", "resource": { "name": "cpu", "target": { "type": "Utilization", "averageUtilization": rng.u8(50..90) } } });
    let scaling = json!({ "scaleTargetRef": { "apiVersion": "apps/v1", "kind": "Deployment", "name": name }, "maxReplicas": 9, "metrics": [metric] });
    [
        ("deployment", vec![generate_deployment(name, rng)]),
        (
            "configmap",
            vec![build_app_object("v1", "ConfigMap", json!({ "data": { "log-level": "info", "app.toml": settings } }))],
        ),
        (
            "service",
            vec![build_app_object(
                "v1",
                "Service",
                json!({ "spec": { "selector": selector, "ports": [{ "name": "http", "port": 80, "targetPort": "http" }] } }),
            )],
        ),
        (
            "ingress",
            vec![build_app_object(
                "networking.k8s.io/v1",
                "Ingress",
                json!({ "spec": { "rules": [{ "host": format!("{name}.example.com"), "http": { "paths": paths } }] } }),
            )],
        ),
        ("networkpolicy", vec![build_app_object("networking.k8s.io/v1", "NetworkPolicy", json!({ "spec": policy }))]),
        ("hpa", vec![build_app_object("autoscaling/v2", "HorizontalPodAutoscaler", json!({ "spec": scaling }))]),
        (
            "pdb",
            vec![build_app_object(
                "policy/v1",
                "PodDisruptionBudget",
                json!({ "spec": { "minAvailable": 1, "selector": { "matchLabels": selector } } }),
            )],
        ),
        (
            "rbac",
            vec![
                build_app_object("v1", "ServiceAccount", json!({})),
                build_app_object("rbac.authorization.k8s.io/v1", "Role", json!({ "rules": rules })),
                build_app_object(
                    "rbac.authorization.k8s.io/v1",
                    "RoleBinding",
                    json!({ "roleRef": role, "subjects": [subject] }),
                ),
            ],
        ),
    ]
}

pub fn generate_deployment(name: &str, rng: &mut Rng) -> Value {
    let labels = json!({ "app.kubernetes.io/name": name });
    let containers: Vec<_> = (0..rng.u16(1..4)).map(|index| generate_container(index, rng)).collect();
    let arch_requirement = json!({ "key": "kubernetes.io/arch", "operator": "In", "values": ["amd64", "arm64"] });
    let pod = json!({
        "serviceAccountName": name,
        "securityContext": { "runAsNonRoot": true, "runAsUser": rng.u32(1000..60_000), "seccompProfile": { "type": "RuntimeDefault" } },
        "containers": containers,
        "volumes": [{ "name": "config", "configMap": { "name": name } }, { "name": "scratch", "emptyDir": { "sizeLimit": "1Gi" } }],
        "tolerations": [{ "key": "example.com/dedicated", "operator": "Equal", "value": "shop", "effect": "NoSchedule" }],
        "affinity": { "nodeAffinity": { "requiredDuringSchedulingIgnoredDuringExecution": { "nodeSelectorTerms": [{ "matchExpressions": [arch_requirement] }] } } },
    });
    let template = json!({ "metadata": { "labels": labels }, "spec": pod });
    build_object(
        "apps/v1",
        "Deployment",
        name,
        json!({ "spec": { "replicas": rng.u8(2..9), "selector": { "matchLabels": labels }, "template": template } }),
    )
}

fn generate_container(index: u16, rng: &mut Rng) -> Value {
    let env: Vec<_> = (0..rng.usize(2..24))
        .map(|index| json!({ "name": format!("SETTING_{index}"), "value": rng.u32(..).to_string() }))
        .collect();
    let probe = json!({ "httpGet": { "path": "/ready", "port": 8080 + index }, "periodSeconds": rng.u8(5..30) });
    json!({
        "name": format!("part-{index}"),
        "image": format!("registry.example.com/shop/part:1.{}.0", rng.u8(..)),
        "args": ["--config=/etc/app/app.toml"],
        "env": env,
        "ports": [{ "name": format!("http-{index}"), "containerPort": 8080 + index }],
        "readinessProbe": probe,
        "livenessProbe": probe,
        "resources": { "requests": { "cpu": format!("{}m", rng.u16(25..500)), "memory": "128Mi" }, "limits": { "memory": "1Gi" } },
        "securityContext": { "allowPrivilegeEscalation": false, "capabilities": { "drop": ["ALL"] } },
        "volumeMounts": [{ "name": "config", "mountPath": "/etc/app", "readOnly": true }, { "name": "scratch", "mountPath": "/scratch" }],
    })
}

/// Returns the schema of a custom resource, with CEL rules at three levels.
pub fn build_route_schema() -> Value {
    let build_validations = |build_validations: &str| json!([{ "rule": build_validations }]);
    let backend = json!({ "type": "object", "required": ["name"], "additionalProperties": false,
        "x-kubernetes-validations": build_validations("!has(self.weight) || self.weight == 0 || has(self.port)"),
        "properties": {
            "name": { "type": "string", "maxLength": 63, "pattern": "^[a-z]([-a-z0-9]*[a-z0-9])?$" },
            "port": { "type": "integer", "minimum": 1, "maximum": 65535 },
            "weight": { "type": "integer", "default": 1 },
        } });
    let path = json!({ "type": "object", "additionalProperties": false, "properties": {
        "prefix": { "type": "string", "maxLength": 200, "x-kubernetes-validations": build_validations("self.startsWith('/') && !self.contains('//')") },
        "mode": { "type": "string", "enum": ["Exact", "Prefix"] },
        "backends": { "type": "array", "maxItems": 16, "items": backend },
    } });
    let spec = json!({ "type": "object", "additionalProperties": false,
        "x-kubernetes-validations": build_validations("self.paths.all(path, size(path.backends) > 0) && self.host.endsWith('.com')"),
        "properties": { "host": { "type": "string", "maxLength": 253 }, "paths": { "type": "array", "maxItems": 16, "items": path } } });
    let string_schema = json!({ "type": "string" });
    json!({ "type": "object", "properties": { "apiVersion": string_schema, "kind": string_schema, "metadata": { "type": "object" }, "spec": spec } })
}

pub fn build_route_crd(kind: &str) -> String {
    let plural = format!("{}s", kind.to_lowercase());
    let version =
        json!({ "name": "v1", "served": true, "storage": true, "schema": { "openAPIV3Schema": build_route_schema() } });
    let spec = json!({ "group": "example.com", "scope": "Namespaced", "names": { "kind": kind, "plural": plural }, "versions": [version] });
    let definition = json!({ "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": { "name": format!("{plural}.example.com") }, "spec": spec });
    // A structural schema rejects unknown fields implicitly, and must not set `additionalProperties: false`.
    format_stream(&[definition])
        .lines()
        .filter(|line| !line.contains("additionalProperties"))
        .map(|line| format!("{line}\n"))
        .collect()
}

pub fn generate_route(kind: &str, name: &str, rng: &mut Rng) -> String {
    let mut generate_path = |index| {
        let backends: Vec<_> = (0..rng.usize(1..4)).map(|_| json!({ "name": name, "port": rng.u16(1..) })).collect();
        json!({ "prefix": format!("/v{index}"), "mode": "Prefix", "backends": backends })
    };
    let paths: Vec<_> = (0..4).map(&mut generate_path).collect();
    format_stream(&[build_object(
        "example.com/v1",
        kind,
        name,
        json!({ "spec": { "host": format!("{name}.example.com"), "paths": paths } }),
    )])
}
