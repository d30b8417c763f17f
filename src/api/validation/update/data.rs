//! Update validation for Secrets and ConfigMaps.

use super::{Rejection, Update};
use crate::api::diff::Change;
use crate::diagnostics::message;
use crate::yaml::{FieldPath, Node, PathSegment};

const MARKED_IMMUTABLE: Rejection = Rejection::Forbidden("field is immutable when `immutable` is set");

pub fn check_secret(update: &mut Update) {
    update.require_immutable("type", "restore the old type, or give the Secret a new name");
    check_immutable_data(update, &["data"], "data");
}

pub fn check_config_map(update: &mut Update) {
    check_immutable_data(update, &["data", "binaryData"], "binaryData");
}

/// Checks the `fields` that `immutable: true` protects. `base64_field` is the one with base64 values.
fn check_immutable_data<'a>(update: &mut Update<'a>, fields: &[&'a str], base64_field: &'static str) {
    if update.base.root.get("immutable").as_bool() != Some(true) {
        return;
    }
    let find_change = |field: &&'a str| Some((*field, update.find_change(field)?));
    let Some((field, mut change)) = ["immutable"].iter().chain(fields).find_map(find_change) else {
        return reject_empty_map(update, base64_field, MARKED_IMMUTABLE);
    };
    if update.head.kind == "Secret" && field == "data" {
        change.is_secret = true;
        let string_data = update.head.root.get("stringData");
        if change.path.keys().nth(1).map_or(string_data.is_set(), |key| string_data.find_entry(key).is_some()) {
            change.path.0[0] = PathSegment::from_key("stringData");
        }
    }
    update
        .reject_change(&change, field, MARKED_IMMUTABLE)
        .help("put the new content in an object with a new name, and update the references to it");
}

/// Rejects an empty map in the immutable `field`: it is stored as nil, and for a few fields the API server's
/// comparison distinguishes the two.
pub fn reject_empty_map(update: &mut Update, field: &'static str, rejection: Rejection) {
    let node = update.head.root.get(field);
    if node.is_map() && node.children().is_empty() && update.get_before(field).is_null() {
        let change = Change::new(FieldPath::from_dotted(field), Node::NULL, node);
        update
            .reject_change(&change, field, rejection)
            .note("an empty map is stored as null, so the API server sees a change on each update")
            .help(message!("remove `{}`", field));
    }
}
