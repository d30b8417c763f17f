//! Diagnostics, from a rule's [`Violation`] to a [`Finding`] in a file.

mod condition;
pub mod credentials;
mod finding;
mod message;
mod rule;
mod severity;
mod sink;
mod violation;

pub use condition::Condition;
pub use finding::{CheckResult, Finding, ObjectName, RoleAssignment, ViolationKey};
pub(crate) use message::message;
pub use message::{Argument, ErrorType, Message, and_list, code, count_slots, or_list, text, user_key, user_value};
pub use rule::Rule;
pub use severity::{Level, Severity, resolve_severity};
pub use sink::{SkippedCheck, ViolationSink};
pub use violation::{Edit, RelatedLocation, Violation};
