//! The files that demos, videos and screenshots go to.

use harena_common::Common;
use harena_vfs::Vfs;

/// Files of one name are numbered below this.
const MAX_NUMBERED: u32 = 10_000;

/// A family of files, such as `demos/demo0000.dm_71` and on.
pub(crate) struct Series<'a> {
    pub folder: &'a str,
    /// What a file without a name of its own is called, before its number.
    pub unnamed: &'a str,
    /// With its dot.
    pub extension: &'a str,
}

impl Series<'_> {
    /// The file that `stem` asks for.
    pub fn named(&self, stem: &str) -> String {
        format!("{}/{stem}{}", self.folder, self.extension)
    }

    /// The same, numbered if `stem` is empty or is taken.
    pub fn next_free(&self, files: &Vfs, stem: &str) -> Result<String, &'static str> {
        let mut names = (0..MAX_NUMBERED).map(|number| match (stem, number) {
            ("", _) => self.named(&format!("{}{number:04}", self.unnamed)),
            (_, 0) => self.named(stem),
            _ => self.named(&format!("{stem}-{}", number + 1)),
        });
        // A pure server hides loose files from the search.
        names
            .find(|file| files.written_size(file).is_none() && !files.exists(file))
            .ok_or("every number is taken")
    }
}

/// Removes a recording that holds nothing.
pub(crate) fn discard(common: &mut Common, files: &Vfs, name: &str) {
    match files.remove(name) {
        Ok(()) => common.println(format_args!("{name} is not kept, since nothing was recorded")),
        Err(error) => common.warn(error),
    }
}
