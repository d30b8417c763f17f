//! Kustomize, Helm, Flux and Argo CD: behaviour that the labelled cases cannot express, and isolation of the
//! renderers from untrusted repositories.

use std::net::TcpListener;

use crate::sandbox::{RunResult, Sandbox, has_renderers};

pub const DEPLOYMENT: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - name: main
        image: web:1
";

const CHART: &str = "apiVersion: v2\nname: web\nversion: 1.0.0\n";

fn create_overlay_sandbox() -> Sandbox {
    Sandbox::with_files(&[
        ("base/kustomization.yaml", "resources: [web.yaml]\n"),
        ("base/web.yaml", DEPLOYMENT),
        ("overlays/prod/kustomization.yaml", "resources: [../../base]\nnamespace: prod\n"),
        ("overlays/test/kustomization.yaml", "resources: [../../base]\nnamespace: test\n"),
    ])
}

/// A loopback listener that detects any connection attempt.
struct MockListener(TcpListener);

impl MockListener {
    fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self(listener)
    }

    fn get_url(&self) -> String {
        format!("http://{}/x.yaml", self.0.local_addr().unwrap())
    }

    fn has_connection(&self) -> bool {
        self.0.accept().is_ok()
    }
}

#[test]
fn base_violation_is_reported_once_with_overlays() {
    if has_renderers("base_violation_is_reported_once_with_overlays") {
        let sandbox = create_overlay_sandbox();
        sandbox.write_file("base/web.yaml", DEPLOYMENT.replace("name: main", "name: Main"));
        let run = sandbox.run_check(&[]);
        assert_eq!(run.list_findings(), ["error[invalid-value] base/web.yaml:15"]);
        assert!(run.stdout.contains("overlays/prod, overlays/test"), "{}", run.stdout);
        assert_eq!(sandbox.run_check(&["overlays/prod"]).list_findings(), ["error[invalid-value] base/web.yaml:15"]);
    }
}

#[test]
fn missing_kustomize_skips_builds_but_checks_files() {
    let sandbox = create_overlay_sandbox();
    sandbox.write_file("base/web.yaml", DEPLOYMENT.replace("image:", "imag:"));
    let run = RunResult::from_command(
        sandbox.build_kubevet_command(&["check", "--format=json", "--no-base"]).env("PATH", ""),
    );
    assert_eq!(run.list_findings(), ["error[schema] base/web.yaml:16"]);
    assert_eq!(
        run.list_unchecked_reasons().iter().filter(|reason| reason.contains("neither kustomize nor kubectl")).count(),
        2
    );
}

#[test]
fn only_builds_affected_by_path_are_run() {
    let sandbox = create_overlay_sandbox();
    sandbox.write_file("plain/kustomization.yaml", "resources: [web.yaml]\n");
    sandbox.write_file("plain/web.yaml", DEPLOYMENT);
    let list_build_attempts = |path| {
        RunResult::from_command(
            sandbox.build_kubevet_command(&["check", "--format=json", "--no-base", path]).env("PATH", ""),
        )
        .list_unchecked_reasons()
    };
    assert_eq!(
        list_build_attempts("overlays/prod/kustomization.yaml"),
        ["overlays/prod was not built: neither kustomize nor kubectl is installed"]
    );
    assert_eq!(list_build_attempts("base/web.yaml").len(), 2);
    assert_eq!(list_build_attempts("plain").len(), 0, "`plain` has no transformers, so no build is needed");
}

