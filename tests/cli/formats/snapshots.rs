//! A snapshot of each output format, for a report with every kind of detail.

use serde_json::Value;

use super::{FORMATS, build_config_map, run_without_base};
use crate::sandbox::Sandbox;

const CRD: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pools.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Pool, plural: pools}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object}
";

#[test]
fn each_format_matches_its_snapshot() {
    let example = format!("```yaml\n{}```\n", build_config_map("immutable: 1\n"));
    let sandbox = Sandbox::with_files(&[
        ("README.md", &example),
        ("crd.yaml", CRD),
        ("pool.yaml", "apiVersion: example.com/v2\nkind: Pool\nmetadata: {name: a, namespace: shop}\n"),
        ("secret.yaml", "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\ndata:\n  a: YQ==\n  b: hunter!\n"),
        ("tab.yaml", &build_config_map("data:\n  a: b\n\tc: d\n")),
        ("widget.yaml", "apiVersion: example.org/v1\nkind: Widget\nmetadata: {name: a}\n"),
    ]);
    for format in FORMATS {
        let mut output = run_without_base(&sandbox, &["--verbose", "--format", format]).stdout;
        if let Ok(mut json) = serde_json::from_str::<Value>(&output) {
            // SARIF's tool section repeats the version and the rule pages.
            json.pointer_mut("/runs/0/tool").map(Value::take);
            output = format!("{json:#}");
        }
        insta::assert_snapshot!(format, output);
    }
}
