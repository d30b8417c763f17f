//! The three-way merge of `kubectl apply`. Fields in the new manifest replace the live values, fields that are only
//! in the last applied manifest are removed, and fields in neither are retained.

use rustc_hash::FxHashMap;

use crate::api::defaulting::to_stored;
use crate::api::diff::index_by_key;
use crate::api::{KubernetesVersion, Object};
use crate::yaml::{self, Arena, Node, Value};

/// Returns whether `base` was exported from a cluster and `head` was not.
pub fn is_cluster_export(base: &Object, head: &Object) -> bool {
    base.metadata().get("uid").is_set() && !head.metadata().get("uid").is_set()
}

/// Returns the stored form of `base`, and the stored form after `head` is applied over it.
/// Returns `None` if the kind is not built in.
pub fn compute_stored_states<'a>(
    base: &Object<'a>,
    head: &Object<'a>,
    version: KubernetesVersion,
    arena: &'a Arena,
) -> Option<(Node<'a>, Node<'a>)> {
    let (live, merged) = compute_live_and_merged(base, head, version, arena)?;
    Some((live, to_stored(&Object { root: merged, ..*head }, version, arena)?))
}

/// Returns the stored form of `base`, and the result of merging `head` into it, before defaulting.
pub fn compute_live_and_merged<'a>(
    base: &Object<'a>,
    head: &Object<'a>,
    version: KubernetesVersion,
    arena: &'a Arena,
) -> Option<(Node<'a>, Node<'a>)> {
    let live = to_stored(base, version, arena)?;
    let last_applied = if is_cluster_export(base, head) {
        let annotation = base.get_annotation("kubectl.kubernetes.io/last-applied-configuration").as_str();
        annotation.and_then(|text| yaml::parse_documents(text, arena).next()?.root).unwrap_or(Node::NULL)
    } else {
        base.root
    };
    Some((live, merge_nodes(last_applied, live, head.root, arena)))
}

fn merge_nodes<'a>(last_applied: Node<'a>, live: Node<'a>, new: Node<'a>, arena: &'a Arena) -> Node<'a> {
    let value = match (live.value, new.value) {
        (Value::Map { .. }, Value::Map { open, .. }) if new.key != "selector" => {
            Value::Map { entries: merge_maps(last_applied, live, new, arena), open }
        }
        (Value::List(_), Value::List(_)) => match get_merge_key(new.key) {
            Some(key) => Value::List(merge_lists(key, last_applied, live, new, arena)),
            None => new.value,
        },
        _ => new.value,
    };
    Node { value, ..new }
}

fn merge_maps<'a>(last_applied: Node<'a>, live: Node<'a>, new: Node<'a>, arena: &'a Arena) -> &'a [Node<'a>] {
    let (last_applied_index, live_index, new_index) =
        (index_by_key(last_applied), index_by_key(live), index_by_key(new));
    // Client-side apply treats `null` as a directive to delete the entry.
    let is_sent = |entry: &&Node| !entry.is_null() || live_index.contains_key(entry.key);
    let merged = new.all_entries().iter().filter(is_sent).map(|entry| {
        let [last_applied, live] =
            [&last_applied_index, &live_index].map(|map| map.get(entry.key).copied().unwrap_or(Node::NULL));
        merge_nodes(last_applied, live, *entry, arena)
    });
    let is_retained = |entry: &&Node| !last_applied_index.contains_key(entry.key) && !new_index.contains_key(entry.key);
    arena.alloc_slice_copy(&merged.chain(live.all_entries().iter().filter(is_retained).copied()).collect::<Vec<_>>())
}

/// Returns the merge key of the list field `list_key`, or `None` if the list is replaced atomically.
fn get_merge_key(list_key: &str) -> Option<&'static str> {
    match list_key {
        "containers" | "initContainers" | "env" | "volumes" | "imagePullSecrets" | "schedulingGates" => Some("name"),
        "volumeMounts" => Some("mountPath"),
        _ => None,
    }
}

fn merge_lists<'a>(
    key: &'a str,
    last_applied: Node<'a>,
    live: Node<'a>,
    new: Node<'a>,
    arena: &'a Arena,
) -> &'a [Node<'a>] {
    let get_id = |item: &Node<'a>| item.get(key).as_text();
    let build_index =
        |list: Node<'a>| list.items().iter().map(|item| (get_id(item), *item)).collect::<FxHashMap<_, _>>();
    let (last_applied_index, live_index, new_index) = (build_index(last_applied), build_index(live), build_index(new));
    if new_index.len() < new.items().len() || live_index.len() < live.items().len() {
        return new.items();
    }
    let mut merged = new.items().iter().map(|item| {
        let [last_applied, live] =
            [&last_applied_index, &live_index].map(|list| list.get(&get_id(item)).copied().unwrap_or(Node::NULL));
        merge_nodes(last_applied, live, *item, arena)
    });
    // Injected items keep their positions. The manifest's items fill the other positions in manifest order.
    let mut items: Vec<_> = (live.items().iter())
        .filter_map(|item| {
            match (new_index.contains_key(&get_id(item)), last_applied_index.contains_key(&get_id(item))) {
                (false, false) => Some(*item),
                _ => merged.next(),
            }
        })
        .collect();
    items.extend(merged);
    arena.alloc_slice_copy(&items)
}
