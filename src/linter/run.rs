//! The rules and the base of one run.

use anyhow::{Error, Result, ensure};

use crate::api::Object;
use crate::deploy::classify::Classifier;
use crate::deploy::{BaseMatcher, Deployer};
use crate::diagnostics::{Level, Rule};
use crate::rules::{Context, ObjectDeployer, RuleSet};
use crate::vfs::{Base, File, Inputs, record_inputs};

pub struct Linter<'j> {
    pub context: &'j Context<'j>,
    pub rule_set: RuleSet,
    /// What the rules read when they were loaded, such as policies. The result of every file depends on it.
    pub rule_inputs: Inputs,
    pub matcher: Option<BaseMatcher<'j>>,
    pub rules: Vec<Rule>,
}

impl<'j> Linter<'j> {
    /// Fails if a file that the configuration references is invalid.
    pub fn new(context: &'j Context<'j>, base: Option<&'j Base>) -> Result<Self> {
        let (linter, errors) = Self::load(context, base);
        errors.into_iter().next().map_or(Ok(linter), Err)
    }

    /// Returns the linter for the files of the base. It omits an invalid policy, which the change may repair.
    pub fn for_base(context: &'j Context<'j>) -> Self {
        Self::load(context, None).0
    }

    fn load(context: &'j Context<'j>, base: Option<&'j Base>) -> (Self, Vec<Error>) {
        let ((rule_set, errors), rule_inputs) = record_inputs(|| RuleSet::load(context.repository));
        let rules = rule_set.list_rules();
        let matcher = base.map(|base| BaseMatcher::new(base, &context.catalog, &context.build_graph));
        (Self { context, rule_set, rule_inputs, matcher, rules }, errors)
    }

    pub fn classifier(&self) -> Classifier<'j> {
        Classifier { repository: self.context.repository, graph: &self.context.build_graph }
    }

    /// Returns an error if the configuration sets a level for an unknown rule id.
    pub fn validate_rule_ids(&self) -> Result<()> {
        for id in self.context.repository.config.rule_ids() {
            let is_known = self.rules.iter().any(|rule| rule.id() == id);
            ensure!(is_known, "the configuration sets a level for the unknown rule `{id}`; see `kubevet rules`");
        }
        Ok(())
    }

    pub fn is_enabled(&self, rule: &Rule, path: &str) -> bool {
        self.context.repository.config.resolve_level(rule.id(), path) != Some(Level::Off)
    }

    /// Applies kustomize patches to the `deployers` of `object`, and compares their destinations with the base.
    pub fn resolve_deployers<'d>(
        &self,
        deployers: impl IntoIterator<Item = &'d Deployer>,
        object: &Object,
    ) -> Vec<ObjectDeployer> {
        let resolve_deployer = |deployer| {
            let deployer =
                self.context.build_graph.resolve_patched_deployer(deployer, self.context.repository).into_owned();
            let is_redirected = self.matcher.as_ref().is_some_and(|matcher| matcher.is_redirected(&deployer, object));
            ObjectDeployer { deployer, is_redirected }
        };
        deployers.into_iter().map(resolve_deployer).collect()
    }

    /// Returns true if a kustomization transformed `file` at the base, so that its base objects require a build.
    pub fn was_transformed(&self, file: &File) -> bool {
        self.matcher.as_ref().is_some_and(|matcher| matcher.was_transformed(&file.path))
    }
}
