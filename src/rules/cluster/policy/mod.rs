//! User-defined rules: ValidatingAdmissionPolicies, evaluated as in API server admission.

mod admission;
mod admitted;
mod definition;
mod edit;
mod evaluation;
mod load;
mod lookup;
mod page;
mod request;

use anyhow::{Result, bail};

pub use definition::Policy;
pub(super) use lookup::ObjectLookup;
pub(super) use request::Request;

use super::ClusterCheck;
use crate::diagnostics::{Rule, ViolationSink};
use crate::extract::{Evidence, ManifestContext, ManifestRole};
use crate::index::Repository;
use crate::rules::ObjectContext;
use crate::vfs::{Cached, File};
use crate::yaml::Arena;
use admission::Admission;

pub struct Policies {
    pub policies: Vec<Policy>,
    lookup: ObjectLookup,
}

impl Policies {
    /// Fails if a file under `policies:` is invalid.
    pub fn load(repository: Repository) -> Result<Self> {
        let configured = load::load_configured_objects(repository)?;
        Ok(Self {
            policies: load::collect_policies(repository, &configured),
            lookup: ObjectLookup::new(repository, &configured),
        })
    }
}

/// The policies of a repository, which loaded without error.
struct PolicyCheck(Cached<Result<Policies>>);

pub fn create_check(repository: Repository) -> Result<Box<dyn ClusterCheck>> {
    #[derive(PartialEq, Eq, Hash)]
    struct PoliciesKey;
    let policies = repository.files.query_cached(PoliciesKey, || Policies::load(repository));
    if let Err(error) = policies.get() {
        bail!("{error:#}");
    }
    Ok(Box::new(PolicyCheck(policies)))
}

impl PolicyCheck {
    fn iter_policies(&self) -> impl Iterator<Item = &Policy> {
        self.0.get().iter().flat_map(|loaded| &loaded.policies)
    }
}

impl ClusterCheck for PolicyCheck {
    fn check_object(&self, context: &ObjectContext, violations: &mut ViolationSink) {
        let Ok(Policies { policies, lookup }) = self.0.get() else { return };
        if policies.is_empty() || !is_applied(context.manifest.context) || is_exempt(context) {
            return;
        }
        let arena = Arena::new();
        let admission = Admission::new(context, lookup, &arena);
        for policy in policies.iter().filter(|policy| policy.applies_to_path(context.path)) {
            admission
                .collect_evaluations(policy)
                .iter()
                .for_each(|evaluation| evaluation::evaluate_policy(evaluation, violations));
        }
    }

    fn may_query_objects(&self, file: &File, _: Repository) -> bool {
        self.iter_policies().any(|policy| policy.may_match_file(file))
    }

    fn list_custom_rules(&self) -> Vec<Rule> {
        self.iter_policies().map(|policy| policy.rule.clone()).collect()
    }
}

/// The API server exempts policy objects from policies, so that a faulty policy can always be replaced.
fn is_exempt(context: &ObjectContext) -> bool {
    context.object.group == load::GROUP && context.object.kind.contains("AdmissionPolicy")
}

/// Users apply the files in a directory of examples as they are.
fn is_applied(context: &ManifestContext) -> bool {
    context.role == ManifestRole::Applied || context.evidence == Evidence::SampleDirectory
}
