//! Typed messages. Text from a checked file enters a message only as an argument that redaction can replace.

use std::borrow::Cow;
use std::fmt::{self, Display};

use super::credentials;
use crate::text::placeholder::decode_placeholders;
use crate::yaml::Node;

/// Builds a [`Message`] from a literal template with one `{}` for each argument.
///
/// An argument is a [`Node`], a `&'static str`, a number, another message, or the result of [`user_value`],
/// [`user_key`], [`code`] or [`text`]. Any other string does not compile, so each has to be classified.
macro_rules! message {
    ($template:literal $(, $argument:expr)* $(,)?) => {{
        const { assert!($crate::diagnostics::count_slots($template) == <[&str]>::len(&[$(stringify!($argument)),*])) };
        $crate::diagnostics::Message::new($template, vec![$($argument.into()),*])
    }};
}
pub(crate) use message;

const SLOT: &str = "{}";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Message {
    error_type: Option<ErrorType>,
    template: &'static str,
    arguments: Vec<Argument>,
}

/// The type of a field error, as the API server prints it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ErrorType {
    Required,
    Invalid,
    Unsupported,
    Duplicate,
    NotFound,
    Forbidden,
    TooLong,
    TooMany,
    Immutable,
    UnknownField,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Argument {
    /// Prose or a number that holds no value of a checked object.
    Text(Cow<'static, str>),
    /// An identifier that is no credential: a schema's field or enum value, a known kind, or a path.
    Code(String),
    /// A key or an object name from a checked file. Misplaced secret content can parse as one.
    UserKey(String),
    /// A value from a checked file, or text that is computed from one.
    UserValue(String),
    Redacted,
    Message(Message),
    /// Items separated by commas, with the conjunction before the last.
    List(Vec<Argument>, &'static str),
}

pub fn text(value: impl Display) -> Argument {
    Argument::Text(value.to_string().into())
}

pub fn code(value: impl Display) -> Argument {
    Argument::Code(decode_placeholders(&value.to_string()).into_owned())
}

pub fn user_key(value: impl Display) -> Argument {
    Argument::UserKey(decode_placeholders(&value.to_string()).into_owned())
}

pub fn user_value(value: impl Display) -> Argument {
    Argument::UserValue(decode_placeholders(&value.to_string()).into_owned())
}

/// Prints as "a, b and c".
pub fn and_list(items: impl IntoIterator<Item: Into<Argument>>) -> Argument {
    Argument::List(items.into_iter().map(Into::into).collect(), " and ")
}

/// Prints as "a, b or c".
pub fn or_list(items: impl IntoIterator<Item: Into<Argument>>) -> Argument {
    Argument::List(items.into_iter().map(Into::into).collect(), " or ")
}

/// Counts the `{}` in `template`, for the compile-time check in [`message`].
pub const fn count_slots(template: &str) -> usize {
    let (mut rest, mut count) = (template.as_bytes(), 0);
    while let [first, tail @ ..] = rest {
        count += matches!((first, tail), (b'{', [b'}', ..])) as usize;
        rest = tail;
    }
    count
}

impl Message {
    pub fn new(template: &'static str, arguments: Vec<Argument>) -> Self {
        Self { error_type: None, template, arguments }
    }

    pub fn error_type(&self) -> Option<ErrorType> {
        self.error_type
    }

    /// Formats the message as the API server formats an error in the field at `field_path`.
    pub fn format_at_field(&self, field_path: Option<&str>) -> String {
        match (self.error_type, field_path) {
            (Some(error_type @ ErrorType::UnknownField), Some(field_path)) => {
                let detail = Self { error_type: None, ..self.clone() };
                format!("{} `{field_path}` {detail}", error_type.as_str()).trim_end().to_owned()
            }
            (Some(_), Some(field_path)) => format!("{field_path}: {self}"),
            _ => self.to_string(),
        }
    }

    pub fn has_user_arguments(&self) -> bool {
        self.redact(&|_| true) != *self
    }

    /// Returns a copy in which each user key and user value for which `is_secret` is true is redacted.
    pub fn redact(&self, is_secret: &dyn Fn(&Argument) -> bool) -> Self {
        Self { arguments: self.arguments.iter().map(|argument| argument.redact(is_secret)).collect(), ..*self }
    }
}

impl ErrorType {
    /// Returns a message of this type. Reports print it as `<field path>: <error type>: <detail>`.
    pub fn with_detail(self, detail: impl Into<Message>) -> Message {
        Message { error_type: Some(self), ..detail.into() }
    }

    fn as_str(self) -> &'static str {
        match self {
            Self::Required => "Required value",
            Self::Invalid => "Invalid value",
            Self::Unsupported => "Unsupported value",
            Self::Duplicate => "Duplicate value",
            Self::NotFound => "Not found",
            Self::Forbidden => "Forbidden",
            Self::TooLong => "Too long",
            Self::TooMany => "Too many",
            Self::Immutable => "field is immutable",
            Self::UnknownField => "unknown field",
        }
    }
}

impl Argument {
    fn redact(&self, is_secret: &dyn Fn(&Argument) -> bool) -> Self {
        match self {
            Self::UserKey(_) | Self::UserValue(_) if is_secret(self) => Self::Redacted,
            Self::Message(message) => Self::Message(message.redact(is_secret)),
            Self::List(items, conjunction) => {
                Self::List(items.iter().map(|item| item.redact(is_secret)).collect(), conjunction)
            }
            _ => self.clone(),
        }
    }
}

impl Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(error_type) = self.error_type {
            write!(formatter, "{}{}", error_type.as_str(), if self.template.is_empty() { "" } else { ": " })?;
        }
        let mut literals = self.template.splitn(self.arguments.len() + 1, SLOT);
        formatter.write_str(literals.next().unwrap_or_default())?;
        self.arguments.iter().zip(literals).try_for_each(|(argument, literal)| write!(formatter, "{argument}{literal}"))
    }
}

