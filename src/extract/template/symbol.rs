//! Symbolic values: the properties of a value that are known without the template data.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::capabilities;
use super::logic::{Formula, PredicateTable};
use crate::api::KubernetesVersion;

/// Chained variables can grow without bound. Beyond these limits, a value is identified only by a digest.
const MAX_EXPRESSION_LENGTH: usize = 240;
const MAX_FORMULA_SIZE: usize = 120;
const MAX_LIST_LENGTH: usize = 32;

const BOOLEAN_FUNCTIONS: [&str; 9] = ["not", "eq", "ne", "lt", "le", "gt", "ge", "semverCompare", "Has"];

#[derive(Clone, Debug, Default)]
pub struct Symbol {
    /// The canonical expression, identical for equal values: dot and variables are resolved, and pipes become calls.
    /// Empty for the root data object.
    expression: String,
    /// The rendered text, if known.
    pub constant: Option<String>,
    /// The formula for this value in a condition, if it is not a predicate of its own.
    truthiness: Option<Formula>,
    /// True for the index or key of a loop's first iteration.
    is_first_index: bool,
    /// True for the result of a function that usually returns whole lines of YAML.
    pub may_be_multiline: bool,
    /// The column set by `indent` or `nindent`.
    pub column: Option<usize>,
    /// The text that `default` substitutes, and the formula that is true when the default is not used.
    pub fallback: Option<(String, Formula)>,
    /// The items, if the value is a list of constants.
    items: Option<Vec<Symbol>>,
}

impl Symbol {
    pub fn unknown(mut expression: String) -> Self {
        if expression.len() > MAX_EXPRESSION_LENGTH {
            let digest = FxBuildHasher.hash_one(&expression);
            expression.truncate(expression.floor_char_boundary(MAX_EXPRESSION_LENGTH / 2));
            expression = format!("{expression} …{digest:x}");
        }
        Self { expression, ..Self::default() }
    }

    pub fn from_string(text: &str) -> Self {
        let symbol = Self::unknown(format!("{text:?}")).with_truthiness(Formula::Constant(!text.is_empty()));
        Self { constant: Some(text.to_owned()), ..symbol }
    }

    /// Creates a symbol for a number, a boolean or `nil`.
    pub fn from_scalar(text: &str) -> Self {
        let symbol =
            Self::unknown(text.to_owned()).with_truthiness(Formula::Constant(!matches!(text, "0" | "false" | "nil")));
        let is_printed_verbatim =
            matches!(text, "true" | "false") || text.parse::<i64>().is_ok_and(|n| n.to_string() == text);
        Self { constant: is_printed_verbatim.then(|| text.to_owned()), ..symbol }
    }

    pub fn with_truthiness(self, formula: Formula) -> Self {
        Self { truthiness: Some(formula).filter(|formula| formula.count_nodes() <= MAX_FORMULA_SIZE), ..self }
    }

    pub fn expression(&self) -> &str {
        if self.expression.is_empty() { "." } else { &self.expression }
    }

    /// Formats the expression as a function argument, in parentheses if it is a call.
    fn format_as_argument(&self) -> String {
        let is_call = self.constant.is_none() && self.expression.contains(' ');
        if is_call { format!("({})", self.expression) } else { self.expression().to_owned() }
    }

    pub fn select_fields(&self, fields: &str) -> Self {
        match self.expression.as_str() {
            _ if fields.is_empty() => self.clone(),
            "" => Self::unknown(fields.to_owned()),
            _ => Self::unknown(self.format_as_argument() + fields),
        }
    }

    /// Returns the key and element symbols for a loop over this value.
    pub fn create_loop_variables(&self) -> (Self, Self) {
        let key =
            Self { is_first_index: true, ..self.select_fields("[key]") }.with_truthiness(Formula::Constant(false));
        (key, self.select_fields("[]"))
    }

    pub fn to_formula(&self, predicates: &mut PredicateTable) -> Formula {
        self.truthiness.clone().unwrap_or_else(|| predicates.intern_is_set(self.expression()))
    }

    fn to_integer(&self, kube_version: KubernetesVersion) -> Option<i64> {
        match &self.constant {
            Some(text) => text.parse().ok(),
            None if self.is_first_index => Some(0),
            None if self.expression.contains(".KubeVersion.Minor") => Some(kube_version.0.into()),
            None => self.expression.contains(".KubeVersion.Major").then_some(1),
        }
    }
}

/// Evaluates the Go and Sprig functions that affect conditions or indentation. Other functions return unknown values.
pub struct FunctionEvaluator {
    pub predicates: PredicateTable,
    pub kube_version: KubernetesVersion,
}

