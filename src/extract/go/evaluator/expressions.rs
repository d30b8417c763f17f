//! Evaluates expressions.

use super::memory::is_index_exact;
use super::types::{self, Type};
use super::value::{Address, Closure, Data, Entry, LOOP_INDEX, Record, Segment, Symbol, Value};
use super::{Evaluator, Frame, constants};
use crate::extract::escape;
use crate::extract::go::module::Item;
use crate::extract::go::syntax::{DeclarationKind, Element, Expression, ExpressionKind, Field, Operator};
use crate::text::{Span, placeholder};

/// A longer string is unknown. No validated field needs it, and concatenation in a loop could grow without bound.
const MAX_TEXT_LENGTH: usize = 4096;
/// The maximum length of a chain of calls and of package-level names that refer to each other.
const MAX_STACK_DEPTH: usize = 16;

impl<'a> Evaluator<'a> {
    pub(super) fn evaluate(&mut self, expression: &'a Expression) -> Value<'a> {
        let span = expression.span;
        let data = match &expression.kind {
            _ if !self.consume_steps(1) => None,
            ExpressionKind::Name => return self.evaluate_name(span),
            ExpressionKind::String => self.decode_string(span),
            ExpressionKind::Number => parse_integer(self.get_text(span)).map(Data::Int),
            ExpressionKind::Composite(literal_type, elements) => {
                let literal_type = literal_type.as_ref().map_or(Type::Unknown, |it| self.to_type(it));
                return self.evaluate_composite(span, literal_type, elements);
            }
            ExpressionKind::Function(function) => {
                let closure =
                    &*self.arena.alloc(Closure { function, source: self.frame.source, scope: self.frame.scope });
                self.uncalled_closures.push(closure);
                Some(Data::Closure(closure))
            }
            ExpressionKind::Selector(operand, name) => {
                return self.evaluate_selector(span, operand, self.get_text(*name));
            }
            ExpressionKind::Index(operand, index) => {
                let (collection, index) = (self.evaluate(operand), self.evaluate(index));
                return self.relocate_unknown(self.select(collection, self.to_segment(collection, index)), span);
            }
            ExpressionKind::Slice(operand) => {
                let operand = self.evaluate(operand);
                self.record_escape(operand);
                Some(self.create_symbol("slice", &[operand], self.get_type(operand)))
            }
            ExpressionKind::Assertion(operand, asserted_type) => {
                let value = self.evaluate(operand);
                return asserted_type.as_ref().map_or(value, |it| self.narrow_type(value, self.to_type(it)));
            }
            ExpressionKind::Call(call) => return self.evaluate_call(span, call, 1)[0],
            ExpressionKind::Unary(operator, operand) => return self.evaluate_unary(span, *operator, operand),
            ExpressionKind::Binary(first, operands) => {
                let first = self.evaluate(first);
                return operands.iter().fold(first, |left, (operator, right)| {
                    let right = self.evaluate(right);
                    self.apply_operator(span, *operator, left, right)
                });
            }
            _ => None,
        };
        data.map_or_else(|| self.create_unknown(span, Type::Unknown), |data| self.create_value(span, data))
    }

    pub(super) fn create_value(&self, span: Span, data: Data<'a>) -> Value<'a> {
        Value::new(data, self.get_origin(span))
    }

    /// Returns an unknown value that is named by the source text at `span`.
    pub(super) fn create_unknown(&self, span: Span, value_type: Type<'a>) -> Value<'a> {
        let text = self.get_text(span);
        self.create_value(span, self.create_symbol(&text[..text.floor_char_boundary(100)], &[], value_type))
    }

    pub(super) fn wrap_text(&self, text: &str) -> Data<'a> {
        match text.len() > MAX_TEXT_LENGTH {
            true => self.create_symbol("text", &[], Type::Unknown),
            false => Data::Text(self.arena.alloc_str(text)),
        }
    }

    /// An unknown value is reported where it is used, since its declaration does not show what is unknown about it.
    fn relocate_unknown(&self, value: Value<'a>, span: Span) -> Value<'a> {
        if let Data::Unknown(_) = value.data { self.create_value(span, value.data) } else { value }
    }

    /// Gives `value` the type `static_type`, unless its dynamic type is known.
    pub(super) fn narrow_type(&mut self, value: Value<'a>, static_type: Type<'a>) -> Value<'a> {
        match self.load(value).data {
            Data::Unknown(symbol)
                if !matches!(static_type, Type::Unknown) && self.is_interface(self.get_type(value)) =>
            {
                let narrowed = self.arena.alloc(Symbol { symbol_type: static_type, ..*symbol });
                let narrowed = value.with_data(Data::Unknown(narrowed));
                if let Data::Pointer(_) = value.data { self.allocate_pointer(narrowed) } else { narrowed }
            }
            _ => value,
        }
    }

    fn decode_string(&self, span: Span) -> Option<Data<'a>> {
        let literal = self.get_text(span);
        match &literal[1..literal.len() - 1] {
            content if content.len() > MAX_TEXT_LENGTH || placeholder::contains_placeholder(content) => None,
            content if literal.starts_with('`') || !content.contains('\\') => Some(Data::Text(content)),
            content => Some(self.wrap_text(str::from_utf8(&escape::decode_go_string(content)?).ok()?)),
        }
    }

    fn evaluate_name(&mut self, span: Span) -> Value<'a> {
        let data = match self.get_text(span) {
            "nil" => Data::Zero,
            "true" => Data::Bool(true),
            "false" => Data::Bool(false),
            _ => {
                let value = self.find_variable(span).map(|address| self.relocate_unknown(self.read(address), span));
                return value.unwrap_or_else(|| self.create_unknown(span, Type::Unknown));
            }
        };
        self.create_value(span, data)
    }

