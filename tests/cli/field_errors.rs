//! The messages of common faults, with the error types that kube-apiserver reports for them.

use crate::sandbox::Sandbox;

/// The kind, the fields of the object, and the expected messages.
const CASES: &[(&str, &str, &[&str])] = &[
    (
        "ConfigMap",
        "metadata: {name: Web_1}",
        &["metadata.name: Invalid value: `Web_1`: expected a lowercase RFC 1123 subdomain"],
    ),
    ("ConfigMap", "metadata: {namespace: a}", &["metadata.name: Required value: `name` or `generateName` is required"]),
    (
        "ConfigMap",
        "metadata: {name: a, labels: {branch: feature/cart}}",
        &["metadata.labels.branch: Invalid value: `feature/cart`: expected a valid label value"],
    ),
    (
        "Deployment",
        "spec: {replicas: -1, selector: {matchLabels: {app: a}}, template: TEMPLATE}",
        &["spec.replicas: Invalid value: `-1`: must be greater than or equal to 0"],
    ),
    ("Deployment", "spec: {template: TEMPLATE}", &["spec.selector: Required value: must be set"]),
    (
        "Deployment",
        "spec: {selector: {matchLabels: {app: b}}, template: TEMPLATE}",
        &["spec.template.metadata.labels: Invalid value: `selector` does not match template `labels`: \
           expected the label `app` with the value `b`"],
    ),
    (
        "Job",
        "spec: {template: TEMPLATE}",
        &["spec.template.spec.restartPolicy: Required value: not set: must be `Never` or `OnFailure`"],
    ),
    (
        "Pod",
        "spec: {containers: [{tty: true}]}",
        &[
            "spec.containers[0].image: Required value: must be set",
            "spec.containers[0].name: Required value: must be set",
        ],
    ),
    (
        "Pod",
        "spec: {containers: [{name: a, image: ''}]}",
        &["spec.containers[0].image: Required value: must not be empty"],
    ),
    (
        "Pod",
        "spec: {containers: [{name: a, image: a}, {name: a, image: a}]}",
        &["spec.containers[1].name: Duplicate value: `a`"],
    ),
    (
        "Pod",
        "spec: {containers: [{name: a, image: a, volumeMounts: [{name: data, mountPath: /data}]}]}",
        &["spec.containers[0].volumeMounts[0].name: Not found: `data`"],
    ),
    (
        "Pod",
        "spec: {containers: [{name: a, image: a, resources: {requests: {cpu: 2}, limits: {cpu: 1}}}]}",
        &[
            "spec.containers[0].resources.requests.cpu: Invalid value: `2`: must be less than or equal to the limit (`1`)",
        ],
    ),
    (
        "Pod",
        "spec: {containers: [{name: a, image: a}], dnsConfig: {nameservers: [1.1.1.1, 1.1.1.2, 1.1.1.3, 1.1.1.4]}}",
        &["spec.dnsConfig.nameservers: Invalid value: has 4 items, but the maximum is 3"],
    ),
    (
        "Service",
        "spec: {type: ClusterIP, ports: [{port: 80, nodePort: 30080}]}",
        &["spec.ports[0].nodePort: Forbidden: must not be set when `type` is `ClusterIP`"],
    ),
    (
        "Service",
        "spec: {ports: [{port: 65536}]}",
        &["spec.ports[0].port: Invalid value: `65536`: must be between 1 and 65535, inclusive"],
    ),
    (
        "PersistentVolumeClaim",
        "spec: {accessModes: [ReadWriteOnce]}",
        &["spec.resources.requests.storage: Required value: must be set"],
    ),
    (
        "Secret",
        "type: kubernetes.io/tls",
        &[
            "data: Required value: a Secret of type `kubernetes.io/tls` must have the key `tls.crt`",
            "data: Required value: a Secret of type `kubernetes.io/tls` must have the key `tls.key`",
        ],
    ),
    ("ClusterRoleBinding", "roleRef: {name: a}", &["roleRef.kind: Unsupported value: must be set"]),
    (
        "ClusterRoleBinding",
        "roleRef: {kind: Role, name: a}",
        &["roleRef.kind: Unsupported value: `Role`: must be `ClusterRole`"],
    ),
];

fn build_manifest(kind: &str, fields: &str) -> String {
    const TEMPLATE: &str = "{metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}";
    let api_version = match kind {
        "Deployment" => "apps/v1",
        "Job" => "batch/v1",
        "ClusterRoleBinding" => "rbac.authorization.k8s.io/v1",
        _ => "v1",
    };
    let metadata = if fields.starts_with("metadata") { "" } else { "metadata: {name: a}\n" };
    format!("apiVersion: {api_version}\nkind: {kind}\n{metadata}{}\n", fields.replace("TEMPLATE", TEMPLATE))
}

#[test]
fn common_faults_report_field_path_and_error_type() {
    for (kind, fields, expected) in CASES {
        let report =
            Sandbox::with_files(&[("a.yaml", &build_manifest(kind, fields))]).run_check(&["--no-base"]).parse_json();
        let findings = report["findings"].as_array().unwrap();
        let mut messages: Vec<_> = findings.iter().map(|finding| finding["message"].as_str().unwrap()).collect();
        messages.sort_unstable();
        assert_eq!(messages, *expected, "{kind} with {fields}");
    }
}
