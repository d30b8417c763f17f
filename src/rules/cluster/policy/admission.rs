//! Admission of one object: the policies that match it, and the values of their CEL variables.

use std::cell::OnceCell;

use super::admitted::AdmittedObject;

use super::lookup::NamespaceInfo;
use super::request::guess_plural;
use super::{ObjectLookup, Policy, Request};
use crate::api::selector::{self, all_true, any_true};
use crate::api::{Object, Scope};
use crate::diagnostics::{Rule, ViolationSink};
use crate::index::IndexedObject;
use crate::rules::ObjectContext;
use crate::rules::object::api_validation;
use crate::text::Span;
use crate::yaml::{Arena, Node, Value};

const UNKNOWN: Value = Value::Unknown("");

/// The admission state of one object. Values are computed on first use.
pub struct Admission<'a> {
    pub context: ObjectContext<'a>,
    pub arena: &'a Arena,
    lookup: &'a ObjectLookup,
    request: Request<'a>,
    object: OnceCell<AdmittedObject<'a>>,
    old_object: OnceCell<Option<AdmittedObject<'a>>>,
    namespace_info: OnceCell<Option<NamespaceInfo<'a>>>,
    is_decoded: OnceCell<bool>,
}

/// One evaluation of a policy, with one binding and one parameter object.
pub struct PolicyEvaluation<'c, 'a> {
    pub admission: &'c Admission<'a>,
    pub policy: &'a Policy,
    pub binding: Option<&'a IndexedObject>,
    pub parameters: Parameters,
    /// Whether the repository proves that the API server performs this evaluation.
    pub is_certain: bool,
}

pub enum Parameters {
    None,
    Found(IndexedObject),
    /// The parameters are not in the repository, but may exist in a cluster.
    Unknown,
}

impl<'a> Admission<'a> {
    pub fn new(context: &ObjectContext<'a>, lookup: &'a ObjectLookup, arena: &'a Arena) -> Self {
        let (Object { group, version, kind, .. }, catalog) = (context.object, context.catalog);
        let request = Request {
            group,
            version,
            resource: catalog.get_plural(group, kind).unwrap_or_else(|| arena.alloc_str(&guess_plural(kind))),
            name: context.object.name().as_str(),
            scope: catalog.get_scope(group, kind).or(context.object.namespace().is_set().then_some(Scope::Namespaced)),
            operation: if context.stored_object().is_some() { "UPDATE" } else { "CREATE" },
        };
        let (object, old_object, namespace_info, is_decoded) = Default::default();
        Self { context: *context, arena, lookup, request, object, old_object, namespace_info, is_decoded }
    }

    pub fn collect_evaluations(&self, policy: &'a Policy) -> Vec<PolicyEvaluation<'_, 'a>> {
        let is_matched = self.matches_constraints(policy.spec().get("matchConstraints"));
        if is_matched == Some(false) {
            return Vec::new();
        }
        let is_in_same_cluster = |binding: &IndexedObject| binding.may_share_cluster(self.context.path);
        let mut evaluations = Vec::new();
        for binding in policy.iter_bindings_or_none().filter(|binding| binding.is_none_or(is_in_same_cluster)) {
            let is_bound =
                binding.map_or(Some(true), |binding| self.matches_constraints(binding.spec().get("matchResources")));
            let parameter_sets =
                if is_bound == Some(false) { Vec::new() } else { self.resolve_parameters(policy, binding) };
            evaluations.extend(parameter_sets.into_iter().map(|(parameters, is_used)| {
                let is_certain = is_used && all_true([is_matched, is_bound]).is_some();
                PolicyEvaluation { admission: self, policy, binding, parameters, is_certain }
            }));
        }
        evaluations
    }

    /// Returns whether the object matches `constraints`, a `matchConstraints` or `matchResources` node.
    fn matches_constraints(&self, constraints: Node) -> Option<bool> {
        let rules_match = self.request.matches_constraints(constraints);
        if rules_match == Some(false) {
            return rules_match;
        }
        let get_labels = |admitted: AdmittedObject<'a>| admitted.root.get_path("metadata.labels");
        let object_matches = match constraints.get("objectSelector") {
            label_selector if label_selector.is_null() => Some(true),
            label_selector => any_true(
                self.old_object()
                    .into_iter()
                    .chain([self.object()])
                    .map(|admitted| selector::matches_selector(label_selector, get_labels(admitted))),
            ),
        };
        let namespace_matches = match constraints.get("namespaceSelector") {
            label_selector if label_selector.is_null() => Some(true),
            label_selector if self.context.object.is_kind("", "Namespace") => {
                selector::matches_selector(label_selector, get_labels(self.object()))
            }
            label_selector => self
                .namespace_info()
                .map_or(Some(true), |namespace_info| selector::matches_selector(label_selector, namespace_info.labels)),
        };
        all_true([rules_match, object_matches, namespace_matches])
    }

