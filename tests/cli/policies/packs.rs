//! Tests every entry of every pack through the kubevet binary.

use kubevet::packs::{self, Frozen, Transition};
use serde_json::{Value, json};

use super::check_update;
use crate::sandbox::Sandbox;

fn build_object(group: &str, kind: &str, mut body: Value) -> Value {
    body["apiVersion"] = format!("{group}/v1").trim_start_matches('/').into();
    body["kind"] = kind.into();
    body["metadata"]["name"] = "main".into();
    body
}

/// Sets the dot-separated path `field` in `root` to `value`, creating intermediate maps and lists.
fn set_field(root: &mut Value, field: &str, value: Value) {
    let slot = field.split(['.', '[']).fold(root, |node, segment| {
        if segment.ends_with(']') {
            *node = json!([null]);
            &mut node[0]
        } else {
            &mut node[segment]
        }
    });
    *slot = value;
}

/// Formats `objects` as a YAML stream, with one object on every second line.
fn format_stream(objects: &[Value]) -> String {
    objects.iter().map(|object| format!("---\n{object}\n")).collect()
}

fn build_pod(spec: Value) -> Value {
    let mut pod = build_object("", "Pod", json!({"spec": spec}));
    pod["spec"]["containers"] = json!([{"name": "web", "image": "web"}]);
    pod
}

/// The tests below iterate over these lists, and would pass if one were empty.
#[test]
fn bundled_packs_have_entries_of_each_type() {
    let packs = packs::load_packs();
    assert!(packs.iter().any(|pack| !pack.scopes.is_empty()));
    assert!(packs.iter().any(|pack| !pack.taints.is_empty()));
    assert!(packs.iter().any(|pack| !pack.node_kinds.is_empty()));
    assert!(packs.iter().any(|pack| !pack.frozen.is_empty()));
}

#[test]
fn every_scope_determines_valid_namespace_owners() {
    let (mut objects, mut expected) = (Vec::new(), Vec::new());
    for (group, scopes) in packs::load_packs().iter().flat_map(|pack| &pack.scopes) {
        for kind in scopes.cluster.iter().chain(&scopes.namespaced) {
            let owner = json!({"apiVersion": format!("{group}/v1"), "kind": kind, "name": "main", "uid": "5d1f"});
            let metadata = json!({"name": format!("n{}", objects.len()), "ownerReferences": [owner]});
            objects.push(json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}));
            let line = 2 * objects.len();
            expected.extend(scopes.namespaced.contains(kind).then(|| format!("error[owner-scope] app.yaml:{line}")));
        }
    }
    let run = Sandbox::with_files(&[("app.yaml", &format_stream(&objects))]).run_check(&[]);
    assert_eq!(run.list_findings(), expected);
    assert!(
        !run.list_unchecked_reasons().iter().any(|reason| reason.contains("scope")),
        "{:?}",
        run.list_unchecked_reasons()
    );
}

#[test]
fn every_taint_is_known_and_typo_gets_suggestion() {
    for taint in packs::load_packs().iter().flat_map(|pack| &pack.taints) {
        let get_help = |key: &str| {
            let pod = build_pod(json!({"tolerations": [{"key": key, "operator": "Exists"}]}));
            let report = Sandbox::with_files(&[("app.yaml", &format_stream(&[pod]))]).run_check(&[]).parse_json();
            report["findings"][0]["help"].as_str().unwrap_or_default().to_owned()
        };
        let suggestion = taint.resembles.as_ref().unwrap_or(&taint.key);
        let (prefix, last_character) = taint.key.split_at(taint.key.len() - 1);
        assert_eq!(
            get_help(&format!("{prefix}{}", last_character.to_uppercase())),
            format!("write `key: {suggestion}`")
        );
        assert!(!get_help(&taint.key).starts_with("write"), "{}", taint.key);
    }
}

#[test]
fn every_node_kind_declares_its_taints() {
    for kind in packs::load_packs().iter().flat_map(|pack| &pack.node_kinds) {
        let mut nodes = build_object(&kind.api_group, &kind.kind, json!({}));
        set_field(&mut nodes, &kind.labels, json!({"node-role.kubernetes.io/gpu": ""}));
        set_field(&mut nodes, &kind.taints, json!([{"key": "example.com/gpu", "effect": "NoSchedule"}]));
        let pod = build_pod(json!({"nodeSelector": {"node-role.kubernetes.io/gpu": ""}}));
        let run = Sandbox::with_files(&[("app.yaml", &format_stream(&[nodes, pod]))]).run_check(&[]);
        assert_eq!(run.list_findings(), ["error[missing-toleration] app.yaml:4"], "{}", kind.kind);
    }
}

