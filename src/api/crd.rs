//! Recognizes CustomResourceDefinitions, and derives them from the objects that an operator converts to CRDs.

use std::sync::LazyLock;

use bumpalo::collections::Vec as ArenaVec;

use super::Object;
use crate::packs::{self, CrdGenerator, GeneratedCrd};
use crate::yaml::{Arena, Node, Value};

pub const KIND: &str = "CustomResourceDefinition";

pub fn is_crd(object: &Object) -> bool {
    object.is_kind("apiextensions.k8s.io", KIND)
}

/// Returns the kinds whose objects define custom resources.
pub fn get_defining_kinds() -> &'static [&'static str] {
    static KINDS: LazyLock<Vec<&str>> =
        LazyLock::new(|| [KIND].into_iter().chain(iter_generators().map(|generator| &*generator.kind)).collect());
    &KINDS
}

/// Returns `object` if it is a CRD, and otherwise the CRDs that an operator generates from it.
pub fn iter_crds<'a>(object: Object<'a>, arena: &'a Arena) -> impl Iterator<Item = Object<'a>> {
    is_crd(&object).then_some(object).into_iter().chain(generate_crds(object, arena))
}

/// Returns the CRDs that an operator generates from `object`. Their nodes have the spans of their sources in `object`.
pub fn generate_crds<'a>(object: Object<'a>, arena: &'a Arena) -> impl Iterator<Item = Object<'a>> {
    let generator = iter_generators().find(|generator| object.is_kind(&generator.api_group, &generator.kind));
    generator.into_iter().flat_map(move |generator| {
        let scope = match object.spec().get("scope").as_str_or_empty() {
            Some("") => generator.default_scopes.get(object.version).map(String::as_str),
            scope => scope,
        };
        let is_generated =
            move |crd: &&GeneratedCrd| Some(&*crd.if_scope) == scope && object.spec().get(&crd.names).is_map();
        generator
            .crds
            .iter()
            .filter(is_generated)
            .filter_map(move |crd| CrdBuilder { generator, crd, arena }.build_crd(object))
    })
}

fn iter_generators() -> impl Iterator<Item = &'static CrdGenerator> {
    packs::load_packs().iter().flat_map(|pack| &pack.crd_generators)
}

struct CrdBuilder<'a> {
    generator: &'static CrdGenerator,
    crd: &'static GeneratedCrd,
    arena: &'a Arena,
}

impl<'a> CrdBuilder<'a> {
    fn build_crd(&self, source: Object<'a>) -> Option<Object<'a>> {
        let (root, spec) = (source.root, source.spec());
        let mut versions = spec.get("versions");
        if versions.is_list() {
            let items = versions.items().iter().map(|version| self.build_version(*version));
            versions.value = Value::List(self.arena.alloc_slice_fill_iter(items));
        }
        let spec_entries = [
            Node { key: "names", ..spec.get(&self.crd.names) },
            spec.synthesize_child("scope", Value::Str(&self.crd.scope)),
            versions,
        ];
        let annotations = root.synthesize_child("annotations", Value::Unknown(""));
        let entries = [
            root.synthesize_child("apiVersion", Value::Str("apiextensions.k8s.io/v1")),
            root.synthesize_child("kind", Value::Str(KIND)),
            self.build_map(source.metadata(), ["name"], [annotations]),
            self.build_map(spec, ["group", "conversion"], spec_entries),
        ];
        Object::from_node(self.build_map(root, [], entries))
    }

    fn build_version(&self, version: Node<'a>) -> Node<'a> {
        let (schema, subresources) = (version.get("schema"), version.get("subresources"));
        let entries = [
            Node { key: "storage", ..version.get(&self.generator.storage_flag) },
            self.build_map(
                subresources,
                ["scale"],
                [self.build_map(version.synthesize_child("status", Value::Null), [], [])],
            ),
            self.build_map(schema, [], [self.build_root_schema(schema.get("openAPIV3Schema"))]),
        ];
        self.build_map(
            version,
            ["name", "served", "deprecated", "deprecationWarning", "additionalPrinterColumns"],
            entries,
        )
    }

    fn build_root_schema(&self, root: Node<'a>) -> Node<'a> {
        if !root.is_map() {
            return root;
        }
        let properties = root.get("properties");
        let sections = self.generator.keywords.iter().map(|(name, keywords)| {
            let section = properties.get(name);
            let (declared, added) =
                (section.get("properties"), self.crd.added_fields.get(name).map_or(&[][..], Vec::as_slice));
            let kept = declared.all_entries().iter().filter(|field| !added.iter().any(|name| name == field.key));
            let added = added.iter().map(|name| declared.synthesize_child(name, Value::Unknown("")));
            self.build_object_schema(section, keywords, self.build_map(declared, [], kept.copied().chain(added)))
        });
        self.build_object_schema(root, &self.generator.root_keywords, self.build_map(properties, [], sections))
    }

    fn build_object_schema(&self, source: Node<'a>, keywords: &'static [String], properties: Node<'a>) -> Node<'a> {
        let entries = [source.synthesize_child("type", Value::Str("object")), properties];
        self.build_map(source, keywords.iter().map(String::as_str), entries)
    }

    /// Returns a map in place of `source`, with its entries for `copied_keys`, followed by `entries`.
    fn build_map(
        &self,
        source: Node<'a>,
        copied_keys: impl IntoIterator<Item = &'a str>,
        entries: impl IntoIterator<Item = Node<'a>>,
    ) -> Node<'a> {
        let entries =
            copied_keys.into_iter().map(|key| source.get(key)).chain(entries).filter(|entry| !entry.is_null());
        let entries = ArenaVec::from_iter_in(entries, self.arena).into_bump_slice();
        Node { value: Value::Map { entries, open: source.is_open() }, ..source }
    }
}
