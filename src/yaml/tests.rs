//! Unit tests of the parser, and differential tests against `serde_yaml`, whose scanner also derives from libyaml.

use serde_json::{Value as Json, json};

use super::{Arena, ParseErrorKind, parse_documents};
use crate::limits;
use crate::text::placeholder;

fn parse_to_json(text: &str) -> Result<Json, ParseErrorKind> {
    let arena = Arena::new();
    let document = parse_documents(text, &arena).next().unwrap();
    let fatal_error = document.errors.iter().rev().find(|error| error.kind != ParseErrorKind::FoldingTab);
    fatal_error.map_or_else(|| Ok(document.root.unwrap().to_json()), |error| Err(error.kind))
}

/// Generates random documents in every style, with scalars that resolve identically in YAML 1.1 and 1.2.
struct DocumentGenerator {
    rng: fastrand::Rng,
    text: String,
    key_count: usize,
}

impl DocumentGenerator {
    fn from_seed(seed: u64) -> Self {
        let mut generator = Self { rng: fastrand::Rng::with_seed(seed), text: String::new(), key_count: 0 };
        generator.write_map(0, 0);
        generator
    }

    fn choose_random(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn generate_key(&mut self) -> String {
        self.key_count += 1;
        self.choose_random(&["key#", "\"key#\"", "'key #'", "a.b/c#"]).replace('#', &self.key_count.to_string())
    }

    fn write_map(&mut self, indent: usize, depth: usize) {
        for index in 0..self.rng.usize(1..4) {
            let (margin, key) = (if index == 0 && self.text.ends_with("- ") { 0 } else { indent }, self.generate_key());
            self.text += &format!("{:margin$}{key}:", "");
            self.write_value(indent, depth, true);
        }
    }

    fn write_list(&mut self, indent: usize, depth: usize) {
        for _ in 0..self.rng.usize(1..3) {
            self.text += &format!("{:indent$}-", "");
            if self.rng.bool() {
                self.text += " ";
                self.write_map(indent + 2, depth + 1);
            } else {
                self.write_value(indent, depth, false);
            }
        }
    }

    fn write_value(&mut self, indent: usize, depth: usize, in_map: bool) {
        let deeper = indent + self.rng.usize(1..4);
        let next_line = format!("\n{:deeper$}", "");
        match self.rng.u8(..if depth < 3 { 9 } else { 6 }) {
            0 => {
                let header = self.choose_random(&[" |", " |-", " |+", " >", " >-", " >+ # note"]);
                let lines = self.choose_random(&[
                    "first",
                    "first\ntwo",
                    "first\n  two\nthree",
                    "first\n\ntwo\n",
                    "# first\n- two: x",
                ]);
                self.text += &format!("{header}\n{lines}").replace('\n', &next_line);
            }
            1 => {
                let flow = self.choose_random(&[
                    "[]",
                    "[a, 'b',\n\"c\"]",
                    "{a: b,\nc: [d, e]}",
                    "[a: b, {c}]",
                    "[\nu://v:1, # note\nw\n]",
                ]);
                self.text += &format!(" {flow}").replace('\n', &next_line);
            }
            2 => {
                let folded = self.choose_random(&[
                    " first\ntwo",
                    "\nfirst",
                    " \"first \n\ntwo\\\nthree\"",
                    " 'it''s\nso'",
                    " first\n\n- two",
                ]);
                self.text += &folded.replace('\n', &next_line);
            }
            3..6 => {
                let scalar = self.choose_random(&[
                    "",
                    " word",
                    " two words",
                    " a:b#c",
                    " -x",
                    " 7",
                    " true",
                    " ~",
                    " \"\\t\\u00e9\"",
                    " é",
                    " &a x",
                ]);
                let end = self.choose_random(&["", "", " ", " # note", "\n", "\n# note"]);
                self.text += &format!("{scalar}{end}");
            }
            kind => {
                self.text += "\n";
                return match kind {
                    6 => self.write_map(deeper, depth + 1),
                    7 if in_map => self.write_list(indent, depth + 1),
                    _ => self.write_list(deeper, depth + 1),
                };
            }
        }
        self.text += "\n";
    }

    fn mutate_text(&mut self, insertions: &[&'static str]) {
        let start = self.text.floor_char_boundary(self.rng.usize(..=self.text.len()));
        let end = if self.rng.bool() { start } else { self.text.ceil_char_boundary(start + 1) };
        let insertion = self.choose_random(insertions);
        self.text.replace_range(start..end, insertion);
    }

    fn assert_matches_serde_yaml(&self) {
        let expected = serde_yaml::from_str::<serde_yaml::Value>(&self.text).ok().filter(has_string_keys);
        let expected = expected.map(|value| serde_json::to_value(value).unwrap());
        match parse_to_json(&self.text) {
            // The two parsers intentionally differ on non-string keys and on a second root.
            Ok(actual) if expected.is_none() && serde_yaml::from_str::<serde_yaml::Value>(&self.text).is_ok() => {
                assert!(!actual.is_null())
            }
            actual => assert_eq!(actual.ok(), expected, "{:?}", self.text),
        }
    }
}

fn has_string_keys(value: &serde_yaml::Value) -> bool {
    match value {
        serde_yaml::Value::Mapping(map) => map.iter().all(|(key, value)| key.is_string() && has_string_keys(value)),
        serde_yaml::Value::Sequence(items) => items.iter().all(has_string_keys),
        _ => true,
    }
}

fn get_seeds() -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(3000, |count| count.parse().unwrap())
}

#[test]
fn valid_documents_match_serde_yaml() {
    for mut generator in get_seeds().map(DocumentGenerator::from_seed) {
        assert!(parse_to_json(&generator.text).is_ok(), "{:?}", generator.text);
        generator.assert_matches_serde_yaml();
        generator.text = generator.text.replace('\n', "\r\n");
        generator.assert_matches_serde_yaml();
    }
}

#[test]
fn random_tab_insertion_matches_serde_yaml() {
    for mut generator in get_seeds().map(DocumentGenerator::from_seed) {
        generator.mutate_text(&["\t"]);
        generator.assert_matches_serde_yaml();
    }
}

#[test]
fn random_mutation_matches_serde_yaml() {
    for mut generator in get_seeds().map(DocumentGenerator::from_seed) {
        generator.mutate_text(&["", " ", "\n", ": ", "- ", "\"", "'", " #", "]", "{", ",", "|", "*", "\\"]);
        // Unlike Kubernetes' scanner, `serde_yaml` rejects `\'`, and a colon before a bracket or a comma.
        if !["\\'", ":,", ":]", ":{", ":[", ":}"].iter().any(|pair| generator.text.contains(pair)) {
            generator.assert_matches_serde_yaml();
        }
    }
}

#[test]
fn scalars_resolve_to_yaml_1_1_types() {
    let parse_list = |text: &str| parse_to_json(&format!("[{text}]")).unwrap();
    assert_eq!(
        parse_list("y, N, on, 09, 0o14, 010, 1e3, 1_000, -0x10, .5"),
        json!([true, false, true, 9, 12, 8, 1000, 1000, -16, 0.5])
    );
    assert_eq!(
        parse_list("22:22, 2027-01-05, yEs, 1.2.3, +, 1e999, !!str 1"),
        json!(["22:22", "2027-01-05", "yEs", "1.2.3", "+", "1e999", "1"])
    );
    assert_eq!(parse_to_json("on: a\n010: b").unwrap(), json!({"true": "a", "8": "b"}));
}

#[test]
fn merge_key_overrides_preceding_keys() {
    let merged = parse_to_json("a: &a {x: 1, z: 1}\nb: {x: 2, <<: *a, z: 2}\nc: {<<: [{x: 3}, *a]}").unwrap();
    assert_eq!((&merged["b"], &merged["c"]), (&json!({"x": 1, "z": 2}), &json!({"x": 3, "z": 1})));
}

#[test]
fn parsing_continues_after_invalid_document() {
    let arena = Arena::new();
    let roots: Vec<_> =
        parse_documents("a: [\n---\nb: 1\n", &arena).map(|document| document.root.map(|root| root.to_json())).collect();
    assert_eq!(roots, [None, Some(json!({"b": 1}))]);
}

#[test]
fn placeholder_line_opens_extendable_collections() {
    let mut placeholder = String::new();
    placeholder::push(&mut placeholder, "%s");
    let (text, arena) = (format!("a:\n  b:\n    c: 1\n  {placeholder}\nd:\n  {placeholder}\ne:\n- 1\n"), Arena::new());
    let root = parse_documents(&text, &arena).next().unwrap().root.unwrap();
    assert!(
        root.get_path("a.other").is_unknown() && root.get_path("a.b.other").is_unknown() && root.get("d").is_unknown()
    );
    assert!(root.get("other").is_null() && !root.get("e").has_placeholders());
    assert_eq!(root.get_path("a.b.c").as_int(), Some(1));
}

#[test]
fn input_exceeding_limit_is_rejected() {
    assert_eq!(parse_to_json(&"[".repeat(100_000)), Err(ParseErrorKind::LimitExceeded(limits::NESTING)));
    let alias_bomb: String = (1..30).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1)).collect();
    assert_eq!(
        parse_to_json(&format!("a0: &a0 x\n{alias_bomb}")),
        Err(ParseErrorKind::LimitExceeded(limits::ALIAS_EXPANSION))
    );
    let large_alias = format!("a: &a {}\nb: [{}]", "x".repeat(500_000), "*a,".repeat(20_000));
    assert_eq!(parse_to_json(&large_alias), Err(ParseErrorKind::LimitExceeded(limits::ALIAS_EXPANSION)));
    let deep_alias = format!("a: &a {0}{1}\nb: {0}*a{1}", "[".repeat(200), "]".repeat(200));
    assert_eq!(parse_to_json(&deep_alias), Err(ParseErrorKind::LimitExceeded(limits::NESTING)));
}

#[test]
fn spans_do_not_split_unicode_line_breaks() {
    for text in ["...\nlost\u{2028}more", "a: 1 # note\u{2029}b: |\u{85}  c\u{2028}", "...\u{2028}lost"] {
        let arena = Arena::new();
        let document = parse_documents(text, &arena).next().unwrap();
        let error_spans = document.errors.iter().map(|error| error.span);
        let spans: Vec<_> = error_spans.chain(document.comments).chain(document.root.map(|root| root.span)).collect();
        assert!(spans.len() > 1 && spans.iter().all(|span| text.get(span.range()).is_some()), "{text:?}");
    }
}
