use crate::config::Config;
use crate::extract::{self, Input, Manifest, ManifestContext, Visitor};
use crate::text::{MappedText, placeholder};
use crate::vfs::{File, FileSet};
use crate::yaml::Document;

const OBJECT_HEADER: &str = "apiVersion: v1\nkind: A\n";

struct VariantCollector(Vec<String>);

impl Visitor for VariantCollector {
    fn visit_document(&mut self, _: &Document, source: &MappedText, _: &ManifestContext) {
        self.0.push(placeholder::iter_literals(source.text()).collect::<Vec<_>>().join("?").replace(OBJECT_HEADER, ""));
    }

    fn visit_manifest(&mut self, _: &Manifest) {}
}

/// Returns the text of each variant of `body`, with `?` for a placeholder.
fn render_variants(options: &str, body: &str) -> Vec<String> {
    let text = format!("#jinja2: {options}\n{OBJECT_HEADER}{body}");
    let (files, config, file) =
        (FileSet::default(), Config::default(), File::in_memory("a.yml.j2", text.clone().into()));
    let mut collector = VariantCollector(Vec::new());
    extract::visit_manifests(&Input::new(&files, &config, &file, &text), &mut collector);
    collector.0
}

#[test]
fn header_selects_whitespace_options() {
    let body = "  {% if true %}\na: 1\n{% endif %}\n";
    assert_eq!(render_variants("", body), ["  a: 1\n"]);
    assert_eq!(render_variants("lstrip_blocks: True", body), ["a: 1\n"]);
    assert_eq!(render_variants("trim_blocks: False, lstrip_blocks: True", body), ["\na: 1\n\n"]);
    assert_eq!(render_variants("variable_start_string: '[%'", body), [""; 0]);
}

#[test]
fn conditions_stay_consistent() {
    assert_eq!(render_variants("", "{% if a | bool %}x{% endif %}{% if not a %}y{% endif %}"), ["x", "y"]);
    assert_eq!(render_variants("", "{% if a == 'b' %}x{% endif %}{% if a not in ['b'] %}y{% endif %}"), ["x", "y"]);
    let variants = render_variants("", "{% if a is defined %}x{% endif %}{% for b in a %}y{% endfor %}");
    assert!(variants.contains(&"xy".to_owned()) && !variants.contains(&"y".to_owned()), "{variants:?}");
}

#[test]
fn loop_renders_one_item() {
    let body = "a: [{% for b in c %}{{ b }}{% if not loop.last %},{% endif %}{% endfor %}]";
    assert_eq!(render_variants("", body), ["a: [?]"]);
    assert_eq!(render_variants("", "a: {% for b in c(1, 2), d if b %}{{ b }}{% endfor %}"), ["a: ?"]);
}

#[test]
fn macros_variables_and_raw_blocks_are_evaluated() {
    let body =
        "{% macro m(k, v=2) %}{{ k }}: {{ v }}\nc: 3{% endmacro %}{% set n = 'b' %}a:\n  {{ m(n) | indent(2) }}\n";
    assert_eq!(render_variants("", body), ["a:\n  b: 2\n  c: 3\n"]);
    assert_eq!(render_variants("", "a: {% raw %}'{% b %}'{% endraw %}"), ["a: '{% b %}'"]);
}

#[test]
fn recursion_is_bounded() {
    assert_eq!(render_variants("", "{% macro m() %}{{ m() }}{{ m() }}{% endmacro %}a: {{ m() }}").len(), 1);
    assert_eq!(render_variants("", &format!("a: {{{{ b{} }}}}", " + b".repeat(100_000))), [""; 0]);
    assert_eq!(render_variants("", &format!("{{% if a %}}{}{{% endif %}}", "{% elif a %}".repeat(100_000))), [""; 0]);
}
