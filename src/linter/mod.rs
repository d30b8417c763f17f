//! The pipeline: from paths to findings. [`Session`] is its entry point.

mod builds;
mod changes;
mod check;
mod file;
mod fix;
mod new_unchecked;
mod only_new;
mod options;
mod postprocess;
mod progress;
mod readers;
mod rendered;
mod result_cache;
mod root;
mod run;
mod selection;
mod session;
mod template;
mod workspace;

pub use fix::{FixedFile, is_sops_file};
pub use options::{FixMode, Options, ReportScope};
pub use progress::{Cancelled, Progress};
pub use session::Session;
