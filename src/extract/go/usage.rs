//! Traces a Go string through calls and variables to infer how it is transformed before use.

use std::ops::Range;

use super::lexer::{TokenKind, TokenStream};
use super::package::{Package, TokenRange};
use crate::extract::DataFormat;
use crate::extract::transforms::StringTransforms;

/// The maximum number of calls, uses and helper functions traced per string.
const MAX_STEPS: usize = 200;

/// Functions that write text, to which a later call may append.
const APPEND_FUNCTIONS: [&str; 5] = ["WriteString", "Fprintf", "Fprint", "Fprintln", "append"];
/// Functions whose string argument is a message or a search pattern.
const NON_MANIFEST_FUNCTIONS: [&str; 7] =
    ["Errorf", "MustCompile", "Compile", "Contains", "HasPrefix", "HasSuffix", "Index"];
/// The struct fields that contain a command's help text.
const HELP_FIELDS: [&str; 4] = ["Example", "Long", "Usage", "UsageText"];

struct UsageTracer<'p> {
    package: &'p Package<'p>,
    transforms: StringTransforms,
    step_count: usize,
    /// The number of nested helper functions that the trace has entered.
    depth: usize,
}

/// Returns the transformations applied to `tokens` of the current file, or `None` if they are not used as a manifest.
pub fn infer_transforms<'p>(package: &'p Package<'p>, tokens: Range<usize>) -> Option<StringTransforms> {
    let code = package.current_file();
    let is_help = code.text_before(tokens.start, 1) == ":" && HELP_FIELDS.contains(&code.text_before(tokens.start, 2));
    if is_help
        || code
            .enclosing_bracket(tokens.start)
            .is_some_and(|open| NON_MANIFEST_FUNCTIONS.contains(&code.text_before(open, 1)))
    {
        return None;
    }
    let mut tracer = UsageTracer { package, transforms: StringTransforms::default(), step_count: 0, depth: 0 };
    tracer.trace_expression(code, tokens);
    Some(tracer.transforms)
}

impl<'p> UsageTracer<'p> {
    /// Ascends through the calls and composite literals that enclose `expression`, then traces the uses of the result.
    fn trace_expression(&mut self, code: &'p TokenStream<'p>, mut expression: Range<usize>) -> Option<()> {
        loop {
            self.consume_step()?;
            self.transforms.is_continued |= self.depth == 0 && matches!(code.text(expression.end), "+" | "+=");
            self.transforms.mentioned_formats.extend(find_key_format(code, expression.start));
            let Some(open) = code.enclosing_bracket(expression.start) else { break };
            let is_element = code.text(open) == "{" && matches!(code.text(expression.end), "," | "}");
            let before = code.text_before(expression.start, 1);
            if is_call(code, open) {
                self.record_call(code, open, expression.start);
            } else if is_element && before == ":" && code.has_kind(expression.start - 2, TokenKind::Word) {
                return self.trace_in_package(code.text_before(expression.start, 2), |code, token_index| {
                    (code.text_before(token_index, 1) == ".")
                        .then(|| find_operand_start(code, token_index + 1)..token_index + 1)
                });
            } else if !(is_element && matches!(before, ":" | "," | "{")) {
                break;
            }
            expression = find_operand_start(code, open)..code.next_sibling(open);
        }
        match code.text_before(expression.start, 1) {
            "=" | ":=" => {
                self.trace_variable(code, find_assignment_target(code, expression.start - 1)?, expression.end)
            }
            "range" => self.trace_variable(code, expression.start.checked_sub(3)?, expression.end),
            "return" if self.depth == 0 => {
                let name = code.find_enclosing_function(expression.start)?;
                self.transforms.infer_from_name(name);
                self.trace_in_package(name, |code, token_index| {
                    is_call(code, token_index + 1)
                        .then(|| find_operand_start(code, token_index + 1)..code.next_sibling(token_index + 1))
                })
            }
            _ => None,
        }
    }

    /// Traces the variable named at `token_index`, beginning at the token `start`.
    fn trace_variable(&mut self, code: &'p TokenStream<'p>, token_index: usize, start: usize) -> Option<()> {
        self.transforms.infer_from_name(code.text(token_index));
        match code.enclosing_brackets(token_index).find(|&open| code.text(open) == "{") {
            Some(block) => self.trace_in_scope(code, code.text(token_index), start..code.matching_bracket(block)),
            None => self.trace_in_package(code.text(token_index), |_, token_index| Some(token_index..token_index + 1)),
        }
    }

