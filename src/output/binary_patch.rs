//! Git's binary patch format. Its delta holds only the inserted bytes, and offsets for all others.

use std::io::{self, Write};
use std::ops::Range;

use flate2::Compression;
use flate2::write::ZlibEncoder;

use similar::{Algorithm, DiffTag};

use crate::git::ObjectId;

const BASE85_DIGITS: &[u8; 85] =
    b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
/// The character that encodes each line length, from 1 byte.
const LINE_LENGTHS: &[u8; 52] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const MAX_INSERT_BYTES: usize = 0x7F;
const MAX_COPY_BYTES: usize = 0xFFFF;
/// A copy instruction that is followed by four offset bytes and two size bytes.
const COPY_OPCODE: u8 = 0b1011_1111;

/// Returns the lines after `diff --git` of a patch from `old` to `new`. `null_id` selects the hash algorithm.
pub fn format_binary_patch(old: &[u8], new: &[u8], null_id: ObjectId) -> io::Result<String> {
    let delta = compute_delta(old, new);
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&delta)?;
    let lines: String = encoder.finish()?.chunks(LINE_LENGTHS.len()).map(encode_line).collect();
    let (old_id, new_id, size) = (null_id.hash_blob(old), null_id.hash_blob(new), delta.len());
    Ok(format!("index {old_id}..{new_id}\nGIT binary patch\ndelta {size}\n{lines}\n"))
}

fn compute_delta(old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut delta = Vec::new();
    for mut size in [old.len(), new.len()] {
        while size >= 0x80 {
            delta.push(size as u8 | 0x80);
            size >>= 7;
        }
        delta.push(size as u8);
    }
    for (old_range, new_range) in align_lines(old, new) {
        for operation in similar::capture_diff(Algorithm::Myers, old, old_range, new, new_range) {
            if operation.tag() == DiffTag::Equal {
                for start in operation.old_range().step_by(MAX_COPY_BYTES) {
                    delta.push(COPY_OPCODE);
                    delta.extend((start as u32).to_le_bytes());
                    delta.extend(((operation.old_range().end - start).min(MAX_COPY_BYTES) as u16).to_le_bytes());
                }
            } else {
                for inserted in new[operation.new_range()].chunks(MAX_INSERT_BYTES) {
                    delta.push(inserted.len() as u8);
                    delta.extend(inserted);
                }
            }
        }
    }
    delta
}

/// Returns pairs of corresponding byte ranges that cover `old` and `new`, each small enough to diff by byte.
fn align_lines(old: &[u8], new: &[u8]) -> Vec<(Range<usize>, Range<usize>)> {
    let [old_lines, new_lines] = [old, new].map(|bytes| Vec::from_iter(bytes.split_inclusive(|&byte| byte == b'\n')));
    let (mut ranges, mut old_offset, mut new_offset) = (Vec::new(), 0, 0);
    for operation in similar::capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines) {
        let (old_block, new_block) = (&old_lines[operation.old_range()], &new_lines[operation.new_range()]);
        let mut push_pair = |old_block: &[&[u8]], new_block: &[&[u8]]| {
            let [old_length, new_length] =
                [old_block, new_block].map(|lines| lines.iter().map(|line| line.len()).sum::<usize>());
            ranges.push((old_offset..old_offset + old_length, new_offset..new_offset + new_length));
            (old_offset, new_offset) = (old_offset + old_length, new_offset + new_length);
        };
        if operation.tag() == DiffTag::Replace && old_block.len() == new_block.len() {
            old_block.chunks(1).zip(new_block.chunks(1)).for_each(|(old_line, new_line)| push_pair(old_line, new_line));
        } else {
            push_pair(old_block, new_block);
        }
    }
    ranges
}

fn encode_line(bytes: &[u8]) -> String {
    let digits = bytes.chunks(4).flat_map(|group| {
        let number = u32::from_be_bytes(std::array::from_fn(|index| group.get(index).copied().unwrap_or(0)));
        (0..5).rev().map(move |exponent| BASE85_DIGITS[(number / 85_u32.pow(exponent) % 85) as usize])
    });
    [LINE_LENGTHS[bytes.len() - 1]].into_iter().chain(digits).chain(*b"\n").map(char::from).collect()
}
