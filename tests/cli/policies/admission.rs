//! ValidatingAdmissionPolicy behaviour that an API server cannot confirm. The accept and reject cases are in
//! `testdata/cases/policies.yaml`.

use kubevet::packs::Pack;

use super::get_single_finding_field;
use crate::sandbox::{RunResult, Sandbox, has_renderers};

const CONFIG: &str = "policies: [policy]\n";
const MAX_REPLICAS_RULE: &str = "expression: object.spec.replicas <= 5";
const DEPLOYMENT: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 7
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: main, image: web}
      - {name: proxy, image: proxy}
";
const BINDING: &str = "\
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: house-rule}
spec:
  policyName: house-rule
  validationActions: [Deny]
";

/// Returns a policy that matches `resource`, with `validation` starting on line 8.
fn build_policy(resource: &str, validation: &str) -> String {
    format!(
        "apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {{name: house-rule}}
spec:
  matchConstraints:
    resourceRules: [{{apiGroups: ['*'], apiVersions: [v1], operations: ['*'], resources: [{resource}]}}]
  validations:
  - {validation}
"
    )
}

fn create_sandbox(validation: &str, manifest: &str) -> Sandbox {
    let policy = build_policy("deployments, secrets, pools", validation);
    Sandbox::with_files(&[(".kubevet.yaml", CONFIG), ("policy/rule.yaml", &policy), ("app.yaml", manifest)])
}

fn find_skip_reason(run: &RunResult) -> String {
    assert!(run.list_findings().is_empty(), "{}", run.stdout);
    run.list_unchecked_reasons().into_iter().find(|reason| reason.contains("`house-rule`")).unwrap_or_default()
}

#[test]
fn policy_finding_has_message_and_field_path() {
    let get_message = |extra_fields: &str| {
        get_single_finding_field(
            &create_sandbox(&format!("{MAX_REPLICAS_RULE}{extra_fields}"), DEPLOYMENT).run_check(&[]),
            "message",
        )
    };
    let (static_message, message_expression) =
        ("\n    message: too many", "\n    messageExpression: \"'not ' + string(object.spec.replicas)\"");
    assert_eq!(get_message(""), "ValidatingAdmissionPolicy denied request: failed expression");
    assert_eq!(get_message(static_message), "ValidatingAdmissionPolicy denied request: too many");
    assert_eq!(
        get_message(&format!("{static_message}{message_expression}")),
        "ValidatingAdmissionPolicy denied request: `not 7`"
    );
    assert_eq!(
        get_message(&format!("{static_message}\n    messageExpression: string(object.absent)")),
        get_message(static_message)
    );
    let run = create_sandbox(MAX_REPLICAS_RULE, DEPLOYMENT).run_check(&[]);
    assert_eq!(get_single_finding_field(&run, "field"), "spec.replicas");
    assert_eq!(get_single_finding_field(&run, "help"), "satisfy the expression `object.spec.replicas <= 5`");
}

#[test]
fn each_failing_item_is_reported_and_suppressible() {
    let image_tag_rule = "expression: object.spec.template.spec.containers.all(c, c.image.contains(':'))";
    let check_manifest = |manifest: &str| create_sandbox(image_tag_rule, manifest).run_check(&[]).list_findings();
    assert_eq!(check_manifest(DEPLOYMENT), ["error[house-rule] app.yaml:11", "error[house-rule] app.yaml:12"]);
    let suppressed = DEPLOYMENT.replace("image: web}", "image: web} # kubevet: ignore[house-rule] built here");
    assert_eq!(check_manifest(&suppressed), ["error[house-rule] app.yaml:12"]);
}

#[test]
fn config_sets_policy_level() {
    let sandbox = create_sandbox(MAX_REPLICAS_RULE, DEPLOYMENT);
    for (level, expected) in [("warning", &["warning[house-rule] app.yaml:5"][..]), ("off", &[])] {
        sandbox.write_file(".kubevet.yaml", format!("{CONFIG}rules: {{house-rule: {level}}}"));
        assert_eq!(sandbox.run_check(&[]).list_findings(), expected);
    }
}

