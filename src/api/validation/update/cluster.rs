//! Update validation for CRDs, Nodes, ResourceQuotas and ServiceCIDRs.

use rustc_hash::FxHashSet;

use super::Rejection::{Forbidden, Immutable};
use super::{NEW_NAME_HELP, RESTORE_HELP, Update};
use crate::api::KubernetesVersion;
use crate::api::diff::Change;
use crate::diagnostics::{ErrorType, message};
use crate::yaml::{FieldPath, Node, PathSegment};

pub fn check_crd(update: &mut Update) {
    let help = "restore the old value, or define a new kind under another name and migrate the objects";
    update.require_immutable("spec.scope", help);
    update.require_immutable("spec.names.kind", help);

    let (before, after) = (update.base.spec().get("versions"), update.head.spec().get("versions"));
    let names: Option<FxHashSet<_>> = after.items().iter().map(|version| version.get("name").as_str()).collect();
    let Some(names) = names.filter(|names| !names.is_empty()) else { return };
    let storage_versions = before.items().iter().filter(|version| version.get("storage").as_bool() == Some(true));
    let status_versions =
        update.base.root.get_path("status.storedVersions").items().iter().filter(|_| update.has_live_state());
    let mut stored_versions = storage_versions.map(|version| version.get("name")).chain(status_versions.copied());
    if let Some(removed_version) =
        stored_versions.find(|version| version.as_str().is_some_and(|name| !names.contains(name)))
    {
        let change = Change::new(FieldPath::from_dotted("spec.versions"), removed_version, Node::NULL);
        let help = "keep the version with `storage: false` until its objects are migrated and it is no longer in \
                    `status.storedVersions`";
        let detail = message!("{}: a previous storage version must remain in `spec.versions`", removed_version);
        update.report_error(&change, "status.storedVersions", ErrorType::Invalid.with_detail(detail)).help(help);
    }
}

/// Checks a Node, whose pod CIDRs and provider ID are immutable once set.
pub fn check_node(update: &mut Update) {
    let is_set = |update: &Update, field| !update.get_before(field).is_null();
    update.require_unchanged("spec.externalID", Forbidden("may not be updated"), RESTORE_HELP);
    if is_set(update, "spec.podCIDR") {
        let field = if update.is_modified("spec.podCIDR") && !update.is_modified("spec.podCIDRs") {
            "spec.podCIDR"
        } else {
            "spec.podCIDRs"
        };
        if let Some(change) = update.find_change(field) {
            let rejection = Forbidden("node updates may not change podCIDR once it is set");
            update.reject_change(&change, field, rejection).help(RESTORE_HELP);
        }
    }
    if is_set(update, "spec.providerID") {
        let rejection = Forbidden("node updates may not change providerID once it is set");
        update.require_unchanged("spec.providerID", rejection, RESTORE_HELP);
    }
}

pub fn check_resource_quota(update: &mut Update) {
    let collect_scopes = |list: Node<'_>| list.items().iter().map(Node::to_json).collect::<FxHashSet<_>>();
    let (before, after) = update.get_values("spec.scopes");
    if collect_scopes(before) != collect_scopes(after) {
        update.require_immutable("spec.scopes", NEW_NAME_HELP);
    }
}

/// Checks that `spec.cidrs` is unchanged, except for an appended CIDR of a second IP family.
pub fn check_service_cidr(update: &mut Update) {
    let Some(change) = update.find_change("spec.cidrs") else { return };
    let is_appended = change.before.is_null() && matches!(change.path.0.last(), Some(PathSegment::Item(1, _)));
    if !is_appended || update.version < KubernetesVersion(33) {
        update.reject_change(&change, "spec.cidrs", Immutable).help(NEW_NAME_HELP);
    }
}
