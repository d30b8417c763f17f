//! A CRD's CEL validation rules: `x-kubernetes-validations`.

use std::sync::OnceLock;

use super::Schema;
use crate::api::expression::Program;
use crate::diagnostics::ErrorType;
use crate::yaml::Node;

#[derive(Debug)]
pub struct CelRule {
    pub rule: LazyProgram,
    pub message: Option<String>,
    pub message_expression: Option<LazyProgram>,
    pub field_path: Option<String>,
    /// The error type that the rule's `reason` selects.
    pub error_type: ErrorType,
    /// The rule references `oldSelf`.
    pub is_transition: bool,
    /// The rule runs even if there is no stored value.
    pub has_optional_old_self: bool,
}

/// An expression that is compiled on first use, since an object reaches few of its CRD's rules.
#[derive(Debug)]
pub struct LazyProgram {
    pub source: String,
    program: OnceLock<Option<Program>>,
}

impl CelRule {
    pub fn from_node(node: &Node) -> Option<Self> {
        let get_string = |key| node.get(key).as_str().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned);
        let rule = get_string("rule")?;
        Some(Self {
            is_transition: rule.contains("oldSelf"),
            rule: LazyProgram::new(rule),
            message: get_string("message"),
            message_expression: get_string("messageExpression").map(LazyProgram::new),
            field_path: get_string("fieldPath"),
            error_type: match node.get("reason").as_str() {
                Some("FieldValueDuplicate") => ErrorType::Duplicate,
                Some("FieldValueForbidden") => ErrorType::Forbidden,
                Some("FieldValueRequired") => ErrorType::Required,
                _ => ErrorType::Invalid,
            },
            has_optional_old_self: node.get("optionalOldSelf").as_bool() == Some(true),
        })
    }
}

impl LazyProgram {
    fn new(source: String) -> Self {
        Self { source, program: OnceLock::new() }
    }

    /// Returns the program, or `None` if `source` has a syntax error.
    pub fn compile(&self) -> Option<&Program> {
        self.program.get_or_init(|| Program::compile(&self.source).ok()).as_ref()
    }
}

impl Schema {
    pub fn has_unparsable_rule(&self) -> bool {
        let mut children = self.fields.iter().map(|field| &field.schema).chain(self.items.as_deref());
        self.cel_rules.iter().any(|cel_rule| cel_rule.rule.compile().is_none())
            || children.any(Self::has_unparsable_rule)
    }
}

/// Parses a path such as `.ports['web.http']` into its keys.
pub fn parse_field_path(mut path: &str) -> Option<Vec<&str>> {
    let mut keys = Vec::new();
    while !path.is_empty() {
        let (key, rest) = match path.strip_prefix("['") {
            Some(quoted) => quoted.split_once("']")?,
            None => path.strip_prefix('.').map(|rest| rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len())))?,
        };
        keys.push(key);
        path = rest;
    }
    Some(keys)
}
