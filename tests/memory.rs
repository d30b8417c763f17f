//! A long session must not grow. This is a test binary of its own, since it counts the allocations of the process.

#![allow(clippy::unwrap_used)]

use std::alloc::System;
use std::env;
use std::process::Command;

use cap::Cap;
use kubevet::git::BaseSpec;
use kubevet::linter::{Options, Progress, Session};

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// Each `NUMBER` is replaced, so that every check sees new patterns, expressions, names and kinds.
const FILES: [(&str, &str); 5] = [
    (
        "crd.yaml",
        "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          color: {type: string, pattern: '^rNUMBER$', maxLength: 9, enum: [rNUMBER], default: rNUMBER}
        x-kubernetes-validations: [{rule: \"self.color.matches('^bNUMBER') || b'NUMBER' == b''\"}]
",
    ),
    (
        "widget.yaml",
        "apiVersion: example.com/v1
kind: Widget
metadata:
  name: widget-NUMBER
  namespace: shop
  ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: owner-NUMBER, uid: a}]
",
    ),
    ("owner.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: owner-NUMBER, namespace: billing}\n"),
    (
        "policy.yaml",
        "apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: policy-NUMBER}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]
  validations: [{expression: \"object.metadata.name == 'NUMBER'\"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: binding}
spec: {policyName: policy-NUMBER, validationActions: [Deny]}
",
    ),
    (
        "deployer.yaml",
        "apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps-NUMBER}
spec: {path: ./elsewhere-NUMBER, sourceRef: {kind: GitRepository, name: other}, interval: 1h, prune: true}
",
    ),
];

#[test]
fn thousand_checks_do_not_grow_memory() {
    // With several threads, the size of `regex`'s bounded per-thread caches depends on scheduling.
    if env::var("KUBEVET_THREADS").as_deref() != Ok("1") {
        let status = Command::new(env::current_exe().unwrap()).env("KUBEVET_THREADS", "1").status().unwrap();
        return assert!(status.success());
    }
    let directory = tempfile::tempdir().unwrap();
    let working_directory = directory.path().to_owned();
    let options = Options { working_directory, base: BaseSpec::None, is_incremental: true, ..Options::default() };
    let mut session = Session::open(options).unwrap();
    let mut measure_peak_bytes = |numbers: std::ops::Range<usize>| {
        let mut peak_bytes = 0;
        for number in numbers {
            for (path, text) in FILES {
                session.update_file(path, Some(text.replace("NUMBER", &number.to_string()).into_bytes())).unwrap();
            }
            session.update_file(&format!("new-{}.yaml", number - 1), None).unwrap();
            session
                .update_file(&format!("new-{number}.yaml"), Some(FILES[2].1.replace("owner-NUMBER", "new").into()))
                .unwrap();
            let findings = session.check(&Progress::default()).unwrap().findings;
            let has_finding = |rule: &str| findings.iter().any(|finding| finding.violation.rule.id() == rule);
            assert!(
                ["invalid-value", "owner-scope", &format!("policy-{number}")].into_iter().all(has_finding),
                "{findings:#?}"
            );
            peak_bytes = peak_bytes.max(ALLOCATOR.allocated());
        }
        peak_bytes
    };
    // The first checks fill the caches of recent patterns and expressions, which have a fixed size.
    let warm_bytes = measure_peak_bytes(1000..1400);
    let final_bytes = measure_peak_bytes(1400..2400);
    // Less than 16 bytes for each check, so that no leaked allocation fits.
    assert!(final_bytes < warm_bytes + 16_000, "grew from {warm_bytes} to {final_bytes} bytes");
}
