//! CRD resolution for custom resources, and the output when no CRD is usable.

use crate::sandbox::{RunResult, Sandbox};

const TOO_LARGE: &str = "error[invalid-value] app/widget.yaml:4";
const NO_FINDINGS: [&str; 0] = [];

/// Returns a CRD for `kind` that limits `size` to `maximum`.
fn build_crd(kind: &str, maximum: &str) -> String {
    let plural = kind.to_lowercase() + "s";
    format!(
        "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {{name: {plural}.example.com}}
spec:
  group: example.com
  names: {{kind: {kind}, plural: {plural}}}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          size:
            type: integer
            maximum: {maximum}
"
    )
}

fn build_widget_crd(maximum: u32) -> String {
    build_crd("Widget", &maximum.to_string())
}

fn build_widget(size: u32) -> String {
    format!("apiVersion: example.com/v1\nkind: Widget\nmetadata: {{name: w}}\nsize: {size}\n")
}

/// Creates a sandbox with `files` and a Widget of size 5.
fn create_sandbox(files: &[(&str, &str)]) -> Sandbox {
    Sandbox::with_files(&[&[("app/widget.yaml", build_widget(5).as_str())], files].concat())
}

fn check_widget(files: &[(&str, &str)]) -> RunResult {
    create_sandbox(files).run_check(&["--no-base", "app/widget.yaml"])
}

/// Formats `crds` as `kubectl get crds -o yaml` prints them.
fn format_crd_list(crds: &[String]) -> String {
    let items: String = crds.iter().map(|crd| format!("- {}\n", crd.trim_end().replace('\n', "\n  "))).collect();
    format!("apiVersion: v1\nitems:\n{items}kind: List\nmetadata:\n  resourceVersion: \"\"\n")
}

#[test]
fn crd_is_found_in_every_embedding_language() {
    let strict_crd = build_widget_crd(1);
    for (path, text) in [
        ("all.yaml", format!("{}---\n{strict_crd}", build_crd("Gadget", "9"))),
        ("chart/crds/widget.yaml", strict_crd.clone()),
        ("bindata/crd.yaml", format!("{{{{ if .Install }}}}\n---\n{strict_crd}{{{{ end }}}}\n")),
        ("pkg/crd.go", format!("package pkg\n\nconst crd = `\n{strict_crd}`\n")),
        ("install.sh", format!("kubectl apply -f - <<EOF\n{strict_crd}EOF\n")),
        ("vendor/example.com/api/crds/widget.yaml", strict_crd.clone()),
    ] {
        assert_eq!(check_widget(&[(path, &text)]).list_findings(), [TOO_LARGE], "{path}");
    }
    assert_eq!(check_widget(&[("README.md", &format!("```yaml\n{strict_crd}```\n"))]).list_findings(), NO_FINDINGS);
}

#[test]
fn nearest_crd_is_used() {
    assert_eq!(
        check_widget(&[("app/crd.yaml", &build_widget_crd(1)), ("crd.yaml", &build_widget_crd(9))]).list_findings(),
        [TOO_LARGE]
    );
    assert_eq!(
        check_widget(&[("app/crd.yaml", &build_widget_crd(9)), ("crd.yaml", &build_widget_crd(1))]).list_findings(),
        NO_FINDINGS
    );
    let other_version = build_widget_crd(9).replace("name: v1", "name: v2");
    assert_eq!(
        check_widget(&[("app/crd.yaml", &other_version), ("crd.yaml", &build_widget_crd(1))]).list_findings(),
        [TOO_LARGE]
    );
}

#[test]
fn tied_crds_report_only_common_violations() {
    assert_eq!(
        check_widget(&[("a/crd.yaml", &build_widget_crd(1)), ("b/crd.yaml", &build_widget_crd(9))]).list_findings(),
        NO_FINDINGS
    );
    assert_eq!(
        check_widget(&[("a/crd.yaml", &build_widget_crd(1)), ("b/crd.yaml", &build_widget_crd(2))]).list_findings(),
        [TOO_LARGE]
    );
}

#[test]
fn superseded_other_cluster_and_vendored_crds_rank_last() {
    for low_priority_path in ["app/1.0.0/crd.yaml", "clusters/edge/crd.yaml", "app/vendor/crd.yaml"] {
        let newest = ("app/1.1.0/notes.txt", "");
        assert_eq!(
            check_widget(&[(low_priority_path, &build_widget_crd(9)), newest, ("crd.yaml", &build_widget_crd(1))])
                .list_findings(),
            [TOO_LARGE],
            "{low_priority_path}"
        );
        assert_eq!(
            check_widget(&[(low_priority_path, &build_widget_crd(1)), newest]).list_findings(),
            [TOO_LARGE],
            "{low_priority_path}"
        );
    }
}

