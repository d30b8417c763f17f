//! Prints the disagreements between kubevet and the server, and summary statistics.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::Mutation;
use super::api::str_or_empty;
use super::cluster::ServerResult;
use super::linters::{LintResult, to_yaml};

/// One mutation, sent as a create or as an update.
pub struct Trial<'t> {
    pub mutation: &'t Mutation<'t>,
    pub is_update: bool,
    pub server_result: ServerResult,
    pub kubevet: LintResult,
    pub fails_kubeconform: bool,
}

impl Trial<'_> {
    fn has_error(&self) -> bool {
        !self.kubevet.errors.is_empty()
    }

    fn is_rejected(&self) -> bool {
        matches!(self.server_result, ServerResult::Rejected(_))
    }

    pub fn is_false_positive(&self) -> bool {
        self.has_error() && self.server_result == ServerResult::Accepted
    }

    pub fn classify_disagreement(&self) -> Option<&'static str> {
        match (&self.server_result, self.has_error()) {
            (ServerResult::Accepted, true) => Some("false positive"),
            (ServerResult::Inconsistent(_), true) => Some("error where the apply methods differ"),
            (ServerResult::Rejected(_), false) => {
                Some(if self.kubevet.has_warning { "only a warning" } else { "missed" })
            }
            _ => None,
        }
    }

    fn get_operation(&self) -> &'static str {
        if self.is_update { "update" } else { "create" }
    }

    pub fn print_disagreement(&self) {
        let truncate_line = |line: &str| line.chars().take(400).collect::<String>().replace('\n', " ");
        println!(
            "{}: {} of {}",
            self.classify_disagreement().unwrap_or_default(),
            self.get_operation(),
            str_or_empty(&self.mutation.object["kind"])
        );
        println!("  change:  {}", truncate_line(&self.mutation.change));
        self.server_result.rejection_reason().inspect(|reason| println!("  server:  {}", truncate_line(reason)));
        self.kubevet.errors.iter().for_each(|error| println!("  kubevet: {}", truncate_line(error)));
    }

    /// Returns this trial as a labelled case, in the JSON Lines format of `testdata/cases`.
    pub fn to_case(&self, id: &str, version: &str) -> Value {
        let build_files = |object| json!({"object.yaml": to_yaml(object)});
        json!({
            "id": format!("{}-{id}", self.get_operation()),
            "verdict": if self.is_rejected() { "reject" } else { "accept" },
            "why": format!("{}; {}", self.mutation.change, self.server_result.rejection_reason().unwrap_or("accepted")),
            "label": format!("kube-apiserver {version}"),
            "head": build_files(&self.mutation.object),
            "base": if self.is_update { build_files(&self.mutation.seed.object) } else { json!({}) },
        })
    }
}

type Category = (&'static str, fn(&Trial) -> bool);

const CATEGORIES: [Category; 8] = [
    ("Accepted", |trial| trial.server_result == ServerResult::Accepted),
    ("Rejected", |trial| trial.is_rejected()),
    ("Rejected creates", |trial| trial.is_rejected() && !trial.is_update),
    ("Rejected updates", |trial| trial.is_rejected() && trial.is_update),
    ("Rejected, but schema-valid", |trial| trial.is_rejected() && !trial.kubevet.fails_schema),
    ("Rejected, from other projects' manifests", |trial| trial.is_rejected() && trial.mutation.seed.is_external),
    ("Rejected by one apply method only", |trial| matches!(trial.server_result, ServerResult::Inconsistent(_))),
    ("Rejected for a cluster-specific reason", |trial| matches!(trial.server_result, ServerResult::ClusterSpecific(_))),
];

/// Prints a Markdown table of each tool's error rate per category of `trials`.
pub fn print_statistics(trials: &[Trial], has_kubeconform: bool) {
    println!(
        "\n| Server result | Trials | Kinds | Errors from kubevet | Errors from kubeconform |\n|---|---|---|---|---|"
    );
    let is_rejected_only_on_update = |pair: &&[Trial]| matches!(pair, [create, update] if update.is_update && update.is_rejected() && !create.is_rejected());
    let immutable = trials.windows(2).filter(is_rejected_only_on_update).map(|pair| &pair[1]).collect();
    let categories = CATEGORIES
        .iter()
        .map(|(name, predicate)| (*name, trials.iter().filter(|trial| predicate(trial)).collect::<Vec<_>>()));
    for (name, category_trials) in categories.chain([("Rejected on update only", immutable)]) {
        let kinds: BTreeSet<_> =
            category_trials.iter().map(|trial| str_or_empty(&trial.mutation.object["kind"])).collect();
        let format_percentage = |is_failure: fn(&Trial) -> bool| {
            let count = category_trials.iter().filter(|trial| is_failure(trial)).count();
            format!("{count} ({:.1}%)", 100.0 * count as f64 / category_trials.len().max(1) as f64)
        };
        let kubeconform_errors =
            if has_kubeconform { format_percentage(|trial| trial.fails_kubeconform) } else { "not run".to_owned() };
        println!(
            "| {name} | {} | {} | {} | {kubeconform_errors} |",
            category_trials.len(),
            kinds.len(),
            format_percentage(|trial| trial.has_error())
        );
    }
}
