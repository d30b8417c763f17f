//! `cargo xtask compare`: mutates valid manifests, and compares kubevet's results with a real API server's.

mod api;
mod cluster;
mod controllers;
mod linters;
mod mutate;
mod report;
mod seeds;
mod values;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use serde_json::Value;

use self::api::{Api, str_or_empty};
use self::cluster::Cluster;
use self::linters::SERVER_RULES;
use self::mutate::Mutator;
use self::report::Trial;
use self::seeds::Seed;
use crate::server::Server;

#[derive(clap::Args)]
pub struct Options {
    /// Directories of seed manifests, in addition to testdata/seeds
    directories: Vec<PathBuf>,
    /// Random seed; the same seed generates the same mutations
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Number of mutations to generate
    #[arg(long, default_value_t = 1000)]
    count: usize,
    /// Number of pod placements to compare with kube-scheduler
    #[arg(long, default_value_t = 0)]
    placements: usize,
    /// Number of owner references to compare with the garbage collector
    #[arg(long, default_value_t = 0)]
    owners: usize,
    /// Mutate only these kinds
    #[arg(long, value_delimiter = ',')]
    kinds: Vec<String>,
    /// The directory that contains etcd and the Kubernetes servers, if they are not on the PATH
    #[arg(long)]
    binaries: Option<PathBuf>,
    /// The kubevet binary to test
    #[arg(long, default_value = "target/debug/kubevet")]
    kubevet: PathBuf,
    /// Also run kubeconform, with this as its -schema-location
    #[arg(long, value_name = "SCHEMAS")]
    kubeconform: Option<String>,
    /// Write the disagreements to this file, as labelled cases
    #[arg(long)]
    cases: Option<PathBuf>,
}

pub struct Mutation<'s> {
    seed: &'s Seed,
    object: Value,
    change: String,
}

pub fn run(options: &Options) -> Result<()> {
    let program = options.kubevet.canonicalize().context("build kubevet first, or name it with --kubevet")?;
    if options.count > 0 {
        compare_mutations(options, &program)?;
    }
    if options.placements + options.owners > 0 {
        controllers::run(options, &program)?;
    }
    Ok(())
}

fn compare_mutations(options: &Options, program: &Path) -> Result<()> {
    let server = Server::start(options.binaries.as_deref(), &[])?;
    let (api, version_info) = (Api::from_server(&server)?, server.get_json("/version")?);
    let (cluster, version) = (Cluster { server: &server, api: &api }, str_or_empty(&version_info["gitVersion"]));
    let mut rng = Rng::with_seed(options.seed);
    let seeds = seeds::collect_seeds(&options.directories, &api, &cluster, &mut rng)?;
    let mutations = generate_mutations(options, &seeds, Mutator::new(&api, &seeds, rng))?;
    let trials = run_trials(options, program, &mutations, &cluster, version)?;

    let disagreements: Vec<_> = trials.iter().filter(|trial| trial.classify_disagreement().is_some()).collect();
    disagreements.iter().for_each(|trial| trial.print_disagreement());
    if let Some(path) = &options.cases {
        let format_case = |(index, trial): (usize, &&Trial)| {
            format!("{}\n", trial.to_case(&format!("{}-{index}", options.seed), version))
        };
        fs::write(path, disagreements.iter().enumerate().map(format_case).collect::<String>())?;
    }
    println!(
        "\n{} mutations of {} manifests, seed {}, kube-apiserver {version}",
        mutations.len(),
        seeds.len(),
        options.seed
    );
    report::print_statistics(&trials, options.kubeconform.is_some());
    ensure!(!trials.iter().any(Trial::is_false_positive), "kubevet rejects a manifest that the server accepts");
    Ok(())
}

