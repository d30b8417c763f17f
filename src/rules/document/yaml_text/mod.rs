//! Reports YAML parser diagnostics: `yaml-tab`, `yaml-syntax`, `duplicate-key` and `ignored-content`.

mod causes;
mod tabs;

pub use causes::describe_invisible_character;

use crate::diagnostics::{Rule, ViolationSink, message, user_key};

use crate::text::{MappedText, find_line_range};
use crate::yaml::{Document, ParseError, ParseErrorKind};
use causes::Cause;

pub const YAML_SYNTAX: Rule = Rule::new("yaml-syntax");
const IGNORED_CONTENT: Rule = Rule::new("ignored-content");
/// The rules on text that does not parse as written. Extraction reports `template-syntax`.
pub const RULES: &[Rule] = &[Rule::YamlTab, YAML_SYNTAX, Rule::TemplateSyntax, Rule::DuplicateKey, IGNORED_CONTENT];

pub fn check_document(document: &Document, mapped_text: &MappedText, violations: &mut ViolationSink) {
    let text = mapped_text.text();
    for &ParseError { kind, span } in &document.errors {
        match kind {
            ParseErrorKind::Tab => {
                let message = "tab character in indentation";
                let is_blank = text[find_line_range(text, span.start())].trim().is_empty();
                let help = if is_blank { "remove it" } else { "indent with spaces" };
                let violation = violations.report(Rule::YamlTab, span, message).help(help);
                violation.note("the YAML parser of Kubernetes rejects the whole document, usually with \"found character that cannot start any token\"");
                for (tabs, spaces) in tabs::compute_tab_fixes(text, document.span, span.start()) {
                    violation.fix(tabs, spaces);
                }
            }
            ParseErrorKind::FoldingTab => {
                let message = "this tab folds the list item into the preceding value";
                let violation = violations.report(Rule::YamlTab, span, message);
                violation.help("indent the item like the one above it, with spaces");
                if let Some((indentation, spaces)) = tabs::align_list_item(text, span.start()) {
                    violation.fix(indentation, spaces);
                }
            }
            ParseErrorKind::Syntax(reason) => {
                let Cause { span, message, help } = causes::find_cause(text, document.span, span).unwrap_or(Cause {
                    span,
                    message: reason.into(),
                    help: "fix this first: the rest of the document is checked once it parses",
                });
                violations.report(YAML_SYNTAX, span, message!("invalid YAML: {}", message)).help(help);
            }
            ParseErrorKind::DuplicateKey { .. } => {
                let message = message!("duplicate key {}: its first value is lost", user_key(&text[span.range()]));
                violations
                    .report(Rule::DuplicateKey, span, message)
                    .help("merge the two or remove one; if a new list item starts here, it needs a `- `");
            }
            ParseErrorKind::MissingSeparator => {
                violations
                    .report(
                        Rule::DuplicateKey,
                        span,
                        "missing document separator: two objects parse as one, so the first is never created",
                    )
                    .help("put a `---` line before the second object");
            }
            ParseErrorKind::TrailingContent => {
                let message = "content after the end of the document is ignored, up to the next `---`";
                violations
                    .report(IGNORED_CONTENT, span, message)
                    .help("start a new document with `---`, or indent this like the document's first line");
            }
            ParseErrorKind::LimitExceeded(limit) => violations.report_exceeded_limit(span, limit),
        }
    }
}
