//! `# kubevet: ignore[rule] reason`.

use super::{CONFIG_MAP, build_config_map, check_file};

const IGNORE: &str = "kubevet: ignore[schema] a newer cluster knows it";

#[test]
fn suppression_covers_same_or_next_line_and_descendants() {
    let cases = [
        (build_config_map(&format!("a: 1 # {IGNORE}\nb: 2\n")), 6),
        (build_config_map(&format!("# {IGNORE}\n# More on why.\n\na: 1\nb: 2\n")), 9),
        (build_config_map(&format!("# {IGNORE}\ndata:\n  a: 1\n  b: 2\nc: 3\n")), 9),
        (build_config_map(&format!("  finalizers: # {IGNORE}\n  - 1\n  - 2\n  c: 3\n")), 8),
        (format!("# {IGNORE}\n{CONFIG_MAP}a: 1\n---\n{CONFIG_MAP}  namespace: b\nb: 2\n"), 13),
        (build_config_map(&format!("{{{{- /* {IGNORE} */}}}}\na: 1\nb: 2\n")), 7),
    ];
    for (text, line) in cases {
        assert_eq!(check_file("a.yaml", &text), [format!("error[schema] a.yaml:{line}")], "{text}");
        assert_eq!(check_file("a.yaml", &text.replace('\n', "\r\n")).len(), 1, "{text}");
    }
}

#[test]
fn embedding_language_comment_covers_next_literal() {
    let yaml = build_config_map("a: 1\n---\n") + &build_config_map("  namespace: b\nb: 2\n");
    for (path, comment, literal) in [
        ("a.go", format!("package a\n\n// {IGNORE}\n"), format!("const text = `{yaml}`\n")),
        ("a.sh", format!("# {IGNORE}\n"), format!("kubectl apply -f - <<END\n{yaml}END\n")),
        ("a.py", format!("# {IGNORE}\n"), format!("TEXT = \"\"\"\n{yaml}\"\"\"\n")),
        ("a.md", format!("<!-- {IGNORE} -->\n"), format!("```yaml\n{yaml}```\n")),
    ] {
        assert_eq!(check_file(path, &format!("{comment}{literal}")), [""; 0], "{path}");
        assert_eq!(check_file(path, &format!("{comment}{literal}\n{literal}")).len(), 2, "{path}");
    }
}

#[test]
fn parse_error_can_be_suppressed() {
    assert_eq!(check_file("a.yaml", &format!("# kubevet: ignore[yaml-tab]\n{CONFIG_MAP}\ta: 1\n")), [""; 0]);
    let text = build_config_map(&format!("a: 1 # {IGNORE}\n\tb: 2\n"));
    assert_eq!(check_file("a.yaml", &text), ["error[yaml-tab] a.yaml:6"]);
}

#[test]
fn suppression_inside_value_is_ignored() {
    let text = build_config_map(&format!("data:\n  a: |\n    # {IGNORE}\n  b: 1\n  c: [\"# {IGNORE}\"]\n"));
    assert_eq!(check_file("a.yaml", &text), ["error[schema] a.yaml:8", "error[schema] a.yaml:9"]);
}

#[test]
fn unused_suppression_is_reported() {
    let unused_warning = "warning[unused-suppression] a.yaml:5";
    for comment in ["ignore[shema]", "ignore", "ignore[]", "ignore[yaml-tab]"] {
        let findings = check_file("a.yaml", &build_config_map(&format!("# kubevet: {comment}\na: 1\n")));
        assert_eq!(findings, [unused_warning, "error[schema] a.yaml:6"], "{comment}");
    }
    assert_eq!(
        check_file("a.yaml", &build_config_map("# kubevet: ignore[schema, yaml-tab]\na: 1\n")),
        [unused_warning]
    );
}
