//! Decides which keys and values of a scanned document are secret.

use rustc_hash::{FxHashMap, FxHashSet};

use super::scanner::{Entry, EntryKind};
use crate::diagnostics::credentials::{contains_credential, is_credential_flag, is_credential_key, is_reference_key};

/// The fields of a Secret, a generator or a patch whose values are public. Annotations are not: kubectl copies the
/// whole object into one.
const PUBLIC_FIELDS: &str = "apiVersion kind type immutable name generateName namespace labels resourceVersion \
    uid creationTimestamp ownerReferences finalizers group version apiGroup files envs env behavior path op";
/// The other keys of those objects. A key from a fixed vocabulary reveals nothing.
const STRUCTURAL_KEYS: &str = "metadata annotations data stringData secretGenerator literals patch target value";
const SECRET_KINDS: [&str; 4] = ["Secret", "Secrets", "SecretList", "SecretGenerator"];

/// What other files reveal about the file of a document.
#[derive(Clone, Copy)]
pub struct Usage<'u> {
    /// The file is the input of a `secretGenerator`, or a patch that targets a Secret.
    pub is_secret_input: bool,
    /// The keys of the chart values that a template puts into a Secret.
    pub secret_value_keys: &'u FxHashSet<String>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Secrecy {
    /// The key is part of a secret value, such as a file in `stringData`.
    pub is_key_secret: bool,
    pub is_value_secret: bool,
    /// The entry is part of a Secret, of its generator or of a patch for it.
    pub is_in_secret: bool,
    /// The value of the entry or of a descendant is secret, or stands for a credential that is defined elsewhere.
    pub has_credential: bool,
    /// The entry is within a secret value that spans several lines, or within a file that feeds a Secret.
    pub is_secret_content: bool,
    /// The entry is at or below a credential's key.
    is_in_credential: bool,
    /// The entry is within a scalar that spans several lines.
    is_in_scalar: bool,
}

pub fn is_public_field(key: &str) -> bool {
    PUBLIC_FIELDS.split(' ').any(|field| field == key)
}

pub fn is_structural_key(key: &str) -> bool {
    is_public_field(key) || STRUCTURAL_KEYS.split(' ').any(|structural| structural.eq_ignore_ascii_case(key))
}

/// Returns the secrecy of each of `entries`, which are those of one document.
pub fn classify_entries(text: &str, entries: &[Entry], usage: Usage) -> Vec<Secrecy> {
    let fields = entries.iter().enumerate().map(|(index, entry)| ((entry.parent, entry.get_name(text)), index));
    let classifier = Classifier { text, entries, usage, fields: fields.collect() };
    let mut secrecies = classifier.classify_by_position();
    if secrecies.iter().any(|secrecy| secrecy.has_credential) {
        classifier.mask_possible_copies(&mut secrecies);
    }
    for (index, entry) in entries.iter().enumerate().rev().filter(|(_, entry)| entry.kind != EntryKind::Comment) {
        if let Some(parent) = entry.parent {
            secrecies[parent].has_credential |= secrecies[index].has_credential;
        }
    }
    secrecies
}

/// The entry whose children are the fields of a map, or `None` for the root.
type MapIndex = Option<usize>;

struct Classifier<'c> {
    text: &'c str,
    entries: &'c [Entry],
    usage: Usage<'c>,
    fields: FxHashMap<(MapIndex, &'c str), usize>,
}

