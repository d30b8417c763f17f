//! Validation that depends on a feature gate, or that changed after Kubernetes 1.34.

use crate::sandbox::{Sandbox, has_renderers};

/// The severity and a part of the message or of a note of the only finding, or `None` if there is no finding.
type Expected = Option<(&'static str, &'static str)>;

const ACCEPTED: Expected = None;

const fn expect_error(text: &'static str) -> Expected {
    Some(("error", text))
}

const fn expect_warning(text: &'static str) -> Expected {
    Some(("warning", text))
}

/// Checks `head`, as an update if there is a `base`, at each minor version of `expectations`.
#[track_caller]
fn assert_results(base: Option<&str>, head: &str, expectations: &[(u8, Expected)]) {
    let base = base.map(|base| Sandbox::with_files(&[("a.yaml", base)]));
    let base_flag =
        base.as_ref().map_or("--no-base".to_owned(), |base| format!("--base-path={}", base.resolve_path("").display()));
    let sandbox = Sandbox::with_files(&[("a.yaml", head)]);
    for (minor, expected) in expectations {
        let report = sandbox.run_check(&[&base_flag, &format!("--kubernetes-version=1.{minor}")]).parse_json();
        let is_expected = match (report["findings"].as_array().unwrap().as_slice(), expected) {
            ([], None) => true,
            ([finding], Some((severity, text))) => {
                finding["severity"] == *severity
                    && format!("{} {}", finding["message"], finding["notes"]).contains(text)
            }
            _ => false,
        };
        assert!(is_expected, "1.{minor}: expected {expected:?}, got {}\n{head}", report["findings"]);
    }
}

fn build_object(api_version: &str, kind: &str, fields: &str) -> String {
    format!("apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: a}}\n{fields}\n")
}

fn build_pod_template(container: &str, spec: &str) -> String {
    let template = format!("template: {{spec: {{containers: [{{name: a, image: a, {container}}}], {spec}}}}}");
    build_object("v1", "PodTemplate", &template)
}

fn build_stateful_set(spec: &str) -> String {
    let template = "{metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}";
    build_object(
        "apps/v1",
        "StatefulSet",
        &format!("spec: {{selector: {{matchLabels: {{a: b}}}}, template: {template}, {spec}}}"),
    )
}

#[test]
fn strict_ip_validation_rejects_ambiguous_addresses_from_1_36() {
    let manifests = [
        build_pod_template("", "hostAliases: [{ip: 010.0.0.1}]"),
        build_pod_template("", "dnsConfig: {nameservers: ['::ffff:10.0.0.1']}"),
        build_object("v1", "Service", "spec: {ports: [{port: 80}], externalIPs: [192.0.2.07]}"),
        build_object(
            "v1",
            "Service",
            "spec: {type: LoadBalancer, ports: [{port: 80}], loadBalancerSourceRanges: [' 10.0.0.1/8']}",
        ),
        build_object("v1", "Endpoints", "subsets: [{addresses: [{ip: 10.0.0.01}]}]"),
        build_object("v1", "Node", "spec: {podCIDR: 10.0.0.0/08}"),
    ];
    for manifest in manifests {
        assert_results(None, &manifest, &[(35, ACCEPTED), (36, expect_error("leading zeros"))]);
    }
    let unambiguous = build_pod_template("", "dnsConfig: {nameservers: [10.0.0.1, '2001:0DB8::1']}");
    assert_results(None, &unambiguous, &[(37, ACCEPTED)]);
}

#[test]
fn gated_value_is_error_before_its_gate_exists_and_warning_while_it_is_disabled() {
    assert_results(
        None,
        &build_pod_template("", "hostUsers: false, hostNetwork: true"),
        &[(34, expect_error("Forbidden")), (37, expect_warning("UserNamespacesHostNetworkSupport"))],
    );
    assert_results(
        None,
        &build_pod_template("", "securityContext: {seLinuxChangePolicy: MountOption}"),
        &[(36, expect_warning("SELinuxMount")), (37, ACCEPTED)],
    );
    assert_results(
        None,
        &build_pod_template("env: [{name: 1A}]", ""),
        &[(31, expect_warning("RelaxedEnvironmentVariableValidation")), (32, ACCEPTED)],
    );
    assert_results(None, &build_pod_template("env: [{name: A=1}]", ""), &[(31, expect_error("Invalid value"))]);
    assert_results(
        None,
        &build_stateful_set("updateStrategy: {type: Recreate}"),
        &[(36, expect_error("Recreate")), (37, expect_warning("StatefulSetRecreateStrategy"))],
    );
}

