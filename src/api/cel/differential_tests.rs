//! Compares this evaluator with the `cel` crate's on random well-typed expressions.

use std::collections::HashMap;

use fastrand::Rng;

use super::{Activation, EvalError, Program, Value};
use crate::api::expression::get_environment;
use crate::yaml::{self, Arena, Node};

const DOCUMENT: &str = "{name: web-1, empty: '', replicas: 3, paused: false, ports: [80, 443, 0], none: [], \
                        labels: {app: web, tier: ''}, containers: [{name: a, port: 80}, {name: b}]}";

/// The productions for each type. `$B`, `$I`, `$S` and `$L` expand to a bool, an int, a string and a list of ints.
/// The first element lists the terminals, some of which fail. The argument of `orValue` is a constant, because the
/// crate evaluates it eagerly and the API server does not.
#[rustfmt::skip]
fn get_productions(type_letter: char) -> [&'static [&'static str]; 2] {
    match type_letter {
        'B' => [
            &["true", "false", "self.paused", "self.absent", "has(self.labels.app)", "has(self.labels.absent)"],
            &[
                "!$B", "$B && $B", "$B || $B", "$B ? $B : $B", "$B == $B", "$I == $I", "$I != $I", "$I < $I",
                "$I >= $I", "$S == $S", "$S <= $S", "$S > $S", "$L == $L", "$I in $L", "$S in self.labels",
                "$S.startsWith($S)", "$S.endsWith($S)", "$S.contains($S)", "$S.matches('^[a-z]+-')",
                "$L.all(x, x > $I)", "$L.exists(x, x == $I || $B)", "$L.exists_one(x, x < $I)",
                "$L.all(i, x, i < x || $B)", "self.labels.exists(k, self.labels[k] == $S)",
                "self.containers.all(c, c.port > $I)", "self.containers.exists(c, c.port == $I)",
                "self.labels[?$S].hasValue()", "{'app': $S, 'tier': $S} == self.labels",
            ],
        ],
        'I' => [
            &["0", "1", "2", "-1", "80", "9223372036854775807", "self.replicas", "self.containers[1].port"],
            &[
                "$I + $I", "$I - $I", "$I * $I", "$I / $I", "$I % $I", "$B ? $I : $I", "size($S)", "$L.size()",
                "$L[$I]", "$L[?$I].orValue(7)", "self.?absent.orValue(7)", "int($S)", "{'a': $I}[$S]",
            ],
        ],
        'S' => [
            &["''", "'a'", "'app'", "'web'", "'7'", "'é'", "self.name", "self.empty", "self.labels.absent"],
            &["$S + $S", "$B ? $S : $S", "string($I)", "self.labels[$S]", "$S.lowerAscii()", "$S.split('-').join($S)"],
        ],
        _ => [
            &["self.ports", "self.none", "[1, 2]"],
            &["[$I, $I]", "$L + $L", "$L.map(x, x * $I)", "$L.filter(x, x > $I)", "$L.map(x, $B, x + 1)", "$L.distinct()"],
        ],
    }
}

fn generate_expression(type_letter: char, depth: usize, rng: &mut Rng) -> String {
    let productions = get_productions(type_letter)[usize::from(depth > 0 && rng.u8(..5) > 0)];
    let mut rest = productions[rng.usize(..productions.len())];
    let mut source = String::new();
    while let Some(index) = rest.find('$') {
        source += &rest[..index];
        source += &generate_expression(rest.as_bytes()[index + 1].into(), depth - 1, rng);
        rest = &rest[index + 2..];
    }
    format!("({source}{rest})")
}

fn to_crate_value(node: &Node) -> cel::Value {
    match node.value {
        yaml::Value::Bool(flag) => flag.into(),
        yaml::Value::Int(number) => number.into(),
        yaml::Value::Str(text) => text.into(),
        yaml::Value::List(items) => items.iter().map(to_crate_value).collect::<Vec<_>>().into(),
        _ => node.entries().map(|entry| (entry.key, to_crate_value(entry))).collect::<HashMap<_, _>>().into(),
    }
}

#[test]
fn evaluator_agrees_with_the_cel_crate() {
    const EXPRESSION_COUNT: usize = 1000;
    let arena = Arena::new();
    let root = yaml::parse_documents(DOCUMENT, &arena).next().unwrap().root.unwrap();
    let mut context = cel::Context::with_env(get_environment().clone());
    context.add_variable_from_value("self", to_crate_value(&root));
    let (mut rng, mut results) = (Rng::with_seed(1), Vec::new());
    for _ in 0..EXPRESSION_COUNT {
        let source = generate_expression('B', 3, &mut rng);
        let expected = match context.resolve(&get_environment().parser().parse(&source).expect(&source)) {
            Ok(cel::Value::Bool(flag)) => Some(flag),
            Ok(other) => panic!("{source} evaluates to {other:?}"),
            Err(_) => None,
        };
        let program = Program::compile(&source).expect(&source);
        let mut activation = Activation::new(&arena);
        activation.bind("self", Value::from_node(&root, None));
        let actual = activation.evaluate_condition(&program);
        assert!(!matches!(actual, Err(EvalError::Unknown(_))), "{source}: {actual:?}");
        assert_eq!(actual.ok(), expected, "{source}");
        results.push(expected);
    }
    for outcome in [Some(true), Some(false), None] {
        assert!(results.iter().filter(|result| **result == outcome).count() > EXPRESSION_COUNT / 10, "{outcome:?}");
    }
}
