//! Generates nodes and a pod, and records whether kube-scheduler binds the pod.

use std::collections::BTreeMap;
use std::fs;

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::{Comparison, LintResults, Trial, format_stream, wait_until};
use crate::compare::api::str_or_empty;
use crate::compare::linters;

const RULES: [&str; 3] = ["toleration-mismatch", "missing-toleration", "unschedulable"];
const PODS_PATH: &str = "/api/v1/namespaces/default/pods";
/// Confines each pod to the nodes of its trial. Only the server's copies have it.
const TRIAL_LABEL: &str = "example.com/trial";

const CONTROL_PLANE: &str = "node-role.kubernetes.io/control-plane";
const MASTER: &str = "node-role.kubernetes.io/master";
const LABELS: [(&str, &[&str]); 6] = [
    (CONTROL_PLANE, &["", "true"]),
    (MASTER, &[""]),
    ("node-role.kubernetes.io/infra", &[""]),
    ("example.com/pool", &["batch", "web"]),
    ("example.com/generation", &["3", "7"]),
    ("topology.kubernetes.io/zone", &["east", "west"]),
];
const TAINT_KEYS: [&str; 5] =
    [CONTROL_PLANE, MASTER, "dedicated", "example.com/accelerator", "node.kubernetes.io/disk-pressure"];
const TAINT_VALUES: [&str; 3] = ["", "", "true"];
const EFFECTS: [&str; 4] = ["NoSchedule", "NoSchedule", "NoExecute", "PreferNoSchedule"];

struct Placement {
    nodes: Vec<Value>,
    pod: Value,
    /// The taint keys that a toleration misspells.
    misspelled_keys: Vec<String>,
    /// The nodes are listed under `nodes:` in the configuration, instead of as Node objects.
    is_configured: bool,
}

pub fn run_trials(comparison: &mut Comparison) -> Result<Vec<Trial>> {
    let placements: Vec<_> =
        (0..comparison.options.placements).map(|index| generate_placement(comparison, index)).collect();
    let mut lint_results = run_kubevet(comparison, &placements)?;
    let node_names = schedule_pods(comparison, &placements)?;
    let build_trial = |(index, placement): (usize, Placement)| {
        let node_name = &node_names[str_or_empty(&placement.pod["metadata"]["name"])];
        let has_misspelled_taint = |node: &Value| {
            let is_misspelled = |taint: &Value| placement.misspelled_keys.iter().any(|key| taint["key"] == **key);
            iter_taints(node).any(|taint| taint["effect"] != "PreferNoSchedule" && is_misspelled(taint))
        };
        let lint_result = lint_results.remove(&index).unwrap_or_default();
        // An error for a misspelled key predicts only that the pod avoids the nodes with that taint.
        let has_only_key_errors = lint_result.errors.iter().all(|error| error.starts_with("toleration-mismatch"));
        let (outcome, is_valid) = match placement.nodes.iter().find(|node| node["metadata"]["name"] == **node_name) {
            None if placement.is_configured => ("Pod is unschedulable, nodes in the configuration", false),
            None => ("Pod is unschedulable, nodes as objects", false),
            Some(node) if !placement.misspelled_keys.is_empty() && !has_misspelled_taint(node) => {
                ("Pod misspells a taint, and is bound to a node without it", !has_only_key_errors)
            }
            Some(_) => ("Pod is bound", true),
        };
        Trial { objects: [placement.nodes, vec![placement.pod]].concat(), outcome, is_valid, lint_result }
    };
    Ok(placements.into_iter().enumerate().map(build_trial).collect())
}

fn iter_taints(node: &Value) -> impl Iterator<Item = &Value> {
    node["spec"]["taints"].as_array().into_iter().flatten()
}

fn generate_placement(comparison: &mut Comparison, index: usize) -> Placement {
    let nodes: Vec<_> = (0..comparison.rng.usize(1..=3))
        .map(|number| generate_node(comparison, &format!("node-{index}-{number}")))
        .collect();
    let target = &nodes[0];
    let mut spec = json!({"containers": [{"name": "main", "image": "registry.example.com/main:1"}]});
    if comparison.rng.usize(..3) > 0 {
        let (key, value) = choose_label(comparison, target);
        spec["nodeSelector"] = json!({key: value});
    }
    if comparison.rng.bool() {
        let terms: Vec<_> = (0..comparison.rng.usize(1..=2)).map(|_| generate_term(comparison, target)).collect();
        spec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]["nodeSelectorTerms"] =
            terms.into();
    }
    let (mut tolerations, mut misspelled_keys) = (Vec::new(), Vec::new());
    for taint in iter_taints(target) {
        let (key, mut toleration) = (str_or_empty(&taint["key"]), taint.clone());
        match comparison.rng.usize(..10) {
            0 | 1 => continue,
            2 => toleration["value"] = "other".into(),
            3 => toleration["effect"] = comparison.choose(&EFFECTS).into(),
            4 => {
                toleration["key"] = format!("{}{}", &key[..key.len() - 2], &key[key.len() - 1..]).into();
                misspelled_keys.push(key.to_owned());
            }
            5 => toleration = json!({"key": key, "operator": "Exists"}),
            6 => toleration["key"] = comparison.choose(&TAINT_KEYS).into(),
            _ => {}
        }
        tolerations.push(toleration);
    }
    match comparison.rng.usize(..12) {
        0 => tolerations.push(json!({"operator": "Exists"})),
        1 => tolerations.push(json!({"operator": "Exists", "effect": comparison.choose(&EFFECTS)})),
        _ => {}
    }
    spec["tolerations"] = tolerations.into();
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": format!("pod-{index}")}, "spec": spec});
    Placement { nodes, pod, misspelled_keys, is_configured: comparison.rng.bool() }
}

