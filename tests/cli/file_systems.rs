//! Reads from the work tree, the index and a revision: symlinks, sparse checkouts, submodules and unusual paths.

use std::fs;
#[cfg(unix)]
use std::os::unix::fs::symlink;

use crate::gitops::DEPLOYMENT;
use crate::sandbox::{RunResult, Sandbox, has_renderers};

const NO_FINDINGS: [&str; 0] = [];
const INVALID_CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: old\ndata:\n  enabled: on\n";
const WIDGET: &str = "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: a\nsize: large\n";

fn build_widget_crd(size_type: &str) -> String {
    format!(
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {{name: widgets.example.com}}\n\
         spec:\n  group: example.com\n  scope: Namespaced\n  names: {{kind: Widget, plural: widgets}}\n  versions:\n  \
         - name: v1\n    served: true\n    storage: true\n    schema:\n      \
         openAPIV3Schema: {{type: object, properties: {{size: {{type: {size_type}}}}}}}\n"
    )
}

fn run_hook(sandbox: &Sandbox) -> RunResult {
    RunResult::from_command(
        sandbox.build_kubevet_command(&["hook", "--format=json"]).env("GIT_INDEX_FILE", ".git/index"),
    )
}

#[test]
fn hook_reads_vendored_and_configured_crds_from_index() {
    for (path, config) in [("vendor/example.com/crd.yaml", "{}"), ("testdata/crd.yaml", "crds: [testdata]")] {
        let sandbox = Sandbox::with_files(&[(path, &build_widget_crd("integer")), (".kubevet.yaml", config)]);
        sandbox.commit_all();
        sandbox.write_file("widget.yaml", WIDGET);
        sandbox.run_git(&["add", "widget.yaml"]);
        sandbox.write_file(path, build_widget_crd("string"));
        assert!(
            matches!(&run_hook(&sandbox).list_findings()[..], [finding] if finding.ends_with("widget.yaml:5")),
            "{path}"
        );
    }
}

#[test]
fn hook_reads_ignored_crds_from_disk() {
    for (path, config) in [("vendor/example.com/crd.yaml", "{}"), ("download/crd.yaml", "crds: [download]")] {
        let sandbox = Sandbox::with_files(&[
            (path, &build_widget_crd("integer")),
            (".kubevet.yaml", config),
            (".gitignore", "vendor\ndownload\n"),
        ]);
        sandbox.commit_all();
        sandbox.write_file("widget.yaml", WIDGET);
        sandbox.run_git(&["add", "widget.yaml"]);
        assert!(
            matches!(&run_hook(&sandbox).list_findings()[..], [finding] if finding.ends_with("widget.yaml:5")),
            "{path}"
        );
    }
}

#[test]
fn base_reads_configured_crds_from_its_revision_unless_absent() {
    let sandbox = Sandbox::with_files(&[("widget.yaml", WIDGET)]);
    sandbox.commit_all();
    sandbox.write_file(".kubevet.yaml", "crds: [testdata]");
    sandbox.write_file("testdata/crd.yaml", build_widget_crd("integer"));
    assert_eq!(sandbox.run_check(&["--only-new"]).list_findings(), NO_FINDINGS);
    sandbox.write_file("testdata/crd.yaml", build_widget_crd("string"));
    sandbox.commit_all();
    sandbox.write_file("testdata/crd.yaml", build_widget_crd("integer"));
    assert!(
        sandbox.run_check(&["--only-new"]).list_findings().iter().any(|finding| finding.ends_with("widget.yaml:5"))
    );
}

#[test]
fn submodule_is_read_at_recorded_commit() {
    if !has_renderers("submodule_is_read_at_recorded_commit") {
        return;
    }
    let sandbox = Sandbox::with_files(&[
        ("library/web.yaml", DEPLOYMENT),
        ("library/kustomization.yaml", "resources:\n- web.yaml\n"),
        ("app/kustomization.yaml", "namePrefix: a-\nresources:\n- ../library\n"),
    ]);
    let commit_library = || {
        sandbox.run_git(&["-C", "library", "add", "--all"]);
        sandbox.run_git(&["-C", "library", "commit", "--quiet", "--message=change"]);
    };
    sandbox.run_git(&["init", "--quiet", "library"]);
    commit_library();
    sandbox.commit_all();
    sandbox.write_file("library/web.yaml", DEPLOYMENT.replace("app: web", "app: shop"));
    commit_library();
    sandbox.write_file("app/kustomization.yaml", "# edited\nnamePrefix: a-\nresources:\n- ../library\n");
    sandbox.run_git(&["add", "app"]);
    assert_eq!(run_hook(&sandbox).list_findings(), NO_FINDINGS);
    sandbox.run_git(&["add", "library"]);
    assert!(run_hook(&sandbox).list_findings().concat().starts_with("error[immutable-field]"));
}