#[test]
fn kustomization_fields_open_no_connection() {
    let listener = MockListener::new();
    let build_plugin_config = |kind: &str, field: &str| {
        format!("transformers:\n- |\n  apiVersion: builtin\n  kind: {kind}\n  metadata: {{name: a}}\n  {field}")
    };
    let mut fields = [
        "resources",
        "Resources",
        "reſources",
        "bases",
        "components",
        "crds",
        "configurations",
        "generators",
        "transformers",
        "validators",
        "patchesStrategicMerge",
    ]
    .map(|field| format!("{field}: ['URL']"))
    .to_vec();
    fields.extend(["patches", "patchesJson6902", "replacements"].map(|field| format!("{field}: [{{PATH: 'URL'}}]")));
    fields.extend(
        ["files: ['a=URL']", "envs: ['URL']", "env: 'URL'"]
            .map(|field| format!("configMapGenerator: [{{name: a, {field}}}]")),
    );
    fields.extend([
        build_plugin_config("PatchTransformer", "path: URL"),
        build_plugin_config("PatchStrategicMergeTransformer", "paths: ['URL']"),
    ]);
    fields.extend(
        [
            "openapi: {path: 'URL'}",
            "components: ['git::URL']",
            "transformers: [plugins]",
            "helmCharts: [{name: a, repo: 'URL'}]",
        ]
        .map(String::from),
    );
    for (field, url) in fields
        .iter()
        .flat_map(|field| [(field, listener.get_url()), (field, listener.get_url().replace("http", "HTTP"))])
    {
        let kustomization = format!("namespace: shop\n{}\n", field.replace("URL", &url));
        let sandbox = Sandbox::with_files(&[
            ("kustomization.yaml", &kustomization),
            ("plugins/kustomization.yaml", "kind: Component\n"),
        ]);
        let run = sandbox.run_check(&["--no-base"]);
        assert!(
            run.list_unchecked_reasons().iter().any(|reason| reason.contains("was not built: it requires")),
            "{kustomization}{}",
            run.stdout
        );
        assert_eq!((run.list_findings(), listener.has_connection()), (vec![], false), "{kustomization}");
    }
}

#[cfg(unix)]
#[test]
fn kustomization_reads_no_external_file_and_runs_no_plugin() {
    let parent_sandbox = Sandbox::with_files(&[
        ("outside/kustomization.yaml", "resources: [a.yaml]\n"),
        ("outside/a.yaml", &DEPLOYMENT.replace("image", "leak")),
    ]);
    parent_sandbox.write_file("tree/plugin.yaml", "apiVersion: example.com/v1\nkind: Run\nmetadata:\n  name: a\n  annotations:\n    config.kubernetes.io/function: 'exec: {path: ./run.sh}'\n");
    std::os::unix::fs::symlink("../outside", parent_sandbox.resolve_path("tree/link")).unwrap();
    let absolute = format!("resources: ['{}']", parent_sandbox.resolve_path("outside/a.yaml").display());
    for field in [
        "resources: [../outside]",
        "resources: [link]",
        "resources: [link/a.yaml]",
        &absolute,
        "generators: [plugin.yaml]",
    ] {
        parent_sandbox.write_file("tree/kustomization.yaml", format!("namespace: shop\n{field}\n"));
        let run = RunResult::from_command(
            parent_sandbox
                .build_kubevet_command(&["check", "--format=json", "--no-base"])
                .current_dir(parent_sandbox.resolve_path("tree")),
        );
        assert!(
            run.list_unchecked_reasons().iter().any(|reason| reason.contains("was not built: it requires")),
            "{field}: {}",
            run.stdout
        );
        assert_eq!(run.list_findings(), [""; 0], "{field}");
    }
}

#[test]
fn alias_bomb_is_not_passed_to_kustomize() {
    let sandbox = create_overlay_sandbox();
    let alias_bomb: String = (1..40).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1)).collect();
    sandbox.write_file("base/web.yaml", format!("{DEPLOYMENT}a0: &a0 x\n{alias_bomb}"));
    let run = sandbox.run_check(&["--no-base"]);
    assert_eq!(run.status, 2);
    let reasons = run.list_unchecked_reasons();
    assert_eq!(
        reasons.iter().filter(|reason| reason.ends_with("`base/web.yaml` is not valid YAML")).count(),
        2,
        "{reasons:?}"
    );
}

