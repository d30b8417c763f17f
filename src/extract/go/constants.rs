//! Multiline string constants that a file concatenates with other strings, as in `header + body`.

use rustc_hash::FxHashMap;

use super::lexer::{TokenKind, TokenStream};

/// Limits on constant expansion. Uses beyond these limits have unknown values.
const MAX_USES: usize = 1024;
const MAX_BYTES: usize = 4 << 20;

/// Maps the token of each constant in a concatenation to the token of its literal.
#[derive(Default)]
pub struct Constants(FxHashMap<usize, usize>);

impl Constants {
    pub fn from_tokens(code: &TokenStream) -> Self {
        let is_concatenated = |token_index: usize| {
            code.text_before(token_index, 1) == "+"
                || (code.text(token_index + 1) == "+" && code.text_before(token_index, 1) != ".")
        };
        let uses = code.indexes().filter(|&token_index| is_multiline_constant(code, token_index)).flat_map(|literal| {
            code.find_occurrences(code.text_before(literal, 2)).iter().map(move |&token_index| (token_index, literal))
        });
        let mut total_bytes = 0;
        let uses_within_budget =
            uses.take(MAX_USES).filter(|&(token_index, _)| is_concatenated(token_index)).take_while(|&(_, literal)| {
                total_bytes += code.text(literal).len();
                total_bytes < MAX_BYTES
            });
        let resolves_to_literal = |&(token_index, literal): &(usize, usize)| {
            code.find_local_declaration(token_index)
                .or_else(|| code.find_global_declaration(code.text(token_index)))
                .is_some_and(|declaration| declaration.initializer.is_some_and(|tokens| tokens.start == literal))
        };
        Self(uses_within_budget.filter(resolves_to_literal).collect())
    }

    /// Returns the literal that the constant at `token_index` refers to, or `token_index` for any other token.
    pub fn resolve(&self, token_index: usize) -> usize {
        self.0.get(&token_index).copied().unwrap_or(token_index)
    }
}

/// Returns whether the token is a multiline string and the entire value of `const name = ...`.
fn is_multiline_constant(code: &TokenStream, token_index: usize) -> bool {
    let is_declared = || {
        code.text_before(token_index, 3) == "const"
            || code.enclosing_bracket(token_index).is_some_and(|open| code.text_before(open, 1) == "const")
    };
    code.has_kind(token_index, TokenKind::String)
        && code.text_before(token_index, 1) == "="
        && code.text(token_index + 1) != "+"
        && is_declared()
        && code.text(token_index).contains('\n')
}
