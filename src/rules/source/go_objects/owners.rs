//! `owner-scope`, for owner references that Go code sets.

use super::{Checker, get_first_line};
use crate::api::Scope;
use crate::api::schema::builtin;
use crate::diagnostics::{Condition, Violation, code, message, user_key};
use crate::extract::go::objects::{Endpoint, ObjectType, Origin, OwnerLink};
use crate::rules::cluster::owner_scope::{CLUSTER_DEPENDENT_NOTE, RULE};
use crate::text::Span;

const UNKNOWN_SCOPE_REASON: &str = "the scope of the owner or of the dependent is unknown";
const GUARD_REASON: &str = "an unknown condition decides which objects get this owner";

impl<'a> Checker<'_, 'a> {
    pub(super) fn check_owners(&mut self, links: &[OwnerLink<'a>]) {
        let scopes = Vec::from_iter(links.iter().map(|link| [link.owner, link.dependent].map(|it| self.get_scope(it))));
        for (link, link_scopes) in links.iter().zip(&scopes) {
            let at_same_site = || {
                let is_same_site = |other: &OwnerLink| other.site.zip(link.site).is_some_and(|(a, b)| a.is_same(b));
                links.iter().zip(&scopes).filter(move |(other, _)| is_same_site(other))
            };
            // Only a cluster-scoped dependent is worth counting where it meets an owner that another file sets.
            let is_relevant =
                |site: &Origin| site.source.is_same(self.source) || link_scopes[1] != Some(Scope::Cluster);
            let site = link.site.filter(is_relevant).unwrap_or(link.location);
            let violation = match link_scopes {
                [Some(Scope::Cluster), _] => None,
                [Some(Scope::Namespaced), Some(Scope::Cluster)] => self.describe_cluster_dependent(link),
                [Some(Scope::Namespaced), Some(Scope::Namespaced)] => describe_other_namespace(link),
                [None, Some(Scope::Namespaced)] => None,
                // A reference that is copied is checked where it is created, unless its dependent is cluster-scoped.
                [_, None] if link.site.is_none() => None,
                // A reference is passed to many functions before it gets its dependent.
                [_, None] if !link.is_call && at_same_site().any(|(_, [_, dependent])| dependent.is_some()) => None,
                _ => {
                    self.skip_check_at(site, UNKNOWN_SCOPE_REASON);
                    None
                }
            };
            let Some(mut violation) = violation else { continue };
            if link.is_guarded && (link.is_inlined || at_same_site().any(|(_, other)| other != link_scopes)) {
                self.skip_check_at(site, GUARD_REASON);
                continue;
            }
            for (endpoint, description) in
                [(link.dependent, "the dependent comes from here"), (link.owner, "the owner comes from here")]
            {
                if let Some(Origin { source, span }) = endpoint.origin.filter(|origin| !is_near(*origin, link.location))
                {
                    violation.related(&source.file.path, get_first_line(source, span), description);
                }
            }
            self.report(violation, link.location);
        }
    }

    fn get_scope(&self, endpoint: Endpoint) -> Option<Scope> {
        let ObjectType { group, kind, is_third_party } = endpoint.object_type?;
        match group {
            Some(group) => self.context.catalog.get_scope(group, kind),
            None if is_third_party && !builtin::find_by_name(kind).is_empty() => None,
            None => self.context.catalog.get_scope_by_kind(kind),
        }
    }

    fn describe_cluster_dependent(&self, link: &OwnerLink) -> Option<Violation> {
        let (owner, dependent) = (link.owner.object_type?, link.dependent.object_type?);
        let message = message!(
            "the namespaced {} cannot own the cluster-scoped {}: {}the garbage collector cannot resolve such an entry in \
             `ownerReferences`",
            code(owner.kind),
            code(dependent.kind),
            if link.is_call { "this call returns an error, because " } else { "" }
        );
        let mut violation = Violation::new(RULE, Span::NONE, message);
        violation
            .note(CLUSTER_DEPENDENT_NOTE)
            .help("set no owner, and delete the dependent in a finalizer of the owner");
        for ObjectType { group, kind, .. } in [owner, dependent] {
            self.context
                .catalog
                .crds
                .find_definitions(group, kind, false)
                .iter()
                .for_each(|crd| crd.relate_to(&mut violation));
        }
        Some(violation)
    }
}

fn describe_other_namespace(link: &OwnerLink) -> Option<Violation> {
    let (namespace, owner_kind) = (link.dependent.namespace?, link.owner.object_type?.kind);
    let consequence = match link.is_call {
        true => "this call returns an error",
        false => "the garbage collector deletes the dependent",
    };
    let (message, condition) = match link.owner.namespace {
        Some(owner_namespace) if owner_namespace != namespace => {
            let message = message!(
                "{}: the owner in `ownerReferences` is in the namespace {}, not in {}",
                consequence,
                user_key(owner_namespace),
                user_key(namespace)
            );
            (message, None)
        }
        None if link.owner.is_input => (
            message!(
                "{} unless the owner in `ownerReferences` is in the namespace {}",
                consequence,
                user_key(namespace)
            ),
            Some(Condition::assume(message!("this assumes that the {} can be in another namespace", code(owner_kind)))),
        ),
        _ => return None,
    };
    let mut violation = Violation::new(RULE, Span::NONE, message);
    violation.condition(condition).help("create the dependent in its owner's namespace, or set no owner");
    Some(violation)
}

/// Returns whether the snippet of `location` makes a related location at `origin` redundant.
fn is_near(origin: Origin, location: Origin) -> bool {
    const WINDOW_BYTES: usize = 200;
    origin.source.is_same(location.source) && origin.span.start().abs_diff(location.span.start()) < WINDOW_BYTES
}
