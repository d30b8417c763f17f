//! Reads and writes the cells that hold variables and pointed-to values, and joins the writes of branches.

use std::collections::BTreeMap;

use super::Evaluator;
use super::types::{INLINED_STRUCTS, OBJECT_META, Type};
use super::value::{Address, Data, Entry, MAX_VALUE_DEPTH, Origin, Record, Segment, Symbol, Value};
use crate::text::placeholder;

const MAX_ALTERNATIVES: usize = 16;
/// An alternative can point to the choice that has it.
const MAX_CHOICE_DEPTH: usize = 4;

/// The final values of the existing cells that one branch wrote.
pub type Writes<'a> = BTreeMap<usize, Value<'a>>;

/// A value to store, with the location of the assignment.
#[derive(Clone, Copy)]
struct Store<'a> {
    value: Value<'a>,
    origin: Origin<'a>,
    depth: usize,
}

impl<'a> Evaluator<'a> {
    pub(super) fn allocate_cell(&mut self, value: Value<'a>) -> Address<'a> {
        self.cells.push(value);
        Address { cell: self.cells.len() - 1, path: &[] }
    }

    pub(super) fn allocate_pointer(&mut self, value: Value<'a>) -> Value<'a> {
        value.with_data(Data::Pointer(self.allocate_cell(value)))
    }

    pub(super) fn create_record(&mut self, record_type: Type<'a>, entries: &[Entry<'a>]) -> Record<'a> {
        self.record_count += 1;
        let entries = self.arena.alloc_slice_copy(entries);
        Record { id: self.record_count, record_type, entries, rest: None, is_open: false, is_map: false }
    }

