//! `kubevet check`: converts flags to options, runs the check, prints the report and computes the exit status.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::arguments::{CheckArgs, FailOn};
use super::{ExitStatus, print_error, progress, write_stderr, write_stdout};
use crate::git::BaseSpec;
use crate::linter::{FixMode, Options, ReportScope, Session};

use crate::output::{Format, Report, ReportedFix, pluralize};
use crate::parallel;
use crate::vfs::File;

pub fn build_options(flags: &CheckArgs) -> Result<Options> {
    let (stdin_arguments, paths): (Vec<_>, Vec<_>) =
        flags.paths.iter().cloned().partition(|path| path.as_os_str() == "-");
    ensure!(
        stdin_arguments.is_empty() || !flags.fix || flags.diff,
        "--fix cannot write to standard input; --diff shows the change"
    );
    let read_stdin = || File::read_limited(std::io::stdin()).context("cannot read standard input");
    let explicit_base = flags.base.clone().map(BaseSpec::Revision).or(flags.base_path.clone().map(BaseSpec::Path));
    Ok(Options {
        working_directory: std::env::current_dir().context("cannot read the working directory")?,
        paths,
        stdin: (!stdin_arguments.is_empty()).then(read_stdin).transpose()?,
        base: explicit_base.unwrap_or(if flags.no_base { BaseSpec::None } else { BaseSpec::Default }),
        scope: if flags.changed { ReportScope::Changed } else { ReportScope::All },
        only_new: flags.only_new,
        marks_new_unchecked: flags.fail_on.contains(&FailOn::NewUnchecked),
        is_incremental: flags.fix || flags.diff,
        kubernetes_version: flags.kubernetes_version,
        config: flags.config.clone(),
        force_exclude: flags.force_exclude,
        fix_mode: if flags.diff { Some(FixMode::Diff) } else { flags.fix.then_some(FixMode::Apply) },

        ..Options::default()
    })
}

pub fn run(flags: &CheckArgs, options: Options) -> Result<ExitStatus> {
    let checks_work_tree = options.tree.is_work_tree();
    let mut report = progress::run_with_progress(|progress| {
        let mut session = Session::open(options)?;
        let report = Report::from_session(&mut session, progress);
        // The process exits next, which frees the memory faster.
        std::mem::forget(session);
        report
    })?;
    if flags.diff {
        write_stdout(true, |out| report.fixed_files.iter().try_for_each(|file| out.write_all(file.diff.as_bytes())))?;
        write_stderr(format_args!(
            "--fix would fix {}. After that: {}.\n",
            format_fix_count(&report.fixed_files),
            report.summary
        ));
    } else {
        if flags.fix {
            save_fixed_files(&mut report);
        }
        write_stdout(flags.format.has_color(), |out| flags.format.write(&report, flags.verbose, out))?;
    }
    report.failures.iter().for_each(|failure| print_error(failure));
    for (format, file) in &flags.report {
        save_report(&report, *format, flags.verbose, file)
            .with_context(|| format!("cannot write {}", file.display()))?;
    }
    // A fix changes the work tree, and not what is being committed or pushed.
    let has_pending_fixes = !report.fixed_files.is_empty() && (flags.diff || !checks_work_tree);
    if has_pending_fixes && !flags.diff {
        write_stderr(format_args!("The fixes are not staged; run `git add` on the fixed files.\n"));
    }
    Ok(compute_exit_status(&report, flags, has_pending_fixes))
}

fn save_fixed_files(report: &mut Report) {
    let mut results = parallel::map(&report.fixed_files, |fix| fix.file.save()).into_iter();
    report.fixed_files.retain(|file| {
        let record_failure = |error| report.failures.push(format!("cannot fix {}: {error:#}", file.path));
        results.next().is_some_and(|result| result.map_err(record_failure).is_ok())
    });
    // Each remaining fix was attempted and failed verification.
    report.findings.iter_mut().for_each(|item| item.fixable = false);
    write_stderr(format_args!("Fixed {}.\n", format_fix_count(&report.fixed_files)));
}

fn format_fix_count(fixed_files: &[ReportedFix]) -> String {
    format!(
        "{} in {}",
        pluralize(fixed_files.iter().map(|fix| fix.file.fix_count).sum(), "finding"),
        pluralize(fixed_files.len(), "file")
    )
}

fn save_report(report: &Report, format: Format, verbose: bool, file: &Path) -> std::io::Result<()> {
    let mut bytes = Vec::new();
    format.write(report, verbose, &mut bytes)?;
    fs::write(file, if format.has_color() { anstream::adapter::strip_bytes(&bytes).into_vec() } else { bytes })
}

fn compute_exit_status(report: &Report, flags: &CheckArgs, has_pending_fixes: bool) -> ExitStatus {
    let is_met = |condition: &FailOn| match condition {
        FailOn::Warning => report.summary.warnings > 0,
        FailOn::Unchecked => report.summary.unchecked > 0,
        FailOn::NewUnchecked => report.unchecked.iter().any(|item| item.is_new),
    };
    if !report.failures.is_empty() {
        ExitStatus::Incomplete
    } else if report.summary.errors > 0 || flags.fail_on.iter().any(is_met) || has_pending_fixes {
        ExitStatus::Failed
    } else {
        ExitStatus::Passed
    }
}
