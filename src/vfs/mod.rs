//! Files from the work tree, the git index, a revision or memory.

mod base;
mod content;
mod file;
mod file_set;
mod file_system;
mod inputs;
mod kind_summary;
mod language;
mod query;
mod scan;
mod superseded;
mod vendor;
mod walk;

pub use base::{Base, BaseRevision};
pub use file::{File, Source};
pub use file_set::FileSet;
pub use file_system::{FileSystem, TreeSpec};
pub use inputs::{ChangeSet, FileChange, Inputs, record_inputs};
pub use kind_summary::{KindIndex, KindSummary};
pub use language::Language;
pub use query::Cached;
pub use scan::PrefilterResult;
pub use vendor::VendorCache;
pub use walk::{DirectoryWalk, Symlink, TraversalPolicy, exceeds_entry_count};
