//! Resolves identifiers in a token stream, for the tracing of strings. Unlike the parser, it accepts any text.

use std::ops::Range;

use super::lexer::TokenStream;

/// The maximum number of tokens in a statement or signature, and of occurrences tried per name.
const MAX_SEARCH_TOKENS: usize = 256;

pub struct Declaration {
    /// The tokens of the value, if only this name is declared with it.
    pub initializer: Option<Range<usize>>,
}

/// The opening brackets of a function.
pub struct Function {
    pub parameters: usize,
    pub body: usize,
}

impl<'c> TokenStream<'c> {
    /// Resolves the name at `token_index` to a variable, constant or parameter of the enclosing functions.
    pub fn find_local_declaration(&self, token_index: usize) -> Option<Declaration> {
        let occurrences = self.find_occurrences(self.text(token_index));
        let preceding = &occurrences[..occurrences.partition_point(|&occurrence| occurrence < token_index)];
        let encloses_use = |block: usize| (block..self.matching_bracket(block)).contains(&token_index);
        preceding.iter().rev().take(MAX_SEARCH_TOKENS).find_map(|&name| {
            let open = self.enclosing_bracket(name).filter(|_| self.text_before(name, 1) != ".")?;
            match self.parse_declaration(name) {
                Some(declaration) => {
                    let block = if self.follows_keyword(open) { self.enclosing_bracket(open)? } else { open };
                    (encloses_use(block) && self.find_statement_end(name) <= token_index).then_some(declaration)
                }
                None => (self.is_parameter_list(open) && encloses_use(self.find_function_body(open)?))
                    .then_some(Declaration { initializer: None }),
            }
        })
    }

    /// Returns the package-level variable or constant `name`, if this file declares it.
    pub fn find_global_declaration(&self, name: &str) -> Option<Declaration> {
        let is_global = |&token_index: &usize| {
            self.enclosing_bracket(token_index)
                .is_none_or(|open| self.text(open) == "(" && self.enclosing_bracket(open).is_none())
        };
        let mut candidates = self.find_occurrences(name).iter().copied().filter(is_global).take(MAX_SEARCH_TOKENS);
        candidates.find_map(|token_index| self.parse_declaration(token_index))
    }

    /// Parses the `var`, `const` or `:=` that declares the token `name`.
    fn parse_declaration(&self, name: usize) -> Option<Declaration> {
        let is_in_group =
            self.starts_line(name) && self.enclosing_bracket(name).is_some_and(|open| self.follows_keyword(open));
        let operator = (name + 1..).step_by(2).take(8).find(|&next| self.text(next) != ",")?;
        let has_own_value = matches!(self.text(name + 1), "=" | ":=") && self.text_before(name, 1) != ",";
        (self.follows_keyword(name) || is_in_group || self.text(operator) == ":=")
            .then(|| Declaration { initializer: has_own_value.then(|| name + 2..self.find_statement_end(name)) })
    }

    fn follows_keyword(&self, token_index: usize) -> bool {
        matches!(self.text_before(token_index, 1), "var" | "const")
    }

    /// Returns whether the bracket `open` starts a receiver, parameters or results.
    fn is_parameter_list(&self, open: usize) -> bool {
        let preceding = std::iter::successors(Some(open), |&token_index| {
            Some(self.matching_bracket(token_index.checked_sub(1)?)).filter(|&before| before < token_index)
        });
        self.text(open) == "(" && preceding.take(5).any(|before| self.text(before) == "func")
    }

    /// Returns the first function or method called `name` that this file declares.
    pub fn find_function(&self, name: &str) -> Option<Function> {
        self.find_occurrences(name).iter().find_map(|&token_index| self.parse_function(token_index))
    }

    fn parse_function(&self, name: usize) -> Option<Function> {
        let keyword_end = if self.text_before(name, 1) == ")" { self.matching_bracket(name - 1) } else { name };
        if self.enclosing_bracket(name).is_some()
            || self.text_before(keyword_end, 1) != "func"
            || self.text(name + 1) != "("
        {
            return None;
        }
        Some(Function { parameters: name + 1, body: self.find_function_body(name + 1)? })
    }

    /// Returns the name of the function whose body contains `token_index`.
    pub fn find_enclosing_function(&self, token_index: usize) -> Option<&'c str> {
        let body = self.enclosing_brackets(token_index).last()?;
        let mut signature = (0..body).rev().take(MAX_SEARCH_TOKENS);
        signature
            .find(|&name| self.parse_function(name).is_some_and(|function| function.body == body))
            .map(|token_index| self.text(token_index))
    }

    /// Returns the opening brace of the block that follows the signature at `open`.
    fn find_function_body(&self, open: usize) -> Option<usize> {
        let is_body = |&token_index: &usize| {
            self.text(token_index) == "{" && !matches!(self.text_before(token_index, 1), "interface" | "struct")
        };
        self.iter_top_level(open..self.find_statement_end(open)).find(is_body)
    }

    /// Returns the token after the statement that contains `token_index`.
    fn find_statement_end(&self, token_index: usize) -> usize {
        let limit = self.enclosing_bracket(token_index).map_or(self.indexes().end, |open| self.matching_bracket(open));
        let starts_statement =
            |&next: &usize| self.starts_line(next) && !matches!(self.text_before(next, 1), "," | "." | "=" | ":=");
        self.iter_top_level(self.next_sibling(token_index)..limit)
            .take(MAX_SEARCH_TOKENS)
            .find(starts_statement)
            .unwrap_or(limit)
            .max(token_index + 1)
    }
}
