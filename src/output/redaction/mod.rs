//! Keeps credentials out of everything that is printed.
//!
//! The keys and values of a file are classified by their position and form. Snippets and diffs copy only public ones.
//! A message is redacted by replacing its typed arguments, according to the entry that it is about.

mod classify;
mod inputs;
mod outline;
mod scanner;

pub use inputs::SecretInputs;
pub use outline::Outline;
pub use scanner::EntryKind;

use crate::diagnostics::credentials::{MASK, contains_credential, is_credential_key};
use crate::diagnostics::{Argument, Finding, Message, ObjectName, Rule};
use crate::extract::{self, Input, Manifest, ManifestContext, Visitor};
use crate::index::Repository;
use crate::text::{MappedText, Span};
use crate::vfs::{File, Language};
use crate::yaml::Document;
use classify::{Usage, is_public_field, is_structural_key};

/// Deeper ancestors are not consulted, which bounds the time for each finding.
const MAX_DEPTH: usize = 64;

/// The classified text of one file.
#[derive(Default)]
pub struct Redactor<'t> {
    text: &'t str,
    /// The YAML in the file, including embedded documents.
    manifests: Outline,
    /// The lines of a file in another language, for locations outside of its manifests.
    code: Outline,
    has_parse_error: bool,
}

/// What may be printed about one location.
pub struct Redaction<'r> {
    pub text: &'r str,
    pub outline: &'r Outline,
    /// The index of the entry at the location.
    pub entry: Option<usize>,
    /// The location is in source code, outside of any manifest.
    pub is_in_code: bool,
    /// The value at the location is secret for a reason that the outline does not show.
    masks_own_value: bool,
    /// A message may quote a credential, so it keeps only the values that the snippet shows.
    masks_values: bool,
    /// The same, for keys and names.
    masks_keys: bool,
    is_near_credential: bool,
}

impl<'t> Redactor<'t> {
    pub fn new(repository: Repository, file: &File, text: &'t str, inputs: &SecretInputs) -> Self {
        let usage = inputs.get_usage(&file.path);
        let is_yaml = matches!(file.language, None | Some(Language::Yaml | Language::Jinja));
        let mut redactor = Self { text, ..Self::default() };
        let outline = if is_yaml { &mut redactor.manifests } else { &mut redactor.code };
        for document in scanner::split_documents(text) {
            outline.add_document(&MappedText::from_source(text), document, usage);
        }
        let input = Input { is_referenced: true, ..Input::new(repository.files, repository.config, file, text) };
        extract::visit_manifests(&input, &mut DocumentCollector { redactor: &mut redactor, usage, is_yaml });
        redactor.manifests.finish();
        redactor.code.finish();
        redactor
    }

    /// Returns true if any byte of `span` is secret.
    pub fn is_secret(&self, span: Span) -> bool {
        self.manifests.is_secret(span) || self.code.is_secret(span)
    }

    /// Returns true if `span` is near a credential in a file whose structure is unreliable.
    pub fn may_be_misplaced_secret(&self, span: Span) -> bool {
        self.has_parse_error && self.locate_span(span).is_near_credential
    }

    pub fn locate_span(&self, span: Span) -> Redaction<'_> {
        let is_in_code = self.manifests.find_entry(self.text, span.start()).is_none();
        let outline = if is_in_code { &self.code } else { &self.manifests };
        let entry = outline.find_entry(self.text, span.start());
        let source = entry.map(|index| outline.get(index));
        let masks_keys = source.is_some_and(|source| {
            let is_misplaced_value = source.entry.kind == EntryKind::Text && outline.is_secret(source.entry.value);
            source.secrecy.is_in_secret || is_misplaced_value || outline.is_secret(source.entry.key)
        });
        let has_credential =
            source.is_some_and(|source| source.secrecy.has_credential || outline.is_secret(source.entry.span()));
        Redaction {
            text: self.text,
            outline,
            entry,
            is_in_code,
            masks_own_value: false,
            masks_values: masks_keys || has_credential || outline.is_secret(span),
            masks_keys,
            is_near_credential: source.is_some_and(|source| source.is_near_credential),
        }
    }

    /// Like [`Self::locate_span`], but also considers the rule and the object of `finding`, which may be rendered
    /// from text that is not evidently secret.
    pub fn locate_finding(&self, finding: &Finding) -> Redaction<'_> {
        let mut redaction = self.locate_span(finding.violation.span);
        let (rule, field) = (&finding.violation.rule, finding.field.as_deref().unwrap_or_default());
        // A syntax error makes the structure unreliable, so the line may belong to any credential near it.
        let is_syntax_error = matches!(rule.id(), "yaml-syntax" | "yaml-tab" | "ignored-content");
        let is_secret_data = finding.object.as_ref().is_some_and(|object| object.kind == "Secret")
            && !field.is_empty()
            && !field.trim_start_matches("metadata.").split(['.', '[']).next().is_some_and(is_public_field);
        let is_index = |character: char| character.is_ascii_digit() || matches!(character, '[' | ']');
        let last_segment = field.rsplit('.').next().unwrap_or_default();
        let key = if last_segment.ends_with(']') { last_segment.trim_end_matches(is_index) } else { last_segment };
        let is_rendered_variable = !finding.builds.is_empty()
            && field.contains("env[")
            && key == "value"
            && redaction.get_own_key() != Some(key);
        let is_credential_field = is_credential_key(key) && redaction.get_own_key() != Some(key);

        redaction.masks_own_value = (is_syntax_error && redaction.is_near_credential)
            || is_secret_data
            || is_rendered_variable
            || is_credential_field;
        redaction.masks_keys |= is_secret_data;
        // The previous value of a public field, such as a Secret's `type`, is public too.
        redaction.masks_values &=
            *rule != Rule::ImmutableField || !is_public_field(field) || self.is_secret(finding.violation.span);
        // A policy's message can quote any field of the object.
        redaction.masks_values |=
            redaction.masks_own_value || (matches!(rule, Rule::Policy(_)) && redaction.is_near_credential);
        redaction
    }
}

