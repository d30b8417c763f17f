//! IP addresses and CIDRs. Kubernetes rejects zones, leading zeros and IPv4-mapped IPv6 addresses.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::{CallResult, invalid_format_error};
use crate::api::cel::{Activation, EvalError, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cidr {
    address: IpAddr,
    prefix_length: u8,
}

pub fn call_function<'a>(activation: &mut Activation<'a>, name: &str, arguments: &[Value<'a>]) -> CallResult<'a> {
    use Value::{Bool, Int, Ip, Str};
    Ok(Some(match (name, arguments) {
        ("isIP", [Str(text)]) => Bool(parse_ip(text).is_some()),
        ("isCIDR", [Str(text)]) => Bool(Cidr::parse(text).is_some()),
        ("ip", [Str(text)]) => Ip(require_ip(text)?),
        ("cidr", [Str(text)]) => Value::Cidr(require_cidr(text)?),
        ("ip.isCanonical", [Str(text)]) => Bool(require_ip(text)?.to_string() == *text),

        ("string", [Ip(address)]) => activation.alloc_string(&address.to_string()),
        ("family", [Ip(address)]) => Int(if address.is_ipv4() { 4 } else { 6 }),
        ("isUnspecified", [Ip(address)]) => Bool(address.is_unspecified()),
        ("isLoopback", [Ip(address)]) => Bool(address.is_loopback()),
        ("isLinkLocalUnicast", &[Ip(address)]) => Bool(is_link_local(address)),
        ("isLinkLocalMulticast", [Ip(IpAddr::V4(address))]) => Bool(matches!(address.octets(), [224, 0, 0, _])),
        ("isLinkLocalMulticast", [Ip(IpAddr::V6(address))]) => Bool(address.segments()[0] & 0xff0f == 0xff02),
        ("isGlobalUnicast", &[Ip(address)]) => {
            let is_local = address.is_unspecified() || address.is_loopback() || is_link_local(address);
            Bool(!(is_local || address.is_multicast() || address == Ipv4Addr::BROADCAST))
        }

        ("string", [Value::Cidr(range)]) => {
            activation.alloc_string(&format!("{}/{}", range.address, range.prefix_length))
        }
        ("ip", [Value::Cidr(range)]) => Ip(range.address),
        ("prefixLength", [Value::Cidr(range)]) => Int(range.prefix_length.into()),
        ("masked", [Value::Cidr(range)]) => Value::Cidr(Cidr { address: range.apply_mask(range.address), ..*range }),
        ("containsIP", &[Value::Cidr(range), Ip(address)]) => Bool(range.contains_address(address)),
        ("containsIP", [Value::Cidr(range), Str(text)]) => Bool(range.contains_address(require_ip(text)?)),
        ("containsCIDR", &[Value::Cidr(range), Value::Cidr(inner)]) => Bool(range.contains_cidr(inner)),
        ("containsCIDR", [Value::Cidr(range), Str(text)]) => Bool(range.contains_cidr(require_cidr(text)?)),
        _ => return Ok(None),
    }))
}

impl Cidr {
    fn parse(text: &str) -> Option<Self> {
        let (address, digits) = text.split_once('/')?;
        let (address, prefix_length) = (parse_ip(address)?, digits.parse().ok()?);
        let is_canonical = digits == "0" || !digits.starts_with(['0', '+']);
        (is_canonical && prefix_length <= if address.is_ipv4() { 32 } else { 128 })
            .then_some(Self { address, prefix_length })
    }

    fn apply_mask(self, address: IpAddr) -> IpAddr {
        let prefix_length = self.prefix_length.into();
        match address {
            IpAddr::V4(address) => (address & Ipv4Addr::from_bits(!u32::MAX.unbounded_shr(prefix_length))).into(),
            IpAddr::V6(address) => (address & Ipv6Addr::from_bits(!u128::MAX.unbounded_shr(prefix_length))).into(),
        }
    }

    fn contains_address(self, address: IpAddr) -> bool {
        self.apply_mask(address) == self.apply_mask(self.address)
    }

    fn contains_cidr(self, inner: Self) -> bool {
        self.prefix_length <= inner.prefix_length && self.contains_address(inner.address)
    }
}

fn parse_ip(text: &str) -> Option<IpAddr> {
    text.parse().ok().filter(|address: &IpAddr| address.to_canonical() == *address)
}

fn require_ip(text: &str) -> Result<IpAddr, EvalError> {
    parse_ip(text).ok_or_else(|| invalid_format_error("an IP address", text))
}

fn require_cidr(text: &str) -> Result<Cidr, EvalError> {
    Cidr::parse(text).ok_or_else(|| invalid_format_error("a CIDR", text))
}

fn is_link_local(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    }
}
