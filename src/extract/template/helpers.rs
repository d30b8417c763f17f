//! Evaluates the definitions in a chart's `_helpers.tpl` whose output does not depend on a condition.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};

use rustc_hash::FxHashMap;

use super::evaluator::{OutputNode, SymbolicEvaluator};
use super::logic::Assignment;
use super::render::DefaultBranch;
use super::symbol::Symbol;
use super::syntax;
use crate::api::KubernetesVersion;
use crate::text::{MappedText, Span, placeholder};
use crate::vfs::FileSet;

/// Maximum number of helpers resolved per template. Further helpers evaluate to unknown values.
const MAX_HELPERS: usize = 32;
/// Maximum number of calls that are expanded per template, including recursive ones.
const MAX_EXPANSIONS: usize = 64;

pub struct Helpers<'h> {
    pub kube_version: KubernetesVersion,
    /// The file set and the chart's templates directory.
    chart: Option<(&'h FileSet, &'h str)>,
    helper_texts: OnceCell<Vec<Cow<'h, str>>>,
    cache: RefCell<FxHashMap<String, Option<String>>>,
    depth: Cell<usize>,
    expansion_count: Cell<usize>,
}

impl<'h> Helpers<'h> {
    pub fn new(kube_version: KubernetesVersion, chart: Option<(&'h FileSet, &'h str)>) -> Self {
        Self {
            kube_version,
            chart,
            helper_texts: OnceCell::new(),
            cache: RefCell::default(),
            depth: Cell::new(0),
            expansion_count: Cell::new(0),
        }
    }

    /// Returns the output of the helper `name` if it is a constant single line.
    pub fn resolve_constant(&self, name: &str) -> Option<String> {
        if let Some(cached) = self.cache.borrow().get(name) {
            return cached.clone();
        }
        if self.cache.borrow().len() >= MAX_HELPERS {
            return None;
        }
        // Cache `None` first, so that a recursive helper terminates.
        self.cache.borrow_mut().insert(name.to_owned(), None);
        self.depth.update(|depth| depth + 1);
        let output = self.evaluate_helper(name);
        self.depth.update(|depth| depth - 1);
        self.cache.borrow_mut().insert(name.to_owned(), output.clone());
        output
    }

    /// Returns the output of the helper `name` for `argument`, attributed to the call at `span`, if the helper has no
    /// branches and no unknown lines. A tab is reported in the helper's own file instead.
    pub fn expand_call(&self, name: &str, argument: Symbol, span: Span) -> Option<Vec<OutputNode>> {
        self.expansion_count.update(|count| count + 1);
        let text = self
            .find_definition(name)
            .filter(|text| self.expansion_count.get() <= MAX_EXPANSIONS && !text.contains('\t'))?;
        let mut template = syntax::parse(text).ok()?;
        template.body = template.definitions.remove(name)?.body;
        let output_tree =
            SymbolicEvaluator::new(text, &template, self).with_data(argument).build_output_tree(|_, _| false);
        attribute_to_call(output_tree.nodes, text, span)
    }

    /// Returns true while a helper is being evaluated.
    pub fn is_evaluating(&self) -> bool {
        self.depth.get() > 0
    }

    fn evaluate_helper(&self, name: &str) -> Option<String> {
        let text = self.find_definition(name)?;
        let mut template = syntax::parse(text).ok()?;
        template.body = template.definitions.remove(name)?.body;
        let output_tree = SymbolicEvaluator::new(text, &template, self).build_output_tree(|_, _| false);
        let branch_path =
            output_tree.select_branches(&mut Assignment::new(&output_tree.predicates), DefaultBranch::Take)?;
        let is_decided =
            branch_path.iter().all(|&branch| output_tree.branches[branch].condition.evaluate_constant().is_some());
        let output = output_tree.render(&MappedText::from_source(text), &branch_path);
        (is_decided && !placeholder::contains_placeholder(output.text()) && !output.text().contains('\n'))
            .then(|| output.text().to_owned())
    }

    /// Returns the text from the `define` of `name` to the next `define`, to avoid parsing the whole file.
    pub fn find_definition(&self, name: &str) -> Option<&str> {
        let (file_set, directory) = self.chart?;
        let helper_texts = self.helper_texts.get_or_init(|| {
            let files = file_set.files_under(directory).iter().filter(|file| file.name().starts_with('_'));
            files.filter_map(|file| file.text().ok()).collect()
        });
        let header = format!("define \"{name}\"");
        let (text, offset) = helper_texts.iter().find_map(|text| Some((text, text.find(&header)?)))?;
        let next = text[offset + header.len()..]
            .find("define \"")
            .and_then(|next| text[..offset + header.len() + next].rfind("{{"));
        text.get(text[..offset].rfind("{{")?..next.unwrap_or(text.len()))
    }
}

fn attribute_to_call(nodes: Vec<OutputNode>, text: &str, span: Span) -> Option<Vec<OutputNode>> {
    let convert_node = |node| match node {
        OutputNode::Text(literal) => Some(OutputNode::Constant(text[literal.range].to_owned(), span)),
        OutputNode::Constant(constant, _) => Some(OutputNode::Constant(constant, span)),
        OutputNode::UnknownValue(expression, _) => Some(OutputNode::UnknownValue(expression, span)),
        OutputNode::Indented(width, nodes) => Some(OutputNode::Indented(width, attribute_to_call(nodes, text, span)?)),
        OutputNode::UnknownLines(..) | OutputNode::Conditional(_) | OutputNode::Fail | OutputNode::LoopExit => None,
    };
    nodes.into_iter().map(convert_node).collect()
}