impl Redaction<'_> {
    /// Returns true if the snippet may show `value`, which is at the location or below it.
    pub fn is_public_value(&self, value: Span) -> bool {
        !self.masks_own_value && !self.outline.is_secret(value)
    }

    pub fn redact_message(&self, message: &Message) -> Message {
        message.redact(&|argument| match argument {
            Argument::UserValue(value) => contains_credential(value) || (self.masks_values && !self.is_shown(value)),
            Argument::UserKey(key) => self.redact_field(key) != *key,
            _ => false,
        })
    }

    /// Replaces the rest of the field path `field` with [`MASK`], from the first key that may be secret content.
    pub fn redact_field(&self, field: &str) -> String {
        let is_public = |segment: &&str| {
            let key = segment.split(['.', '[', ']']).next().unwrap_or_default();
            let is_shown = || self.iter_public_text().any(|text| text.split('.').any(|part| part == key));
            let is_joined_line = self.is_near_credential && segment.contains([' ', '\t', '=']);
            !contains_credential(segment)
                && !is_joined_line
                && (!self.masks_keys || is_structural_key(key) || is_shown())
        };
        let public_prefix: String = field.split_inclusive('.').take_while(is_public).collect();
        if public_prefix.len() == field.len() { public_prefix } else { public_prefix + MASK }
    }

    /// Returns `None` if the object is itself secret content, such as a manifest in a Secret's `stringData`.
    pub fn redact_object(&self, object: &ObjectName) -> Option<ObjectName> {
        let is_content = self.masks_keys
            && object.kind != "Secret"
            && self.entry.is_some_and(|index| self.outline.get(index).secrecy.is_secret_content);
        // A misindented line continues the preceding scalar.
        let redact_name = |name: &String| {
            let is_folded = self.is_near_credential && name.contains(char::is_whitespace) && !name.contains("{{");
            if is_folded || contains_credential(name) { MASK.to_owned() } else { name.clone() }
        };
        (!is_content).then(|| ObjectName {
            api_version: redact_name(&object.api_version),
            kind: redact_name(&object.kind),
            namespace: object.namespace.as_ref().map(redact_name),
            name: object.name.as_ref().map(redact_name),
        })
    }

    fn is_shown(&self, value: &str) -> bool {
        self.iter_public_text().any(|text| text == value)
    }

    /// Yields the value at the location, its key and its parent keys, as far as they are public.
    fn iter_public_text(&self) -> impl Iterator<Item = &str> {
        let own_entry = self.entry.map(|index| self.outline.get(index).entry);
        let value = own_entry.filter(|entry| self.is_public_value(entry.value)).map(|entry| entry.get_value(self.text));
        let lineage = self.entry.into_iter().flat_map(|index| self.outline.iter_lineage(index)).take(MAX_DEPTH);
        let public_keys =
            lineage.map(|index| self.outline.get(index).entry).filter(|entry| !self.outline.is_secret(entry.key));
        value.into_iter().chain(public_keys.map(|entry| entry.get_name(self.text)))
    }

    fn get_own_key(&self) -> Option<&str> {
        Some(self.outline.get(self.entry?).entry.get_name(self.text))
    }
}

struct DocumentCollector<'c, 't> {
    redactor: &'c mut Redactor<'t>,
    usage: Usage<'c>,
    is_yaml: bool,
}

impl Visitor for DocumentCollector<'_, '_> {
    fn visit_document(&mut self, document: &Document, mapped_text: &MappedText, _: &ManifestContext) {
        self.redactor.has_parse_error |= !document.errors.is_empty();
        let is_scanned = self.is_yaml && mapped_text.map_span(Span::NONE) == Span::NONE;
        if !is_scanned {
            self.redactor.manifests.add_document(mapped_text, document.span.range(), self.usage);
        }
    }

    fn visit_manifest(&mut self, _: &Manifest) {}
}
