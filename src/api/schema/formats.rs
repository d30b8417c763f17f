//! The string formats that the API server validates in custom resources. It ignores other formats, as does kubevet.

use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::{Arc, LazyLock};

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveTime, TimeDelta};

use super::{decode_base64, parse_time};
use crate::api::KubernetesVersion;
use crate::api::names::{
    is_dns_label, is_label_token, is_qualified_name, is_rfc1035_label, is_subdomain, mask_trailing_dash,
};
use crate::api::pattern::Pattern;
use crate::api::url::Url;

type Predicate = fn(&str) -> bool;

#[derive(Debug)]
pub struct Format {
    /// The format name without dashes, which the API server ignores.
    pub name: &'static str,
    /// Completes the help text "use ...".
    pub description: &'static str,
    pub is_valid: Predicate,
    /// The first Kubernetes version that validates this format.
    pub since: KubernetesVersion,
}

const fn new_format(name: &'static str, description: &'static str, is_valid: Predicate) -> Format {
    Format { name, description, is_valid, since: KubernetesVersion::OLDEST }
}

static FORMATS: &[Format] = &[
    new_format("bsonobjectid", "24 hexadecimal digits", |text| text.len() == 24 && is_hex(text)),
    new_format("byte", "base64", |text| {
        !text.is_empty() && !text.contains(['\n', '\r']) && decode_base64(text).is_some()
    }),
    new_format("cidr", "a CIDR, such as 10.0.0.0/8", is_cidr),
    new_format("creditcard", "a credit card number", |text| (13..=16).contains(&count_digits(text))),
    new_format("date", "a date, such as 2024-05-01", |text| parse_date(text).is_some()),
    new_format("datetime", "an RFC 3339 timestamp, such as 2024-05-01T12:00:00Z", |text| {
        parse_date_time(text).is_some()
    }),
    new_format("duration", "a duration, such as 1h30m", |text| parse_duration(text).is_some()),
    new_format("email", "an email address", is_email),
    new_format("hexcolor", "a color, such as #ff8800", is_hex_color),
    new_format("hostname", "a hostname", is_hostname),
    new_format("ipv4", "an IPv4 address", |text| text.contains('.') && get_address_bit_count(text).is_some()),
    new_format("ipv6", "an IPv6 address", |text| get_address_bit_count(text) == Some(128)),
    new_format("isbn", "an ISBN", |text| matches!(count_digits(text), 9 | 10 | 13)),
    new_format("isbn10", "an ISBN of 10 digits", |text| matches!(count_digits(text), 9 | 10)),
    new_format("isbn13", "an ISBN of 13 digits", |text| count_digits(text) == 13),
    Format { since: KubernetesVersion(35), ..new_format("k8slongname", "a DNS subdomain", is_subdomain) },
    Format { since: KubernetesVersion(35), ..new_format("k8sshortname", "a DNS label", is_dns_label) },
    new_format("mac", "a MAC address", is_mac),
    new_format("rgbcolor", "a color, such as rgb(255,128,0)", |text| text.starts_with("rgb(") && text.ends_with(')')),
    new_format("ssn", "a social security number", |text| count_digits(text) == 9),
    new_format("uri", "an absolute URL or path", Url::is_absolute),
    new_format("uuid", "a UUID", |text| parse_uuid_version(text).is_some()),
    new_format("uuid3", "a UUID of version 3", |text| parse_uuid_version(text) == Some('3')),
    new_format("uuid4", "a UUID of version 4", |text| parse_uuid_version(text) == Some('4')),
    new_format("uuid5", "a UUID of version 5", |text| parse_uuid_version(text) == Some('5')),
];

pub fn find_format(name: &str) -> Option<&'static Format> {
    FORMATS.iter().find(|format| format.name.chars().eq(name.chars().filter(|&character| character != '-')))
}

/// Returns the predicate for the format `name` of CEL's `format` library.
pub fn find_cel_format(name: &str) -> Option<Predicate> {
    Some(match name {
        "dns1123Label" => is_dns_label,
        "dns1123Subdomain" => is_subdomain,
        "dns1035Label" => is_rfc1035_label,
        "dns1123LabelPrefix" => |text| is_dns_label(&mask_trailing_dash(text)),
        "dns1123SubdomainPrefix" => |text| is_subdomain(&mask_trailing_dash(text)),
        "dns1035LabelPrefix" => |text| is_rfc1035_label(&mask_trailing_dash(text)),
        "qualifiedName" => is_qualified_name,
        "labelValue" => |text| text.is_empty() || is_label_token(text),
        "uri" | "uuid" | "byte" | "date" | "datetime" => find_format(name)?.is_valid,
        _ => return None,
    })
}

pub fn parse_date(text: &str) -> Option<DateTime<FixedOffset>> {
    let date: NaiveDate = text.parse().ok().filter(|_| text.len() == "2024-05-01".len())?;
    Some(date.and_time(NaiveTime::MIN).and_utc().fixed_offset())
}

pub fn parse_date_time(text: &str) -> Option<DateTime<FixedOffset>> {
    parse_time(&text.to_ascii_uppercase().replace(',', ".")).filter(|_| text.get(17..19) != Some("60"))
}

