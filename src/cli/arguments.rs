//! The commands and their flags, from which the help, the shell completions and the man page are generated.

use std::path::PathBuf;

use clap::builder::styling::{AnsiColor, Styles};
use clap::{Args, Parser, ValueEnum, ValueHint};

use crate::api::KubernetesVersion;
use crate::output::Format;

const STYLES: Styles = Styles::styled()
    .header(AnsiColor::Green.on_default().bold())
    .usage(AnsiColor::Green.on_default().bold())
    .literal(AnsiColor::Cyan.on_default().bold())
    .placeholder(AnsiColor::Cyan.on_default());

const CHECK_EPILOGUE: &str = "\
Examples:
  kubevet check                                 the working directory, against the default base
  kubevet check --changed --base v1.4.0         what differs from a release
  kubevet check deploy --base-path live.yaml    a directory, against a dump of the cluster
  helm template . | kubevet check -             rendered manifests

Exit status: 0 with no error, 1 with errors, 2 when the check could not run or finish.";

#[derive(Parser)]
#[command(name = "kubevet", version, about, styles = STYLES)]
pub enum Command {
    /// Check manifests, including embedded and templated ones
    #[command(after_help = CHECK_EPILOGUE)]
    Check(CheckArgs),
    /// Check what is being committed or pushed, as a git hook
    ///
    /// On a commit, checks the index, and reports on the files that differ from the default branch. If pre-commit
    /// provides a commit range, as on a push, checks its last commit, and reports on the files changed in that range.
    /// Otherwise reports on all tracked files.
    Hook(CheckArgs),
    /// List the rules, and this repository's policies
    Rules {
        /// Use this configuration file instead of the repository's .kubevet.yaml
        #[arg(long, value_name = "FILE")]
        config: Option<PathBuf>,
    },
    /// Show a rule's documentation, with examples
    Explain {
        /// The name of a rule or a policy, as `kubevet rules` lists it
        rule: String,
        /// Use this configuration file instead of the repository's .kubevet.yaml
        #[arg(long, value_name = "FILE")]
        config: Option<PathBuf>,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
    /// Print the JSON Schema of .kubevet.yaml
    ConfigSchema,
}

#[derive(Args)]
pub struct CheckArgs {
    /// Files and directories to report on, or `-` for standard input [default: .]
    ///
    /// The rest of the repository is still read for its CRDs, taints and kustomizations.
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,

    /// Compare with this commit [default: the CI server's base, or the merge base with the default branch]
    #[arg(long, value_name = "REV", group = "bases", help_heading = "Base")]
    pub base: Option<String>,
    /// Compare with this file or directory, such as a dump of the cluster
    #[arg(long, value_name = "PATH", group = "bases", help_heading = "Base")]
    pub base_path: Option<PathBuf>,
    /// Do not compare with a base; changes to immutable fields are not detected
    #[arg(long, group = "bases", help_heading = "Base")]
    pub no_base: bool,
    /// Report only on the files that differ from the base, and on the files they affect
    #[arg(long, conflicts_with = "no_base", help_heading = "Base")]
    pub changed: bool,
    /// Omit findings that also exist at the base
    #[arg(long, help_heading = "Base")]
    pub only_new: bool,

    /// The target version, such as 1.34 [default: an error only if every version rejects it]
    #[arg(long, value_name = "VERSION")]
    pub kubernetes_version: Option<KubernetesVersion>,
    /// Use this configuration file instead of the repository's .kubevet.yaml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Skip excluded files even if they are passed as arguments
    #[arg(long)]
    pub force_exclude: bool,
    /// Also exit with status 1 on these
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    pub fail_on: Vec<FailOn>,

    /// Apply unambiguous fixes, and report the remaining findings
    ///
    /// Fixes tabs with an unambiguous indentation level, curly quotes, and a committed resourceVersion.
    #[arg(long, help_heading = "Fixes")]
    pub fix: bool,
    /// Print the changes that --fix would make, without writing them
    #[arg(long, conflicts_with_all = ["format", "report"], help_heading = "Fixes")]
    pub diff: bool,

    /// The output format
    #[arg(long, value_enum, default_value_t, help_heading = "Output")]
    pub format: Format,
    /// Also write a report to a file, as in sarif=kubevet.sarif; may be repeated
    #[arg(long, value_name = "FORMAT=FILE", value_parser = parse_report_argument, help_heading = "Output")]
    pub report: Vec<(Format, PathBuf)>,
    /// List what could not be checked, with the reasons
    #[arg(long, short, help_heading = "Output")]
    pub verbose: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum FailOn {
    /// Any warning
    Warning,
    /// Anything that could not be checked
    Unchecked,
    /// Anything that could not be checked, and that the base does not have
    NewUnchecked,
}

fn parse_report_argument(text: &str) -> Result<(Format, PathBuf), String> {
    let (format, file) = text.split_once('=').ok_or("write a format, `=` and a file, as in sarif=kubevet.sarif")?;
    let format = Format::from_str(format, false).map_err(|_| format!("`{format}` is no format; --help lists them"))?;
    Ok((format, file.into()))
}
