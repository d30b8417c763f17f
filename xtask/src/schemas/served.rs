//! Loads one version's API from a running server's OpenAPI document.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::model::{Api, Kind, shorten_name};
use crate::server::Server;

const ENABLE_ALL_FLAGS: [&str; 2] = ["--runtime-config=api/all=true", "--feature-gates=AllAlpha=true,AllBeta=true"];

/// Starts the server in `binaries`, and returns its minor version and API.
pub fn fetch_api(binaries: &Path) -> Result<(u8, Api)> {
    let server = Server::start(Some(binaries), &ENABLE_ALL_FLAGS)?;
    let minor_version =
        server.get_json("/version")?["minor"].as_str().context("/version has no `minor` field")?.parse()?;
    let document = server.get_json("/openapi/v2")?;
    let get_entries = |key: &str| document[key].as_object().into_iter().flatten();

    let mut api = Api::default();
    get_entries("definitions").for_each(|(name, schema)| api.add_definition(name, schema));
    api.kinds.extend(get_entries("paths").filter_map(|(path, methods)| parse_created_kind(path, &methods["post"])));
    ensure!(
        api.kinds.iter().any(|kind| kind.name == "CustomResourceDefinition"),
        "the OpenAPI document of 1.{minor_version} is incomplete"
    );
    eprintln!("1.{minor_version}: {} kinds from its server", api.kinds.len());
    Ok((minor_version, api))
}

/// Returns the kind that a `POST` to `path` creates, or `None` if `path` is a subresource.
fn parse_created_kind(path: &str, post: &Value) -> Option<Kind> {
    let get_gvk_field = |key: &str| post["x-kubernetes-group-version-kind"][key].as_str();
    let api_version = format!("{}/{}", get_gvk_field("group")?, get_gvk_field("version")?);
    (!path.contains("{name}")).then_some(Kind {
        name: get_gvk_field("kind")?.to_owned(),
        api_version: api_version.trim_start_matches('/').to_owned(),
        plural: path.rsplit('/').next()?.to_owned(),
        is_namespaced: path.contains("{namespace}"),
        definition: shorten_name(post["responses"]["200"]["schema"]["$ref"].as_str()?),
    })
}
