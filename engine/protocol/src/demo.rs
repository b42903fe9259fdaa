//! Demo files: the messages that a client received, one record each.

use crate::MAX_MESSAGE_BYTES;

/// One message, for [`ClientEnd::receive_message`](crate::ClientEnd::receive_message).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Record<'a> {
    /// Its sequence number.
    pub sequence: i32,
    /// Its bytes, which are not scrambled.
    pub message: &'a [u8],
}

/// Why the rest of a demo cannot be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum DemoError {
    /// The file stops before its end marker, as when the recording engine crashed.
    #[error("the demo is cut short")]
    Truncated,
    /// A record states this length.
    #[error("a demo message claims {0} bytes; the limit is {MAX_MESSAGE_BYTES}")]
    Length(i32),
}

/// The records of a demo file, up to its end marker or the first error.
pub fn records(file: &[u8]) -> impl Iterator<Item = Result<Record<'_>, DemoError>> {
    let mut rest = Some(file);
    std::iter::from_fn(move || {
        let next = split_record(rest.take()?).transpose()?;
        Some(next.map(|(record, after)| {
            rest = Some(after);
            record
        }))
    })
}

fn split_record(bytes: &[u8]) -> Result<Option<(Record<'_>, &[u8])>, DemoError> {
    let (sequence, bytes) = bytes.split_first_chunk().ok_or(DemoError::Truncated)?;
    let (length, bytes) = bytes.split_first_chunk().ok_or(DemoError::Truncated)?;
    let length = match i32::from_le_bytes(*length) {
        -1 => return Ok(None),
        length if (0..=MAX_MESSAGE_BYTES as i32).contains(&length) => length as usize,
        length => return Err(DemoError::Length(length)),
    };
    let (message, rest) = bytes.split_at_checked(length).ok_or(DemoError::Truncated)?;
    Ok(Some((Record { sequence: i32::from_le_bytes(*sequence), message }, rest)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_before_the_damage_are_kept() {
        let first = Ok(Record { sequence: 7, message: b"hi" });
        for (tail, error) in [
            (&b"\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFFjunk"[..], None),
            (b"", Some(DemoError::Truncated)),
            (b"\x08\0\0\0\x02\0\0\0h", Some(DemoError::Truncated)),
            (b"\x08\0\0\0\xFE\xFF\xFF\xFF", Some(DemoError::Length(-2))),
            (b"\x08\0\0\0\0\0\0\x01", Some(DemoError::Length(1 << 24))),
        ] {
            let file = [b"\x07\0\0\0\x02\0\0\0hi", tail].concat();
            let expected: Vec<_> = std::iter::once(first).chain(error.map(Err)).collect();
            assert_eq!(records(&file).collect::<Vec<_>>(), expected);
        }
    }
}
