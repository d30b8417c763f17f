//! Reads the typed API objects that Go code builds as manifests, and their owners as links between types.

mod collector;
mod converter;
mod fragments;
mod owners;
mod prefilter;

use memchr::memmem;

pub use super::evaluator::value::Origin;
pub use super::module::{Item, Loader, PackageArena, SourceFile};
pub use owners::{Endpoint, ObjectType, OwnerLink};
pub use prefilter::may_build_objects;

use super::evaluator::Evaluator;
use super::find_matching_files;
use super::syntax::DeclarationKind;
use crate::path;
use crate::text::Span;
use crate::yaml::{Arena, Node};
use prefilter::Prefilter;

/// The number of levels of referrers that are evaluated above a declaration.
const MAX_REFERRER_DEPTH: usize = 3;
/// The total number of referrers that are evaluated for one declaration.
const MAX_REFERRERS: usize = 32;

/// An object, or a part of one that is placed in an otherwise empty object.
pub struct TypedObject<'a> {
    /// Its spans are indexes into `locations`, since its values come from several files.
    pub root: Node<'a>,
    locations: Vec<Location<'a>>,
    /// The literal or the variable.
    pub origin: Origin<'a>,
    /// The Go type of a part, or `""` for an object.
    pub fragment_type: &'a str,
    /// The object holds only one value that a field of another object has under an unknown condition.
    pub is_alternative: bool,
    /// The code shows that the object is sent to the API server, or it has no other plausible use.
    pub is_applied: bool,
    /// The code that uses the declaration receives the object, and may change it.
    pub is_returned: bool,
}

#[derive(Clone, Copy)]
pub struct Location<'a> {
    pub origin: Origin<'a>,
    /// The value is the initial one of a package-level variable.
    pub is_default: bool,
}

/// What the evaluation of a declaration yields.
#[derive(Default)]
pub struct Observations<'a> {
    pub objects: Vec<TypedObject<'a>>,
    pub links: Vec<OwnerLink<'a>>,
    /// The keys of tolerations that are not constant.
    pub unknown_keys: Vec<Origin<'a>>,
    pub skip_reason: Option<(Span, &'static str)>,
}

/// Selects the referrers that are evaluated with a declaration, to supply its arguments and use its results.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Referrers {
    /// Those in the package, if an owner, a dependent or a toleration key is unknown without them.
    IfUndecided,
    /// Those in the whole module. The objects that they receive replace the returned ones.
    Replacing,
    /// The direct ones in the package, if an immutable field is unknown without them. Unknown values get
    /// descriptions, so that two revisions can be compared.
    Comparing,
}

pub struct Analyzer<'a> {
    pub loader: &'a Loader<'a>,
    pub arena: &'a Arena,
}

impl<'a> TypedObject<'a> {
    fn has_unknown_immutable_field(&self) -> bool {
        const FIELDS: [&str; 5] =
            ["parameters", "roleRef", "spec.selector.matchLabels", "spec.serviceName", "spec.volumeClaimTemplates"];
        let find_field = |field: &str| field.split('.').try_fold(&self.root, |node, key| node.find_entry(key));
        let is_selector_unknown = find_field("spec.selector").is_some_and(Node::is_unknown);
        is_selector_unknown || FIELDS.into_iter().filter_map(find_field).any(Node::has_placeholders)
    }

    /// Returns the source of the node or key that starts at `span`.
    pub fn locate(&self, span: Span) -> Location<'a> {
        self.locations.get(span.start()).copied().unwrap_or(Location { origin: self.origin, is_default: false })
    }
}

impl<'a> Observations<'a> {
    pub fn has_returned_values(&self) -> bool {
        self.objects.iter().any(|object| object.is_returned) || self.links.iter().any(|link| link.is_returned)
    }

    /// Retains what `item` contributes to.
    fn retain_related(&mut self, item: Item) {
        let contains =
            |origin: Origin| origin.source.is_same(item.source) && item.declaration.span.contains(origin.span);
        self.objects.retain(|object| object.locations.iter().any(|location| contains(location.origin)));
        self.links
            .retain(|link| link.site.into_iter().chain([link.location]).chain(link.dependent.origin).any(contains));
        self.unknown_keys.retain(|key| contains(*key));
    }
}