#[test]
fn comparison_toleration_needs_its_gate_and_a_pod() {
    let tolerations = "tolerations: [{key: a, operator: Gt, value: '2'}]";
    assert_results(
        None,
        &build_pod_template("", tolerations),
        &[(34, expect_error("Unsupported value")), (35, expect_warning("TaintTolerationComparisonOperators"))],
    );
    let runtime_class =
        build_object("node.k8s.io/v1", "RuntimeClass", &format!("handler: a\nscheduling: {{{tolerations}}}"));
    assert_results(None, &runtime_class, &[(37, expect_error("Unsupported value"))]);
}

#[test]
fn dropped_field_is_warning_and_is_validated_once_its_gate_is_enabled() {
    let cases = [
        ("", "hostnameOverride: A_b", 35, "HostnameOverride", "RFC 1123"),
        ("", "hostnameOverride: a, hostNetwork: true", 35, "HostnameOverride", "when `hostNetwork` is `true`"),
        ("restartPolicy: Sometimes", "", 35, "ContainerRestartRules", "Unsupported value"),
        (
            "env: [{name: A, valueFrom: {fileKeyRef: {key: A, path: a, volumeName: v}}}]",
            "",
            35,
            "EnvFiles",
            "Not found",
        ),
        (
            "env: [{name: A, valueFrom: {fileKeyRef: {key: A, path: a, volumeName: v}}}]",
            "volumes: [{name: v, hostPath: {path: /a}}]",
            35,
            "EnvFiles",
            "`emptyDir`",
        ),
        ("", "volumes: [{name: v, image: {pullPolicy: Always}}]", 37, "", "Required value"),
        (
            "",
            "volumes: [{name: v, projected: {sources: [{clusterTrustBundle: {path: a}}]}}]",
            37,
            "ClusterTrustBundleProjection",
            "`signerName`",
        ),
        (
            "",
            "volumes: [{name: v, projected: {sources: [{podCertificate: {signerName: a.io/b, keyType: RSA1024, keyPath: k}}]}}]",
            37,
            "PodCertificateRequest",
            "Unsupported value",
        ),
    ];
    for (container, spec, minor, gate, error) in cases {
        let previous = if gate.is_empty() { ACCEPTED } else { expect_warning(gate) };
        assert_results(
            None,
            &build_pod_template(container, spec),
            &[(minor - 1, previous), (minor, expect_error(error))],
        );
    }
    assert_results(
        None,
        &build_stateful_set("updateStrategy: {rollingUpdate: {maxUnavailable: 0}}"),
        &[(36, expect_warning("MaxUnavailableStatefulSet")), (37, expect_error("must not be 0"))],
    );
    assert_results(
        None,
        &build_pod_template("", "volumes: [{name: v, emptyDir: {mode: 448}}]"),
        &[(36, expect_error("unknown field")), (37, expect_warning("EmptyDirVolumeMode"))],
    );
}

#[test]
fn sidecar_restart_rules_need_restart_all_containers() {
    let rules = "restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [1]}}]";
    assert_results(
        None,
        &build_pod_template("", &format!("initContainers: [{{name: b, image: b, restartPolicy: Always, {rules}}}]")),
        &[(35, expect_warning("RestartAllContainersOnContainerExits")), (36, ACCEPTED)],
    );
}

#[test]
fn autoscaler_scales_to_zero_only_with_object_or_external_metric() {
    let build_autoscaler = |metrics| {
        let target = "scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}";
        let spec = format!("spec: {{{target}, minReplicas: 0, maxReplicas: 2, metrics: [{metrics}]}}");
        build_object("autoscaling/v2", "HorizontalPodAutoscaler", &spec)
    };
    let external = build_autoscaler("{type: External, external: {metric: {name: a}, target: {type: Value, value: 1}}}");
    assert_results(None, &external, &[(36, expect_warning("HPAScaleToZero")), (37, ACCEPTED)]);
    assert_results(None, &build_autoscaler(""), &[(37, expect_error("greater than or equal to 1"))]);
}

#[test]
fn admission_configuration_is_validated() {
    const API_VERSION: &str = "admissionregistration.k8s.io/v1";
    let build_policy = |operation, patch_type| {
        let rule = format!("{{apiGroups: [''], apiVersions: [v1], resources: [pods], operations: [{operation}]}}");
        let mutation = format!("{{patchType: {patch_type}, jsonPatch: {{expression: '[]'}}}}");
        let spec = format!(
            "spec: {{matchConstraints: {{resourceRules: [{rule}]}}, reinvocationPolicy: Never, mutations: [{mutation}]}}"
        );
        build_object(API_VERSION, "MutatingAdmissionPolicy", &spec)
    };
    assert_results(None, &build_policy("CREATE", "JSONPatch"), &[(36, ACCEPTED)]);
    assert_results(None, &build_policy("DELETE", "JSONPatch"), &[(36, expect_error("Unsupported value: `DELETE`"))]);
    assert_results(None, &build_policy("CREATE", "Merge"), &[(36, expect_error("Unsupported value: `Merge`"))]);

    let reserved =
        build_object(API_VERSION, "ValidatingWebhookConfiguration", "").replace("name: a", "name: a.static.k8s.io");
    assert_results(None, &reserved, &[(36, ACCEPTED), (37, expect_error(".static.k8s.io"))]);
}

