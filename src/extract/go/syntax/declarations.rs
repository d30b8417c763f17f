//! Parses files, declarations and signatures.

use std::sync::OnceLock;

use super::ast::*;
use super::parser::{ParseResult, Parser};
use super::scanner::TokenKind;
use crate::text::Span;

pub fn parse_file(text: &str) -> FileSyntax {
    let (mut parser, mut file) = (Parser::new(text, 0), FileSyntax::default());
    let result = parser.parse_header(&mut file.imports);
    file.error = result.and_then(|()| parser.parse_declarations(&mut file.declarations)).err();
    file
}

/// Parses only the imports of a file, up to the first error.
pub fn parse_imports(text: &str) -> Vec<Import> {
    let mut imports = Vec::new();
    _ = Parser::new(text, 0).parse_header(&mut imports);
    imports
}

impl Function {
    /// Returns the statements of the function. `text` is the file that it was parsed from.
    pub fn get_body(&self, text: &str) -> ParseResult<&Block> {
        let parse_body = || Parser::new(text, self.body_span.start()).parse_block();
        self.body.get_or_init(parse_body).as_ref().map_err(|error| *error)
    }
}

/// The names, type and values of a `var` or `const`.
pub type ValueSpecification = (Vec<Span>, Option<Expression>, Vec<Expression>);