impl<'c> Classifier<'c> {
    fn classify_by_position(&self) -> Vec<Secrecy> {
        let mut secrecies: Vec<Secrecy> = Vec::with_capacity(self.entries.len());
        let (mut follows_secret_scalar, mut is_in_pem, mut is_in_values) =
            (false, false, self.get_field(None, "kind").is_none());
        let mut previous = Secrecy::default();
        for ((index, entry), is_in_secret) in self.entries.iter().enumerate().zip(self.find_secret_entries()) {
            let (name, value) = (self.get_name(index), self.get_value(index));
            let parent = entry.parent.map(|parent| secrecies[parent]).unwrap_or_default();
            let is_in_secret = is_in_secret || self.usage.is_secret_input;
            let is_in_scalar = parent.is_in_scalar || entry.parent.is_some_and(|parent| self.has_scalar(parent));
            let is_secret_content =
                self.usage.is_secret_input || (is_in_scalar && (parent.is_value_secret || parent.is_in_credential));
            is_in_values |= matches!(name, "values" | "valuesObject" | "valuesInline");
            is_in_pem |= value.contains("-----BEGIN ");

            let is_in_credential = is_secret_content
                || is_credential_key(name)
                || (is_in_values && self.usage.secret_value_keys.contains(name))
                || self.is_named_credential(index)
                || (parent.is_in_credential && !is_reference_key(name))
                || (entry.kind == EntryKind::Text && previous.is_in_credential);
            let is_secret = is_secret_content
                || (is_in_credential && !matches!(value, "true" | "false" | "null"))
                || is_in_pem
                || (is_in_secret && !self.is_public_in_secret(index))
                || (entry.kind == EntryKind::Text
                    && (previous.is_value_secret || is_credential_key(value.split(' ').next().unwrap_or_default())))
                || contains_credential(value);
            let is_value_secret = is_secret && !entry.value.is_empty();

            let is_data_key = entry.parent.is_some_and(|parent| matches!(self.get_name(parent), "data" | "stringData"));
            let is_content_key = is_secret_content
                || is_in_pem
                || parent.is_key_secret
                || (is_in_secret && !is_data_key && (follows_secret_scalar || self.is_below_data_key(index)))
                || contains_credential(name);
            let is_key_secret = entry.kind == EntryKind::Field && is_content_key && !is_structural_key(name);
            let is_reference = (value.contains("{{") || value.contains('$')) && is_credential_key(value);
            let has_credential = is_value_secret || is_reference || self.names_credential(index);

            let secrecy = Secrecy {
                is_key_secret,
                is_value_secret,
                is_in_secret,
                has_credential,
                is_secret_content,
                is_in_credential,
                is_in_scalar,
            };
            secrecies.push(secrecy);
            is_in_pem &= !value.contains("-----END ") && !value.contains("\\n");
            follows_secret_scalar =
                is_in_secret && (follows_secret_scalar || (is_value_secret && is_block_header(value)));
            if entry.kind != EntryKind::Comment {
                previous = secrecy;
            }
        }
        secrecies
    }

    /// Masks what may repeat a credential of the document: comments, anchored values, and lines that were joined.
    fn mask_possible_copies(&self, secrecies: &mut [Secrecy]) {
        for (index, (entry, secrecy)) in self.entries.iter().zip(secrecies).enumerate() {
            let value = self.get_value(index);
            secrecy.is_key_secret |= self.get_name(index).contains([' ', '\t', '=']);
            secrecy.is_value_secret |= match entry.kind {
                EntryKind::Comment => !value.contains("kubevet:"),
                _ => value.starts_with('&') && value.contains(' '),
            };
        }
    }

    /// Returns for each entry whether it belongs to a Secret, a generator or a patch for a Secret.
    ///
    /// A Secret extends to the next object, and not only over its children, because its content may be misindented.
    fn find_secret_entries(&self) -> Vec<bool> {
        let secret_maps: FxHashSet<_> =
            (0..self.entries.len()).filter_map(|index| self.find_secret_map(index)).collect();
        if secret_maps.contains(&None) {
            return vec![true; self.entries.len()];
        }
        let (mut depths, mut is_in_subtree) = (Vec::<usize>::new(), Vec::<bool>::new());
        let mut secret_depth: Option<usize> = None;
        let classify_entry = |(index, entry): (usize, &Entry)| {
            let depth = entry.parent.map_or(0, |parent| depths[parent] + 1);
            let is_object =
                self.get_field(Some(index), "kind").is_some() && self.get_field(Some(index), "apiVersion").is_some();
            secret_depth = secret_depth.filter(|&secret_depth| !is_object || depth > secret_depth);
            let is_in_parent = entry.parent.is_some_and(|parent| is_in_subtree[parent]);
            let is_in_secret = is_in_parent || secret_depth.is_some();
            // Without these fields it is a fragment, such as the template of an ExternalSecret, and ends with its children.
            let has_field = |name| self.get_field(Some(index), name).is_some();
            let is_secret_map = secret_maps.contains(&Some(index));
            if is_secret_map && (has_field("apiVersion") || has_field("kind") && has_field("metadata")) {
                secret_depth = secret_depth.or(Some(depth));
            }
            let target = self.get_field(Some(index), "target");
            let targets_secret =
                target.is_some() && self.get_field(target, "kind").is_some_and(|kind| self.is_secret_kind(kind));
            depths.push(depth);
            is_in_subtree.push(
                is_in_parent || is_secret_map || targets_secret || is_similar(self.get_name(index), "secretGenerator"),
            );
            is_in_secret
        };
        self.entries.iter().enumerate().map(classify_entry).collect()
    }

    /// Returns the map that the entry at `index` identifies as a Secret, as opposed to a reference to one.
    fn find_secret_map(&self, index: usize) -> Option<MapIndex> {
        let map = self.entries[index].parent;
        let get_field = |name| self.get_field(map, name);
        let is_secret = match self.get_name(index) {
            "stringData" => true,
            "kind" => {
                let is_target = map.is_some_and(|map| self.get_name(map) == "target");
                let is_reference = get_field("name").is_some() && get_field("data").or(get_field("metadata")).is_none();
                self.is_secret_kind(index) && (map.is_none() || !is_target && !is_reference)
            }
            // Of the core kinds, only a ConfigMap and a Secret have `data`.
            "data" => {
                let is_opaque = get_field("type").is_some_and(|field| self.get_value(field) == "Opaque");
                let is_object = map.is_none() || get_field("metadata").is_some() || is_opaque;
                let has_group = get_field("apiVersion").is_some_and(|field| self.get_value(field).contains('/'));
                let is_config_map =
                    get_field("kind").is_some_and(|field| is_similar(self.get_value(field), "ConfigMap"));
                is_object && !has_group && !is_config_map
            }
            _ => false,
        };
        let is_schema = map.is_some_and(|map| self.get_name(map) == "properties");
        (is_secret && !is_schema).then_some(map)
    }

