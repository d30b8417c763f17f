//! The command line.

mod arguments;
mod check_command;
mod hook;
mod logging;
mod progress;
mod reference;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anstream::AutoStream;
use anstyle::AnsiColor;
use anyhow::{Context, Result};
use clap::Parser;

use crate::output::escape_text;
use arguments::Command;

#[derive(Clone, Copy)]
enum ExitStatus {
    Passed = 0,
    Failed = 1,
    Incomplete = 2,
}

pub fn run() -> ExitCode {
    let status = execute(Command::parse()).unwrap_or_else(|error| {
        print_error(&format!("{error:#}"));
        ExitStatus::Incomplete
    });
    ExitCode::from(status as u8)
}

fn execute(command: Command) -> Result<ExitStatus> {
    logging::initialize_logging()?;
    let text = match command {
        Command::Check(flags) => return check_command::run(&flags, check_command::build_options(&flags)?),
        Command::Hook(flags) => {
            return check_command::run(&flags, hook::apply_hook_options(check_command::build_options(&flags)?)?);
        }
        Command::Rules { config } => reference::list_rules(config)?,
        Command::Explain { rule, config } => reference::explain_rule(&rule, config)?,
        Command::Completions { shell } => reference::generate_completions(shell),
        Command::Man => reference::generate_man_page()?,
        Command::ConfigSchema => reference::generate_config_schema(),
    };
    write_stdout(true, |out| out.write_all(text.as_bytes()))?;
    Ok(ExitStatus::Passed)
}

/// Writes to standard output. If `has_color` is true, strips color unless supported. Ignores a broken pipe.
fn write_stdout(has_color: bool, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let stdout = io::stdout().lock();
    let stream = if has_color { AutoStream::auto(stdout) } else { AutoStream::always_ansi(stdout) };
    let mut out = BufWriter::with_capacity(1 << 16, stream);
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

fn print_error(message: &str) {
    let red = AnsiColor::BrightRed.on_default().bold();
    write_stderr(format_args!("{red}error{red:#}: {}\n", escape_text(&message.replace('\n', " "))));
}

/// Writes `text` to standard error. Ignores write errors, which cannot be reported anywhere.
fn write_stderr(text: std::fmt::Arguments) {
    let _ = anstream::stderr().write_fmt(text);
}
