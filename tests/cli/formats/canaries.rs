//! A seeded property test: however a file with credentials is corrupted, no output contains one.

use fastrand::Rng;

use super::FORMATS;
use crate::sandbox::{RunResult, Sandbox};

const CANARY: &str = "CANARY";
/// The number of independently corrupted copies of [`FILES`]. `CANARY_SEEDS` overrides it.
const DEFAULT_SEED_COUNT: u64 = 24;
/// Small enough for every finding to get a snippet.
const SEEDS_PER_RUN: usize = 8;

const SECRET: &str = "\
apiVersion: v1
kind: Secret
metadata:
  name: db
  resourceVersion: \"7\"
  annotations:
    note: CANARY0 # was CANARY1
data:
  first: CANARY2!
  second: CANARY3x
stringData:
  third: \"CANARY4\"
  settings.conf: |
    host = CANARY5
    user: CANARY6
  tls.key: |
    -----BEGIN PRIVATE KEY-----
    CANARY7
    CANARY8
    -----END PRIVATE KEY-----
";

const LIST: &str = "\
apiVersion: v1
kind: List
items:
- apiVersion: v1
  data: {first: CANARY0, second: CANARY1}
  kind: Secret
  metadata:
    name: listed
  stringData:
    third: CANARY2
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: settings
  data:
    url: postgres://app:CANARY3@db/app
";

const JSON: &str = r#"{
  "apiVersion": "v1",
  "data": {"first": "CANARY0", "second": "CANARY1!"},
  "kind": "Secret",
  "metadata": {"name": "json"},
  "stringData": {
    "third": "CANARY2"
  }
}
"#;

const POD: &str = "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: main
    image: web:1
    args:
    - --password=CANARY0
    - --port=80
    env:
    - name: DB_PASSWORD
      value: CANARY1
    - {name: API_TOKEN, value: CANARY2}
    - name: DATABASE
      value: mysql://app:CANARY3@db
    imagePullPolicy: always
";

const KUSTOMIZATION: &str = "\
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
secretGenerator:
- name: generated
  literals:
  - first=CANARY0
  - second=CANARY1
patches:
- target:
    kind: Secret
  patch: |
    - op: add
      path: /stringData/third
      value: CANARY2
namespace: shop
";

const REFERENCING_KUSTOMIZATION: &str = "\
secretGenerator:
- name: generated
  files: [settings=input.yaml]
patches:
- path: patch.yaml
  target: {kind: Secret}
";

const SECRET_TEMPLATE: &str = "\
apiVersion: v1
kind: Secret
metadata:
  name: chart
data:
  first: {{ .Values.db.login }}
  second: {{ .Values.db.password }}
";

/// The path and text of each file, and whether to corrupt it.
const FILES: [(&str, &str, bool); 12] = [
    ("plain/secret.yaml", SECRET, true),
    ("plain/list.yaml", LIST, true),
    ("plain/secret.json", JSON, true),
    ("plain/pod.yaml", POD, true),
    ("inline/kustomization.yaml", KUSTOMIZATION, true),
    ("overlay/kustomization.yaml", REFERENCING_KUSTOMIZATION, false),
    ("overlay/input.yaml", "apiVersion: v1\nkind: Config\nusers:\n- name: CANARY0\n  CANARY1: CANARY2\n", true),
    ("overlay/patch.yaml", "- op: add\n  path: /metadata/annotations/note\n  value: CANARY0\n", true),
    ("chart/Chart.yaml", "apiVersion: v2\nname: chart\nversion: 1.0.0\n", false),
    ("chart/templates/secret.yaml", SECRET_TEMPLATE, false),
    ("chart/values.yaml", "replicas: 1\ndb:\n  login: CANARY0!\n  password: CANARY1!\n  port: 5432\n", true),
    (
        "plain/release.yaml",
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata:\n  name: a\nspec:\n  values:\n    apiKey: CANARY0\n    user: a\n",
        true,
    ),
];

/// Applies one editing mistake to a random line.
fn corrupt_line(lines: &mut Vec<String>, rng: &mut Rng) {
    let index = rng.usize(..lines.len());
    let line = lines[index].clone();
    let content = line.trim_start();
    lines[index] = match rng.u8(..13) {
        0 => format!("\t{content}"),
        1 => content.to_owned(),
        2 => format!("{}{content}", " ".repeat(rng.usize(..10))),
        3 => line.replacen(':', "", 1),
        4 => line.replacen(": ", ":", 1),
        5 => line.replacen(": ", [": \"", ": '", ": [", ": {", ": *", ": @", ": “"][rng.usize(..7)], 1),
        6 => line.replacen(": ", ": “", 1) + "”",
        7 => line.clone() + [":", "\"", "]", "}", ": x", ","][rng.usize(..6)],
        8 => format!("{line}\n{line}"),
        9 => format!("{}\n{line}", ["---", "...", "<<<<<<< HEAD", "\tkey: value"][rng.usize(..4)]),
        10 => line.replacen(": ", ":\n", 1),
        11 if index + 1 < lines.len() => format!("{line} {}", lines.remove(index + 1)),
        _ => String::new(),
    };
}

fn write_corrupted_files(sandbox: &Sandbox, seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let mut corrupt_text = |text: &str| {
        let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
        corrupt_line(&mut lines, &mut rng);
        if rng.bool() {
            corrupt_line(&mut lines, &mut rng);
        }
        lines.join("\n") + "\n"
    };
    for (path, text, is_corrupted) in FILES {
        sandbox.write_file(&format!("{seed}/{path}"), if is_corrupted { corrupt_text(text) } else { text.to_owned() });
    }
    sandbox
        .write_file(&format!("{seed}/embedded.go"), format!("package a\n\nconst text = {:?}\n", corrupt_text(SECRET)));
    let script = format!("login --password CANARY9\nkubectl apply -f - <<END\n{}END\n", corrupt_text(POD));
    sandbox.write_file(&format!("{seed}/embedded.sh"), script);
}

#[test]
fn corrupted_files_leak_no_canary() {
    let seed_count = std::env::var("CANARY_SEEDS").map_or(DEFAULT_SEED_COUNT, |count| count.parse().unwrap());
    let mut leaks = Vec::new();
    for seeds in Vec::from_iter(0..seed_count).chunks(SEEDS_PER_RUN) {
        let sandbox = Sandbox::with_files(&[]);
        seeds.iter().for_each(|&seed| write_corrupted_files(&sandbox, seed));
        let mut command = sandbox.build_kubevet_command(&["check", "--no-base", "--verbose"]);
        let run =
            RunResult::from_command(command.args(FORMATS.map(|format| format!("--report={format}={format}.out"))));
        assert!(run.stdout.matches(" --> ").count() > seeds.len() * 5, "expected findings:\n{}", run.stderr);
        let diff = RunResult::from_command(&mut sandbox.build_kubevet_command(&["check", "--no-base", "--diff"]));

        let reports =
            FORMATS.map(|format| std::fs::read_to_string(sandbox.resolve_path(&format!("{format}.out"))).unwrap());
        let outputs = [run.stdout, diff.stdout, run.stderr, diff.stderr].into_iter().chain(reports);
        // The first output with a leak is enough to diagnose it.
        if let Some(output) = outputs.into_iter().find(|output| output.contains(CANARY)) {
            let blocks = output
                .split("\n\n")
                .flat_map(|block| block.split("\n--- a/"))
                .flat_map(|block| block.split("{\"rule\""));
            leaks.extend(blocks.filter(|block| block.contains(CANARY)).map(str::to_owned));
        }
    }
    assert!(leaks.is_empty(), "{}", leaks.join("\n\n"));
}