#[test]
fn policy_is_listed_and_explained_as_rule() {
    let sandbox = create_sandbox(&format!("{MAX_REPLICAS_RULE}\n    message: too many"), DEPLOYMENT);
    let run_kubevet = |arguments: &[&str]| RunResult::from_command(&mut sandbox.build_kubevet_command(arguments));
    let list = run_kubevet(&["rules"]).stdout;
    assert!(list.lines().any(|line| line.split_whitespace().take(2).eq(["house-rule", "error"])), "{list}");
    let page = run_kubevet(&["explain", "house-rule"]).stdout;
    assert!(
        page.contains("policy/rule.yaml") && page.ends_with("too many:\n    object.spec.replicas <= 5\n"),
        "{page}"
    );
    assert!(run_kubevet(&["explain", "house-rul"]).stderr.contains("did you mean `house-rule`?"));
}

#[test]
fn cluster_dependent_expression_is_unchecked() {
    let templated = DEPLOYMENT.replace("replicas: 7", "replicas: {{ .Replicas }}");
    assert!(
        find_skip_reason(&create_sandbox(MAX_REPLICAS_RULE, &templated).run_check(&[])).contains("an unknown value")
    );
    for expression in [
        "request.userInfo.username == 'ops'",
        "authorizer.group('').resource('pods').check('get').allowed()",
        "namespaceObject.metadata.labels.stage == 'live'",
        "object.metadata.name.unheardOf()",
    ] {
        assert_ne!(
            find_skip_reason(&create_sandbox(&format!("expression: {expression}"), DEPLOYMENT).run_check(&[])),
            "",
            "{expression}"
        );
    }
    let with_parameter = "expression: params.data.open == 'yes'\n  paramKind: {apiVersion: v1, kind: ConfigMap}";
    assert!(find_skip_reason(&create_sandbox(with_parameter, DEPLOYMENT).run_check(&[])).contains("its parameters"));
}

#[test]
fn undecided_match_is_unchecked_only_if_validation_fails() {
    let get_skip_reason = |manifest: &str| {
        let sandbox = create_sandbox(MAX_REPLICAS_RULE, manifest);
        let scoped_binding =
            format!("{BINDING}  matchResources: {{namespaceSelector: {{matchLabels: {{stage: live}}}}}}");
        sandbox.write_file("policy/binding.yaml", scoped_binding);
        find_skip_reason(&sandbox.run_check(&[]))
    };
    assert!(get_skip_reason(DEPLOYMENT).contains("whether it matches"));
    assert_eq!(get_skip_reason(&DEPLOYMENT.replace("replicas: 7", "replicas: 2")), "");
}

#[test]
fn expression_over_cost_limit_is_unchecked() {
    let digits = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]";
    let loops = (0..9).fold("true".to_owned(), |inner, depth| format!("{digits}.all(n{depth}, {inner})"));
    assert!(
        find_skip_reason(&create_sandbox(&format!("expression: \"{loops}\""), DEPLOYMENT).run_check(&[]))
            .contains("over the limit")
    );
}

#[test]
fn absent_field_without_crd_is_warning() {
    let check_spec = |spec: &str| {
        let pool = format!("apiVersion: example.com/v1\nkind: Pool\nmetadata: {{name: a}}\nspec: {spec}\n");
        create_sandbox(MAX_REPLICAS_RULE, &pool).run_check(&[]).list_findings()
    };
    assert_eq!(check_spec("{replicas: 7}"), ["error[house-rule] app.yaml:4"]);
    assert_eq!(check_spec("{size: 7}"), ["warning[house-rule] app.yaml:4"]);
}

#[test]
fn type_mismatch_reports_one_finding() {
    let run = create_sandbox(MAX_REPLICAS_RULE, &DEPLOYMENT.replace("replicas: 7", "replicas: seven")).run_check(&[]);
    assert_eq!(run.list_findings(), ["error[schema] app.yaml:5"]);
}

#[test]
fn policy_message_redacts_secret() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {word: marmalade}\n";
    for validation in [
        "expression: 'false'\n    messageExpression: string(object.data.word)",
        "expression: cidr(object.data.word).prefixLength() == 8",
    ] {
        let run = create_sandbox(validation, secret).run_check(&[]);
        assert!(run.status == 1 && !run.stdout.contains("bWFybWFsYWRl"), "{}", run.stdout);
    }
}

