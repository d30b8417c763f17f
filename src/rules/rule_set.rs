//! Runs the registered checks. Each gets an empty sink, so none can depend on the result of another.

use anyhow::Error;
use rustc_hash::FxHashSet;

use super::cluster::ClusterCheck;
use super::registry::{BUILT_IN_RULES, Check, ENTRIES, SUPERSESSIONS};
use super::{Context, NonObjectContext, ObjectContext};
use crate::diagnostics::{Rule, Violation, ViolationSink};
use crate::extract::EmbeddedData;
use crate::index::Repository;
use crate::text::MappedText;
use crate::vfs::File;
use crate::yaml::Document;

#[derive(Default)]
pub struct RuleSet {
    document_checks: Vec<fn(&Document, &MappedText, &mut ViolationSink)>,
    object_checks: Vec<fn(&ObjectContext, &mut ViolationSink)>,
    non_object_checks: Vec<fn(&NonObjectContext, &mut ViolationSink)>,
    data_checks: Vec<fn(&EmbeddedData, &mut ViolationSink)>,
    cluster_checks: Vec<Box<dyn ClusterCheck>>,
    source_checks: Vec<fn(&File, &str, &Context, &mut ViolationSink)>,
}

impl RuleSet {
    /// Also returns an error for each invalid file that the configuration references, whose check is omitted.
    pub fn load(repository: Repository) -> (Self, Vec<Error>) {
        let (mut rule_set, mut errors) = (Self::default(), Vec::new());
        for check in ENTRIES.iter().flat_map(|entry| entry.checks) {
            match *check {
                Check::Configuration(validate) => errors.extend(validate(repository).err()),
                Check::Document(check) => rule_set.document_checks.push(check),
                Check::Data(check) => rule_set.data_checks.push(check),
                Check::Object(check) => rule_set.object_checks.push(check),
                Check::NonObject(check) => rule_set.non_object_checks.push(check),
                Check::Cluster(create_check) => match create_check(repository) {
                    Ok(check) => rule_set.cluster_checks.push(check),
                    Err(error) => errors.push(error),
                },
                Check::Source(check) => rule_set.source_checks.push(check),
            }
        }
        (rule_set, errors)
    }

    /// Returns the built-in rules, followed by the repository's policies.
    pub fn list_rules(&self) -> Vec<Rule> {
        let custom_rules = self.cluster_checks.iter().flat_map(|check| check.list_custom_rules());
        BUILT_IN_RULES.iter().cloned().chain(custom_rules).collect()
    }

    /// Returns false if no check of `file` queries an object in another file. Only cluster checks do so.
    pub fn may_query_objects(&self, file: &File, repository: Repository) -> bool {
        self.cluster_checks.iter().any(|check| check.may_query_objects(file, repository))
    }

    pub fn check_document(&self, document: &Document, source: &MappedText) -> ViolationSink {
        run_checks(&self.document_checks, |check, sink| check(document, source, sink))
    }

    pub fn check_data(&self, data: &EmbeddedData) -> ViolationSink {
        run_checks(&self.data_checks, |check, sink| check(data, sink))
    }

    pub fn check_object(&self, context: &ObjectContext) -> ViolationSink {
        let mut violations = run_checks(&self.object_checks, |check, sink| check(context, sink));
        violations.append(run_checks(&self.cluster_checks, |check, sink| check.check_object(context, sink)));
        violations
    }

    pub fn check_non_object(&self, context: &NonObjectContext) -> ViolationSink {
        run_checks(&self.non_object_checks, |check, sink| check(context, sink))
    }

    /// The spans of the result are offsets into `text`.
    pub fn check_source(&self, file: &File, text: &str, context: &Context) -> ViolationSink {
        run_checks(&self.source_checks, |check, sink| check(file, text, context, sink))
    }
}

fn run_checks<C>(checks: &[C], run_check: impl Fn(&C, &mut ViolationSink)) -> ViolationSink {
    let (mut violations, mut sink) = (ViolationSink::default(), ViolationSink::default());
    for check in checks {
        run_check(check, &mut sink);
        if !sink.is_empty() {
            violations.append(std::mem::take(&mut sink));
        }
    }
    violations
}

/// Returns the `violations` of one document or object that no other one supersedes. A violation supersedes nothing
/// if `is_enabled` is false for it, and nothing certain if it is uncertain.
pub fn remove_superseded(mut violations: Vec<Violation>, is_enabled: impl Fn(&Violation) -> bool) -> Vec<Violation> {
    let mut superseded = FxHashSet::default();
    for cause in violations.iter().filter(|violation| !violation.effects.is_empty() && is_enabled(violation)) {
        let supersessions = SUPERSESSIONS.iter().filter(|supersession| supersession.cause == cause.rule);
        for rule in supersessions.flat_map(|supersession| supersession.superseded) {
            let keys = cause
                .effects
                .iter()
                .flat_map(|&span| [false, cause.is_certain()].map(|is_certain| (rule, span, is_certain)));
            superseded.extend(keys);
        }
    }
    violations.retain(|violation| !superseded.contains(&(&violation.rule, violation.span, violation.is_certain())));
    violations
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostics::Condition;
    use crate::rules::object::smart_quotes;
    use crate::text::Span;

    #[test]
    fn supersession_requires_enabled_and_equally_certain_cause() {
        let count_remaining = |condition: Option<Condition>, is_enabled| {
            let span = Span::new(1, 2);
            let mut cause = Violation { effects: vec![span], ..Violation::new(smart_quotes::RULE, span, "cause") };
            cause.condition(condition);
            remove_superseded(vec![Violation::new(Rule::Schema, span, "effect"), cause], |_| is_enabled).len()
        };
        assert_eq!(count_remaining(None, true), 1);
        assert_eq!(count_remaining(None, false), 2);
        assert_eq!(count_remaining(Some(Condition::MultipleBranches), true), 2);
    }
}
