//! `immutable-field`, `frozen-field` and `stale-resource-version`. Accept and reject cases are in `testdata/cases`.

use std::fs;

use super::{check_update, get_single_finding_field};
use crate::sandbox::{RunResult, Sandbox};

fn build_deployment(labels: &str) -> String {
    let labels: String = labels.lines().map(|line| format!("      {line}\n")).collect();
    format!(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: web}}\nspec:\n  selector:\n    matchLabels:\n{labels}  \
         template:\n    metadata:\n     labels:\n{labels}    spec: {{containers: [{{name: web, image: web}}]}}\n"
    )
}

#[test]
fn selector_finding_points_to_label_with_both_values() {
    let changed = check_update(&build_deployment("app: web\ntier: a"), &build_deployment("app: web\ntier: b"), &[]);
    assert_eq!(changed.list_findings(), ["error[immutable-field] app.yaml:8"]);
    assert_eq!(
        get_single_finding_field(&changed, "message"),
        "spec.selector: field is immutable: `matchLabels.tier` changed from `a` to `b`"
    );

    let removed = check_update(&build_deployment("app: web\ntier: a"), &build_deployment("app: web"), &[]);
    assert_eq!(removed.list_findings(), ["error[immutable-field] app.yaml:6"]);
    assert!(get_single_finding_field(&removed, "message").contains("was removed (previously `a`)"));
}

#[test]
fn equal_placeholders_are_compared_and_others_unchecked() {
    let check_selector_update = |base, head| check_update(&build_deployment(base), &build_deployment(head), &[]);
    let expected = ["error[immutable-field] app.yaml:7"];
    assert_eq!(check_selector_update("app: {{ .Name }}-a", "app: {{ .Name }}-b").list_findings(), expected);
    assert_eq!(check_selector_update("app: web", "tier: {{ .Tier }}\napp: web").list_findings(), expected);
    assert_eq!(check_selector_update("app: web\n{{ .More }}", "app: shop\n{{ .More }}").list_findings(), expected);

    let whitespace_only_run = check_selector_update("app: {{ .Name }}", "app: {{.Name}}");
    assert_eq!((whitespace_only_run.list_findings().len(), whitespace_only_run.list_unchecked_reasons().len()), (0, 0));
    for (base, head) in
        [("app: {{ .A }}", "app: {{ .B }}"), ("app: web", "app: {{ .B }}"), ("app: web\nb: c", "app: web\n{{ .More }}")]
    {
        let run = check_selector_update(base, head);
        assert!(run.list_findings().is_empty(), "{head}");
        assert!(
            run.list_unchecked_reasons().iter().any(|reason| reason.starts_with("cannot compare `spec.selector")),
            "{head}"
        );
    }
}

#[test]
fn immutable_secret_redacts_both_values() {
    let build_secret = |value| {
        format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: s}}\nimmutable: true\nstringData:\n  key: {value}\n")
    };
    let run = check_update(&build_secret("hunter2"), &build_secret("hunter3"), &[]);
    assert_eq!(run.list_findings(), ["error[immutable-field] app.yaml:6"]);
    assert!(!run.stdout.contains("hunter") && !run.stdout.contains("aHVudGVy"));
}

#[test]
fn claim_expansion_depends_on_storage_class() {
    let build_claim = |size| {
        format!(
            "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {{name: data}}\nspec:\n  storageClassName: fast\n  \
             accessModes: [ReadWriteOnce]\n  resources: {{requests: {{storage: {size}}}}}\n"
        )
    };
    let class =
        "apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata: {name: fast}\nprovisioner: example.com/disk\n";
    let check_expansion =
        |other_files: &[_]| check_update(&build_claim("1Gi"), &build_claim("2Gi"), other_files).list_findings();
    assert_eq!(check_expansion(&[("class.yaml", class)]), ["error[immutable-field] app.yaml:7"]);
    assert_eq!(check_expansion(&[]), ["warning[immutable-field] app.yaml:7"]);
    assert!(check_expansion(&[("class.yaml", &format!("{class}allowVolumeExpansion: true\n"))]).is_empty());
}

#[test]
fn injected_live_pod_fields_are_preserved() {
    let live = "apiVersion: v1\nkind: Pod\nmetadata: {name: web, uid: 5d1f}\nspec:\n  nodeName: node-1\n  containers:\n  \
        - {name: proxy, image: proxy}\n  - {name: web, image: web, volumeMounts: [{name: token, mountPath: /token}]}\n  \
        volumes: [{name: token, projected: {sources: [{serviceAccountToken: {path: token}}]}}]\n";
    let manifest =
        "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  containers:\n  - name: web\n    image: web:2\n";
    assert!(check_update(live, manifest, &[]).list_findings().is_empty());
    assert_eq!(
        check_update(live, &format!("{manifest}    args: [run]\n"), &[]).list_findings(),
        ["error[immutable-field] app.yaml:8"]
    );
}

#[test]
fn configured_frozen_field_reports_reason() {
    let config =
        "frozen:\n- {apiGroup: example.com, kind: Pool, fields: [spec.range], reason: the allocator cannot move}\n";
    let build_pool = |spec| {
        format!("apiVersion: example.com/v1\nkind: Pool\nmetadata: {{name: main}}\nspec:\n  size: 1\n  {spec}\n")
    };
    let check_edit = |base, head| check_update(&build_pool(base), &build_pool(head), &[(".kubevet.yaml", config)]);
    assert_eq!(
        get_single_finding_field(&check_edit("range: {from: 1, to: 5}", "range: {from: 1, to: 6}"), "message"),
        "`spec.range.to` changed from `5` to `6`, which the operator rejects: the allocator cannot move"
    );
    assert_eq!(check_edit("", "range: a").list_findings(), ["error[frozen-field] app.yaml:6"]);
    assert_eq!(check_edit("range: a", "").list_findings(), ["error[frozen-field] app.yaml:4"]);
    assert!(check_edit("range: {from: 1, to: 5}", "range: {to: 5, from: 1}\n  other: 1").list_findings().is_empty());
}

#[test]
fn fix_removes_resource_version_line() {
    let build_manifest = |line| format!("apiVersion: v1\r\nkind: ConfigMap\r\nmetadata:\r\n{line}  name: settings\r\n");
    let sandbox = Sandbox::with_files(&[("app.yaml", &build_manifest("  resourceVersion: \"481\"\r\n"))]);
    assert_eq!(sandbox.run_check(&[]).list_findings(), ["warning[stale-resource-version] app.yaml:4"]);
    sandbox.run_check(&["--fix"]);
    assert_eq!(fs::read_to_string(sandbox.resolve_path("app.yaml")).unwrap(), build_manifest(""));

    sandbox.write_file("app.yaml", build_manifest("  resourceVersion: \"\"\r\n"));
    assert!(sandbox.run_check(&[]).list_findings().is_empty());
}

#[test]
fn stdin_dump_allows_resource_version() {
    let dump = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings, uid: 5d1f, resourceVersion: \"481\"}\n";
    let sandbox = Sandbox::with_files(&[("dump.txt", dump)]);
    let input = fs::File::open(sandbox.resolve_path("dump.txt")).unwrap();
    let run = RunResult::from_command(sandbox.build_kubevet_command(&["check", "--format=json", "-"]).stdin(input));
    assert_eq!((run.list_findings().len(), &run.parse_json()["summary"]["objects"]), (0, &1.into()));
}
