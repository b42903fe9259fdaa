//! What the player must be told in the menu, since the console is not open.

use std::fmt::Display;

use harena_formats::text;

use crate::Common;

const MAX_NOTICES: usize = 8;
const MAX_NOTICE_BYTES: usize = 1024;

impl Common {
    /// Warns of something, and has the menu show it too.
    pub fn notify(&mut self, line: impl Display) {
        self.warn(&line);
        self.keep_notice(&line.to_string());
    }

    /// What has been kept for the menu since the last call: those warnings, and the errors of its own commands.
    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    pub(crate) fn keep_notice(&mut self, line: &str) {
        if self.notices.len() < MAX_NOTICES {
            self.notices.push(text::truncate(line, MAX_NOTICE_BYTES).to_owned());
        }
    }
}