impl FunctionEvaluator {
    pub fn call_function(&mut self, function: &str, arguments: &[Symbol]) -> Symbol {
        match (function, arguments) {
            ("indent" | "nindent", [width, text]) => {
                let width = width.to_integer(self.kube_version).and_then(|width| u8::try_from(width).ok());
                let column = text.column.unwrap_or(0) + usize::from(width.unwrap_or(0));
                return Symbol { column: Some(column), ..Symbol::unknown(text.expression.clone()) };
            }
            ("index" | "get", [receiver, Symbol { constant: Some(key), .. }]) if !key.contains([' ', '.']) => {
                return receiver.select_fields(&format!(".{key}"));
            }
            ("print" | "printf" | "toString", [Symbol { constant: Some(text), .. }]) if !text.contains('%') => {
                return Symbol::from_string(text);
            }
            ("ternary", [if_true, if_false, Symbol { truthiness: Some(formula), .. }])
                if let Some(is_true) = formula.evaluate_constant() =>
            {
                return if is_true { if_true } else { if_false }.clone();
            }
            _ => {}
        }
        let tokens: Vec<_> =
            [function.to_owned()].into_iter().chain(arguments.iter().map(Symbol::format_as_argument)).collect();
        let mut result = Symbol::unknown(tokens.join(" "));
        let preserves_indentation =
            matches!(function, "tpl" | "default" | "replace" | "trimSuffix" | "print" | "printf");
        result.column = arguments.iter().find_map(|argument| argument.column).filter(|_| preserves_indentation);
        result.may_be_multiline = matches!(function, "include" | "template" | "tpl" | "toYaml" | "printf")
            || function.ends_with(".Files.Get")
            || arguments.iter().any(|argument| argument.may_be_multiline);
        result.fallback = match (function, arguments) {
            ("default", [Symbol { constant: Some(text), .. }, value]) if !text.is_empty() => {
                Some((text.clone(), value.to_formula(&mut self.predicates)))
            }
            ("quote", [Symbol { fallback: Some((text, is_set)), .. }]) if text.is_ascii() => {
                Some((format!("{text:?}"), is_set.clone()))
            }
            _ => None,
        };
        let is_known_list = function == "list"
            && arguments.len() <= MAX_LIST_LENGTH
            && arguments.iter().all(|item| item.constant.is_some());
        result.items = is_known_list.then(|| arguments.to_vec());
        let is_boolean = BOOLEAN_FUNCTIONS.iter().any(|name| function.rsplit('.').next() == Some(name))
            || (matches!(function, "and" | "or")
                && arguments.iter().all(|argument| matches!(argument.expression(), "true" | "false")));
        match self.build_formula(function, arguments) {
            Some(formula) if is_boolean && let Some(is_true) = formula.evaluate_constant() => {
                Symbol::from_scalar(&is_true.to_string())
            }
            Some(formula) => result.with_truthiness(formula),
            None => result,
        }
    }

    fn build_formula(&mut self, function: &str, arguments: &[Symbol]) -> Option<Formula> {
        let formulas = arguments.iter().map(|argument| argument.to_formula(&mut self.predicates));
        Some(match (function, arguments) {
            ("and", _) => Formula::And(formulas.collect()),
            ("or" | "coalesce" | "concat" | "merge" | "mergeOverwrite", _) => Formula::any(formulas),
            ("default", [_, _]) => Formula::any(formulas.rev()),
            ("not" | "empty", [value]) => !value.to_formula(&mut self.predicates),
            ("len" | "int" | "toString", [value]) | ("required", [_, value]) => value.to_formula(&mut self.predicates),
            ("list" | "tuple" | "append" | "prepend", _) => Formula::Constant(!arguments.is_empty()),
            ("eq", [value, candidates @ ..]) => {
                Formula::any(candidates.iter().map(|candidate| self.build_equality(value, candidate)))
            }
            ("has", [value, Symbol { items: Some(items), .. }]) => {
                Formula::any(items.iter().map(|item| self.build_equality(value, item)))
            }
            ("ne", [left, right]) => !self.build_equality(left, right),
            ("lt", [low, high]) | ("gt", [high, low]) => self.build_less_than(low, high),
            ("ge", [low, high]) | ("le", [high, low]) => !self.build_less_than(low, high),
            ("kindIs" | "typeIs", [kind, value]) => self
                .predicates
                .intern_equals(&format!("({function} {})", value.format_as_argument()), kind.expression()),
            ("semverCompare", [constraint, version]) if capabilities::is_kube_version(&version.expression) => {
                Formula::Constant(capabilities::satisfies_constraint(self.kube_version, constraint.constant.as_ref()?)?)
            }
            (_, [api]) if function.ends_with(".Capabilities.APIVersions.Has") => {
                Formula::Constant(capabilities::is_api_served(self.kube_version, api.constant.as_ref()?)?)
            }
            _ => return None,
        })
    }

    fn build_equality(&mut self, left: &Symbol, right: &Symbol) -> Formula {
        if let (Some(left), Some(right)) = (left.to_integer(self.kube_version), right.to_integer(self.kube_version)) {
            return Formula::Constant(left == right);
        }
        let (value, constant) = if left.constant.is_some() { (right, left) } else { (left, right) };
        match (&value.constant, constant.expression()) {
            (Some(_), expression) => Formula::Constant(value.expression == expression),
            (None, "true") => value.to_formula(&mut self.predicates),
            (None, "false" | "0" | "\"\"" | "nil") => !value.to_formula(&mut self.predicates),
            (None, expression) if constant.constant.is_some() => {
                self.predicates.intern_equals(&value.format_as_argument(), expression)
            }
            (None, _) => self.predicates.intern_is_set(&format!(
                "eq {} {}",
                left.format_as_argument(),
                right.format_as_argument()
            )),
        }
    }

    fn build_less_than(&mut self, low: &Symbol, high: &Symbol) -> Formula {
        match (low.to_integer(self.kube_version), high.to_integer(self.kube_version)) {
            (Some(low), Some(high)) => Formula::Constant(low < high),
            (Some(0), None) => high.to_formula(&mut self.predicates),
            (None, Some(1)) => !low.to_formula(&mut self.predicates),
            (Some(low @ 1..), None) => {
                self.predicates.intern_at_least(&high.format_as_argument(), low.saturating_add(1))
            }
            (None, Some(high @ 2..)) => !self.predicates.intern_at_least(&low.format_as_argument(), high),
            _ => {
                self.predicates.intern_is_set(&format!("lt {} {}", low.format_as_argument(), high.format_as_argument()))
            }
        }
    }
}