#[test]
fn build_error_omits_generator_literals() {
    if has_renderers("build_error_omits_generator_literals") {
        let sandbox = Sandbox::with_files(&[(
            "kustomization.yaml",
            "secretGenerator:\n- name: login\n  literals: [a=hunter2, hunter3]\n",
        )]);
        assert_eq!(sandbox.run_check(&[]).list_findings(), ["warning[build] kustomization.yaml:2"]);
        assert!(
            !RunResult::from_command(&mut sandbox.build_kubevet_command(&["check", "--verbose"]))
                .stdout
                .contains("hunter")
        );
    }
}

#[test]
fn chart_fetches_no_schemas_values_or_dependencies() {
    if has_renderers("chart_fetches_no_schemas_values_or_dependencies") {
        let listener = MockListener::new();
        let url = listener.get_url();
        let application = format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: web}}\nspec:\n  source:\n    path: web\n    helm: {{valueFiles: ['{url}']}}\n"
        );
        let sandbox = Sandbox::with_files(&[
            ("web/Chart.yaml", CHART),
            ("web/values.schema.json", &format!(r#"{{"$ref": "{url}"}}"#)),
            ("web/templates/web.yaml", &DEPLOYMENT.replace("name: main", "name: {{ .Chart.Name | upper }}")),
            (
                "other/Chart.yaml",
                &format!("{CHART}dependencies: [{{name: db, version: 1.0.0, repository: '{url}'}}]\n"),
            ),
            ("application.yaml", &application),
        ]);
        let run = sandbox.run_check(&["--no-base"]);
        assert_eq!(run.list_findings(), ["warning[invalid-value] web/templates/web.yaml:15"]);
        for reason in ["it requires a values file that is not in the repository", "so its objects were not checked"] {
            assert!(run.list_unchecked_reasons().iter().any(|actual| actual.ends_with(reason)), "{}", run.stdout);
        }
        assert!(!listener.has_connection());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn chart_follows_no_symlink_and_stops_at_memory_limit() {
    if has_renderers("chart_follows_no_symlink_and_stops_at_memory_limit") {
        let parent_sandbox = Sandbox::with_files(&[
            ("outside.txt", "Not_A_Name"),
            ("tree/web/Chart.yaml", CHART),
            (
                "tree/web/templates/web.yaml",
                &DEPLOYMENT.replace("name: main", r#"name: {{ .Files.Get "name.txt" | default "main" }}"#),
            ),
            ("tree/greedy/Chart.yaml", CHART),
            ("tree/greedy/templates/a.yaml", r#"{{ repeat 4000000000 "x" }}"#),
        ]);
        std::os::unix::fs::symlink("../../outside.txt", parent_sandbox.resolve_path("tree/web/name.txt")).unwrap();
        let run = RunResult::from_command(
            parent_sandbox
                .build_kubevet_command(&["check", "--format=json", "--no-base"])
                .current_dir(parent_sandbox.resolve_path("tree")),
        );
        assert_eq!(run.list_findings(), [""; 0]);
        assert!(run.list_unchecked_reasons().iter().any(|reason| reason.contains("MiB of memory")), "{}", run.stdout);
    }
}

#[test]
fn recreate_help_matches_deployer() {
    let flux =
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: web}\nspec: {path: ./app}\n";
    let argo =
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: web}\nspec: {source: {path: app}}\n";
    for (deployer, expected_help) in
        [(flux, "fluxcd.io/force: enabled"), (argo, "Force=true,Replace=true"), ("", "kubectl replace --force")]
    {
        let sandbox = Sandbox::with_files(&[("app/web.yaml", DEPLOYMENT), ("deployer.yaml", deployer)]);
        sandbox.commit_all();
        sandbox.write_file("app/web.yaml", DEPLOYMENT.replace("app: web", "app: shop"));
        let report = sandbox.run_check(&[]).parse_json();
        assert!(report["findings"][0]["help"].as_str().unwrap().contains(expected_help), "{report}");
    }
}
