//! The output of `kubevet rules` and `kubevet explain` for a policy.

use super::Policy;
use super::definition::format_expression;

use crate::yaml::Node;

impl Policy {
    /// Returns the highest severity level over all bindings.
    pub fn level(&self) -> &'static str {
        let is_error = self.iter_bindings_or_none().any(|binding| self.find_condition(binding).is_none());
        if is_error { "error" } else { "warning" }
    }

    pub fn format_summary(&self) -> String {
        format!("An object that the ValidatingAdmissionPolicy in {} denies.", self.object.file.path)
    }

    /// Formats the policy's documentation in the layout of a built-in rule's page.
    pub fn format_page(&self) -> String {
        let mut page = format!("# {}\n\n{}\n\n- Level: {}\n", self.rule, self.format_summary(), self.level());
        for rule in self.resource_rules() {
            let [operations, resources, groups] = ["operations", "resources", "apiGroups"].map(|key| rule.get(key));
            page += &format!("- Matches: {operations} of {resources} in the API groups {groups}\n");
        }
        self.bindings.iter().for_each(|binding| page += &format!("- Bound in: {}\n", binding.file.path));
        for (title, key) in
            [("Match conditions", "matchConditions"), ("Variables", "variables"), ("Validations", "validations")]
        {
            let items = self.spec().get(key).items();
            page.extend((!items.is_empty()).then(|| format!("\n## {title}\n")));
            page.extend(items.iter().map(format_item));
        }
        page
    }
}

fn format_item(item: &Node) -> String {
    let label = item.get("message").as_str().or(item.get("name").as_str()).map(|label| format!("{}:\n", label.trim()));
    format!("\n{}```\n{}\n```\n", label.unwrap_or_default(), format_expression(item))
}
