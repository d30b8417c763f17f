//! Runs kubevet and kubeconform, each once over all the mutations.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use super::api::str_or_empty;

/// The rules that predict API server validation.
pub const SERVER_RULES: [&str; 6] =
    ["yaml-tab", "yaml-syntax", "schema", "invalid-value", "removed-api", "immutable-field"];

/// kubevet's findings for one manifest.
#[derive(Clone, Default)]
pub struct LintResult {
    /// Error messages, each prefixed with its rule id.
    pub errors: Vec<String>,
    pub has_warning: bool,
    pub fails_schema: bool,
}

pub fn write_objects<'a>(root: &Path, objects: impl Iterator<Item = &'a Value>) -> Result<()> {
    objects.enumerate().try_for_each(|(index, object)| write_manifest(root, index, &to_yaml(object)))
}

/// Writes `text` to `clusters/<index>` under `root`, so that kubevet treats it as the only file of its cluster.
pub fn write_manifest(root: &Path, index: usize, text: &str) -> Result<()> {
    let directory = root.join(format!("clusters/{index}"));
    fs::create_dir_all(&directory)?;
    Ok(fs::write(directory.join("object.yaml"), text)?)
}

/// Formats `value` in block style with every string quoted, because YAML libraries resolve plain scalars differently.
pub fn to_yaml(value: &Value) -> String {
    let format_nested = |value: &Value| to_yaml(value).trim_end().replace('\n', "\n  ");
    let is_plain =
        |key: &str| key.len() > 3 && key.bytes().all(|byte| byte.is_ascii_alphabetic()) && key.parse::<bool>().is_err();
    let format_entry = |(key, value): (&String, &Value)| {
        let key = if is_plain(key) { key.clone() } else { Value::from(key.as_str()).to_string() };
        let is_block = value.as_object().is_some_and(|map| !map.is_empty()) || value.get(0).is_some();
        format!("{key}:{}{}\n", if is_block { "\n  " } else { " " }, format_nested(value))
    };
    match value {
        Value::Object(map) if !map.is_empty() => map.iter().map(format_entry).collect(),
        Value::Array(items) if !items.is_empty() => {
            items.iter().map(|item| format!("- {}\n", format_nested(item))).collect()
        }
        _ => format!("{value}\n"),
    }
}

pub fn run_kubevet(
    program: &Path,
    version: &str,
    head: &Path,
    base: Option<&Path>,
    rules: &[&str],
) -> Result<BTreeMap<usize, LintResult>> {
    let mut command = Command::new(program);
    command.current_dir(head).args(["check", "--format=json", "--kubernetes-version", version]);
    match base {
        Some(base) => command.arg("--base-path").arg(base),
        None => command.arg("--no-base"),
    };
    let mut results = BTreeMap::<usize, LintResult>::new();
    for finding in run_and_parse_list(&mut command, "findings")? {
        let rule = str_or_empty(&finding["rule"]);
        if rules.contains(&rule) {
            let result = results.entry(parse_mutation_index(&finding["path"])?).or_default();
            if finding["severity"] == "error" {
                result.errors.push(format!("{rule}: {}", str_or_empty(&finding["message"])));
                result.fails_schema |= rule == "schema";
            } else {
                result.has_warning = true;
            }
        }
    }
    Ok(results)
}

/// Returns the indexes of the manifests that kubeconform rejects.
pub fn run_kubeconform(schemas: &str, head: &Path) -> Result<BTreeSet<usize>> {
    let mut command = Command::new("kubeconform");
    command.current_dir(head).args(["-strict", "-ignore-missing-schemas", "-output=json", "-schema-location", schemas]);
    run_and_parse_list(command.arg("clusters"), "resources")?
        .iter()
        .map(|resource| parse_mutation_index(&resource["filename"]))
        .collect()
}

fn run_and_parse_list(command: &mut Command, key: &str) -> Result<Vec<Value>> {
    let name = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {name}"))?;
    let report =
        serde_json::from_slice::<Value>(&output.stdout).ok().filter(|_| matches!(output.status.code(), Some(0 | 1)));
    let list = report.and_then(|report| report[key].as_array().cloned());
    list.with_context(|| format!("{name} failed: {}", String::from_utf8_lossy(&output.stderr)))
}

fn parse_mutation_index(path: &Value) -> Result<usize> {
    str_or_empty(path)
        .split(['/', '\\'])
        .nth(1)
        .and_then(|index| index.parse().ok())
        .with_context(|| format!("{path} is not a mutation"))
}
