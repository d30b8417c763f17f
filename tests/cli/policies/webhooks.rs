//! `webhook-deadlock`.

use crate::sandbox::Sandbox;

const WEBHOOK: &str = "\
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: guard}
webhooks:
- name: pods.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {service: {name: guard, namespace: guard-system}}
  rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
";
const BACKEND: &str = "\
apiVersion: v1
kind: Service
metadata: {name: guard, namespace: guard-system}
spec: {selector: {app: guard}, ports: [{port: 443}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: guard, namespace: guard-system}
spec:
  selector: {matchLabels: {app: guard}}
  template: {metadata: {labels: {app: guard}}, spec: {containers: [{name: guard, image: guard}]}}
";
const NAMESPACE: &str = "apiVersion: v1\nkind: Namespace\nmetadata: {name: guard-system, labels: {guarded: 'yes'}}\n";

fn has_deadlock(webhook: &str, other_manifests: &[&str]) -> bool {
    let findings = Sandbox::with_files(&[("webhook.yaml", webhook), ("others.yaml", &other_manifests.join("---\n"))])
        .run_check(&[])
        .list_findings();
    assert!(findings.iter().all(|finding| finding == "warning[webhook-deadlock] webhook.yaml:5"), "{findings:?}");
    !findings.is_empty()
}

#[test]
fn only_fail_closed_pod_create_webhook_deadlocks() {
    let edits = [
        ("[pods]", "['*']", true),
        ("[CREATE]", "['*']", true),
        ("[pods]", "[pods/exec]", false),
        ("[CREATE]", "[UPDATE]", false),
        ("['']", "[apps]", false),
        ("[pods]", "['*'], scope: Cluster", false),
        ("sideEffects", "failurePolicy: Ignore\n  sideEffects", false),
    ];
    for (from, to, expected) in edits {
        assert_eq!(has_deadlock(&WEBHOOK.replace(from, to), &[BACKEND]), expected, "{to}");
    }
}

#[test]
fn selectors_and_conditions_can_exempt_backend_pods() {
    let by_name =
        "namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [NAME]}]}";
    let cases = [
        (&*by_name.replace("NAME", "guard-system"), false),
        (&by_name.replace("NAME", "kube-system"), true),
        ("namespaceSelector: {matchLabels: {guarded: 'yes'}}", true),
        ("namespaceSelector: {matchLabels: {injected: 'yes'}}", false),
        ("objectSelector: {matchExpressions: [{key: app, operator: NotIn, values: [guard]}]}", false),
        ("objectSelector: {matchExpressions: [{key: skip, operator: DoesNotExist}]}", true),
        ("matchConditions: [{name: others, expression: request.namespace != 'guard-system'}]", false),
    ];
    for (extra_field, expected) in cases {
        assert_eq!(
            has_deadlock(&format!("{WEBHOOK}  {extra_field}\n"), &[BACKEND, NAMESPACE]),
            expected,
            "{extra_field}"
        );
    }
}

#[test]
fn missing_objects_produce_no_finding() {
    let by_label =
        format!("{WEBHOOK}  namespaceSelector: {{matchExpressions: [{{key: skip, operator: DoesNotExist}}]}}\n");
    assert!(has_deadlock(&by_label, &[BACKEND, NAMESPACE]) && !has_deadlock(&by_label, &[BACKEND]));
    assert!(!has_deadlock(WEBHOOK, &[&BACKEND.replace("{selector: {app: guard}", "{selector: {app: other}")]));
    let run = Sandbox::with_files(&[("webhook.yaml", WEBHOOK)]).run_check(&[]);
    assert!(
        run.list_findings().is_empty()
            && run.list_unchecked_reasons().iter().any(|reason| reason.contains("its own pods"))
    );
}

#[test]
fn checking_only_backend_reports_deadlock() {
    let sandbox = Sandbox::with_files(&[("webhook.yaml", WEBHOOK), ("backend.yaml", BACKEND)]);
    assert_eq!(sandbox.run_check(&["backend.yaml"]).list_findings(), ["warning[webhook-deadlock] webhook.yaml:5"]);
}
