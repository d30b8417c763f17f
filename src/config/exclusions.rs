//! The paths that are not checked by default: third-party code and test fixtures.

use crate::path;

const THIRD_PARTY_DIRECTORIES: [&str; 2] = ["vendor", "node_modules"];

/// Directory names that only tests use, in lowercase and without `-`, `_` and `.`.
const FIXTURE_DIRECTORIES: [&str; 20] = [
    "e2etest",
    "e2etests",
    "fixture",
    "fixtures",
    "golden",
    "integrationtest",
    "integrationtests",
    "kyvernotest",
    "chainsawtest",
    "testassets",
    "testcases",
    "testdata",
    "testfiles",
    "testfixtures",
    "testresources",
    "tests",
    "testsuite",
    "testsuites",
    "unittest",
    "unittests",
];

/// Directories of source code, in which a `test` directory is no environment.
const SOURCE_DIRECTORIES: [&str; 9] = ["api", "apis", "cmd", "controllers", "hack", "internal", "lib", "pkg", "src"];

/// Directories whose entries are environments, whatever their names.
const ENVIRONMENT_PARENTS: [&str; 8] =
    ["clusters", "env", "environments", "envs", "namespaces", "overlay", "overlays", "stages"];

pub fn is_third_party(relative_path: &str) -> bool {
    path::has_ancestor_named(&THIRD_PARTY_DIRECTORIES, relative_path)
}

/// Returns the outermost directory of `file` that holds test fixtures, or `file` if its name is that of a test.
/// Only the components after `start` bytes are considered.
pub fn find_fixture_root(file: &str, start: usize) -> Option<&str> {
    let (mut end, mut parent, mut is_in_source) = (0, "", false);
    for name in file.split('/') {
        end += name.len() + usize::from(end > 0);
        let is_fixture = match name {
            _ if end <= start => false,
            _ if end == file.len() => is_test_file(name),
            "test" | "e2e" => (parent.is_empty() || is_in_source) && !is_environment_parent(parent),
            // A chart's `templates/tests` holds hooks that Helm applies.
            _ => is_fixture_directory(name) && parent != "templates" && !is_environment_parent(parent),
        };
        if is_fixture {
            return Some(&file[..end]);
        }
        (parent, is_in_source) = (name, is_in_source || SOURCE_DIRECTORIES.contains(&name));
    }
    None
}

pub fn is_environment_parent(directory_name: &str) -> bool {
    ENVIRONMENT_PARENTS.contains(&directory_name)
}

fn is_fixture_directory(name: &str) -> bool {
    let letters = || name.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase());
    matches!(letters().next(), Some(b'c' | b'e' | b'f' | b'g' | b'i' | b'k' | b't' | b'u'))
        && FIXTURE_DIRECTORIES.iter().any(|fixture| fixture.bytes().eq(letters()))
}

fn is_test_file(name: &str) -> bool {
    match name.rsplit_once('.') {
        Some((stem, "go")) => stem.ends_with("_test"),
        Some((stem, "py")) => {
            stem.starts_with("test_") || stem.starts_with("test-") || stem.ends_with("_test") || stem == "conftest"
        }
        Some((stem, "rs")) => stem == "tests",
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fixture_root_is_outermost_test_directory() {
        let fixtures = [
            ("test/a.yaml", "test"),
            ("model/src/test/resources/a.yaml", "model/src/test"),
            ("pkg/render/tests/golden/a.yaml", "pkg/render/tests"),
            ("ui/__fixtures__/a.yaml", "ui/__fixtures__"),
            ("tools/test-lint.py", "tools/test-lint.py"),
        ];
        for (file, expected) in fixtures {
            assert_eq!(find_fixture_root(file, 0), Some(expected));
        }
        assert_eq!(find_fixture_root("test/a.yaml", "test".len()), None);
    }

    #[test]
    fn environments_and_chart_hooks_are_not_fixtures() {
        for file in ["apps/test/a.yaml", "src/overlays/test/a.yaml", "chart/templates/tests/a.yaml", "latest/a.yaml"] {
            assert_eq!(find_fixture_root(file, 0), None, "{file}");
        }
    }
}
