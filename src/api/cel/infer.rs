//! Static inference of an expression's type, schema and minimum cost.

use super::{Value, cost, library};
use crate::api::KubernetesVersion;
use crate::api::expression::{Access, Comprehension, ComprehensionBody, Expression, Key, Literal};
use crate::api::schema::{Schema, SchemaType};
use crate::diagnostics::{Message, code, message};
use crate::text::find_closest_match;

#[derive(Clone, Copy, Default)]
pub struct Inferred<'s> {
    /// Inferred only for `bool`, `int`, `uint`, `double`, `string`, `list` and `map`.
    pub type_name: Option<&'static str>,
    schema: Option<&'s Schema>,
    /// If true, `schema` describes the value wrapped in an optional.
    is_optional: bool,
    pub cost: u64,
}

/// The reason that the API server fails to compile an expression.
pub struct CompileError {
    pub reason: Message,
    pub help: Message,
}

impl CompileError {
    pub fn new(reason: impl Into<Message>, help: impl Into<Message>) -> Self {
        Self { reason: reason.into(), help: help.into() }
    }
}

/// The variables in scope, from the outermost to the innermost.
pub struct TypeEnvironment<'s>(pub Vec<(&'s str, Option<&'s Schema>)>);

const NUMERIC_TYPES: [&str; 3] = ["int", "uint", "double"];

impl<'s> Inferred<'s> {
    fn from_schema(schema: Option<&'s Schema>, is_optional: bool, cost: u64) -> Self {
        let type_name = schema.filter(|_| !is_optional).and_then(|schema| match schema.schema_type {
            SchemaType::Boolean => Some("bool"),
            SchemaType::Integer => Some("int"),
            SchemaType::Number => Some("double"),
            SchemaType::String if schema.is_cel_string() => Some("string"),
            SchemaType::List => Some("list"),
            SchemaType::Object => Some("map"),
            _ => None,
        });
        Self { type_name, schema, is_optional, cost }
    }

    fn from_type_name(type_name: Option<&'static str>, cost: u64) -> Self {
        Self { type_name, cost, ..Self::default() }
    }

    pub fn require_type(self, expected: &'static str) -> Result<Self, CompileError> {
        match self.type_name.filter(|actual| *actual != expected) {
            Some(actual) => Err(CompileError::new(
                message!("expected type {}, found {}", code(expected), code(actual)),
                message!("use an expression of type {}", code(expected)),
            )),
            None => Ok(self),
        }
    }
}