    fn trace_in_scope(&mut self, code: &'p TokenStream<'p>, name: &str, scope: Range<usize>) -> Option<()> {
        let occurrences = code.find_occurrences(name);
        let following = &occurrences[occurrences.partition_point(|&token_index| token_index < scope.start)..];
        for &token_index in following.iter().take_while(|token_index| scope.contains(token_index)).take(MAX_STEPS) {
            self.trace_expression(code, token_index..token_index + 1);
        }
        Some(())
    }

    /// Traces each occurrence of `name` in the package for which `to_expression` returns an expression.
    fn trace_in_package(
        &mut self,
        name: &'p str,
        to_expression: fn(&TokenStream, usize) -> Option<Range<usize>>,
    ) -> Option<()> {
        for code in self.package.files_using(name) {
            for expression in code
                .find_occurrences(name)
                .iter()
                .take(MAX_STEPS)
                .filter_map(|&token_index| to_expression(code, token_index))
            {
                self.consume_step()?;
                self.trace_expression(code, expression);
            }
        }
        Some(())
    }

    fn consume_step(&mut self) -> Option<()> {
        self.step_count += 1;
        (self.step_count < MAX_STEPS).then_some(())
    }

    /// Records the effect of the call at `open` on the argument that contains `token_index`.
    fn record_call(&mut self, code: &'p TokenStream<'p>, open: usize, token_index: usize) {
        let function = code.text_before(open, 1);
        let package = if code.text_before(open, 2) == "." { code.text_before(open, 3) } else { "" };
        let index = code.iter_items(open).take(MAX_STEPS).position(|item| item.contains(&token_index)).unwrap_or(0);
        let get_argument = |index| code.iter_items(open).nth(index).and_then(|item| parse_string_value(code, item));
        let trims_tabs = || get_argument(1).is_none_or(|cutset| cutset.contains('\t'));
        let transforms = &mut self.transforms;
        if index == 0 {
            transforms.mentioned_formats.extend(DataFormat::collect_mentioned(&format!("{package}.{function}")));
        }
        match function {
            _ if package == "heredoc" || matches!(function, "Doc" | "Docf" | "D") => {
                (transforms.dedents, transforms.dedents_by_count) = (true, true);
            }
            "Replace" | "ReplaceAll" if matches!(package, "strings" | "bytes") => {
                transforms.replacements.extend(get_argument(1).map(|old| (old, get_argument(2))));
            }
            "Replace" => {
                for pairs in find_calls(code, "NewReplacer").map(|open| code.iter_items(open).collect::<Vec<_>>()) {
                    let parse_pair = |[old, new]: &[Range<usize>; 2]| {
                        Some((parse_string_value(code, old.clone())?, parse_string_value(code, new.clone())))
                    };
                    transforms.replacements.extend(pairs.as_chunks().0.iter().filter_map(parse_pair));
                }
            }
            "ReplaceAllString" | "ReplaceAllLiteralString" | "ReplaceAll" => {
                let mut patterns = find_calls(code, "MustCompile").map(|open| code.text(open + 1));
                transforms.expands_tabs |= patterns.any(|pattern| pattern.contains("\\t"));
                transforms.dedents = true;
            }
            // Line-by-line processing may change the indentation arbitrarily.
            "Split" | "SplitSeq" | "SplitAfter" => {
                transforms.dedents |= get_argument(1).is_some_and(|separator| separator == "\n")
            }
            "Lines" | "NewScanner" => transforms.dedents = true,
            "TrimLeft" | "TrimPrefix" => transforms.trims_start |= trims_tabs(),
            "TrimRight" | "TrimSuffix" | "Trim" => transforms.trims_end |= trims_tabs(),
            "Sprintf" => transforms.is_continued |= self.depth == 0 && index > 0,
            _ if APPEND_FUNCTIONS.contains(&function) => transforms.is_continued |= self.depth == 0,
            _ => {
                transforms.infer_from_function(function);
                let lowercase = function.to_ascii_lowercase();
                if lowercase.contains("trim") {
                    (transforms.trims_start, transforms.trims_end) = (true, true);
                }
                if lowercase.contains("write") && index > 0 {
                    let path = self
                        .resolve_path(TokenRange { code, tokens: code.iter_items(open).next().unwrap_or_default() });
                    self.transforms.destinations.push(path.replace("//", "/"));
                }
                self.trace_parameter(function, index);
            }
        }
    }

