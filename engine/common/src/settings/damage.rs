//! A settings file that a crash, a full disk or another program has spoiled.

use harena_console::Args;

use crate::Common;

impl Common {
    /// The saved settings `text` to run. If they are damaged, the file is set aside and its whole lines are kept.
    pub(crate) fn vet_settings(&mut self, text: String) -> String {
        let Some(damage) = damage(&text) else { return text };
        let name = self.settings_file();
        let fate = match self.set_settings_aside() {
            Ok(Some(new)) => format!("It is kept as {new}"),
            Ok(None) => "It is left as it is".to_owned(),
            Err(error) => format!("No settings are saved until it is moved away ({error})"),
        };
        self.notify(format_args!(
            "{name} is damaged: {damage}. {fate}, and the lines that are whole are used."
        ));
        // One that is cut short may have lost the mark of its rights. `unbindall` would take the default keys.
        let whole = text.split_inclusive('\n').filter(|line| line.ends_with('\n') && flaw(line).is_none());
        whole.filter(|line| matches!(Args::parse(line).name(), "seta" | "bind")).collect()
    }

    /// Gives the new name, unless the file is not this game's own: a mod starts with the base game's.
    pub(super) fn set_settings_aside(&mut self) -> Result<Option<String>, harena_vfs::VfsError> {
        let name = self.settings_file();
        if self.vfs.written_size(name).is_none() {
            return Ok(None);
        }
        let new = self.vfs.name_aside(name)?;
        self.vfs.rename(name, &new).map(|()| Some(new))
    }
}

/// What is wrong with a config, if anything.
pub(super) fn damage(text: &str) -> Option<String> {
    let mut lines = text.split_inclusive('\n').zip(1..);
    lines.find_map(|(line, number)| Some(format!("line {number} {}", flaw(line)?)))
}

fn flaw(line: &str) -> Option<&'static str> {
    let is_comment = line.trim_ascii_start().starts_with("//");
    if line.contains('\0') || !Args::parse(line).name().is_ascii() {
        Some("is not text")
    } else if !is_comment && !line.ends_with(['\n', '\r']) && line.matches('"').count() % 2 == 1 {
        Some("is cut short")
    } else {
        None
    }
}