impl<'s> TypeEnvironment<'s> {
    pub fn infer_type(&mut self, expression: &'s Expression) -> Result<Inferred<'s>, CompileError> {
        const BOOL: Option<&str> = Some("bool");
        Ok(match expression {
            Expression::Constant(literal) => {
                let is_primitive = |name: &&str| NUMERIC_TYPES.contains(name) || matches!(*name, "bool" | "string");
                Inferred::from_type_name(Some(Value::from_literal(literal).type_name()).filter(is_primitive), 0)
            }
            Expression::Name(name) => self.infer_name(name)?,
            Expression::Select(operand, key, access) => infer_select(self.infer_type(operand)?, key, *access)?,
            Expression::Index(operands, access) => {
                let (operand, index) = (self.infer_type(&operands[0])?, self.infer_type(&operands[1])?);
                let is_optional = operand.is_optional || *access == Access::Optional;
                Inferred::from_schema(
                    operand.schema.and_then(Schema::items),
                    is_optional,
                    operand.cost.saturating_add(index.cost),
                )
            }
            Expression::Not(operand) | Expression::NotFalse(operand) => {
                Inferred::from_type_name(BOOL, self.infer_type(operand)?.require_type("bool")?.cost.saturating_add(1))
            }
            Expression::Logical { operands, .. } => {
                let (left, right) = (
                    self.infer_type(&operands[0])?.require_type("bool")?,
                    self.infer_type(&operands[1])?.require_type("bool")?,
                );
                Inferred::from_type_name(BOOL, left.cost.saturating_add(right.cost))
            }
            Expression::Conditional(parts) => {
                let condition = self.infer_type(&parts[0])?.require_type("bool")?;
                let (then_branch, else_branch) = (self.infer_type(&parts[1])?, self.infer_type(&parts[2])?);
                Inferred::from_type_name(
                    unify_types(then_branch, else_branch, "? :")?,
                    condition.cost.saturating_add(then_branch.cost.max(else_branch.cost)),
                )
            }
            Expression::Equal { expected, operands } => {
                let (left, right) = (self.infer_type(&operands[0])?, self.infer_type(&operands[1])?);
                unify_types(left, right, if *expected { "==" } else { "!=" })?;
                if let (Some(scalar @ ("bool" | "int" | "double" | "string")), Expression::Constant(Literal::Null)) =
                    (left.type_name, &operands[1])
                {
                    return Err(CompileError::new(
                        message!("found no matching overload for comparing {} with `null`", code(scalar)),
                        "use `has()` to test whether a field is set",
                    ));
                }
                let operation_cost = cost::estimate_equality_cost(left.schema, right.schema);
                Inferred::from_type_name(BOOL, left.cost.saturating_add(right.cost).saturating_add(operation_cost))
            }
            Expression::Call { name, arguments, .. } => self.infer_call(name, arguments)?,
            Expression::Comprehension(comprehension) => self.infer_comprehension(comprehension)?,
            Expression::List(_) | Expression::Map(_) | Expression::Unsupported(_) => {
                expression.children().into_iter().try_for_each(|child| self.infer_type(child).map(drop))?;
                Inferred::default()
            }
        })
    }

    fn infer_name(&self, name: &str) -> Result<Inferred<'s>, CompileError> {
        match self.0.iter().rfind(|(declared, _)| *declared == name) {
            Some((_, schema)) => Ok(Inferred::from_schema(*schema, false, 1)),
            // These identifiers are prefixes of qualified type names, such as `google.protobuf.Duration`.
            None if library::TYPE_NAMES.contains(&name) || ["dyn", "google", "kubernetes", "net"].contains(&name) => {
                Ok(Inferred::default())
            }
            None => Err(CompileError::new(
                message!("undeclared reference to {}", code(name)),
                format_suggestion(name, self.0.iter().map(|binding| binding.0)),
            )),
        }
    }

