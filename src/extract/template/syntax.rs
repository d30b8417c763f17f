//! Parses a Go template, and rejects the same input as Go's `text/template`.

use std::collections::BTreeMap;
use std::ops::Range;

use super::lexer::{self, Lexeme, Token, WHITESPACE};
use super::pipeline::{Pipeline, PipelineParser, Term};
use super::scope::Scope;
use crate::limits;
use crate::text::Span;

pub type ParseResult<T> = Result<T, TemplateParseError>;

#[derive(Clone, Copy, Debug)]
pub struct TemplateParseError {
    pub span: Span,
    pub reason: &'static str,
}

impl TemplateParseError {
    pub const UNDEFINED_VARIABLE: &str = "undefined variable";
    /// Each `else if` nests one level deeper. A chain that exceeds the nesting limit also has too many variants.
    pub const LONG_CHAIN: &str = limits::VARIANTS.description;

    pub fn new(span: Span, reason: &'static str) -> Self {
        Self { span, reason }
    }

    /// Creates the error for kubevet's nesting limit. Go has no such limit, so this is not a violation.
    pub fn nesting_limit_exceeded(span: Span) -> Self {
        Self::new(span, limits::NESTING.description)
    }
}

#[derive(Debug)]
pub struct Template<'t> {
    pub body: Vec<Item<'t>>,
    pub definitions: BTreeMap<String, Definition<'t>>,
    /// The names of the definitions without content, which another definition may replace.
    pub blank_definitions: Vec<String>,
    /// True if an action reads a field of the data, as in `.Image`.
    pub reads_data: bool,
}

#[derive(Debug)]
pub struct Definition<'t> {
    pub body: Vec<Item<'t>>,
    pub body_range: Range<usize>,
}

#[derive(Debug)]
pub enum Item<'t> {
    Text(Text),
    /// Includes `{{ template "name" . }}`, represented as a call of the function `template`.
    Action(Pipeline<'t>, Span),
    Control(Control<'t>),
    /// `break` or `continue`.
    LoopExit,
}

#[derive(Clone, Debug)]
pub struct Text {
    pub range: Range<usize>,
    /// The start offset before the preceding action's trim marker is applied.
    pub untrimmed_start: usize,
}

#[derive(Debug)]
pub struct Control<'t> {
    pub keyword: &'t str,
    pub pipeline: Pipeline<'t>,
    pub body: Vec<Item<'t>>,
    pub else_body: Vec<Item<'t>>,
    /// Span from the opening action to its `end`.
    pub span: Span,
}

/// The token that ends a sequence of items.
enum Terminator<'t> {
    EndOfInput,
    End(Span),
    /// Holds the tokens that follow `else`.
    Else(Span, Vec<Lexeme<'t>>),
}

struct Parser<'t> {
    text: &'t str,
    offset: usize,
    trims_next_text: bool,
    depth: usize,
    /// The part of `depth` that `else if` and `else with` contribute.
    chain_depth: usize,
    loop_depth: usize,
    scope: Scope<'t, ()>,
    template: Template<'t>,
}

pub fn parse(text: &str) -> ParseResult<Template<'_>> {
    let template =
        Template { body: Vec::new(), definitions: BTreeMap::new(), blank_definitions: Vec::new(), reads_data: false };
    let mut parser = Parser {
        text,
        offset: 0,
        trims_next_text: false,
        depth: 0,
        chain_depth: 0,
        loop_depth: 0,
        scope: Scope::new(()),
        template,
    };
    match parser.parse_items()? {
        (body, Terminator::EndOfInput) => Ok(Template { body, ..parser.template }),
        (_, Terminator::End(span)) => Err(TemplateParseError::new(span, "unexpected `end`")),
        (_, Terminator::Else(span, _)) => {
            Err(TemplateParseError::new(span, "unexpected `else` outside `if`, `with` or `range`"))
        }
    }
}

impl<'t> Parser<'t> {
    fn parse_items(&mut self) -> ParseResult<(Vec<Item<'t>>, Terminator<'t>)> {
        let mut items = Vec::new();
        loop {
            let open_offset = self.text[self.offset..].find("{{").map(|relative_offset| self.offset + relative_offset);
            items.extend(self.parse_text_until(open_offset).map(Item::Text));
            let Some(open_offset) = open_offset else { return Ok((items, Terminator::EndOfInput)) };
            let lexer::Action { span, lexemes, has_right_trim_marker: trims_after } =
                lexer::lex_action(self.text, open_offset)?;
            (self.offset, self.trims_next_text) = (span.end(), trims_after);
            let Some(mut lexemes) = lexemes else { continue };
            let is_field_access = |lexeme: &Lexeme| lexeme.span.len() > 1 && matches!(lexeme.token, Token::Field(_));
            let starts_operand =
                |index: usize| index == 0 || lexemes[index].follows_space || is_root_prefix(&lexemes[index - 1]);
            self.template.reads_data |=
                (0..lexemes.len()).any(|index| is_field_access(&lexemes[index]) && starts_operand(index));
            let keyword =
                if let Some(Token::Identifier(word)) = lexemes.first().map(|first| &first.token) { *word } else { "" };
            let rest = lexemes.get(1..).unwrap_or_default();
            match keyword {
                "end" => {
                    return self
                        .create_pipeline_parser(rest, span)
                        .expect_end()
                        .map(|()| (items, Terminator::End(span)));
                }
                "else" => return Ok((items, Terminator::Else(span, lexemes.split_off(1)))),
                "if" | "with" | "range" => items.push(self.parse_control(keyword, rest, span)?),
                "break" | "continue" if self.loop_depth > 0 => {
                    items.push(self.create_pipeline_parser(rest, span).expect_end().map(|()| Item::LoopExit)?)
                }
                "template" | "block" => items.push(self.parse_call(keyword, rest, span)?),
                "define" if self.depth == 0 => {
                    let mut pipeline_parser = self.create_pipeline_parser(rest, span);
                    let name = pipeline_parser.parse_template_name()?;
                    pipeline_parser.expect_end()?;
                    self.parse_definition(name, span)?;
                }
                _ => items.push(Item::Action(self.create_pipeline_parser(&lexemes, span).parse_to_end(false)?, span)),
            }
        }
    }