impl Display for Argument {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => formatter.write_str(text),
            Self::Code(text) | Self::UserKey(text) | Self::UserValue(text) => write!(formatter, "`{text}`"),
            Self::Redacted => write!(formatter, "`{}`", credentials::MASK),
            Self::Message(message) => message.fmt(formatter),
            Self::List(items, conjunction) => items.iter().enumerate().try_for_each(|(index, item)| match index {
                0 => item.fmt(formatter),
                _ if index + 1 == items.len() => write!(formatter, "{conjunction}{item}"),
                _ => write!(formatter, ", {item}"),
            }),
        }
    }
}

impl From<&'static str> for Message {
    fn from(text: &'static str) -> Self {
        Self::new(text, Vec::new())
    }
}

impl From<ErrorType> for Message {
    fn from(error_type: ErrorType) -> Self {
        error_type.with_detail("")
    }
}

impl From<&'static str> for Argument {
    fn from(text: &'static str) -> Self {
        Self::Text(text.into())
    }
}

impl From<usize> for Argument {
    fn from(number: usize) -> Self {
        text(number)
    }
}

impl From<Message> for Argument {
    fn from(message: Message) -> Self {
        Self::Message(message)
    }
}

impl From<Node<'_>> for Argument {
    fn from(node: Node) -> Self {
        Self::UserValue(credentials::format_masked(&node))
    }
}

impl From<&Node<'_>> for Argument {
    fn from(node: &Node) -> Self {
        (*node).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn redaction_replaces_only_user_arguments() {
        let values = or_list([user_value("server"), code("b"), user_key("c")]);
        let message = ErrorType::Invalid.with_detail(message!("the server rejects {}", message!("{}", values)));
        assert_eq!(message.to_string(), "Invalid value: the server rejects `server`, `b` or `c`");
        assert_eq!(message.redact(&|_| true).to_string(), "Invalid value: the server rejects `***`, `b` or `***`");
    }

    #[test]
    fn braces_in_arguments_and_plain_text_are_not_slots() {
        assert_eq!(message!("{} and {}", user_value("{}"), 2).to_string(), "`{}` and 2");
        assert_eq!(Message::from("write `{}`").to_string(), "write `{}`");
    }
}
