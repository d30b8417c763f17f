use super::*;

/// Returns the text of the token at the first error in the file or in a function body.
fn find_error(text: &str) -> Option<&str> {
    let file = parse_file(text);
    let find_body_error = |declaration: &Declaration| match &declaration.kind {
        DeclarationKind::Function(function) => function.get_body(text).err(),
        _ => None,
    };
    file.error.or_else(|| file.declarations.iter().find_map(find_body_error)).map(|error| &text[error.0.range()])
}

#[test]
fn current_go_parses() {
    let text = r#"
        package p
        import ( . "a"; b "b/v2" )
        type ( Set[K comparable, V ~int | any] map[K]V; Row [N]int; Alias = b.List[int] )
        type S struct { *b.Base; List[int]; a, b []int `json:"a"`; c [2]func(int, ...string) <-chan int }
        const ( A = iota; B; C, D float64 = 1e+3, .5 )
        var name = new("x") /* a comment
        that ends the statement */ var r = '\''
        func assembly(int, b.T)
        func (s *Set[K, V]) Each[T any](a, b int, rest ...T) (count int, err error) {
        outer:
            for i := range 10 { continue outer }
            for ; a < b; a++ {}
            for range []S{{}, {a: nil}} {}
            if v, ok := m[Key{1}].(*S); ok && v == (S{}) {} else if f(S{}) {} else { goto outer }
            switch x := any(s).(type) { case []int, map[string]*S, func(): fallthrough; default: }
            switch a &^= 1; { case
                a > 0: }
            select { case v := <-c: _ = v[1:2:3]; case c <- 1: default: }
            go func() { _ = []byte("}") }()
            return Map[int, string](rest...), (*S)(nil).err
        }
    "#;
    assert_eq!(find_error(text), None);
    assert_eq!(parse_file(text).declarations.len(), 12);
}

#[test]
fn error_is_at_first_invalid_token() {
    assert_eq!(find_error("package p\nfunc f() { a := ] }"), Some("]"));
    assert_eq!(find_error("package p\nfunc f() { \"}"), Some("{"));
    assert_eq!(find_error("package p\nvar a = {{ .Name }}"), Some("{"));
}

#[test]
fn depth_is_limited_but_length_is_not() {
    for unit in ["(", "*", "[]", "a.", "T{", "func() { "] {
        assert!(find_error(&format!("package p\nvar a = {}a", unit.repeat(100_000))).is_some(), "{unit}");
    }
    assert_eq!(find_error(&format!("package p\nvar a = {}a", "a + ".repeat(100_000))), None);
}
