//! The `schemas` configuration key.

use super::get_single_finding_field;
use crate::sandbox::{RunResult, Sandbox};

const CONFIG: &str = "schemas:\n- {apiGroup: example.com, kind: Link, field: spec.state, file: schemas/state.yaml}\n";
const STATE_SCHEMA: &str = "\
type: object
additionalProperties: false
properties:
  interfaces:
    type: array
    items:
      oneOf:
      - required: [type, port]
        properties: {type: {const: bond}, port: {type: array}}
      - required: [type, id]
        properties: {type: {const: vlan}, id: {$ref: 'parts/common.json#/$defs/id'}}
";
const COMMON_SCHEMA: &str = r#"{"$defs": {"id": {"type": "integer", "maximum": 4094}}}"#;

fn create_sandbox(state: &str) -> Sandbox {
    let link = format!("apiVersion: example.com/v1\nkind: Link\nmetadata: {{name: a}}\nspec:\n  state:\n    {state}\n");
    Sandbox::with_files(&[
        (".kubevet.yaml", CONFIG),
        ("schemas/state.yaml", STATE_SCHEMA),
        ("schemas/parts/common.json", COMMON_SCHEMA),
        ("app.yaml", &link),
    ])
}

fn check_interface(fields: &str) -> RunResult {
    create_sandbox(&format!("interfaces:\n    - {}", fields.replace('\n', "\n      "))).run_check(&[])
}

#[test]
fn failed_one_of_reports_closest_branch() {
    assert!(check_interface("type: vlan\nid: 7").list_findings().is_empty());
    let too_large = check_interface("type: vlan\nid: 5000");
    assert_eq!(too_large.list_findings(), ["error[schema] app.yaml:8"]);
    assert_eq!(
        get_single_finding_field(&too_large, "message"),
        "spec.state.interfaces[0].id: Invalid value: `5000`: the value is greater than the maximum of 4094"
    );
    assert_eq!(get_single_finding_field(&check_interface("type: bond\nid: 7"), "help"), "add `port`");
    assert_eq!(get_single_finding_field(&check_interface("type: vlna\nid: 7"), "help"), "write `bond` or `vlan`");
    assert_eq!(
        get_single_finding_field(&create_sandbox("interface: []").run_check(&[]), "field"),
        "spec.state.interface"
    );
}

#[test]
fn placeholders_are_unchecked_and_other_fields_validated() {
    for fields in ["type: vlan\nid: {{ .Id }}", "type: {{ .Type }}\nid: 7", "type: vlan\n{{ .More }}"] {
        let run = check_interface(fields);
        assert!(run.list_findings().is_empty(), "{fields}");
        assert!(run.list_unchecked_reasons().iter().any(|reason| reason.contains("`schemas/state.yaml`")), "{fields}");
    }
    assert_eq!(
        check_interface("type: vlan\nid: 5000\nname: {{ .Name }}").list_findings(),
        ["error[schema] app.yaml:8"]
    );
}

#[test]
fn checking_schema_file_reports_dependent_findings() {
    let sandbox = create_sandbox("interfaces: [{type: vlan, id: 5000}]");
    assert_eq!(sandbox.run_check(&["schemas/parts/common.json"]).list_findings(), ["error[schema] app.yaml:6"]);
}

#[test]
fn invalid_schema_exits_2_with_line_number() {
    let outside = Sandbox::with_files(&[("outside.json", "{}")]);
    let absolute = format!("title: a\n$ref: file://{}", outside.resolve_path("outside.json").display());
    let schemas = [
        "title: a\ntype: strng",
        "title: a\n\ttype: string",
        "title: a\n$ref: absent.json",
        "title: a\n$ref: ../../outside.json",
        &absolute,
    ];
    for schema in schemas {
        let sandbox = create_sandbox("{}");
        sandbox.write_file("schemas/state.yaml", schema);
        let run = sandbox.run_check(&[]);
        assert!(run.status == 2 && run.stderr.contains("schemas/state.yaml:2: "), "{schema}: {}", run.stderr);
    }
}
