//! The parsed packages of a Go module. Each is loaded once per file set, when a name in it is first resolved.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use memchr::memmem;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::syntax::{self, Declaration, DeclarationKind, FileSyntax, Import};
use crate::path;
use crate::text::Span;
use crate::vfs::{File, FileSet, Language};

pub struct SourceFile {
    pub file: Arc<File>,
    pub text: String,
    pub syntax: FileSyntax,
}

/// A package-level declaration with its file.
#[derive(Clone, Copy)]
pub struct Item<'p> {
    pub source: &'p SourceFile,
    pub declaration: &'p Declaration,
}

/// The index of a file in its package, and of a declaration in that file.
type ItemIndex = (u32, u32);

pub struct Package {
    /// Sorted by path. Excludes tests, which are not deployed.
    pub files: Vec<SourceFile>,
    /// Keyed by [`hash_name`]. The value is `None` if files with different build constraints declare the name.
    items: FxHashMap<u64, Option<ItemIndex>>,
    /// Includes the methods of all types.
    items_by_name: OnceLock<FxHashMap<u64, Vec<ItemIndex>>>,
    referrers: OnceLock<FxHashMap<u64, Vec<ItemIndex>>>,
    api_group: OnceLock<Option<String>>,
}

/// Keeps the loaded packages alive for as long as values refer to them.
pub type PackageArena = typed_arena::Arena<Arc<Package>>;

/// Loads the packages that one check uses.
pub struct Loader<'a> {
    pub files: &'a FileSet,
    arena: &'a PackageArena,
    packages: RefCell<FxHashMap<String, &'a Package>>,
    /// Keyed by the importing directory and the import path.
    imports: RefCell<FxHashMap<(&'a str, &'a str), Option<&'a Package>>>,
}

#[derive(PartialEq, Eq, Hash)]
struct PackageKey(String);

#[derive(PartialEq, Eq, Hash)]
struct ModulesKey(String);

impl SourceFile {
    fn parse(file: &Arc<File>) -> Option<Self> {
        let text = file.text().ok()?.into_owned();
        Some(Self { file: file.clone(), syntax: syntax::parse_file(&text), text })
    }

    pub fn get_text(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    pub fn directory(&self) -> &str {
        path::parent(&self.file.path)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }

    pub fn iter_items(&self) -> impl Iterator<Item = Item<'_>> {
        self.syntax.declarations.iter().map(|declaration| Item { source: self, declaration })
    }

    pub fn find_import_path(&self, qualifier: &str) -> Option<&str> {
        find_import_path(&self.text, &self.syntax.imports, qualifier)
    }
}

impl<'p> Item<'p> {
    pub fn name(self) -> &'p str {
        self.source.get_text(self.declaration.name)
    }

    /// Returns the name of a method's receiver type, or `""` for any other declaration.
    pub fn receiver_name(self) -> &'p str {
        let DeclarationKind::Function(function) = &self.declaration.kind else { return "" };
        let name = function.receiver.as_ref().and_then(|receiver| receiver.field_type.find_name());
        name.map_or("", |name| self.source.get_text(name))
    }

    pub fn is_same(self, other: Item) -> bool {
        std::ptr::eq(self.declaration, other.declaration)
    }
}

impl Package {
    pub fn load(files: &FileSet, directory: &str) -> Arc<Self> {
        files.query(PackageKey(directory.to_owned()), || {
            Self::new(list_package_files(files, directory).filter_map(SourceFile::parse).collect())
        })
    }

    fn new(files: Vec<SourceFile>) -> Self {
        let mut items = FxHashMap::default();
        for (index, item) in iter_indexed_items(&files) {
            let entry = items.entry(hash_name(item.receiver_name(), item.name()));
            entry.and_modify(|duplicate| *duplicate = None).or_insert(Some(index));
        }
        Self { files, items, items_by_name: OnceLock::new(), referrers: OnceLock::new(), api_group: OnceLock::new() }
    }

    pub fn find_file(&self, path: &str) -> Option<&SourceFile> {
        self.files.binary_search_by_key(&path, |source| &source.file.path).ok().map(|index| &self.files[index])
    }

