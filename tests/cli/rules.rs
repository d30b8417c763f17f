//! How rules combine: supersession, deduplication, related locations, and the causes that messages name.

use std::fs;

use serde_json::Value;

use crate::sandbox::{RunResult, Sandbox, has_renderers};

const CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n";
const POD: &str =
    "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\nspec:\n  containers:\n  - name: web\n    image: web:1\n";

fn check_files(files: &[(&str, &str)]) -> RunResult {
    Sandbox::with_files(files).run_check(&["--no-base"])
}

fn get_only_finding(run: &RunResult) -> Value {
    assert_eq!(run.list_findings().len(), 1, "{}", run.stdout);
    run.parse_json()["findings"][0].clone()
}

fn fix_text(path: &str, text: &str) -> String {
    let sandbox = Sandbox::with_files(&[(path, text)]);
    sandbox.run_check(&["--no-base", "--fix"]);
    fs::read_to_string(sandbox.resolve_path(path)).unwrap()
}

#[test]
fn disabled_rule_supersedes_nothing() {
    for (body, superseded_rule) in [("immutable: “true”\n", "schema"), ("data: “a: b”\n", "yaml-syntax")] {
        let manifest = format!("{CONFIG_MAP}{body}");
        assert_eq!(check_files(&[("a.yaml", &manifest)]).list_findings(), ["error[smart-quotes] a.yaml:5"]);
        let run = check_files(&[("a.yaml", &manifest), (".kubevet.yaml", "rules: {smart-quotes: off}\n")]);
        assert_eq!(run.list_findings(), [format!("error[{superseded_rule}] a.yaml:5")]);
    }
}

#[test]
fn each_missing_field_is_a_finding() {
    let schema = "properties: {data: {required: [a, b, c]}}\n";
    let config = "schemas: [{apiGroup: '', kind: ConfigMap, file: schema.yaml}]\n";
    let manifest = format!("{CONFIG_MAP}data: {{d: e}}\n");
    let report = check_files(&[("a.yaml", &manifest), ("schema.yaml", schema), (".kubevet.yaml", config)]).parse_json();
    let fields: Vec<_> = report["findings"].as_array().unwrap().iter().map(|finding| &finding["field"]).collect();
    assert_eq!(fields, ["data.a", "data.b", "data.c"]);
}

#[test]
fn each_failed_policy_expression_is_a_finding_with_related_policy() {
    let policy = "apiVersion: admissionregistration.k8s.io/v1\nkind: ValidatingAdmissionPolicy\nmetadata:\n  name: names\n\
        spec:\n  matchConstraints:\n    resourceRules:\n    \
        - {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}\n  validations:\n  \
        - expression: object.metadata.name.startsWith('app-')\n  - expression: object.metadata.name.size() < 5\n";
    let run =
        check_files(&[("a.yaml", CONFIG_MAP), ("policy.yaml", policy), (".kubevet.yaml", "policies: [policy.yaml]\n")]);
    assert_eq!(run.list_findings(), ["error[names] a.yaml:4"; 2]);
    let related = &run.parse_json()["findings"][0]["related"][0];
    assert_eq!((&related["path"], &related["line"]), (&"policy.yaml".into(), &4.into()));
}

#[test]
fn related_crd_has_the_line_of_its_name() {
    let crd = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: pools.example.com\n\
        spec:\n  group: example.com\n  names: {kind: Pool, plural: pools}\n  scope: Cluster\n  versions:\n  \
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}\n";
    let pool = "apiVersion: example.com/v1\nkind: Pool\nmetadata: {name: a}\nsize: 1\n";
    let finding = get_only_finding(&check_files(&[("crd.yaml", &format!("{CONFIG_MAP}---\n{crd}")), ("a.yaml", pool)]));
    assert_eq!(finding["related"][0]["line"], 9);
}

#[test]
fn fault_in_source_and_build_is_reported_once() {
    if !has_renderers("fault_in_source_and_build_is_reported_once") {
        return;
    }
    let kustomization = "namePrefix: shop-\nresources: [a.yaml]\n";
    for (manifest, expected) in [
        (
            POD.replace("name: web\nspec", "name: web\n  resourceVersion: \"7\"\nspec"),
            "warning[stale-resource-version] a.yaml:5",
        ),
        (POD.replace("name: web\nspec", "name: web\n  labels:\n    “app”: web\nspec"), "error[smart-quotes] a.yaml:6"),
        (format!("{POD}    imagePulPolicy: Always\n"), "error[schema] a.yaml:9"),
    ] {
        assert_eq!(
            check_files(&[("a.yaml", &manifest), ("kustomization.yaml", kustomization)]).list_findings(),
            [expected]
        );
    }
}

