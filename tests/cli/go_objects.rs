//! Typed objects in Go code: what is counted as unchecked, the limits, and findings across files.

use crate::sandbox::{RunResult, Sandbox};

const HEADER: &str = "package a\nimport (\n\tappsv1 \"k8s.io/api/apps/v1\"\n\tcorev1 \"k8s.io/api/core/v1\"\n\t\
                      metav1 \"k8s.io/apimachinery/pkg/apis/meta/v1\"\n)\n";

fn check_code(code: &str) -> RunResult {
    Sandbox::with_files(&[("a.go", &format!("{HEADER}{code}"))]).run_check(&["--no-base"])
}

#[track_caller]
fn assert_unchecked(run: &RunResult, expected_reason: &str) {
    let reasons = run.list_unchecked_reasons();
    assert!(run.list_findings().is_empty(), "{}", run.stdout);
    assert!(matches!(&reasons[..], [reason] if reason.contains(expected_reason)), "{reasons:?}");
}

#[test]
fn undecided_sites_are_unchecked() {
    let run = check_code("func F(key string) corev1.Toleration { return corev1.Toleration{Key: key} }");
    assert_unchecked(&run, "the key of this toleration");
    let run = check_code("func F(o Object) { o.SetOwnerReferences([]metav1.OwnerReference{{Kind: \"Pod\"}}) }");
    assert_unchecked(&run, "the scope of the owner or of the dependent");
}

#[test]
fn changed_unknown_selector_is_unchecked() {
    let build = |name: &str| format!("{HEADER}func F(d *appsv1.Deployment) {{ d.Spec.Selector = lib.{name}(d) }}");
    let sandbox = Sandbox::with_files(&[("a.go", &build("Old"))]);
    sandbox.commit_all();
    sandbox.write_file("a.go", build("New"));
    assert_unchecked(&sandbox.run_check(&["--base=HEAD"]), "spec.selector");
}

#[test]
fn invalid_go_is_unchecked() {
    assert_unchecked(&check_code("func f() { a := corev1.Toleration{Key: ] } }"), "does not parse");
    assert_unchecked(&check_code("var a = corev1.Toleration{Key: "), "does not parse");
}

#[test]
fn exponential_evaluation_is_unchecked() {
    let loops = "for range []int{1, 2, 3, 4} {\n".repeat(30);
    let run = check_code(&format!("func f() {{ {loops} use(corev1.Toleration{{Key: \"a\"}}) {} }}", "}".repeat(30)));
    assert_unchecked(&run, "too many steps");
}

#[test]
fn cyclic_values_and_types_terminate() {
    let run = check_code(
        "type A struct { *B }\ntype B struct { A }\ntype C = C\nvar x = y\nvar y = x\n\
         func f(a A, c C) *corev1.Pod {\n\tpod := &corev1.Pod{Spec: f(a.Next, c.Next).Spec}\n\ta.Name = x\n\t\
         pod.Spec = pod\n\tpod = &pod.Spec.Next\n\tpod.Name = fmt.Sprintf(\"%s\", pod)\n\treturn pod.DeepCopy()\n}",
    );
    assert_eq!(run.status, 0, "{}", run.stderr);
}

#[test]
fn shared_constant_has_one_finding_whichever_file_is_checked() {
    let user =
        |name: &str| format!("{HEADER}var {name} = corev1.PodSpec{{Tolerations: []corev1.Toleration{{{{Key: key}}}}}}");
    let constant = "package a\nconst key = \"node-role.kubernetes.io/mastr\"\n";
    let sandbox = Sandbox::with_files(&[("a.go", &user("A")), ("b.go", &user("B")), ("key.go", constant)]);
    for target in [".", "a.go", "key.go"] {
        let findings = sandbox.run_check(&["--no-base", target]).list_findings();
        assert_eq!(findings, ["error[toleration-mismatch] key.go:2"], "{target}");
    }
}
