//! `--fix` and `--diff`, and the rule `smart-quotes`.

use std::fs;

use super::{CONFIG_MAP, build_config_map, check_file, run_without_base};
use crate::sandbox::{RunResult, Sandbox};

fn fix_bytes(path: &str, bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let sandbox = Sandbox::with_files(&[]);
    sandbox.write_file(path, bytes);
    run_without_base(&sandbox, &["--fix"]);
    fs::read(sandbox.resolve_path(path)).unwrap()
}

fn fix_text(path: &str, text: &str) -> String {
    String::from_utf8(fix_bytes(path, text)).unwrap()
}

const INVALID_BODY: &str = "  resourceVersion: \"7\"\ndata:\n  “a”: one\n\t‘b’: two\n  c: d\n  e: “x: y”\n";
const FIXED_BODY: &str = "data:\n  \"a\": one\n  'b': two\n  c: d\n  e: \"x: y\"\n";

#[test]
fn fix_reaches_fixed_point_and_reports_remaining_findings() {
    let sandbox = Sandbox::with_files(&[("a.yaml", &build_config_map(&format!("{INVALID_BODY}color: red\n")))]);
    let run = sandbox.run_check(&["--no-base", "--fix"]);
    assert_eq!(
        fs::read_to_string(sandbox.resolve_path("a.yaml")).unwrap(),
        build_config_map(&format!("{FIXED_BODY}color: red\n"))
    );
    assert_eq!(run.list_findings(), ["error[schema] a.yaml:10"]);
    assert_eq!(run.stderr, "Fixed 5 findings in 1 file.\n");
    assert_eq!(fs::read_dir(sandbox.resolve_path("")).unwrap().count(), 1);
}

#[test]
fn fix_preserves_encoding_and_line_endings() {
    let encodings: [fn(String) -> Vec<u8>; 4] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{FEFF}{text}").into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        assert_eq!(fix_bytes("a.yaml", encode(build_config_map(INVALID_BODY))), encode(build_config_map(FIXED_BODY)));
    }
    let latin_1 = [b"# caf\xE9\n", build_config_map(INVALID_BODY).as_bytes()].concat();
    assert_eq!(fix_bytes("a.yaml", &latin_1), latin_1);
}

#[cfg(unix)]
#[test]
fn fix_preserves_file_mode() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::with_files(&[("a.yaml", &build_config_map(INVALID_BODY))]);
    fs::set_permissions(sandbox.resolve_path("a.yaml"), fs::Permissions::from_mode(0o751)).unwrap();
    assert_eq!(run_without_base(&sandbox, &["--fix"]).status, 0);
    assert_eq!(fs::metadata(sandbox.resolve_path("a.yaml")).unwrap().permissions().mode() & 0o777, 0o751);
}

#[test]
fn fix_uses_embedding_language_syntax() {
    let build_raw_literal =
        |body| format!("package a\n\nfunc f() string {{\n\treturn `{}`\n}}\n", build_config_map(body));
    assert_eq!(fix_text("a.go", &build_raw_literal(INVALID_BODY)), build_raw_literal(FIXED_BODY));
    let build_quoted_literal = |body| format!("package a\n\nconst text = {:?}\n", build_config_map(body));
    assert_eq!(
        fix_text("a.go", &build_quoted_literal("data:\n  “a”: b\n")),
        build_quoted_literal("data:\n  \"a\": b\n")
    );
    let build_template =
        |key| build_config_map(&format!("data:\n{{{{- if .A }}}}\n  {key}: {{{{ .A }}}}\n{{{{- end }}}}\n"));
    assert_eq!(fix_text("a.yaml", &build_template("“a”")), build_template("\"a\""));
}

#[test]
fn fix_skips_ambiguous_and_suppressed_findings() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  containers: [{name: a, image: a}]\n";
    for text in [
        build_config_map("  labels:\n    a: b\n\tc: d\n"),
        build_config_map("data:\n  “a”: b # kubevet: ignore[smart-quotes] shown to users\n"),
        format!("{pod}  tolerations:\n  - {{key: master, operator: Exists}}\n"),
    ] {
        assert_eq!(fix_text("a.yaml", &text), text);
    }
}

