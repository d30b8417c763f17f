//! Parses statements.

use super::ast::*;
use super::expressions::parse_operator;
use super::parser::{ParseResult, Parser};
use super::scanner::TokenKind;

impl Parser<'_> {
    pub fn parse_block(&mut self) -> ParseResult<Block> {
        self.expect("{")?;
        let block = self.parse_statements()?;
        self.expect("}").map(|()| block)
    }

    /// Parses up to the end of the enclosing block or clause.
    fn parse_statements(&mut self) -> ParseResult<Block> {
        self.parse_enclosed(|parser| {
            let mut block = Vec::new();
            while !matches!(parser.text, "}" | "case" | "default") {
                if parser.token.kind == TokenKind::Word && parser.peek().text == ":" {
                    parser.advance();
                    parser.advance();
                } else if parser.accept_kind(TokenKind::Semicolon).is_none() {
                    parser.parse_statement(&mut block)?;
                    parser.expect_statement_end()?;
                }
            }
            Ok(block)
        })
    }

    fn parse_statement(&mut self, block: &mut Block) -> ParseResult<()> {
        let keyword = self.text;
        let statement = match keyword {
            "{" => Statement::Block(self.parse_block()?),
            "if" => self.parse_nested(Self::parse_if)?,
            "for" => self.parse_nested(Self::parse_for)?,
            "switch" => self.parse_nested(Self::parse_switch)?,
            "select" => self.parse_select()?,
            _ if self.accept("var") || self.accept("const") => {
                return self.parse_group(|parser| {
                    let (names, declared_type, values) = parser.parse_value_specification()?;
                    block.push(Statement::Define { names, declared_type, values });
                    Ok(())
                });
            }
            _ if self.accept("type") => return self.parse_group(|parser| parser.parse_type_declaration().map(drop)),
            _ if self.accept("go") || self.accept("defer") => Statement::Expression(self.parse_expression()?),
            _ if self.accept("return") => {
                Statement::Return(if self.is_at_statement_end() { Vec::new() } else { self.parse_expressions()? })
            }
            "break" | "continue" | "goto" | "fallthrough" => {
                self.advance();
                self.accept_kind(TokenKind::Word);
                match keyword {
                    "break" => Statement::Break,
                    "continue" => Statement::Continue,
                    _ => return Ok(()),
                }
            }
            _ => self.parse_simple_statement()?,
        };
        block.push(statement);
        Ok(())
    }

    /// Parses an expression, a send or an assignment, or the header of a `range` loop with an empty body.
    fn parse_simple_statement(&mut self) -> ParseResult<Statement> {
        if self.accept("range") {
            return Ok(Statement::Range { names: Vec::new(), subject: self.parse_expression()?, body: Vec::new() });
        }
        let mut targets = self.parse_expressions()?;
        let operator = self.text;
        if self.accept("++") || self.accept("--") {
            return Ok(Statement::Assign { targets, operator: Some(Operator::Other), values: Vec::new() });
        } else if self.accept("<-") {
            return Ok(Statement::Send(self.parse_expression()?));
        } else if self.token.kind != TokenKind::Punctuation || !operator.ends_with('=') {
            return Ok(Statement::Expression(targets.swap_remove(0)));
        }
        self.advance();
        let list_names = || targets.iter().map(|target| target.span).collect();
        if self.accept("range") {
            return Ok(Statement::Range { names: list_names(), subject: self.parse_expression()?, body: Vec::new() });
        }
        let values = self.parse_expressions()?;
        Ok(match &operator[..operator.len() - 1] {
            ":" => Statement::Define { names: list_names(), declared_type: None, values },
            "" => Statement::Assign { targets, operator: None, values },
            compound => Statement::Assign { targets, operator: Some(parse_operator(compound)), values },
        })
    }

    /// Parses the keyword and the semicolon-separated parts that precede a block.
    fn parse_header_parts(&mut self) -> ParseResult<Vec<Option<Statement>>> {
        self.advance();
        self.is_in_header = true;
        let mut parts = Vec::new();
        loop {
            let is_empty = self.text == "{" || self.token.kind == TokenKind::Semicolon;
            parts.push((!is_empty).then(|| self.parse_simple_statement()).transpose()?);
            if parts.len() == 3 || self.accept_kind(TokenKind::Semicolon).is_none() {
                return Ok(parts);
            }
        }
    }

    fn parse_if(&mut self) -> ParseResult<Statement> {
        let mut parts = self.parse_header_parts()?;
        let Some(Some(Statement::Expression(condition))) = parts.pop() else { return self.fail() };
        let then = self.parse_block()?;
        let otherwise = match self.accept("else") {
            true if self.text == "if" => vec![self.parse_nested(Self::parse_if)?],
            true => self.parse_block()?,
            false => Vec::new(),
        };
        Ok(prepend_initializer(parts.pop().flatten(), Statement::If { condition, then, otherwise }))
    }

    fn parse_for(&mut self) -> ParseResult<Statement> {
        let mut parts = self.parse_header_parts()?.into_iter();
        let (first, mut body) = (parts.next().flatten(), self.parse_block()?);
        if let Some(Statement::Range { names, subject, .. }) = first {
            return Ok(Statement::Range { names, subject, body });
        }
        body.extend(parts.nth(1).flatten());
        Ok(prepend_initializer(first, Statement::Loop(body)))
    }

    fn parse_switch(&mut self) -> ParseResult<Statement> {
        let mut parts = self.parse_header_parts()?;
        let (binding, subject) = match parts.pop().flatten() {
            Some(Statement::Define { names, mut values, .. }) => (names.first().copied(), values.pop()),
            Some(Statement::Expression(subject)) => (None, Some(subject)),
            Some(_) => return self.fail(),
            None => (None, None),
        };
        let clauses = self.parse_clauses(Self::parse_expressions)?;
        let clauses = clauses.into_iter().map(|(values, body)| Clause { values: values.unwrap_or_default(), body });
        Ok(prepend_initializer(
            parts.pop().flatten(),
            Statement::Switch { binding, subject, clauses: clauses.collect() },
        ))
    }

    fn parse_select(&mut self) -> ParseResult<Statement> {
        self.advance();
        let clauses = self.parse_clauses(Self::parse_simple_statement)?.into_iter();
        Ok(Statement::Select(clauses.map(|(operation, body)| operation.into_iter().chain(body).collect()).collect()))
    }

    /// Parses the block of a `switch` or a `select`. The head of the `default` clause is `None`.
    fn parse_clauses<T>(
        &mut self,
        parse_head: fn(&mut Self) -> ParseResult<T>,
    ) -> ParseResult<Vec<(Option<T>, Block)>> {
        self.expect("{")?;
        let mut clauses = Vec::new();
        while !self.accept("}") {
            let head = match self.accept("default") {
                true => None,
                false => Some(self.expect("case").and_then(|()| self.parse_enclosed(parse_head))?),
            };
            self.expect(":")?;
            clauses.push((head, self.parse_statements()?));
        }
        Ok(clauses)
    }
}

fn prepend_initializer(initializer: Option<Statement>, statement: Statement) -> Statement {
    match initializer {
        Some(initializer) => Statement::Block(vec![initializer, statement]),
        None => statement,
    }
}
