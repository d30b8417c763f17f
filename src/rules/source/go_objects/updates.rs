//! Compares the objects of each declaration with those that it builds at the base revision.

use rustc_hash::FxHashMap;

use super::Checker;
use crate::api::diff;
use crate::diagnostics::{Condition, ViolationSink};
use crate::extract::go::objects::{Analyzer, Item, Loader, Origin, PackageArena, Referrers, TypedObject};
use crate::path;
use crate::rules::ObjectContext;
use crate::rules::object::{api_validation, frozen_field};
use crate::text::{Span, find_line_range, placeholder};
use crate::vfs::Base;
use crate::yaml::{Arena, FieldPath};

/// The type, and the namespace and name with their placeholders.
type Identity<'a> = [&'a str; 4];

impl<'a> Checker<'_, 'a> {
    pub(super) fn compare_with_base(&mut self, analyzer: &Analyzer<'a>, builders: &[Item<'a>], base: &Base) {
        if !analyzer.loader.list_directories().iter().any(|directory| has_changed_source(base, directory)) {
            return;
        }
        let (arena, packages) = (Arena::new(), PackageArena::new());
        let base_analyzer = Analyzer { loader: &Loader::new(&base.file_set, &packages), arena: &arena };
        let package = analyzer.loader.load_package(self.source.directory());
        let base_package = base_analyzer.loader.load_package(self.source.directory());
        let (mut added, mut removed) = (Vec::new(), Vec::new());
        for item in builders {
            let objects = analyzer.evaluate(*item, Referrers::Comparing).objects;
            match base_package.find_item(item.receiver_name(), item.name()) {
                _ if objects.is_empty() => {}
                Some(old) => self.compare_objects(
                    &objects,
                    &base_analyzer.evaluate(old, Referrers::Comparing).objects,
                    &base_analyzer,
                ),
                None => added.extend(objects),
            }
        }
        // A declaration may have been renamed.
        let base_source = base_package.find_file(&self.source.file.path).filter(|_| !added.is_empty());
        for old in base_source.into_iter().flat_map(Analyzer::iter_builders) {
            if package.find_item(old.receiver_name(), old.name()).is_none() {
                removed.extend(base_analyzer.evaluate(old, Referrers::Comparing).objects);
            }
        }
        self.compare_objects(&added, &removed, &base_analyzer);
    }

    fn compare_objects(&mut self, objects: &[TypedObject<'a>], base_objects: &[TypedObject], base_analyzer: &Analyzer) {
        let (new_groups, old_groups) = (group_by_identity(objects), group_by_identity(base_objects));
        for (identity, new) in &new_groups {
            // The expression that computes a name may have been rewritten without changing its value.
            let mut removed =
                old_groups.iter().filter(|(old, _)| !new_groups.contains_key(*old) && is_similar(old, identity));
            let Some(old) =
                old_groups.get(identity).or_else(|| removed.next().filter(|_| removed.next().is_none()).map(|it| it.1))
            else {
                continue;
            };
            for (index, object) in new.iter().enumerate() {
                match old.get(index).filter(|_| old.len() == new.len()) {
                    _ if old.iter().any(|old| diff::is_identical(&old.root, &object.root)) => {}
                    Some(old) => self.check_update(object, old, base_analyzer),
                    None if old.iter().all(|old| !self.validate_update(object, old).is_empty()) => self.skip_check_at(
                        object.origin,
                        "several objects at the base may be the previous version of this one",
                    ),
                    None => {}
                }
            }
        }
    }

    /// Returns the violations and the skipped checks that result from the comparison.
    fn validate_update(&self, object: &TypedObject, old: &TypedObject) -> ViolationSink {
        let check = |context: &ObjectContext, sink: &mut ViolationSink| {
            api_validation::check_object(context, sink);
            frozen_field::check_object(context, sink);
        };
        let [on_create, on_update] = [None, Some(old.root)].map(|old| self.run_rule(object.root, old, check));
        let mut sink = ViolationSink::default();
        for skipped in on_update.skipped_checks() {
            if on_create.skipped_checks().iter().all(|other| other.span != skipped.span) {
                sink.skip_check(skipped.span, skipped.reason.clone());
            }
        }
        let violations =
            on_update.into_violations().into_iter().filter(|violation| violation.rule.compares_with_base());
        violations.for_each(|violation| _ = sink.push(violation));
        sink
    }

    fn check_update(&mut self, object: &TypedObject<'a>, old: &TypedObject, base_analyzer: &Analyzer) {
        let sink = self.validate_update(object, old);
        for skipped in sink.skipped_checks() {
            let mut origins = iter_enclosing_origins(object, skipped.span);
            let origin = origins.find(|origin| origin.source.is_same(self.source)).unwrap_or(object.origin);
            self.skip_check_at(origin, skipped.reason.clone());
        }
        for mut violation in sink.into_violations() {
            // A field can change by referring to another constant, which is then not the line to edit.
            let edited =
                iter_enclosing_origins(object, violation.span).take(2).find(|it| is_edited(*it, base_analyzer));
            let origin = edited.unwrap_or(object.locate(violation.span).origin);
            violation.condition(Condition::assume(
                "this assumes that the program updates the object that its previous version created",
            ));
            self.report_in_object(object, violation, origin);
        }
    }
}

