//! Converts Jinja expressions to the symbols of the Go template functions that have the same truth values.

use minijinja::machinery::ast::{BinOpKind, CallArg, CompareOpKind, Expr, UnaryOpKind};
use minijinja::value::ValueKind;

use crate::extract::template::{Formula, FunctionEvaluator, Scope, Symbol};

/// Filters whose result is true in a condition if and only if their input is, for the purpose of selecting branches.
const TRANSPARENT_FILTERS: [&str; 9] =
    ["bool", "count", "d", "default", "dict2items", "int", "length", "list", "string"];

pub struct ExpressionEvaluator<'t> {
    pub functions: FunctionEvaluator,
    pub scope: Scope<'t, Symbol>,
}

impl ExpressionEvaluator<'_> {
    pub fn evaluate_condition(&mut self, expression: &Expr) -> Formula {
        self.evaluate_expression(expression).to_formula(&mut self.functions.predicates)
    }

    pub fn evaluate_expression(&mut self, expression: &Expr) -> Symbol {
        match expression {
            Expr::Var(variable) => {
                self.scope.get(variable.id).cloned().unwrap_or_else(|| Symbol::unknown(variable.id.to_owned()))
            }
            Expr::Const(constant) => match constant.value.as_str() {
                Some(text) => Symbol::from_string(text),
                None if matches!(constant.value.kind(), ValueKind::None) => Symbol::from_scalar("nil"),
                None => Symbol::from_scalar(&constant.value.to_string().to_ascii_lowercase()),
            },
            Expr::GetAttr(access) => match (&access.expr, access.name) {
                // A variant renders a loop with one item.
                (Expr::Var(variable), "first" | "last") if variable.id == "loop" => Symbol::from_scalar("true"),
                (Expr::Var(variable), "index" | "length" | "revindex") if variable.id == "loop" => {
                    Symbol::from_scalar("1")
                }
                (Expr::Var(variable), "index0" | "revindex0") if variable.id == "loop" => Symbol::from_scalar("0"),
                (receiver, name) => self.evaluate_expression(receiver).select_fields(&format!(".{name}")),
            },
            Expr::GetItem(access) => self.call_function("index", [&access.expr, &access.subscript_expr]),
            Expr::UnaryOp(operation) => match operation.op {
                UnaryOpKind::Not => self.call_function("not", [&operation.expr]),
                UnaryOpKind::Neg => self.call_function("-", [&operation.expr]),
            },
            Expr::BinOp(operation) => {
                self.call_function(get_function_name(operation.op), [&operation.left, &operation.right])
            }
            Expr::Compare(chain) => {
                let (mut left, mut results) = (self.evaluate_expression(&chain.expr), Vec::new());
                for comparison in &chain.ops {
                    let right = self.evaluate_expression(&comparison.expr);
                    let operands = [std::mem::replace(&mut left, right.clone()), right];
                    results.push(self.compare_operands(comparison.op, &operands));
                }
                self.functions.call_function("and", &results)
            }
            Expr::List(list) => self.call_function("list", &list.items),
            Expr::Tuple(tuple) => self.call_function("list", &tuple.items),
            Expr::Map(map) => self.call_function("{}", map.keys.iter().chain(&map.values)),
            Expr::Slice(slice) => self.call_function(
                "[:]",
                [Some(&slice.expr), slice.start.as_ref(), slice.stop.as_ref()].into_iter().flatten(),
            ),
            Expr::IfExpr(choice) => {
                self.call_function("if", [&choice.test_expr, &choice.true_expr].into_iter().chain(&choice.false_expr))
            }
            Expr::Call(call) => match &call.expr {
                Expr::GetAttr(method) if matches!(method.name, "items" | "keys" | "values") => {
                    self.evaluate_expression(&method.expr)
                }
                callee => self.call_function("()", [callee].into_iter().chain(iter_arguments(&call.args))),
            },
            Expr::Filter(filter) => {
                let input = filter.expr.as_ref().map(|input| self.evaluate_expression(input)).unwrap_or_default();
                let result = self.apply_to_input(&format!("|{}", filter.name), &input, &filter.args);
                match TRANSPARENT_FILTERS.contains(&filter.name) {
                    true => result.with_truthiness(input.to_formula(&mut self.functions.predicates)),
                    false => result,
                }
            }
            Expr::Test(test) => {
                let input = self.evaluate_expression(&test.expr);
                // A value that is true is defined and not `none`.
                let (name, is_negated) = match test.name {
                    "defined" | "undefined" => ("defined", test.name == "undefined"),
                    "none" => ("not_none", true),
                    name => return self.apply_to_input(&format!("is_{name}"), &input, &test.args),
                };
                let result = self.apply_to_input(&format!("is_{name}"), &input, &[]);
                let formula =
                    Formula::any([&result, &input].map(|symbol| symbol.to_formula(&mut self.functions.predicates)));
                result.with_truthiness(if is_negated { !formula } else { formula })
            }
        }
    }

    fn compare_operands(&mut self, operator: CompareOpKind, operands: &[Symbol; 2]) -> Symbol {
        let name = match operator {
            CompareOpKind::Eq => "eq",
            CompareOpKind::Ne => "ne",
            CompareOpKind::Lt => "lt",
            CompareOpKind::Lte => "le",
            CompareOpKind::Gt => "gt",
            CompareOpKind::Gte => "ge",
            CompareOpKind::In => "has",
            CompareOpKind::NotIn => {
                let is_member = self.functions.call_function("has", operands);
                return self.functions.call_function("not", &[is_member]);
            }
        };
        self.functions.call_function(name, operands)
    }

    fn call_function<'e>(&mut self, name: &str, arguments: impl IntoIterator<Item = &'e Expr<'e>>) -> Symbol {
        let arguments: Vec<_> = arguments.into_iter().map(|argument| self.evaluate_expression(argument)).collect();
        self.functions.call_function(name, &arguments)
    }

    /// Returns the unknown result of the filter or test `name`.
    fn apply_to_input(&mut self, name: &str, input: &Symbol, arguments: &[CallArg]) -> Symbol {
        let mut symbols = vec![input.clone()];
        symbols.extend(iter_arguments(arguments).map(|argument| self.evaluate_expression(argument)));
        self.functions.call_function(name, &symbols)
    }
}

pub fn iter_arguments<'a, 't>(arguments: &'a [CallArg<'t>]) -> impl Iterator<Item = &'a Expr<'t>> {
    arguments.iter().map(|argument| match argument {
        CallArg::Pos(value) | CallArg::Kwarg(_, value) | CallArg::PosSplat(value) | CallArg::KwargSplat(value) => value,
    })
}

fn get_function_name(operator: BinOpKind) -> &'static str {
    match operator {
        BinOpKind::Eq => "eq",
        BinOpKind::Ne => "ne",
        BinOpKind::Lt => "lt",
        BinOpKind::Lte => "le",
        BinOpKind::Gt => "gt",
        BinOpKind::Gte => "ge",
        BinOpKind::ScAnd => "and",
        BinOpKind::ScOr => "or",
        BinOpKind::In => "has",
        BinOpKind::Add => "+",
        BinOpKind::Sub => "-",
        BinOpKind::Mul => "*",
        BinOpKind::Div => "/",
        BinOpKind::FloorDiv => "//",
        BinOpKind::Rem => "%",
        BinOpKind::Pow => "**",
        BinOpKind::Concat => "~",
    }
}
