//! No format prints a credential, and redaction leaves other values alone.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{FORMATS, run_without_base};
use crate::sandbox::{RunResult, Sandbox};

const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n";

/// Asserts that no format prints a secret value. Each test value contains `hunter`, in plain text or base64.
fn assert_nothing_leaks(sandbox: &Sandbox, flags: &[&str]) {
    let flag_sets = FORMATS.map(|format| ["--format", format]).into_iter().chain([["--diff", "--fix"]]);
    for extra_flags in flag_sets {
        let run = RunResult::from_command(
            sandbox.build_kubevet_command(&["check", "--verbose", "--fail-on=warning"]).args(flags).args(extra_flags),
        );
        let output = run.stdout + &run.stderr;
        assert!(!output.contains("hunter") && !output.contains("aHVudGVy"), "{extra_flags:?}:\n{output}");
        assert!(run.status == 1 || extra_flags[0] == "--diff", "expected at least one finding:\n{output}");
    }
}

fn assert_file_does_not_leak(path: &str, text: &str) {
    assert_nothing_leaks(&Sandbox::with_files(&[(path, text)]), &["--no-base"]);
}

#[test]
fn invalid_secret_is_redacted() {
    for body in [
        "data:\n  a: aHVudGVy\n  b: hunter!\n",
        "data:\n  a: 'x`hunter`!'\n",
        "data:\n  a: {hunter: hunter}\n  b: [hunter]\n  c: {hunter}\n",
        "data: hunter\n",
        "data:\n  a: aHVudGVy\n  a: aHVudGVy\n",
        "data:\n  a: aHVudGVy\n\tb: aHVudGVy\n  c: aHVudGVy\n",
        "stringData:\n  a: “hunter”\n",
        "stringData:\n  a: \"hunter\n",
        "stringData:\n  a: b\n  hunter\n",
        "stringData:\n  file: |\n    hunter: 1\n  \thunter: 2\n",
        "stringdata:\n  a: hunter\nextra: hunter\n",
        "  annotations:\n    last-applied: '{\"a\": \"hunter\"}'\n  # was hunter\n  resourceVersion: \"7\"\n",
        "...\ndata: {a: aHVudGVy}\n",
        "stringData:\n  inner.yaml: |\n    apiVersion: v1\n    kind: Pod\n    metadata: {name: hunter}\n    hunter: 1\ntype: 1\n",
    ] {
        assert_file_does_not_leak("secret.yaml", &format!("{SECRET}{body}"));
    }
}

#[test]
fn secret_is_redacted_for_any_kind_syntax() {
    for kind in
        ["kind:\n  Secret", "kind: !!str Secret", "kind: *word", "kind: “Secret”", "kind: Secert", "type: Opaque"]
    {
        let metadata = "metadata: {name: db, labels: {a: &word Secret}}";
        assert_file_does_not_leak("a.yaml", &format!("{metadata}\ndata: {{a: hunter!}}\napiVersion: v1\n{kind}\n"));
    }
}

#[test]
fn secret_is_redacted_in_every_file_type() {
    let invalid_secret = format!("{SECRET}stringData:\n  a: hunter\n  b: 7\n");
    let indented = invalid_secret.replace('\n', "\n    ");
    assert_file_does_not_leak(
        "a.json",
        r#"{"stringData":{"a":"hunter","b":7},"apiVersion":"v1","kind":"Secret","metadata":{"name":"db"}}"#,
    );
    assert_file_does_not_leak("a.yaml", &format!("apiVersion: v1\nkind: List\nitems:\n  - {indented}"));
    assert_file_does_not_leak("a.yaml", &format!("{SECRET}stringData: {{a: hunter}}\n---\n\tkind: Pod\n"));
    assert_file_does_not_leak(
        "a.go",
        &format!("package a\n\nconst raw = `{invalid_secret}`\n\nconst quoted = {invalid_secret:?}\n"),
    );
    assert_file_does_not_leak("a.sh", &format!("kubectl apply -f - <<END\n{invalid_secret}END\n"));
    assert_file_does_not_leak("a.yaml", &format!("{SECRET}stringData:\n  a: hunter\n  b: {{{{ if .B }}}}hunter\n"));
    let generator = "secretGenerator:\n- name: db\n  literals:\n  - a=hunter\n";
    assert_file_does_not_leak("kustomization.yaml", &format!("kind: Kustomization\n{generator}\t- b=hunter\n"));
    assert_file_does_not_leak("kustomization.yaml", &format!("kind: Kustomization\n{generator}namespace: “a”\n"));
}

