//! Repository paths: relative to the root, separated by `/`, and `""` for the root itself.
//!
//! A byte that is not valid UTF-8 is represented by the private-use character `ESCAPE_BASE + byte`, so that the path
//! converts back without loss.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::Path;

const ESCAPE_BASE: u32 = 0x10FE00;

/// The first byte of the UTF-8 form of every escape.
const ESCAPE_LEAD_BYTE: u8 = 0xF4;

pub fn parent(path: &str) -> &str {
    &path[..find_last_slash(path).unwrap_or(0)]
}

pub fn file_name(path: &str) -> &str {
    &path[find_last_slash(path).map_or(0, |index| index + 1)..]
}

/// Uses a plain loop, which is several times faster than `rfind` on strings this short.
fn find_last_slash(path: &str) -> Option<usize> {
    path.bytes().rposition(|byte| byte == b'/')
}

/// Returns true if an ancestor directory of `path` has one of `names`.
pub fn has_ancestor_named(names: &[&str], path: &str) -> bool {
    ancestors(path).any(|directory| names.contains(&file_name(directory)))
}

/// Returns true if a component of `path`, or a word in one, equals one of `words` ignoring case.
pub fn has_word(words: &[&str], path: &str) -> bool {
    path.split(['/', '-', '_', '.']).any(|word| words.iter().any(|expected| word.eq_ignore_ascii_case(expected)))
}

/// Yields the ancestor directories of `path`, from the nearest to the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::successors(Some(parent(path)), |directory| (!directory.is_empty()).then(|| parent(directory)))
}

/// Returns `path` relative to `directory`, if it is that directory or is under it.
pub fn strip_directory<'p>(directory: &str, path: &'p str) -> Option<&'p str> {
    if directory.is_empty() {
        return Some(path);
    }
    let rest = path.strip_prefix(directory)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

pub fn is_within(directory: &str, path: &str) -> bool {
    strip_directory(directory, path).is_some()
}

/// Returns true if `path` or one of its ancestors is in `directories`.
pub fn is_within_any(directories: &BTreeSet<String>, path: &str) -> bool {
    !directories.is_empty() && ancestors(path).chain([path]).any(|path| directories.contains(path))
}

/// Returns the items under `directory`, at any depth. `items` is sorted by `get_path`.
pub fn slice_under<'i, T>(directory: &str, items: &'i [T], get_path: impl Fn(&T) -> &str) -> &'i [T] {
    if directory.is_empty() {
        return items;
    }
    let prefix = format!("{directory}/");
    let tail = &items[items.partition_point(|item| get_path(item) < prefix.as_str())..];
    &tail[..tail.partition_point(|item| get_path(item).starts_with(&prefix))]
}

/// Resolves `relative` against `directory`. Returns `None` if it is absolute or escapes the root.
pub fn join(directory: &str, relative: &str) -> Option<String> {
    if relative.starts_with('/') || relative.contains('\\') || Path::new(relative).has_root() {
        return None;
    }
    let mut components = Vec::new();
    for component in directory.split('/').chain(relative.split('/')) {
        match component {
            "" | "." => {}
            ".." => drop(components.pop()?),
            _ => components.push(component),
        }
    }
    Some(components.join("/"))
}

/// Returns the number of leading components that `left` and `right` share.
pub fn common_prefix_depth(left: &str, right: &str) -> usize {
    split_components(left).zip(split_components(right)).take_while(|(a, b)| a == b).count()
}

/// Returns the relative path from `directory` to `path`.
pub fn make_relative(directory: &str, path: &str) -> String {
    let common_depth = common_prefix_depth(directory, path);
    split_components(directory)
        .skip(common_depth)
        .map(|_| "..")
        .chain(split_components(path).skip(common_depth))
        .collect::<Vec<_>>()
        .join("/")
}

/// Returns the `clusters/<name>` directory that contains `path`, or `""` if there is none.
pub fn find_cluster_directory(path: &str) -> &str {
    if !path.contains("clusters/") {
        return "";
    }
    ancestors(path).filter(|directory| file_name(parent(directory)) == "clusters").last().unwrap_or_default()
}

/// Converts a native path to a `/`-separated string.
pub fn from_native(path: &Path) -> String {
    let text = from_bytes(path.as_os_str().as_encoded_bytes().to_vec());
    if cfg!(windows) { text.replace('\\', "/") } else { text }
}

/// The inverse of [`from_native`].
pub fn to_native(path: &str) -> Cow<'_, Path> {
    #[cfg(unix)]
    if let Cow::Owned(bytes) = to_bytes(path) {
        use std::os::unix::ffi::OsStringExt;
        return Cow::Owned(std::ffi::OsString::from_vec(bytes).into());
    }
    Cow::Borrowed(Path::new(path))
}

/// Decodes `bytes` as UTF-8, and escapes each invalid byte.
pub fn from_bytes(bytes: Vec<u8>) -> String {
    let bytes = match String::from_utf8(bytes) {
        Ok(text) if !may_contain_escape(&text) => return text,
        Ok(text) => text.into_bytes(),
        Err(error) => error.into_bytes(),
    };
    let escape = |byte: &u8| char::from_u32(ESCAPE_BASE + u32::from(*byte));
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match unescape(character) {
                Some(_) => text.extend(character.to_string().as_bytes().iter().filter_map(escape)),
                None => text.push(character),
            }
        }
        text.extend(chunk.invalid().iter().filter_map(escape));
    }
    text
}

/// The inverse of [`from_bytes`].
pub fn to_bytes(path: &str) -> Cow<'_, [u8]> {
    if !may_contain_escape(path) {
        return Cow::Borrowed(path.as_bytes());
    }
    let encode = |character: char| unescape(character).map_or_else(|| character.to_string().into(), |byte| vec![byte]);
    path.chars().flat_map(encode).collect()
}

/// Replaces the bytes of `path` that are not valid UTF-8 with U+FFFD.
pub fn to_display(path: &str) -> String {
    String::from_utf8_lossy(&to_bytes(path)).into_owned()
}

fn may_contain_escape(text: &str) -> bool {
    text.as_bytes().contains(&ESCAPE_LEAD_BYTE)
}

/// ASCII is never escaped, so a path from a manifest cannot conceal `/` or `..`.
fn unescape(character: char) -> Option<u8> {
    u8::try_from(u32::from(character).checked_sub(ESCAPE_BASE)?).ok().filter(|byte| !byte.is_ascii())
}

fn split_components(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|component| !component.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn join_rejects_paths_outside_root() {
        assert_eq!(join("apps/prod", "../base/./web.yaml").as_deref(), Some("apps/base/web.yaml"));
        assert_eq!(join("apps", "../../etc"), None);
        assert_eq!(join("apps", "/etc"), None);
    }

    #[test]
    fn bytes_round_trip() {
        for bytes in [&b"caf\xE9/web.yaml"[..], "café".as_bytes(), "\u{10FEE9}\u{10FE2F}".as_bytes(), b"\xF4\x8F"] {
            assert_eq!(to_bytes(&from_bytes(bytes.to_vec())), bytes);
        }
    }

    #[test]
    fn directories_match_whole_components() {
        assert!(is_within("", "apps/web.yaml") && is_within("apps", "apps"));
        assert!(!is_within("app", "apps/web.yaml"));
        assert_eq!(make_relative("apps/prod", "apps/base/web.yaml"), "../base/web.yaml");
        assert_eq!(ancestors("a/b/c").collect::<Vec<_>>(), ["a/b", "a", ""]);
    }
}
