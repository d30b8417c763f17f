//! Resolves calls, and inlines the functions of the module that can build or modify an object.

use super::types::Type;
use super::value::{Closure, Data, Record, Symbol, Value};
use super::{Destination, Evaluator, Frame, MAX_CALL_STEPS, MAX_STEPS};
use crate::extract::go::module::Item;
use crate::extract::go::syntax::{Call, DeclarationKind, Expression, ExpressionKind, Field, Function, Operator};
use crate::text::Span;

const MAX_INLINING_DEPTH: usize = 8;

/// The first words of the names of functions that read, compare, log or delete their arguments.
const INSPECTING_VERBS: [&str; 32] = [
    "Compare",
    "Contains",
    "Debug",
    "Deep",
    "Delete",
    "Diff",
    "Equal",
    "Error",
    "Errorf",
    "Event",
    "Eventf",
    "Find",
    "For",
    "Get",
    "Has",
    "Index",
    "Info",
    "Infof",
    "Is",
    "Key",
    "KObj",
    "List",
    "Match",
    "Matches",
    "Object",
    "Owns",
    "Remove",
    "Sprintf",
    "Tolerates",
    "Wait",
    "Watch",
    "Watches",
];
/// The first words of the names of functions that send an object to the API server.
const APPLYING_VERBS: [&str; 3] = ["Apply", "Create", "Update"];

/// A call with its evaluated operands.
pub struct Invocation<'a> {
    pub span: Span,
    pub name: &'a str,
    /// The import path of a qualified function.
    pub package: Option<&'a str>,
    pub receiver: Option<Value<'a>>,
    pub arguments: Vec<Value<'a>>,
    pub call: &'a Call,
}

