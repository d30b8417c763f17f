//! The transformations that a program, in any language, applies to a string before using it.

use super::extractor::{EmbeddingContext, Extractor};
use super::splice::{self, Replacement};
use super::{DataFormat, Evidence, data, format, is_patch_name};
use crate::text::MappedText;

/// Substrings of the names of functions that remove indentation, and of those that expand tabs to spaces.
const DEDENT_KEYWORDS: [&str; 6] = ["dedent", "undent", "outdent", "margin", "cleandoc", "longdesc"];
const EXPAND_TABS_KEYWORDS: [&str; 5] = ["untab", "detab", "tabs", "tabto", "tab2"];
const MAX_REPLACEMENTS: usize = 32;

/// The union of the transformations of all uses, so a violation is reported only if no use fixes it.
#[derive(Default)]
pub struct StringTransforms {
    pub trims_start: bool,
    pub trims_end: bool,
    pub dedents: bool,
    /// Dedenting removes a number of characters, whether they are tabs or spaces.
    pub dedents_by_count: bool,
    pub expands_tabs: bool,
    /// `$name` is substituted.
    pub expands_variables: bool,
    /// More text may be appended.
    pub is_continued: bool,
    /// The evidence that the text is not a complete object.
    pub evidence: Option<Evidence>,
    /// A variable, a function or a command that handles the text is named like a patch.
    pub has_patch_name: bool,
    /// The formats that the variables, keys and functions that handle the text are named after.
    pub mentioned_formats: Vec<DataFormat>,
    /// Pairs of search string and replacement. An unknown replacement is `None`.
    pub replacements: Vec<(String, Option<String>)>,
    /// The paths that the text may be written to.
    pub destinations: Vec<String>,
}

impl StringTransforms {
    /// Infers transformations from the `name` of a function whose body is unavailable.
    pub fn infer_from_function(&mut self, name: &str) {
        self.infer_from_name(name);
        let name = name.to_ascii_lowercase().replace('_', "");
        let has_any = |keywords: &[&str]| keywords.iter().any(|keyword| name.contains(keyword));
        self.dedents |= has_any(&DEDENT_KEYWORDS) || (name.contains("indent") && name != "indent");
        self.expands_tabs |= has_any(&EXPAND_TABS_KEYWORDS);
        self.expands_variables |= has_any(&["expandenv", "envsubst", "substitute"]);
    }

    /// Infers `has_patch_name` from the `name` of a variable or file that contains the text.
    pub fn infer_from_name(&mut self, name: &str) {
        self.has_patch_name |= is_patch_name(name);
        self.mentioned_formats.extend(DataFormat::collect_mentioned(name));
    }

    /// Records `evidence` if `holds` is true.
    pub fn add_evidence(&mut self, holds: bool, evidence: Evidence) {
        self.evidence = self.evidence.into_iter().chain(holds.then_some(evidence)).min();
    }

    /// Applies the transformations to `text` and extracts manifests from the result.
    pub fn apply_and_extract(self, extractor: &mut Extractor, text: MappedText<'static>, context: &EmbeddingContext) {
        let text = self.apply(text);
        let mut context = context.clone().with_evidence(self.evidence);
        context.manifest_context.has_patch_name |= self.has_patch_name;
        let mut formats = self.mentioned_formats;
        formats.extend(self.destinations.iter().filter_map(|path| DataFormat::from_file_name(path)));
        data::extract_string(extractor, &text, &formats, &context);
        extractor.extract_embedded(&text, &context.with_destinations(self.destinations));
    }

    fn apply(&self, mut text: MappedText<'static>) -> MappedText<'static> {
        for (old, new) in self.replacements.iter().take(MAX_REPLACEMENTS) {
            // Only tab expansion is applied exactly; no other replacement may grow the text.
            let is_tab_expansion =
                |new: &&str| new.len() <= 8 && new.trim().is_empty() && old.contains('\t') && !new.contains('\t');
            text = match new.as_deref().filter(is_tab_expansion) {
                Some(new) => splice::replace_all(&text, old, Replacement::Text(new)),
                None if old == "\t" && new.is_none() => splice::replace_all(&text, old, Replacement::Text("  ")),
                None if old.trim().is_empty() => text,
                None => splice::replace_all(&text, old, Replacement::Placeholder),
            };
        }
        if self.expands_variables {
            text = format::mask_variables(&text);
        }
        if self.dedents {
            text = splice::dedent(&text, self.dedents_by_count);
        }
        if self.expands_tabs {
            text = splice::replace_all(&text, "\t", Replacement::Text("  "));
        }
        text = splice::trim_whitespace(&text, self.trims_start, self.trims_end);
        if self.is_continued { splice::append_placeholder(&text) } else { text }
    }
}
