//! Parses the expressions within an action.

use super::lexer::{Lexeme, Token};
use super::scope::Scope;
use super::syntax::{ParseResult, TemplateParseError};
use crate::limits;
use crate::text::Span;

const KEYWORDS: [&str; 10] = ["block", "break", "continue", "define", "else", "end", "if", "range", "template", "with"];

/// Other languages' keywords, and `.Values` without its dot. Rejected although a program could define such functions.
const KNOWN_TYPOS: [&str; 8] = ["Values", "elif", "elseif", "elsif", "endfor", "endif", "endrange", "endwith"];

#[derive(Debug, Default)]
pub struct Pipeline<'t> {
    /// The variables that receive the pipeline's value.
    pub variables: Vec<&'t str>,
    /// True if `variables` are assigned with `=`, false if they are declared with `:=`.
    pub is_assignment: bool,
    /// Each command is a function with its arguments or a single value, and is never empty.
    pub commands: Vec<Vec<Operand<'t>>>,
}

#[derive(Debug)]
pub struct Operand<'t> {
    pub term: Term<'t>,
    /// The field chain applied to `term`, such as `.spec.name`.
    pub fields: String,
}

#[derive(Debug)]
pub enum Term<'t> {
    Dot,
    Variable(&'t str),
    Function(&'t str),
    Constant(&'t str),
    String(String),
    Group(Pipeline<'t>),
}

impl<'t> From<Term<'t>> for Operand<'t> {
    fn from(term: Term<'t>) -> Self {
        Self { term, fields: String::new() }
    }
}

/// Parses the tokens of one action.
pub struct PipelineParser<'r, 't> {
    pub rest: &'r [Lexeme<'t>],
    pub action_span: Span,
    pub scope: &'r mut Scope<'t, ()>,
}

impl<'t> PipelineParser<'_, 't> {
    fn peek(&self) -> Option<&Token<'t>> {
        self.rest.first().map(|lexeme| &lexeme.token)
    }

    pub fn consume_token(&mut self, token: &Token) -> bool {
        let is_next = self.peek() == Some(token);
        self.rest = &self.rest[usize::from(is_next)..];
        is_next
    }

    fn error_at_next_token(&self, reason: &'static str) -> TemplateParseError {
        TemplateParseError::new(self.rest.first().map_or(self.action_span, |lexeme| lexeme.span), reason)
    }

    pub fn expect_end(&self) -> ParseResult<()> {
        if self.rest.is_empty() { Ok(()) } else { Err(self.error_at_next_token("unexpected token; expected `}}`")) }
    }

    pub fn parse_template_name(&mut self) -> ParseResult<String> {
        let [Lexeme { token: Token::String(name), .. }, rest @ ..] = self.rest else {
            return Err(self.error_at_next_token("expected a quoted template name"));
        };
        self.rest = rest;
        Ok(name.clone())
    }

    /// Parses a pipeline that extends to the end of the action.
    pub fn parse_to_end(&mut self, is_range: bool) -> ParseResult<Pipeline<'t>> {
        let pipeline = self.parse_pipeline(is_range, 0)?;
        self.expect_end().map(|()| pipeline)
    }

    fn parse_pipeline(&mut self, is_range: bool, depth: usize) -> ParseResult<Pipeline<'t>> {
        if depth > limits::NESTING.max {
            return Err(TemplateParseError::nesting_limit_exceeded(self.action_span));
        }
        let mut pipeline = Pipeline::default();
        while let [
            Lexeme { token: Token::Variable(name), .. },
            Lexeme { token: Token::Punctuation(punctuation), .. },
            rest @ ..,
        ] = self.rest
            && matches!(*punctuation, ":=" | "=" | ",")
        {
            if *punctuation == "," && (!is_range || !pipeline.variables.is_empty()) {
                return Err(self.error_at_next_token("too many declarations; only `range` declares two variables"));
            }
            self.scope.declare(name, ());
            pipeline.variables.push(name);
            (self.rest, pipeline.is_assignment) = (rest, *punctuation == "=");
            if *punctuation != "," {
                break;
            }
        }
        while !matches!(self.peek(), None | Some(Token::Punctuation(")"))) {
            let is_value = matches!(self.peek(), Some(Token::Constant(_) | Token::String(_) | Token::Field(".")));
            if is_value && !pipeline.commands.is_empty() {
                return Err(
                    self.error_at_next_token("non executable command in pipeline; expected a function after `|`")
                );
            }
            pipeline.commands.push(self.parse_command(depth)?);
        }
        if pipeline.commands.is_empty() { Err(self.error_at_next_token("missing value")) } else { Ok(pipeline) }
    }

    fn parse_command(&mut self, depth: usize) -> ParseResult<Vec<Operand<'t>>> {
        let mut operands = vec![self.parse_operand(depth)?];
        while !self.consume_token(&Token::Punctuation("|")) {
            match self.rest.first() {
                None | Some(Lexeme { token: Token::Punctuation(")"), .. }) => break,
                Some(next) if next.follows_space => operands.push(self.parse_operand(depth)?),
                Some(_) => {
                    return Err(self.error_at_next_token("unexpected token in operand; expected a space, `|` or `)`"));
                }
            }
        }
        Ok(operands)
    }

    fn parse_operand(&mut self, depth: usize) -> ParseResult<Operand<'t>> {
        let [first, rest @ ..] = self.rest else { return Err(self.error_at_next_token("missing value")) };
        self.rest = rest;
        let mut operand = Operand::from(match &first.token {
            Token::Field(_) => Term::Dot,
            Token::Variable(name) if self.scope.get(name).is_some() => Term::Variable(name),
            Token::Variable(_) => {
                return Err(TemplateParseError::new(first.span, TemplateParseError::UNDEFINED_VARIABLE));
            }
            Token::Identifier(name) if KNOWN_TYPOS.contains(name) => {
                return Err(TemplateParseError::new(first.span, "function not defined"));
            }
            Token::Identifier(name) if !KEYWORDS.contains(name) => Term::Function(name),
            Token::Identifier(_) => return Err(TemplateParseError::new(first.span, "unexpected keyword")),
            Token::Constant(text) => Term::Constant(text),
            Token::String(text) => Term::String(text.clone()),
            Token::Punctuation("(") => {
                let group = self.parse_pipeline(false, depth + 1)?;
                if !self.consume_token(&Token::Punctuation(")")) {
                    return Err(TemplateParseError::new(first.span, "unclosed left paren"));
                }
                Term::Group(group)
            }
            Token::Punctuation(_) => {
                return Err(TemplateParseError::new(first.span, "unexpected token; expected a value"));
            }
        });
        match first.token {
            Token::Field(".") | Token::Constant(_) | Token::String(_) => return Ok(operand),
            Token::Field(name) => operand.fields.push_str(name),
            _ => {}
        }
        while let [Lexeme { token: Token::Field(name), follows_space: false, .. }, rest @ ..] = self.rest
            && *name != "."
        {
            operand.fields.push_str(name);
            self.rest = rest;
        }
        Ok(operand)
    }
}
