//! Boolean formulas over a template's conditions, and consistent partial truth assignments.

use rustc_hash::FxHashMap;

use crate::extract::BranchCondition;

/// Maximum number of comparisons on one value that are checked for mutual consistency.
const MAX_BOUNDS: usize = 16;

#[derive(Clone, Debug)]
pub enum Formula {
    Constant(bool),
    /// An index into [`PredicateTable`].
    Predicate(usize),
    Not(Box<Formula>),
    And(Vec<Formula>),
}

impl std::ops::Not for Formula {
    type Output = Formula;

    fn not(self) -> Formula {
        match self {
            Formula::Constant(value) => Formula::Constant(!value),
            Formula::Not(formula) => *formula,
            formula => Formula::Not(Box::new(formula)),
        }
    }
}

impl Formula {
    pub fn any(formulas: impl IntoIterator<Item = Formula>) -> Formula {
        !Formula::And(formulas.into_iter().map(|formula| !formula).collect())
    }

    /// Returns the formula's value if it is independent of the template data.
    pub fn evaluate_constant(&self) -> Option<bool> {
        self.evaluate(&|_| None)
    }

    fn evaluate(&self, lookup: &dyn Fn(usize) -> Option<bool>) -> Option<bool> {
        match self {
            Formula::Constant(value) => Some(*value),
            Formula::Predicate(predicate) => lookup(*predicate),
            Formula::Not(formula) => formula.evaluate(lookup).map(|value| !value),
            Formula::And(formulas) => {
                let results: Vec<_> = formulas.iter().map(|formula| formula.evaluate(lookup)).collect();
                if results.contains(&Some(false)) {
                    Some(false)
                } else {
                    results.into_iter().try_fold(true, |_, next| next)
                }
            }
        }
    }

    pub fn count_nodes(&self) -> usize {
        match self {
            Formula::Constant(_) | Formula::Predicate(_) => 1,
            Formula::Not(formula) => 1 + formula.count_nodes(),
            Formula::And(formulas) => 1 + formulas.iter().map(Formula::count_nodes).sum::<usize>(),
        }
    }
}

/// An atomic condition that depends on the template data.
struct Predicate {
    text: String,
    /// Index of the predicate that this one implies: `.a` for `.a.b` and for `eq .a "x"`.
    implies: Option<usize>,
    /// True for an equality test on `implies`. At most one equality test per value can be true.
    is_exclusive: bool,
    /// The exact value or lower bound that this predicate asserts for `implies`.
    number: Option<i64>,
}

#[derive(Default)]
pub struct PredicateTable {
    entries: Vec<Predicate>,
    by_text: FxHashMap<String, usize>,
    /// Lower-bound predicates, by the index of the value that they constrain.
    bounds: FxHashMap<usize, Vec<usize>>,
}

impl PredicateTable {
    /// Returns the predicate that `value` differs from its type's zero value.
    pub fn intern_is_set(&mut self, value: &str) -> Formula {
        Formula::Predicate(self.intern_value(value))
    }

    /// Returns the predicate `value == constant`. `constant` must not be a zero value.
    pub fn intern_equals(&mut self, value: &str, constant: &str) -> Formula {
        let implies = Some(self.intern_value(value));
        Formula::Predicate(self.intern_predicate(Predicate {
            text: format!("eq {value} {constant}"),
            implies,
            is_exclusive: true,
            number: constant.parse().ok(),
        }))
    }

    /// Returns the predicate `value >= min`. `min` must be positive.
    pub fn intern_at_least(&mut self, value: &str, min: i64) -> Formula {
        let value_index = self.intern_value(value);
        let text = format!("ge {value} {min}");
        let predicate = self.intern_predicate(Predicate {
            text,
            implies: Some(value_index),
            is_exclusive: false,
            number: Some(min),
        });
        let bounds = self.bounds.entry(value_index).or_default();
        if bounds.len() < MAX_BOUNDS && !bounds.contains(&predicate) {
            bounds.push(predicate);
        }
        Formula::Predicate(predicate)
    }

    /// Returns true if `formula` only tests whether a single value is set or unset.
    pub fn is_single_flag(&self, formula: &Formula) -> bool {
        match formula {
            Formula::Predicate(predicate) => !self.entries[*predicate].text.contains(' '),
            Formula::Not(formula) => self.is_single_flag(formula),
            _ => false,
        }
    }

    /// Returns true if `formula` tests a value that is named after the version of a cluster, such as `.LegacyAPIs`.
    pub fn is_version_test(&self, formula: &Formula) -> bool {
        const WORDS: [&str; 7] =
            ["legacy", "kubeversion", "kubernetesversion", "k8sversion", "apiversion", "semver", "capabilities"];
        match formula {
            Formula::Constant(_) => false,
            Formula::Predicate(index) => {
                let text = self.entries[*index].text.to_ascii_lowercase().replace('_', "");
                WORDS.iter().any(|word| text.contains(word))
            }
            Formula::Not(formula) => self.is_version_test(formula),
            Formula::And(formulas) => formulas.iter().any(|formula| self.is_version_test(formula)),
        }
    }

