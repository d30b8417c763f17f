//! The messages of schema, CEL and update validation, with the error types that kube-apiserver reports.

use serde_json::Value;

use crate::sandbox::Sandbox;

/// Returns the findings for `head`, as an update of `base` if there is one.
fn collect_findings(crd: &str, base: Option<&str>, head: &str) -> Vec<Value> {
    let sandbox = Sandbox::with_files(&[("crd.yaml", crd), ("a.yaml", base.unwrap_or_default())]);
    sandbox.commit_all();
    sandbox.write_file("a.yaml", head);
    let report = sandbox.run_check(&["--base=HEAD", "--kubernetes-version=1.34"]).parse_json();
    report["findings"].as_array().unwrap().clone()
}

fn list_messages(findings: &[Value]) -> Vec<&str> {
    let mut messages: Vec<_> = findings.iter().map(|finding| finding["message"].as_str().unwrap()).collect();
    messages.sort_unstable();
    messages
}

/// Checks a Widget whose `spec` has `schema`.
fn check_widget(schema: &str, base_spec: Option<&str>, spec: &str) -> Vec<Value> {
    let crd = format!(
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {{name: widgets.example.com}}\n\
         spec:\n  group: example.com\n  scope: Cluster\n  names: {{kind: Widget, plural: widgets}}\n  versions:\n  \
         - {{name: v1, served: true, storage: true, schema: {{openAPIV3Schema: \
         {{type: object, properties: {{spec: {{{schema}}}}}}}}}}}\n"
    );
    let build_widget =
        |spec| format!("apiVersion: example.com/v1\nkind: Widget\nmetadata: {{name: a}}\nspec: {spec}\n");
    collect_findings(&crd, base_spec.map(build_widget).as_deref(), &build_widget(spec))
}

const FIELDS: &str =
    "type: object, properties: {min: {type: integer, maximum: 5}, max: {type: integer}, name: {type: string}}";

#[test]
fn keywords_report_field_path_and_error_type() {
    for (schema, spec, expected) in [
        (FIELDS, "{min: 9}", "spec.min: Invalid value: `9`: must be less than or equal to 5"),
        (FIELDS, "{min: one}", "spec.min: Invalid value: `one`: must be an integer, not a string"),
        (FIELDS, "{nme: a}", "unknown field `spec.nme` in Widget"),
        ("type: string, enum: [a, b]", "c", "spec: Unsupported value: `c`: supported values: `a` and `b`"),
        ("type: string, maxLength: 2", "abc", "spec: Too long: must have at most 2 characters, but has 3"),
        ("type: string, format: ipv4", "a", "spec: Invalid value: `a`: must have the format `ipv4`"),
        (
            "type: array, items: {type: integer}, maxItems: 1",
            "[1, 2]",
            "spec: Too many: must have at most 1 item, but has 2",
        ),
        ("type: array, items: {type: integer}, x-kubernetes-list-type: set", "[1, 1]", "spec[1]: Duplicate value: `1`"),
    ] {
        assert_eq!(list_messages(&check_widget(schema, None, spec)), [expected]);
    }
}

#[test]
fn each_missing_field_is_one_finding() {
    let findings = check_widget(&format!("{FIELDS}, required: [min, max, name]"), None, "{}");
    let expected = ["max", "min", "name"].map(|name| format!("spec.{name}: Required value: must be set"));
    assert_eq!(list_messages(&findings), expected);
}

#[test]
fn each_failed_cel_rule_is_one_finding() {
    let rules = "{rule: self.min <= self.max, message: min exceeds max}, {rule: self.name != ''}, \
                 {rule: self.max > 1, reason: FieldValueForbidden, fieldPath: .max, messageExpression: string(self.max)}";
    let findings = check_widget(&format!("{FIELDS}, x-kubernetes-validations: [{rules}]"), None, "{min: 2, max: 1}");
    assert_eq!(
        list_messages(&findings),
        [
            "spec.max: Forbidden: `1`",
            "spec: Invalid value: error evaluating rule: no such key: name",
            "spec: Invalid value: min exceeds max",
        ]
    );
}

#[test]
fn unchanged_invalid_value_is_a_warning_with_a_note() {
    let findings = check_widget(FIELDS, Some("{min: 9, max: 1}"), "{min: 9, max: 2}");
    assert_eq!(list_messages(&findings), ["spec.min: Invalid value: `9`: must be less than or equal to 5"]);
    assert_eq!(findings[0]["severity"], "warning");
    assert!(findings[0]["notes"][0].as_str().unwrap().contains("ratcheting"));
    assert_eq!(check_widget(FIELDS, Some("{min: 8}"), "{min: 9}")[0]["severity"], "error");
}

#[test]
fn rejected_updates_report_the_field_that_the_server_names() {
    for (kind, fields, [before, after], expected) in [
        (
            "ConfigMap",
            "immutable: true\ndata: {a: VALUE}",
            ["b", "c"],
            "data: Forbidden: field is immutable when `immutable` is set: `a` changed from `b` to `c`",
        ),
        (
            "Service",
            "spec: {clusterIP: VALUE, ports: [{port: 80}]}",
            ["10.0.0.1", "None"],
            "spec.clusterIP: Invalid value: may not change once set: the value changed from `10.0.0.1` to `None`",
        ),
        (
            "Pod",
            "spec: {containers: [{name: a, image: a, args: [VALUE]}]}",
            ["b", "c"],
            "spec: Forbidden: pod updates may not change fields other than images, `activeDeadlineSeconds` and `tolerations`: `containers[0].args[0]` changed from `b` to `c`",
        ),
    ] {
        let build_manifest = |value| {
            format!("apiVersion: v1\nkind: {kind}\nmetadata: {{name: a}}\n{}\n", fields.replace("VALUE", value))
        };
        assert_eq!(
            list_messages(&collect_findings("", Some(&build_manifest(before)), &build_manifest(after))),
            [expected]
        );
    }
}
