//! Lint rules, grouped by what they read. `registry.rs` lists them all.
//!
//! Each directory imports only from those before it: `document`, `object`, `cluster`, `source`.

pub mod chart_values;
pub mod cluster;
mod context;
mod document;
mod object;
mod referenced_file;
mod registry;
mod rule_set;
pub mod source;

pub use context::{Context, NonObjectContext, ObjectContext, ObjectDeployer, StreamCache};
pub use document::embedded_syntax::check_data;
pub use document::yaml_text::describe_invisible_character;
pub use registry::BUILT_IN_RULES;
pub use rule_set::{RuleSet, remove_superseded};
