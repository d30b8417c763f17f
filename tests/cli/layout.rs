//! The import structure of `src/`: layered top-level modules, and no cycle between sibling directories.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::iter::Peekable;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

/// A top-level module imports only from those before it.
const IMPORT_ORDER: &str = "limits parallel path program text yaml diagnostics packs api config git vfs extract index \
                            deploy rules linter output cli";

/// Matches a comment, a string literal, an identifier or punctuation.
static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"//.*|"(?:\\.|[^"\\])*"|[[:word:]]+|::|[[:punct:]]"#).unwrap());

/// The segments of a path from the crate root.
type ModulePath = Vec<String>;

struct Import {
    module: ModulePath,
    target: ModulePath,
}

fn get_source_directory() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src"))
}

/// Returns the path and the source text of each module below `parent`.
fn read_modules(parent: &[String]) -> Vec<(ModulePath, String)> {
    let mut modules = Vec::new();
    for entry in fs::read_dir(get_source_directory().join(parent.join("/"))).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let module = if name == "mod" { parent.to_vec() } else { [parent, &[name.to_owned()]].concat() };
        if path.is_dir() {
            modules.extend(read_modules(&module));
        } else if path.extension().is_some_and(|extension| extension == "rs") && module != ["lib"] && module != ["main"]
        {
            modules.push((module, fs::read_to_string(path).unwrap()));
        }
    }
    modules
}

/// Returns the target of each `crate::` and `super::` path in `source`, the text of `module`.
fn parse_imports(module: &[String], source: &str) -> Vec<ModulePath> {
    let (mut scope, mut targets, mut line_start) = (module.to_vec(), Vec::new(), 0);
    for line in source.split_inclusive('\n') {
        // rustfmt indents everything within an inline module, so an unindented brace closes it.
        if line.starts_with('}') {
            scope.truncate(module.len());
        } else if line.starts_with("mod ") && line.trim_end().ends_with('{') {
            scope.push(line.to_owned());
        } else if line.contains("crate::") || line.contains("super::") {
            for root in TOKEN.find_iter(line).filter(|token| !line[..token.start()].ends_with("::")) {
                let prefix = match root.as_str() {
                    _ if !line[root.end()..].starts_with("::") => continue,
                    "crate" => Vec::new(),
                    "super" => scope[..scope.len() - 1].to_vec(),
                    _ => continue,
                };
                let tokens = TOKEN.find_iter(&source[line_start + root.end()..]).map(|token| token.as_str());
                expand_path(prefix, &mut tokens.peekable(), &mut targets);
            }
        }
        line_start += line.len();
    }
    targets
}

/// Appends to `targets` the paths that continue `prefix` with `tokens`, such as `::a::{b, c::d}`.
fn expand_path<'t>(
    mut prefix: ModulePath,
    tokens: &mut Peekable<impl Iterator<Item = &'t str>>,
    targets: &mut Vec<ModulePath>,
) {
    while tokens.next_if_eq(&"::").is_some() {
        match tokens.next().unwrap() {
            "super" => _ = prefix.pop(),
            "{" => {
                while let Some(segment) = tokens.next().filter(|token| *token != "}") {
                    if segment != "," {
                        expand_path([&prefix[..], &[segment.to_owned()]].concat(), tokens, targets);
                    }
                }
                return;
            }
            segment => prefix.push(segment.to_owned()),
        }
    }
    if tokens.next_if_eq(&"as").is_some() {
        tokens.next();
    }
    targets.push(prefix);
}

fn collect_imports() -> Vec<Import> {
    let mut imports = Vec::new();
    for (module, source) in read_modules(&[]) {
        imports.extend(
            parse_imports(&module, &source).into_iter().map(|target| Import { module: module.clone(), target }),
        );
    }
    assert!(!imports.is_empty());
    imports
}

#[test]
fn top_level_modules_follow_import_order() {
    let get_rank = |path: &ModulePath| {
        let rank = IMPORT_ORDER.split(' ').position(|name| name == path[0]);
        rank.unwrap_or_else(|| panic!("add the module `{}` to IMPORT_ORDER and docs/architecture.md", path[0]))
    };
    read_modules(&[]).iter().for_each(|(module, _)| _ = get_rank(module));
    let imports = collect_imports();
    let upward_imports = imports.iter().filter(|import| get_rank(&import.target) > get_rank(&import.module));
    assert_eq!(upward_imports.map(describe_import).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn sibling_directories_have_no_import_cycle() {
    let imports = collect_imports();
    let mut edges = BTreeMap::new();
    for import in &imports {
        let Some(depth) = import.module.iter().zip(&import.target).position(|(left, right)| left != right) else {
            continue;
        };
        let siblings = [&import.module[..=depth], &import.target[..=depth]];
        if siblings.iter().all(|sibling| get_source_directory().join(sibling.join("/")).is_dir()) {
            edges.entry(siblings).or_insert(import);
        }
    }
    // An edge from a directory that nothing imports, or to one that imports nothing, is on no cycle.
    loop {
        let (importers, imported): (BTreeSet<_>, BTreeSet<_>) = edges.keys().map(|[from, to]| (*from, *to)).unzip();
        let edge_count = edges.len();
        edges.retain(|[from, to], _| imported.contains(from) && importers.contains(to));
        if edges.len() == edge_count {
            break;
        }
    }
    assert_eq!(edges.into_values().map(describe_import).collect::<Vec<_>>(), [""; 0]);
}

fn describe_import(import: &Import) -> String {
    format!("{} imports {}", import.module.join("::"), import.target.join("::"))
}

#[test]
fn imports_are_resolved_from_crate_root() {
    let source = "\
use crate::{a, b::{c as d, e}}; // crate::comment
use super::super::f;
mod tests {
    use super::g;
}
pub(crate) fn h() { super::i(\"crate::string\") }
";
    let targets = parse_imports(&["x", "y", "z"].map(String::from), source);
    let targets: Vec<_> = targets.iter().map(|target| target.join("::")).collect();
    assert_eq!(targets, ["a", "b::c", "b::e", "x::f", "x::y::z::g", "x::y::i"]);
}
