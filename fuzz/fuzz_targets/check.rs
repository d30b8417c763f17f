//! Fuzzes the full pipeline on standard input: all rules, the fixes and the report.

#![no_main]

use std::sync::LazyLock;

use kubevet::linter::{FixMode, Options, Progress, Session};
use kubevet::output::{Format, Report};
use tempfile::TempDir;

static EMPTY_DIRECTORY: LazyLock<TempDir> =
    LazyLock::new(|| TempDir::new().expect("failed to create a temporary directory"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = Options {
        working_directory: EMPTY_DIRECTORY.path().to_owned(),
        stdin: Some(bytes.to_vec()),
        fix_mode: bytes.len().is_multiple_of(2).then_some(FixMode::Diff),
        ..Options::default()
    };
    if let Ok(report) =
        Session::open(options).and_then(|mut session| Report::from_session(&mut session, &Progress::default()))
    {
        Format::Human.write(&report, true, &mut std::io::sink()).expect("writing to io::sink cannot fail");
    }
});
