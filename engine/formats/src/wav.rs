//! Repairs the container of a WAV file.
//!
//! Games have always played files with wrong lengths, stray chunks or chunks out of order, all of
//! which the decoder refuses.

use crate::FormatError;

/// The format and samples of `bytes` in a correct container, with nothing else. `file` names it in errors.
pub fn tidy(file: &str, bytes: &[u8]) -> Result<Vec<u8>, FormatError> {
    let find = |name, purpose| {
        let found = chunks(bytes).find(|(id, _)| *id == name).map(|(_, body)| body);
        found.ok_or_else(|| FormatError::new(file, format!("the WAV file has no {purpose} chunk")))
    };
    let (format, data) = (find(b"fmt ", "format")?, find(b"data", "data")?);
    // The rest of a plain PCM format chunk has no meaning, and is often rubbish.
    let format = if format.starts_with(&[1, 0]) { &format[..format.len().min(16)] } else { format };
    // The samples may be a whole piece of music, so they are copied only once.
    let (format, padding) = (chunk(b"fmt ", format), &[0][..data.len() % 2]);
    let [whole, length] =
        [12 + format.len() + data.len() + padding.len(), data.len()].map(|size| (size as u32).to_le_bytes());
    Ok([&b"RIFF"[..], &whole, b"WAVE", &format, b"data", &length, data, padding].concat())
}

/// One chunk, padded to an even length.
pub fn chunk(id: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [id, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
}

/// Each chunk's id and body. One that claims more than the file holds gets what there is.
fn chunks(file: &[u8]) -> impl Iterator<Item = (&[u8; 4], &[u8])> {
    let mut rest = file.get(12..).unwrap_or_default();
    std::iter::from_fn(move || {
        let (id, after) = rest.split_first_chunk()?;
        let (length, after) = after.split_first_chunk()?;
        let (body, after) = after.split_at(after.len().min(u32::from_le_bytes(*length) as usize));
        rest = after.get(body.len() % 2..).unwrap_or_default();
        Some((id, body))
    })
}
