//! Loads the APIs of versions that have no packaged server from the `k8s-openapi` crate.
//!
//! The crate compiles for one version at a time, and cannot list its kinds. Its generated source contains each
//! definition's schema as a literal, so the source is parsed instead.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

use super::model::{Api, Kind, shorten_name};

const CRATE_VERSION: &str = "0.29.0";

pub fn load_versions_after(minor_version: u8) -> Result<BTreeMap<u8, Api>> {
    let source = download_crate()?;
    let directories =
        (minor_version + 1..).map(|minor_version| (minor_version, source.join(format!("v1_{minor_version}"))));
    directories
        .take_while(|(_, directory)| directory.is_dir())
        .map(|(minor_version, directory)| Ok((minor_version, load_api(&directory)?)))
        .collect()
}

/// Fetches the crate with cargo, and returns its `src` directory.
fn download_crate() -> Result<PathBuf> {
    let directory = TempDir::new()?;
    let manifest = directory.path().join("Cargo.toml");
    let dependency = format!("dependencies.k8s-openapi = '={CRATE_VERSION}'");
    fs::write(&manifest, format!("package.name = 'fetch'\nlib.path = 'lib.rs'\n{dependency}\n[workspace]\n"))?;
    let mut cargo = Command::new(env!("CARGO"));
    let output = cargo.args(["metadata", "--format-version=1", "--manifest-path"]).arg(manifest).output()?;
    ensure!(output.status.success(), "cannot fetch k8s-openapi: {}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout)?;
    let package =
        metadata["packages"].as_array().into_iter().flatten().find(|candidate| candidate["name"] == "k8s-openapi");
    let manifest =
        package.and_then(|package| package["manifest_path"].as_str()).context("cargo lists no k8s-openapi")?;
    Ok(Path::new(manifest).with_file_name("src"))
}

fn load_api(directory: &Path) -> Result<Api> {
    let mut api = Api::default();
    for entry in ignore::WalkBuilder::new(directory).standard_filters(false).build() {
        let path = entry?.into_path();
        let code = if path.is_file() { fs::read_to_string(&path)? } else { continue };
        let Some(name) = find_between(&code, "// Generated from definition ", "\n") else { continue };
        if let Some(literal) = find_between(&code, "json_schema!(", ")\n    }\n}") {
            api.add_definition(name, &parse_schema(literal).with_context(|| path.display().to_string())?);
            api.kinds.extend(parse_kind(&code, name));
        }
    }
    ensure!(!api.kinds.is_empty(), "found no kinds in {}", directory.display());
    Ok(api)
}

/// Parses `literal`, which is JSON except for trailing commas (valid in YAML) and Rust references to definitions.
fn parse_schema(literal: &str) -> Result<Value> {
    let convert_to_yaml = |line: &str| {
        let line = line.trim();
        if line.starts_with("\"description\": \"") || line.starts_with("schema_obj") || line == "})," {
            return String::new();
        }
        let (key, rest) = line.split_at(line.find("\": ").map_or(0, |colon| colon + 3));
        match find_between(rest, "subschema_for::<", ">()") {
            Some(path) => format!("{key}{{\"$ref\": \"{}\"}},", path.replace("::", ".")),
            None => line.trim_end_matches("({").to_owned(),
        }
    };
    Ok(serde_yaml::from_str(&literal.lines().map(convert_to_yaml).collect::<String>())?)
}

fn parse_kind(code: &str, definition: &str) -> Option<Kind> {
    let find_constant =
        |name: &str| find_between(code, &format!("const {name}: &'static str = \""), "\"").map(str::to_owned);
    let is_namespaced = match find_between(code, "type Scope = crate::", "ResourceScope")? {
        "Namespace" => true,
        "Cluster" => false,
        _ => return None,
    };
    Some(Kind {
        // ComponentStatus is read-only.
        name: find_constant("KIND").filter(|name| name != "ComponentStatus")?,
        api_version: find_constant("API_VERSION")?,
        plural: find_constant("URL_PATH_SEGMENT").filter(|plural| !plural.is_empty())?,
        is_namespaced,
        definition: shorten_name(definition),
    })
}

fn find_between<'t>(text: &'t str, start: &str, end: &str) -> Option<&'t str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}
