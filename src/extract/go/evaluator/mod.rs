//! An abstract interpreter that computes the API objects that one Go declaration builds.
//!
//! Parameters are unknown. Both sides of an unknown condition are run and their writes are joined, a loop over a known
//! list is unrolled, and calls of the module's builders are inlined. Everything else yields an unknown value. The
//! result is the values that escape, so a literal that is only looked up or compared is never part of it.

mod calls;
mod constants;
mod expressions;
mod library;
mod memory;
mod statements;
pub mod types;
pub mod value;

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::module::{Item, Loader, Package, SourceFile};
use super::syntax::{Declaration, DeclarationKind, Expression, Function};
use crate::text::Span;
use crate::yaml::Arena;
use types::Type;
use value::{Address, Closure, Data, Origin, Value};

/// The number of expressions and copied entries per declaration.
const MAX_STEPS: usize = 100_000;
/// A call that takes more steps is reverted, and its result is unknown.
const MAX_CALL_STEPS: usize = 10_000;
const MAX_VISIBLE_VARIABLES: usize = 1000;

/// Evaluates one declaration.
pub struct Evaluator<'a> {
    loader: &'a Loader<'a>,
    pub arena: &'a Arena,
    root: Item<'a>,
    /// The declarations that are inlined whatever their size and signature.
    targets: Vec<Item<'a>>,
    frame: Frame<'a>,
    /// The inlined functions, outermost first, each with the location of its call. Null for a package-level value.
    call_stack: Vec<(*const Function, Origin<'a>)>,
    cells: Vec<Value<'a>>,
    /// The cell and its previous value, for each write.
    journal: Vec<(usize, Value<'a>)>,
    /// The cells of the values that were unknown before a field was assigned. Other code can see them.
    external_cells: Vec<usize>,
    /// The cell of each package-level name.
    globals: FxHashMap<*const Declaration, Address<'a>>,
    uncalled_closures: Vec<&'a Closure<'a>>,
    record_count: usize,
    step_count: Cell<usize>,
    /// The value of `step_count` at which the current call is abandoned.
    step_limit: usize,
    read_depth: Cell<usize>,
    escapes: RefCell<Vec<Escape<'a>>>,
    pub owner_calls: Vec<OwnerCall<'a>>,
    /// The first of `targets` was inlined.
    pub has_reached_target: bool,
}

#[derive(Clone)]
struct Frame<'a> {
    source: &'a SourceFile,
    scope: Scope<'a>,
    /// The values of each `return` so far. A bare `return` has those of `named_results`.
    returns: Vec<Vec<Value<'a>>>,
    named_results: Vec<Address<'a>>,
    result_count: usize,
    /// The last result is an error.
    can_fail: bool,
    /// The length of the journal at the first `return`, and at the first `break` or `continue` of the current
    /// iteration. Later writes happen only if it was not taken.
    first_return: Option<usize>,
    first_jump: Option<usize>,
    /// Variables may have other values in later iterations, so no condition is decided.
    is_in_unknown_loop: bool,
    /// The code handles values of several origins: it is inlined, or iterates over a known list.
    is_generic: bool,
    /// Generic code has passed an unknown condition other than an error check.
    is_guarded: bool,
}

/// The innermost variable, which links to those declared before it.
type Scope<'a> = Option<&'a Binding<'a>>;

pub struct Binding<'a> {
    name: &'a str,
    address: Address<'a>,
    declared_type: Type<'a>,
    outer: Scope<'a>,
}

/// A value that leaves the evaluated code.
#[derive(Clone, Copy)]
pub struct Escape<'a> {
    pub value: Value<'a>,
    pub destination: Destination,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Destination {
    /// The code that uses the declaration.
    Referrer,
    /// A function that is not evaluated, or a value that other code can see.
    Unknown,
    /// A function such as `Create` or `Update`.
    ApiServer,
}

/// A call of controller-runtime's `SetControllerReference` or `SetOwnerReference`.
pub struct OwnerCall<'a> {
    pub origin: Origin<'a>,
    /// The call, or the call that leads to it if it is in another package than the evaluated declaration.
    pub location: Origin<'a>,
    pub owner: Value<'a>,
    pub dependent: Value<'a>,
    pub is_guarded: bool,
    pub is_inlined: bool,
}