#[test]
fn diff_leaves_files_unchanged_and_applies_as_patch() {
    let build_crlf_manifest = |body| build_config_map(body).replace('\n', "\r\n");
    let sandbox = Sandbox::with_files(&[
        ("a.yaml", build_config_map(INVALID_BODY).trim_end()),
        ("b/c.yaml", &build_crlf_manifest(INVALID_BODY)),
    ]);
    let run = run_without_base(&sandbox, &["--diff"]);
    assert_eq!(run.status, 1);
    sandbox.write_file("fix.patch", run.stdout);
    sandbox.run_git(&["apply", "--whitespace=nowarn", "fix.patch"]);
    assert_eq!(fs::read_to_string(sandbox.resolve_path("a.yaml")).unwrap(), build_config_map(FIXED_BODY).trim_end());
    assert_eq!(fs::read_to_string(sandbox.resolve_path("b/c.yaml")).unwrap(), build_crlf_manifest(FIXED_BODY));
    assert_eq!(run_without_base(&Sandbox::with_files(&[("a.yaml", CONFIG_MAP)]), &["--diff"]).status, 0);
}

#[test]
fn smart_quotes_report_one_finding_with_matching_severity() {
    let build_deployment = |label: &str, body: &str| {
        format!(
            "apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: a}}\nspec:\n  selector:\n    matchLabels: {{app: a}}\n  \
             template:\n    metadata:\n      labels: {{app: {label}}}\n    spec:\n      containers: [{{name: a, image: a}}]\n{body}"
        )
    };
    let placement_fields = "      nodeSelector: {node-role.kubernetes.io/master: \"\"}\n      tolerations:\n      \
                  - {key: “node-role.kubernetes.io/master”, operator: Exists}\n";
    for (text, expected) in [
        (build_config_map("data:\n  a: “1”\n"), "warning[smart-quotes] a.yaml:6"),
        (build_config_map("data:\n  a: “1\"\n"), "warning[smart-quotes] a.yaml:6"),
        (build_config_map("data:\n  a: “x #1”\n"), "warning[smart-quotes] a.yaml:6"),
        (build_config_map("data:\n  “a”: b\n"), "error[smart-quotes] a.yaml:6"),
        (build_config_map("immutable: “true”\n"), "error[smart-quotes] a.yaml:5"),
        (build_config_map("  namespace: \"“shop”\"\n"), "error[smart-quotes] a.yaml:5"),
        (build_deployment("“a”", ""), "error[smart-quotes] a.yaml:9"),
        (build_deployment("a", placement_fields), "error[smart-quotes] a.yaml:14"),
    ] {
        assert_eq!(check_file("a.yaml", &text), [expected], "{text}");
    }
}

#[test]
fn smart_quotes_in_prose_are_ignored() {
    let prose = "data:\n  a: the “shop” team\n  b: “one” or “two”\n  c: \"“meant”\"\n  d: |\n    “text”\n  e: ’tis\n";
    assert_eq!(check_file("a.yaml", &build_config_map(prose)), [""; 0]);
}

#[test]
fn type_mismatch_is_not_fixable() {
    let text = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  Name: a\ndata:\n  enabled: on #\t\n";
    assert_eq!(fix_text("a.yaml", text), text);
    let report = Sandbox::with_files(&[("a.yaml", text)]).run_check(&["--no-base"]).parse_json();
    assert_eq!([0, 1].map(|index| &report["findings"][index]["fixable"]), [false, false]);
}

const PINNED_VERSION: &str = "  resourceVersion: \"7\"\n";

#[test]
fn fix_skips_sops_file() {
    let encrypted = "ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:str]";
    let text = build_config_map(&format!("{PINNED_VERSION}data:\n  a: {encrypted}\nsops:\n  mac: {encrypted}\n"));
    assert_eq!(fix_text("a.yaml", &text), text);
    assert!(!run_without_base(&Sandbox::with_files(&[("a.yaml", &text)]), &[]).stdout.contains("--fix"));
}

#[test]
fn fix_keeps_json_valid() {
    let metadata = "{\n    \"name\": \"a\",\n    \"resourceVersion\": \"7\"\n  }";
    let text = format!("{{\n  \"apiVersion\": \"v1\",\n  \"kind\": \"ConfigMap\",\n  \"metadata\": {metadata}\n}}\n");
    let fixed: serde_json::Value = serde_json::from_str(&fix_text("a.json", &text)).unwrap();
    assert_eq!(fixed["metadata"]["name"], "a");
}

#[test]
fn fix_preserves_hard_links() {
    let sandbox = Sandbox::with_files(&[("a.yaml", &build_config_map(PINNED_VERSION))]);
    fs::hard_link(sandbox.resolve_path("a.yaml"), sandbox.resolve_path("link.txt")).unwrap();
    run_without_base(&sandbox, &["--fix"]);
    assert_eq!(fs::read_to_string(sandbox.resolve_path("link.txt")).unwrap(), CONFIG_MAP);
}

