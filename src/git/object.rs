//! Object ids, and reading blobs.

use std::fmt;
use std::io::{self, BufRead, Read};

use anyhow::Result;
use sha1::{Digest, Sha1};
use sha2::Sha256;

use super::Git;
use crate::limits;

/// A git object id, in SHA-1 or SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ObjectId {
    bytes: [u8; 32],
    len: u8,
}

pub enum Blob {
    Content(Vec<u8>),
    /// A partial clone has not fetched the blob.
    Missing,
    TooLarge,
}

impl Git {
    /// Reads `ids` with one process, and returns one blob for each.
    pub fn read_blobs(&self, ids: &[ObjectId]) -> Result<Vec<Blob>> {
        let request: String = ids.iter().map(|id| format!("{id}\n")).collect();
        self.run_with_input(&["cat-file", "--batch", "--buffer"], request.as_bytes(), |output| {
            ids.iter().map(|_| read_next_blob(output)).collect()
        })
    }
}

fn read_next_blob(output: &mut dyn BufRead) -> Result<Blob> {
    let mut header = String::new();
    output.read_line(&mut header)?;
    let Some(size) = header.trim_end().split(' ').nth(2).and_then(|size| size.parse::<usize>().ok()) else {
        return Ok(Blob::Missing);
    };
    if size > limits::FILE_SIZE.max {
        io::copy(&mut output.take(size as u64 + 1), &mut io::sink())?;
        return Ok(Blob::TooLarge);
    }
    let mut blob = vec![0; size + 1];
    output.read_exact(&mut blob)?;
    blob.pop();
    Ok(Blob::Content(blob))
}

impl ObjectId {
    /// Returns the all-zero id in the hash algorithm of `git`, or in SHA-1 outside a repository.
    pub fn null(git: Option<&Git>) -> Self {
        let format = git.and_then(|git| git.run(&["rev-parse", "--show-object-format"]).ok());
        Self { bytes: [0; 32], len: if format.is_some_and(|format| format.trim() == "sha256") { 32 } else { 20 } }
    }

    pub fn parse(hex: &str) -> Option<Self> {
        let mut bytes = [0; 32];
        let digit = |digit: u8| char::from(digit).to_digit(16);
        for (byte, pair) in bytes.iter_mut().zip(hex.as_bytes().chunks_exact(2)) {
            *byte = (digit(pair[0])? * 16 + digit(pair[1])?) as u8;
        }
        Some(Self { bytes, len: (hex.len() / 2).min(32) as u8 })
    }

    /// Returns the blob id of `content`, using the same hash algorithm as `self`. This avoids `git diff`, which
    /// runs the repository's filters.
    pub fn hash_blob(self, content: &[u8]) -> Self {
        self.hash_object("blob", content)
    }

    /// Returns true if `content` is this blob with CRLF line endings, as git may check it out.
    pub fn matches_with_crlf(self, content: &[u8]) -> bool {
        let lines = content.split_inclusive(|&byte| byte == b'\n');
        let parts = lines.flat_map(|line| line.strip_suffix(b"\r\n").map_or([line, b""], |text| [text, b"\n"]));
        content.contains(&b'\r') && self.hash_blob(&parts.collect::<Vec<_>>().concat()) == self
    }

    pub(super) fn hash_object(self, object_type: &str, content: &[u8]) -> Self {
        let header = format!("{object_type} {}\0", content.len());
        let mut bytes = [0; 32];
        match self.len {
            20 => bytes[..20].copy_from_slice(&Sha1::new().chain_update(header).chain_update(content).finalize()),
            _ => bytes.copy_from_slice(&Sha256::new().chain_update(header).chain_update(content).finalize()),
        }
        Self { bytes, len: self.len }
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.bytes[..usize::from(self.len)].iter().flat_map(|byte| [byte >> 4, byte & 15]);
        out.write_str(&digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect::<String>())
    }
}