#[test]
fn file_outside_sparse_checkout_is_not_deleted() {
    let remote = Sandbox::with_files(&[
        ("app/kustomization.yaml", "resources:\n- ../base\n"),
        ("base/kustomization.yaml", "resources:\n- web.yaml\n"),
        ("base/web.yaml", DEPLOYMENT),
    ]);
    remote.commit_all();
    remote.run_git(&["config", "uploadpack.allowFilter", "true"]);
    let url = format!("file://{}", remote.resolve_path("").display());
    for (filter, is_partial) in [("--no-filter", false), ("--filter=blob:none", true)] {
        let clone = Sandbox::with_files(&[]);
        clone.run_git(&["clone", "--quiet", "--sparse", filter, &url, "."]);
        clone.run_git(&["sparse-checkout", "set", "--sparse-index", "app"]);
        clone.write_file("app/kustomization.yaml", "# edited\nresources:\n- ../base\n");
        clone.run_git(&["add", "app"]);
        for run in [clone.run_check(&[]), run_hook(&clone)] {
            assert_eq!((run.status, run.list_findings()), (0, Vec::new()), "{filter}: {}", run.stderr);
            assert_eq!(run.list_unchecked_reasons().concat().contains("partial clone"), is_partial);
        }
    }
}

#[cfg(unix)]
#[test]
fn symlink_under_target_selects_what_it_leads_to() {
    for (link, target) in [("deploy/old.yaml", "../common/old.yaml"), ("deploy/common", "../common")] {
        let sandbox = Sandbox::with_files(&[("common/old.yaml", INVALID_CONFIG_MAP), ("deploy/web.yaml", DEPLOYMENT)]);
        sandbox.commit_all();
        symlink(target, sandbox.resolve_path(link)).unwrap();
        assert_eq!(sandbox.run_check(&["deploy"]).list_findings(), ["error[schema] common/old.yaml:6"]);
        assert_eq!(sandbox.run_check(&["--changed", "deploy"]).list_findings(), ["error[schema] common/old.yaml:6"]);
        assert_eq!(sandbox.run_check(&[]).list_findings(), ["error[schema] common/old.yaml:6"]);
    }
}

#[cfg(unix)]
#[test]
fn hook_resolves_symlinks_in_index() {
    let sandbox =
        Sandbox::with_files(&[("app/kustomization.yaml", "resources:\n- link.yaml\n"), ("web.yaml", DEPLOYMENT)]);
    let set_link = |target: &str| {
        let _ = fs::remove_file(sandbox.resolve_path("app/link.yaml"));
        symlink(target, sandbox.resolve_path("app/link.yaml")).unwrap();
    };
    sandbox.commit_all();
    for (staged, unstaged, is_broken) in [
        ("../web.yaml", "absent.yaml", false),
        ("link.yaml", "../web.yaml", true),
        ("../../web.yaml", "../web.yaml", true),
    ] {
        set_link(staged);
        sandbox.run_git(&["add", "app"]);
        set_link(unstaged);
        assert_eq!(
            run_hook(&sandbox).list_unchecked_reasons().concat().contains("symbolic link"),
            is_broken,
            "{staged}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn non_utf8_path_is_checked_and_compared() {
    use std::os::unix::ffi::OsStrExt;
    let sandbox = Sandbox::with_files(&[]);
    let directory = sandbox.resolve_path("").join(std::ffi::OsStr::from_bytes(b"caf\xE9"));
    fs::create_dir(&directory).unwrap();
    fs::write(directory.join("web.yaml"), DEPLOYMENT).unwrap();
    sandbox.commit_all();
    fs::write(directory.join("web.yaml"), DEPLOYMENT.replace("app: web", "app: shop")).unwrap();
    sandbox.run_git(&["add", "--all"]);
    for run in [sandbox.run_check(&[]), run_hook(&sandbox)] {
        assert_eq!(run.list_findings(), ["error[immutable-field] caf\u{FFFD}/web.yaml:8"]);
    }
}

#[test]
fn large_working_directory_outside_git_is_not_searched_for_context() {
    let sandbox = Sandbox::with_files(&[
        ("project/app/widget.yaml", WIDGET),
        ("project/app/kustomization.yaml", "resources:\n- widget.yaml\n- ../../shared\n"),
        ("shared/kustomization.yaml", "resources:\n- web.yaml\n"),
        ("shared/web.yaml", DEPLOYMENT),
        ("other/crd.yaml", &build_widget_crd("integer")),
    ]);
    let count_findings = || sandbox.run_check(&["project/app"]).list_findings().len();
    assert_eq!(count_findings(), 1);
    (0..2001).for_each(|index| sandbox.write_file(&format!("downloads/{index}"), ""));
    assert_eq!(count_findings(), 0);
    sandbox.write_file(".kubevet.yaml", "{}");
    assert_eq!(count_findings(), 1);
    fs::remove_file(sandbox.resolve_path(".kubevet.yaml")).unwrap();
    fs::rename(sandbox.resolve_path("other"), sandbox.resolve_path("project/other")).unwrap();
    assert_eq!(count_findings(), 1);
}
