//! The benchmark workloads and their baselines.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use fastrand::Rng;

use super::corpus::{self, FILES_PER_APP, write_file};
use super::timing::{Bench, Job};

/// A benchmark function. Each receives its own empty directory.
type Workload = fn(&Bench, &Path) -> Result<()>;

pub const WORKLOADS: [(&str, Workload); 8] = [
    ("files", bench_many_files),
    ("one", bench_single_file),
    ("custom", bench_custom_resources),
    ("git", bench_git_base),
    ("stream", bench_large_stream),
    ("formats", bench_formats),
    ("fix", bench_fix),
    ("scaling", bench_scaling),
];

const APP_COUNT: usize = 10_000 / FILES_PER_APP;

fn write_files(root: &Path, files: &[(String, String)]) -> Result<()> {
    files.iter().try_for_each(|(path, text)| write_file(root, path, text))
}

fn commit_all(root: &Path) -> Result<()> {
    let script = "git init -q -b main && git add -A && git -c user.name=bench -c user.email=bench@example.com -c gc.auto=0 commit -qm base && git gc -q";
    Job::new(root, &["sh", "-c", script]).run().map(drop)
}

/// Returns the first `count` Deployments in `files`, each with one line indented by a tab.
fn insert_tabs(files: &[(String, String)], count: usize) -> Vec<(String, String)> {
    let deployments = files.iter().filter(|(path, _)| path.ends_with("deployment.yaml")).take(count);
    deployments
        .map(|(path, text)| (path.clone(), text.replacen("        - name: SETTING_1\n", "\t- name: SETTING_1\n", 1)))
        .collect()
}

fn bench_many_files(bench: &Bench, root: &Path) -> Result<()> {
    write_files(root, &corpus::generate_apps(APP_COUNT, bench.seed))?;
    let job = bench.build_kubevet_job(root, &["check"]);
    bench.compare_jobs(
        "10,000 files",
        &job,
        "kubeconform",
        &bench.build_kubeconform_job(root).with_arguments(["."]),
    )?;
    bench.compare_jobs(
        "10,000 files",
        &job,
        "`cat`",
        &Job::new(root, &["find", ".", "-type", "f", "-exec", "cat", "{}", "+"]),
    )
}

fn bench_single_file(bench: &Bench, root: &Path) -> Result<()> {
    write_file(root, "app.yaml", &corpus::generate_apps(1, bench.seed)[0].1)?;
    let baseline = bench.build_kubeconform_job(root).with_arguments(["app.yaml"]);
    bench.compare_jobs(
        "One Deployment",
        &bench.build_kubevet_job(root, &["check", "app.yaml"]),
        "kubeconform",
        &baseline,
    )
}

fn bench_custom_resources(bench: &Bench, root: &Path) -> Result<()> {
    let mut rng = Rng::with_seed(bench.seed);
    write_file(root, "repository/crd.yaml", &corpus::build_route_crd("Route"))?;
    write_file(root, "route.json", &corpus::build_route_schema().to_string())?;
    for index in 0..5000 {
        write_file(
            root,
            &format!("repository/routes/{}/{index}.yaml", index % 100),
            &corpus::generate_route("Route", &format!("route-{index}"), &mut rng),
        )?;
    }
    let directory = root.join("repository");
    let baseline =
        Job::new(&directory, &["kubeconform", "-strict", "-schema-location", "../{{.ResourceKind}}.json", "routes"]);
    bench.compare_jobs(
        "5,000 custom resources, with CEL",
        &bench.build_kubevet_job(&directory, &["check"]),
        "kubeconform, without CEL",
        &baseline,
    )
}

fn bench_git_base(bench: &Bench, root: &Path) -> Result<()> {
    let files = corpus::generate_apps(APP_COUNT, bench.seed);
    write_files(root, &files)?;
    write_files(root, &insert_tabs(&files[FILES_PER_APP..], 100))?;
    commit_all(root)?;
    let relabel = |(path, text): &(String, String)| (path.clone(), text.replace("part-of: shop", "part-of: store"));
    write_files(root, &[relabel(&files[0])])?;
    Job::new(root, &["git", "add", "--all"]).run()?;
    let grep = Job::new(root, &["git", "grep", "-c", "apiVersion"]);
    bench.compare_jobs(
        "The hook on a one-file commit among 10,000",
        &bench.build_kubevet_job(root, &["hook"]).with_env("GIT_INDEX_FILE", ".git/index"),
        "`git grep -c apiVersion`",
        &grep,
    )?;

    let with_base = bench.build_kubevet_job(root, &["check"]).with_expected_statuses(&[1]);
    bench.compare_jobs(
        "`--only-new`, with 100 old findings",
        &bench.build_kubevet_job(root, &["check", "--only-new"]),
        "with a base",
        &with_base,
    )?;
    write_files(root, &files.iter().map(relabel).collect::<Vec<_>>())?;
    let no_base = bench.build_kubevet_job(root, &["check", "--no-base"]);
    bench.compare_jobs(
        "All 10,000 changed, packed base",
        &bench.build_kubevet_job(root, &["check"]),
        "`--no-base`",
        &no_base,
    )
}

