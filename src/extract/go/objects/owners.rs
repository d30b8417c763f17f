//! Describes the owner and the dependent of each owner reference by their types and namespaces.

use crate::api::split_api_version;
use crate::extract::go::evaluator::types::{OBJECT_META, Type};
use crate::extract::go::evaluator::value::{Data, Entry, Origin, Symbol, Value};
use crate::extract::go::evaluator::{Evaluator, OwnerCall};

/// The evaluation steps that one link counts as. This bounds their number, since the rule compares them in pairs.
const LINK_STEPS: usize = 25;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ObjectType<'a> {
    pub group: Option<&'a str>,
    pub kind: &'a str,
    /// The type is imported from outside Kubernetes, so it is not the built-in kind of the same name.
    pub is_third_party: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Endpoint<'a> {
    pub object_type: Option<ObjectType<'a>>,
    /// Set if it is a constant.
    pub namespace: Option<&'a str>,
    /// The object comes from outside the evaluated code, so it may be in any namespace.
    pub is_input: bool,
    /// The literal, or the declared type.
    pub origin: Option<Origin<'a>>,
}

pub struct OwnerLink<'a> {
    /// The expression that creates the reference, unless it is copied from elsewhere.
    pub site: Option<Origin<'a>>,
    /// The expression that gives the reference to the dependent.
    pub location: Origin<'a>,
    pub owner: Endpoint<'a>,
    pub dependent: Endpoint<'a>,
    /// A function of controller-runtime sets the reference, and validates it.
    pub is_call: bool,
    /// A condition may exclude this dependent.
    pub is_guarded: bool,
    /// The reference is set in a function that the evaluated declaration calls.
    pub is_inlined: bool,
    pub is_returned: bool,
}

impl OwnerLink<'_> {
    pub fn has_unknown_type(&self) -> bool {
        self.site.is_some() && (self.owner.object_type.is_none() || self.dependent.object_type.is_none())
    }
}

pub fn link_call<'a>(evaluator: &Evaluator<'a>, call: &OwnerCall<'a>) -> Vec<OwnerLink<'a>> {
    let list_endpoints = |value: Value<'a>| {
        let objects = value.iter_alternatives().filter(|object| !object.is_zero());
        objects.map(|object| describe_object(evaluator, object)).collect::<Vec<_>>()
    };
    let (owners, dependents) = (list_endpoints(call.owner), list_endpoints(call.dependent));
    let create_link = |(owner, dependent): (&Endpoint<'a>, &Endpoint<'a>)| OwnerLink {
        site: Some(call.origin),
        location: call.location,
        owner: *owner,
        dependent: *dependent,
        is_call: true,
        is_guarded: call.is_guarded || owners.len() > 1 || dependents.len() > 1,
        is_inlined: call.is_inlined,
        is_returned: false,
    };
    owners
        .iter()
        .flat_map(|owner| dependents.iter().map(move |dependent| (owner, dependent)))
        .take_while(|_| evaluator.consume_steps(LINK_STEPS))
        .map(create_link)
        .collect()
}

/// Returns the links of `value`, which may be an object, its metadata or a lone reference.
pub fn link_references<'a>(evaluator: &Evaluator<'a>, value: Value<'a>, is_returned: bool) -> Vec<OwnerLink<'a>> {
    let find_entry = |parent: Value<'a>, key| evaluator.load(parent).as_record()?.find_entry(key).copied();
    let (entry, dependent) = match evaluator.get_type(value) {
        Type::Builtin("OwnerReference", _) => {
            (Some(Entry { key: "", key_origin: value.origin, value, is_guarded: false }), Endpoint::default())
        }
        Type::Builtin(OBJECT_META, _) => (find_entry(value, "OwnerReferences"), Endpoint::default()),
        _ => match find_entry(value, OBJECT_META).and_then(|metadata| find_entry(metadata.value, "OwnerReferences")) {
            Some(entry) => (Some(entry), describe_object(evaluator, value)),
            None => return Vec::new(),
        },
    };
    let Some(entry) = entry else { return Vec::new() };
    let lists = evaluator.load(entry.value).iter_alternatives();
    let items = lists.flat_map(|list| if let Data::List(items) = list.data { items.to_vec() } else { vec![list] });
    let references: Vec<_> = items.flat_map(Value::iter_alternatives).map(|it| evaluator.load(it)).collect();
    let create_link = |reference: &Value<'a>| {
        let site = reference.as_record().map(|_| reference.origin);
        OwnerLink {
            site,
            location: site.filter(|site| is_written_in(*site, entry.key_origin)).unwrap_or(entry.key_origin),
            owner: site.map(|_| describe_owner(evaluator, *reference)).unwrap_or_default(),
            dependent,
            is_call: false,
            is_guarded: entry.is_guarded,
            is_inlined: true,
            is_returned,
        }
    };
    let is_empty =
        |reference: &Value| reference.is_zero() || reference.as_record().is_some_and(|it| it.entries.is_empty());
    references
        .iter()
        .filter(|reference| !is_empty(reference) && evaluator.consume_steps(LINK_STEPS))
        .map(create_link)
        .collect()
}

/// Returns whether the reference at `site` is written within the value of the field or assignment at `key`.
fn is_written_in(site: Origin, key: Origin) -> bool {
    let between = key.source.text.get(key.span.end()..site.span.start()).filter(|_| site.source.is_same(key.source));
    between.is_some_and(|text| {
        text.matches(['{', '(']).count() > text.matches(['}', ')']).count() && !text.contains("\n}")
    })
}

fn describe_owner<'a>(evaluator: &Evaluator<'a>, reference: Value<'a>) -> Endpoint<'a> {
    let object = match evaluator.get_field(reference, "UID").data {
        Data::Unknown(Symbol { name: "UID", operands: [object], is_field: true, .. }) => {
            describe_object(evaluator, *object)
        }
        _ => Endpoint::default(),
    };
    let [kind, api_version] =
        ["Kind", "APIVersion"].map(|name| evaluator.get_field(reference, name).as_constant_text());
    let object_type = match (kind, api_version, object.object_type) {
        (Some(kind), None, Some(known)) if known.kind == kind => Some(known),
        (Some(kind), ..) => {
            Some(ObjectType { group: api_version.map(|it| split_api_version(it).0), kind, is_third_party: false })
        }
        (None, _, known) => known,
    };
    Endpoint { object_type, ..object }
}

fn describe_object<'a>(evaluator: &Evaluator<'a>, object: Value<'a>) -> Endpoint<'a> {
    let (object, object_type) = (evaluator.load(object), evaluator.get_type(object));
    let object_type = match object_type {
        Type::Kind(kind) => Some((Some(kind.group), kind.name, false)),
        _ if !evaluator.has_metadata(object_type) => None,
        Type::Declared(item) => Some((evaluator.get_package(item.source).find_api_group(), item.name(), true)),
        Type::External(import_path, name) => {
            Some((None, name, !import_path.is_empty() && !import_path.starts_with("k8s.io/")))
        }
        _ => None,
    };
    let namespace = evaluator.get_field(object, "Namespace");
    Endpoint {
        object_type: object_type.map(|(group, kind, is_third_party)| ObjectType { group, kind, is_third_party }),
        namespace: namespace.as_constant_text().filter(|text| !text.is_empty() && !namespace.is_default),
        is_input: matches!(object.data, Data::Unknown(_)),
        origin: Some(match object.data {
            Data::Unknown(Symbol { symbol_type: Type::Written(source, written), .. }) => {
                Origin { source, span: written.span }
            }
            _ => object.origin,
        }),
    }
}