impl<'a> Evaluator<'a> {
    /// Returns exactly `result_count` values.
    pub(super) fn evaluate_call(&mut self, span: Span, call: &'a Call, result_count: usize) -> Vec<Value<'a>> {
        let callee = match &call.callee.kind {
            ExpressionKind::Index(generic_function, _) => generic_function,
            _ => &call.callee,
        };
        let name = self.get_text(callee.find_name().unwrap_or_default());
        let mut invocation = Invocation { span, name, package: None, receiver: None, arguments: Vec::new(), call };
        let (mut item, mut closure) = (None, None);
        match &callee.kind {
            ExpressionKind::Selector(operand, _) if let Some(import_path) = self.find_qualifier(operand) => {
                invocation.package = Some(import_path);
                item = self.find_imported_package(self.frame.source, import_path).and_then(|it| it.find_item("", name));
            }
            ExpressionKind::Selector(operand, _) => {
                let address = self.evaluate_pointee_address(operand);
                let receiver = self.create_value(operand.span, Data::Pointer(address));
                invocation.receiver = Some(receiver);
                item = self
                    .find_method(self.get_type(receiver), name)
                    .or_else(|| self.find_method_by_type_name(receiver, name));
            }
            ExpressionKind::Name if self.find_binding(name).is_none() => {
                item = self.get_package(self.frame.source).find_item("", name);
            }
            _ => closure = Some(self.evaluate(callee)),
        }
        let type_argument_count = usize::from(matches!(name, "make" | "new") && invocation.receiver.is_none());
        invocation.arguments = call.arguments.iter().skip(type_argument_count).map(|it| self.evaluate(it)).collect();
        let mut results = match (item, closure.map(|closure| closure.data)) {
            (_, Some(Data::Closure(closure))) if self.can_inline(closure.function) => {
                self.inline_call(closure, &invocation)
            }
            (Some(item), _) => self.call_item(item, &invocation),
            _ => match self.call_library(&invocation) {
                Some(result) => vec![result],
                None => self.call_unknown(&invocation, &[]),
            },
        };
        results.resize_with(result_count, || self.create_unknown(span, Type::Unknown));
        results
    }

    /// Finds a method of a parameter whose type is declared more than once, or in a file that does not parse.
    fn find_method_by_type_name(&self, receiver: Value<'a>, name: &str) -> Option<Item<'a>> {
        let Data::Unknown(Symbol { symbol_type: Type::Written(source, written), .. }) = self.load(receiver).data else {
            return None;
        };
        self.get_package(source).find_item(source.get_text(written.span).trim_start_matches('*'), name)
    }

    fn call_item(&mut self, item: Item<'a>, invocation: &Invocation<'a>) -> Vec<Value<'a>> {
        let function = match (&item.declaration.kind, &invocation.arguments[..]) {
            (DeclarationKind::Function(function), _) => function,
            (DeclarationKind::Type(_), [converted]) => return vec![*converted],
            _ => return self.call_unknown(invocation, &[]),
        };
        if invocation.name.starts_with("DeepCopy")
            && let Some(copy) = self.call_library(invocation)
        {
            return vec![copy];
        }
        let is_target = self.targets.iter().any(|target| target.is_same(item));
        let is_relevant = || {
            invocation.receiver.iter().chain(&invocation.arguments).any(|value| self.is_built_here(*value))
                || is_builder(item, function)
        };
        if self.can_inline(function)
            && (is_target || (self.step_count.get() < MAX_STEPS / 2 && is_relevant()))
            && !function.body_span.is_empty()
            && function.get_body(&item.source.text).is_ok()
        {
            self.has_reached_target |= self.targets.first().is_some_and(|target| target.is_same(item));
            let closure = Closure { function, source: item.source, scope: None };
            let max_steps = if is_target { MAX_STEPS } else { MAX_CALL_STEPS };
            if let Some(results) = self.run_within(max_steps, |evaluator| evaluator.inline_call(&closure, invocation)) {
                return results;
            }
        }
        let result_types = Field::flatten(&function.results).map(|(_, it)| Type::Written(item.source, &it.field_type));
        self.call_unknown(invocation, &result_types.collect::<Vec<_>>())
    }

    /// Runs `run`, or reverts its effects and returns `None` if it takes more than `max_steps`.
    fn run_within<T>(&mut self, max_steps: usize, run: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let (outer_limit, journal_length) = (self.step_limit, self.journal.len());
        let (escape_count, call_count, external_count) =
            (self.escapes.get_mut().len(), self.owner_calls.len(), self.external_cells.len());
        self.step_limit = outer_limit.min(self.step_count.get() + max_steps);
        let result = Some(run(self)).filter(|_| !self.is_incomplete());
        self.step_limit = outer_limit;
        if result.is_none() {
            self.journal.drain(journal_length..).rev().for_each(|(cell, old)| self.cells[cell] = old);
            self.escapes.get_mut().truncate(escape_count);
            self.owner_calls.truncate(call_count);
            self.external_cells.truncate(external_count);
        }
        result
    }

    fn can_inline(&self, function: &Function) -> bool {
        self.call_stack.len() < MAX_INLINING_DEPTH && self.call_stack.iter().all(|(it, _)| !std::ptr::eq(*it, function))
    }

    fn is_built_here(&self, value: Value<'a>) -> bool {
        self.load(value).iter_alternatives().any(|alternative| match self.load(alternative).data {
            Data::Record(record) => {
                record.rest.is_none() || record.is_map || self.has_metadata(self.get_type(alternative))
            }
            Data::List(items) => items.iter().any(|item| self.load(*item).as_record().is_some()),
            data => matches!(data, Data::Closure(_)),
        })
    }

    fn inline_call(&mut self, closure: &Closure<'a>, invocation: &Invocation<'a>) -> Vec<Value<'a>> {
        let (function, mut arguments) = (closure.function, invocation.arguments.clone());
        if function.is_variadic && !invocation.call.is_spread {
            let fixed_count = (Field::flatten(&function.parameters).count() - 1).min(arguments.len());
            let variadic = self.wrap_list(&arguments.split_off(fixed_count));
            arguments.push(self.create_value(invocation.span, variadic));
        }
        if let Some((field, receiver)) = function.receiver.as_ref().zip(invocation.receiver) {
            arguments.insert(0, if is_pointer(&field.field_type) { receiver } else { self.load(receiver) });
        }
        self.call_stack.push((function, self.get_origin(invocation.span)));
        let frame =
            Frame { is_generic: true, is_guarded: self.frame.is_guarded, ..Frame::new(closure.source, closure.scope) };
        let results = self.run_function(function, frame, &arguments);
        self.call_stack.pop();
        let result_types =
            Field::flatten(&function.results).map(|(_, it)| Type::Written(closure.source, &it.field_type));
        let type_result = |(index, result_type)| match results.get(index).copied() {
            Some(Value { data: Data::Zero, .. }) | None if self.has_metadata(self.resolve_type(result_type)) => {
                self.create_unknown(invocation.span, result_type)
            }
            Some(result) => self.narrow_type(result, result_type),
            None => self.create_unknown(invocation.span, result_type),
        };
        result_types.enumerate().map(type_result).collect()
    }