#[test]
fn secret_is_redacted_in_and_between_go_constants() {
    let invalid_body = "data:\n  a: hunter\n\tb: hunter\n";
    let reversed = format!("const body = `{invalid_body}`\nconst other = `\n---\n`\nconst head = `{SECRET}`");
    let interleaved = format!(
        "const head = `apiVersion: v1\n`\nconst other = `{SECRET}{invalid_body}`\n\
         const body = `kind: Namespace\nmetadata: {{name: a}}\n`"
    );
    for constants in [reversed, interleaved] {
        assert_file_does_not_leak("a.go", &format!("package a\n{constants}\nvar sum = head + body\n"));
    }
}

#[test]
fn base64_embedded_secret_is_redacted() {
    let encoded = BASE64_STANDARD.encode(format!("{SECRET}stringData:\n  a: hunter\n  b: 7\n"));
    let text = format!(
        "apiVersion: machineconfiguration.openshift.io/v1\nkind: MachineConfig\nmetadata:\n  name: a\nspec:\n  config:\n    \
         storage:\n      files:\n      - path: /opt/secret.yaml\n        contents:\n          source: data:;base64,{encoded}\n"
    );
    let sandbox = Sandbox::with_files(&[("a.yaml", &text)]);
    assert_nothing_leaks(&sandbox, &["--no-base"]);
    assert!(!run_without_base(&sandbox, &[]).stdout.contains(&encoded[..12]));
}

#[test]
fn base_secret_value_is_redacted() {
    let build_secret = |value| format!("{SECRET}immutable: true\nstringData:\n  a: {value}\n");
    let sandbox =
        Sandbox::with_files(&[("old.yaml", &build_secret("hunter-old")), ("new.yaml", &build_secret("hunter-new"))]);
    assert_nothing_leaks(&sandbox, &["new.yaml", "--base-path=old.yaml"]);
}

#[test]
fn keys_names_and_adjacent_documents_are_not_redacted() {
    let adjacent_document = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: Public_Name\n";
    let text = format!("{SECRET}data:\n  password: hunter!\n---\n{adjacent_document}");
    let output = run_without_base(&Sandbox::with_files(&[("a.yaml", &text)]), &[]).stdout;
    for expected in ["in Secret db\n", "data.password: ", "  password: ***", "`Public_Name`", "  name: Public_Name\n"] {
        assert!(output.contains(expected), "{output}");
    }
}

const POD: &str = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n  - name: a\n    image: a\n";

#[test]
fn pasted_pem_block_is_redacted() {
    let pem = "-----BEGIN PRIVATE KEY-----\nhunter1\nhunter2\n-----END PRIVATE KEY-----\n";
    assert_file_does_not_leak("a.yaml", &format!("{SECRET}stringData:\n  tls.key: |\n{pem}"));
}

#[test]
fn credential_outside_secret_is_redacted() {
    for body in [
        "    env:\n    - name: DB_PASSWORD\n      value: [hunter]\n",
        "    env:\n    - {value: hunter, name: API_TOKEN, unknown: 1}\n",
        "    args: --password=hunter\n",
        "    args: [--token, hunter, 1]\n",
        "    imagePullPolicy: https://user:hunter@example.com\n",
        "    password: hunter\n",
    ] {
        assert_file_does_not_leak("a.yaml", &format!("{POD}{body}"));
    }
}

#[test]
fn base_value_of_credential_variable_is_redacted() {
    let build_pod = |source| format!("{POD}    env:\n    - name: DB_PASSWORD\n      {source}\n");
    for new_source in ["value: hunter-new", "valueFrom: {secretKeyRef: {name: a, key: b}}"] {
        let sandbox =
            Sandbox::with_files(&[("old.yaml", &build_pod("value: hunter-old")), ("new.yaml", &build_pod(new_source))]);
        assert_nothing_leaks(&sandbox, &["new.yaml", "--base-path=old.yaml"]);
    }
}