    fn find_variable(&mut self, name: Span) -> Option<Address<'a>> {
        match self.find_binding(self.get_text(name)) {
            Some(binding) => Some(binding.address),
            None => self.load_global(self.get_package(self.frame.source).find_item("", self.get_text(name))?, name),
        }
    }

    /// Returns the cell of the constant, variable or function `item`, which is used at `span`.
    fn load_global(&mut self, item: Item<'a>, span: Span) -> Option<Address<'a>> {
        if let Some(address) = self.globals.get(&std::ptr::from_ref(item.declaration)) {
            return Some(*address);
        }
        let (declared_type, initializer, is_variable) = match &item.declaration.kind {
            DeclarationKind::Constant(value) => (None, value.as_ref(), false),
            DeclarationKind::Variable(declared_type, value) => (declared_type.as_ref(), value.as_ref(), true),
            DeclarationKind::Function(_) | DeclarationKind::Type(_) => return None,
        };
        let declared_type = declared_type.map_or(Type::Unknown, |it| Type::Written(item.source, it));
        let address = self.allocate_cell(self.create_value(span, self.create_symbol(item.name(), &[], declared_type)));
        self.globals.insert(item.declaration, address);
        if let Some(initializer) = initializer.filter(|_| self.call_stack.len() < MAX_STACK_DEPTH) {
            self.has_reached_target |= self.targets.first().is_some_and(|target| target.is_same(item));
            self.call_stack.push((std::ptr::null(), self.get_origin(span)));
            let caller = std::mem::replace(&mut self.frame, Frame::new(item.source, None));
            let value = self.evaluate(initializer);
            self.frame = caller;
            self.call_stack.pop();
            // The program assigns an empty variable before it reads it.
            if (!is_variable || !value.is_zero()) && !self.is_incomplete() {
                self.cells[address.cell] = Value { is_default: is_variable, ..value };
            }
        }
        Some(address)
    }

    /// Returns the import path if `operand` is a package qualifier. It is empty if no import has that name.
    pub(super) fn find_qualifier(&self, operand: &'a Expression) -> Option<&'a str> {
        let name = self.get_text(operand.span);
        if !matches!(operand.kind, ExpressionKind::Name) || self.find_binding(name).is_some() {
            return None;
        }
        let is_undeclared = || self.get_package(self.frame.source).find_item("", name).is_none();
        self.frame.source.find_import_path(name).or_else(|| is_undeclared().then_some(""))
    }

    fn evaluate_selector(&mut self, span: Span, operand: &'a Expression, name: &'a str) -> Value<'a> {
        let Some(import_path) = self.find_qualifier(operand) else {
            let parent = self.evaluate(operand);
            return self.relocate_unknown(self.get_field(parent, name), span);
        };
        if types::is_builtin_package(import_path) {
            let constant = constants::find_constant(import_path, name).map(Data::Text);
            return self.create_value(span, constant.unwrap_or_else(|| self.create_symbol(name, &[], Type::Unknown)));
        }
        let item = self.find_imported_package(self.frame.source, import_path).and_then(|it| it.find_item("", name));
        match item.and_then(|item| self.load_global(item, span)) {
            Some(address) => self.relocate_unknown(self.read(address), span),
            None => self.create_unknown(span, Type::Unknown),
        }
    }

    pub(super) fn to_segment(&self, collection: Value<'a>, index: Value<'a>) -> Segment<'a> {
        match (self.load(collection).data, self.load(index).data) {
            (_, Data::Text(key)) => Segment::Key(key),
            (Data::Record(_), _) => Segment::Key(self.to_key(index)),
            (Data::List(items), Data::Int(index)) => {
                Segment::Index(index.try_into().ok().filter(|&it| is_index_exact(items, it)))
            }
            (_, Data::Unknown(Symbol { name: LOOP_INDEX, operands: [Value { data: Data::Int(index), .. }], .. })) => {
                Segment::Index((*index).try_into().ok())
            }
            _ => Segment::Index(None),
        }
    }

    pub(super) fn to_key(&self, key: Value<'a>) -> &'a str {
        if let Data::Text(text) = key.data {
            return text;
        }
        let mut text = String::new();
        self.push_text(&mut text, key);
        self.arena.alloc_str(&text)
    }

    /// Returns the address of `expression`, which is that of a temporary cell if it is not addressable.
    pub(super) fn evaluate_address(&mut self, expression: &'a Expression) -> Address<'a> {
        let address = match &expression.kind {
            ExpressionKind::Name => self.find_variable(expression.span),
            ExpressionKind::Selector(operand, name) if self.find_qualifier(operand).is_none() => {
                let parent = self.evaluate_pointee_address(operand);
                Some(self.extend_address(parent, Segment::Field(self.get_text(*name))))
            }
            ExpressionKind::Index(operand, index) => {
                let (parent, index) = (self.evaluate_pointee_address(operand), self.evaluate(index));
                Some(self.extend_address(parent, self.to_segment(self.read(parent), index)))
            }
            ExpressionKind::Unary(Operator::Star, operand) => Some(self.evaluate_pointee_address(operand)),
            _ => None,
        };
        address.unwrap_or_else(|| {
            let value = self.evaluate(expression);
            self.allocate_cell(value)
        })
    }

    /// Like [`Self::evaluate_address`], but returns the target if `expression` is a pointer.
    pub(super) fn evaluate_pointee_address(&mut self, expression: &'a Expression) -> Address<'a> {
        let address = self.evaluate_address(expression);
        if let Data::Pointer(target) = self.read(address).data { target } else { address }
    }

    fn evaluate_unary(&mut self, span: Span, operator: Operator, operand: &'a Expression) -> Value<'a> {
        if operator == Operator::Ampersand {
            let address = self.evaluate_address(operand);
            return self.create_value(span, Data::Pointer(address));
        }
        let value = self.evaluate(operand);
        let data = match (operator, value.data) {
            (Operator::Star, Data::Pointer(address)) => return self.read(address),
            (Operator::Star, Data::Unknown(_) | Data::Choice(_) | Data::Record(_)) => return value,
            (Operator::Minus, Data::Int(number)) => Data::Int(number.wrapping_neg()),
            (Operator::Not, _) if let Some(flag) = to_constant_bool(value) => Data::Bool(!flag),
            _ => self.create_symbol(&self.get_text(span)[..1], &[value], Type::Unknown),
        };
        Value { is_default: value.is_default, ..self.create_value(span, data) }
    }

    pub(super) fn apply_operator(
        &self,
        span: Span,
        operator: Operator,
        left: Value<'a>,
        right: Value<'a>,
    ) -> Value<'a> {
        let flags = [left, right].map(to_constant_bool);
        let data = match (operator, left.data, right.data) {
            (Operator::Plus, Data::Zero, _) => return right,
            (Operator::Plus, _, Data::Zero) => return left,
            (Operator::Plus, Data::Text(_), _) | (Operator::Plus, _, Data::Text(_)) => {
                let mut text = String::new();
                [left, right].into_iter().for_each(|operand| self.push_text(&mut text, operand));
                Some(self.wrap_text(&text))
            }
            (Operator::Plus, Data::Int(left), Data::Int(right)) => left.checked_add(right).map(Data::Int),
            (Operator::Minus, Data::Int(left), Data::Int(right)) => left.checked_sub(right).map(Data::Int),
            (Operator::Star, Data::Int(left), Data::Int(right)) => left.checked_mul(right).map(Data::Int),
            (Operator::And | Operator::Or, ..) => {
                let decisive = operator == Operator::Or;
                let is_decided = flags.contains(&Some(decisive));
                (is_decided || !flags.contains(&None)).then_some(Data::Bool(is_decided == decisive))
            }
            (Operator::Equal | Operator::NotEqual, ..) => {
                self.compare_values(left, right).map(|is_equal| Data::Bool(is_equal == (operator == Operator::Equal)))
            }
            _ => None,
        };
        let data = data.unwrap_or_else(|| self.create_symbol("operation", &[left, right], Type::Unknown));
        Value { is_default: left.is_default || right.is_default, ..self.create_value(span, data) }
    }

    /// Returns whether `left` equals `right`, if that is known.
    pub(super) fn compare_values(&self, left: Value<'a>, right: Value<'a>) -> Option<bool> {
        let is_nonzero = |value: Value<'a>| match value.data {
            Data::Text(text) => placeholder::iter_literals(text).any(|literal| !literal.is_empty()),
            Data::Pointer(_) => self.load(value).as_record().is_some_and(|record| record.rest.is_none()),
            Data::Int(_) | Data::Bool(_) | Data::Closure(_) => !value.is_zero(),
            _ => false,
        };
        match (left.data, right.data) {
            _ if left.is_default || right.is_default => None,
            (Data::List(_), _) => None,
            _ if left.is_zero() && right.is_zero() => Some(true),
            _ if left.is_zero() => is_nonzero(right).then_some(false),
            _ if right.is_zero() => is_nonzero(left).then_some(false),
            (Data::Int(_), Data::Int(_)) | (Data::Bool(_), Data::Bool(_)) => Some(left.is_identical(right)),
            _ => Some(left.as_constant_text()? == right.as_constant_text()?),
        }
    }

    fn evaluate_composite(&mut self, span: Span, literal_type: Type<'a>, elements: &'a [Element]) -> Value<'a> {
        let literal_type = self.resolve_type(literal_type);
        let element_type = self.find_element_type(literal_type);
        let is_list = match self.get_underlying_type(literal_type) {
            Type::List(_) => true,
            Type::External(..) | Type::Unknown => elements.first().is_some_and(|element| element.key.is_none()),
            _ => false,
        };
        if is_list {
            let items: Vec<_> = elements.iter().map(|element| self.evaluate_element(element, element_type)).collect();
            return self.create_value(span, self.wrap_list(&items));
        }
        let is_map = element_type.is_some()
            || matches!(literal_type, Type::External(_, "Set" | "ResourceList" | "MatchingLabels"))
            || elements.iter().flat_map(|element| &element.key).any(|key| !matches!(key.kind, ExpressionKind::Name));
        let struct_fields = self.find_struct_fields(literal_type);
        let mut positional_names = struct_fields.into_iter().flat_map(|(source, fields)| {
            Field::flatten(fields)
                .map(|(name, field)| source.get_text(name.or(field.field_type.find_name()).unwrap_or_default()))
        });
        let mut entries = Vec::with_capacity(elements.len());
        for element in elements {
            let (key, key_origin) = match &element.key {
                Some(key) if is_map => {
                    let value = self.evaluate(key);
                    (self.to_key(value), value.origin)
                }
                Some(key) => (self.get_text(key.span), self.get_origin(key.span)),
                None => (positional_names.next().unwrap_or_default(), self.get_origin(element.value.span)),
            };
            entries.push(Entry {
                key,
                key_origin,
                value: self.evaluate_element(element, element_type),
                is_guarded: false,
            });
        }
        let record = Record { is_map, ..self.create_record(literal_type, &entries) };
        let value = self.create_value(span, self.wrap_record(record));
        if is_map { self.allocate_pointer(value) } else { value }
    }

    fn evaluate_element(&mut self, element: &'a Element, element_type: Option<Type<'a>>) -> Value<'a> {
        match &element.value.kind {
            ExpressionKind::Composite(None, elements) if self.consume_steps(1) => {
                self.evaluate_composite(element.value.span, element_type.unwrap_or(Type::Unknown), elements)
            }
            _ => self.evaluate(&element.value),
        }
    }
}

pub fn to_constant_bool(value: Value) -> Option<bool> {
    match value.data {
        _ if value.is_default => None,
        Data::Bool(flag) => Some(flag),
        Data::Zero => Some(false),
        _ => None,
    }
}

fn parse_integer(literal: &str) -> Option<i64> {
    let digits = literal.replace('_', "").to_ascii_lowercase();
    let (digits, radix) = match digits.as_bytes() {
        [b'0', b'x', ..] => (&digits[2..], 16),
        [b'0', b'o', ..] => (&digits[2..], 8),
        [b'0', b'b', ..] => (&digits[2..], 2),
        [b'0', ..] => (&*digits, 8),
        _ => (&*digits, 10),
    };
    i64::from_str_radix(digits, radix).ok()
}
