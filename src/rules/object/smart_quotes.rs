//! `smart-quotes`: curly quotes in place of YAML quotes, as inserted by chat clients and word processors.

use memchr::memchr;

use super::{api_validation, static_pod, user_schema};
use crate::diagnostics::{Condition, Rule, Violation, ViolationSink, message, user_key, user_value};
use crate::extract::Manifest;
use crate::rules::{NonObjectContext, ObjectContext};
use crate::text::{MappedText, Span, find_line_range};
use crate::yaml::{Document, Node, ParseErrorKind};

pub const RULE: Rule = Rule::new("smart-quotes");

const DOUBLE_QUOTES: [char; 4] = ['“', '”', '„', '‟'];
const SINGLE_QUOTES: [char; 4] = ['‘', '’', '‚', '‛'];
/// The first UTF-8 byte of every curly quote.
const FIRST_BYTE: u8 = 0xE2;

/// Curly quotes are not YAML quotes, so the enclosed text may cause a syntax error.
pub fn check_document(document: &Document, source: &MappedText, violations: &mut ViolationSink) {
    let text = source.text();
    for error in document.errors.iter().filter(|error| matches!(error.kind, ParseErrorKind::Syntax(_))) {
        let line = find_line_range(text, error.span.start());
        let source_text = text[line.clone()].trim_end();
        let value = source_text.trim_start().strip_prefix("- ").filter(|item| item.starts_with(is_quote));
        let value = value.or_else(|| Some(source_text.split_once(": ")?.1)).unwrap_or_default().trim_start();
        let span = Span::new(line.start + source_text.len() - value.len(), line.start + source_text.len());
        if span.start() <= error.span.start() && strip_curly_quotes(value).is_some() {
            let violation =
                violations.report(RULE, span, "curly quotes are not YAML quotes, so the document does not parse");
            violation.effects.push(error.span);
            add_straight_quote_fix(violation.help("use straight quotes"), value);
        }
    }
}

pub fn check_object(context: &ObjectContext, output: &mut ViolationSink) {
    let validate = |sink: &mut ViolationSink| {
        api_validation::check_object(context, sink);
        user_schema::check_object(context, sink);
        static_pod::check_object(context, sink);
    };
    check_manifest(context.manifest, &validate, output);
}

pub fn check_non_object(context: &NonObjectContext, output: &mut ViolationSink) {
    check_manifest(context.manifest, &|sink| api_validation::check_non_object(context, sink), output);
}

/// `validate` reports the values that the cluster rejects. It is called only if a value has curly quotes.
fn check_manifest(manifest: &Manifest, validate: &dyn Fn(&mut ViolationSink), output: &mut ViolationSink) {
    let (text, root) = (manifest.source.text(), &manifest.root);
    let may_have_quotes =
        text.get(root.span.range()).is_some_and(|source_text| memchr(FIRST_BYTE, source_text.as_bytes()).is_some());
    if !may_have_quotes || !has_curly_scalar(root) {
        return;
    }
    let mut sink = ViolationSink::default();
    validate(&mut sink);
    let mut rejections = sink.into_violations();
    rejections.retain(|violation| violation.rule != Rule::ImmutableField);
    rejections.sort_by_key(|violation| (violation.span, !violation.is_certain()));
    let mut scanner = QuoteScanner { text, rejections, violations: Vec::new(), first_label_index: None };
    scanner.scan_children(root, false);
    if let Some(index) = scanner.first_label_index {
        let mut effects: Vec<_> = find_selector_mismatches(root.get("spec")).collect();
        scanner.collect_placement_spans(root, false, &mut effects);
        scanner.violations[index].effects.extend(effects);
    }
    scanner.violations.into_iter().for_each(|violation| _ = output.push(violation));
}

fn has_curly_scalar(node: &Node) -> bool {
    has_curly_delimiter(node.key)
        || node.as_text().is_some_and(has_curly_delimiter)
        || node.children().iter().any(has_curly_scalar)
}

/// Returns the spans of a workload's selector entries that would match its template labels with straight quotes.
fn find_selector_mismatches(spec: Node) -> impl Iterator<Item = Span> {
    let selector = spec.get("selector");
    let required_labels = selector.find_entry("matchLabels").copied().unwrap_or(selector);
    let labels = spec.get_path("template.metadata.labels").entries();
    labels.filter_map(move |label| {
        let (key, value) = (strip_curly_quotes(label.key), strip_curly_quotes(label.as_text()?));
        let entry = required_labels.find_entry(key.unwrap_or(label.key)).filter(|_| key.or(value).is_some())?;
        (entry.as_text() == value.or(label.as_text())).then_some(entry.span)
    })
}

struct QuoteScanner<'s> {
    text: &'s str,
    /// Sorted by span, and then certain ones first.
    rejections: Vec<Violation>,
    violations: Vec<Violation>,
    /// The index of the first violation in a label, a selector or a toleration.
    first_label_index: Option<usize>,
}

