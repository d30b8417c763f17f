//! A recursive-descent parser for Go. Function bodies are skipped by brace matching and parsed on first use.
//!
//! The tree omits what no analysis reads, such as type parameters and interface methods. Names and literals are spans.

mod ast;
mod declarations;
mod expressions;
mod parser;
mod scanner;
mod statements;
#[cfg(test)]
mod tests;

pub use ast::*;
pub use declarations::{parse_file, parse_imports};
pub use parser::SyntaxError;
pub use scanner::{Scanner, TokenKind, is_word_byte};
