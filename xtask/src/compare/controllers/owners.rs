//! Generates an owner and a dependent, and records when the garbage collector deletes the dependent.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::{Comparison, Trial, format_stream, wait_until};
use crate::compare::api::str_or_empty;
use crate::compare::linters;

const NAMESPACES: [&str; 2] = ["default", "kube-public"];
const CUSTOM_API_VERSION: &str = "example.com/v1";
/// The number of consecutive polls without a deletion after which the garbage collector counts as idle.
const IDLE_POLL_COUNT: usize = 10;

#[derive(Clone, Copy)]
struct Kind {
    api_version: &'static str,
    name: &'static str,
    is_namespaced: bool,
}

const KINDS: [Kind; 7] = [
    Kind { api_version: "v1", name: "ConfigMap", is_namespaced: true },
    Kind { api_version: "v1", name: "ServiceAccount", is_namespaced: true },
    Kind { api_version: "rbac.authorization.k8s.io/v1", name: "Role", is_namespaced: true },
    Kind { api_version: CUSTOM_API_VERSION, name: "Tenant", is_namespaced: true },
    Kind { api_version: "v1", name: "Node", is_namespaced: false },
    Kind { api_version: "rbac.authorization.k8s.io/v1", name: "ClusterRole", is_namespaced: false },
    Kind { api_version: CUSTOM_API_VERSION, name: "Region", is_namespaced: false },
];

/// An object that was created on the server.
struct StoredObject {
    manifest: Value,
    path: String,
    uid: Value,
}

impl Kind {
    fn format_plural(&self) -> String {
        format!("{}s", self.name.to_lowercase())
    }

    fn format_collection_path(&self, namespace: &str) -> String {
        let prefix = if self.api_version == "v1" { "api" } else { "apis" };
        let scope = if self.is_namespaced { format!("namespaces/{namespace}/") } else { String::new() };
        format!("/{prefix}/{}/{scope}{}", self.api_version, self.format_plural())
    }

    fn build_crd(&self) -> Value {
        let version =
            json!({"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object"}}});
        json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": format!("{}.example.com", self.format_plural())},
            "spec": {
                "group": "example.com",
                "scope": if self.is_namespaced { "Namespaced" } else { "Cluster" },
                "names": {"kind": self.name, "plural": self.format_plural()},
                "versions": [version],
            },
        })
    }
}

pub fn run_trials(comparison: &mut Comparison) -> Result<Vec<Trial>> {
    if comparison.options.owners == 0 {
        return Ok(Vec::new());
    }
    let (crds, directory) = (create_crds(comparison)?, tempfile::tempdir()?);
    let mut pairs = Vec::new();
    for index in 0..comparison.options.owners {
        let owner = create_random_object(comparison, &format!("owner-{index}"), None)?;
        let dependent = create_random_object(comparison, &format!("dependent-{index}"), Some(&owner))?;
        let objects = [&crds[..], &[owner.manifest.clone(), dependent.manifest.clone()]].concat();
        linters::write_manifest(directory.path(), index, &format_stream(&objects))?;
        pairs.push((owner, dependent));
    }
    let mut lint_results =
        linters::run_kubevet(comparison.program, comparison.version, directory.path(), None, &["owner-scope"])?;

    let flags = ["--controllers=garbagecollector"];
    let mut manager =
        comparison.server.start_component("kube-controller-manager", comparison.options.binaries.as_deref(), &flags)?;
    let mut list_remaining = |comparison: &Comparison| -> Result<Vec<bool>> {
        let sentinel = create_orphan(comparison)?;
        let (mut previous, mut idle_count) = (Vec::new(), 0);
        wait_until("the garbage collector is idle", || {
            manager.ensure_running()?;
            let current =
                pairs.iter().map(|(_, dependent)| exists(comparison, dependent)).collect::<Result<Vec<_>>>()?;
            idle_count = if current == previous && !exists(comparison, &sentinel)? { idle_count + 1 } else { 0 };
            previous = current;
            Ok((idle_count == IDLE_POLL_COUNT).then(|| previous.clone()))
        })
    };
    let exists_with_owner = list_remaining(comparison)?;
    pairs.iter().try_for_each(|(owner, _)| delete_object(comparison, owner))?;
    let exists_without_owner = list_remaining(comparison)?;

    let build_trial = |(index, (owner, dependent)): (usize, (StoredObject, StoredObject))| {
        let (outcome, is_valid) = match (exists_with_owner[index], exists_without_owner[index]) {
            (false, _) => ("Dependent is deleted while its owner exists", false),
            (true, true) => ("Dependent is never deleted", false),
            (true, false) => ("Dependent is deleted with its owner", true),
        };
        let lint_result = lint_results.remove(&index).unwrap_or_default();
        Trial { objects: vec![owner.manifest, dependent.manifest], outcome, is_valid, lint_result }
    };
    Ok(pairs.into_iter().enumerate().map(build_trial).collect())
}