impl<'a> Evaluator<'a> {
    /// Evaluates `root`, and inlines each of `targets` that it uses.
    pub fn evaluate_item(loader: &'a Loader<'a>, arena: &'a Arena, root: Item<'a>, targets: &[Item<'a>]) -> Self {
        let mut evaluator = Self {
            loader,
            arena,
            root,
            targets: targets.to_vec(),
            frame: Frame::new(root.source, None),
            call_stack: Vec::new(),
            cells: Vec::new(),
            journal: Vec::new(),
            external_cells: Vec::new(),
            globals: FxHashMap::default(),
            uncalled_closures: Vec::new(),
            record_count: 0,
            step_count: Cell::new(0),
            step_limit: MAX_STEPS,
            read_depth: Cell::new(0),
            escapes: RefCell::default(),
            owner_calls: Vec::new(),
            has_reached_target: false,
        };
        evaluator.run_root();
        evaluator
    }

    fn run_root(&mut self) {
        let Item { source, declaration } = self.root;
        let results = match &declaration.kind {
            DeclarationKind::Function(function) => {
                self.run_with_unknown_arguments(&Closure { function, source, scope: None })
            }
            DeclarationKind::Variable(_, Some(value)) => vec![self.evaluate(value)],
            _ => Vec::new(),
        };
        results.into_iter().for_each(|value| self.record_escape_to(value, Destination::Referrer));
        while let Some(closure) = self.uncalled_closures.pop() {
            self.run_optionally(|evaluator| {
                evaluator
                    .run_with_unknown_arguments(closure)
                    .into_iter()
                    .for_each(|value| evaluator.record_escape(value));
            });
        }
        self.external_cells.iter().for_each(|&cell| self.record_escape(self.cells[cell]));
    }

    pub fn take_escapes(&self) -> Vec<Escape<'a>> {
        self.escapes.take()
    }

    /// Returns whether the evaluation stopped early, so that later assignments are missing from its values.
    pub fn is_incomplete(&self) -> bool {
        self.step_count.get() > self.step_limit
    }

    /// Returns false if the limit is exceeded.
    pub fn consume_steps(&self, count: usize) -> bool {
        self.step_count.set(self.step_count.get() + count);
        !self.is_incomplete()
    }

    fn record_escape(&self, value: Value<'a>) {
        self.record_escape_to(value, Destination::Unknown);
    }

    fn record_escape_to(&self, value: Value<'a>, destination: Destination) {
        let value = self.load(value);
        if matches!(value.data, Data::Record(_) | Data::List(_) | Data::Choice(_)) {
            self.escapes.borrow_mut().push(Escape { value, destination });
        }
    }

    fn is_guarded(&self) -> bool {
        self.frame.is_guarded
    }

    pub fn get_package(&self, source: &'a SourceFile) -> &'a Package {
        self.loader.load_package(source.directory())
    }

    fn find_imported_package(&self, source: &'a SourceFile, import_path: &'a str) -> Option<&'a Package> {
        self.loader.load_import(source.directory(), import_path)
    }

    fn get_text(&self, span: Span) -> &'a str {
        self.frame.source.get_text(span)
    }

    fn get_origin(&self, span: Span) -> Origin<'a> {
        Origin { source: self.frame.source, span }
    }

    /// Returns `span`, or the call that leads to it if the current function is a helper in another package.
    fn locate_in_root_package(&self, span: Span) -> Origin<'a> {
        let mut origins = self.call_stack.iter().map(|(_, origin)| *origin).chain([self.get_origin(span)]).rev();
        origins
            .find(|origin| origin.source.directory() == self.root.source.directory())
            .unwrap_or(self.get_origin(span))
    }

    fn to_type(&self, expression: &'a Expression) -> Type<'a> {
        Type::Written(self.frame.source, expression)
    }

    fn find_binding(&self, name: &str) -> Option<&'a Binding<'a>> {
        let bindings = std::iter::successors(self.frame.scope, |binding| binding.outer);
        bindings.take(MAX_VISIBLE_VARIABLES).find(|binding| binding.name == name)
    }

    fn define_variable(&mut self, name: Span, value: Value<'a>, declared_type: Type<'a>) -> Address<'a> {
        let (name, address) = (self.get_text(name), self.allocate_cell(value));
        self.frame.scope = Some(self.arena.alloc(Binding { name, address, declared_type, outer: self.frame.scope }));
        address
    }
}

impl<'a> Frame<'a> {
    fn new(source: &'a SourceFile, scope: Scope<'a>) -> Self {
        let (returns, named_results) = (Vec::new(), Vec::new());
        Self {
            source,
            scope,
            returns,
            named_results,
            result_count: 0,
            can_fail: false,
            first_return: None,
            first_jump: None,
            is_in_unknown_loop: false,
            is_generic: false,
            is_guarded: false,
        }
    }
}
