//! Small made-up files, so that tests and fuzzers in any crate need no modeller or font editor.

mod arm;
mod fonts;

pub use arm::{Arm, Encoding};
pub use fonts::{Composition, font_table, opentype, truetype};

fn ints(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn name(text: &str, width: usize) -> Vec<u8> {
    format!("{text:\0<width$}").into_bytes()
}

/// Where each of `parts` starts if they follow one another from `start`, and then where they end.
fn offsets(start: usize, parts: &[Vec<u8>]) -> Vec<i32> {
    (0..=parts.len())
        .map(|count| (start + parts[..count].iter().map(Vec::len).sum::<usize>()) as i32)
        .collect()
}
