//! The catalog of known kinds: built-in kinds, kinds from packs, and CRDs.

use super::Repository;
use super::crd::{CrdRegistry, CrdResolution, Definition};
use crate::api::schema::{Schema, builtin};
use crate::api::{Identity, Object, Scope};
use crate::packs;

pub struct Catalog<'r> {
    pub repository: Repository<'r>,
    pub crds: CrdRegistry<'r>,
}

impl<'r> Catalog<'r> {
    pub fn new(repository: Repository<'r>) -> Self {
        Self { repository, crds: CrdRegistry::new(repository) }
    }

    /// Returns the scope of `kind` in `group`, or `None` if the kind is undefined or its definitions conflict.
    pub fn get_scope(&self, group: &str, kind: &str) -> Option<Scope> {
        let from_packs = || {
            packs::load_packs()
                .iter()
                .filter_map(|pack| pack.scopes.get(group))
                .find_map(|scopes| find_scope(scopes, kind))
        };
        let from_crds =
            || find_common_value(self.find_definitions(group, kind).into_iter().filter_map(|crd| crd.scope));
        builtin::find_in_group(group, kind)
            .map(|builtin_kind| builtin_kind.scope)
            .or_else(from_packs)
            .or_else(from_crds)
    }

    /// Returns the resource name of `kind`, such as `deployments`, if its definition is known.
    pub fn get_plural(&self, group: &str, kind: &str) -> Option<&str> {
        let from_crds = || {
            find_common_value(self.find_definitions(group, kind).into_iter().filter_map(|crd| crd.plural.as_deref()))
        };
        builtin::find_in_group(group, kind).map(|builtin_kind| builtin_kind.plural).or_else(from_crds)
    }

    /// Returns the scope shared by all kinds named `kind` in any group, or `None` if they conflict.
    pub fn get_scope_by_kind(&self, kind: &str) -> Option<Scope> {
        let from_packs = packs::load_packs()
            .iter()
            .flat_map(|pack| pack.scopes.values())
            .filter_map(|scopes| find_scope(scopes, kind));
        let known: Vec<_> = builtin::find_by_name(kind).iter().map(|known| known.scope).chain(from_packs).collect();
        let crds = self.crds.find_definitions(None, kind, known.is_empty());
        find_common_value(known.into_iter().chain(crds.into_iter().filter_map(|crd| crd.scope)))
    }

    /// Returns true if Kubernetes, a pack or a CRD defines a kind named `kind` in any group.
    pub fn has_kind(&self, kind: &str) -> bool {
        let mut pack_scopes = packs::load_packs().iter().flat_map(|pack| pack.scopes.values());
        !builtin::find_by_name(kind).is_empty()
            || pack_scopes.any(|scopes| find_scope(scopes, kind).is_some())
            || !self.crds.find_definitions(None, kind, false).is_empty()
    }

    /// Returns the schema of the custom resource `object` from the CRD nearest to `file_path`.
    pub fn find_custom_schema(&self, object: &Object, file_path: &str) -> Option<&Schema> {
        let CrdResolution::Served(mut candidates) = self.crds.resolve_crd(object, file_path) else { return None };
        candidates.next()?.1.schema().ok()
    }

    /// Returns the identity of `object`, or `None` if it has no name (each create then yields a new object).
    pub fn get_identity(&self, object: &Object) -> Option<Identity> {
        let namespace =
            object.namespace().as_text().filter(|_| self.get_scope(object.group, object.kind) != Some(Scope::Cluster));
        Some(Identity {
            group: object.group.to_owned(),
            kind: object.kind.to_owned(),
            namespace: namespace.unwrap_or_default().to_owned(),
            name: object.name().as_text()?.to_owned(),
        })
    }

    fn find_definitions(&self, group: &str, kind: &str) -> Vec<&Definition> {
        self.crds.find_definitions(Some(group), kind, group.contains('.'))
    }
}

fn find_common_value<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    values.next().filter(|first| values.all(|value| value == *first))
}

fn find_scope(scopes: &packs::Scopes, kind: &str) -> Option<Scope> {
    let lists = [(Scope::Cluster, &scopes.cluster), (Scope::Namespaced, &scopes.namespaced)];
    lists.into_iter().find(|(_, kinds)| kinds.iter().any(|listed_kind| listed_kind == kind)).map(|(scope, _)| scope)
}
