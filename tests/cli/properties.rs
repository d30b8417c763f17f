//! Property tests. The inputs are the manifests of the labelled cases, shuffled with a fixed seed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use fastrand::Rng;
use serde_json::Value;

use crate::sandbox::{RunResult, Sandbox};

/// A name, and a function that rewrites a manifest's text.
type Rewrite<'r> = (&'r str, &'r dyn Fn(&str) -> String);

/// Returns up to `count` single-object manifests, valid and invalid, with no text that an embedding language could
/// interpret as a placeholder.
fn sample_manifests(seed: u64, count: usize) -> Vec<String> {
    let cases = include_str!("../../testdata/cases/builtin-create.jsonl").lines();
    let files = cases.map(|line| serde_json::from_str::<Value>(line).unwrap()["head"].take());
    let mut texts: Vec<_> =
        files.filter_map(|head| Some(head.as_object()?.values().next()?.as_str()?.to_owned())).collect();
    texts.retain(|text| {
        !text.contains(['$', '`', '\\', '%', '@', '<']) && !text.contains("{{") && !text.contains("---")
    });
    texts.retain(|text| parse_as_json(text).is_some());
    Rng::with_seed(seed).shuffle(&mut texts);
    texts.truncate(count);
    texts
}

/// Converts the first document of `text` to JSON. Returns `None` if it has a parse error.
fn parse_as_json(text: &str) -> Option<Value> {
    let arena = kubevet::yaml::Arena::new();
    let document = kubevet::yaml::parse_documents(text, &arena).next()?;
    document.root.filter(|_| document.errors.is_empty()).map(|root| root.to_json())
}

/// Creates a sandbox with each of `texts`, transformed by `rewrite`, at `<index>/<name>`.
fn create_sandbox(texts: &[String], name: &str, rewrite: impl Fn(&str) -> String) -> Sandbox {
    let sandbox = Sandbox::with_files(&[]);
    texts.iter().enumerate().for_each(|(index, text)| sandbox.write_file(&format!("{index}/{name}"), rewrite(text)));
    sandbox
}

/// Returns the values of `keys` in each finding, grouped by top-level directory.
fn group_findings(run: &RunResult, keys: &[&str]) -> BTreeMap<String, BTreeSet<String>> {
    let mut groups: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for finding in run.parse_json()["findings"].as_array().unwrap() {
        let directory = finding["path"].as_str().unwrap().split('/').next().unwrap().to_owned();
        groups.entry(directory).or_default().insert(keys.iter().map(|key| format!("{} ", finding[key])).collect());
    }
    groups
}

#[track_caller]
fn assert_same_findings(
    expected: &BTreeMap<String, BTreeSet<String>>,
    actual: &BTreeMap<String, BTreeSet<String>>,
    label: &str,
) {
    assert!(expected.len() > 20, "expected findings in more than 20 directories");
    for directory in expected.keys().chain(actual.keys()) {
        assert_eq!(expected.get(directory), actual.get(directory), "{label}, in {directory}");
    }
}

fn indent_lines(text: &str, indent: &str) -> String {
    text.lines().map(|line| format!("{indent}{line}\n")).collect()
}

#[test]
fn reformatting_changes_no_finding() {
    let styles: [Rewrite; 4] = [
        ("one line of JSON", &|text| parse_as_json(text).unwrap().to_string()),
        ("JSON as flow YAML", &|text| format!("# flow\n{:#}\n", parse_as_json(text).unwrap())),
        ("indented, with a comment", &|text| format!("---\n# note\n\n{}", indent_lines(text, "   "))),
        ("CRLF", &|text| text.replace('\n', "\r\n")),
    ];
    let texts = sample_manifests(1, 300);
    let check_sandbox =
        |sandbox: Sandbox| group_findings(&sandbox.run_check(&["--no-base"]), &["rule", "severity", "field"]);
    let expected = check_sandbox(create_sandbox(&texts, "app.yaml", str::to_owned));
    for (style, rewrite) in styles {
        assert_same_findings(&expected, &check_sandbox(create_sandbox(&texts, "app.yaml", rewrite)), style);
    }
}

#[test]
fn unchanged_objects_have_no_update_finding() {
    let texts = sample_manifests(2, 400);
    // The comment makes each file differ from the base, which forces its objects to be compared.
    let base = create_sandbox(&texts, "app.yaml", |text| format!("# before\n{text}"));
    let run = create_sandbox(&texts, "app.yaml", str::to_owned)
        .run_check(&["--base-path", base.resolve_path("").to_str().unwrap()]);
    let findings = run.list_findings();
    let updates: Vec<_> = findings.iter().filter(|finding| finding.contains("-field]")).collect();
    assert!(findings.len() > 20 && updates.is_empty(), "{updates:?}");
}

