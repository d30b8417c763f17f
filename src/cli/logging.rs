//! The diagnostic log, which `KUBEVET_LOG` enables. Events hold paths, kinds, counts and timings, never a user's values.

use std::{env, io};

use anyhow::{Context, Result};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::{self, time};
use tracing_subscriber::prelude::*;

const FILTER_VARIABLE: &str = "KUBEVET_LOG";

/// Writes the events that match the filter to standard error. Without a filter, an event costs one atomic load.
pub fn initialize_logging() -> Result<()> {
    let Some(filter) = env::var_os(FILTER_VARIABLE).filter(|filter| !filter.is_empty()) else { return Ok(()) };
    let targets: Targets = filter.to_string_lossy().parse().with_context(|| {
        format!("invalid {FILTER_VARIABLE}: expected a filter such as `debug` or `kubevet::deploy=debug`")
    })?;
    let layer = fmt::layer().with_writer(io::stderr).with_timer(time::uptime()).log_internal_errors(false);
    Ok(tracing_subscriber::registry().with(targets).with(layer).try_init()?)
}
