//! Shader scripts: the `scripts/*.shader` files that say how surfaces look.
//!
//! A mistake costs as little as it can. A missing or unknown value is passed over, an unknown keyword
//! spoils one shader, and unmatched braces spoil only the rest of the file.

mod general;
mod model;
mod stage;
#[cfg(test)]
mod tests;
mod words;

pub use model::{
    AlphaSource, AlphaTest, Blend, ColorSource, Coordinates, Deform, DepthTest, Factor, Fog,
    MAX_ANIMATION_FRAMES, MAX_DEFORMS, MAX_STAGES, MAX_TEXTURE_MODS, Map, Shader, Sides, Sky, Stage,
    TextureMod, Wave, WaveShape, sort,
};

use self::words::{Words, is_brace};
use crate::tokens::Tokens;
use crate::{FormatError, text};

/// The most bytes in one file. Its shaders can take thirty times that in memory.
pub const MAX_SCRIPT_BYTES: usize = 8 << 20;

/// The contents of one file.
#[derive(Debug, Clone, PartialEq)]
pub struct Script {
    /// In the order written. A name may occur twice.
    pub definitions: Vec<Definition>,
    /// Why reading stopped before the end, if it did.
    pub error: Option<FormatError>,
}

/// One named block of a [`Script`].
#[derive(Debug, Clone, PartialEq)]
pub struct Definition {
    /// As written.
    pub name: String,
    /// What the block says, or why it cannot be used.
    pub shader: Result<Shader, FormatError>,
}

impl Script {
    /// Reads as much of a file as makes sense. `file` is its name, for errors.
    pub fn parse(file: &str, bytes: &[u8]) -> Self {
        if bytes.len() > MAX_SCRIPT_BYTES {
            let cause = format!("larger than the limit of {} MiB", MAX_SCRIPT_BYTES >> 20);
            return Self { definitions: Vec::new(), error: Some(FormatError::new(file, cause)) };
        }
        let text = text::decode_file(bytes);
        let mut tokens = Tokens::new(&text);
        let mut definitions = Vec::new();
        while let Some(name) = tokens.next() {
            let error =
                |line, cause: &str| FormatError::new(file, format!("line {line}: {}: {cause}", name.text));
            let body = match take_block(&mut tokens) {
                Ok(body) => body,
                Err(cause) => return Self { definitions, error: Some(error(name.line, cause)) },
            };
            let mut words = Words::new(body);
            let shader = general::read(&mut words).map_err(|cause| error(words.line(), &cause));
            definitions.push(Definition { name: name.text.to_owned(), shader });
        }
        Self { definitions, error: None }
    }
}

/// Moves past a block, and gives the place just inside its opening brace.
fn take_block<'a>(tokens: &mut Tokens<'a>) -> Result<Tokens<'a>, &'static str> {
    if !tokens.next().is_some_and(|token| is_brace(token, "{")) {
        return Err("expected { after the name");
    }
    let body = tokens.clone();
    let mut depth = 1;
    while depth > 0 {
        let token = tokens.next().ok_or("its { is never closed")?;
        depth += usize::from(is_brace(token, "{"));
        depth -= usize::from(is_brace(token, "}"));
    }
    Ok(body)
}