#[test]
fn vendored_module_is_searched_unless_indirect() {
    let check_with_go_mod = |go_mod| {
        check_widget(&[("go.mod", go_mod), ("vendor/example.com/shop/api/crd.yaml", &build_widget_crd(1))])
            .list_findings()
    };
    assert_eq!(check_with_go_mod("require example.com/shop v1.0.0\n"), [TOO_LARGE]);
    assert_eq!(check_with_go_mod("require example.com/shop v1.0.0 // indirect\n"), NO_FINDINGS);
    let nested = "require (\n\texample.com/shop v1.0.0 // indirect\n\texample.com/shop/api v1.0.0\n)\n";
    assert_eq!(check_with_go_mod(nested), [TOO_LARGE]);
}

#[test]
fn identical_crds_report_only_their_dependent_findings() {
    let sandbox = create_sandbox(&[
        ("app/crd.yaml", &build_widget_crd(1)),
        ("shop/crd.yaml", &build_widget_crd(1)),
        ("shop/widget.yaml", &build_widget(5)),
    ]);
    assert_eq!(sandbox.run_check(&["app/crd.yaml"]).list_findings(), [TOO_LARGE]);
    assert_eq!(sandbox.run_check(&["shop/crd.yaml"]).list_findings(), [TOO_LARGE.replace("app/", "shop/")]);
}

#[test]
fn configured_crds_are_loaded_but_not_checked() {
    let crd_list = format_crd_list(&[build_crd("Gadget", "many"), build_widget_crd(1), build_crd("Gizmo", "9")]);
    let sandbox = create_sandbox(&[(".kubevet.yaml", "crds: [third_party]"), ("third_party/all.yaml", &crd_list)]);
    assert_eq!(sandbox.run_check(&["--no-base"]).list_findings(), [TOO_LARGE]);
}

#[test]
fn missing_or_invalid_crds_path_exits_2() {
    let invalid_crd = build_widget_crd(1).replace("scope: Namespaced", "scope: a: b");
    for (file, cause) in [
        (("other.yaml", ""), "does not exist"),
        (("crds.yaml", "a: b\n"), "contains no CRD"),
        (("crds.yaml", &invalid_crd), "crds.yaml:7"),
    ] {
        let run = check_widget(&[(".kubevet.yaml", "crds: [crds.yaml]"), file]);
        assert!(run.status == 2 && run.stderr.contains(cause), "{cause}: {}", run.stderr);
    }
}

#[test]
fn single_file_check_parses_only_required_crds() {
    let crd_list = format_crd_list(&[build_crd("Gadget", "a: b"), build_widget_crd(1)]);
    let sandbox = create_sandbox(&[(".kubevet.yaml", "crds: [crds.yaml]"), ("crds.yaml", &crd_list)]);
    assert_eq!(sandbox.run_check(&["--no-base", "app/widget.yaml"]).list_findings(), [TOO_LARGE]);
    assert!(sandbox.run_check(&["--no-base"]).stderr.contains("crds.yaml:20"));
}

#[test]
fn invalid_crd_is_reported_and_resources_are_unchecked() {
    for (addition, line) in [("uniqueItems: true", 19), ("x-kubernetes-validations: [{rule: self >}]", 19)] {
        let run = create_sandbox(&[("crd.yaml", &format!("{}            {addition}\n", build_widget_crd(1)))])
            .run_check(&["--no-base"]);
        assert_eq!(run.list_findings(), [format!("error[invalid-value] crd.yaml:{line}")]);
        assert_eq!(run.list_unchecked_reasons(), ["the CRD of `Widget` in `crd.yaml` is rejected by the API server"]);
    }
}

#[test]
fn crd_placeholder_allows_any_value() {
    for text in [build_crd("Widget", "{{ .Most }}"), build_widget_crd(1).replace("name: v1", "name: {{ .Version }}")] {
        assert_eq!(
            create_sandbox(&[("bindata/crd.yaml", &text)]).run_check(&["--no-base"]).list_findings(),
            NO_FINDINGS
        );
    }
}

#[test]
fn crd_with_patched_versions_is_not_used() {
    let check_with_patch = |path: &str| {
        let patch = format!("[{{op: replace, path: {path}, value: 9}}]");
        let text =
            format!("resources: [crd.yaml]\npatches:\n- target: {{name: widgets.example.com}}\n  patch: '{patch}'\n");
        check_widget(&[("crds/crd.yaml", &build_widget_crd(1)), ("crds/kustomization.yaml", &text)])
    };
    let run = check_with_patch("/spec/versions/0/schema/openAPIV3Schema/properties/size/maximum");
    assert_eq!(run.list_findings(), NO_FINDINGS);
    assert_eq!(run.list_unchecked_reasons(), ["the CRD of `Widget` in `crds/crd.yaml` is patched by a kustomization"]);
    assert_eq!(check_with_patch("/metadata/generation").list_findings(), [TOO_LARGE]);
}

