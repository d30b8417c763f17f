//! Parses a Jinja template with minijinja, whose grammar is slightly smaller than that of Jinja2.

use std::ops::Range;

use minijinja::machinery::ast::Stmt;
use minijinja::machinery::{self, Token};
use minijinja::syntax::SyntaxConfig;

use crate::extract::splice::{self, Replacement};
use crate::limits::NESTING;
use crate::text::MappedText;

/// minijinja does not limit the depth of a chain of operators or of `elif`, so these limits bound the recursion.
const MAX_TAG_TOKENS: usize = 1024;
const MAX_ELIF_COUNT: usize = NESTING.max;
/// This is no violation, since the program may accept more than minijinja does.
const PARSE_ERROR: &str = "the Jinja template does not parse, or uses an extension";

/// Returns `source` in the form that [`parse_template`] accepts, or the reason why it cannot be parsed.
pub fn prepare_text(source: &MappedText, config: &SyntaxConfig) -> Result<MappedText<'static>, &'static str> {
    let (mut tag_tokens, mut elif_count, mut edits) = (Vec::new(), 0, Vec::new());
    for token in machinery::tokenize(source.text(), false, config.clone()) {
        match token.map_err(|_| PARSE_ERROR)? {
            (Token::VariableStart | Token::BlockStart | Token::TemplateData(_), _) => tag_tokens.clear(),
            (Token::BlockEnd, _) => {
                if let Some(Range { start, end }) = find_bare_tuple(&tag_tokens) {
                    edits.extend([(start..start, Replacement::Text("(")), (end..end, Replacement::Text(")"))]);
                }
            }
            token => {
                elif_count += usize::from(matches!(token.0, Token::Ident("elif")));
                tag_tokens.push(token);
            }
        }
        if tag_tokens.len() > MAX_TAG_TOKENS || elif_count > MAX_ELIF_COUNT {
            return Err("the Jinja template has a tag of over 1,024 tokens, or over 256 `elif` tags");
        }
    }
    Ok(splice::edit_all(source, edits))
}

/// Parses `text`, a result of [`prepare_text`].
pub fn parse_template(text: &str, config: SyntaxConfig) -> Result<Stmt<'_>, &'static str> {
    machinery::parse(text, "", config).map_err(|_| PARSE_ERROR)
}

/// Returns the range of `a, b` in the tag `for item in a, b`, which minijinja accepts only in parentheses.
fn find_bare_tuple(tag_tokens: &[(Token, machinery::Span)]) -> Option<Range<usize>> {
    let [(Token::Ident("for"), _), rest @ ..] = tag_tokens else { return None };
    let collection = &rest[rest.iter().position(|(token, _)| matches!(token, Token::Ident("in")))? + 1..];
    let (mut depth, mut has_comma, mut end) = (0, false, 0);
    for (token, span) in collection {
        match token {
            Token::ParenOpen | Token::BracketOpen | Token::BraceOpen => depth += 1,
            Token::ParenClose | Token::BracketClose | Token::BraceClose => depth -= 1,
            Token::Comma => has_comma |= depth == 0,
            Token::Ident("if" | "recursive") if depth == 0 => break,
            _ => {}
        }
        end = span.end_offset as usize;
    }
    has_comma.then(|| collection[0].1.start_offset as usize..end)
}
