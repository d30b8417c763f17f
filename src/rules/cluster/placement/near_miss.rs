//! Detects misspelled and truncated taint keys.

use strsim::osa_distance;

const MAX_EDIT_DISTANCE: usize = 2;

/// Returns whether `actual` is `key` with a typo in its domain or name.
pub fn is_misspelled(actual: &str, key: &str) -> bool {
    if actual.len().abs_diff(key.len()) > 2 * MAX_EDIT_DISTANCE + 1 {
        return false;
    }
    let (actual, key) = (actual.to_ascii_lowercase(), key.to_ascii_lowercase());
    let ((actual_domain, actual_name), (domain, name)) = (split_key(&actual), split_key(&key));
    let normalize_separator = |byte: u8| if matches!(byte, b'/' | b'_' | b'-') { b'.' } else { byte };
    let is_wrong_separator = actual.bytes().map(normalize_separator).eq(key.bytes().map(normalize_separator));
    is_wrong_separator || (is_typo(actual_domain, domain) && is_typo(actual_name, name))
}

/// Returns whether `actual` is `key` without all or part of its domain, or without the end of its name.
pub fn is_truncated(actual: &str, key: &str) -> bool {
    let actual = actual.to_ascii_lowercase();
    let ((actual_domain, actual_name), (domain, name)) = (split_key(&actual), split_key(key));
    let is_domain_part = |part: &str| {
        part.is_empty() || part == "k8s" || domain.split(['.', '-']).any(|expected_part| expected_part == part)
    };
    let lacks_domain = actual_domain.split(['.', '-']).all(is_domain_part)
        && (actual_name == name || actual_name.replace('_', "-") == name || actual_name == name.replace('-', ""));
    lacks_domain
        || (actual_domain == domain && !domain.is_empty() && actual_name.len() >= 4 && name.starts_with(actual_name))
}

fn split_key(key: &str) -> (&str, &str) {
    key.split_once('/').unwrap_or(("", key))
}

/// Short and numbered names differ by one character intentionally: `gpu` and `cpu`, `pool-1` and `pool-2`.
fn is_typo(actual: &str, expected: &str) -> bool {
    let max_distance = match expected.len() {
        0..=5 => 0,
        6..=11 => 1,
        _ => MAX_EDIT_DISTANCE,
    };
    let extract_digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    let has_letter_suffix = |text: &str| text.rsplit_once('-').is_some_and(|(_, last)| last.len() == 1);
    actual == expected
        || (actual.len().abs_diff(expected.len()) <= max_distance
            && osa_distance(actual, expected) <= max_distance
            && extract_digits(actual) == extract_digits(expected)
            && !has_letter_suffix(actual))
}

#[cfg(test)]
mod tests {
    use super::*;

    const MASTER: &str = "node-role.kubernetes.io/master";

    #[test]
    fn near_miss_distinguishes_typos_from_other_taints() {
        let is_near_miss = |actual: &&str| is_misspelled(actual, MASTER) || is_truncated(actual, MASTER);
        let typos = [
            "master",
            "Master",
            "kubernetes.io/master",
            "node-role.k8s.io/master",
            "node-role.kubernetes.io/mastr",
            "node-role.kubernetes.io.master",
        ];
        assert_eq!(typos.into_iter().filter(is_near_miss).collect::<Vec<_>>(), typos);
        let unrelated_keys =
            ["example.com/master", "node-role.kubernetes.io/tester", "node-role.kubernetes.io/master2", "dedicated"];
        assert_eq!(unrelated_keys.into_iter().find(is_near_miss), None);
        assert!(!is_misspelled("example.com/batch-pool-b", "example.com/batch-pool-a"));
    }
}
