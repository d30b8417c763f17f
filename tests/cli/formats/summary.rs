//! The summary line, `summary.objects_unchecked` and `--fail-on new-unchecked`.

use super::{CONFIG_MAP, build_role_binding, run_without_base};
use crate::sandbox::Sandbox;

fn build_widget(name: &str) -> String {
    format!("---\napiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: {name}\n")
}

#[test]
fn summary_leads_with_unvalidated_objects_if_they_are_most() {
    let widgets = build_widget("a") + &build_widget("b");
    let sandbox = Sandbox::with_files(&[("a.yaml", CONFIG_MAP), ("widgets.yaml", &widgets)]);
    let output = run_without_base(&sandbox, &[]).stdout;
    assert!(output.starts_with("2 of 3 objects not validated; no findings in 2 files, "), "{output}");
    assert_eq!(sandbox.run_check(&["--no-base"]).parse_json()["summary"]["objects_unchecked"], 2);

    sandbox.write_file("b.yaml", build_role_binding("a", "view") + "---\n" + &build_role_binding("b", "view"));
    let output = run_without_base(&sandbox, &[]).stdout;
    assert!(output.starts_with("No findings in 3 files (5 objects, 2 not validated), "), "{output}");
}

#[test]
fn new_unchecked_fails_only_for_what_the_change_adds() {
    let sandbox = Sandbox::with_files(&[("a.yaml", &build_widget("a"))]);
    sandbox.commit_all();
    let run_check = || sandbox.run_check(&["--base=HEAD", "--fail-on=new-unchecked"]);

    sandbox.write_file("a.yaml", format!("{CONFIG_MAP}{}", build_widget("a")));
    assert_eq!(run_check().status, 0, "moved lines are not new");
    std::fs::rename(sandbox.resolve_path("a.yaml"), sandbox.resolve_path("b.yaml")).unwrap();
    assert_eq!(run_check().status, 0, "a renamed file is not new");

    sandbox.write_file("b.yaml", build_widget("a") + &build_widget("b"));
    let run = run_check();
    assert_eq!(run.status, 1);
    assert_eq!([0, 1].map(|index| run.parse_json()["unchecked"][index]["new"] == true), [false, true]);
    assert_eq!(run_without_base(&sandbox, &["--fail-on=new-unchecked"]).status, 1, "without a base, all is new");
}