/// Returns `options.count` mutations, sorted by seed. Samples a kind first, so that rare kinds are represented.
fn generate_mutations<'s>(options: &Options, seeds: &'s [Seed], mut mutator: Mutator) -> Result<Vec<Mutation<'s>>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (index, seed) in seeds.iter().enumerate() {
        let kind = str_or_empty(&seed.object["kind"]);
        if options.kinds.is_empty() || options.kinds.iter().any(|selected_kind| selected_kind == kind) {
            groups.entry((kind, seed.is_external)).or_default().push(index);
        }
    }
    // Kinds that contain a pod spec have many more fields, so they get a higher weight.
    let get_weight =
        |group: &[usize]| if seeds[group[0]].object.to_string().contains(r#""containers":["#) { 3 } else { 1 };
    let groups: Vec<_> = groups.values().flat_map(|group| std::iter::repeat_n(group, get_weight(group))).collect();
    let samples = (0..options.count).map(|_| mutator.rng.choice(&groups).and_then(|group| mutator.rng.choice(*group)));
    let mut seed_indexes = samples.collect::<Option<Vec<_>>>().context("no seed matches --kinds")?;
    seed_indexes.sort();
    let mutations = seed_indexes.into_iter().map(|&index| {
        let (object, change) = mutator.mutate_seed(&seeds[index]);
        Mutation { seed: &seeds[index], object, change }
    });
    Ok(mutations.collect())
}

/// Returns each mutation's create trial, followed by its update trial if it has one.
fn run_trials<'t>(
    options: &Options,
    program: &Path,
    mutations: &'t [Mutation],
    cluster: &Cluster,
    version: &str,
) -> Result<Vec<Trial<'t>>> {
    let directory = tempfile::tempdir()?;
    let (head, base) = (directory.path().join("head"), directory.path().join("base"));
    linters::write_objects(&head, mutations.iter().map(|mutation| &mutation.object))?;
    linters::write_objects(&base, mutations.iter().map(|mutation| &mutation.seed.object))?;
    let create_results = linters::run_kubevet(program, version, &head, None, &SERVER_RULES)?;
    let update_results = linters::run_kubevet(program, version, &head, Some(&base), &SERVER_RULES)?;
    let kubeconform =
        options.kubeconform.as_ref().map(|schemas| linters::run_kubeconform(schemas, &head)).transpose()?;

    let run_trial = |index: usize, is_update: bool| -> Result<_> {
        let (mutation, lint_results) = (&mutations[index], if is_update { &update_results } else { &create_results });
        let object = &mutation.object;
        let mut trial = Trial {
            mutation,
            is_update,
            server_result: if is_update {
                cluster.apply_server_side(object)?
            } else {
                cluster.create_dry_run(object)?
            },
            kubevet: lint_results.get(&index).cloned().unwrap_or_default(),
            fails_kubeconform: kubeconform.as_ref().is_some_and(|rejected| rejected.contains(&index)),
        };
        if trial.is_false_positive() && object["kind"] == "Service" {
            trial.server_result = cluster.apply_without_dry_run(object)?;
        }
        if trial.classify_disagreement().is_some() {
            let second_result =
                if is_update { cluster.apply_client_side(object)? } else { cluster.apply_server_side(object)? };
            trial.server_result = trial.server_result.combine_with(second_result);
        }
        Ok((index, trial))
    };
    let mut trials = (0..mutations.len()).map(|index| run_trial(index, false)).collect::<Result<Vec<_>>>()?;
    let indexes: Vec<_> = (0..mutations.len()).collect();
    for group in indexes.chunk_by(|&left, &right| std::ptr::eq(mutations[left].seed, mutations[right].seed)) {
        let seed = &mutations[group[0]].seed.object;
        if cluster.store_seed(seed)? {
            let has_same_identity = |object: &Value| {
                ["name", "namespace"].iter().all(|key| object["metadata"][key] == seed["metadata"][key])
            };
            for &index in group.iter().filter(|&&index| has_same_identity(&mutations[index].object)) {
                trials.push(run_trial(index, true)?);
            }
        }
    }
    trials.sort_by_key(|(index, _)| *index);
    Ok(trials.into_iter().map(|(_, trial)| trial).collect())
}