fn generate_node(comparison: &mut Comparison, name: &str) -> Value {
    let (mut labels, mut taints) = (Map::new(), Vec::new());
    for (key, values) in LABELS {
        if comparison.rng.usize(..3) == 0 {
            labels.insert(key.to_owned(), comparison.choose(values).into());
        }
    }
    for key in TAINT_KEYS {
        if comparison.rng.usize(..if labels.contains_key(key) { 2 } else { 4 }) == 0 {
            taints.push(
                json!({"key": key, "value": comparison.choose(&TAINT_VALUES), "effect": comparison.choose(&EFFECTS)}),
            );
        }
    }
    json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels}, "spec": {"taints": taints}})
}

/// Usually returns a label of `node`, and otherwise any label.
fn choose_label(comparison: &mut Comparison, node: &Value) -> (&'static str, &'static str) {
    let labels = LABELS.iter().flat_map(|(key, values)| values.iter().map(|value| (*key, *value)));
    let node_labels: Vec<_> = labels.clone().filter(|(key, value)| node["metadata"]["labels"][key] == *value).collect();
    let is_any = node_labels.is_empty() || comparison.rng.usize(..8) == 0;
    comparison.choose(&if is_any { labels.collect() } else { node_labels })
}

fn generate_term(comparison: &mut Comparison, node: &Value) -> Value {
    if comparison.rng.usize(..10) == 0 {
        return json!({"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node["metadata"]["name"]]}]});
    }
    let expression_count = comparison.rng.usize(1..=2);
    let generate_expression = |_| {
        let (key, value) = choose_label(comparison, node);
        match comparison.choose(&["In", "In", "In", "Exists", "Exists", "NotIn", "DoesNotExist", "Gt", "Lt"]) {
            operator @ ("In" | "NotIn") => json!({"key": key, "operator": operator, "values": [value]}),
            operator @ ("Gt" | "Lt") => json!({"key": "example.com/generation", "operator": operator, "values": ["5"]}),
            operator => json!({"key": key, "operator": operator}),
        }
    };
    json!({"matchExpressions": (0..expression_count).map(generate_expression).collect::<Vec<_>>()})
}

fn run_kubevet(comparison: &Comparison, placements: &[Placement]) -> Result<LintResults> {
    let (directory, mut overrides) = (tempfile::tempdir()?, Vec::new());
    for (index, Placement { nodes, pod, is_configured, .. }) in placements.iter().enumerate() {
        let mut objects = vec![pod.clone()];
        if *is_configured {
            let groups = nodes
                .iter()
                .map(|node| json!({"labels": node["metadata"]["labels"], "taints": node["spec"]["taints"]}));
            overrides.push(json!({"paths": [format!("clusters/{index}/**")], "nodes": groups.collect::<Vec<_>>()}));
        } else {
            objects.extend_from_slice(nodes);
        }
        linters::write_manifest(directory.path(), index, &format_stream(&objects))?;
    }
    fs::write(directory.path().join(".kubevet.yaml"), json!({"overrides": overrides}).to_string())?;
    linters::run_kubevet(comparison.program, comparison.version, directory.path(), None, &RULES)
}

/// Returns the node name of each pod, which is empty if the pod is unschedulable.
fn schedule_pods(comparison: &Comparison, placements: &[Placement]) -> Result<BTreeMap<String, String>> {
    for (index, placement) in placements.iter().enumerate() {
        for mut node in placement.nodes.iter().cloned() {
            node["metadata"]["labels"][TRIAL_LABEL] = index.to_string().into();
            node["status"] = json!({"capacity": {"pods": "10"}});
            comparison.create_object("/api/v1/nodes", &node)?;
        }
        let mut pod = placement.pod.clone();
        pod["spec"]["nodeSelector"][TRIAL_LABEL] = index.to_string().into();
        comparison.create_object(PODS_PATH, &pod)?;
    }
    let mut scheduler =
        comparison.server.start_component("kube-scheduler", comparison.options.binaries.as_deref(), &[])?;
    wait_until("every pod is bound or unschedulable", || {
        scheduler.ensure_running()?;
        let get_result = |pod: &Value| {
            let is_decided =
                pod["spec"]["nodeName"].is_string() || pod["status"]["conditions"][0]["reason"] == "Unschedulable";
            is_decided.then(|| {
                (str_or_empty(&pod["metadata"]["name"]).to_owned(), str_or_empty(&pod["spec"]["nodeName"]).to_owned())
            })
        };
        Ok(comparison.server.get_json(PODS_PATH)?["items"].as_array().into_iter().flatten().map(get_result).collect())
    })
}
