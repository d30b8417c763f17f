//! Determines how whitespace around block tags is treated.

use std::sync::LazyLock;

use minijinja::syntax::SyntaxConfig;
use regex::Regex;

const HEADER_PREFIX: &str = "#jinja2:";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    trim_blocks: bool,
    lstrip_blocks: bool,
    has_custom_delimiters: bool,
}

impl Options {
    pub const ANSIBLE: Self = Self { trim_blocks: true, lstrip_blocks: false, has_custom_delimiters: false };
    /// For an unknown program. A block tag then neither joins two lines nor indents the next one.
    const LENIENT: Self = Self { trim_blocks: false, lstrip_blocks: true, has_custom_delimiters: false };

    /// Sets the option `name` of Jinja's environment. `is_enabled` is `None` unless the value is a boolean.
    pub fn set_option(&mut self, name: &str, is_enabled: Option<bool>) {
        match name {
            "trim_blocks" => self.trim_blocks = is_enabled.unwrap_or(Self::LENIENT.trim_blocks),
            "lstrip_blocks" => self.lstrip_blocks = is_enabled.unwrap_or(Self::LENIENT.lstrip_blocks),
            _ => self.has_custom_delimiters |= name.ends_with("_string") || name.ends_with("_prefix"),
        }
    }
}

/// Returns the syntax that `candidates` and the `#jinja2:` header of `text` select, and the offset after that header.
pub fn resolve_syntax(text: &str, candidates: &[Options]) -> Result<(SyntaxConfig, usize), &'static str> {
    static CUSTOM_DELIMITER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"#[{%|][- ]|[<\[]%|<\{|(?:\[\[|<<|\(\() [a-z_][\w.]* (?:\||\]\]|>>|\)\))")
            .expect("the pattern is valid")
    });
    let header = text.split_inclusive('\n').next().filter(|line| line.starts_with(HEADER_PREFIX));
    let mut options = match candidates {
        [] if header.is_some() => Options::ANSIBLE,
        [first, rest @ ..] if rest.iter().all(|other| other == first) => *first,
        _ => Options::LENIENT,
    };
    let settings = header.into_iter().flat_map(|header| header[HEADER_PREFIX.len()..].split(','));
    for (name, value) in settings.filter_map(|setting| setting.split_once(':')) {
        options.set_option(name.trim(), value.trim().to_ascii_lowercase().parse().ok());
    }
    let has_custom_delimiters = options.has_custom_delimiters
        || candidates.iter().any(|candidate| candidate.has_custom_delimiters)
        || (candidates.is_empty() && header.is_none() && CUSTOM_DELIMITER.is_match(text));
    let syntax = SyntaxConfig::builder()
        .trim_blocks(options.trim_blocks)
        .lstrip_blocks(options.lstrip_blocks)
        .keep_trailing_newline(true)
        .build();
    let syntax =
        syntax.ok().filter(|_| !has_custom_delimiters).ok_or("templates with custom delimiters are not supported")?;
    Ok((syntax, header.map_or(0, str::len)))
}