#[test]
fn findings_match_in_every_embedding_language() {
    // Each embedding puts the manifest's first line on line 6.
    // Markdown is omitted: its manifests are excerpts, which may lack required fields.
    let embeddings: [Rewrite; 6] = [
        ("app.go", &|text| format!("package app\n\n\n\nconst manifest = `\n{text}`\n")),
        ("app.py", &|text| format!("\n\n\n\nMANIFEST = \"\"\"\n{text}\"\"\"\n")),
        ("app.rs", &|text| format!("\n\n\n\nconst MANIFEST: &str = r##\"\n{text}\"##;\n")),
        ("app.sh", &|text| format!("\n\n\n\nkubectl apply -f - <<'EOF'\n{text}EOF\n")),
        ("app.yaml", &|text| format!("\n\n\n\n{{{{ if .Enabled }}}}\n{text}{{{{ end }}}}\n")),
        ("map.yaml", &|text| {
            format!(
                "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\ndata:\n  a.yaml: |\n{}",
                indent_lines(text, "    ")
            )
        }),
    ];
    // Exclude unnamed objects, because the embedding program may set the name at run time.
    let texts: Vec<_> = sample_manifests(3, 200).into_iter().filter(|text| text.contains("\n  name: ")).collect();
    let check_sandbox =
        |sandbox: Sandbox| group_findings(&sandbox.run_check(&["--no-base"]), &["rule", "line", "field"]);
    let expected = check_sandbox(create_sandbox(&texts, "app.yaml", |text| format!("\n\n\n\n\n{text}")));
    for (name, embed_manifest) in embeddings {
        assert_same_findings(&expected, &check_sandbox(create_sandbox(&texts, name, embed_manifest)), name);
    }
}

#[test]
fn fix_is_idempotent() {
    let mut rng = Rng::with_seed(4);
    let mut corrupt_line = |line: &str| match rng.u8(..12) {
        0 => line.replacen("  ", "\t", 1),
        1 => line.replacen(": ", ": “", 1) + if line.contains(": ") { "”" } else { "" },
        _ => line.to_owned(),
    } + "\n";
    let texts: Vec<String> =
        sample_manifests(4, 200).iter().map(|text| text.lines().map(&mut corrupt_line).collect()).collect();
    let sandbox = create_sandbox(&texts, "app.yaml", str::to_owned);
    let run_fix = || {
        sandbox.run_check(&["--no-base", "--fix"]);
        let read_file = |index| fs::read_to_string(sandbox.resolve_path(&format!("{index}/app.yaml"))).unwrap();
        (0..texts.len()).map(read_file).collect::<Vec<_>>()
    };
    let fixed_texts = run_fix();
    assert!(fixed_texts.iter().zip(&texts).filter(|(fixed, corrupted)| fixed != corrupted).count() > 50);
    assert_eq!(fixed_texts, run_fix());
}

#[test]
fn single_file_findings_match_full_run() {
    // These cases need context from other files: CRDs, owners, nodes.
    let cases =
        [include_str!("../../testdata/cases/owners.jsonl"), include_str!("../../testdata/cases/placement.jsonl")];
    let heads = cases.iter().flat_map(|file| file.lines()).map(|line| serde_json::from_str::<Value>(line).unwrap());
    let mut compared_count = 0;
    for case in heads.filter(|case| case["head"].as_object().unwrap().len() > 1) {
        let files = case["head"].as_object().unwrap();
        let sandbox = Sandbox::with_files(
            &files.iter().map(|(path, text)| (&**path, text.as_str().unwrap())).collect::<Vec<_>>(),
        );
        let all_findings = sandbox.run_check(&["--no-base"]).list_findings();
        for path in files.keys() {
            let filter_by_path = |findings: &[String]| {
                findings.iter().filter(|finding| finding.contains(&format!(" {path}:"))).cloned().collect::<Vec<_>>()
            };
            assert_eq!(
                filter_by_path(&sandbox.run_check(&["--no-base", path]).list_findings()),
                filter_by_path(&all_findings),
                "{}",
                case["id"]
            );
            compared_count += filter_by_path(&all_findings).len();
        }
    }
    assert!(compared_count > 5);
}

#[test]
fn output_is_independent_of_thread_count() {
    let sandbox = create_sandbox(&sample_manifests(6, 400), "app.yaml", str::to_owned);
    let run_with_threads = |thread_count| {
        RunResult::from_command(
            sandbox.build_kubevet_command(&["check", "--verbose"]).env("KUBEVET_THREADS", thread_count),
        )
        .stdout
    };
    let single_threaded_output = run_with_threads("1");
    assert!(
        single_threaded_output.contains("error[")
            && single_threaded_output == run_with_threads("2")
            && single_threaded_output == run_with_threads("16")
    );
}