/// Parses a Go duration such as `1h30m`, or a looser form such as `3 days`. Ignores unrecognized surrounding text.
pub fn parse_duration(text: &str) -> Option<TimeDelta> {
    const SECOND: f64 = 1e9;
    const UNITS: [(&[&str], &str, f64); 8] = [
        (&["ns"], "nano", 1.0),
        (&["us", "µs", "μs"], "micro", 1e3),
        (&["ms"], "milli", 1e6),
        (&["s"], "sec", SECOND),
        (&["m"], "min", 60.0 * SECOND),
        (&["h", "hr"], "hour", 3600.0 * SECOND),
        (&["d"], "day", 86_400.0 * SECOND),
        (&["w", "wk"], "week", 604_800.0 * SECOND),
    ];
    static PART: LazyLock<Arc<Pattern>> = LazyLock::new(|| Pattern::intern(r"(\d+\.?\d*|\.\d+)\s*([A-Za-zµμ]+)"));
    let parts = PART.regex()?.captures_iter(text).filter_map(|part| {
        let unit = part[2].to_lowercase();
        let (.., nanoseconds) =
            UNITS.iter().find(|(short, long, _)| short.contains(&&*unit) || unit.starts_with(long))?;
        Some(part[1].parse::<f64>().ok()? * nanoseconds)
    });
    let total = parts.reduce(|sum, part| sum + part).or(matches!(text, "0" | "+0" | "-0").then_some(0.0))?;
    Some(TimeDelta::nanoseconds(if text.starts_with('-') { -total } else { total } as i64))
}

/// Counts the ASCII digits in `text`. The formats that use this do not verify checksums.
fn count_digits(text: &str) -> usize {
    text.bytes().filter(u8::is_ascii_digit).count()
}

/// Accepts almost any address that contains quotes, angle brackets or a comment.
fn is_email(text: &str) -> bool {
    let is_plain = || text.matches('@').count() == 1 && !text.trim().contains(' ');
    text.trim_matches('@').contains('@') && (text.contains(['"', '<', '(', ':']) || is_plain())
}

fn is_hex_color(text: &str) -> bool {
    let digits = text.strip_prefix('#').unwrap_or(text);
    matches!(digits.len(), 3 | 6) && is_hex(digits)
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// A name with dots must end in an alphabetic label. A name without dots may have a dash only as its second character.
fn is_hostname(text: &str) -> bool {
    let is_letter = |character: char| character.is_ascii_alphabetic() || !character.is_ascii();
    let is_word = |word: &str| {
        word.chars()
            .all(|character| is_letter(character) || character.is_ascii_digit() || "$+<=>^`|~".contains(character))
    };
    let is_label =
        |part: &str| (1..=63).contains(&part.len()) && !part.starts_with('-') && part.split('-').all(is_word);
    match text.rsplit_once('.') {
        None => is_label(text) && !text.chars().skip(2).any(|character| character == '-'),
        Some((parts, last)) => {
            text.len() <= 255
                && parts.split('.').all(|part| is_label(part) && !part.ends_with('-'))
                && (2..=63).contains(&last.len())
                && last.chars().all(is_letter)
        }
    }
}

/// Returns the bit length of the IP address `text`. Kubernetes still allows leading zeros in these formats.
fn get_address_bit_count(text: &str) -> Option<u32> {
    if text.contains(':') {
        return text.parse::<Ipv6Addr>().ok().map(|_| Ipv6Addr::BITS);
    }
    let is_octet = |part: &str| !part.starts_with('+') && part.parse::<u8>().is_ok();
    (text.split('.').count() == 4 && text.split('.').all(is_octet)).then_some(Ipv4Addr::BITS)
}

fn is_cidr(text: &str) -> bool {
    let lengths =
        text.split_once('/').and_then(|(address, length)| get_address_bit_count(address).zip(length.parse().ok()));
    lengths.is_some_and(|(max_length, length): (u32, u32)| length <= max_length)
}

fn is_mac(text: &str) -> bool {
    [(':', 2), ('-', 2), ('.', 4)].into_iter().any(|(separator, width)| {
        text.split(separator).all(|group| group.len() == width && is_hex(group))
            && [12, 16, 40].contains(&(text.split(separator).count() * width))
    })
}

/// Returns the version digit of the UUID `text`. Each of the four dashes is optional.
fn parse_uuid_version(text: &str) -> Option<char> {
    let match_hex_group = |rest: &'_ str, length| rest.get(..length).is_some_and(is_hex).then_some(length);
    let mut end = match_hex_group(text, 8)?;
    for length in [4, 4, 4, 12] {
        end += usize::from(text[end..].starts_with('-'));
        end += match_hex_group(&text[end..], length)?;
    }
    let digits: Vec<_> = text.chars().filter(|&character| character != '-').collect();
    // Versions 4 and 5 also require the RFC 4122 variant.
    let is_other_variant = matches!(digits[12], '4' | '5') && !"89abAB".contains(digits[16]);
    (end == text.len()).then_some(if is_other_variant { '0' } else { digits[12] })
}