#[test]
fn csi_driver_token_secrets_need_token_requests() {
    let driver = build_object("storage.k8s.io/v1", "CSIDriver", "spec: {serviceAccountTokenInSecrets: true}");
    assert_results(None, &driver, &[(35, expect_error("`tokenRequests`"))]);
}

#[test]
fn update_keeps_values_that_older_versions_stored() {
    let build_policy = |cidrs: &[&str]| {
        let peers: Vec<_> = cidrs.iter().map(|cidr| format!("{{ipBlock: {{cidr: {cidr}}}}}")).collect();
        build_object(
            "networking.k8s.io/v1",
            "NetworkPolicy",
            &format!("spec: {{egress: [{{to: [{}]}}]}}", peers.join(", ")),
        )
    };
    let (base, ratcheted) = (build_policy(&["10.0.0.1/8"]), expect_warning("update"));
    assert_results(Some(&base), &build_policy(&["192.0.2.0/24", "10.0.0.1/8"]), &[(36, ratcheted)]);
    assert_results(Some(&base), &build_policy(&["10.0.0.2/8"]), &[(36, expect_error("beyond the prefix length"))]);

    let resize_policy = "resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]";
    for spec in [
        format!("initContainers: [{{name: b, image: b, {resize_policy}}}]"),
        "volumes: [{name: v, image: {pullPolicy: Always}}]".to_owned(),
    ] {
        assert_results(
            Some(&build_pod_template("", &spec)),
            &build_pod_template("tty: true", &spec),
            &[(37, ratcheted)],
        );
    }
}

#[test]
fn change_that_needs_disabled_gate_is_warning() {
    let build_job = |cpu| {
        let container = format!("{{name: a, image: a, resources: {{requests: {{cpu: {cpu}}}}}}}");
        build_object(
            "batch/v1",
            "Job",
            &format!(
                "spec: {{suspend: true, template: {{spec: {{restartPolicy: Never, containers: [{container}]}}}}}}"
            ),
        )
    };
    assert_results(
        Some(&build_job(1)),
        &build_job(2),
        &[(34, expect_error("immutable")), (35, expect_warning("MutablePodResourcesForSuspendedJobs")), (36, ACCEPTED)],
    );

    let build_volume = |zone| {
        let affinity = format!(
            "{{required: {{nodeSelectorTerms: [{{matchExpressions: [{{key: zone, operator: In, values: [{zone}]}}]}}]}}}}"
        );
        let storage = "accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, local: {path: /a}";
        build_object("v1", "PersistentVolume", &format!("spec: {{{storage}, nodeAffinity: {affinity}}}"))
    };
    assert_results(
        Some(&build_volume("a")),
        &build_volume("b"),
        &[(34, expect_error("immutable")), (35, expect_warning("MutablePVNodeAffinity"))],
    );
}

#[test]
fn newer_version_warns_about_unknown_input_that_is_not_a_near_miss() {
    let may_be_new = [
        build_pod_template("", "quantumProfile: fast"),
        build_pod_template("imagePullPolicy: Streaming", ""),
        build_pod_template("restartPolicy: AfterBackoff", ""),
        build_object("batch/v1", "Pipeline", ""),
        build_object("v2", "ConfigMap", ""),
    ];
    for manifest in may_be_new {
        assert_results(None, &manifest, &[(37, expect_error("")), (40, expect_warning("1.40 may support it"))]);
    }
    let invalid = [
        build_pod_template("", "hostNetwrk: true"),
        build_pod_template("imagePullPolicy: always", ""),
        build_pod_template("", "activeDeadlineSeconds: -1"),
        build_object("v1", "ConfigMpa", ""),
        build_object("policy/v1beta1", "PodDisruptionBudget", ""),
    ];
    for manifest in invalid {
        assert_results(None, &manifest, &[(40, expect_error(""))]);
    }
    assert_results(None, &build_pod_template("", "hostnameOverride: a"), &[(40, ACCEPTED)]);
}

#[test]
fn helm_receives_newer_version_and_builtin_apis() {
    if !has_renderers("helm_receives_newer_version_and_builtin_apis") {
        return;
    }
    let name = r#"{{ .Capabilities.KubeVersion.Minor }}_{{ .Capabilities.APIVersions.Has "apps/v1/Deployment" }}"#;
    let sandbox = Sandbox::with_files(&[
        ("a/Chart.yaml", "apiVersion: v2\nname: a\nversion: 1.0.0\n"),
        ("a/templates/a.yaml", &format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: v{name}\n")),
    ]);
    let report = sandbox.run_check(&["--no-base", "--kubernetes-version=1.40"]).stdout;
    assert!(report.contains("`v40_true`"), "{report}");
}
