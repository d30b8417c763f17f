//! The output formats, one per module.

mod concise;
mod github;
mod gitlab;
mod human;
mod json;
mod junit;
mod markdown;
mod sarif;

use std::io::{self, Write};

use super::Report;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Each finding with its source lines
    #[default]
    Human,
    /// One line per finding
    Concise,
    /// One object with the findings, the skipped checks, and the totals
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// A Code Quality report for GitLab
    Gitlab,
    /// JUnit XML, for CI servers
    Junit,
    /// A table, for a job summary or a comment
    Markdown,
}

impl Format {
    /// Writes `report` to `out`. Human-readable formats emit ANSI colors, which `out` must strip if unsupported.
    /// If `verbose` is true, they also list the skipped checks.
    pub fn write(self, report: &Report, verbose: bool, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Human => human::write(report, verbose, out),
            Self::Concise => concise::write(report, verbose, out),
            Self::Json => json::write(report, out),
            Self::Github => github::write(report, verbose, out),
            Self::Sarif => sarif::write(report, out),
            Self::Gitlab => gitlab::write(report, out),
            Self::Junit => junit::write(report, out),
            Self::Markdown => markdown::write(report, verbose, out),
        }
    }

    pub fn has_color(self) -> bool {
        matches!(self, Self::Human | Self::Concise | Self::Github)
    }
}
