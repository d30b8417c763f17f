//! Rules that read one YAML document, which may have failed to parse.

pub mod embedded_syntax;
pub mod yaml_text;