fn bench_large_stream(bench: &Bench, root: &Path) -> Result<()> {
    let mut stream = String::new();
    for (_, text) in corpus::generate_apps(APP_COUNT * 5, bench.seed) {
        if stream.len() < 50_000_000 {
            stream += &format!("---\n{text}");
        }
    }
    write_file(root, "repository/all.yaml", &stream)?;
    fs::create_dir(root.join("empty"))?;
    let (directory, empty_directory) = (root.join("repository"), root.join("empty"));
    let from_file = bench.build_kubevet_job(&directory, &["check", "all.yaml"]);
    bench.compare_jobs(
        "One 50 MB stream",
        &from_file,
        "kubeconform",
        &bench.build_kubeconform_job(&directory).with_arguments(["all.yaml"]),
    )?;
    bench.compare_jobs(
        "The same on standard input",
        &bench.build_kubevet_job(&empty_directory, &["check", "-"]).with_stdin("../repository/all.yaml"),
        "as a file",
        &from_file,
    )
}

fn bench_formats(bench: &Bench, root: &Path) -> Result<()> {
    let files = corpus::generate_apps(APP_COUNT, bench.seed);
    write_files(root, &files)?;
    write_files(root, &insert_tabs(&files, 100))?;
    let baseline = bench.build_kubevet_job(root, &["check"]).with_expected_statuses(&[1]);
    for format in ["concise", "json", "github", "sarif", "gitlab", "junit"] {
        bench.compare_jobs(
            &format!("`--format {format}`, 100 findings"),
            &baseline.clone().with_arguments(["--format", format]),
            "`human`",
            &baseline,
        )?;
    }
    Ok(())
}

fn bench_fix(bench: &Bench, root: &Path) -> Result<()> {
    let files = corpus::generate_apps(APP_COUNT, bench.seed);
    write_files(root, &files)?;
    let invalid_files = insert_tabs(&files, 100);
    let restore_invalid_files = || write_files(root, &invalid_files);
    let baseline =
        bench.build_kubevet_job(root, &["check"]).with_expected_statuses(&[1]).with_setup(&restore_invalid_files);
    bench.compare_jobs(
        "`--fix`, 100 files to fix among 10,000",
        &baseline.clone().with_arguments(["--fix"]).with_expected_statuses(&[0]),
        "without `--fix`",
        &baseline,
    )
}

fn bench_scaling(bench: &Bench, root: &Path) -> Result<()> {
    type Generator = fn(usize, u64) -> Vec<(String, String)>;
    let dimensions: [(&str, usize, Generator); 5] = [
        ("files", 4000, |count, seed| corpus::generate_apps(count / FILES_PER_APP, seed)),
        ("CRDs", 100, generate_crds),
        ("template branches", 20, generate_branches),
        ("overlays", 10, generate_overlays),
        ("findings in one file", 2000, generate_findings),
    ];
    for (dimension, count, generate) in dimensions {
        let (small, large) = (root.join(format!("{dimension}-1")), root.join(format!("{dimension}-10")));
        write_files(&small, &generate(count, bench.seed))?;
        write_files(&large, &generate(count * 10, bench.seed))?;
        let [small, large] = [&small, &large].map(|directory| {
            bench.build_kubevet_job(directory, &["check", "--format=json"]).with_expected_statuses(&[0, 1])
        });
        bench.compare_jobs(&format!("{} {dimension}", count * 10), &large, &count.to_string(), &small)?;
    }
    Ok(())
}

fn generate_crds(count: usize, seed: u64) -> Vec<(String, String)> {
    let mut rng = Rng::with_seed(seed);
    let generate_pair = |index| {
        let kind = format!("Route{index}");
        [
            (format!("crds/{index}.yaml"), corpus::build_route_crd(&kind)),
            (format!("routes/{index}.yaml"), corpus::generate_route(&kind, "web", &mut rng)),
        ]
    };
    (0..count).flat_map(generate_pair).collect()
}

fn generate_branches(count: usize, seed: u64) -> Vec<(String, String)> {
    let format_branch = |index| {
        format!(
            "{{{{- if .Flag{index} }}}}\n        - --on-{index}\n{{{{- else }}}}\n        - --off-{index}\n{{{{- end }}}}\n"
        )
    };
    let branches: String = (0..count).map(format_branch).collect();
    let text =
        corpus::generate_apps(1, seed)[0].1.replacen("        args:\n", &format!("        args:\n{branches}"), 1);
    (0..50).map(|index| (format!("bindata/{index}.yaml"), text.clone())).collect()
}

