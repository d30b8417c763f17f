//! Chart behaviour that a labelled case cannot express.

use crate::sandbox::{Sandbox, has_renderers};

const CHART: &str = "apiVersion: v2\nname: web\nversion: 1.0.0\n";
const CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n";

#[test]
fn failed_render_quotes_no_value() {
    if has_renderers("failed_render_quotes_no_value") {
        let template = format!("{CONFIG_MAP}{{{{ range .Values.password }}}}{{{{ end }}}}\n");
        let files =
            [("web/Chart.yaml", CHART), ("web/values.yaml", "password: CANARY\n"), ("web/templates/a.yaml", &template)];
        let run = Sandbox::with_files(&files).run_check(&["--no-base"]);
        assert_eq!(run.list_findings(), ["warning[build] web/templates/a.yaml:5"]);
        assert!(!run.stdout.contains("CANARY"), "{}", run.stdout);
    }
}

#[test]
fn packaged_subchart_is_checked_at_parent_value() {
    if has_renderers("packaged_subchart_is_checked_at_parent_value") {
        let sandbox = Sandbox::with_files(&[
            ("app/Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0\n"),
            ("app/values.yaml", "web:\n  isFrozen: never\n"),
            ("web/Chart.yaml", CHART),
            ("web/templates/a.yaml", &format!("{CONFIG_MAP}immutable: {{{{ .Values.isFrozen }}}}\n")),
        ]);
        let mut package = sandbox.build_command("helm");
        assert!(package.args(["package", "web", "--destination=app/charts"]).output().unwrap().status.success());
        assert_eq!(sandbox.run_check(&["--no-base", "app"]).list_findings(), ["error[schema] app/values.yaml:2"]);
    }
}

#[cfg(unix)]
#[test]
fn symlinked_helpers_may_define_any_template() {
    let sandbox = Sandbox::with_files(&[
        ("shared.tpl", "{{ define \"web.name\" }}a{{ end }}"),
        ("web/Chart.yaml", CHART),
        ("web/templates/a.yaml", &format!("{CONFIG_MAP}data:\n  a: {{{{ include \"web.name\" . }}}}\n")),
    ]);
    std::os::unix::fs::symlink("../../shared.tpl", sandbox.resolve_path("web/templates/_helpers.tpl")).unwrap();
    assert_eq!(sandbox.run_check(&["--no-base"]).list_findings(), [""; 0]);
}

#[test]
fn long_else_if_chain_is_unchecked() {
    let chain: String = (0..300).map(|index| format!("{{{{ else if eq .P {index} }}}}\n  a: b\n")).collect();
    let template = format!("{CONFIG_MAP}data:\n{{{{ if .Q }}}}\n{chain}{{{{ end }}}}\n");
    let run = Sandbox::with_files(&[("bindata/a.yaml", &template)]).run_check(&["--no-base"]);
    assert_eq!(run.status, 0, "{}", run.stderr);
    assert!(run.list_unchecked_reasons()[0].contains("`else if` chain"), "{}", run.stdout);
}