#[test]
fn every_node_kind_declares_its_startup_taints() {
    for kind in packs::load_packs().iter().flat_map(|pack| &pack.node_kinds) {
        let Some(field) = &kind.startup_taints else { continue };
        let mut nodes = build_object(&kind.api_group, &kind.kind, json!({}));
        set_field(&mut nodes, field, json!([{"key": "example.com/warming", "effect": "NoSchedule"}]));
        let pod = build_pod(json!({"tolerations": [{"key": "example.com/warmnig", "operator": "Exists"}]}));
        let run = Sandbox::with_files(&[("app.yaml", &format_stream(&[nodes, pod]))]).run_check(&[]);
        assert_eq!(run.list_findings(), ["error[toleration-mismatch] app.yaml:4"], "{}", kind.kind);
    }
}

#[test]
fn every_legacy_kind_is_accepted_under_v1() {
    let kinds = packs::load_packs().iter().flat_map(|pack| pack.legacy_kinds.keys()).map(String::as_str);
    let objects: Vec<_> = ["Widget"].into_iter().chain(kinds).map(|kind| build_object("", kind, json!({}))).collect();
    assert_eq!(
        Sandbox::with_files(&[("app.yaml", &format_stream(&objects))]).run_check(&[]).list_findings(),
        ["error[schema] app.yaml:2"]
    );
}

#[test]
fn every_static_pod_pattern_matches_pods() {
    for (pack, pattern) in
        packs::load_packs().iter().flat_map(|pack| pack.static_pods.iter().map(move |glob| (pack, glob)))
    {
        let path = pattern.replace("**", "*").replace('*', "any");
        let path = if path.ends_with(".yaml") { path } else { format!("{path}/pod.yaml") };
        let pod = format_stream(&[build_pod(json!({"serviceAccountName": "web"}))]);
        let sandbox = Sandbox::with_files(&[(&path, &pod), (".kubevet.yaml", &format!("profiles: [{}]", pack.name))]);
        assert_eq!(sandbox.run_check(&[]).list_findings(), [format!("warning[static-pod] {path}:2")]);
    }
}

#[test]
fn every_frozen_field_rejects_disallowed_transitions() {
    let (mut base_objects, mut head_objects, mut expected) = (Vec::new(), Vec::new(), Vec::new());
    for frozen in packs::load_packs().iter().flat_map(|pack| &pack.frozen) {
        for (mut base, mut head, is_allowed) in frozen.fields.iter().flat_map(|field| list_transitions(frozen, field)) {
            for object in [&mut base, &mut head] {
                object["metadata"]["name"] = format!("n{}", head_objects.len()).into();
            }
            base_objects.push(base);
            head_objects.push(head);
            let (level, line) = (if frozen.uncertain { "warning" } else { "error" }, 2 * head_objects.len());
            expected.extend((!is_allowed).then(|| format!("{level}[frozen-field] app.yaml:{line}")));
        }
    }
    let mut findings = check_update(&format_stream(&base_objects), &format_stream(&head_objects), &[]).list_findings();
    // The objects are incomplete, so other rules may report them.
    findings.retain(|finding| finding.contains("[frozen-field]"));
    assert_eq!(findings, expected);
}

/// Returns edits of `field`, each as the old object, the new object, and whether `frozen` allows it.
fn list_transitions(frozen: &Frozen, field: &str) -> Vec<(Value, Value, bool)> {
    let build_with_value = |value: Value| {
        let mut object =
            build_object(&frozen.api_group.replace('*', "any"), &frozen.kind.replace('*', "Any"), json!({}));
        set_field(&mut object, field, value);
        object
    };
    let [absent, original, modified] = [Value::Null, "one/1".into(), "other/1".into()].map(build_with_value);
    let mut transitions = vec![
        (original.clone(), modified.clone(), false),
        (absent.clone(), original.clone(), frozen.allow.contains(&Transition::Add)),
        (original.clone(), absent.clone(), frozen.allow.contains(&Transition::Remove)),
        (original.clone(), build_with_value("one/2".into()), frozen.up_to.is_some()),
    ];
    transitions.extend(frozen.default.clone().map(|default| (absent, build_with_value(default), true)));
    if let Some(exemption_field) = &frozen.unless {
        let mut exempted = modified;
        set_field(&mut exempted, exemption_field, json!({}));
        transitions.push((original, exempted, true));
    }
    transitions
}

#[test]
fn openshift_network_allows_new_ip_family_and_wider_cidr() {
    let build_network = |ranges| {
        format!(
            "apiVersion: config.openshift.io/v1\nkind: Network\nmetadata: {{name: cluster}}\nspec:\n  clusterNetwork:\n{ranges}\n"
        )
    };
    let check_edit = |ranges| {
        check_update(&build_network("  - {cidr: 10.128.0.0/14, hostPrefix: 23}"), &build_network(ranges), &[])
            .list_findings()
    };
    assert!(check_edit("  - {cidr: 10.128.0.0/13, hostPrefix: 23}").is_empty());
    assert!(
        check_edit("  - {cidr: 10.128.0.0/14, hostPrefix: 23}\n  - {cidr: \"fd01::/48\", hostPrefix: 64}").is_empty()
    );
    assert_eq!(check_edit("  - {cidr: 10.132.0.0/14, hostPrefix: 23}"), ["error[frozen-field] app.yaml:6"]);
}
