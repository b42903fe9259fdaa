//! The precompiler's traps, which all three interfaces have. Team Arena's menus and HUD are read through them.

use harena_botfiles::{MAX_FILE_BYTES, Token};
use harena_botlib::Sources;
use harena_common::Common;
use harena_console::ModuleKind;
use harena_formats::text;
use harena_vm::host::Checked;

use crate::module::World;
use crate::trap::Trap;

/// The room for a token's text, which follows four words.
const TOKEN_SIZE: i32 = 1024;

/// Nothing says how much room there is for a file's name. The menus have this much, and a zero.
const MAX_NAME: usize = 127;

/// Reads files with a module's own rights.
pub(crate) fn reader(common: &mut Common, kind: ModuleKind) -> impl FnMut(&str) -> Result<Vec<u8>, String> {
    move |path| common.read_at_most_for(kind, path, MAX_FILE_BYTES).map_err(|error| error.to_string())
}

/// A world's way to its module's sources.
pub(crate) trait Scripted: World {
    fn sources<'a>(&'a mut self, host: &'a mut Self::Host) -> &'a mut Sources;
}

/// Each answers 0 for a handle that is not open, since menus go on with the 0 of a file that they did not find.
impl<W: Scripted> Trap<'_, W> {
    /// A macro as it would follow `#define`.
    pub fn define_macro(&mut self) -> Checked<bool> {
        let definition = self.string(0)?;
        let defined = self.sources().defines.add(&definition);
        Ok(defined.map_err(|error| self.common.warn(error)).is_ok())
    }

    pub fn open_source(&mut self) -> Checked<i32> {
        let (path, sources) = (self.string(0)?, self.world.sources(self.host));
        let read = sources.read(&path, &mut reader(self.common, self.services.kind));
        let kept = read.map_err(|error| error.to_string()).and_then(|(source, warnings)| {
            warnings.iter().for_each(|warning| self.common.warn(warning));
            sources.keep(source).map_err(|cause| format!("{path}: {cause}"))
        });
        // Menus try for files that they can do without.
        Ok(kept.unwrap_or_else(|cause| {
            if self.common.vfs.exists(&path) {
                self.common.warn(cause)
            } else {
                self.common.debug(cause)
            }
            0
        }))
    }

    pub fn close_source(&mut self) -> bool {
        let handle = self.word(0);
        self.sources().open.remove(handle).is_ok()
    }

    /// A handle, and where the token goes. At the end, or at a mistake, that is blank and the answer is 0.
    pub fn read_token(&mut self) -> Checked<bool> {
        let [handle, address] = self.words();
        let Ok(source) = self.sources().open.get_mut(handle) else { return Ok(false) };
        let token = source.read().map_err(|error| self.common.warn(error)).ok().flatten();
        let words = token.as_ref().map_or([0; 4], |it| {
            [it.kind as i32, it.subtype(), it.integer(), it.float().to_bits().cast_signed()]
        });
        self.memory.write(address, &words)?;
        let text_at = address.wrapping_add(size_of_val(&words) as i32);
        self.memory.write_string(text_at, TOKEN_SIZE, token.as_ref().map_or("", Token::text))?;
        Ok(token.is_some())
    }

    /// A handle, and where the file and the line of its latest token go.
    pub fn source_place(&mut self) -> Checked<bool> {
        let [handle, name, line] = self.words();
        let Ok(source) = self.world.sources(self.host).open.get(handle) else { return Ok(false) };
        let (file, number) = source.place();
        let file = text::truncate(file, MAX_NAME);
        self.memory.write_string(name, text::len(file) as i32 + 1, file)?;
        self.memory.write(line, &number).map(|()| true)
    }

    fn sources(&mut self) -> &mut Sources {
        self.world.sources(self.host)
    }
}
