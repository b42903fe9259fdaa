//! Skins: `surface,shader` lines that dress a model.

use crate::tokens::Tokens;
use crate::{FormatError, text};

/// The most surfaces in a skin.
pub const MAX_SURFACES: usize = 256;
/// The most bytes in a skin's file, which also bounds the names that are kept.
pub const MAX_BYTES: usize = 128 << 10;

/// A shader for each named surface of a model.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Skin {
    /// In the order written; never empty. Where a surface occurs twice, the first counts.
    pub surfaces: Vec<SkinSurface>,
}

/// One line of a [`Skin`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SkinSurface {
    /// The surface's name, in lower case.
    pub name: String,
    /// The shader's name, as written.
    pub shader: String,
}

impl Skin {
    /// Reads a `.skin` file. `file` is its name, for errors. Tags, and lines with no shader, are passed over.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, FormatError> {
        if bytes.len() > MAX_BYTES {
            return Err(FormatError::new(file, format!("larger than the limit of {} KiB", MAX_BYTES >> 10)));
        }
        let text = text::decode_file(bytes).replace(',', " ");
        let mut tokens = Tokens::new(&text);
        let mut surfaces = Vec::new();
        while let Some(name) = tokens.next() {
            let name = name.text.to_ascii_lowercase();
            if name.contains("tag_") {
                continue;
            }
            let Some(shader) = tokens.next_on_line() else { continue };
            if surfaces.len() == MAX_SURFACES {
                return Err(FormatError::new(file, format!("more than {MAX_SURFACES} surfaces")));
            }
            surfaces.push(SkinSurface { name, shader: shader.text.to_owned() });
        }
        if surfaces.is_empty() {
            return Err(FormatError::new(file, "no line has the form surface,shader"));
        }
        Ok(Self { surfaces })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_comments_case_and_line_endings_do_not_matter() {
        let text = b"\xEF\xBB\xBFtag_head,\r\nH_Head,models/A.tga\r\n// x,y\r\nbare,\r\nh_hat, \"b c\"";
        let skin = Skin::parse("a.skin", text).unwrap();
        let pairs: Vec<_> = skin.surfaces.iter().map(|each| (&*each.name, &*each.shader)).collect();
        assert_eq!(pairs, [("h_head", "models/A.tga"), ("h_hat", "b c")]);
    }

    #[test]
    fn a_skin_with_no_surfaces_or_too_many_is_refused() {
        let error = |text: &str| Skin::parse("a.skin", text.as_bytes()).unwrap_err().to_string();
        assert_eq!(error("tag_head,\n"), "a.skin: no line has the form surface,shader");
        assert_eq!(error(&"a,b\n".repeat(257)), "a.skin: more than 256 surfaces");
    }

    #[test]
    fn a_huge_file_is_refused() {
        let error = Skin::parse("a.skin", &[b"head,", &[b'x'; MAX_BYTES][..]].concat()).unwrap_err();
        assert_eq!(error.to_string(), "a.skin: larger than the limit of 128 KiB");
    }
}
