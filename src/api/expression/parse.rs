//! Parses CEL with the `cel` crate, and lowers the result to an [`Expression`].

use std::sync::{Arc, LazyLock};

use cel::common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, LiteralValue, operators};
use cel::parser::PrattParser;
use cel::{Env, IdedExpr, extensions};

use super::{Access, Comprehension, ComprehensionBody, Expression, Key, Literal};
use crate::api::pattern::Pattern;
use crate::diagnostics::{Message, message, text};

/// Returns the `cel` crate's environment, with the macros and functions of the extensions that Kubernetes enables.
pub fn get_environment() -> &'static Arc<Env> {
    static ENVIRONMENT: LazyLock<Arc<Env>> = LazyLock::new(|| {
        let mut environment = Env::stdlib();
        use extensions::{bindings, lists, strings, two_var_comprehensions};
        for extension in [bindings, lists, strings, two_var_comprehensions] {
            environment.add_extension(extension).expect("the crate's extensions declare different names");
        }
        Arc::new(environment)
    });
    &ENVIRONMENT
}

pub fn parse(source: &str) -> Result<Expression, Message> {
    const MAX_SOURCE_LENGTH: usize = 100_000;
    if source.chars().count() > MAX_SOURCE_LENGTH {
        return Err(message!("the expression is longer than {} characters", MAX_SOURCE_LENGTH));
    }
    // The Pratt parser is faster but expands only the standard macros. Fall back to the full parser if it fails.
    let pratt_result = PrattParser::new().enable_optional_syntax(true).enable_ident_escape_syntax(true).parse(source);
    match pratt_result.map(|expression| lower_expression(&expression)) {
        Ok(lowered) if !lowered.contains_matching(&is_unexpanded_macro) => Ok(lowered),
        _ => parse_with_all_macros(source),
    }
}

fn is_unexpanded_macro(expression: &Expression) -> bool {
    const MACROS: [&str; 8] = ["all", "bind", "exists", "existsOne", "exists_one", "optFlatMap", "optMap", "sortBy"];
    matches!(expression, Expression::Call { name, .. } if MACROS.contains(&name.as_str()) || name.starts_with("transform"))
}

fn parse_with_all_macros(source: &str) -> Result<Expression, Message> {
    match get_environment().parser().enable_ident_escape_syntax(true).parse(source) {
        Ok(expression) => Ok(lower_expression(&expression)),
        Err(parse_errors) => match parse_errors.errors.first() {
            // The API server's parser has a higher recursion limit.
            Some(error) if error.msg.starts_with("Recursion limit") => {
                Ok(Expression::Unsupported("an expression of this depth"))
            }
            Some(error) => {
                let reason = error.msg.trim_start_matches("Syntax error: ").split(" expecting {").next();
                Err(message!("{} at {}:{}", text(reason.unwrap_or_default()), text(error.pos.0), text(error.pos.1)))
            }
            None => Err("syntax error".into()),
        },
    }
}

fn lower_expression(expression: &IdedExpr) -> Expression {
    match &expression.expr {
        Expr::Literal(literal) => Expression::Constant(lower_literal(literal)),
        // A leading dot only means that the name is resolved in the root scope.
        Expr::Ident(name) => Expression::Name(name.trim_start_matches('.').to_owned()),
        Expr::Select(select) => {
            let access = if select.test { Access::PresenceTest } else { Access::Plain };
            Expression::Select(Box::new(lower_expression(&select.operand)), Key::new(&select.field), access)
        }
        Expr::Call(call) => lower_operator(call).unwrap_or_else(|| lower_call(call)),
        Expr::List(list) => {
            let items = list.elements.iter().enumerate();
            Expression::List(
                items.map(|(index, item)| (lower_expression(item), list.optional_indices.contains(&index))).collect(),
            )
        }
        Expr::Map(map) => {
            let entries = map.entries.iter().filter_map(|entry| match &entry.expr {
                EntryExpr::MapEntry(entry) => {
                    Some((lower_expression(&entry.key), lower_expression(&entry.value), entry.optional))
                }
                EntryExpr::StructField(_) => None,
            });
            Expression::Map(entries.collect())
        }
        Expr::Comprehension(fold) => Expression::Comprehension(Box::new(Comprehension {
            range: lower_expression(&fold.iter_range),
            first_variable: fold.iter_var.clone(),
            second_variable: fold.iter_var2.clone(),
            body: lower_collect_body(fold).unwrap_or_else(|| ComprehensionBody::Fold {
                accumulator: fold.accu_var.clone(),
                start: lower_expression(&fold.accu_init),
                condition: lower_expression(&fold.loop_cond),
                step: lower_expression(&fold.loop_step),
                result: lower_expression(&fold.result),
            }),
        })),
        Expr::Struct(_) | Expr::Unspecified => Expression::Unsupported("an object literal"),
    }
}

