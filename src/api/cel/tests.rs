use super::*;
use crate::text::placeholder;
use crate::yaml;

/// Evaluates `source` with `self` bound to a map whose `tag` value is a placeholder.
fn evaluate_source(source: &str) -> Result<bool, EvalError> {
    let mut text = String::from("name: web\nports: [80, 443]\nlabels: {a: x, b: z}\nnothing: null\ntag: ");
    placeholder::push(&mut text, "{{ .Tag }}");
    let arena = Arena::new();
    let root = yaml::parse_documents(&text, &arena).next().unwrap().root.unwrap();
    let [count, endless, program] =
        ["size(self.ports)", "variables.endless", source].map(|source| Program::compile(source).unwrap());
    let mut activation = Activation::new(&arena);
    activation.bind("self", Value::from_node(&root, None));
    activation.define_variable("count", &count);
    activation.define_variable("endless", &endless);
    activation.evaluate_condition(&program)
}

#[test]
fn valid_expressions_evaluate_to_true() {
    for source in [
        "self.ports.all(p, p > 0) && self.ports.exists_one(p, p == 80) && !self.ports.exists(p, p < 0)",
        "self.ports.filter(p, p > 80).map(p, p + 1) == [444] && self.ports.map(p, p > 80, p * 2) == [886]",
        "self.labels.all(k, v, k < v) && self.ports.exists(i, p, i == 1 && p == 443) && 'a' in self.labels",
        "self.labels.transformMap(k, v, v + k) == {'b': 'zb', 'a': 'xa'} && self.labels['a'] == 'x'",
        "!has(self.nothing) && self.?absent.deeper.orValue(1) == 1 && self.?name.optMap(n, n + '!') == optional.of('web!')",
        "[?self.?absent, ?self.?name] == ['web'] && !optional.ofNonZeroValue('').hasValue()",
        "self.absent == 1 || true",
        "self.tag == 'x' || variables.count == 2",
        "self.ports.sum() == 523 && self.ports.max() == 443 && self.ports.isSorted() && self.ports.indexOf(443) == 1",
        "sets.contains(self.ports, [80]) && !sets.intersects(self.ports, [1]) && [2, 1].sort() == [1, 2]",
        "'a-b'.split('-').join('+').upperAscii().substring(1) == '+B' && '%s:%d'.format([self.name, 1]) == 'web:1'",
        "'a1b22'.findAll('\\\\d+') == ['1', '22'] && 'a]'.find('[^]]') == 'a' && self.name.matches('^w')",
        "quantity('1Gi').isGreaterThan(quantity('1G')) && quantity('500m').add(1) == quantity('1.5') && !isQuantity('1GB')",
        "cidr('10.0.0.0/8').containsIP('10.1.2.3') && ip('::1').isLoopback() && !isIP('01.2.3.4') && !ip.isCanonical('::A')",
        "['::1'].all(ip, isIP(ip)) && cidr('10.1.0.0/8').masked() == cidr('10.0.0.0/8')",
        "url('https://u@[::1]:80/a b?k=1&k=2#f').getEscapedPath() == '/a%20b' && url('/?k=1&k=2').getQuery().k == ['1', '2']",
        "url('HTTP://[::1]:80').getHostname() == '::1' && !isURL('a/b') && !isURL('https://a:b') && isURL('mailto:a')",
        "semver('v1.02', true).isLessThan(semver('1.10.0')) && !isSemver('1.2') && semver('1.2.3').minor() == 2",
        "format.dns1123Label().validate('A').hasValue() && !format.named('labelValue').value().validate('A').hasValue()",
        "duration('90m') > duration('1h') && timestamp('2024-05-01T00:00:00Z').getFullYear() == 2024",
        "type(self.name) == string && int('7') / 2 == 3 && 1.0 == dyn(1) && string(1) == '1'",
    ] {
        assert_eq!(evaluate_source(source), Ok(true), "{source}");
    }
}

#[test]
fn server_side_failures_return_error() {
    for source in ["self.absent == 1", "self.ports[2] == 1", "1 / 0 == 1", "int('x') == 1", "variables.endless", "1"] {
        assert!(matches!(evaluate_source(source), Err(EvalError::Error(_))), "{source}");
    }
}

#[test]
fn placeholders_unsupported_functions_and_step_limit_return_unknown() {
    let expensive_source = "cel.bind(l, lists.range(300), l.all(a, l.all(b, l.all(c, true))))";
    for source in
        ["self.tag == 'x'", "self.absent == 1 || self.tag == 'x'", "self.name.rot13() == ''", expensive_source]
    {
        assert!(matches!(evaluate_source(source), Err(EvalError::Unknown(_))), "{source}");
    }
}

#[test]
fn errors_redact_only_the_operands_from_the_object() {
    for (source, expected) in [
        ("self.absent == 1", "no such key: absent"),
        ("self.labels['team'] == ''", "no such key: team"),
        ("self.ports[2] == 1", "index out of bounds: 2"),
        ("self.labels[self.name] == ''", "no such key: `***`"),
        ("quantity(self.name).isInteger()", "`***` is not a quantity"),
        ("'a'.matches(self.name + '(')", "invalid regular expression `***`"),
    ] {
        assert_eq!(evaluate_source(source).unwrap_err().into_reason().redact(&|_| true).to_string(), expected);
    }
}
