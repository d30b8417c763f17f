//! The tokens that a repository's scripts and programs substitute, as in `sed s/NAMESPACE/shop/`.

use rustc_hash::FxHashSet;

use super::placeholders::{is_identifier_char, is_uppercase, iter_sentinel_tokens};
use super::scripts::may_run_commands;
use crate::extract::find_sed_patterns;
use crate::parallel;
use crate::vfs::{File, FileSet, Language};

pub fn has_substituted_token(files: &FileSet, text: &str) -> bool {
    #[derive(PartialEq, Eq, Hash)]
    struct TokensKey;
    iter_sentinel_tokens(text).any(|token| files.query(TokensKey, || collect_substituted_tokens(files)).contains(token))
}

/// Returns true if `line` has a substituted token with a delimiter that is not valid YAML, as in `{SUBNET}.53`.
pub fn has_delimited_token(files: &FileSet, line: &str) -> bool {
    let delimited = line.split(['{', '[', '%', '@', '*', '`']).skip(1);
    let mut tokens = delimited.filter_map(|rest| rest.split(|character| !is_identifier_char(character)).next());
    tokens.any(|token| has_substituted_token(files, token))
}

/// Returns true if `text` has an uppercase token that the instructions in a Markdown file mention.
pub fn has_mentioned_token(files: &FileSet, text: &str) -> bool {
    #[derive(PartialEq, Eq, Hash)]
    struct MentionsKey;
    let collect_mentions = || {
        let documents: Vec<_> = files.files_in_language(Language::Markdown).collect();
        let tokens = parallel::map(&documents, |file| scan_file(file, |text| vec![text]));
        tokens.into_iter().flatten().collect::<FxHashSet<_>>()
    };
    let mut tokens = iter_sentinel_tokens(text).filter(|token| is_uppercase(token) && token.contains('_'));
    tokens.any(|token| files.query(MentionsKey, collect_mentions).contains(token))
}

fn collect_substituted_tokens(files: &FileSet) -> FxHashSet<String> {
    let tokens_by_file = parallel::map(files.files(), |file| match file.language {
        _ if file.is_excluded => Vec::new(),
        Some(Language::Go | Language::Python | Language::Rust) => scan_file(file, find_replaced_literals),
        _ if may_run_commands(file) => scan_file(file, |text| find_sed_patterns(text).collect()),
        _ => Vec::new(),
    });
    tokens_by_file.into_iter().flatten().collect()
}

fn scan_file(file: &File, find_patterns: fn(&str) -> Vec<&str>) -> Vec<String> {
    find_patterns(&file.text().unwrap_or_default())
        .into_iter()
        .flat_map(iter_sentinel_tokens)
        .map(str::to_owned)
        .collect()
}

/// Returns the literals passed to a replace function. If `code` has such a call, also returns literals like
/// `SERVICE_PORT`, which may be passed to it through a constant or a map.
fn find_replaced_literals(code: &str) -> Vec<&str> {
    let has_replace_call = |line: &str| ["Replace", "replace("].iter().any(|name| line.contains(name));
    if !has_replace_call(code) {
        return Vec::new();
    }
    let is_sentinel =
        |literal: &&str| literal.contains('_') && is_uppercase(literal) && literal.chars().all(is_identifier_char);
    let may_be_replaced = |line: &str, literal: &&str| {
        has_replace_call(line) || (is_sentinel(literal) && !line.to_ascii_lowercase().contains("env"))
    };
    let line_literals =
        |line| str::split(line, ['"', '\'']).skip(1).step_by(2).filter(move |literal| may_be_replaced(line, literal));
    code.lines().flat_map(line_literals).collect()
}