    /// Returns the method `name` of the type `receiver`, or the declaration of `name` if `receiver` is empty.
    pub fn find_item(&self, receiver: &str, name: &str) -> Option<Item<'_>> {
        let item = self.get_item((*self.items.get(&hash_name(receiver, name))?)?);
        (item.name() == name).then_some(item)
    }

    pub fn find_items_by_name(&self, name: &str) -> impl Iterator<Item = Item<'_>> + use<'_> {
        let items = self.items_by_name.get_or_init(|| self.index_words(|item| item.declaration.name));
        items.get(&hash_name("", name)).into_iter().flatten().map(|&index| self.get_item(index))
    }

    /// Yields the declarations whose text has the identifier `name`, whatever it resolves to.
    pub fn find_referrers(&self, name: &str) -> impl Iterator<Item = Item<'_>> + use<'_> {
        let skip_name = |item: Item| Span::new(item.declaration.name.end(), item.declaration.span.end());
        let referrers = self.referrers.get_or_init(|| self.index_words(skip_name));
        referrers.get(&hash_name("", name)).into_iter().flatten().map(|&index| self.get_item(index))
    }

    /// Returns the API group of the package's types, from the marker that CRD generators read.
    pub fn find_api_group(&self) -> Option<&str> {
        let find_marker = |source: &SourceFile| {
            const MARKER: &str = "+groupName=";
            let start = memmem::find(source.text.as_bytes(), MARKER.as_bytes())? + MARKER.len();
            Some(source.text[start..].lines().next()?.trim().to_owned())
        };
        self.api_group.get_or_init(|| self.files.iter().find_map(find_marker)).as_deref()
    }

    fn get_item(&self, (file_index, declaration_index): ItemIndex) -> Item<'_> {
        let source = &self.files[file_index as usize];
        Item { source, declaration: &source.syntax.declarations[declaration_index as usize] }
    }

    /// Indexes the declarations by the words in the part that `get_span` selects.
    fn index_words(&self, get_span: impl Fn(Item) -> Span) -> FxHashMap<u64, Vec<ItemIndex>> {
        let mut by_word: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (index, item) in iter_indexed_items(&self.files) {
            let bytes = item.source.get_text(get_span(item)).as_bytes();
            for word in bytes.split(|&byte| !syntax::is_word_byte(byte)).filter(|word| !word.is_empty()) {
                let indexes = by_word.entry(hash_name("", word)).or_default();
                indexes.extend((indexes.last() != Some(&index)).then_some(index));
            }
        }
        by_word
    }
}

impl<'a> Loader<'a> {
    pub fn new(files: &'a FileSet, arena: &'a PackageArena) -> Self {
        Self { files, arena, packages: RefCell::default(), imports: RefCell::default() }
    }

    pub fn load_package(&self, directory: &str) -> &'a Package {
        if let Some(package) = self.packages.borrow().get(directory) {
            return package;
        }
        let package = &**self.arena.alloc(Package::load(self.files, directory));
        self.packages.borrow_mut().insert(directory.to_owned(), package);
        package
    }

    /// Returns the package at `import_path`, if it is in a module that encloses `directory`.
    pub fn load_import(&self, directory: &'a str, import_path: &'a str) -> Option<&'a Package> {
        let load = || Some(self.load_package(&resolve_import(self.files, directory, import_path)?));
        *self.imports.borrow_mut().entry((directory, import_path)).or_insert_with(load)
    }

    /// Returns whether `import_path`, as imported from `directory`, is the package in `imported_directory`.
    pub fn is_import_of(&self, directory: &str, import_path: &str, imported_directory: &str) -> bool {
        resolve_import(self.files, directory, import_path).is_some_and(|resolved| resolved == imported_directory)
    }

    /// Returns the directories of the packages that were loaded so far.
    pub fn list_directories(&self) -> Vec<String> {
        self.packages.borrow().keys().cloned().collect()
    }
}

fn iter_indexed_items(files: &[SourceFile]) -> impl Iterator<Item = (ItemIndex, Item<'_>)> {
    files.iter().zip(0..).flat_map(|(source, file_index)| {
        (0..).zip(source.iter_items()).map(move |(index, item)| ((file_index, index), item))
    })
}

fn hash_name(receiver: &str, name: impl AsRef<[u8]>) -> u64 {
    FxBuildHasher.hash_one((receiver, name.as_ref()))
}

pub fn list_package_files<'f>(files: &'f FileSet, directory: &'f str) -> impl Iterator<Item = &'f Arc<File>> {
    files.files_under(directory).iter().filter(move |file| {
        file.language == Some(Language::Go) && path::parent(&file.path) == directory && !file.path.ends_with("_test.go")
    })
}

fn resolve_import(files: &FileSet, directory: &str, import_path: &str) -> Option<String> {
    let modules = files.query(ModulesKey(directory.to_owned()), || {
        let read_module = |root: &str| {
            let text = files.get(&path::join(root, "go.mod")?)?.text().ok()?;
            let name = text.lines().find_map(|line| line.strip_prefix("module")?.split_whitespace().next())?;
            Some((name.trim_matches('"').to_owned(), root.to_owned()))
        };
        path::ancestors(directory).chain([directory]).filter_map(read_module).collect::<Vec<_>>()
    });
    let enclosing = modules.iter().filter(|(name, _)| path::is_within(name, import_path));
    let (name, root) = enclosing.max_by_key(|(name, _)| name.len())?;
    path::join(root, path::strip_directory(name, import_path)?)
}

/// Returns the path of the import that `qualifier` names in `text`.
pub fn find_import_path<'t>(text: &'t str, imports: &[Import], qualifier: &str) -> Option<&'t str> {
    let is_match = |import: &&Import| match (import.alias, &text[import.path.range()]) {
        (Some(alias), _) => text[alias.range()] == *qualifier,
        (None, path) if path::file_name(path) == qualifier => true,
        // The name of the package omits a major version suffix.
        (None, path) => is_version(path::file_name(path)) && path::file_name(path::parent(path)) == qualifier,
    };
    imports.iter().find(is_match).map(|import| &text[import.path.range()])
}

/// Returns whether `name` is a version such as `v1` or `v2beta1`.
pub fn is_version(name: &str) -> bool {
    matches!(name.as_bytes(), [b'v', b'0'..=b'9', ..])
}