    fn infer_call(&mut self, name: &str, argument_expressions: &'s [Expression]) -> Result<Inferred<'s>, CompileError> {
        let arguments =
            argument_expressions.iter().map(|expression| self.infer_type(expression)).collect::<Result<Vec<_>, _>>()?;
        let is_number = |operand: Inferred| operand.type_name.is_some_and(|name| NUMERIC_TYPES.contains(&name));
        let type_name = match (name, &arguments[..]) {
            ("_<_" | "_<=_" | "_>_" | "_>=_", &[left, right]) => {
                if !is_number(left) || !is_number(right) {
                    unify_types(left, right, name.trim_matches('_'))?;
                }
                Some("bool")
            }
            ("_+_" | "_-_" | "_*_" | "_/_" | "_%_", &[left, right]) => {
                unify_types(left, right, name.trim_matches('_'))?
            }
            ("size", [argument]) if is_number(*argument) => return argument.require_type("string"),
            ("size" | "int", _) => Some("int"),
            ("startsWith" | "endsWith" | "matches" | "contains", &[text, substring]) => {
                text.require_type("string").and(substring.require_type("string"))?;
                Some("bool")
            }
            ("string", _) => Some("string"),
            _ => match library::suggest_function(name) {
                Some(suggestion) => {
                    return Err(CompileError::new(
                        message!("undeclared reference to the function {}", code(name)),
                        message!("use {}", code(suggestion)),
                    ));
                }
                None => None,
            },
        };
        if let [_, Expression::Constant(Literal::Pattern(pattern)), ..] = argument_expressions
            && let Some(reason) = pattern.syntax_error()
        {
            return Err(CompileError::new(
                message!("invalid regular expression: {}", reason),
                "use the RE2 syntax of Go",
            ));
        }
        let operation_cost = cost::estimate_call_cost(name, argument_expressions, |index| arguments[index].schema);
        Ok(Inferred::from_type_name(
            type_name,
            arguments.iter().fold(operation_cost, |sum, argument| sum.saturating_add(argument.cost)),
        ))
    }

    fn infer_comprehension(&mut self, comprehension: &'s Comprehension) -> Result<Inferred<'s>, CompileError> {
        let (range, outer_binding_count) = (self.infer_type(&comprehension.range)?, self.0.len());
        let list = range
            .schema
            .filter(|range| range.schema_type == SchemaType::List && comprehension.second_variable.is_none());
        self.0.push((&comprehension.first_variable, list.and_then(Schema::items)));
        self.0.extend(comprehension.second_variable.as_deref().map(|name| (name, None)));
        let parts = match &comprehension.body {
            ComprehensionBody::Fold { accumulator, start, condition, step, result } => {
                self.infer_type(start)?;
                self.0.push((accumulator, None));
                self.infer_type(result)?;
                [condition, step]
            }
            ComprehensionBody::Collect { guard, item } => [guard, item],
        };
        let iteration_cost =
            self.infer_type(parts[0])?.require_type("bool")?.cost.saturating_add(self.infer_type(parts[1])?.cost);
        self.0.truncate(outer_binding_count);
        let max_iterations = range.schema.map_or(0, Schema::estimate_max_size);
        Ok(Inferred::from_type_name(None, range.cost.saturating_add(max_iterations.saturating_mul(iteration_cost))))
    }
}

fn infer_select<'s>(operand: Inferred<'s>, key: &Key, access: Access) -> Result<Inferred<'s>, CompileError> {
    if let Some(actual) = operand.type_name.filter(|actual| *actual != "map") {
        let reason = message!("type {} does not support field selection", code(actual));
        return Err(CompileError::new(reason, message!("select {} on an object or a map", code(&key.raw_name))));
    }
    let field = match operand.schema.filter(|schema| schema.schema_type == SchemaType::Object) {
        Some(schema) => {
            let field = schema
                .get_cel_field(&key.field_name)
                .or_else(|| schema.get_field(&key.raw_name, KubernetesVersion::NEWEST));

            Some(field.ok_or_else(|| {
                let help = format_suggestion(&key.field_name, schema.field_names());
                CompileError::new(message!("undefined field {}", code(&key.raw_name)), help)
            })?)
        }
        None => None,
    };
    let cost = operand.cost.saturating_add(u64::from(access == Access::Plain && operand.type_name.is_some()));
    Ok(match access {
        Access::PresenceTest => Inferred::from_type_name(Some("bool"), cost),
        _ => Inferred::from_schema(field, operand.is_optional || access == Access::Optional, cost),
    })
}

/// Returns the common type of `left` and `right` if both types are known. Fails if they differ.
fn unify_types(left: Inferred, right: Inferred, operator: &str) -> Result<Option<&'static str>, CompileError> {
    match left.type_name.zip(right.type_name) {
        Some((left, right)) if left != right => Err(CompileError::new(
            message!("found no matching overload for {} applied to {} and {}", code(operator), code(left), code(right)),
            "convert both operands to the same type",
        )),
        type_names => Ok(type_names.map(|(name, _)| name)),
    }
}

fn format_suggestion<'n>(name: &str, candidates: impl Iterator<Item = &'n str>) -> Message {
    find_closest_match(name, candidates)
        .map_or("check the spelling, or add quotes if it is a string literal".into(), |suggestion| {
            message!("did you mean {}?", code(suggestion))
        })
}
