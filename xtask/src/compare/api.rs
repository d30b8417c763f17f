//! The kinds and schema definitions in an API server's OpenAPI document.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::server::Server;

pub struct Api {
    definitions: Value,
    /// Keyed by `apiVersion` and `kind`.
    kinds: BTreeMap<(String, String), Kind>,
}

pub struct Kind {
    pub definition: String,
    /// The URL path of the collection. Contains `{namespace}` if the kind is namespaced.
    collection_path: String,
}

impl Api {
    pub fn from_server(server: &Server) -> Result<Self> {
        let mut document = server.get_json("/openapi/v2")?;
        let mut kinds = BTreeMap::new();
        for (path, methods) in document["paths"].as_object().context("the OpenAPI document has no paths")? {
            let (create_operation, group_version_kind) =
                (&methods["post"], &methods["post"]["x-kubernetes-group-version-kind"]);
            let is_stored = methods["get"].is_object() && !path.contains("{name}");
            if let Some(definition) =
                get_ref_name(&create_operation["responses"]["200"]["schema"]).filter(|_| is_stored)
            {
                let api_version = format!(
                    "{}/{}",
                    str_or_empty(&group_version_kind["group"]),
                    str_or_empty(&group_version_kind["version"])
                );
                let key = (
                    api_version.trim_start_matches('/').to_owned(),
                    str_or_empty(&group_version_kind["kind"]).to_owned(),
                );
                kinds.insert(key, Kind { definition: definition.to_owned(), collection_path: path.clone() });
            }
        }
        Ok(Self { definitions: document["definitions"].take(), kinds })
    }

    pub fn find_kind(&self, object: &Value) -> Option<&Kind> {
        self.kinds.get(&(str_or_empty(&object["apiVersion"]).to_owned(), str_or_empty(&object["kind"]).to_owned()))
    }

    pub fn get_definition(&self, name: &str) -> &Value {
        &self.definitions[name]
    }
}

impl Kind {
    pub fn format_collection_path(&self, object: &Value) -> String {
        let namespace = Some(str_or_empty(&object["metadata"]["namespace"])).filter(|name| !name.is_empty());
        self.collection_path.replace("{namespace}", &percent_encode(namespace.unwrap_or("default")))
    }

    pub fn format_object_path(&self, object: &Value) -> String {
        format!("{}/{}", self.format_collection_path(object), percent_encode(str_or_empty(&object["metadata"]["name"])))
    }
}

/// Returns the name of the definition that the `$ref` of `schema` refers to.
pub fn get_ref_name(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix("#/definitions/")
}

pub fn str_or_empty(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn percent_encode(segment: &str) -> String {
    percent_encoding::utf8_percent_encode(segment, percent_encoding::NON_ALPHANUMERIC).to_string()
}