impl QuoteScanner<'_> {
    /// `must_match` is true inside labels, selectors and tolerations.
    fn scan_children(&mut self, parent: &Node, must_match: bool) {
        for node in parent.children() {
            let key_violation = self.check_scalar(node.key_span, node.key, must_match, true);
            let value_must_match = must_match || is_label_matching_field(node);
            let value_violation =
                node.as_text().and_then(|value| self.check_scalar(node.span, value, must_match, false));
            for (violation, is_key) in [(key_violation, true), (value_violation, false)] {
                let Some(mut violation) = violation else { continue };
                // The parent map lacks the intended key, or its labels no longer match their selector.
                violation.effects.extend((is_key || must_match).then(|| parent.primary_span()));
                self.first_label_index = self.first_label_index.or(must_match.then_some(self.violations.len()));
                self.violations.push(violation);
            }
            // A CRD schema contains free text and arbitrary property names.
            if node.key != "openAPIV3Schema" {
                self.scan_children(node, value_must_match);
            }
        }
    }

    fn check_scalar(&self, span: Span, value: &str, must_match: bool, is_key: bool) -> Option<Violation> {
        if !has_curly_delimiter(value) {
            return None;
        }
        let (source_text, rejection) = (self.text.get(span.range()).unwrap_or_default(), self.find_rejection(span));
        // Inside YAML quotes or a sentence, curly quotes may be intentional.
        let is_enclosed = strip_curly_quotes(value).is_some();
        let is_unterminated = value.strip_prefix(DOUBLE_QUOTES).is_some_and(|rest| !rest.contains(is_quote));
        let is_intended_as_quoting = source_text == value && (is_enclosed || is_unterminated);
        let is_ineffective = must_match || rejection.is_some();
        if !(is_intended_as_quoting || is_enclosed && is_ineffective) {
            return None;
        }
        let consequence = match rejection {
            Some(_) => ", which is rejected",
            None if must_match => ", which matches nothing",
            None => "",
        };
        let received = if is_key { user_key(value) } else { user_value(value) };
        let message = message!("curly quotes are not YAML quotes: the cluster receives {}{}", received, consequence);
        let mut violation = Violation { effects: vec![span], ..Violation::new(RULE, span, message) };
        violation.help(if is_intended_as_quoting { "use straight quotes" } else { "remove the curly quotes" });
        violation.related = rejection.map(|rejection| rejection.related.clone()).unwrap_or_default();
        violation.conditions = match rejection {
            _ if must_match => Vec::new(),
            Some(rejection) => rejection.conditions.clone(),
            None => {
                vec![Condition::assume("the value is valid, and is wrong only if the quotes were meant as YAML syntax")]
            }
        };
        if is_intended_as_quoting && violation.is_certain() {
            add_straight_quote_fix(&mut violation, source_text);
        }
        Some(violation)
    }

    fn find_rejection(&self, span: Span) -> Option<&Violation> {
        let index = self.rejections.partition_point(|violation| violation.span < span);
        self.rejections.get(index).filter(|violation| violation.span == span)
    }

    /// Appends the spans of the valid scheduling constraints under `node`, where a mismatch with a node is reported.
    fn collect_placement_spans(&self, node: &Node, is_in_placement: bool, spans: &mut Vec<Span>) {
        let is_in_placement = is_in_placement || matches!(node.key, "tolerations" | "nodeSelector" | "affinity");
        spans.extend(Some(node.primary_span()).filter(|span| is_in_placement && self.find_rejection(*span).is_none()));
        node.children().iter().for_each(|child| self.collect_placement_spans(child, is_in_placement, spans));
    }
}

fn is_label_matching_field(node: &Node) -> bool {
    let has_matching_key = matches!(node.key, "labels" | "commonLabels" | "podLabels" | "selector" | "tolerations")
        || node.key.ends_with("Selector")
        || matches!(node.key, "matchLabels" | "matchExpressions" | "matchFields");
    has_matching_key && node.as_text().is_none()
}

/// Adds a fix if replacing the quotes preserves the content of `source_text`.
fn add_straight_quote_fix(violation: &mut Violation, source_text: &str) {
    let Some(inner) = strip_curly_quotes(source_text) else { return };
    let is_double = source_text.starts_with(DOUBLE_QUOTES) || source_text.starts_with('"');
    let quote = if is_double && !inner.contains('\\') { '"' } else { '\'' };
    if inner.contains(quote) {
        return;
    }
    let (start, end) = (violation.span.start(), violation.span.end());
    for (offset, character) in
        [source_text.char_indices().next(), source_text.char_indices().next_back()].into_iter().flatten()
    {
        if character != quote {
            violation.fix(Span::new(start + offset, end.min(start + offset + character.len_utf8())), quote);
        }
    }
}

/// Returns the text between a pair of quotes, if at least one of them is curly.
fn strip_curly_quotes(text: &str) -> Option<&str> {
    let strip_pair = |curly: [char; 4], straight: char| {
        let is_delimiter = move |character| character == straight || curly.contains(&character);
        text.strip_prefix(is_delimiter)?.strip_suffix(is_delimiter).filter(|inner| !inner.contains(curly))
    };
    strip_pair(DOUBLE_QUOTES, '"')
        .or_else(|| strip_pair(SINGLE_QUOTES, '\''))
        .filter(|inner| inner.len() + 2 < text.len())
}

fn has_curly_delimiter(text: &str) -> bool {
    text.starts_with(is_curly) || text.ends_with(is_curly)
}

fn is_curly(character: char) -> bool {
    DOUBLE_QUOTES.contains(&character) || SINGLE_QUOTES.contains(&character)
}

fn is_quote(character: char) -> bool {
    is_curly(character) || matches!(character, '"' | '\'')
}
