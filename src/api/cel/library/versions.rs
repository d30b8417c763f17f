//! Semantic versions.

use std::cmp::Ordering;

use semver::Version;

use super::{CallResult, invalid_format_error};
use crate::api::cel::{Activation, Value};

pub fn call_function<'a>(activation: &mut Activation<'a>, name: &str, arguments: &[Value<'a>]) -> CallResult<'a> {
    use Value::{Bool, Int, Semver, Str};
    Ok(match (name, arguments) {
        ("isSemver" | "semver", [Str(text), rest @ ..]) => {
            let text: &'a str =
                if let [Bool(true)] = rest { activation.arena.alloc_str(&normalize_version(text)) } else { text };
            match (name, Version::parse(text).is_ok()) {
                ("isSemver", is_valid) => Some(Bool(is_valid)),
                (_, true) => Some(Semver(text)),
                (_, false) => return Err(invalid_format_error("a semantic version", text)),
            }
        }
        (_, [Semver(text)]) => Version::parse(text).ok().and_then(|version| {
            let parts = [("major", version.major), ("minor", version.minor), ("patch", version.patch)];
            parts.into_iter().find(|(part, _)| *part == name).map(|(_, number)| Int(number as i64))
        }),
        _ => None,
    })
}

pub fn compare_versions(left: &str, right: &str) -> Option<Ordering> {
    Some(Version::parse(left).ok()?.cmp_precedence(&Version::parse(right).ok()?))
}

/// Normalizes a version string: `v01.2` becomes `1.2.0`.
fn normalize_version(text: &str) -> String {
    let strip_leading_zeros = |part: &str| match part.trim_start_matches('0') {
        rest if rest.len() < part.len() && !rest.starts_with(|first: char| first.is_ascii_digit()) => {
            format!("0{rest}")
        }
        rest => rest.to_owned(),
    };
    let parts = text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(strip_leading_zeros);
    parts.chain(["0", "0"].map(String::from)).take(3).collect::<Vec<_>>().join(".")
}
