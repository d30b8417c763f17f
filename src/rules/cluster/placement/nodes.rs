//! Nodes declared in the configuration or by objects in the repository.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::api::selector::all_true;
use crate::config::{self, NodeGroup};
use crate::diagnostics::{Message, Violation, code, message};
use crate::index::{IndexedObject, Repository};
use crate::packs::{self, Effect, NodeKind};
use crate::yaml::Node;

#[derive(Clone, Debug)]
pub struct Taint {
    pub key: String,
    pub value: String,
    pub effect: Effect,
}

/// A set of nodes with the same labels and taints.
pub struct NodeSet {
    pub labels: BTreeMap<String, String>,
    /// The taints that permanently prevent scheduling.
    pub blocking_taints: Vec<Taint>,
    /// The keys of all taints, including transient ones.
    pub taint_keys: Vec<String>,
    /// The declaring object, or `None` for the configuration.
    pub source: Option<IndexedObject>,
}

impl NodeSet {
    pub fn from_config(group: &NodeGroup) -> Self {
        let convert_taint =
            |taint: &config::Taint| Taint { key: taint.key.clone(), value: taint.value.clone(), effect: taint.effect };
        Self::new(group.labels.clone(), group.taints.iter().map(convert_taint).collect(), None)
    }

    /// Collects the repository's Nodes, MachineSets, NodePools and any other node kind that a pack defines.
    pub fn query_all(repository: Repository) -> Arc<Vec<Self>> {
        #[derive(PartialEq, Eq, Hash)]
        struct NodeSetsKey;
        let query_kind = |kind: &NodeKind| -> Vec<_> {
            repository
                .get_objects(&kind.api_group, &kind.kind)
                .objects()
                .iter()
                .map(|object| Self::from_object(object, kind))
                .collect()
        };
        repository.files.query(NodeSetsKey, || iter_node_kinds().flat_map(query_kind).collect())
    }

    /// Adds the declaring object to the related locations of `violation`.
    pub fn relate_to(&self, violation: &mut Violation) {
        if let Some(object) = &self.source {
            object.relate_to(violation, "the taint is declared here");
        }
    }

    fn from_object(object: &IndexedObject, kind: &NodeKind) -> Self {
        let labels = object.root().get_path(&kind.labels).entries();
        let labels = labels.filter_map(|label| Some((label.key.to_owned(), label.as_str_or_empty()?.to_owned())));
        let parse_taints =
            |field: &str| object.root().get_path(field).items().iter().filter_map(Taint::from_node).collect::<Vec<_>>();
        let mut node_set = Self::new(labels.collect(), parse_taints(&kind.taints), Some(object.clone()));
        node_set
            .taint_keys
            .extend(kind.startup_taints.iter().flat_map(|field| parse_taints(field)).map(|taint| taint.key));
        node_set
    }

    fn new(labels: BTreeMap<String, String>, mut taints: Vec<Taint>, source: Option<IndexedObject>) -> Self {
        let taint_keys = taints.iter().map(|taint| taint.key.clone()).collect();
        let is_condition = |key: &str| key.starts_with("node.kubernetes.io/") || key.starts_with("node.cloudprovider.");
        taints.retain(|taint| taint.effect != Effect::PreferNoSchedule && !is_condition(&taint.key));
        Self { labels, blocking_taints: taints, taint_keys, source }
    }
}

fn iter_node_kinds() -> impl Iterator<Item = &'static NodeKind> {
    packs::load_packs().iter().flat_map(|pack| &pack.node_kinds)
}

impl Taint {
    pub fn no_schedule(key: &str) -> Self {
        Self { key: key.to_owned(), value: String::new(), effect: Effect::NoSchedule }
    }

    fn from_node(taint: &Node) -> Option<Self> {
        let (key, value) = (taint.get("key").as_str()?.to_owned(), taint.get("value").as_str_or_empty()?.to_owned());
        Some(Self { key, value, effect: Effect::from_name(taint.get("effect").as_str()?)? })
    }

    pub fn format_toleration_help(&self) -> Message {
        let toleration = format!("{{key: {}, operator: Exists, effect: {:?}}}", self.key, self.effect);
        message!("add the toleration {}", code(toleration))
    }

    pub fn is_tolerated_by(&self, toleration: Node) -> Option<bool> {
        let key = toleration.get("key").as_str_or_empty().map(|key| key.is_empty() || key == self.key);
        all_true([key, self.matches_value(toleration), self.matches_effect(toleration)])
    }

    pub fn matches_effect(&self, toleration: Node) -> Option<bool> {
        toleration
            .get("effect")
            .as_str_or_empty()
            .map(|effect| effect.is_empty() || Effect::from_name(effect) == Some(self.effect))
    }

    fn matches_value(&self, toleration: Node) -> Option<bool> {
        match toleration.get("operator").as_str_or_empty()? {
            "" | "Equal" => Some(toleration.get("value").as_str_or_empty()? == self.value),
            "Exists" => Some(true),
            _ => None,
        }
    }
}

/// Uses the `kubectl taint` syntax.
impl fmt::Display for Taint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let equals = if self.value.is_empty() { "" } else { "=" };
        write!(formatter, "{}{equals}{}:{:?}", self.key, self.value, self.effect)
    }
}
