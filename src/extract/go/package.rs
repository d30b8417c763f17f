//! The tokens of the files of a Go package. Each is lexed when a searched name first occurs in it.

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use typed_arena::Arena;

use super::lexer::TokenStream;
use super::module::{self, Item};

/// The maximum number of other files that are searched for one name.
const MAX_LEXED_FILES: usize = 16;

pub struct Package<'p> {
    current_path: &'p str,
    current_file: &'p TokenStream<'p>,
    index: &'p module::Package,
    arena: &'p Arena<TokenStream<'p>>,
    lexed_files: RefCell<FxHashMap<&'p str, &'p TokenStream<'p>>>,
}

/// A range of tokens in a file.
#[derive(Clone)]
pub struct TokenRange<'p> {
    pub code: &'p TokenStream<'p>,
    pub tokens: Range<usize>,
}

impl<'p> Package<'p> {
    pub fn new(
        current_path: &'p str,
        current_file: &'p TokenStream<'p>,
        index: &'p module::Package,
        arena: &'p Arena<TokenStream<'p>>,
    ) -> Self {
        Self { current_path, current_file, index, arena, lexed_files: RefCell::default() }
    }

    /// Returns the file that is being checked.
    pub fn current_file(&self) -> &'p TokenStream<'p> {
        self.current_file
    }

    /// Yields the current file, and the others that use `name`.
    pub fn files_using(&'p self, name: &'p str) -> impl Iterator<Item = &'p TokenStream<'p>> {
        self.lex_files(self.index.find_referrers(name))
    }

    /// Yields the current file, and the others that declare `name` at package level or as a method.
    pub fn files_declaring(&'p self, name: &'p str) -> impl Iterator<Item = &'p TokenStream<'p>> {
        self.lex_files(self.index.find_items_by_name(name))
    }

    /// Returns the expression that initializes the variable or constant at `token_index`.
    pub fn find_initializer(&'p self, code: &'p TokenStream<'p>, token_index: usize) -> Option<TokenRange<'p>> {
        let name = code.text(token_index);
        let find_global =
            || self.files_declaring(name).find_map(|code| Some((code, code.find_global_declaration(name)?)));
        let (code, declaration) = code.find_local_declaration(token_index).map(|it| (code, it)).or_else(find_global)?;
        Some(TokenRange { code, tokens: declaration.initializer? })
    }

    fn lex_files(&'p self, items: impl Iterator<Item = Item<'p>>) -> impl Iterator<Item = &'p TokenStream<'p>> {
        let mut previous_path = "";
        let sources = items.map(|item| item.source).filter(move |source| {
            std::mem::replace(&mut previous_path, &source.file.path) != source.file.path
                && source.file.path != self.current_path
        });
        let siblings = sources.take(MAX_LEXED_FILES).map(|source| {
            let mut lexed_files = self.lexed_files.borrow_mut();
            *lexed_files.entry(&source.file.path).or_insert_with(|| self.arena.alloc(TokenStream::new(&source.text)))
        });
        [self.current_file].into_iter().chain(siblings)
    }
}
