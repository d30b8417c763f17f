//! The list of all rules. To add one, write its file, add an entry here, and write its page in `docs/rules/`.

use std::sync::LazyLock;

use anyhow::Result;

use super::cluster::{ClusterCheck, duplicate_object, owner_scope, placement, policy, webhook_deadlock};
use super::document::{embedded_syntax, yaml_text};
use super::object::{
    api_validation, crd_compatibility, frozen_field, generated_crd, operator_checks, smart_quotes,
    stale_resource_version, static_pod, static_pod_files, user_schema,
};
use super::source::{stale_bindata, suppression};
use super::{Context, NonObjectContext, ObjectContext, chart_values};
use crate::diagnostics::{Rule, ViolationSink};
use crate::extract::EmbeddedData;
use crate::index::Repository;
use crate::text::MappedText;
use crate::vfs::File;
use crate::yaml;
use Check::{Cluster, Configuration, Data, Document, NonObject, Object, Source};

pub(super) struct Entry {
    rules: &'static [Rule],
    /// Empty if the linter reports the rules itself, from the results of several checks or builds.
    pub checks: &'static [Check],
}

/// A function that implements a rule, by the input that it is called for.
#[derive(Clone, Copy)]
pub(super) enum Check {
    /// Called once, to fail the run if a file that the configuration references is invalid.
    Configuration(fn(Repository) -> Result<()>),
    Document(fn(&yaml::Document, &MappedText, &mut ViolationSink)),
    Data(fn(&EmbeddedData, &mut ViolationSink)),
    Object(fn(&ObjectContext, &mut ViolationSink)),
    NonObject(fn(&NonObjectContext, &mut ViolationSink)),
    /// Called once, to create a check for objects that may query other objects.
    Cluster(fn(Repository) -> Result<Box<dyn ClusterCheck>>),
    /// Called with each file and its text.
    Source(fn(&File, &str, &Context, &mut ViolationSink)),
}

/// The order is that of `kubevet rules`. It has no effect on findings.
pub(super) static ENTRIES: &[Entry] = &[
    Entry { rules: yaml_text::RULES, checks: &[Document(yaml_text::check_document)] },
    Entry { rules: &[embedded_syntax::RULE], checks: &[Data(embedded_syntax::check_data)] },
    Entry {
        rules: &[smart_quotes::RULE],
        checks: &[
            Document(smart_quotes::check_document),
            Object(smart_quotes::check_object),
            NonObject(smart_quotes::check_non_object),
        ],
    },
    Entry {
        rules: api_validation::RULES,
        checks: &[Object(api_validation::check_object), NonObject(api_validation::check_non_object)],
    },
    Entry { rules: &[], checks: &[Configuration(user_schema::validate_schemas), Object(user_schema::check_object)] },
    Entry { rules: &[], checks: &[Object(generated_crd::check_object)] },
    Entry {
        rules: &[frozen_field::RULE],
        checks: &[Object(frozen_field::check_object), Object(operator_checks::check_object)],
    },
    Entry { rules: &[crd_compatibility::RULE], checks: &[Object(crd_compatibility::check_object)] },
    Entry { rules: &[owner_scope::RULE], checks: &[Cluster(owner_scope::create_check)] },
    Entry { rules: placement::RULES, checks: &[Cluster(placement::create_check)] },
    Entry {
        rules: &[static_pod::RULE],
        checks: &[Object(static_pod::check_object), Object(static_pod_files::check_object)],
    },
    Entry { rules: &[duplicate_object::RULE, Rule::Build], checks: &[] },
    Entry { rules: &[chart_values::UNUSED_VALUE], checks: &[] },
    Entry { rules: &[stale_bindata::RULE], checks: &[Source(stale_bindata::check_file)] },
    Entry { rules: &[stale_resource_version::RULE], checks: &[Object(stale_resource_version::check_object)] },
    Entry { rules: &[webhook_deadlock::RULE], checks: &[Cluster(webhook_deadlock::create_check)] },
    Entry { rules: &[suppression::RULE], checks: &[] },
    Entry { rules: &[], checks: &[Cluster(policy::create_check)] },
];

/// A violation of `cause` replaces the violations of `superseded` at the spans in its `effects`.
pub(super) struct Supersession {
    pub cause: Rule,
    pub superseded: &'static [Rule],
}

pub(super) static SUPERSESSIONS: &[Supersession] = &[
    Supersession {
        cause: smart_quotes::RULE,
        superseded: &[yaml_text::YAML_SYNTAX, Rule::Schema, Rule::InvalidValue, Rule::RemovedApi, static_pod::RULE],
    },
    Supersession { cause: smart_quotes::RULE, superseded: placement::RULES },
];

pub static BUILT_IN_RULES: LazyLock<Vec<Rule>> =
    LazyLock::new(|| ENTRIES.iter().flat_map(|entry| entry.rules).cloned().collect());