    /// Returns true if a condition compares the index of a `range` with a length.
    pub fn has_loop_position_test(&self) -> bool {
        self.entries.iter().any(|predicate| predicate.text.contains("[key]") && predicate.text.contains("(len "))
    }

    fn intern_value(&mut self, value: &str) -> usize {
        if let Some(index) = self.by_text.get(value) {
            return *index;
        }
        let parent = value.rsplit_once('.').filter(|(parent, _)| !parent.is_empty() && !value.contains(' '));
        let implies = parent.map(|(parent, _)| self.intern_value(parent));
        self.intern_predicate(Predicate { text: value.to_owned(), implies, is_exclusive: false, number: None })
    }

    fn intern_predicate(&mut self, predicate: Predicate) -> usize {
        *self.by_text.entry(predicate.text.clone()).or_insert_with(|| {
            self.entries.push(predicate);
            self.entries.len() - 1
        })
    }
}

pub struct Assignment<'q> {
    predicates: &'q PredicateTable,
    values: Vec<Option<bool>>,
    /// For each value, the equality predicate that is assigned true.
    equalities: Vec<Option<usize>>,
    /// Predicate indexes in assignment order, for backtracking.
    trail: Vec<usize>,
}

impl<'q> Assignment<'q> {
    pub fn new(predicates: &'q PredicateTable) -> Self {
        let count = predicates.entries.len();
        Self { predicates, values: vec![None; count], equalities: vec![None; count], trail: Vec::new() }
    }

    pub fn assume_conditions(&mut self, conditions: &[BranchCondition]) {
        for condition in conditions {
            if let Some(&predicate) = self.predicates.by_text.get(&condition.expression) {
                self.assume(&Formula::Predicate(predicate), condition.is_true);
            }
        }
    }

    pub fn to_conditions(&self) -> impl Iterator<Item = BranchCondition> {
        let to_condition = |&index: &usize| {
            Some(BranchCondition {
                expression: self.predicates.entries[index].text.clone(),
                is_true: self.values[index]?,
            })
        };
        self.trail.iter().filter_map(to_condition)
    }

    /// Extends the assignment so that `formula` evaluates to `expected`. On a conflict, returns false and changes
    /// nothing.
    pub fn assume(&mut self, formula: &Formula, expected: bool) -> bool {
        self.try_or_backtrack(|assignment| match formula {
            Formula::Constant(value) => *value == expected,
            Formula::Predicate(predicate) => assignment.assign_predicate(*predicate, expected),
            Formula::Not(formula) => assignment.assume(formula, !expected),
            Formula::And(formulas) if expected => formulas.iter().all(|formula| assignment.assume(formula, true)),
            Formula::And(formulas) => {
                formulas.iter().any(|formula| assignment.is_falsified(formula))
                    || formulas.iter().rev().any(|formula| assignment.assume(formula, false))
            }
        })
    }

    pub fn is_falsified(&self, formula: &Formula) -> bool {
        formula.evaluate(&|index| self.values[index]) == Some(false)
    }

    /// Runs `operation`, and reverts its assignments if it returns false.
    pub fn try_or_backtrack(&mut self, operation: impl FnOnce(&mut Self) -> bool) -> bool {
        let checkpoint = self.trail.len();
        if operation(self) {
            return true;
        }
        for index in self.trail.drain(checkpoint..) {
            if let (Some(true), Predicate { implies: Some(value), is_exclusive: true, .. }) =
                (self.values[index].take(), &self.predicates.entries[index])
            {
                self.equalities[*value] = None;
            }
        }
        false
    }

    fn assign_predicate(&mut self, index: usize, expected: bool) -> bool {
        if let Some(assigned) = self.values[index] {
            return assigned == expected;
        }
        let Predicate { implies, is_exclusive, .. } = self.predicates.entries[index];
        if let Some(value) = implies.filter(|_| expected) {
            if !self.assign_predicate(value, true) || (is_exclusive && self.equalities[value].is_some()) {
                return false;
            }
            self.equalities[value] = self.equalities[value].or(is_exclusive.then_some(index));
        }
        self.values[index] = Some(expected);
        self.trail.push(index);
        implies.is_none_or(|value| self.bounds_are_satisfiable(value))
    }

    /// Returns true if some integer satisfies all bounds and equalities assigned to `value`.
    fn bounds_are_satisfiable(&self, value: usize) -> bool {
        let Some(bounds) = self.predicates.bounds.get(&value) else { return true };
        let get_number = |index: usize| self.predicates.entries[index].number;
        let bounds_assigned = |expected| {
            bounds
                .iter()
                .filter(move |&&index| self.values[index] == Some(expected))
                .filter_map(|&index| get_number(index))
        };
        let exact_value = self.equalities[value].and_then(get_number);
        let min = bounds_assigned(true).chain(exact_value).max().unwrap_or(i64::MIN);
        bounds_assigned(false).all(|upper_bound| min < upper_bound)
            && exact_value.is_none_or(|exact_value| exact_value == min)
    }
}
