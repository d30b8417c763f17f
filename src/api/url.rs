//! URL parsing compatible with Go's `net/url`: no normalization, and different error cases from a browser's parser.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Url<'a> {
    pub scheme: &'a str,
    pub user: Option<&'a str>,
    /// Includes the port, and the brackets around an IPv6 address.
    pub host: &'a str,
    pub path: &'a str,
    pub query: &'a str,
    pub fragment: &'a str,
}

impl<'a> Url<'a> {
    /// Parses an absolute or relative URL reference.
    pub fn parse(text: &'a str) -> Option<Self> {
        let (text, fragment) = text.split_once('#').unwrap_or((text, ""));
        Self::parse_components(text, false).filter(|_| has_valid_escapes(fragment)).map(|url| Self { fragment, ..url })
    }

    /// Returns whether `text` is a valid HTTP request target: an absolute URL or an absolute path.
    pub fn is_absolute(text: &str) -> bool {
        text == "*" || Url::parse_components(text, true).is_some()
    }

    fn parse_components(text: &'a str, is_request: bool) -> Option<Self> {
        let is_scheme = |candidate: &str| {
            candidate.starts_with(|first: char| first.is_ascii_alphabetic())
                && contains_only(candidate, "+-.")
                && candidate.is_ascii()
        };
        let (scheme, rest) = text.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", text));
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let mut url = Self { scheme, path: rest, query, ..Self::default() };
        if text.contains(|character: char| character.is_ascii_control()) {
            return None;
        }
        if !rest.starts_with('/') {
            if !scheme.is_empty() {
                return Some(Self { path: "", ..url });
            }
            if is_request || rest.split('/').next()?.contains(':') {
                return None;
            }
        }
        let may_have_host = !scheme.is_empty() || !(is_request || rest.starts_with("///"));
        if let Some(rest) = rest.strip_prefix("//").filter(|_| may_have_host) {
            let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            (url.user, url.host) =
                authority.rsplit_once('@').map_or((None, authority), |(user, host)| (Some(user), host));
            url.path = path;
        }
        let is_user =
            |user: &str| user.is_ascii() && contains_only(user, "-._:~!$&'()*+,;=%@") && has_valid_escapes(user);
        (url.user.is_none_or(is_user) && url.has_valid_host() && has_valid_escapes(url.path)).then_some(url)
    }

    fn has_valid_host(&self) -> bool {
        let hostname_end = if self.host.starts_with('[') {
            self.host.rfind(']').map(|end| end + 1)
        } else {
            self.host.rfind(':').or(Some(self.host.len()))
        };
        let is_port = |rest: &str| rest.is_empty() || rest.strip_prefix(':').is_some_and(is_digits);
        // Only non-ASCII bytes and the `%` that starts an IPv6 zone may be percent-encoded.
        let is_escapable =
            |rest: &str| rest.starts_with("25") || !rest.starts_with(|digit| ('0'..='7').contains(&digit));
        hostname_end.is_some_and(|end| is_port(&self.host[end..]))
            && contains_only(self.host, "-._~!$&'()*+,;=:[]<>\"%")
            && has_valid_escapes(self.host)
            && self.host.split('%').skip(1).all(is_escapable)
    }

    pub fn split_host_port(&self) -> (&'a str, &'a str) {
        let (name, port) = self.host.rsplit_once(':').filter(|(_, port)| is_digits(port)).unwrap_or((self.host, ""));
        (name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name), port)
    }

    /// Returns the path unchanged if it is validly encoded, and re-encodes it otherwise.
    pub fn escape_path(&self) -> String {
        const UNESCAPED: &[u8] = b"-._~$&+,/:;=@";
        static ESCAPED: AsciiSet = {
            let (mut set, mut index) = (NON_ALPHANUMERIC.remove(b'/'), 0);
            while index < UNESCAPED.len() {
                set = set.remove(UNESCAPED[index]);
                index += 1;
            }
            set
        };
        if self.path.is_ascii() && contains_only(self.path, "-._~$&+,/:;=@!'()*[]%") {
            return self.path.to_owned();
        }
        percent_encode(&percent_decode_str(self.path).collect::<Vec<_>>(), &ESCAPED).to_string()
    }
}

/// Returns whether `text` contains only ASCII alphanumerics, non-ASCII characters and `allowed_symbols`.
fn contains_only(text: &str, allowed_symbols: &str) -> bool {
    text.chars().all(|character| {
        character.is_ascii_alphanumeric() || !character.is_ascii() || allowed_symbols.contains(character)
    })
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn has_valid_escapes(text: &str) -> bool {
    text.split('%').skip(1).all(|rest| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2)
}