    /// Returns the parameters of each evaluation, and whether that evaluation is certain to occur.
    fn resolve_parameters(&self, policy: &Policy, binding: Option<&IndexedObject>) -> Vec<(Parameters, bool)> {
        let reference = binding.map(|binding| binding.spec().get("paramRef"));
        if policy.spec().get("paramKind").is_null() || reference.is_some_and(|reference| reference.is_null()) {
            return vec![(Parameters::None, true)];
        }
        let (Some(reference), Some((group, kind))) = (reference, policy.parameter_kind()) else {
            return vec![(Parameters::Unknown, true)];
        };
        let (explicit_namespace, path) = (reference.get("namespace"), self.context.path);
        let namespace =
            if explicit_namespace.is_null() { self.context.object.namespace() } else { explicit_namespace }.as_text();
        let candidates = self.lookup.get_objects(self.context.repository, group, kind);
        let mut names = match reference.get("selector") {
            label_selector if label_selector.is_null() => Vec::from_iter(reference.get("name").as_text()),
            _ => candidates.objects().iter().filter_map(|indexed| indexed.name().as_text()).collect(),
        };
        names.sort_unstable();
        names.dedup();
        let selected = names.into_iter().filter_map(|name| {
            let indexed = candidates.find_nearest(name, namespace, path)?;
            let is_selected = selector::matches_selector(reference.get("selector"), indexed.metadata().get("labels"));
            let is_certain = is_selected.is_some() && (namespace.is_some() || indexed.namespace().is_null());
            (is_selected != Some(false)).then(|| (Parameters::Found(indexed.clone()), is_certain))
        });
        let selected: Vec<_> = selected.collect();
        let is_required = reference.get("parameterNotFoundAction").as_str() == Some("Deny");
        if selected.is_empty() { vec![(Parameters::Unknown, is_required)] } else { selected }
    }

    pub fn object(&self) -> AdmittedObject<'a> {
        *self.object.get_or_init(|| {
            let submitted =
                self.apply_defaults(&self.context.object).with_applier_metadata(self.context.manifest.context.applier);
            if self.context.stored_object().is_some() { submitted.with_stored_metadata() } else { submitted }
        })
    }

    pub fn old_object(&self) -> Option<AdmittedObject<'a>> {
        *self.old_object.get_or_init(|| match self.context.base_object {
            Some(old) => Some(
                self.apply_defaults(&old)
                    .with_applier_metadata(self.context.manifest.context.applier)
                    .with_stored_metadata(),
            ),
            None => self.context.is_unchanged.then(|| self.object()),
        })
    }

    /// Returns true if the object matches its schema.
    pub fn is_decoded(&self) -> bool {
        *self.is_decoded.get_or_init(|| {
            let mut sink = ViolationSink::default();
            api_validation::check_object(&self.context, &mut sink);
            sink.violations().iter().all(|violation| violation.rule != Rule::Schema)
        })
    }

    pub fn apply_defaults(&self, object: &Object<'a>) -> AdmittedObject<'a> {
        AdmittedObject::new(object, &self.context, self.arena)
    }

    /// Returns `None` for a cluster-scoped object.
    pub fn namespace_info(&self) -> Option<&NamespaceInfo<'a>> {
        let find_namespace =
            || self.lookup.get_namespace_info(&self.context, self.context.object.namespace(), self.arena);
        self.namespace_info.get_or_init(|| (self.request.scope != Some(Scope::Cluster)).then(find_namespace)).as_ref()
    }

    /// Builds the value of `namespaceObject`.
    pub fn build_namespace_object(&self) -> Node<'a> {
        match self.namespace_info() {
            None => Node::NULL,
            Some(_) if self.request.scope.is_none() => Node::new(UNKNOWN, Span::NONE),
            Some(NamespaceInfo { definition: Some(namespace), .. })
                if let Some(object) = namespace.copy_into(self.arena) =>
            {
                self.apply_defaults(&object).with_stored_metadata().root
            }
            Some(NamespaceInfo { labels, .. }) => {
                let name = self.object().root.get_path("metadata.namespace").value;
                let metadata = self.build_map(&[("name", name), ("labels", labels.value)], true);
                Node::new(self.build_map(&[("metadata", metadata)], true), Span::NONE)
            }
        }
    }

    /// Builds the value of `request`. `userInfo`, `uid` and `options` are unknown.
    pub fn build_request(&self) -> Node<'a> {
        let Request { group, version, resource, operation, .. } = self.request;
        let build_type_reference = |key, name| {
            self.build_map(
                &[("group", Value::Str(group)), ("version", Value::Str(version)), (key, Value::Str(name))],
                false,
            )
        };
        let (kind, resource) =
            (build_type_reference("kind", self.context.object.kind), build_type_reference("resource", resource));
        let metadata = self.object().root.get("metadata");
        let entries = [
            ("kind", kind),
            ("requestKind", kind),
            ("resource", resource),
            ("requestResource", resource),
            ("name", metadata.get("name").value),
            ("operation", Value::Str(operation)),
            ("dryRun", Value::Bool(false)),
            ("options", UNKNOWN),
            ("uid", UNKNOWN),
            ("userInfo", UNKNOWN),
        ];
        let namespace = metadata.get(if self.context.object.is_kind("", "Namespace") { "name" } else { "namespace" });
        Node::new(self.build_map(&entries, false), Span::NONE)
            .with_entry(Node { key: "namespace", ..namespace }, self.arena)
    }

    fn build_map(&self, entries: &[(&'a str, Value<'a>)], open: bool) -> Value<'a> {
        let entries = entries.iter().map(|&(key, value)| Node { key, value, ..Node::NULL });
        Value::Map { entries: self.arena.alloc_slice_fill_iter(entries), open }
    }
}
