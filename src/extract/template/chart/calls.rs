//! The call graph of a chart's named templates.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Chart, DependencyLocation};
use crate::diagnostics::{Condition, Rule, ViolationSink, code, message};
use crate::extract::layout;
use crate::extract::template::pipeline::{Operand, Pipeline, Term};
use crate::extract::template::syntax::{self, Item};
use crate::text::{Span, find_closest_match, find_line_range};
use crate::vfs::FileSet;

/// An `include` or `template` with a literal name.
struct Call {
    name: String,
    span: Span,
    /// The definition that contains the call, or `None` for the body of a file.
    caller: Option<String>,
    is_conditional: bool,
    /// The output becomes lines of the caller's YAML structure, not part of a scalar.
    is_structural: bool,
}

#[derive(Default)]
struct CallGraph {
    definitions: FxHashSet<String>,
    calls_by_path: FxHashMap<String, Vec<Call>>,
    /// The definitions that a rendered file calls, directly or not.
    reachable: FxHashSet<String>,
    /// Those of `reachable` whose output is parsed as YAML structure.
    structural: FxHashSet<String>,
    /// A file that could not be read or parsed may define more names.
    is_incomplete: bool,
}

/// Reports the calls in `file`, a template of the chart in `directory`, of names that no template defines.
pub fn check_calls(files: &FileSet, directory: &str, file: &str, violations: &mut ViolationSink) {
    let graph = CallGraph::load(files, directory);
    let calls = graph.calls_by_path.get(file).filter(|_| !graph.is_incomplete).into_iter().flatten();
    for call in calls.filter(|call| graph.is_undefined(call)) {
        let chart = Chart::load(files, directory);
        let suggestion = find_closest_match(&call.name, graph.definitions.iter().map(String::as_str));
        let is_own_name = suggestion.is_some() || call.name.split('.').next() == Some(&chart.name);
        let condition = if !is_own_name {
            Some(Condition::assume("this assumes that no parent chart defines it"))
        } else if call.is_conditional || call.caller.is_some() {
            suggestion.is_none().then(|| Condition::assume("this assumes that some values select this call"))
        } else {
            None
        };
        let help = suggestion.map_or("define it, or remove the call".into(), |name| message!("write {}", code(name)));
        let message = message!("template {} not defined", code(&call.name));
        violations.report(Rule::Build, call.span, message).condition(condition).help(help);
    }
}

/// Returns true if the chart in `directory` calls a template that its files do not define, such as a library's.
pub fn has_undefined_call(files: &FileSet, directory: &str) -> bool {
    let graph = CallGraph::load(files, directory);
    graph.calls_by_path.values().flatten().any(|call| graph.is_undefined(call))
}

/// Returns true if the chart in `directory` renders its definition `name` as YAML structure.
pub fn is_rendered_as_yaml(files: &FileSet, directory: &str, name: &str) -> bool {
    CallGraph::load(files, directory).structural.contains(name)
}

/// Returns the span of the action that contains `offset`.
pub fn find_action_span(text: &str, offset: usize) -> Span {
    let start = text[..text.ceil_char_boundary(offset + 2)].rfind("{{").unwrap_or(0);
    Span::new(start, text[start..].find("}}").map_or(start, |length| start + length + 2))
}

impl CallGraph {
    /// A chart shares its definitions with its parent and with its dependencies.
    fn load(files: &FileSet, directory: &str) -> Arc<Self> {
        #[derive(PartialEq, Eq, Hash)]
        struct CallGraphKey(String);
        let chart = Chart::load(files, directory);
        match chart.find_parent_directory(files) {
            Some(parent) => Self::load(files, parent),
            None => files.query(CallGraphKey(directory.to_owned()), || Self::build(files, &chart)),
        }
    }

