//! Validation of ports, IP addresses and CIDR ranges.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::constraint::*;
use super::text::{is_digits, is_lower_or_digit, is_token};
use crate::diagnostics::message;
use crate::yaml::Node;

pub const PORT: Constraints = &[Between(1, 65535)];

pub const PORT_NAME: Constraints = &[Text(Format {
    name: "a port name (IANA_SVC_NAME)",
    help: "use up to 15 lowercase letters, digits and single `-` between them, with at least one letter; \
        write a port number without quotes",
    is_valid: |text| {
        text.len() <= 15
            && is_token(text, is_lower_or_digit, |byte| byte == b'-')
            && text.bytes().any(|byte| byte.is_ascii_lowercase())
            && !text.contains("--")
    },
})];

pub const PORT_OR_NAME: Constraints =
    &[Custom(|validator, port| validator.check(port, if port.as_str().is_some() { PORT_NAME } else { PORT }))];

pub const IP: Constraints = &[
    Text(Format {
        name: "an IP address",
        help: "write it like `192.0.2.7` or `2001:db8::7`",
        is_valid: |text| parse_ip(text).is_some(),
    }),
    Include(STRICT_IP),
];

pub const ROUTABLE_IP: Constraints = &[
    Text(Format {
        name: "a routable IP address",
        help: "write it like `192.0.2.7`; unspecified, loopback and link-local addresses are not allowed",
        is_valid: |text| parse_ip(text).is_some_and(is_routable),
    }),
    Include(STRICT_IP),
];

/// An IP address or CIDR range in canonical form.
pub const CANONICAL_IP: Constraints = &[Text(Format {
    name: "the canonical form of the address",
    help: "write it in lower case, without leading zeros, and with `::` for the longest run of zeros",
    is_valid: |text| {
        let address = text.split('/').next().unwrap_or(text);
        parse_ip(address).is_none_or(|ip| ip.to_string() == address)
    },
})];

pub const CIDR: Constraints = &[
    Text(Format {
        name: "a CIDR range",
        help: "write it like `192.0.2.0/24`, or `192.0.2.7/32` for one address",
        is_valid: |text| Cidr::parse(text).is_some(),
    }),
    IfEnabled(
        FeatureGate::StrictIPCIDRValidation,
        &[Text(Format {
            name: "a CIDR range without leading zeros, an IPv4-mapped address, or bits set beyond the prefix length",
            help: "write the network address, as in `192.0.2.0/24`, or use `192.0.2.7/32` for one address",
            is_valid: |text| !is_ambiguous_cidr(text),
        })],
    ),
];

const STRICT_IP: Constraints = &[IfEnabled(
    FeatureGate::StrictIPCIDRValidation,
    &[Text(Format {
        name: "an IP address that has no leading zeros and is not IPv4-mapped",
        help: "write it like `192.0.2.7`",
        is_valid: |text| !is_ambiguous_ip(text),
    })],
)];

/// Returns whether `text` is an IP address or a CIDR range that only `StrictIPCIDRValidation` rejects.
pub fn is_ambiguous_address(text: &str) -> bool {
    is_ambiguous_ip(text) || is_ambiguous_cidr(text)
}

fn is_ambiguous_ip(text: &str) -> bool {
    parse_ip(text).is_some_and(|ip| text.parse() != Ok(ip))
}

fn is_ambiguous_cidr(text: &str) -> bool {
    Cidr::parse(text).zip(text.split_once('/')).is_some_and(|(range, (address, prefix_length))| {
        range.has_host_bits() || is_ambiguous_ip(address) || (prefix_length.len() > 1 && prefix_length.starts_with('0'))
    })
}

/// Returns the protocol of `port`, defaulting to `TCP`.
pub fn get_protocol<'a>(port: &Node<'a>) -> Option<&'a str> {
    get_str_or(port.get("protocol"), "TCP")
}

/// Parses an IP address as the API server does, which allows leading zeros.
pub fn parse_ip(text: &str) -> Option<IpAddr> {
    if text.contains(':') {
        let ip: Ipv6Addr = text.parse().or_else(|_| strip_leading_zeros(text).parse()).ok()?;
        return Some(ip.to_canonical());
    }
    let mut parts = text.split('.');
    let mut next_octet = || parts.next().and_then(parse_decimal_u8);
    let ip = Ipv4Addr::new(next_octet()?, next_octet()?, next_octet()?, next_octet()?);
    parts.next().is_none().then_some(ip.into())
}

fn strip_leading_zeros(address: &str) -> String {
    let strip_zeros = |part: &str| {
        let zeros = part
            .bytes()
            .zip(part.bytes().skip(1))
            .take_while(|(digit, next)| *digit == b'0' && next.is_ascii_hexdigit());
        part[zeros.count()..].to_owned()
    };
    address.split_inclusive([':', '.']).map(strip_zeros).collect()
}

fn parse_decimal_u8(text: &str) -> Option<u8> {
    text.parse().ok().filter(|_| is_digits(text))
}

fn is_routable(ip: IpAddr) -> bool {
    let is_link_local = match ip {
        IpAddr::V4(ip) => ip.is_link_local() || matches!(ip.octets(), [224, 0, 0, _]),
        IpAddr::V6(ip) => ip.is_unicast_link_local() || ip.segments()[0] & 0xff0f == 0xff02,
    };
    !ip.is_unspecified() && !ip.is_loopback() && !is_link_local
}

#[derive(Clone, Copy)]
pub struct Cidr {
    pub is_ipv6: bool,
    /// The address bits, left-aligned.
    bits: u128,
    prefix_length: u32,
}

impl Cidr {
    pub fn parse(text: &str) -> Option<Self> {
        let (address, prefix_length) = text.split_once('/')?;
        let (mut is_ipv6, mut prefix_length) = (address.contains(':'), u32::from(parse_decimal_u8(prefix_length)?));
        let ip = parse_ip(address)?;
        // A range within `::ffff:0:0/96` is an IPv4 range.
        if is_ipv6 && ip.is_ipv4() && prefix_length >= 96 {
            (is_ipv6, prefix_length) = (false, prefix_length - 96);
        }
        let bits = match ip {
            IpAddr::V4(ip) if is_ipv6 => ip.to_ipv6_mapped().to_bits(),
            IpAddr::V4(ip) => u128::from(ip.to_bits()) << 96,
            IpAddr::V6(ip) => ip.to_bits(),
        };
        (prefix_length <= if is_ipv6 { 128 } else { 32 }).then_some(Self { is_ipv6, bits, prefix_length })
    }

    pub fn strictly_contains(self, other: Cidr) -> bool {
        self.is_ipv6 == other.is_ipv6
            && self.prefix_length < other.prefix_length
            && (self.bits ^ other.bits).leading_zeros() >= self.prefix_length
    }

    pub fn has_host_bits(self) -> bool {
        self.bits.unbounded_shl(self.prefix_length) != 0
    }
}

/// A list of IP addresses or CIDR ranges with at most one per IP family.
pub const DUAL_STACK: Constraints = &[
    ReportAs(Invalid, &[Size(0, 2)]),
    Custom(|validator, list| {
        if let [first, second] = list.items()
            && let (Some(first_address), Some(second_address)) = (first.as_str(), second.as_str())
            && first_address.contains(':') == second_address.contains(':')
        {
            validator
                .report_invalid(*second, message!("must not have the same IP family as {}", first))
                .help("list at most one IPv4 and one IPv6 value");
        }
    }),
];
