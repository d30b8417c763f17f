//! The syntax tree. Types are expressions, since Go's grammar cannot always tell them apart.

use std::sync::OnceLock;

use super::SyntaxError;
use crate::text::Span;

#[derive(Debug, Default)]
pub struct FileSyntax {
    pub imports: Vec<Import>,
    pub declarations: Vec<Declaration>,
    /// The error that ended parsing. The declarations before it are retained.
    pub error: Option<SyntaxError>,
}

#[derive(Debug)]
pub struct Import {
    pub alias: Option<Span>,
    /// Excludes the quotes.
    pub path: Span,
}

/// The declaration of one name at package level.
#[derive(Debug)]
pub struct Declaration {
    pub name: Span,
    pub span: Span,
    pub kind: DeclarationKind,
}

#[derive(Debug)]
pub enum DeclarationKind {
    Function(Function),
    Type(Expression),
    /// The value is `None` if it is implicit, or one of several results of a call.
    Constant(Option<Expression>),
    Variable(Option<Expression>, Option<Expression>),
}

#[derive(Debug)]
pub struct Function {
    pub receiver: Option<Field>,
    pub parameters: Vec<Field>,
    pub is_variadic: bool,
    pub results: Vec<Field>,
    /// Includes the braces. Empty if the function is implemented in another language.
    pub body_span: Span,
    pub(super) body: OnceLock<Result<Block, SyntaxError>>,
}

/// Parameters, results or struct fields that share a type. `names` is empty for an unnamed or embedded one.
#[derive(Debug)]
pub struct Field {
    pub names: Vec<Span>,
    pub field_type: Expression,
    pub tag: Option<Span>,
}

#[derive(Debug)]
pub struct Expression {
    pub span: Span,
    pub kind: ExpressionKind,
}

#[derive(Debug)]
pub enum ExpressionKind {
    Name,
    String,
    /// A number or a rune.
    Number,
    /// The type is `None` if the enclosing literal implies it.
    Composite(Option<Box<Expression>>, Vec<Element>),
    Function(Box<Function>),
    Selector(Box<Expression>, Span),
    /// An index or the first type argument.
    Index(Box<Expression>, Box<Expression>),
    Slice(Box<Expression>),
    /// The type is `None` in `x.(type)`.
    Assertion(Box<Expression>, Option<Box<Expression>>),
    Call(Box<Call>),
    /// `*` is a dereference or a pointer type.
    Unary(Operator, Box<Expression>),
    /// Operators of one precedence level. A long concatenation therefore adds no depth.
    Binary(Box<Expression>, Vec<(Operator, Expression)>),
    /// A slice or array type, with its element type.
    ListType(Box<Expression>),
    /// A map type, with its value type.
    MapType(Box<Expression>),
    StructType(Vec<Field>),
    /// An interface, channel or function type.
    OpaqueType,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Plus,
    Minus,
    Star,
    Ampersand,
    Not,
    Other,
}

#[derive(Debug)]
pub struct Element {
    pub key: Option<Expression>,
    pub value: Expression,
}

#[derive(Debug)]
pub struct Call {
    pub callee: Expression,
    pub arguments: Vec<Expression>,
    /// The last argument is followed by `...`.
    pub is_spread: bool,
}

pub type Block = Vec<Statement>;

#[derive(Debug)]
pub enum Statement {
    /// Includes `go` and `defer`.
    Expression(Expression),
    /// `var`, `const` or `:=`.
    Define {
        names: Vec<Span>,
        declared_type: Option<Expression>,
        values: Vec<Expression>,
    },
    /// The operator is that of a compound assignment. `++` and `--` have no values.
    Assign {
        targets: Vec<Expression>,
        operator: Option<Operator>,
        values: Vec<Expression>,
    },
    Send(Expression),
    Return(Vec<Expression>),
    /// Also the scope of the statement that precedes the condition of an `if`, `for` or `switch`.
    Block(Block),
    If {
        condition: Expression,
        then: Block,
        otherwise: Block,
    },
    /// A type switch has an [`ExpressionKind::Assertion`] without a type as its subject, and may bind a name.
    Switch {
        binding: Option<Span>,
        subject: Option<Expression>,
        clauses: Vec<Clause>,
    },
    Select(Vec<Block>),
    /// The body ends with the post statement. The condition is omitted.
    Loop(Block),
    Range {
        names: Vec<Span>,
        subject: Expression,
        body: Block,
    },
    Break,
    Continue,
}

#[derive(Debug)]
pub struct Clause {
    /// Empty for `default`.
    pub values: Vec<Expression>,
    pub body: Block,
}

impl Field {
    /// Yields each name with its type, and `None` for an unnamed field.
    pub fn flatten(fields: &[Self]) -> impl Iterator<Item = (Option<Span>, &Self)> {
        fields
            .iter()
            .flat_map(|field| (0..field.names.len().max(1)).map(move |index| (field.names.get(index).copied(), field)))
    }
}

impl Expression {
    /// Returns the last identifier of a name such as `pkg.Name`, `*Name` or `Name[T]`.
    pub fn find_name(&self) -> Option<Span> {
        match &self.kind {
            ExpressionKind::Name => Some(self.span),
            ExpressionKind::Selector(_, name) => Some(*name),
            ExpressionKind::Unary(Operator::Star, operand) | ExpressionKind::Index(operand, _) => operand.find_name(),
            _ => None,
        }
    }
}
