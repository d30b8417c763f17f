//! `cargo xtask bench`: benchmarks the release binary against kubeconform, `cat` and git in one run.

mod corpus;
mod timing;
mod workloads;

use std::path::PathBuf;

use anyhow::{Context, Result};

use timing::Bench;

#[derive(clap::Args)]
pub struct Options {
    /// kubeconform's `-schema-location`: local files, so that no download is timed
    #[arg(long, value_name = "PATTERN")]
    schemas: String,
    /// The binary to benchmark; build it with `cargo build --release`, or use `--profile dist` as the releases do
    #[arg(long, default_value = "target/release/kubevet")]
    kubevet: PathBuf,
    /// Random seed for the generated repositories
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Number of runs per command; the median is reported
    #[arg(long, default_value_t = 7)]
    runs: usize,
    /// Run only the workloads whose name contains this text
    #[arg(long, default_value = "")]
    only: String,
    /// Additional checkouts to benchmark against kubeconform on their YAML files
    #[arg(long, value_name = "DIRECTORY")]
    repository: Vec<PathBuf>,
    /// Checkouts to benchmark against `kustomize build | kubeconform` on their root kustomizations
    #[arg(long, value_name = "DIRECTORY")]
    gitops: Vec<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let kubevet =
        options.kubevet.canonicalize().with_context(|| format!("no binary at {}", options.kubevet.display()))?;
    let bench = Bench { kubevet, schemas: options.schemas.clone(), seed: options.seed, run_count: options.runs };
    println!("| Workload | kubevet | Peak memory | Baseline | Baseline time | Ratio |\n|---|---|---|---|---|---|");
    for (_, workload) in workloads::WORKLOADS.iter().filter(|(name, _)| name.contains(&options.only)) {
        workload(&bench, tempfile::tempdir()?.path())?;
    }
    options.repository.iter().try_for_each(|directory| workloads::bench_repository(&bench, directory))?;
    options.gitops.iter().try_for_each(|directory| workloads::bench_gitops(&bench, directory))
}
