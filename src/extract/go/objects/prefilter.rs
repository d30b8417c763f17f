//! Selects by byte search the files and declarations that may build an API object.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use memchr::{memchr_iter, memmem};

use crate::extract::go::evaluator::types::{META_PACKAGE, is_builtin_package};
use crate::extract::go::module;
use crate::extract::go::syntax::{self, Import, is_word_byte};
use crate::path;

const TEST_HELPER_PREFIXES: [&str; 5] = ["fake", "mock", "testing", "testhelper", "testutil"];
const TEST_IMPORTS: [&str; 3] = ["testing", "github.com/onsi", "github.com/stretchr"];

/// The searcher for the markers of one file.
pub struct Prefilter<'t> {
    text: &'t str,
    imports: &'t [Import],
}

/// Returns whether the Go file at `file_path` may build an object that is sent to a cluster.
pub fn may_build_objects(file_path: &str, text: &str) -> bool {
    let imports = syntax::parse_imports(text);
    let header = &text[..imports.first().map_or(0, |import| import.path.start())];
    let import_paths = || imports.iter().map(|import| &text[import.path.range()]);
    let is_test = || {
        file_path.ends_with("_test.go")
            || path::parent(file_path).split('/').any(|name| TEST_HELPER_PREFIXES.iter().any(|it| name.starts_with(it)))
            || import_paths().any(|import| TEST_IMPORTS.iter().any(|framework| path::is_within(framework, import)))
    };
    (imports.is_empty() || import_paths().any(|import| import.contains("k8s.io/") || is_api_package(import)))
        && !header.contains("DO NOT EDIT")
        && !is_test()
        && Prefilter::new(text, &imports).has_marker(text)
}

impl<'t> Prefilter<'t> {
    pub fn new(text: &'t str, imports: &'t [Import]) -> Self {
        Self { text, imports }
    }

    /// Returns whether `code`, a part of the file, has a literal of an API type, sets an owner or assigns to a spec.
    pub fn has_marker(&self, code: &str) -> bool {
        memchr_iter(b'{', code.as_bytes()).any(|offset| self.is_api_literal(code, offset))
            || sets_owner(code)
            || assigns_spec(code)
    }

    fn is_api_literal(&self, code: &str, brace: usize) -> bool {
        let name = find_word_before(code, brace);
        let Some(prefix) = code[..brace - name.len()].strip_suffix('.').filter(|_| !name.is_empty()) else {
            return false;
        };
        let qualifier = find_word_before(prefix, prefix.len());
        match module::find_import_path(self.text, self.imports, qualifier) {
            _ if code[brace..].starts_with("{}") => false,
            Some(META_PACKAGE) => matches!(name, "ObjectMeta" | "OwnerReference" | "LabelSelector"),
            Some(import_path) if is_builtin_package(import_path) => {
                !name.ends_with("Condition") && !name.ends_with("Reference")
            }
            Some(import_path) => is_api_package(import_path) && name.ends_with("Spec"),
            None => false,
        }
    }
}

fn is_api_package(import_path: &str) -> bool {
    module::is_version(path::file_name(import_path))
}

fn sets_owner(code: &str) -> bool {
    static INFIX: LazyLock<Finder> = LazyLock::new(|| Finder::new("rRef"));
    INFIX.find_iter(code.as_bytes()).any(|offset| {
        let head = find_word_before(code, offset).to_ascii_lowercase();
        ["set", "new", "add", "ensure"].iter().any(|verb| head.starts_with(verb))
            || code[offset..].starts_with("rReferences = ")
    })
}

fn assigns_spec(code: &str) -> bool {
    memmem::find_iter(code.as_bytes(), ".Spec.").any(|offset| {
        let selector =
            code[offset..].bytes().take(200).take_while(|&byte| is_word_byte(byte) || b".[]".contains(&byte));
        code.as_bytes()[offset + selector.count()..].starts_with(b" = ")
    })
}

fn find_word_before(code: &str, end: usize) -> &str {
    let length = code[..end].bytes().rev().take(200).take_while(|&byte| byte.is_ascii() && is_word_byte(byte)).count();
    &code[end - length..end]
}
