//! Shader scripts: the `scripts/*.shader` files that say how surfaces look.
//!
//! A mistake costs as little as it can. A missing or unknown value is passed over with a remark, and an
//! unknown keyword or an unmatched brace spoils one shader.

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

use self::words::Words;
use crate::tokens::{Token, Tokens};
use crate::{FormatError, text};

/// The most bytes in one file. Its shaders can take thirty times that in memory.
pub const MAX_SCRIPT_BYTES: usize = 8 << 20;

/// The contents of one file.
#[derive(Debug, Clone, PartialEq)]
pub struct Script {
    /// In the order written. A name may occur twice.
    pub definitions: Vec<Definition>,
    /// The first thing that is wrong with the file itself: it is too large, has text outside any shader, or
    /// leaves a block open.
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
        let mut script = Self { definitions: Vec::new(), error: None };
        let mut name: Option<Token> = None;
        let complaint =
            |line, name: &str, cause: &str| FormatError::new(file, format!("line {line}: {name}: {cause}"));
        let stray = |word: Token| complaint(word.line, word.text, "expected a name and then {");
        while let Some(token) = tokens.next() {
            if !token.is_brace("{") {
                if let Some(word) = name.replace(token) {
                    script.error.get_or_insert_with(|| stray(word));
                }
                continue;
            }
            let mut words = Words::new(tokens.clone());
            let is_closed = skip_block(&mut tokens);
            let Some(name) = name.take().filter(|name| !name.is_brace("}")) else {
                script.error.get_or_insert_with(|| stray(token));
                continue;
            };
            let shader = if is_closed {
                general::read(&mut words).map_err(|cause| complaint(words.line(), name.text, &cause))
            } else {
                let error = complaint(name.line, name.text, "its { is never closed");
                script.error.get_or_insert_with(|| error.clone());
                Err(error)
            };
            let remarks =
                words.remarks.iter().map(|(line, cause)| complaint(*line, name.text, cause)).collect();
            let shader =
                shader.map(|shader| Shader { remarks, defined_at: Some((file.into(), name.line)), ..shader });
            script.definitions.push(Definition { name: name.text.to_owned(), shader });
        }
        script.error = script.error.or(name.map(stray));
        script
    }
}

/// Moves past the rest of a block, and says whether it was closed. If not, moves only as far as the likely
/// name of the next shader: a word that starts a line, is no keyword, and has a block after it.
fn skip_block(tokens: &mut Tokens) -> bool {
    let (mut depth, mut next_shader, mut last_line) = (1, None, tokens.line());
    // A stage holds no blocks, so going deeper means that a brace is missing.
    while (1..=2).contains(&depth) {
        let before = tokens.clone();
        let Some(token) = tokens.next() else { break };
        if token.is_brace("{") {
            depth += 1;
        } else if token.is_brace("}") {
            depth -= 1;
        } else if next_shader.is_none()
            && token.line > last_line
            && !general::stands_alone(token.text)
            && tokens.peek().is_some_and(|next| next.is_brace("{"))
        {
            next_shader = Some(before);
        }
        last_line = token.line;
    }
    if let Some(place) = next_shader.filter(|_| depth > 0) {
        *tokens = place;
    }
    depth == 0
}
