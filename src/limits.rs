//! Resource limits on input. `docs/limits.md` lists them for users.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    pub max: usize,
    /// Completes "over the limit of ...".
    pub description: &'static str,
}

impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "over the limit of {}", self.description)
    }
}

impl std::error::Error for Limit {}

pub const FILE_SIZE: Limit = Limit { max: 128 << 20, description: "128 MiB per file" };
/// A syntax tree is many times larger than its text. An object is at most 3 MiB, but a `List` may contain many.
pub const DOCUMENT_NODES: Limit = Limit { max: 4_000_000, description: "4,000,000 nodes per YAML document" };
pub const NESTING: Limit = Limit { max: 256, description: "256 levels of nesting" };
/// The maximum ratio of alias-expanded bytes to document bytes.
pub const ALIAS_EXPANSION: Limit =
    Limit { max: 100, description: "alias expansion to 100 times the document size, or 64 MiB" };
pub const ALIAS_BYTES: usize = 64 << 20;
pub const FINDINGS: Limit = Limit { max: 100_000, description: "100,000 findings per file" };
/// Above this limit, an object's remaining CEL rules are skipped. The API server's cost budget is of the same order.
pub const CEL_STEPS: Limit = Limit { max: 10_000_000, description: "10,000,000 CEL evaluation steps per object" };

pub const RENDER_CPU_TIME: Limit = Limit { max: 30, description: "30 seconds of CPU time per build" };
/// Stops a renderer that is blocked. It is far above the CPU time limit, so that a busy machine does not reach it.
pub const RENDER_WALL_TIME: Limit = Limit { max: 600, description: "10 minutes of wall-clock time per build" };
pub const RENDER_MEMORY: Limit = Limit { max: 900 << 20, description: "900 MiB of memory per build" };
pub const RENDER_OUTPUT: Limit = Limit { max: 64 << 20, description: "64 MiB of output per build" };

pub const EMBEDDING_DEPTH: Limit = Limit { max: 8, description: "8 levels of embedded manifests" };
pub const EMBEDDED_BYTES: Limit =
    Limit { max: 64 << 20, description: "64 MiB of embedded or decompressed text per file" };
/// Variants above this limit are counted as unchecked, not as a failure, since the template is valid.
pub const VARIANTS: Limit = Limit { max: 256, description: "256 variants or 32 MiB of output per template" };
pub const VARIANT_BYTES: usize = 32 << 20;

pub const DETAILED_FINDINGS: Limit = Limit { max: 200, description: "200 findings shown in full" };
