//! Detects the language of a file that can contain manifests from its path.

use crate::path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    /// YAML or JSON, or a template of either.
    Yaml,
    Jinja,
    Go,
    Shell,
    Python,
    Rust,
    Markdown,
    /// A build file or a template language whose manifests are only counted.
    Unsupported,
}

impl Language {
    pub fn from_path(file: &str) -> Option<Self> {
        let name = path::file_name(file);
        let Some(dot) = name.bytes().rposition(|byte| byte == b'.') else {
            let is_script = ["hack", "script", "scripts"].contains(&path::file_name(path::parent(file)));
            return match name {
                "Kustomization" | "user-data" => Some(Self::Yaml),
                "Makefile" | "GNUmakefile" | "justfile" | "Jenkinsfile" | "Tiltfile" => Some(Self::Unsupported),
                _ => (is_script && name.starts_with(char::is_lowercase)).then_some(Self::Shell),
            };
        };
        Some(match &name[dot + 1..] {
            extension if extension.bytes().any(|byte| byte.is_ascii_uppercase()) => {
                return Self::from_path(&name[dot..].to_ascii_lowercase());
            }
            "tmpl" | "tpl" | "gotmpl" | "template" | "in" if name[..dot].ends_with(".sh") => Self::Shell,
            "tmpl" | "tpl" | "gotmpl" | "template" | "in" if name[..dot].ends_with(".md") => Self::Markdown,
            "yaml" | "yml" | "json" | "bu" | "tmpl" | "tpl" | "gotmpl" | "template" | "in" => Self::Yaml,
            "j2" | "jinja" | "jinja2" => Self::Jinja,
            "erb" | "tftpl" | "tf" | "mustache" | "hbs" | "ejs" | "liquid" | "ftl" | "vm" | "njk" | "mk"
            | "jsonnet" | "libsonnet" | "cue" | "envsubst" => Self::Unsupported,
            "go" => Self::Go,
            "sh" | "bash" => Self::Shell,
            "py" => Self::Python,
            "rs" => Self::Rust,
            "md" | "markdown" => Self::Markdown,
            _ => return None,
        })
    }
}
