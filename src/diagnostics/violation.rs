//! A rule violation: a span in the extracted text, a message, and an optional fix.

use super::{Condition, Message, Rule};
use crate::text::Span;

#[derive(Clone, Debug)]
pub struct Violation {
    pub rule: Rule,
    pub span: Span,
    pub message: Message,
    /// How to fix the violation.
    pub help: Option<Message>,
    /// The name or value is a near miss of a valid one, or is misplaced, so no other schema version explains it.
    pub is_typo: bool,
    pub conditions: Vec<Condition>,
    /// Further explanation, which does not make the violation uncertain.
    pub notes: Vec<Message>,
    pub related: Vec<RelatedLocation>,
    /// The edits of the only correct fix, if there is one. They are applied together.
    pub fix: Vec<Edit>,
    /// The absent field that the violation is about, as a path below the node at `span`.
    pub missing_field: Option<Box<str>>,
    /// The field path that the API server names, if it is not that of the node at `span`.
    pub reported_field: Option<Box<str>>,
    /// Distinguishes independent violations of one rule at one span, such as two failed CEL expressions.
    pub constraint: Option<Box<str>>,
    /// The spans of the violations that this one causes, which the rule registry may declare superseded.
    pub effects: Vec<Span>,
}

/// Another location that the violation follows from, such as a CRD.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RelatedLocation {
    pub path: String,
    /// In the text of the file at `path`.
    pub span: Span,
    pub message: Message,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub replacement: String,
}

impl Violation {
    pub fn new(rule: Rule, location: impl Into<Span>, message: impl Into<Message>) -> Self {
        Self {
            rule,
            span: location.into(),
            message: message.into(),
            help: None,
            is_typo: false,
            conditions: Vec::new(),
            notes: Vec::new(),
            related: Vec::new(),
            fix: Vec::new(),
            missing_field: None,
            reported_field: None,
            constraint: None,
            effects: Vec::new(),
        }
    }

    pub fn is_certain(&self) -> bool {
        self.conditions.is_empty()
    }

    pub fn help(&mut self, help: impl Into<Message>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    /// Adds a condition, or nothing for `None`.
    pub fn condition(&mut self, condition: impl Into<Option<Condition>>) -> &mut Self {
        self.conditions.extend(condition.into().filter(|condition| !self.conditions.contains(condition)));
        self
    }

    pub fn note(&mut self, note: impl Into<Message>) -> &mut Self {
        self.notes.push(note.into());
        self
    }

    pub fn related(&mut self, path: &str, span: Span, message: impl Into<Message>) -> &mut Self {
        self.related.push(RelatedLocation { path: path.to_owned(), span, message: message.into() });
        self
    }

    pub fn fix(&mut self, span: Span, replacement: impl Into<String>) -> &mut Self {
        self.fix.push(Edit { span, replacement: replacement.into() });
        self
    }

    pub fn missing_field(&mut self, field: &str) -> &mut Self {
        self.missing_field = Some(field.into());
        self
    }

    pub fn reported_field(&mut self, path: impl Into<Box<str>>) -> &mut Self {
        self.reported_field = Some(path.into());
        self
    }

    pub fn constraint(&mut self, constraint: &str) -> &mut Self {
        self.constraint = Some(constraint.into());
        self
    }
}
