//! Rules that relate an object to the other objects of its cluster.

pub mod duplicate_object;
pub(super) mod owner_scope;
pub(super) mod placement;
pub mod policy;
pub(super) mod webhook_deadlock;

use super::ObjectContext;
use crate::diagnostics::{Rule, ViolationSink};
use crate::index::Repository;
use crate::vfs::File;

pub trait ClusterCheck: Sync {
    fn check_object(&self, context: &ObjectContext, violations: &mut ViolationSink);

    /// Returns false if the check of `_file` certainly queries no object in another file. It only saves time: after
    /// a change to plain manifests, `_file` is then not checked again.
    fn may_query_objects(&self, _file: &File, _repository: Repository) -> bool {
        true
    }

    /// Returns the rules that the repository defines for this check.
    fn list_custom_rules(&self) -> Vec<Rule> {
        Vec::new()
    }
}
