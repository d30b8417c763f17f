//! Validation of ConfigMaps and Secrets. Messages must not include data values.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use crate::api::schema::decode_base64;
use crate::api::validation::create::constraint::*;
use crate::api::validation::create::text::DATA_KEY;
use crate::diagnostics::{code, message};
use crate::yaml::Node;

const DATA_KEYS: Constraints = &[Keys(DATA_KEY)];

pub const CONFIG_MAP: Constraints = &[
    Optional("data", DATA_KEYS),
    Optional("binaryData", DATA_KEYS),
    With(
        "binaryData",
        &[ReportAs(
            Invalid,
            &[Custom(|validator, map| {
                let entries = map.get("data").entries().chain(map.get("binaryData").entries());
                validator.check_unique(entries.map(|entry| (entry.key, key_to_node(entry))));
            })],
        )],
    ),
    Custom(|validator, map| check_data_size(validator, map.get("data"), map.get("binaryData"))),
];

pub const SECRET: Constraints = &[Optional("data", DATA_KEYS), Optional("stringData", DATA_KEYS), Custom(check_secret)];

fn check_data_size(validator: &mut Validator, plain: Node, encoded: Node) {
    const MAX_DATA_BYTES: usize = 1 << 20;
    let total_length = |map: Node<'_>| map.entries().filter_map(Node::as_str).map(str::len).sum::<usize>();
    if total_length(plain) + total_length(encoded) <= MAX_DATA_BYTES {
        return;
    }
    let effective_entries = encoded.entries().filter(|entry| plain.is_null() || plain.find_entry(entry.key).is_none());
    let size = total_length(plain)
        + effective_entries.filter_map(|entry| Some(decode_base64(entry.as_str()?)?.len())).sum::<usize>();
    if size > MAX_DATA_BYTES {
        let location = if plain.is_set() { plain } else { encoded };
        validator
            .report(location, ErrorType::TooLong, message!("has {} bytes, but the maximum is {}", size, MAX_DATA_BYTES))
            .help("split the data across several objects");
    }
}

fn check_secret(validator: &mut Validator, secret: Node) {
    let (encoded, plain, kind) = (secret.get("data"), secret.get("stringData"), secret.get("type"));
    check_data_size(validator, plain, encoded);
    let is_missing = |key| [plain, encoded].iter().all(|map| map.find_entry(key).is_none() && map.get(key).is_null());
    let get_content = |key| match plain.find_entry(key) {
        Some(value) => Some((*value, Cow::from(value.as_str_or_empty()?.as_bytes()))),
        None if plain.is_open() => None,
        None => {
            encoded.find_entry(key).and_then(|value| Some((*value, decode_base64(value.as_str_or_empty()?)?.into())))
        }
    };
    let mut require_any_key = |keys: &[&'static str]| {
        if keys.iter().all(|key| is_missing(key)) {
            validator
                .report_required(
                    kind,
                    message!("a Secret of type {} must have the key {}", code(kind), list_alternatives(keys)),
                )
                .reported_field("data")
                .constraint(keys[0])
                .help("add the key to `data` or `stringData`, or use the type `Opaque`");
        }
    };
    match kind.as_str().and_then(|kind| kind.strip_prefix("kubernetes.io/")) {
        Some("tls") => {
            require_any_key(&["tls.crt"]);
            require_any_key(&["tls.key"]);
        }
        Some("basic-auth") => require_any_key(&["username", "password"]),
        Some("ssh-auth") => {
            require_any_key(&["ssh-privatekey"]);
            if let Some((value, _)) = get_content("ssh-privatekey").filter(|(_, bytes)| bytes.is_empty()) {
                validator.report_required(key_to_node(&value), "must not be empty");
            }
        }
        Some(docker @ ("dockercfg" | "dockerconfigjson")) => {
            let key = if docker == "dockercfg" { ".dockercfg" } else { ".dockerconfigjson" };
            require_any_key(&[key]);
            if let Some((value, _)) = get_content(key).filter(|(_, bytes)| !is_json_object(bytes)) {
                validator
                    .report(key_to_node(&value), ErrorType::Invalid, "expected a JSON object")
                    .help("generate it with `kubectl create secret docker-registry --dry-run=client`");
            }
        }
        Some("service-account-token") => {
            const SERVICE_ACCOUNT_ANNOTATION: &str = "kubernetes.io/service-account.name";
            if is_zero(&secret.get_path("metadata.annotations").get(SERVICE_ACCOUNT_ANNOTATION)) {
                validator
                    .report_required(
                        kind,
                        message!(
                            "a service account token must have the annotation {}",
                            code(SERVICE_ACCOUNT_ANNOTATION)
                        ),
                    )
                    .reported_field("metadata.annotations");
            }
        }
        _ => {}
    }
}

fn is_json_object(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    text.trim_start().starts_with(['{', 'n']) && serde_json::from_str::<IgnoredAny>(&text).is_ok()
}