    fn build(files: &FileSet, chart: &Chart) -> Self {
        let has_unread_dependency = |directory: &str| {
            let chart = Chart::load(files, directory);
            chart.dependencies.iter().any(|dependency| !matches!(dependency.location, DependencyLocation::Directory(_)))
        };
        let is_incomplete = chart.is_library
            || files.has_symlink_under(&chart.directory)
            || chart.iter_files(files).any(|file| {
                file.name().ends_with(".tgz")
                    || file
                        .path
                        .strip_suffix("Chart.yaml")
                        .is_some_and(|directory| has_unread_dependency(directory.trim_end_matches('/')))
            });
        let mut graph = Self { is_incomplete, ..Self::default() };
        for file in chart.iter_templates(files) {
            let text = file.text();
            let Some((text, Ok(template))) = text.as_ref().ok().map(|text| (text, syntax::parse(text))) else {
                graph.is_incomplete = true;
                continue;
            };
            let mut collector = CallCollector { text, caller: None, calls: Vec::new() };
            if !file.name().starts_with('_') {
                collector.visit_items(&template.body, false);
            }
            for (name, definition) in &template.definitions {
                collector.caller = Some(name);
                collector.visit_items(&definition.body, false);
            }
            let is_yaml = file.name() != "NOTES.txt";
            collector.calls.iter_mut().for_each(|call| call.is_structural &= is_yaml);
            graph.calls_by_path.insert(file.path.clone(), collector.calls);
            graph.definitions.extend(template.definitions.keys().chain(&template.blank_definitions).cloned());
        }
        graph.reachable = graph.find_reachable(|_| true);
        graph.structural = graph.find_reachable(|call| call.is_structural);
        graph
    }

    fn find_reachable(&self, is_followed: impl Fn(&Call) -> bool) -> FxHashSet<String> {
        let mut callees: FxHashMap<Option<&str>, Vec<&str>> = FxHashMap::default();
        for call in self.calls_by_path.values().flatten().filter(|call| is_followed(call)) {
            callees.entry(call.caller.as_deref()).or_default().push(&call.name);
        }
        let (mut reachable, mut pending) = (FxHashSet::default(), callees.remove(&None).unwrap_or_default());
        while let Some(name) = pending.pop() {
            reachable.insert(name.to_owned());
            pending.extend(callees.remove(&Some(name)).unwrap_or_default());
        }
        reachable
    }

    /// Helm also defines a template for each file, named by its path.
    fn is_undefined(&self, call: &Call) -> bool {
        !self.definitions.contains(&call.name)
            && !call.name.contains("/templates/")
            && call.caller.as_ref().is_none_or(|caller| self.reachable.contains(caller))
    }
}

struct CallCollector<'c> {
    text: &'c str,
    caller: Option<&'c String>,
    calls: Vec<Call>,
}

impl CallCollector<'_> {
    fn visit_items(&mut self, items: &[Item], is_conditional: bool) {
        for item in items {
            match item {
                Item::Action(pipeline, span) => {
                    let is_structural = self.is_structural_call(pipeline, *span);
                    self.visit_pipeline(pipeline, *span, is_conditional, is_structural);
                }
                Item::Control(control) => {
                    self.visit_pipeline(&control.pipeline, control.span, is_conditional, false);
                    self.visit_items(&control.body, true);
                    self.visit_items(&control.else_body, true);
                }
                Item::Text(_) | Item::LoopExit => {}
            }
        }
    }

    fn visit_pipeline(&mut self, pipeline: &Pipeline, span: Span, is_conditional: bool, is_structural: bool) {
        for command in &pipeline.commands {
            if let Some(name) = get_called_name(command) {
                let (span, caller) = (find_action_span(self.text, span.start()), self.caller.cloned());
                self.calls.push(Call { name: name.to_owned(), span, caller, is_conditional, is_structural });
            }
            // `and` and `or` may not evaluate their arguments.
            let may_be_skipped = is_conditional || matches!(command[0].term, Term::Function("and" | "or"));
            for operand in command {
                if let Term::Group(group) = &operand.term {
                    self.visit_pipeline(group, span, may_be_skipped, false);
                }
            }
        }
    }

    fn is_structural_call(&self, pipeline: &Pipeline, span: Span) -> bool {
        let Some((_, filters)) = pipeline.commands.split_first().filter(|(call, _)| get_called_name(call).is_some())
        else {
            return false;
        };
        let line_prefix = &self.text[find_line_range(self.text, span.start()).start..span.start()];
        let mut column = Some(line_prefix.len()).filter(|_| line_prefix.trim().is_empty());
        for filter in filters {
            match (&filter[0].term, filter.get(1).map(|width| &width.term)) {
                (Term::Function("indent" | "nindent"), Some(Term::Constant(width))) => column = width.parse().ok(),
                (Term::Function("trim"), None) => {}
                _ => return false,
            }
        }
        pipeline.variables.is_empty()
            && column.is_some_and(|column| !layout::is_in_block_scalar(&self.text[..span.start()], column))
    }
}

fn get_called_name<'c>(command: &'c [Operand]) -> Option<&'c str> {
    match (&command[0].term, &command.get(1)?.term) {
        (Term::Function("include" | "template"), Term::String(name)) => Some(name),
        _ => None,
    }
}
