//! Submits objects to the API server as kubectl would. Seeds are persisted; nearly all other requests are dry runs.

use std::io::Write;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::api::{Api, Kind, str_or_empty};
use crate::server::{Response, Server};

/// Substrings of errors that depend on the cluster's state or configuration rather than on the manifest.
const CLUSTER_SPECIFIC_ERRORS: [&str; 11] = [
    "failed to lookup namespace",
    "violates PodSecurity",
    "admin access to devices requires",
    "already exists",
    "is already allocated",
    "The range of valid ports is",
    "failed to allocate IP",
    "not configured on this cluster",
    "not configured for dual-stack",
    "only dynamically provisioned pvc can be resized",
    "when serviceAccountName is not set",
];

#[derive(Clone, PartialEq)]
pub enum ServerResult {
    Accepted,
    Rejected(String),
    /// Rejected for a reason that may not apply to another cluster.
    ClusterSpecific(String),
    /// Rejected by one apply method, with this reason, and accepted by another.
    Inconsistent(String),
}

impl ServerResult {
    pub fn rejection_reason(&self) -> Option<&str> {
        match self {
            Self::Accepted => None,
            Self::Rejected(reason) | Self::ClusterSpecific(reason) | Self::Inconsistent(reason) => Some(reason),
        }
    }

    fn from_rejection(reason: &str) -> Self {
        let is_cluster_specific = CLUSTER_SPECIFIC_ERRORS.iter().any(|pattern| reason.contains(pattern));
        if is_cluster_specific { Self::ClusterSpecific(reason.to_owned()) } else { Self::Rejected(reason.to_owned()) }
    }

    fn from_response(response: &Response) -> Self {
        match response.parse_json() {
            _ if response.is_success() => Self::Accepted,
            Ok(status) => Self::from_rejection(str_or_empty(&status["message"])),
            Err(_) => Self::from_rejection(&response.body),
        }
    }

    /// Combines this result with `other`, the result of a different apply method.
    pub fn combine_with(self, other: ServerResult) -> Self {
        match (self, other) {
            (Self::Accepted, Self::Rejected(reason)) | (Self::Rejected(reason), Self::Accepted) => {
                Self::Inconsistent(reason)
            }
            (first, _) => first,
        }
    }
}

pub struct Cluster<'c> {
    pub server: &'c Server,
    pub api: &'c Api,
}

impl Cluster<'_> {
    fn find_kind(&self, object: &Value) -> Result<&Kind> {
        self.api.find_kind(object).context("the server does not have this kind")
    }

    pub fn create_dry_run(&self, object: &Value) -> Result<ServerResult> {
        Ok(ServerResult::from_response(&self.post_dry_run(object)?))
    }

    /// Returns `seed` with the server's defaults applied, or the reason that the server rejects it.
    pub fn apply_defaults(&self, seed: &Value) -> Result<Result<Value, String>> {
        // Pod Security admission looks up a Pod's namespace.
        if let Some(name) = seed["metadata"]["namespace"].as_str().filter(|_| seed["kind"] == "Pod") {
            self.send_apply_patch(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}), "")?;
        }
        let response = self.post_dry_run(seed)?;
        Ok(match ServerResult::from_response(&response).rejection_reason() {
            Some(reason) => Err(reason.to_owned()),
            None => Ok(response.parse_json()?),
        })
    }

    /// Sends `object`, retrying once. Some objects make the server's handler panic, which closes the connection and
    /// stores nothing; that is returned as status 500.
    fn send_with_retry(&self, method: &str, path: &str, content_type: &str, object: &Value) -> Result<Response> {
        let send_request = || self.server.send_request(method, path, content_type, &object.to_string());
        send_request().or_else(|_| send_request()).or_else(|error| {
            self.server.get_json("/version")?;
            eprintln!("the server sent no response for {object}");
            Ok(Response { status: 500, body: format!("{error:#}") })
        })
    }

    fn post_dry_run(&self, object: &Value) -> Result<Response> {
        let path =
            format!("{}?fieldValidation=Strict&dryRun=All", self.find_kind(object)?.format_collection_path(object));
        self.send_with_retry("POST", &path, "application/json", object)
    }

    pub fn apply_server_side(&self, object: &Value) -> Result<ServerResult> {
        self.send_apply_patch(object, "&dryRun=All")
    }

    /// Applies and persists `service`. A dry run allocates no node port, so it accepts one that is out of range.
    pub fn apply_without_dry_run(&self, service: &Value) -> Result<ServerResult> {
        self.send_apply_patch(service, "")
    }

    fn send_apply_patch(&self, object: &Value, extra_query: &str) -> Result<ServerResult> {
        if str_or_empty(&object["metadata"]["name"]).is_empty() {
            return Ok(ServerResult::Rejected("only an object with a name can be applied".to_owned()));
        }
        let path = self.find_kind(object)?.format_object_path(object);
        let path = format!("{path}?fieldValidation=Strict&fieldManager=xtask&force=true{extra_query}");
        Ok(ServerResult::from_response(&self.send_with_retry(
            "PATCH",
            &path,
            "application/apply-patch+yaml",
            object,
        )?))
    }

    pub fn apply_client_side(&self, object: &Value) -> Result<ServerResult> {
        let mut file = tempfile::NamedTempFile::new()?;
        write!(file, "{object}")?;
        let mut kubectl = self.server.build_kubectl_command();
        let output = kubectl
            .args(["apply", "--dry-run=server", "-f"])
            .arg(file.path())
            .output()
            .context("cannot run kubectl")?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        let reason = stderr.lines().last().unwrap_or_default();
        Ok(if output.status.success() { ServerResult::Accepted } else { ServerResult::from_rejection(reason) })
    }

    /// Persists `seed` so that both client-side and server-side apply can update it. Returns whether it was stored.
    pub fn store_seed(&self, seed: &Value) -> Result<bool> {
        // The server would call the services that these objects reference.
        if seed["kind"] == "APIService" || seed["spec"]["conversion"]["webhook"].is_object() {
            return Ok(false);
        }
        let mut object = seed.clone();
        object["metadata"]["annotations"]["kubectl.kubernetes.io/last-applied-configuration"] = seed.to_string().into();
        let is_stored = self.send_apply_patch(&object, "")? == ServerResult::Accepted;
        if is_stored && seed["kind"] == "PersistentVolumeClaim" {
            // Set the status directly, because no controller runs to bind the claim.
            let bound_status = json!({"status": {"phase": "Bound", "capacity": seed["spec"]["resources"]["requests"]}});
            let path = format!("{}/status", self.find_kind(seed)?.format_object_path(seed));
            self.server.send_request("PATCH", &path, "application/merge-patch+json", &bound_status.to_string())?;
        }
        Ok(is_stored)
    }
}
