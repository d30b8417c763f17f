//! Finds template lines where a misspelled key or an invalid tab can be injected. Shares no code with kubevet's parser.

/// Maps with user-defined keys, in which no key is a misspelling.
const FREE_FORM_MAPS: [&str; 12] = [
    "labels",
    "annotations",
    "matchLabels",
    "selector",
    "nodeSelector",
    "data",
    "stringData",
    "limits",
    "requests",
    "properties",
    "hard",
    "parameters",
];

/// In a CRD's schema, the API server ignores unknown keys anywhere below these.
const UNVALIDATED_SCHEMA_KEYS: [&str; 2] = ["items", "additionalProperties"];

/// A line that starts with a key, outside any block scalar and any template action.
pub struct InjectionSite {
    pub line: usize,
    /// Pairs of a byte offset and a character that causes an error when inserted there.
    insertions: Vec<(usize, char)>,
}

pub fn find_sites(text: &str) -> impl Iterator<Item = InjectionSite> {
    let (mut next_offset, mut block_indent, mut closing_delimiter, mut parents) =
        (0, None, None::<&str>, Vec::<(usize, &str)>::new());
    text.split_inclusive('\n').zip(1..).filter_map(move |(line_text, line)| {
        let start = next_offset;
        next_offset += line_text.len();
        let starts_in_action = closing_delimiter.is_some();
        closing_delimiter = match closing_delimiter {
            Some(delimiter) => (!line_text.contains(delimiter)).then_some(delimiter),
            None if line_text.rfind("{{") <= line_text.rfind("}}") => None,
            None => Some(if line_text.contains("/*") { "*/" } else { "}}" }),
        };
        let content = line_text.trim_start_matches([' ', '-']);
        let (column, indentation) = (line_text.len() - content.len(), line_text.len() - line_text.trim_start().len());
        if starts_in_action || block_indent.is_some_and(|block_indent| indentation > block_indent) {
            return None;
        }
        if content.starts_with(['|', '>']) {
            block_indent = Some(indentation);
        }
        let is_key = |key: &str| key.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c));
        let (key, value) =
            content.split_once(':').filter(|(key, value)| is_key(key) && value.starts_with([' ', '\r', '\n']))?;
        block_indent = value.trim_start().starts_with(['|', '>']).then_some(column);
        parents.retain(|(parent, _)| *parent < column);
        let misspelling = has_fixed_fields(&parents).then_some((start + column + key.len(), 'x'));
        let tab = (!text[..start].trim_end().ends_with("-}}")).then_some((start, '\t'));
        parents.push((column, key));
        Some(InjectionSite { line, insertions: misspelling.into_iter().chain(tab).collect() })
            .filter(|site| !site.insertions.is_empty())
    })
}

fn has_fixed_fields(parents: &[(usize, &str)]) -> bool {
    let mut in_schema = parents.iter().map(|(_, key)| key).skip_while(|key| **key != "openAPIV3Schema");
    parents.last().is_none_or(|(_, key)| !FREE_FORM_MAPS.contains(key))
        && !in_schema.any(|key| UNVALIDATED_SCHEMA_KEYS.contains(key))
}

impl InjectionSite {
    /// Inserts one random error into `text`. Returns the name of the error and the modified text.
    pub fn inject_error(&self, text: &str, rng: &mut fastrand::Rng) -> (&'static str, String) {
        let (offset, character) = self.insertions[rng.usize(..self.insertions.len())];
        (
            if character == '\t' { "a tab" } else { "a misspelled key" },
            format!("{}{character}{}", &text[..offset], &text[offset..]),
        )
    }
}
