//! The rule documentation, embedded from `docs/rules/`.

use include_dir::{Dir, include_dir};

use crate::diagnostics::Rule;
use crate::rules::BUILT_IN_RULES;

/// A rule's documentation: a title, a summary paragraph, a list of properties, and sections with examples.
#[derive(Clone, Copy)]
pub struct RulePage {
    pub markdown: &'static str,
}

impl RulePage {
    /// Returns the page of `rule`, or `None` for a policy.
    pub fn from_rule(rule: &Rule) -> Option<Self> {
        static PAGES: Dir = include_dir!("$CARGO_MANIFEST_DIR/docs/rules");
        let page = PAGES.get_file(format!("{rule}.md")).filter(|_| BUILT_IN_RULES.contains(rule))?;
        Some(Self { markdown: page.contents_utf8()? })
    }

    pub fn summary(self) -> &'static str {
        self.markdown.lines().nth(2).unwrap_or_default()
    }

    /// Returns the default level, without its exceptions.
    pub fn level(self) -> &'static str {
        let level = self.markdown.lines().find_map(|line| line.strip_prefix("- Level: "));
        level.and_then(|level| level.split([' ', ';', ',']).next()).unwrap_or_default()
    }

    pub fn has_fix(self) -> bool {
        self.markdown.lines().any(|line| line.starts_with("- `--fix`: "))
    }
}
