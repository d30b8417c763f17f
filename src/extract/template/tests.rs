use super::evaluator::SymbolicEvaluator;
use super::helpers::Helpers;
use super::syntax;
use super::variants::{VariantChecker, VariantResult};
use crate::api::KubernetesVersion;
use crate::text::{MappedText, placeholder};

/// Returns the text of each variant that is checked when there are no findings.
fn render_variants(text: &str) -> Vec<String> {
    let (template, source) = (syntax::parse(text).unwrap(), MappedText::from_source(text));
    let output_tree = SymbolicEvaluator::new(text, &template, &Helpers::new(KubernetesVersion(34), None))
        .build_output_tree(|_, _| false);
    let mut texts = Vec::new();
    let mut check = |variant: &MappedText, _| {
        texts.push(placeholder::decode_placeholders(variant.text()).into_owned());
        VariantResult { violations: Vec::new(), has_parse_error: false }
    };
    VariantChecker::new(&output_tree, &source, &mut check).check_all(false);
    texts
}

/// The expected results match Go 1.26.
#[test]
fn parser_accepts_valid_go_templates() {
    let accepted = [
        r#"{{ "}}" }}{{ `{{` }}{{ '"' }}{{ '\n' }}{{ -3 }}{{ 0x1F }}{{ 1e-3 }}{{ .5 }}"#,
        "{{- /* }} */ -}}{{ .A\n| printf \"%s\" | }}{{ (.A).B.C }}{{ $.A }}{{ é }}",
        "{{ with $a := .A }}{{ $a }}{{ else with .B }}{{ $a }}{{ end }}",
        "{{ range $i, $e := .A }}{{ if $e }}{{ break }}{{ end }}{{ else }}{{ end }}",
        r#"{{ define "a" }}{{ end }}{{ define "a" }}x{{ end }}{{ block "b" . }}{{ template "a" }}{{ end }}"#,
    ];
    accepted.into_iter().for_each(|text| assert!(syntax::parse(text).is_ok(), "{text}"));
}

#[test]
fn parser_reports_error_span_for_invalid_templates() {
    let rejected = [
        ("{{ if .A }}", "{{ if .A }}"),
        ("{{ if }}{{ end }}", "{{ if }}"),
        ("{{ end }}", "{{ end }}"),
        ("{{ if .A }}{{ else }}{{ else}}{{ end }}", "{{ else}}"),
        ("{{ with .A }}{{ else if .B }}{{ end }}", "if"),
        ("{{ if .A }}{{ $b := 1 }}{{ end }}{{ $b }}", "$b"),
        (r#"{{ $a := 1 }}{{ define "a" }}{{ $a }}{{ end }}"#, "$a"),
        ("{{ break }}", "break"),
        ("{{ .A-b }}", "."),
        ("{{-.A }}", "-"),
        ("{{ 'ab' }}", "'"),
        (r#"{{ "\d" }}"#, "\""),
        ("{{ (.A }}", "("),
        ("{{ .A | 3 }}", "3"),
        ("{{ /* a */ }}", "/"),
        ("a: {{ .A\nb: {{ .B }}", "{{"),
    ];
    for (text, expected_text) in rejected {
        assert_eq!(syntax::parse(text).err().map(|error| &text[error.span.range()]), Some(expected_text), "{text}");
    }
}

#[test]
fn placeholder_uses_canonical_expression() {
    let text = "{{ $a := .A }}{{ with $a }}{{- .B|quote -}}{{ end }} {{ quote (index $.A \"B\") }}";
    assert_eq!(render_variants(text)[0], "{{ quote .A.B }} {{ quote .A.B }}");
}

#[test]
fn unknown_lines_render_at_indent_column() {
    let text = "a: {{- toYaml .A | nindent 2 -}}\nb: 1\n{{- include \"rest\" . }}";
    assert_eq!(render_variants(text), ["a:\n  {{ toYaml .A }}\nb: 1\n{{ include \"rest\" . }}"]);
}

#[test]
fn conditions_stay_consistent() {
    let text = r#"{{ if eq .M "a" }}a{{ end }}{{ if ne .M "a" }}n{{ end }}{{ if eq .M "b" }}b{{ end }}"#;
    assert_eq!(render_variants(text), ["a", "nb", "n"]);
}

#[test]
fn independent_branches_share_variants() {
    let text: String = (0..500).map(|index| format!("{{{{ if .A{index} }}}}y{{{{ else }}}}n{{{{ end }}}}")).collect();
    assert_eq!(render_variants(&text), ["y".repeat(500), "n".repeat(500)]);
}

#[test]
fn definition_and_variable_expansion_is_bounded() {
    let calls = r#"{{ define "a" }}{{ template "a" . }}{{ template "a" . }}{{ end }}{{ template "a" . }}"#;
    assert!(render_variants(calls)[0].len() < 1 << 16);
    let doubling = format!("{{{{ $a := .A }}}}{}{{{{ $a }}}}", "{{ $a = and $a $a }}".repeat(200));
    assert!(render_variants(&doubling)[0].len() < 400);
}