#[test]
fn checking_policy_file_reports_dependent_findings() {
    let sandbox = create_sandbox(MAX_REPLICAS_RULE, DEPLOYMENT);
    sandbox.write_file("deploy/binding.yaml", BINDING);
    sandbox.write_file("other.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n");
    for dependency_path in ["policy/rule.yaml", "deploy/binding.yaml", ".kubevet.yaml"] {
        assert_eq!(
            sandbox.run_check(&[dependency_path]).list_findings(),
            ["error[house-rule] app.yaml:5"],
            "{dependency_path}"
        );
    }
    assert!(sandbox.run_check(&["other.yaml"]).list_findings().is_empty());
}

#[test]
fn deployed_policy_is_scoped_to_cluster() {
    let deployed = format!("{}---\n{BINDING}", build_policy("deployments", MAX_REPLICAS_RULE));
    let files = [
        ("clusters/a/rule.yaml", &*deployed),
        ("clusters/a/web.yaml", DEPLOYMENT),
        ("clusters/b/web.yaml", DEPLOYMENT),
    ];
    assert_eq!(
        Sandbox::with_files(&files).run_check(&[]).list_findings(),
        ["warning[house-rule] clusters/a/web.yaml:5"]
    );
}

#[test]
fn policy_validates_rendered_overlay() {
    if !has_renderers("policy_validates_rendered_overlay") {
        return;
    }
    let sandbox = create_sandbox(MAX_REPLICAS_RULE, "");
    sandbox.write_file("base/web.yaml", DEPLOYMENT.replace("replicas: 7", "replicas: 1"));
    sandbox.write_file("base/kustomization.yaml", "resources: [web.yaml]\n");
    sandbox.write_file("live/kustomization.yaml", "resources: [../base]\npatches: [{path: more.yaml}]\n");
    sandbox.write_file("live/more.yaml", DEPLOYMENT.split("  selector").next().unwrap());
    assert_eq!(sandbox.run_check(&["policy"]).list_findings(), ["error[house-rule] live/more.yaml:5"]);
}

#[test]
fn invalid_policy_exits_2_with_line_number() {
    let valid_policy = build_policy("deployments", MAX_REPLICAS_RULE);
    for (from, to, line) in [
        ("<= 5", "<=", 8),
        ("object.spec", "objekt.spec", 8),
        ("  validations", "\tvalidations", 7),
        ("operations: ['*']", "operations: [APPLY]", 6),
        ("kind: ValidatingAdmissionPolicy", "kind: ValidatingAdmisionPolicy", 2),
        ("  matchConstraints", "  failurePolicy: Never\n  matchConstraints", 5),
    ] {
        let sandbox = create_sandbox(MAX_REPLICAS_RULE, DEPLOYMENT);
        sandbox.write_file("policy/rule.yaml", valid_policy.replace(from, to));
        let run = sandbox.run_check(&[]);
        assert!(run.status == 2 && run.stderr.contains(&format!("policy/rule.yaml:{line}: ")), "{to}: {}", run.stderr);
    }
}

#[test]
fn config_entry_without_policy_exits_2() {
    for entry in ["absent", "app.yaml", "../policy"] {
        let run = Sandbox::with_files(&[(".kubevet.yaml", &format!("policies: [{entry}]")), ("app.yaml", DEPLOYMENT)])
            .run_check(&[]);
        assert!(run.status == 2 && run.stderr.contains(&format!("policies: {entry} ")), "{}", run.stderr);
    }
}

#[test]
fn documented_examples_report_expected_findings() {
    let sandbox = Sandbox::with_files(&[]);
    let mut config = String::new();
    for block in include_str!("../../../docs/policies.md").split("```yaml\n# ").skip(1) {
        match block.split("```").next().unwrap().split_once('\n').unwrap() {
            (".kubevet.yaml", text) => config += text,
            ("policies/example.yaml", text) => drop(serde_yaml::from_str::<Pack>(text).unwrap()),
            (path, text) => sandbox.write_file(path, text),
        }
    }
    sandbox.write_file(".kubevet.yaml", config);
    sandbox.write_file("app.yaml", DEPLOYMENT.replace("image: proxy", "image: 'proxy:latest'"));
    let state = "apiVersion: nmstate.io/v1\nkind: NodeNetworkConfigurationPolicy\nmetadata: {name: a}\nspec:";
    sandbox.write_file("net.yaml", format!("{state} {{desiredState: {{interfaces: [{{name: eth0, mtu: 9001}}]}}}}"));
    assert_eq!(
        sandbox.run_check(&[]).list_findings(),
        ["error[pinned-images] app.yaml:12", "error[schema] net.yaml:4"]
    );
}