#[test]
fn syntax_error_names_its_cause() {
    for (text, line, cause) in [
        (CONFIG_MAP.replacen(": ", ":\u{A0}", 1), 1, "no-break space (U+00A0)"),
        (format!("{CONFIG_MAP}data:\n  a: b\n  c:\u{2003}d\n  e: f\n"), 7, "typographic space (U+2003)"),
        (format!("{CONFIG_MAP}<<<<<<< HEAD\ndata: {{}}\n=======\n>>>>>>> main\n"), 5, "merge conflict marker"),
    ] {
        let finding = get_only_finding(&check_files(&[("a.yaml", &text)]));
        assert!(finding["line"] == line && finding["message"].as_str().unwrap().contains(cause), "{finding}");
    }
    let unrelated_error = format!("{CONFIG_MAP}data:\n  a: \"b:\u{A0}c\"\n  d: e: f\n");
    assert_eq!(get_only_finding(&check_files(&[("a.yaml", &unrelated_error)]))["line"], 7);
}

#[test]
fn invisible_character_in_rejected_value_is_noted() {
    let finding = get_only_finding(&check_files(&[("a.yaml", &CONFIG_MAP.replace("settings", "settings\u{200B}"))]));
    assert!(finding["notes"].to_string().contains("zero-width space (U+200B)"), "{finding}");
}

#[test]
fn comment_without_space_after_leading_separator_is_valid_only_for_helm() {
    let manifest = format!("---# settings\n{CONFIG_MAP}");
    assert_eq!(check_files(&[("a.yaml", &manifest)]).list_findings(), ["error[yaml-syntax] a.yaml:1"]);
    let chart = "apiVersion: v2\nname: shop\nversion: 1.0.0\n";
    assert_eq!(check_files(&[("Chart.yaml", chart), ("templates/a.yaml", &manifest)]).list_findings(), [""; 0]);
}

#[test]
fn smart_quotes_fix_keeps_valid_value() {
    let manifest = format!("{CONFIG_MAP}data:\n  greeting: “hello”\n");
    assert_eq!(check_files(&[("a.yaml", &manifest)]).list_findings(), ["warning[smart-quotes] a.yaml:6"]);
    assert_eq!(fix_text("a.yaml", &manifest), manifest);
}

#[test]
fn resource_version_fix_keeps_flow_mapping_valid() {
    let build_json =
        |metadata: &str| format!(r#"{{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {{{metadata}}}}}"#);
    for (metadata, expected) in [
        ("\n  \"name\": \"a\",\n  \"resourceVersion\": \"7\"\n", "\n  \"name\": \"a\"\n"),
        ("\n  \"resourceVersion\": \"7\",\n  \"name\": \"a\"\n", "\n  \"name\": \"a\"\n"),
        (r#""name": "a", "resourceVersion": "7", "namespace": "b""#, r#""name": "a", "namespace": "b""#),
    ] {
        assert_eq!(fix_text("a.json", &build_json(metadata)), build_json(expected));
    }
}

#[test]
fn named_file_without_object_is_unchecked() {
    let count_unchecked = |path, text: &str| {
        let run = Sandbox::with_files(&[(path, text)]).run_check(&["--no-base", path]);
        assert_eq!(run.status, 0, "{}", run.stdout);
        run.list_unchecked_reasons().len()
    };
    assert_eq!(count_unchecked("a.yaml", "ApiVersion: v1\nKind: ConfigMap\nmetadata: {name: a}\n"), 1);
    assert_eq!(count_unchecked("a.json", r#"{"kind": "ConfigMap", "metadata": {"name": "a"}}"#), 1);
    assert_eq!(count_unchecked("a.yaml", "Error: chart not found\n"), 1);
    assert_eq!(count_unchecked("a.yaml", ""), 1);
    assert_eq!(count_unchecked("values.yaml", "replicas: 2\n"), 1);
    assert_eq!(count_unchecked("README.md", "# Shop\n"), 1);
}
