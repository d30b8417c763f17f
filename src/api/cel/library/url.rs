//! Functions on URLs.

use std::collections::BTreeMap;

use super::{CallResult, invalid_format_error};
use crate::api::cel::{Activation, Value};
use crate::api::url::Url;

pub fn call_function<'a>(activation: &mut Activation<'a>, name: &str, arguments: &[Value<'a>]) -> CallResult<'a> {
    use Value::{Bool, Str};
    Ok(Some(match (name, arguments) {
        ("isURL", [Str(text)]) => Bool(Url::is_absolute(text)),
        ("url", &[Str(text)]) => {
            let url = Url::parse(text).filter(|_| Url::is_absolute(text));
            Value::Url(
                activation.arena.alloc(url.ok_or_else(|| invalid_format_error("an absolute URL or path", text))?),
            )
        }
        ("getScheme", [Value::Url(url)]) => activation.alloc_string(&url.scheme.to_ascii_lowercase()),
        ("getHost", [Value::Url(url)]) => Str(url.host),
        ("getHostname", [Value::Url(url)]) => Str(url.split_host_port().0),
        ("getPort", [Value::Url(url)]) => Str(url.split_host_port().1),
        ("getEscapedPath", [Value::Url(url)]) => activation.alloc_string(&url.escape_path()),
        ("getQuery", [Value::Url(url)]) => {
            let mut parameters: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for (key, value) in url::form_urlencoded::parse(url.query.as_bytes()) {
                parameters.entry(key).or_default().push(activation.alloc_string(&value));
            }
            let entries =
                parameters.iter().map(|(key, values)| (activation.alloc_string(key), activation.alloc_list(values)));
            Value::Map(activation.arena.alloc_slice_fill_iter(entries))
        }
        _ => return Ok(None),
    }))
}