    /// Traces parameter `index` inside the package's function or method called `name`.
    fn trace_parameter(&mut self, name: &'p str, index: usize) -> Option<()> {
        let (code, function) =
            self.package.files_declaring(name).find_map(|code| Some((code, code.find_function(name)?)))?;
        let parameter = code.iter_items(function.parameters).take(index + 1).last()?;
        self.depth += 1;
        self.trace_in_scope(code, code.text(parameter.start), function.body..code.matching_bracket(function.body));
        self.depth -= 1;
        Some(())
    }

    /// Joins the strings in `expression`, and in the variables that it references, as path components.
    fn resolve_path(&mut self, expression: TokenRange<'p>) -> String {
        let resolve_component = |token_index| {
            self.consume_step()?;
            let decoded = expression.code.decode_string(token_index);
            decoded.or_else(|| Some(self.resolve_path(self.package.find_initializer(expression.code, token_index)?)))
        };
        let operands = expression
            .tokens
            .clone()
            .take(16)
            .filter(|&token_index| !expression.code.has_kind(token_index, TokenKind::Punctuation));
        operands
            .filter(|&token_index| !matches!(expression.code.text(token_index + 1), "." | "("))
            .filter_map(resolve_component)
            .collect::<Vec<_>>()
            .join("/")
    }
}

/// Returns the format of the file name in `"a.yaml": value` or `data["a.yaml"] = value`, where `value` is a token index.
fn find_key_format(code: &TokenStream, value: usize) -> Option<DataFormat> {
    let key = match (code.text_before(value, 2), code.text_before(value, 1)) {
        (_, ":") => value.checked_sub(2)?,
        ("]", "=") => value.checked_sub(3)?,
        _ => return None,
    };
    DataFormat::from_file_name(&code.decode_string(key)?)
}

/// Returns the value of `tokens` if they are one string literal or its `[]byte` conversion.
fn parse_string_value(code: &TokenStream, tokens: Range<usize>) -> Option<String> {
    let is_converted = tokens.len() == 6 && code.text(tokens.start + 2) == "byte";
    if is_converted {
        code.decode_string(tokens.end - 2)
    } else {
        code.decode_string(tokens.start).filter(|_| tokens.len() == 1)
    }
}

/// Returns the opening bracket of each call of `function`.
fn find_calls(code: &TokenStream, function: &str) -> impl Iterator<Item = usize> {
    code.find_occurrences(function).iter().take(16).map(|token_index| token_index + 1)
}

/// Returns the first name in `name, err :=` or `name string =`.
fn find_assignment_target(code: &TokenStream, operator: usize) -> Option<usize> {
    let line = (0..operator).rev().take(8).find(|&token_index| code.starts_line(token_index))?;
    (line..operator).find(|&token_index| {
        code.has_kind(token_index, TokenKind::Word) && !matches!(code.text(token_index), "var" | "const" | "if")
    })
}

fn is_call(code: &TokenStream, open: usize) -> bool {
    let is_declared = code.text_before(open, 2) == "func";
    code.text(open) == "(" && is_identifier(code, open.wrapping_sub(1)) && !is_declared
}

fn is_identifier(code: &TokenStream, token_index: usize) -> bool {
    code.has_kind(token_index, TokenKind::Word)
        && !matches!(code.text(token_index), "var" | "const" | "return" | "func" | "range")
}

/// Returns the first token of the operand that ends before `end`, such as `pkg.Function`, `map[string]string` or
/// `template.New("").Parse`.
fn find_operand_start(code: &TokenStream, end: usize) -> usize {
    let previous_start = |&start: &usize| {
        let last = start.checked_sub(1).filter(|_| !code.starts_line(start) || code.text_before(start, 1) == ".")?;
        let continues_operand = is_identifier(code, last) || matches!(code.text(last), "." | ")" | "]");
        continues_operand.then(|| code.matching_bracket(last).min(last))
    };
    std::iter::successors(Some(end), previous_start).take(MAX_STEPS).last().unwrap_or(end)
}