    fn is_secret_kind(&self, kind_index: usize) -> bool {
        let mut words = self.get_value(kind_index).split(|character: char| !character.is_ascii_alphabetic());
        words.any(|word| SECRET_KINDS.iter().any(|kind| is_similar(word, kind)))
    }

    fn is_public_in_secret(&self, index: usize) -> bool {
        let (entry, value) = (&self.entries[index], self.get_value(index));
        let parent_name = entry.parent.map_or("", |parent| self.get_name(parent));
        let is_public_position = match entry.kind {
            EntryKind::Field if parent_name == "labels" => true,
            EntryKind::Field => {
                is_public_field(self.get_name(index)) && matches!(parent_name, "" | "metadata" | "target")
            }
            EntryKind::Item => is_public_field(parent_name),
            EntryKind::Text | EntryKind::Comment => false,
        };
        is_public_position && !value.contains([' ', '\t', '='])
    }

    fn is_below_data_key(&self, index: usize) -> bool {
        let grandparent = self.entries[index].parent.and_then(|parent| self.entries[parent].parent);
        grandparent.is_some_and(|grandparent| matches!(self.get_name(grandparent), "data" | "stringData"))
    }

    /// Returns true if another entry identifies this one as a credential: the `name` of an environment variable, the
    /// `path` of a JSON patch operation, or the preceding flag.
    fn is_named_credential(&self, index: usize) -> bool {
        let (entry, previous) = (&self.entries[index], index.checked_sub(1));
        match entry.kind {
            EntryKind::Field if is_similar(self.get_name(index), "value") || self.get_name(index) == "default" => {
                let mut siblings = ["name", "key", "path"]
                    .into_iter()
                    .filter_map(|name| self.get_field(entry.parent, name))
                    .peekable();
                let list = entry.parent.and_then(|item| self.entries[item].parent);
                let is_unnamed_variable =
                    siblings.peek().is_none() && list.is_some_and(|list| self.get_name(list) == "env");
                let neighbors = previous.into_iter().chain((index + 1..self.entries.len()).take(1));
                is_unnamed_variable || siblings.chain(neighbors).any(|other| self.names_credential(other))
            }
            EntryKind::Item => previous.is_some_and(|previous| is_credential_flag(self.get_value(previous))),
            EntryKind::Text => previous.is_some_and(|previous| self.names_credential(previous)),
            _ => false,
        }
    }

    /// Returns true if the entry at `index` states that the `value` beside it is a credential.
    fn names_credential(&self, index: usize) -> bool {
        let (map, value) = (self.entries[index].parent, self.get_value(index));
        match self.get_name(index) {
            "name" | "key" => {
                let is_item = map.is_some_and(|map| self.entries[map].kind == EntryKind::Item);
                let is_reference = self.get_field(map, "valueFrom").is_some() && self.get_field(map, "value").is_none();
                is_item && !is_reference && is_credential_key(value)
            }
            "path" if value.starts_with('/') => {
                let is_data = matches!(value.split('/').nth(1), Some("data" | "stringData"));
                let is_variable = value.contains("/env/") && value.ends_with("/value");
                is_data || is_variable || (self.get_field(map, "op").is_some() && is_credential_key(value))
            }
            _ => false,
        }
    }

    /// Returns true if the children of the entry at `index` continue its scalar.
    fn has_scalar(&self, index: usize) -> bool {
        self.get_value(index).split_whitespace().any(|word| !word.starts_with(['&', '!']))
    }

    fn get_field(&self, map: MapIndex, name: &str) -> Option<usize> {
        self.fields.get(&(map, name)).copied()
    }

    fn get_name(&self, index: usize) -> &'c str {
        self.entries[index].get_name(self.text)
    }

    fn get_value(&self, index: usize) -> &'c str {
        self.entries[index].get_value(self.text)
    }
}

fn is_block_header(value: &str) -> bool {
    value.starts_with(['|', '>'])
}

/// A typo in a key or a kind does not make the values public.
fn is_similar(word: &str, expected: &str) -> bool {
    word.len().abs_diff(expected.len()) <= 1
        && (word.eq_ignore_ascii_case(expected) || strsim::osa_distance(word, expected) <= 1)
}