    pub(super) fn wrap_record(&self, record: Record<'a>) -> Data<'a> {
        self.consume_steps(record.entries.len() / 8);
        Data::Record(self.arena.alloc(record))
    }

    pub(super) fn wrap_list(&self, items: &[Value<'a>]) -> Data<'a> {
        self.consume_steps(items.len() / 4);
        Data::List(self.arena.alloc_slice_copy(items))
    }

    pub(super) fn create_symbol(&self, name: &'a str, operands: &[Value<'a>], symbol_type: Type<'a>) -> Data<'a> {
        let operands = self.arena.alloc_slice_copy(operands);
        Data::Unknown(self.arena.alloc(Symbol { name, operands, is_field: false, symbol_type }))
    }

    /// Follows pointers.
    pub fn load(&self, value: Value<'a>) -> Value<'a> {
        let mut value = value;
        for _ in 0..4 {
            let Data::Pointer(address) = value.data else { break };
            value = self.read(address);
        }
        value
    }

    pub(super) fn read(&self, address: Address<'a>) -> Value<'a> {
        if address.path.is_empty() {
            return self.cells[address.cell];
        }
        // A path can lead through a pointer that has this address.
        let depth = self.read_depth.replace(self.read_depth.get() + 1);
        let value = match depth < MAX_VALUE_DEPTH && self.consume_steps(1) {
            true => address.path.iter().fold(self.cells[address.cell], |parent, segment| self.select(parent, *segment)),
            false => self.cells[address.cell].with_data(self.create_symbol("", &[], Type::Unknown)),
        };
        self.read_depth.set(depth);
        value
    }

    pub fn get_field(&self, parent: Value<'a>, name: &'a str) -> Value<'a> {
        self.select(parent, Segment::Field(name))
    }

    /// Returns the field, map entry or list item of `parent` at `segment`.
    pub(super) fn select(&self, parent: Value<'a>, segment: Segment<'a>) -> Value<'a> {
        let parent = self.load(parent);
        match (parent.data, segment) {
            // The API server assigns the UID. Its symbol leads from an owner reference to the owner.
            (Data::Record(_), Segment::Field("UID")) if self.has_metadata(self.get_type(parent)) => {
                self.select_unknown(parent, segment)
            }
            (Data::Record(record), Segment::Field(key) | Segment::Key(key)) => match record.find_entry(key) {
                Some(entry) => self.inherit_openness(record, entry.value),
                None if let Some(embedded) = self.find_promoting_key(record, key) => {
                    let embedded = record.find_entry(embedded).map(|entry| self.inherit_openness(record, entry.value));
                    // Following a pointer here could recurse without end.
                    match embedded.filter(|embedded| !matches!(embedded.data, Data::Pointer(_))) {
                        Some(embedded) => self.select(embedded, segment),
                        None if embedded.is_some() => self.select_unknown(parent, segment),
                        None => self.select_absent(parent, record, segment),
                    }
                }
                None => self.select_absent(parent, record, segment),
            },
            (Data::Unknown(_), Segment::Field(OBJECT_META | "TypeMeta")) | (Data::Zero, _) => parent,
            (Data::List(items), Segment::Index(Some(index))) if index < items.len() => items[index],
            (Data::List([first, rest @ ..]), Segment::Index(_)) if rest.len() < MAX_ALTERNATIVES => {
                rest.iter().fold(*first, |joined, item| self.join_as_choice(joined, *item))
            }
            (Data::Choice(alternatives), _) if self.read_depth.get() < MAX_CHOICE_DEPTH && self.consume_steps(1) => {
                let depth = self.read_depth.replace(self.read_depth.get() + 1);
                let present = alternatives.iter().filter(|alternative| !alternative.is_zero());
                let joined = present.map(|it| self.select(*it, segment)).reduce(|left, right| self.join(left, right));
                self.read_depth.set(depth);
                joined.unwrap_or(parent)
            }
            _ => self.select_unknown(parent, segment),
        }
    }

    fn inherit_openness(&self, parent: &Record, value: Value<'a>) -> Value<'a> {
        match value.data {
            Data::Record(child) if parent.is_open => {
                value.with_data(self.wrap_record(Record { is_open: true, ..*child }))
            }
            _ => value,
        }
    }

    /// Returns the key of the embedded struct that has the field `name`.
    fn find_promoting_key(&self, record: &Record<'a>, name: &str) -> Option<&'a str> {
        if record.is_map {
            return None;
        }
        let has_field = |entry: &&Entry| {
            INLINED_STRUCTS.contains(&entry.key)
                && entry.value.as_record().is_some_and(|it| it.find_entry(name).is_some())
        };
        let find_declared = || self.find_embedding_field(self.resolve_type(record.record_type), name);
        record.entries.iter().find(has_field).map(|entry| entry.key).or_else(find_declared)
    }

    fn select_absent(&self, parent: Value<'a>, record: &Record<'a>, segment: Segment<'a>) -> Value<'a> {
        let may_be_present = match segment {
            Segment::Key(key) => {
                record.entries.iter().map(|entry| entry.key).chain([key]).any(placeholder::contains_placeholder)
            }
            _ => record
                .entries
                .iter()
                .any(|entry| INLINED_STRUCTS.contains(&entry.key) && entry.value.as_record().is_none()),
        };
        match record.rest {
            Some(rest) => self.select_unknown(rest, segment),
            None if record.is_open || may_be_present => {
                self.select_unknown(parent.with_data(self.create_symbol("", &[], record.record_type)), segment)
            }
            None => parent.with_data(Data::Zero),
        }
    }

    fn select_unknown(&self, parent: Value<'a>, segment: Segment<'a>) -> Value<'a> {
        let parent_type = match parent.data {
            Data::Unknown(symbol) => &symbol.symbol_type,
            _ => &Type::Unknown,
        };
        let (name, symbol_type) = match segment {
            Segment::Field(name) => (name, Type::Field(parent_type, name)),
            Segment::Key(key) => (key, Type::Element(parent_type)),
            Segment::Index(_) => ("item", Type::Element(parent_type)),
        };
        let symbol = Symbol { name, operands: self.arena.alloc([parent]), is_field: true, symbol_type };
        parent.with_data(Data::Unknown(self.arena.alloc(symbol)))
    }

    pub(super) fn extend_address(&self, address: Address<'a>, segment: Segment<'a>) -> Address<'a> {
        Address { path: self.arena.alloc_slice_copy(&[address.path, &[segment]].concat()), ..address }
    }

    /// Stores `value` at `address`. `origin` is the location of the assignment.
    pub(super) fn write(&mut self, address: Address<'a>, value: Value<'a>, origin: Origin<'a>) {
        self.write_path(address.cell, address.path, Store { value, origin, depth: 0 });
    }

    fn write_path(&mut self, cell: usize, path: &[Segment<'a>], store: Store<'a>) {
        let old = self.cells[cell];
        let new = self.update_value(old, Type::Unknown, path, store);
        if matches!((old.data, new.data), (Data::Unknown(_), Data::Record(_))) && !path.is_empty() {
            self.external_cells.push(cell);
        }
        self.set_cell(cell, new);
    }

    fn set_cell(&mut self, cell: usize, value: Value<'a>) {
        self.journal.push((cell, std::mem::replace(&mut self.cells[cell], value)));
    }

    /// Returns `old` with the value at `path` replaced. `static_type` is the type of `old`, in case it has none.
    fn update_value(
        &mut self,
        old: Value<'a>,
        static_type: Type<'a>,
        path: &[Segment<'a>],
        store: Store<'a>,
    ) -> Value<'a> {
        let store = Store { depth: store.depth + 1, ..store };
        let [segment, tail @ ..] = path else { return store.value };
        match (old.data, *segment) {
            _ if store.depth > MAX_VALUE_DEPTH || !self.consume_steps(1) => old,
            (Data::Pointer(address), _) => {
                self.write_path(address.cell, &[address.path, path].concat(), store);
                old
            }
            (Data::Choice(alternatives), _) => {
                let update =
                    |it: &Value<'a>| if it.is_zero() { *it } else { self.update_value(*it, static_type, path, store) };
                let updated: Vec<_> = alternatives.iter().map(update).collect();
                old.with_data(Data::Choice(self.arena.alloc_slice_copy(&updated)))
            }
            (Data::List(items), Segment::Index(index)) => {
                let index = index.filter(|&index| index < items.len());
                let items = items.iter().enumerate().map(|(position, &item)| match index {
                    Some(index) if index != position => item,
                    Some(_) => self.update_value(item, Type::Unknown, tail, store),
                    None => {
                        let updated = self.update_value(item, Type::Unknown, tail, store);
                        self.join(item, updated)
                    }
                });
                let items: Vec<_> = items.collect();
                old.with_data(self.wrap_list(&items))
            }
            (Data::Record(record), Segment::Field(_) | Segment::Key(_)) => {
                self.update_record(old, *record, path, store)
            }
            (Data::Zero | Data::Unknown(_), Segment::Field(_) | Segment::Key(_)) => {
                let (record_type, rest) = match (old.data, static_type) {
                    (Data::Unknown(symbol), Type::Unknown) => (symbol.symbol_type, Some(old)),
                    (Data::Unknown(_), _) => (static_type, Some(old)),
                    _ => (static_type, None),
                };
                let is_map = matches!(segment, Segment::Key(_));
                let record = Record { rest, is_map, ..self.create_record(record_type, &[]) };
                self.update_record(Value { origin: store.origin, ..old }, record, path, store)
            }
            _ => {
                self.record_escape(store.value);
                old
            }
        }
    }

    fn update_record(
        &mut self,
        old: Value<'a>,
        record: Record<'a>,
        path: &[Segment<'a>],
        store: Store<'a>,
    ) -> Value<'a> {
        let (Segment::Field(name) | Segment::Key(name)) = path[0] else { return old };
        let (key, tail) = match record.find_entry(name).map_or_else(|| self.find_promoting_key(&record, name), |_| None)
        {
            Some(embedded) => (embedded, path),
            None => (name, &path[1..]),
        };
        let existing = record.find_entry(key);
        let segment = if record.is_map { Segment::Key(key) } else { Segment::Field(key) };
        let child = existing.map_or_else(|| self.select_absent(old, &record, segment), |entry| entry.value);
        let child_type =
            if record.is_map { Type::Unknown } else { Type::Field(self.arena.alloc(record.record_type), key) };
        let value = self.update_value(child, child_type, tail, store);
        let key_origin = existing.filter(|_| !tail.is_empty()).map_or(store.origin, |entry| entry.key_origin);
        let entry = Entry { key, key_origin, value, is_guarded: self.is_guarded() };
        let mut entries = record.entries.to_vec();
        match entries.iter_mut().find(|entry| entry.key == key) {
            Some(existing) => *existing = entry,
            None => entries.push(entry),
        }
        old.with_data(self.wrap_record(Record { entries: self.arena.alloc_slice_copy(&entries), ..record }))
    }

    /// Runs `run`, then reverts its writes and returns them for [`Self::merge_branches`].
    pub(super) fn run_branch<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> (T, Writes<'a>) {
        let (journal_length, cell_count, scope) = (self.journal.len(), self.cells.len(), self.frame.scope);
        let (result, mut writes) = (run(self), Writes::new());
        for (cell, old) in self.journal.drain(journal_length..).rev().filter(|(cell, _)| *cell < cell_count) {
            writes.entry(cell).or_insert(std::mem::replace(&mut self.cells[cell], old));
        }
        self.frame.scope = scope;
        for mark in [&mut self.frame.first_return, &mut self.frame.first_jump].into_iter().flatten() {
            *mark = journal_length.min(*mark);
        }
        (result, writes)
    }

    /// Makes the writes after `journal_length` optional, for the first `cell_count` cells.
    pub(super) fn weaken_writes(&mut self, journal_length: usize, cell_count: usize) {
        let writes = self.journal[journal_length..].iter().rev().filter(|(cell, _)| *cell < cell_count);
        let old_values: Writes = writes.copied().collect();
        self.merge_branches(&[old_values, Writes::new()]);
    }

    /// Sets each cell to the join of its values after `branches`, of which exactly one runs.
    pub(super) fn merge_branches(&mut self, branches: &[Writes<'a>]) {
        let cells: BTreeMap<_, _> = branches.iter().flatten().map(|(&cell, _)| (cell, self.cells[cell])).collect();
        for (cell, old) in cells {
            let values = branches.iter().map(|writes| writes.get(&cell).copied().unwrap_or(old));
            let joined = values.reduce(|left, right| self.join(left, right));
            self.set_cell(cell, joined.unwrap_or(old));
        }
    }

    /// Runs `run` as code that may or may not be executed.
    pub(super) fn run_optionally(&mut self, run: impl FnOnce(&mut Self)) {
        let ((), writes) = self.run_branch(run);
        self.merge_branches(&[Writes::new(), writes]);
    }

    /// Returns a value that stands for both `left` and `right`.
    pub(super) fn join(&self, left: Value<'a>, right: Value<'a>) -> Value<'a> {
        let to_original = |value: Value<'a>, updated: &Record<'a>| {
            let is_original = updated.rest.is_some_and(|rest| rest.is_identical(value));
            is_original.then_some(Record { entries: &[], ..*updated })
        };
        match (left.data, right.data) {
            _ if left.is_identical(right) => left,
            _ if !self.consume_steps(1) => self.join_as_choice(left, right),
            (Data::Record(first), Data::Record(second))
                if first.id == second.id || first.rest.zip(second.rest).is_some_and(|(a, b)| a.is_identical(b)) =>
            {
                self.join_records(left, first, second)
            }
            (Data::Record(first), _) if let Some(second) = to_original(right, first) => {
                self.join_records(left, first, &second)
            }
            (_, Data::Record(second)) if let Some(first) = to_original(left, second) => {
                self.join_records(right, &first, second)
            }
            (Data::List(first), Data::List(second)) => self.join_lists(left, first, second),
            (Data::List(items), Data::Zero) => self.join_lists(left, items, &[]),
            (Data::Zero, Data::List(items)) => self.join_lists(right, &[], items),
            _ => self.join_as_choice(left, right),
        }
    }

    fn join_records(&self, value: Value<'a>, first: &Record<'a>, second: &Record<'a>) -> Value<'a> {
        let added = second.entries.iter().filter(|entry| first.find_entry(entry.key).is_none());
        let entries = first.entries.iter().chain(added).map(|entry| {
            let [left, right] = [first, second].map(|record| record.find_entry(entry.key));
            // An entry that only one branch updates retains the unknown value that the update started from.
            let absent = entry.value.as_record().and_then(|child| child.rest).unwrap_or_else(|| match first.rest {
                Some(rest) => self.select_unknown(rest, Segment::Field(entry.key)),
                None => entry.value.with_data(Data::Zero),
            });
            let [left_value, right_value] = [left, right].map(|entry| entry.map_or(absent, |entry| entry.value));
            let is_guarded = left.iter().chain(&right).any(|entry| entry.is_guarded);
            Entry { value: self.join(left_value, right_value), is_guarded, ..*entry }
        });
        let entries = self.arena.alloc_slice_copy(&entries.collect::<Vec<_>>());
        value.with_data(self.wrap_record(Record { entries, is_open: first.is_open || second.is_open, ..*first }))
    }

    /// Joins the items that both lists start with, and makes the others optional.
    fn join_lists(&self, value: Value<'a>, first: &[Value<'a>], second: &[Value<'a>]) -> Value<'a> {
        let is_same_item = |(left, right): &(&Value<'a>, &Value<'a>)| left.origin.is_same(right.origin);
        let common = first.iter().zip(second).take_while(is_same_item);
        let mut items: Vec<_> = common.map(|(left, right)| self.join(*left, *right)).collect();
        let optional = first[items.len()..].iter().chain(&second[items.len()..]);
        items.extend(optional.map(|item| self.join_as_choice(*item, item.with_data(Data::Zero))));
        value.with_data(self.wrap_list(&items))
    }

    pub(super) fn join_as_choice(&self, left: Value<'a>, right: Value<'a>) -> Value<'a> {
        let mut alternatives: Vec<_> = left.iter_alternatives().collect();
        let is_new = |new: &Value<'a>| left.iter_alternatives().all(|old| !old.is_identical(*new));
        alternatives.extend(right.iter_alternatives().filter(is_new));
        let value = if left.is_zero() { right } else { left };
        match alternatives[..] {
            [only] => only,
            _ if alternatives.len() > MAX_ALTERNATIVES => {
                alternatives.iter().for_each(|alternative| self.record_escape(*alternative));
                value.with_data(self.create_symbol("", &[], Type::Unknown))
            }
            _ => value.with_data(Data::Choice(self.arena.alloc_slice_copy(&alternatives))),
        }
    }
}

/// Returns whether each of `items` up to `index` stands for exactly one item.
pub fn is_index_exact(items: &[Value], index: usize) -> bool {
    items.get(..=index).is_some_and(|prefix| prefix.iter().all(|item| is_single_item(*item)))
}

pub fn is_single_item(item: Value) -> bool {
    !matches!(item.data, Data::Unknown(_) | Data::Choice(_))
}
