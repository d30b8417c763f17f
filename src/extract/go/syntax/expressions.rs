//! Parses expressions and types.

use super::ast::*;
use super::parser::{ParseResult, Parser};
use super::scanner::TokenKind;
use crate::text::Span;

impl Parser<'_> {
    pub fn parse_expressions(&mut self) -> ParseResult<Vec<Expression>> {
        let mut expressions = vec![self.parse_expression()?];
        while self.accept(",") {
            expressions.push(self.parse_expression()?);
        }
        Ok(expressions)
    }

    pub fn parse_expression(&mut self) -> ParseResult<Expression> {
        self.parse_binary(1)
    }

    pub fn finish_expression(&self, start: Span, kind: ExpressionKind) -> Expression {
        Expression { span: self.span_from(start), kind }
    }

    fn parse_binary(&mut self, min_precedence: u8) -> ParseResult<Expression> {
        let mut left = self.parse_nested(Self::parse_unary)?;
        while let precedence = get_precedence(self.text)
            && precedence >= min_precedence
        {
            let mut operands = Vec::new();
            while get_precedence(self.text) == precedence {
                let operator = parse_operator(self.text);
                self.advance();
                operands.push((operator, self.parse_binary(precedence + 1)?));
            }
            left = self.finish_expression(left.span, ExpressionKind::Binary(left.into(), operands));
        }
        Ok(left)
    }

    fn parse_unary(&mut self) -> ParseResult<Expression> {
        if !matches!(self.text, "&" | "*" | "!" | "-" | "+" | "^" | "<-") {
            return self.parse_postfix();
        }
        let (operator, start) = (parse_operator(self.text), self.advance());
        let operand = self.parse_nested(Self::parse_unary)?;
        Ok(self.finish_expression(start, ExpressionKind::Unary(operator, operand.into())))
    }

    fn parse_postfix(&mut self) -> ParseResult<Expression> {
        let start = self.token.span;
        let mut operand = self.parse_operand()?;
        loop {
            let kind = match self.text {
                "." => self.parse_selector(operand)?,
                "(" => self.parse_call(operand)?,
                "[" => self.parse_enclosed(|parser| parser.parse_index(operand))?,
                "{" if self.is_literal_type(&operand) => {
                    ExpressionKind::Composite(Some(operand.into()), self.parse_elements()?)
                }
                _ => return Ok(operand),
            };
            operand = self.finish_expression(start, kind);
            self.increase_depth()?;
        }
    }

    fn parse_operand(&mut self) -> ParseResult<Expression> {
        let start = self.token.span;
        let kind = match (self.token.kind, self.text) {
            (_, "(") => {
                self.advance();
                let inner = self.parse_enclosed(Self::parse_expression)?;
                return self.expect(")").map(|()| inner);
            }
            (_, "func") => return self.parse_function_literal(),
            (_, "[" | "map" | "struct" | "chan" | "interface") => return self.parse_type(),
            (TokenKind::Word, _) => ExpressionKind::Name,
            (TokenKind::String, _) => ExpressionKind::String,
            (TokenKind::Number, _) => ExpressionKind::Number,
            _ => return self.fail(),
        };
        self.advance();
        Ok(Expression { span: start, kind })
    }

    fn parse_function_literal(&mut self) -> ParseResult<Expression> {
        let start = self.advance();
        let mut function = self.parse_signature()?;
        if self.text != "{" {
            return Ok(self.finish_expression(start, ExpressionKind::OpaqueType));
        }
        let body_start = self.token.span;
        function.body = Ok(self.parse_block()?).into();
        function.body_span = self.span_from(body_start);
        Ok(self.finish_expression(start, ExpressionKind::Function(function.into())))
    }

    fn parse_selector(&mut self, operand: Expression) -> ParseResult<ExpressionKind> {
        self.advance();
        if !self.accept("(") {
            return Ok(ExpressionKind::Selector(operand.into(), self.expect_kind(TokenKind::Word)?));
        }
        let asserted_type = if self.accept("type") { None } else { Some(self.parse_type()?.into()) };
        self.expect(")")?;
        Ok(ExpressionKind::Assertion(operand.into(), asserted_type))
    }

    fn parse_call(&mut self, callee: Expression) -> ParseResult<ExpressionKind> {
        self.advance();
        let mut is_spread = false;
        let arguments = self.parse_items(")", |parser| {
            let argument = parser.parse_expression();
            is_spread = parser.accept("...");
            argument
        })?;
        Ok(ExpressionKind::Call(Call { callee, arguments, is_spread }.into()))
    }

    fn parse_index(&mut self, operand: Expression) -> ParseResult<ExpressionKind> {
        self.advance();
        let (mut first, mut is_slice) = (None, false);
        while !self.accept("]") {
            if self.accept(":") {
                is_slice = true;
            } else if !self.accept(",") {
                first.get_or_insert(self.parse_expression()?);
            }
        }
        Ok(match first.filter(|_| !is_slice) {
            Some(index) => ExpressionKind::Index(operand.into(), index.into()),
            None => ExpressionKind::Slice(operand.into()),
        })
    }

    fn is_literal_type(&self, expression: &Expression) -> bool {
        match expression.kind {
            ExpressionKind::Name | ExpressionKind::Selector(..) | ExpressionKind::Index(..) => !self.is_in_header,
            ExpressionKind::ListType(_) | ExpressionKind::MapType(_) | ExpressionKind::StructType(_) => true,
            _ => false,
        }
    }

    fn parse_elements(&mut self) -> ParseResult<Vec<Element>> {
        let parse_value = |parser: &mut Self| {
            if parser.text != "{" {
                return parser.parse_expression();
            }
            let (start, elements) = (parser.token.span, parser.parse_elements()?);
            Ok(parser.finish_expression(start, ExpressionKind::Composite(None, elements)))
        };
        self.advance();
        self.parse_items("}", |parser| {
            let first = parse_value(parser)?;
            Ok(match parser.accept(":") {
                true => Element { key: Some(first), value: parse_value(parser)? },
                false => Element { key: None, value: first },
            })
        })
    }

    pub fn is_at_type(&self) -> bool {
        self.token.kind == TokenKind::Word || matches!(self.text, "*" | "[" | "(" | "<-")
    }

    pub fn parse_type(&mut self) -> ParseResult<Expression> {
        let start = self.token.span;
        let kind = self.parse_nested(Self::parse_type_kind)?;
        let named_type = self.finish_expression(start, kind);
        if self.text == "[" && matches!(named_type.kind, ExpressionKind::Name | ExpressionKind::Selector(..)) {
            self.skip_brackets()?;
        }
        Ok(named_type)
    }

    fn parse_type_kind(&mut self) -> ParseResult<ExpressionKind> {
        if self.text == "[" {
            self.skip_brackets()?;
            return Ok(ExpressionKind::ListType(self.parse_type()?.into()));
        }
        if !self.is_at_type() {
            return self.fail();
        }
        let (first, span) = (self.text, self.advance());
        Ok(match first {
            "*" => ExpressionKind::Unary(Operator::Star, self.parse_type()?.into()),
            "map" if self.text == "[" => {
                self.skip_brackets()?;
                ExpressionKind::MapType(self.parse_type()?.into())
            }
            "struct" => ExpressionKind::StructType(self.parse_struct_fields()?),
            "interface" => self.skip_block().map(|_| ExpressionKind::OpaqueType)?,
            "func" => self.parse_signature().map(|_| ExpressionKind::OpaqueType)?,
            "(" => self.parse_type().and_then(|_| self.expect(")")).map(|()| ExpressionKind::OpaqueType)?,
            "chan" | "<-" => {
                self.accept("<-");
                self.parse_type().map(|_| ExpressionKind::OpaqueType)?
            }
            _ if self.accept(".") => {
                let qualifier = Expression { span, kind: ExpressionKind::Name };
                ExpressionKind::Selector(qualifier.into(), self.expect_kind(TokenKind::Word)?)
            }
            _ => ExpressionKind::Name,
        })
    }
}

/// Returns the precedence of the binary operator `text`, or 0 for any other token.
fn get_precedence(text: &str) -> u8 {
    match text {
        "||" => 1,
        "&&" => 2,
        "==" | "!=" | "<" | "<=" | ">" | ">=" => 3,
        "+" | "-" | "|" | "^" => 4,
        "*" | "/" | "%" | "<<" | ">>" | "&" | "&^" => 5,
        _ => 0,
    }
}

pub fn parse_operator(text: &str) -> Operator {
    match text {
        "||" => Operator::Or,
        "&&" => Operator::And,
        "==" => Operator::Equal,
        "!=" => Operator::NotEqual,
        "+" => Operator::Plus,
        "-" => Operator::Minus,
        "*" => Operator::Star,
        "&" => Operator::Ampersand,
        "!" => Operator::Not,
        _ => Operator::Other,
    }
}
