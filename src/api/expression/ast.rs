//! The syntax tree of a CEL expression, with operators and names resolved.

use std::sync::Arc;

use crate::api::pattern::Pattern;

#[derive(Debug)]
pub enum Expression {
    Constant(Literal),
    Name(String),
    Select(Box<Expression>, Key, Access),
    Index(Box<[Expression; 2]>, Access),
    Not(Box<Expression>),
    /// `&&` if `short_circuit_value` is false, `||` if it is true.
    Logical {
        short_circuit_value: bool,
        operands: Box<[Expression; 2]>,
    },
    Conditional(Box<[Expression; 3]>),
    /// A comprehension's loop condition: true unless the operand evaluates to `false`.
    NotFalse(Box<Expression>),
    Equal {
        expected: bool,
        operands: Box<[Expression; 2]>,
    },
    /// If `has_receiver` is true, the receiver is the first argument.
    Call {
        name: String,
        has_receiver: bool,
        arguments: Vec<Expression>,
    },
    /// The `bool` is true for an optional item or entry.
    List(Vec<(Expression, bool)>),
    Map(Vec<(Expression, Expression, bool)>),
    Comprehension(Box<Comprehension>),
    /// Valid CEL that kubevet cannot evaluate.
    Unsupported(&'static str),
}

#[derive(Debug)]
pub enum Literal {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    Str(String),
    Bytes(Vec<u8>),
    /// A string that is passed as a regular expression.
    Pattern(Arc<Pattern>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Plain,
    Optional,
    /// Within `has()`.
    PresenceTest,
}

#[derive(Debug)]
pub struct Key {
    pub raw_name: String,
    /// The struct field name: `raw_name` with escapes such as `__dash__` decoded.
    pub field_name: String,
}

#[derive(Debug)]
pub struct Comprehension {
    pub range: Expression,
    pub first_variable: String,
    /// In a two-variable comprehension, this binds the value and `first_variable` binds the index or key.
    pub second_variable: Option<String>,
    pub body: ComprehensionBody,
}

#[derive(Debug)]
pub enum ComprehensionBody {
    Fold {
        accumulator: String,
        start: Expression,
        condition: Expression,
        step: Expression,
        result: Expression,
    },
    /// `map` and `filter`. Evaluating them as folds would copy the list on every iteration.
    Collect {
        guard: Expression,
        item: Expression,
    },
}

impl Key {
    pub(super) fn new(raw_name: &str) -> Self {
        const ESCAPES: [(&str, &str); 4] = [("dot", "."), ("dash", "-"), ("slash", "/"), ("underscores", "__")];
        let (mut field, mut rest) = (String::new(), raw_name);
        // Any other word between double underscores is an escaped keyword, such as `__namespace__`.
        while let Some((before, (word, after))) =
            rest.split_once("__").and_then(|(before, after)| Some((before, after.split_once("__")?)))
        {
            field += before;
            field += ESCAPES.iter().find(|(escape, _)| *escape == word).map_or(word, |(_, replacement)| replacement);
            rest = after;
        }
        Self { raw_name: raw_name.to_owned(), field_name: field + rest }
    }
}

impl Expression {
    /// Returns whether this expression or any subexpression satisfies `predicate`.
    pub fn contains_matching(&self, predicate: &impl Fn(&Expression) -> bool) -> bool {
        predicate(self) || self.children().iter().any(|child| child.contains_matching(predicate))
    }

    pub fn children(&self) -> Vec<&Expression> {
        match self {
            Self::Constant(_) | Self::Name(_) | Self::Unsupported(_) => Vec::new(),
            Self::Select(operand, ..) | Self::Not(operand) | Self::NotFalse(operand) => vec![operand],
            Self::Index(operands, _) | Self::Logical { operands, .. } | Self::Equal { operands, .. } => {
                operands.iter().collect()
            }
            Self::Conditional(parts) => parts.iter().collect(),
            Self::Call { arguments, .. } => arguments.iter().collect(),
            Self::List(items) => items.iter().map(|(item, _)| item).collect(),
            Self::Map(entries) => entries.iter().flat_map(|(key, value, _)| [key, value]).collect(),
            Self::Comprehension(comprehension) => match &comprehension.body {
                ComprehensionBody::Fold { start, condition, step, result, .. } => {
                    vec![&comprehension.range, start, condition, step, result]
                }
                ComprehensionBody::Collect { guard, item } => vec![&comprehension.range, guard, item],
            },
        }
    }
}
