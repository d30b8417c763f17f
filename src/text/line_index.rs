//! Lines and columns.

use std::ops::Range;

use memchr::{memchr2, memchr2_iter, memrchr2};

/// Returns the range of the line that contains `offset`, excluding the line terminator.
pub fn find_line_range(text: &str, offset: usize) -> Range<usize> {
    let (bytes, offset) = (text.as_bytes(), offset.min(text.len()));
    let start = memrchr2(b'\n', b'\r', &bytes[..offset]).map_or(0, |index| index + 1);
    start..memchr2(b'\n', b'\r', &bytes[offset..]).map_or(text.len(), |index| offset + index)
}

/// Converts byte offsets to line and column positions.
pub struct LineIndex<'t> {
    text: &'t str,
    line_starts: Vec<u32>,
    /// The character count before each block, so that computing a column is cheap even in a very long line.
    char_counts: Vec<usize>,
}

const BLOCK_BYTES: usize = 512;

impl<'t> LineIndex<'t> {
    pub fn new(text: &'t str) -> Self {
        let bytes = text.as_bytes();
        let ends = memchr2_iter(b'\n', b'\r', bytes).filter(|&index| !bytes[index..].starts_with(b"\r\n"));
        let mut char_counts = vec![0];
        bytes
            .chunks(BLOCK_BYTES)
            .for_each(|block| char_counts.push(char_counts[char_counts.len() - 1] + count_characters(block)));
        Self { text, line_starts: std::iter::once(0).chain(ends.map(|index| index as u32 + 1)).collect(), char_counts }
    }

    /// Returns the 1-based line and character column of `offset`.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line_starts.partition_point(|&start| start as usize <= offset);
        let count_chars_before = |index: usize| {
            self.char_counts[index / BLOCK_BYTES]
                + count_characters(&self.text.as_bytes()[index / BLOCK_BYTES * BLOCK_BYTES..index])
        };
        (line, count_chars_before(offset) - count_chars_before(self.line_starts[line - 1] as usize) + 1)
    }
}

fn count_characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_for_all_line_endings() {
        let text = "a\r\nb\rç: é\nd";
        assert_eq!(LineIndex::new(text).position(text.find('é').unwrap()), (3, 4));
        assert_eq!(&text[find_line_range(text, 7)], "ç: é");
    }
}