fn create_crds(comparison: &Comparison) -> Result<Vec<Value>> {
    let create_crd = |kind: &Kind| {
        comparison.create_object("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", &kind.build_crd())?;
        wait_until("the CRD is served", || {
            Ok(comparison.server.get_json(&kind.format_collection_path(NAMESPACES[0])).ok())
        })?;
        Ok(kind.build_crd())
    };
    KINDS.iter().filter(|kind| kind.api_version == CUSTOM_API_VERSION).map(create_crd).collect()
}

fn create_random_object(comparison: &mut Comparison, name: &str, owner: Option<&StoredObject>) -> Result<StoredObject> {
    let (kind, namespace) = (comparison.choose(&KINDS), comparison.choose(&NAMESPACES));
    create_object(comparison, kind, namespace, name, owner)
}

/// The manifest of a cluster-scoped object also has a namespace, which the server ignores.
fn create_object(
    comparison: &Comparison,
    kind: Kind,
    namespace: &str,
    name: &str,
    owner: Option<&StoredObject>,
) -> Result<StoredObject> {
    let mut manifest =
        json!({"apiVersion": kind.api_version, "kind": kind.name, "metadata": {"name": name, "namespace": namespace}});
    if let Some(StoredObject { manifest: owner, uid, .. }) = owner {
        manifest["metadata"]["ownerReferences"] = json!([{"apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": owner["metadata"]["name"], "uid": uid}]);
    }
    let collection_path = kind.format_collection_path(namespace);
    let uid = comparison.create_object(&collection_path, &manifest)?["metadata"]["uid"].take();
    Ok(StoredObject { manifest, path: format!("{collection_path}/{name}"), uid })
}

/// Creates an object whose owner is deleted. Its deletion shows that the garbage collector is running.
fn create_orphan(comparison: &Comparison) -> Result<StoredObject> {
    let owner = create_object(comparison, KINDS[0], NAMESPACES[0], "sentinel-owner", None)?;
    let orphan = create_object(comparison, KINDS[0], NAMESPACES[0], "sentinel", Some(&owner))?;
    delete_object(comparison, &owner)?;
    Ok(orphan)
}

fn delete_object(comparison: &Comparison, object: &StoredObject) -> Result<()> {
    let response = comparison.server.send_request("DELETE", &object.path, "application/json", "")?;
    ensure!(
        response.is_success(),
        "cannot delete {}: {}",
        str_or_empty(&object.manifest["metadata"]["name"]),
        response.body
    );
    Ok(())
}

fn exists(comparison: &Comparison, object: &StoredObject) -> Result<bool> {
    let response = comparison.server.send_request("GET", &object.path, "application/json", "")?;
    ensure!(response.is_success() || response.status == 404, "GET {} returned {}", object.path, response.status);
    Ok(response.is_success())
}