fn has_changed_source(base: &Base, directory: &str) -> bool {
    let mut changed = base.changed.range(directory.to_owned()..).take_while(|file| file.starts_with(directory));
    changed.any(|file| path::parent(file) == directory && file.ends_with(".go") && !file.ends_with("_test.go"))
}

fn group_by_identity<'o, 'a>(objects: &'o [TypedObject<'a>]) -> FxHashMap<Identity<'a>, Vec<&'o TypedObject<'a>>> {
    let mut groups: FxHashMap<_, Vec<&TypedObject>> = FxHashMap::default();
    for object in objects.iter().filter(|object| may_be_updated(object)) {
        let [kind, namespace, name] = ["kind", "metadata.namespace", "metadata.name"]
            .map(|field| object.root.get_path(field).as_text().unwrap_or_default());
        let group = groups.entry([kind, object.fragment_type, namespace, name]).or_default();
        if group.iter().all(|other| !diff::is_identical(&other.root, &object.root)) {
            group.push(object);
        }
    }
    groups
}

/// A program creates a pod, or a Job for one of its inputs, once.
fn may_be_updated(object: &TypedObject) -> bool {
    let metadata = object.root.get("metadata");
    match object.root.get("kind").as_str() {
        Some("Pod") => false,
        Some("Job") => metadata.get("name").as_str().is_some(),
        _ => metadata.find_entry("generateName").is_none(),
    }
}

/// Returns whether two identities differ only in their placeholders.
fn is_similar(left: &Identity, right: &Identity) -> bool {
    left.iter().zip(right).all(|(left, right)| placeholder::iter_literals(left).eq(placeholder::iter_literals(right)))
}

/// Yields the source of the node at `span`, then of its key and of the keys of its ancestors.
fn iter_enclosing_origins<'a>(object: &TypedObject<'a>, span: Span) -> impl Iterator<Item = Origin<'a>> {
    let keys = FieldPath::from_span(&object.root, span).0.into_iter().rev().map(|segment| segment.node().key_span);
    [span].into_iter().chain(keys.filter(|key| !key.is_empty())).map(|span| object.locate(span).origin)
}

/// Returns whether the line of `origin` is absent from its file at the base revision.
fn is_edited(origin: Origin, base_analyzer: &Analyzer) -> bool {
    let line = origin.source.text[find_line_range(&origin.source.text, origin.span.start())].trim();
    base_analyzer.find_source(&origin.source.file.path).is_none_or(|old| old.text.lines().all(|it| it.trim() != line))
}