#[test]
fn fix_reports_read_only_file_and_its_findings() {
    let text = build_config_map(PINNED_VERSION);
    let sandbox = Sandbox::with_files(&[("a.yaml", &text)]);
    let mut permissions = fs::metadata(sandbox.resolve_path("a.yaml")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(sandbox.resolve_path("a.yaml"), permissions).unwrap();
    let run = sandbox.run_check(&["--no-base", "--fix"]);
    assert_eq!(fs::read_to_string(sandbox.resolve_path("a.yaml")).unwrap(), text);
    assert_eq!((run.status, run.list_findings().len()), (2, 1));
    assert!(run.stderr.contains("cannot fix a.yaml: the file is read-only"), "{}", run.stderr);
}

#[test]
fn diff_applies_for_any_encoding_and_omits_credentials() {
    let secret = |body| format!("apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\n{body}");
    let with_bom = format!("\u{FEFF}apiVersion: v1\nmetadata:\n{PINNED_VERSION}  name: a\nkind: ConfigMap\n");
    let files: [(&str, Vec<u8>); 5] = [
        ("a/bom.yaml", with_bom.clone().into()),
        ("b/utf16.yaml", with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("c/near.yaml", secret(format!("{PINNED_VERSION}stringData:\n  a: hunter\n")).into()),
        ("d/with space.yaml", secret("stringData:\n  a: hunter\n\tb: hunter\n  c: hunter\n".to_owned()).into()),
        ("e/last.yaml", build_config_map(PINNED_VERSION).into()),
    ];
    let sandbox = Sandbox::with_files(&[]);
    files.iter().for_each(|(path, bytes)| sandbox.write_file(path, bytes));
    let patch = run_without_base(&sandbox, &["--diff"]).stdout;
    assert!(!patch.contains("hunter") && patch.matches("GIT binary patch").count() == 2, "{patch}");
    sandbox.write_file("fix.patch", patch);
    sandbox.run_git(&["apply", "fix.patch"]);
    for (path, bytes) in files {
        let patched = fs::read(sandbox.resolve_path(path)).unwrap();
        assert!(patched != bytes && patched == fix_bytes(path, bytes), "{path}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn diff_applies_for_any_path_in_sha256_repository() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let sandbox = Sandbox::with_files(&[]);
    sandbox.run_git(&["init", "--quiet", "--object-format=sha256"]);
    let secret = format!("apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\n{PINNED_VERSION}stringData: {{a: b}}\n");
    let config_map = build_config_map(PINNED_VERSION);
    let files = [(&b"\xFF.yaml"[..], &secret), (b"\xFE.yaml", &config_map), (b"a\tb.yaml", &config_map)];
    let files = files.map(|(name, text)| (sandbox.resolve_path("").join(OsStr::from_bytes(name)), text));
    files.iter().for_each(|(location, text)| fs::write(location, text).unwrap());
    sandbox.write_file("fix.patch", run_without_base(&sandbox, &["--diff"]).stdout);
    sandbox.run_git(&["apply", "fix.patch"]);
    for (location, text) in files {
        assert_eq!(fs::read_to_string(location).unwrap(), text.replace(PINNED_VERSION, ""));
    }
}

#[test]
#[cfg(unix)]
fn failed_write_keeps_original_content() {
    let text = build_config_map(&format!("{PINNED_VERSION}{}", "# padding\n".repeat(1000)));
    let sandbox = Sandbox::with_files(&[("a.yaml", &text)]);
    // With SIGXFSZ ignored, a write past the file size limit fails as on a full disk.
    let script = r#"trap '' XFSZ; ulimit -f 2; exec "$0" check --no-base --fix"#;
    let run = RunResult::from_command(sandbox.build_command("sh").args(["-c", script, env!("CARGO_BIN_EXE_kubevet")]));
    assert!(run.status == 2 && run.stderr.contains("cannot fix a.yaml"), "{}", run.stderr);
    assert_eq!(fs::read_to_string(sandbox.resolve_path("a.yaml")).unwrap(), text);
    assert_eq!(fs::read_dir(sandbox.resolve_path("")).unwrap().count(), 1);
}

/// Extended attributes and ACLs belong to the inode.
#[test]
#[cfg(unix)]
fn fix_keeps_inode_and_leaves_no_backup() {
    use std::os::unix::fs::MetadataExt;

    let sandbox = Sandbox::with_files(&[("a.yaml", &build_config_map(PINNED_VERSION))]);
    let get_inode = || fs::metadata(sandbox.resolve_path("a.yaml")).unwrap().ino();
    let original_inode = get_inode();
    run_without_base(&sandbox, &["--fix"]);
    assert_eq!(fs::read_to_string(sandbox.resolve_path("a.yaml")).unwrap(), CONFIG_MAP);
    assert_eq!((get_inode(), fs::read_dir(sandbox.resolve_path("")).unwrap().count()), (original_inode, 1));
}