fn generate_overlays(count: usize, seed: u64) -> Vec<(String, String)> {
    let generate_overlay = |index| {
        (format!("overlays/{index}/kustomization.yaml"), format!("resources: [../../base]\nnamespace: shop-{index}\n"))
    };
    let base = [
        ("base/kustomization.yaml", "resources: [app.yaml]\n"),
        ("base/app.yaml", &corpus::generate_apps(1, seed)[0].1),
    ]
    .map(|(path, text)| (path.to_owned(), text.to_owned()));
    (0..count).map(generate_overlay).chain(base).collect()
}

fn generate_findings(count: usize, _: u64) -> Vec<(String, String)> {
    let format_object = |index| {
        format!("---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings-{index}\ndata:\n  enabled: on\n")
    };
    vec![("all.yaml".to_owned(), (0..count).map(format_object).collect())]
}

fn list_yaml_files(root: &Path) -> Vec<String> {
    let walk = ignore::Walk::new(root).flatten();
    let paths = walk.filter_map(|entry| Some(entry.path().strip_prefix(root).ok()?.to_str()?.to_owned()));
    paths.filter(|path| path.ends_with(".yaml") || path.ends_with(".yml")).collect()
}

fn get_directory_name(root: &Path) -> String {
    root.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn bench_repository(bench: &Bench, root: &Path) -> Result<()> {
    let job = bench.build_kubevet_job(root, &["check", "--no-base"]).with_expected_statuses(&[0, 1]);
    let baseline =
        bench.build_kubeconform_job(root).with_arguments(["-ignore-missing-schemas"]).with_expected_statuses(&[0, 1]);
    let all_files = list_yaml_files(root);
    let non_vendored_files = all_files.iter().filter(|file| !file.split('/').any(|directory| directory == "vendor"));
    bench.compare_jobs(
        &get_directory_name(root),
        &job,
        "kubeconform, all its YAML",
        &baseline.clone().with_arguments(&all_files),
    )?;
    bench.compare_jobs(
        &get_directory_name(root),
        &job,
        "kubeconform, without `vendor/`",
        &baseline.with_arguments(non_vendored_files),
    )
}

pub fn bench_gitops(bench: &Bench, root: &Path) -> Result<()> {
    let (mut directories, mut included) = (Vec::new(), Vec::new());
    for file in list_yaml_files(root).iter().filter(|file| file.ends_with("kustomization.yaml")) {
        let fields: serde_yaml::Value = serde_yaml::from_str(&fs::read_to_string(root.join(file))?).unwrap_or_default();
        let directory = root.join(file).with_file_name("").canonicalize()?;
        let references = ["resources", "bases"].into_iter().filter_map(|key| fields[key].as_sequence()).flatten();
        included.extend(references.filter_map(|entry| directory.join(entry.as_str()?).canonicalize().ok()));
        directories.extend((fields["kind"] != "Component").then_some(directory));
    }
    let is_offline = |directory: &&PathBuf| !has_remote_reference(directory, &mut Vec::new());
    let roots: Vec<_> = directories
        .iter()
        .filter(|directory| !included.contains(directory))
        .filter(is_offline)
        .map(|directory| directory.display().to_string())
        .collect();
    let script = r#"for root; do kustomize build "$root" | kubeconform -strict -ignore-missing-schemas -schema-location "$0"; done"#;
    let baseline_name = format!("kustomize and kubeconform, {} roots", roots.len());
    let baseline =
        Job::new(root, &["sh", "-c", script, &bench.schemas]).with_arguments(roots).with_expected_statuses(&[0, 1]);
    bench.compare_jobs(
        &get_directory_name(root),
        &bench.build_kubevet_job(root, &["check", "--no-base"]).with_expected_statuses(&[0, 1]),
        &baseline_name,
        &baseline,
    )
}

/// Returns whether kustomize would fetch a remote resource for `directory`. Network time must not be measured.
fn has_remote_reference(directory: &Path, visited: &mut Vec<PathBuf>) -> bool {
    let Some(directory) =
        directory.canonicalize().ok().filter(|canonical| canonical.is_dir() && !visited.contains(canonical))
    else {
        return false;
    };
    visited.push(directory.clone());
    let read_file = |name| fs::read_to_string(directory.join(name)).ok();
    let text = ["kustomization.yaml", "kustomization.yml"].into_iter().find_map(read_file).unwrap_or_default();
    let uncommented_lines = text.lines().filter_map(|line| line.split('#').next());
    uncommented_lines.flat_map(str::split_whitespace).map(|token| token.trim_matches(['"', '\'', '[', ']', ','])).any(
        |token| {
            let is_remote = token.contains("://") || token.starts_with("github.com") || token.starts_with("git@");
            is_remote || has_remote_reference(&directory.join(token), visited)
        },
    )
}