fn lower_literal(literal: &LiteralValue) -> Literal {
    match literal {
        LiteralValue::Null => Literal::Null,
        LiteralValue::Boolean(flag) => Literal::Bool(*flag.inner()),
        LiteralValue::Int(number) => Literal::Int(*number.inner()),
        LiteralValue::UInt(number) => Literal::Uint(*number.inner()),
        LiteralValue::Double(number) => Literal::Double(*number.inner()),
        LiteralValue::String(text) => Literal::Str(text.inner().to_owned()),
        LiteralValue::Bytes(bytes) => Literal::Bytes(bytes.inner().to_vec()),
    }
}

fn lower_operator(call: &CallExpr) -> Option<Expression> {
    let lower_pair = |left, right| Box::new([lower_expression(left), lower_expression(right)]);
    Some(match (call.func_name.as_str(), call.args.as_slice()) {
        (operators::LOGICAL_NOT, [operand]) => Expression::Not(Box::new(lower_expression(operand))),
        (operators::NOT_STRICTLY_FALSE, [operand]) => Expression::NotFalse(Box::new(lower_expression(operand))),
        (operators::LOGICAL_AND, [left, right]) => {
            Expression::Logical { short_circuit_value: false, operands: lower_pair(left, right) }
        }
        (operators::LOGICAL_OR, [left, right]) => {
            Expression::Logical { short_circuit_value: true, operands: lower_pair(left, right) }
        }
        (operators::EQUALS, [left, right]) => Expression::Equal { expected: true, operands: lower_pair(left, right) },
        (operators::NOT_EQUALS, [left, right]) => {
            Expression::Equal { expected: false, operands: lower_pair(left, right) }
        }
        (operators::INDEX, [left, right]) => Expression::Index(lower_pair(left, right), Access::Plain),
        (operators::OPT_INDEX, [left, right]) => Expression::Index(lower_pair(left, right), Access::Optional),
        (operators::OPT_SELECT, [operand, IdedExpr { expr: Expr::Literal(LiteralValue::String(key)), .. }]) => {
            Expression::Select(Box::new(lower_expression(operand)), Key::new(key.inner()), Access::Optional)
        }
        (operators::CONDITIONAL, [condition, then_branch, else_branch]) => {
            Expression::Conditional(Box::new([condition, then_branch, else_branch].map(lower_expression)))
        }
        _ => return None,
    })
}

fn lower_call(call: &CallExpr) -> Expression {
    let (name, receiver) = match call.target.as_deref() {
        Some(IdedExpr { expr: Expr::Ident(prefix), .. }) if is_namespace(prefix, call.args.len()) => {
            (format!("{prefix}.{}", call.func_name), None)
        }
        receiver => (call.func_name.clone(), receiver),
    };
    let mut arguments: Vec<_> = receiver.into_iter().chain(&call.args).map(lower_expression).collect();
    if let ("matches" | "find" | "findAll", [_, Expression::Constant(pattern), ..]) =
        (name.as_str(), arguments.as_mut_slice())
        && let Literal::Str(source) = pattern
    {
        *pattern = Literal::Pattern(Pattern::intern(source));
    }
    Expression::Call { name, has_receiver: receiver.is_some(), arguments }
}

/// Returns whether `prefix.function(..)` is a namespaced function rather than a method call on a variable.
fn is_namespace(prefix: &str, argument_count: usize) -> bool {
    matches!(prefix, "base64" | "format" | "lists" | "math" | "optional" | "sets" | "strings")
        || (prefix, argument_count) == ("ip", 1)
}

/// Lowers `fold` to a `Collect` body if its step is `accumulator + [item]`, with or without a guard.
fn lower_collect_body(fold: &ComprehensionExpr) -> Option<ComprehensionBody> {
    fn get_operator_arguments<'e>(operator: &str, expression: &'e IdedExpr) -> &'e [IdedExpr] {
        match &expression.expr {
            Expr::Call(call) if call.func_name == operator => &call.args,
            _ => &[],
        }
    }
    let (guard, addition) = match get_operator_arguments(operators::CONDITIONAL, &fold.loop_step) {
        [guard, addition, _] => (Some(guard), addition),
        _ => (None, &fold.loop_step),
    };
    let [_, IdedExpr { expr: Expr::List(items), .. }] = get_operator_arguments(operators::ADD, addition) else {
        return None;
    };
    let item = lower_expression(items.elements.first()?);
    Some(ComprehensionBody::Collect {
        guard: guard.map_or(Expression::Constant(Literal::Bool(true)), lower_expression),
        item,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_parsers_produce_the_same_tree() {
        for source in [
            "self.a.all(p, p > 0) && self.a.exists_one(p, p == 80) || !self.a.exists(p, p < -1)",
            "self.a.filter(p, p > 80).map(p, p + 1) == [444] && self.a.map(p, p > 80, p * 2) != [886u]",
            "!has(self.a.b) ? self.?a[?0].orValue(1.5) : {'k': b'x', ?'l': self.?b}['k']",
            r"[?self.?a, null] in self.b && sets.contains(self.a, [1]) && self.a__dash__b.matches('^\\d')",
        ] {
            let lowered = parse(source).expect(source);
            assert_eq!(format!("{lowered:?}"), format!("{:?}", parse_with_all_macros(source).expect(source)));
        }
    }
}
