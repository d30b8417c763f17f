//! One parsed CRD.

use std::sync::{Arc, OnceLock};

use crate::api::schema::Schema;
use crate::api::validation::crd;
use crate::api::{Object, Scope};
use crate::diagnostics::{Violation, code, message};
use crate::text::Span;
use crate::vfs::File;
use crate::yaml::Node;

#[derive(Clone)]
pub struct Definition {
    pub file: Arc<File>,
    /// The span of `metadata.name` in `file`.
    pub name_span: Span,
    pub group: String,
    pub kind: String,
    pub plural: Option<String>,
    pub scope: Option<Scope>,
    pub versions: Arc<[Version]>,
    /// A placeholder may hide additional versions.
    pub may_have_more_versions: bool,
    /// A webhook converts between versions, so the result of a conversion is unknown.
    pub converts_by_webhook: bool,
}

pub struct Version {
    pub name: String,
    pub is_served: bool,
    pub is_deprecated: bool,
    /// The schema, or the reason that it is unusable, which completes "its CRD ...".
    schema: Result<Schema, &'static str>,
    has_unparsable_rule: OnceLock<bool>,
}

const REJECTED_REASON: &str = "is rejected by the API server";

impl Definition {
    /// Returns `None` if `crd` does not specify its group and kind.
    pub fn from_object(file: &Arc<File>, crd: &Object, name_span: Span) -> Option<Self> {
        let spec = crd.spec();
        let get_string = |keys| spec.get_path(keys).as_str().map(str::to_owned);
        let (group, kind) = (get_string("group")?, get_string("names.kind")?);
        let invalid_reason = match crd.version {
            "v1" => crd::has_invalid_versions(crd).then_some(REJECTED_REASON),
            _ => Some("is written for an API that Kubernetes no longer serves"),
        };
        let version_nodes = spec.get("versions");
        let mut versions: Vec<_> =
            version_nodes.items().iter().filter_map(|item| Version::from_node(item, invalid_reason)).collect();
        let may_have_more_versions =
            invalid_reason.is_some() || version_nodes.is_unknown() || versions.len() < version_nodes.items().len();
        if versions.is_empty() {
            versions.extend(
                get_string("version").map(|name| Version::new(name, Err(invalid_reason.unwrap_or(REJECTED_REASON)))),
            );
        }
        Some(Self {
            file: file.clone(),
            name_span,
            group,
            kind,
            plural: get_string("names.plural"),
            scope: match spec.get("scope").as_str_or_empty() {
                Some("Cluster") => Some(Scope::Cluster),
                Some("Namespaced") => Some(Scope::Namespaced),
                Some("") if crd.version == "v1beta1" => Some(Scope::Namespaced),
                _ => None,
            },
            versions: versions.into(),
            may_have_more_versions,
            converts_by_webhook: !matches!(spec.get_path("conversion.strategy").as_str_or_empty(), Some("" | "None")),
        })
    }

    /// Adds this CRD to the related locations of `violation`.
    pub fn relate_to(&self, violation: &mut Violation) {
        violation.related(&self.file.path, self.name_span, message!("the CRD of {} is defined here", code(&self.kind)));
    }

    pub fn find_version(&self, name: &str) -> Option<&Version> {
        self.versions.iter().find(|version| version.name == name)
    }
}

impl Version {
    fn new(name: String, schema: Result<Schema, &'static str>) -> Self {
        Self { name, is_served: true, is_deprecated: false, schema, has_unparsable_rule: OnceLock::new() }
    }

    fn from_node(node: &Node, invalid_reason: Option<&'static str>) -> Option<Self> {
        let root = node.get_path("schema.openAPIV3Schema");
        let schema = match invalid_reason {
            Some(invalid_reason) => Err(invalid_reason),
            None if root.is_open() => Err("has a schema that is not known"),
            None => Ok(Schema::from_resource(&root, !node.get_path("subresources.status").is_null())),
        };
        let served = node.get("served");
        Some(Self {
            is_served: served.as_bool() == Some(true) || served.is_unknown() || invalid_reason.is_some(),
            is_deprecated: node.get("deprecated").as_bool() == Some(true),
            ..Self::new(node.get("name").as_str()?.to_owned(), schema)
        })
    }

    pub fn schema(&self) -> Result<&Schema, &'static str> {
        self.schema.as_ref().map_err(|invalid_reason| *invalid_reason)
    }

    /// Fails if a CEL rule does not parse. This is slow, so call it only before reporting an error in a resource.
    pub fn check_cel_syntax(&self) -> Result<(), &'static str> {
        let schema = self.schema()?;
        if *self.has_unparsable_rule.get_or_init(|| schema.has_unparsable_rule()) {
            Err(REJECTED_REASON)
        } else {
            Ok(())
        }
    }
}