#[test]
fn patch_and_generator_input_of_secret_are_redacted() {
    let patch = "resources: [secret.yaml]\npatches:\n- path: input.yaml\n  target: {kind: Secret}\n";
    let generator = "secretGenerator:\n- name: a\n  files: [input.yaml]\n";
    for (kustomization, input) in [
        (patch, "- op: replace\n  value: hunter\n\tpath: /metadata/annotations/a\n"),
        (patch, "data:\n  a: hunter\n  a: hunter\n"),
        (generator, "apiVersion: v1\nkind: Config\nusers:\n- hunter: hunter\n  hunter: hunter\n"),
    ] {
        let files = [("kustomization.yaml", kustomization), ("input.yaml", input), ("secret.yaml", SECRET)];
        assert_nothing_leaks(&Sandbox::with_files(&files), &["--no-base"]);
    }
}

#[test]
fn snippet_omits_neighboring_values() {
    let manifest =
        r#"{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"},"data":{"a":"hunter","b":7,"c":"hunter"}}"#;
    assert_file_does_not_leak("a.json", manifest);
    assert_file_does_not_leak("a.go", &format!("package a\n\nvar a, b = \"hunter\", `{manifest}` // hunter\n"));
    let output = run_without_base(&Sandbox::with_files(&[("a.json", manifest)]), &[]).stdout;
    assert!(output.contains(r#"1 | {…,"data":{…,"b":7,…}}"#), "{output}");
    assert_file_does_not_leak("a.yaml", &format!("{POD}    # hunter\n    workingDir: hunter\n    tty: 1 # hunter\n"));
}

#[test]
fn ordinary_values_near_credentials_are_shown() {
    let body = "    env: [{name: DB_PASSWORD, value: hunter}, {name: PORT, value: 8080}]\n  \
        automountServiceAccountToken: maybe\n  activeDeadlineSeconds: -1\n  volumes:\n  - name: a\n    secret:\n      \
        secretName: 1234\n";
    let output = run_without_base(&Sandbox::with_files(&[("a.yaml", &format!("{POD}{body}"))]), &[]).stdout;
    for expected in ["value: 8080", "automountServiceAccountToken: maybe", "`-1`", "secretName: 1234"] {
        assert!(output.contains(expected), "{output}");
    }
    assert!(!output.contains("***"), "{output}");
}

#[test]
fn chart_inputs_of_secret_are_redacted() {
    let data = "stringData:\n  a: {{ $login }}\n  b: {{ .Files.Get \"files/b.yaml\" | quote }}\n";
    let sandbox = Sandbox::with_files(&[
        ("Chart.yaml", "apiVersion: v2\nname: a\nversion: 1.0.0\n"),
        ("templates/secret.yaml", &format!("{{{{- $login := .Values.db.login }}}}\n{SECRET}{data}")),
        ("values.yaml", "db:\n  login: hunter\n  login: hunter\n"),
        ("files/b.yaml", "apiVersion: v1\nkind: Pod\nmetadata: {name: hunter, name: hunter_}\n"),
    ]);
    assert_nothing_leaks(&sandbox, &["--no-base", "values.yaml", "files/b.yaml"]);
}

#[test]
fn variable_with_key_suffix_or_conflicting_reference_is_redacted() {
    for variable in [
        "{name: API_KEY, value: hunter, valueFrom: {secretKeyRef: {name: a, key: a}}}",
        "{name: STRIPE_KEY, value: [hunter]}",
        "STRIPE_KEY: hunter",
    ] {
        assert_file_does_not_leak("a.yaml", &format!("{POD}    env:\n    - {variable}\n"));
    }
}

#[test]
fn missing_key_previous_type_and_reference_are_shown() {
    let sandbox = Sandbox::with_files(&[("a.yaml", &format!("{SECRET}type: Opaque\n"))]);
    sandbox.commit_all();
    sandbox.write_file("a.yaml", format!("{SECRET}type: kubernetes.io/tls\ndata:\n  tls.key: aHVudGVy\n"));
    sandbox.write_file("b.yaml", format!("{POD}  imagePullSecrets: [registry]\n"));
    let output = sandbox.run_check(&[]).stdout;
    for expected in ["the key `tls.crt`", "from `Opaque` to", "`registry`"] {
        assert!(output.contains(expected), "{output}");
    }
    assert!(!output.contains("***"), "{output}");
}