#[test]
fn crd_version_must_be_served() {
    let check_with_crd = |path, text: String| check_widget(&[(path, &text)]).list_findings();
    let renamed = build_widget_crd(9).replace("name: v1", "name: v2");
    assert_eq!(check_with_crd("crd.yaml", renamed.clone()), ["error[schema] app/widget.yaml:1"]);
    assert_eq!(check_with_crd("vendor/crd.yaml", renamed), NO_FINDINGS);
    let unserved = build_widget_crd(9).replace("served: true", "served: false");
    assert_eq!(check_with_crd("crd.yaml", unserved), ["error[removed-api] app/widget.yaml:1"]);
    let deprecated = build_widget_crd(9).replace("served: true", "served: true\n    deprecated: true");
    assert_eq!(check_with_crd("crd.yaml", deprecated), ["warning[removed-api] app/widget.yaml:1"]);
}

#[test]
fn changed_crd_rechecks_resources() {
    for config in ["rules: {crd-compatibility: off}", "crds: [crd.yaml]"] {
        let unrelated_manifest = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: Bad}\n";
        let sandbox = create_sandbox(&[
            (".kubevet.yaml", config),
            ("crd.yaml", &build_widget_crd(9)),
            ("other.yaml", unrelated_manifest),
        ]);
        sandbox.commit_all();
        sandbox.write_file("crd.yaml", build_widget_crd(9).replace("size:", "width:"));
        for flags in [&["--changed"][..], &["--force-exclude", "crd.yaml"]] {
            assert_eq!(
                sandbox.run_check(flags).list_findings(),
                ["error[schema] app/widget.yaml:4"],
                "{config} {flags:?}"
            );
        }
        // The stored value is unchanged, so validation ratcheting accepts it.
        sandbox.write_file("crd.yaml", build_widget_crd(1));
        assert_eq!(sandbox.run_check(&["--changed"]).list_findings(), ["warning[invalid-value] app/widget.yaml:4"]);
    }
}

#[test]
fn cel_rule_reports_its_message_and_field_path() {
    let rule = "{rule: self.size < 2, messageExpression: \"'%d is too many'.format([self.size])\", fieldPath: .size}";
    let run =
        check_widget(&[("crd.yaml", &format!("{}        x-kubernetes-validations: [{rule}]\n", build_widget_crd(9)))]);
    assert_eq!(run.list_findings(), [TOO_LARGE]);
    assert!(run.stdout.contains("5 is too many"), "{}", run.stdout);
}

#[test]
fn summary_lists_most_frequent_kinds_without_crd() {
    let (gadget, second) = (build_widget(1).replace("Widget", "Gadget"), build_widget(1).replace("name: w", "name: x"));
    let run = RunResult::from_command(
        &mut create_sandbox(&[("gadget.yaml", &gadget), ("second.yaml", &second)])
            .build_kubevet_command(&["check", "--no-base"]),
    );
    let output = run.stdout + &run.stderr;
    assert_eq!(run.status, 0);
    assert!(output.contains("No CRD for Widget (2), Gadget (1)."), "{output}");
    assert!(output.contains("`kubectl get crds -o yaml > crds.yaml`"), "{output}");
}

#[test]
fn misplaced_security_context_field_suggests_location() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  securityContext: {privileged: true}\n  \
               containers: [{name: web, image: web, securityContext: {fsGroup: 1}}]\n";
    let report = Sandbox::with_files(&[("pod.yaml", pod)]).run_check(&[]).parse_json();
    assert_eq!(report["findings"][0]["help"], "move it to the `securityContext` of an item of `containers`");
    assert_eq!(report["findings"][1]["help"], "move it to the `securityContext` of `spec`");
}

#[test]
fn fallback_schema_leaves_only_unknown_fields_unchecked() {
    let get_skip_reasons = |field: &str| {
        let monitor = format!(
            "apiVersion: monitoring.coreos.com/v1\nkind: PodMonitor\nmetadata: {{name: web}}\n\
             spec: {{selector: {{}}, {field}: web}}\n"
        );
        Sandbox::with_files(&[("monitor.yaml", &monitor)]).run_check(&["--no-base"]).list_unchecked_reasons()
    };
    assert_eq!(get_skip_reasons("jobLabel"), NO_FINDINGS);
    assert_eq!(
        get_skip_reasons("dialect"),
        ["the fallback schema has no field `spec.dialect`; checking it requires the CRD"]
    );
}