impl<'a> Analyzer<'a> {
    pub fn find_source(&self, file_path: &str) -> Option<&'a SourceFile> {
        self.loader.load_package(path::parent(file_path)).find_file(file_path)
    }

    /// Yields the declarations of `source` that may build an object.
    pub fn iter_builders(source: &'a SourceFile) -> impl Iterator<Item = Item<'a>> {
        let prefilter = Prefilter::new(&source.text, &source.syntax.imports);
        source.iter_items().filter(move |item| {
            matches!(item.declaration.kind, DeclarationKind::Function(_) | DeclarationKind::Variable(_, Some(_)))
                && prefilter.has_marker(source.get_text(item.declaration.span))
        })
    }

    pub fn evaluate(&self, item: Item<'a>, referrers: Referrers) -> Observations<'a> {
        if let DeclarationKind::Function(function) = &item.declaration.kind
            && let Err(error) = function.get_body(&item.source.text)
        {
            return Observations { skip_reason: Some((error.0, SYNTAX_ERROR_REASON)), ..Observations::default() };
        }
        self.evaluate_chain(item, &[], referrers, &mut { MAX_REFERRERS }).unwrap_or_default()
    }

    /// Evaluates `root`, which refers to the last of `chain`. Returns `None` if it does not reach the first.
    fn evaluate_chain(
        &self,
        root: Item<'a>,
        chain: &[Item<'a>],
        referrers: Referrers,
        remaining_count: &mut usize,
    ) -> Option<Observations<'a>> {
        let evaluator = Evaluator::evaluate_item(self.loader, self.arena, root, chain);
        if !chain.is_empty() && !evaluator.has_reached_target {
            return None;
        }
        let mut own = collector::collect_observations(&evaluator, referrers == Referrers::Comparing);
        if evaluator.is_incomplete() {
            let skip_reason = Some((root.declaration.name, "this Go declaration takes too many steps to evaluate"));
            return chain.is_empty().then(|| Observations { skip_reason, ..Observations::default() });
        }
        chain.first().into_iter().for_each(|&target| own.retain_related(target));
        let is_undecided = !own.unknown_keys.is_empty() || own.links.iter().any(OwnerLink::has_unknown_type);
        let needs_referrers = match referrers {
            Referrers::IfUndecided => is_undecided,
            Referrers::Replacing => is_undecided || own.has_returned_values(),
            Referrers::Comparing => {
                chain.is_empty() && own.objects.iter().any(TypedObject::has_unknown_immutable_field)
            }
        };
        if needs_referrers && chain.len() < MAX_REFERRER_DEPTH {
            self.add_referrers(&mut own, &[chain, &[root]].concat(), referrers, remaining_count);
        }
        Some(own)
    }

    /// Evaluates the referrers of the last of `chain`, and replaces the parts of `own` that they know better.
    fn add_referrers(
        &self,
        own: &mut Observations<'a>,
        chain: &[Item<'a>],
        referrers: Referrers,
        remaining_count: &mut usize,
    ) {
        let item = chain[chain.len() - 1];
        let mut candidates =
            self.find_referrers(item, referrers == Referrers::Replacing, *remaining_count + chain.len());
        candidates.retain(|candidate| chain.iter().all(|link| !link.is_same(*candidate)));
        let Some(count) = remaining_count.checked_sub(candidates.len()) else { return };
        *remaining_count = count;
        let results =
            Vec::from_iter(candidates.iter().map(|&it| self.evaluate_chain(it, chain, referrers, remaining_count)));
        if results.iter().any(Option::is_some) {
            own.unknown_keys.clear();
            own.links.retain(|link| !link.has_unknown_type());
        }
        // A referrer that does not call the declaration may pass it on as a function value.
        if referrers == Referrers::Replacing && !results.is_empty() && results.iter().all(Option::is_some) {
            own.objects.retain(|object| !object.is_returned);
            own.links.retain(|link| !link.is_returned);
        }
        for result in results.into_iter().flatten() {
            own.objects.extend(result.objects);
            own.links.extend(result.links);
            own.unknown_keys.extend(result.unknown_keys);
        }
    }

    /// Returns the declarations that mention `item`, and stops after more than `max_count`.
    fn find_referrers(&self, item: Item<'a>, is_module_wide: bool, max_count: usize) -> Vec<Item<'a>> {
        let mut directories = vec![item.source.directory().to_owned()];
        if is_module_wide && item.name().starts_with(char::is_uppercase) {
            let selector = format!(".{}", item.name());
            let files = find_matching_files(self.loader.files, |text| {
                memmem::find(text.as_bytes(), selector.as_bytes()).is_some()
            });
            directories.extend(files.iter().map(|file| path::parent(&file.path).to_owned()));
            directories.sort_unstable();
            directories.dedup();
        }
        let can_refer = |referrer: &Item<'a>| {
            let (source, directory) = (referrer.source, referrer.source.directory());
            let imports_item = || {
                let mut paths = source.syntax.imports.iter().map(|import| source.get_text(import.path));
                paths.any(|it| self.loader.is_import_of(directory, it, item.source.directory()))
            };
            !matches!(referrer.declaration.kind, DeclarationKind::Type(_))
                && !source.file.is_excluded
                && (directory == item.source.directory() || imports_item())
        };
        let packages = directories.iter().map(|directory| self.loader.load_package(directory));
        packages.flat_map(|package| package.find_referrers(item.name())).filter(can_refer).take(max_count + 1).collect()
    }
}

pub const SYNTAX_ERROR_REASON: &str = "this Go code does not parse, so its typed objects were not read";