    pub(super) fn run_with_unknown_arguments(&mut self, closure: &Closure<'a>) -> Vec<Value<'a>> {
        let frame = Frame { is_guarded: self.frame.is_guarded, ..Frame::new(closure.source, closure.scope) };
        self.run_function(closure.function, frame, &[])
    }

    /// Returns the joined results of `function`. The parameters for which `arguments` has no value are unknown.
    fn run_function(&mut self, function: &'a Function, frame: Frame<'a>, arguments: &[Value<'a>]) -> Vec<Value<'a>> {
        self.uncalled_closures.retain(|closure| !std::ptr::eq(closure.function, function));
        let (caller, cell_count) = (std::mem::replace(&mut self.frame, frame), self.cells.len());
        self.frame.can_fail =
            function.results.last().is_some_and(|last| self.get_text(last.field_type.span) == "error");
        let parameters = Field::flatten(function.receiver.as_slice()).chain(Field::flatten(&function.parameters));
        for (index, (name, field)) in parameters.enumerate() {
            let (Some(name), parameter_type) = (name, self.to_type(&field.field_type)) else { continue };
            let value = match arguments.get(index) {
                Some(argument) => self.narrow_type(*argument, parameter_type),
                None if is_pointer(&field.field_type) => {
                    self.allocate_pointer(self.create_unknown(name, parameter_type))
                }
                None => self.create_unknown(name, parameter_type),
            };
            self.define_variable(name, value, parameter_type);
        }
        for (name, field) in Field::flatten(&function.results) {
            self.frame.result_count += 1;
            if let Some(name) = name {
                let value = self.create_zero_value(name, &field.field_type);
                let address = self.define_variable(name, value, self.to_type(&field.field_type));
                self.frame.named_results.push(address);
            }
        }
        if let Ok(body) = function.get_body(&self.frame.source.text) {
            self.execute_block(body);
        }
        let Frame { returns, can_fail, first_return, .. } = std::mem::replace(&mut self.frame, caller);
        first_return.into_iter().for_each(|journal_length| self.weaken_writes(journal_length, cell_count));
        self.join_returns(returns, can_fail)
    }

    /// Omits the error, and the empty values that are returned with one.
    fn join_returns(&self, mut returns: Vec<Vec<Value<'a>>>, can_fail: bool) -> Vec<Value<'a>> {
        let is_empty = |value: &Value<'a>| {
            value.is_zero()
                || self.load(*value).as_record().is_some_and(|it| it.entries.is_empty() && it.rest.is_none())
        };
        if can_fail {
            returns
                .retain_mut(|values| values.pop().is_some_and(|error| error.is_zero() || !values.iter().all(is_empty)));
        }
        let join_all =
            |left: Vec<_>, right: Vec<_>| left.into_iter().zip(right).map(|(a, b)| self.join(a, b)).collect();
        returns.into_iter().reduce(join_all).unwrap_or_default()
    }

    /// Models a function that is not evaluated, by the verb that its name starts with.
    fn call_unknown(&mut self, invocation: &Invocation<'a>, result_types: &[Type<'a>]) -> Vec<Value<'a>> {
        let has_verb = |verb: &&str| starts_with_word(invocation.name, verb);
        let destination = match APPLYING_VERBS.iter().any(has_verb) {
            true => Some(Destination::ApiServer),
            false => (!INSPECTING_VERBS.iter().any(has_verb)).then_some(Destination::Unknown),
        };
        for argument in &invocation.arguments {
            let Data::Closure(closure) = argument.data else { continue };
            if self.can_inline(closure.function) {
                self.call_stack.push((closure.function, self.get_origin(invocation.span)));
                let run =
                    |it: &mut Self| it.run_with_unknown_arguments(closure).iter().for_each(|v| it.record_escape(*v));
                // `CreateOrUpdate` always calls its mutation function.
                if destination == Some(Destination::ApiServer) {
                    run(self)
                } else {
                    self.run_optionally(run)
                }
                self.call_stack.pop();
            }
        }
        let is_decoder = ["Unmarshal", "Decode"].iter().any(has_verb) || invocation.name.ends_with("Var");
        for &argument in &invocation.arguments {
            destination.filter(|_| !is_decoder).into_iter().for_each(|it| self.record_escape_to(argument, it));
            self.mark_modified(argument, is_decoder);
        }
        if let Some(receiver) = invocation.receiver.filter(|it| self.load(*it).as_record().is_some()) {
            self.mark_modified(receiver, false);
        }
        let operands = Vec::from_iter(invocation.receiver.iter().chain(&invocation.arguments).map(|it| self.load(*it)));
        let create_result = |index| {
            let result_type = result_types.get(index).copied().unwrap_or(Type::Unknown);
            self.create_value(invocation.span, self.create_symbol(invocation.name, &operands, result_type))
        };
        (0..result_types.len().max(1)).map(create_result).collect()
    }

    /// Records that a function may have written through `pointer`. It keeps the entries of a record, unless
    /// `is_overwritten` is true.
    fn mark_modified(&mut self, pointer: Value<'a>, is_overwritten: bool) {
        let Data::Pointer(address) = pointer.data else { return };
        let value = self.read(address);
        let data = match value.data {
            Data::Record(record) if is_overwritten => self.create_symbol("decoded", &[], record.record_type),
            Data::Record(record) if !record.is_open && address.path.is_empty() => {
                self.wrap_record(Record { is_open: true, ..*record })
            }
            Data::Zero | Data::Bool(_) | Data::Int(_) | Data::Text(_) | Data::List(_) if address.path.is_empty() => {
                self.create_symbol("assigned", &[value], Type::Unknown)
            }
            _ => return,
        };
        self.write(address, value.with_data(data), pointer.origin);
    }
}

/// Returns whether `function` computes data without I/O, as far as its signature shows.
fn is_builder(item: Item, function: &Function) -> bool {
    let get_type = |field: &Field| item.source.get_text(field.field_type.span);
    function.results.first().is_some_and(|result| !matches!(get_type(result), "error" | "bool"))
        && !function.parameters.iter().any(|parameter| get_type(parameter) == "context.Context")
}

fn is_pointer(written_type: &Expression) -> bool {
    matches!(written_type.kind, ExpressionKind::Unary(Operator::Star, _) | ExpressionKind::MapType(_))
}

/// Returns whether the first word of the camel-case `name` is `word`, exported or not.
fn starts_with_word(name: &str, word: &str) -> bool {
    name.split_at_checked(word.len())
        .is_some_and(|(first, rest)| first.eq_ignore_ascii_case(word) && !rest.starts_with(char::is_lowercase))
}
