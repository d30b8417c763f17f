//! The admission request for applying an object, and its matching against policy and webhook rules.

use crate::api::Scope;
use crate::api::selector::{all_true, any_true};
use crate::yaml::Node;

#[derive(Clone, Copy)]
pub struct Request<'r> {
    pub group: &'r str,
    pub version: &'r str,
    pub resource: &'r str,
    /// `name` and `scope` are `None` if unknown.
    pub name: Option<&'r str>,
    pub scope: Option<Scope>,
    pub operation: &'r str,
}

impl Request<'_> {
    /// Returns whether `rule` matches. If `allows_conversion` is true, an API version mismatch yields `None`.
    pub fn matches_rule(&self, rule: Node, allows_conversion: bool) -> Option<bool> {
        let is_listed = |key, predicate: &dyn Fn(&str) -> bool| {
            let list = rule.get(key);
            let items =
                list.items().iter().map(|item| item.as_str_or_empty().map(|item| item == "*" || predicate(item)));
            if list.is_unknown() { None } else { any_true(items) }
        };
        let is_resource = |item: &str| item == "*/*" || item.strip_suffix("/*").unwrap_or(item) == self.resource;
        let resource = is_listed("resources", &is_resource);
        if resource == Some(false) {
            return resource;
        }
        let names = rule.get("resourceNames");
        let name = match self.name {
            _ if names.items().is_empty() && !names.is_unknown() => Some(true),
            name => name.and_then(|name| is_listed("resourceNames", &|item| item == name)),
        };
        let scope = rule.get("scope").as_str_or_empty().and_then(|required_scope| match required_scope {
            "Cluster" => Some(self.scope? == Scope::Cluster),
            "Namespaced" => Some(self.scope? == Scope::Namespaced),
            _ => Some(true),
        });
        all_true([
            resource,
            is_listed("apiGroups", &|item| item == self.group),
            is_listed("operations", &|item| item == self.operation),
            is_listed("apiVersions", &|item| item == self.version).filter(|is_listed| *is_listed || !allows_conversion),
            name,
            scope,
        ])
    }

    /// Returns whether the rules of a `matchConstraints` or `matchResources` match. An empty rule list matches all.
    pub fn matches_constraints(&self, constraints: Node) -> Option<bool> {
        let allows_conversion = constraints.get("matchPolicy").as_str() != Some("Exact");
        let matches_any = |rules: Node| {
            if rules.is_unknown() {
                None
            } else {
                any_true(rules.items().iter().map(|rule| self.matches_rule(*rule, allows_conversion)))
            }
        };
        let rules = constraints.get("resourceRules");
        let is_included = if rules.items().is_empty() && !rules.is_unknown() { Some(true) } else { matches_any(rules) };
        all_true([is_included, matches_any(constraints.get("excludeResourceRules")).map(|is_excluded| !is_excluded)])
    }
}

/// Derives the resource name as code generators do, for a `kind` whose CRD is not available.
pub fn guess_plural(kind: &str) -> String {
    let singular = kind.to_ascii_lowercase();
    match singular.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if ["s", "x", "ch", "sh"].iter().any(|suffix| singular.ends_with(suffix)) => format!("{singular}es"),
        None => format!("{singular}s"),
    }
}
