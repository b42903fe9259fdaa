//! The error that every parser returns.

use crate::text;

/// How many characters are kept from each end of a long cause.
const CAUSE_END: usize = 200;

/// Why a file was refused: `maps/pit.bsp: nodes[17].plane: index 912 out of range (640 entries)`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {cause}")]
pub struct FormatError {
    file: String,
    cause: String,
}

impl FormatError {
    /// `cause` starts with the record or line at fault, where there is one. It may quote a word of any
    /// length from the file, so a long one loses its middle.
    pub fn new(file: &str, cause: impl Into<String>) -> Self {
        let mut cause = cause.into();
        let head = text::truncate(&cause, CAUSE_END).len();
        if let Some((tail, _)) = cause.char_indices().nth_back(CAUSE_END - 1).filter(|&(at, _)| at > head) {
            cause = format!("{}...{}", &cause[..head], &cause[tail..]);
        }
        Self { file: file.to_owned(), cause }
    }

    /// The same, for a fault that lies in one entry of a `table`.
    pub(crate) fn within(self, table: &str, index: usize) -> Self {
        Self { cause: format!("{table}[{index}].{}", self.cause), ..self }
    }

    /// The name of the refused file.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// What is wrong with it.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_word_from_the_file_is_not_repeated_in_full() {
        let error = FormatError::new("f", format!("line 1: {} has no value", "é".repeat(1 << 20)));
        assert!(error.cause().starts_with("line 1: éé") && error.cause().ends_with("éé has no value"));
        assert_eq!(text::len(error.cause()), 403);
    }
}