impl Parser<'_> {
    fn parse_header(&mut self, imports: &mut Vec<Import>) -> ParseResult<()> {
        self.expect("package")?;
        self.expect_kind(TokenKind::Word)?;
        self.expect_statement_end()?;
        while self.accept("import") {
            self.parse_group(|parser| {
                let alias = (parser.token.kind != TokenKind::String).then(|| parser.advance());
                let path = parser.expect_kind(TokenKind::String)?;
                imports.push(Import { alias, path: Span::new(path.start() + 1, path.end() - 1) });
                Ok(())
            })?;
            self.expect_statement_end()?;
        }
        Ok(())
    }

    fn parse_declarations(&mut self, declarations: &mut Vec<Declaration>) -> ParseResult<()> {
        while self.token.kind != TokenKind::End {
            let keyword = self.text;
            if !matches!(keyword, "func" | "type" | "const" | "var") {
                return self.fail();
            }
            let start = self.advance();
            match keyword {
                "func" => declarations.push(self.parse_function_declaration(start)?),
                "type" => self.parse_group(|parser| parser.parse_type_declaration().map(|it| declarations.push(it)))?,
                _ => self.parse_group(|parser| parser.parse_value_declaration(keyword == "const", declarations))?,
            }
            self.expect_statement_end()?;
        }
        Ok(())
    }

    /// Parses one specification, or a parenthesized group of them.
    pub fn parse_group(&mut self, mut parse_item: impl FnMut(&mut Self) -> ParseResult<()>) -> ParseResult<()> {
        if !self.accept("(") {
            return parse_item(self);
        }
        while !self.accept(")") {
            parse_item(self)?;
            self.expect_statement_end()?;
        }
        Ok(())
    }

    pub fn parse_type_declaration(&mut self) -> ParseResult<Declaration> {
        let name = self.expect_kind(TokenKind::Word)?;
        // `[T any]` declares a type parameter, whereas `[N]` and `[pkg.N]` start an array type.
        if self.text == "["
            && self.peek().token.kind == TokenKind::Word
            && !matches!(self.peek().peek().text, "]" | ".")
        {
            self.skip_brackets()?;
        }
        self.accept("=");
        let kind = DeclarationKind::Type(self.parse_type()?);
        Ok(Declaration { name, span: self.span_from(name), kind })
    }

    fn parse_value_declaration(&mut self, is_constant: bool, declarations: &mut Vec<Declaration>) -> ParseResult<()> {
        let (names, mut declared_type, values) = self.parse_value_specification()?;
        let span = self.span_from(names[0]);
        let mut values = values.into_iter();
        declarations.extend(names.into_iter().map(|name| {
            let kind = match is_constant {
                true => DeclarationKind::Constant(values.next()),
                false => DeclarationKind::Variable(declared_type.take(), values.next()),
            };
            Declaration { name, span, kind }
        }));
        Ok(())
    }

    pub fn parse_value_specification(&mut self) -> ParseResult<ValueSpecification> {
        let names = self.parse_names()?;
        let declared_type = (self.text != "=" && !self.is_at_statement_end()).then(|| self.parse_type()).transpose()?;
        Ok((names, declared_type, if self.accept("=") { self.parse_expressions()? } else { Vec::new() }))
    }

    fn parse_function_declaration(&mut self, start: Span) -> ParseResult<Declaration> {
        let receiver = if self.text == "(" { self.parse_parameters()?.0.pop() } else { None };
        let name = self.expect_kind(TokenKind::Word)?;
        if self.text == "[" {
            self.skip_brackets()?;
        }
        let mut function = Function { receiver, ..self.parse_signature()? };
        if self.text == "{" {
            function.body_span = self.skip_block()?;
        } else {
            function.body = Ok(Vec::new()).into();
        }
        Ok(Declaration { name, span: self.span_from(start), kind: DeclarationKind::Function(function) })
    }

    /// Parses parameters and results, and returns a function without a body.
    pub fn parse_signature(&mut self) -> ParseResult<Function> {
        let (parameters, is_variadic) = self.parse_parameters()?;
        let results = match self.text {
            "(" => self.parse_parameters()?.0,
            _ if self.is_at_type() => vec![Field { names: Vec::new(), field_type: self.parse_type()?, tag: None }],
            _ => Vec::new(),
        };
        Ok(Function { receiver: None, parameters, is_variadic, results, body_span: Span::NONE, body: OnceLock::new() })
    }

    /// Returns the parameters, and whether the last is variadic.
    fn parse_parameters(&mut self) -> ParseResult<(Vec<Field>, bool)> {
        self.expect("(")?;
        let mut is_variadic = false;
        let items = self.parse_items(")", |parser| {
            let names = Vec::from_iter(parser.is_at_field_name().then(|| parser.advance()));
            let start = parser.token.span;
            is_variadic = parser.accept("...");
            let mut field_type = parser.parse_type()?;
            if is_variadic {
                field_type = parser.finish_expression(start, ExpressionKind::ListType(field_type.into()));
            }
            Ok(Field { names, field_type, tag: None })
        })?;
        if items.iter().all(|item| item.names.is_empty()) {
            return Ok((items, is_variadic));
        }
        // In `a, b T`, `a` was parsed as a type.
        let (mut fields, mut names) = (Vec::new(), Vec::new());
        for item in items {
            names.push(item.names.first().copied().unwrap_or(item.field_type.span));
            if !item.names.is_empty() {
                fields.push(Field { names: std::mem::take(&mut names), ..item });
            }
        }
        Ok((fields, is_variadic))
    }

    pub fn parse_struct_fields(&mut self) -> ParseResult<Vec<Field>> {
        self.expect("{")?;
        let mut fields = Vec::new();
        while !self.accept("}") {
            let is_named = self.is_at_field_name() || self.peek().text == ",";
            let names = if is_named { self.parse_names()? } else { Vec::new() };
            fields.push(Field { names, field_type: self.parse_type()?, tag: self.accept_kind(TokenKind::String) });
            self.expect_statement_end()?;
        }
        Ok(fields)
    }

    /// Returns whether the current token is a name that a type follows.
    fn is_at_field_name(&self) -> bool {
        if self.token.kind != TokenKind::Word || matches!(self.text, "chan" | "func" | "map") {
            return false;
        }
        let mut next = self.peek();
        // `name []T` and `name [N]T` continue after the brackets, unlike `Type[T]`.
        (next.text != "[" || next.skip_brackets().is_ok()) && (next.is_at_type() || next.text == "...")
    }
}