    fn parse_text_until(&self, open_offset: Option<usize>) -> Option<Text> {
        let mut text = &self.text[self.offset..open_offset.unwrap_or(self.text.len())];
        if open_offset.is_some_and(|open_offset| lexer::has_left_trim_marker(self.text, open_offset)) {
            text = text.trim_end_matches(WHITESPACE);
        }
        let end = self.offset + text.len();
        let start = if self.trims_next_text { end - text.trim_start_matches(WHITESPACE).len() } else { self.offset };
        (!text.is_empty()).then_some(Text { range: start..end, untrimmed_start: self.offset })
    }

    fn create_pipeline_parser<'r>(&'r mut self, rest: &'r [Lexeme<'t>], action_span: Span) -> PipelineParser<'r, 't> {
        PipelineParser { rest, action_span, scope: &mut self.scope }
    }

    fn parse_control(&mut self, keyword: &'t str, lexemes: &[Lexeme<'t>], span: Span) -> ParseResult<Item<'t>> {
        self.increment_depth(span)?;
        let (checkpoint, is_range) = (self.scope.checkpoint(), keyword == "range");
        let pipeline = self.create_pipeline_parser(lexemes, span).parse_to_end(is_range)?;
        self.loop_depth += usize::from(is_range);
        let (body, terminator) = self.parse_items()?;
        self.loop_depth -= usize::from(is_range);
        let else_body = match terminator {
            Terminator::Else(else_span, rest) => {
                let mut pipeline_parser = self.create_pipeline_parser(&rest, else_span);
                if !is_range && pipeline_parser.consume_token(&Token::Identifier(keyword)) {
                    self.chain_depth += 1;
                    let control = self.parse_control(keyword, &rest[1..], else_span)?;
                    self.chain_depth -= 1;
                    vec![control]
                } else {
                    pipeline_parser.expect_end()?;
                    self.parse_until_end(span)?.0
                }
            }
            terminator => expect_end_action(terminator, span).map(|_| Vec::new())?,
        };
        self.scope.restore_checkpoint(checkpoint);
        self.depth -= 1;
        Ok(Item::Control(Control { keyword, pipeline, body, else_body, span: Span::new(span.start(), self.offset) }))
    }

    fn parse_call(&mut self, keyword: &str, lexemes: &[Lexeme<'t>], span: Span) -> ParseResult<Item<'t>> {
        let mut pipeline_parser = self.create_pipeline_parser(lexemes, span);
        let name = pipeline_parser.parse_template_name()?;
        let mut command = vec![Term::Function("template").into(), Term::String(name.clone()).into()];
        if keyword == "block" || !pipeline_parser.rest.is_empty() {
            command.push(Term::Group(pipeline_parser.parse_to_end(false)?).into());
        }
        if keyword == "block" {
            self.parse_definition(name, span)?;
        }
        Ok(Item::Action(Pipeline { commands: vec![command], ..Pipeline::default() }, span))
    }

    fn parse_definition(&mut self, name: String, span: Span) -> ParseResult<()> {
        self.increment_depth(span)?;
        let outer = (std::mem::replace(&mut self.scope, Scope::new(())), std::mem::take(&mut self.loop_depth));
        let (body, end) = self.parse_until_end(span)?;
        (self.scope, self.loop_depth) = outer;
        self.depth -= 1;
        let is_blank =
            |item: &Item| matches!(item, Item::Text(text) if self.text[text.range.clone()].trim().is_empty());
        let definition = Definition { body_range: span.end()..end.start(), body };
        if definition.body.iter().all(is_blank) {
            self.template.blank_definitions.push(name);
        } else if self.template.definitions.insert(name, definition).is_some() {
            return Err(TemplateParseError::new(span, "multiple definition of template"));
        }
        Ok(())
    }

    fn parse_until_end(&mut self, opening_span: Span) -> ParseResult<(Vec<Item<'t>>, Span)> {
        let (items, terminator) = self.parse_items()?;
        Ok((items, expect_end_action(terminator, opening_span)?))
    }

    fn increment_depth(&mut self, span: Span) -> ParseResult<()> {
        self.depth += 1;
        match self.depth > limits::NESTING.max {
            true if self.chain_depth > 0 => Err(TemplateParseError::new(span, TemplateParseError::LONG_CHAIN)),
            true => Err(TemplateParseError::nesting_limit_exceeded(span)),
            false => Ok(()),
        }
    }
}

/// Returns true if a field directly after `lexeme` selects from the data, not from a variable or a function result.
fn is_root_prefix(lexeme: &Lexeme) -> bool {
    matches!(lexeme.token, Token::Variable("$") | Token::Punctuation("(" | "|"))
}

fn expect_end_action(terminator: Terminator, opening_span: Span) -> ParseResult<Span> {
    match terminator {
        Terminator::End(span) => Ok(span),
        Terminator::Else(span, _) => Err(TemplateParseError::new(span, "expected `end`; found `else`")),
        Terminator::EndOfInput => Err(TemplateParseError::new(opening_span, "unexpected EOF; this block has no `end`")),
    }
}
