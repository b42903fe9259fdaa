//! Cvars, of which a module keeps its own copies.

use bytemuck::{Pod, Zeroable};
use harena_console::{Cvar, CvarError, CvarFlags};
use harena_formats::info::Info;
use harena_vm::host::{Checked, Violation};

use crate::memory;
use crate::module::World;
use crate::trap::Trap;

/// The handle of a cvar that the module may not see. Its copy stays empty.
const HIDDEN: i32 = -1;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Copy {
    /// One more than the module's own id, so that a copy which was never registered names nothing.
    handle: i32,
    changes: i32,
    float: f32,
    integer: i32,
    text: [u8; 256],
}

impl<W: World> Trap<'_, W> {
    /// The copy, which may be null; then name, default and flags.
    pub fn cvar_register(&mut self) -> Checked {
        let (name, default) = (self.string(1)?, self.string(2)?);
        let handle = self.register(&name, &default, self.word(3));
        if !self.flag(0) {
            return Ok(());
        }
        self.memory.write(self.word(0), &Copy { handle, changes: -1, ..Copy::zeroed() })?;
        self.cvar_update()
    }

    /// Registers a cvar, and returns its handle.
    pub fn register(&mut self, name: &str, default: &str, flags: i32) -> i32 {
        let flags = CvarFlags::from_bits_truncate(flags.cast_unsigned());
        match self.services.register_cvar(self.common, name, default, flags, "") {
            Ok(index) => index as i32 + 1,
            // OSP registers a cvar with no name.
            Err(_) if name.is_empty() => HIDDEN,
            Err(error) => {
                self.refused(&error);
                HIDDEN
            }
        }
    }

    pub fn cvar_update(&mut self) -> Checked {
        let [handle, changes] = self.memory.read::<[i32; 2]>(self.word(0))?;
        if handle == 0 || handle == HIDDEN {
            return Ok(());
        }
        let id = self.services.cvar(handle.cast_unsigned() as usize - 1);
        let cvar =
            &self.common.cvars[id.ok_or_else(|| Violation(format!("{handle} is not a cvar's handle")))?];
        if cvar.changes().cast_signed() == changes {
            return Ok(());
        }
        let (changes, float, integer) = (cvar.changes().cast_signed(), cvar.float(), cvar.int());
        let mut copy = Copy { handle, changes, float, integer, text: [0; 256] };
        memory::fill(&mut copy.text, cvar.text());
        self.memory.write(self.word(0), &copy)
    }

    /// A name and a value. A null value stands for the default.
    pub fn cvar_set(&mut self) -> Checked {
        let value = match self.flag(1) {
            true => Some(self.string(1)?),
            false => self.named_cvar()?.map(|cvar| cvar.default_text().to_owned()),
        };
        value.map_or(Ok(()), |value| self.set_named_cvar(&value))
    }

    /// Sets the cvar that the first argument names.
    pub fn set_named_cvar(&mut self, value: &str) -> Checked {
        if let Err(error) = self.common.set_cvar(&self.string(0)?, value, self.services.rights(), true) {
            self.refused(&error);
        }
        Ok(())
    }

    pub fn cvar_integer(&mut self) -> Checked<i32> {
        Ok(self.named_cvar()?.map_or(0, Cvar::int))
    }

    pub fn cvar_text(&mut self) -> Checked {
        let text = self.named_cvar()?.map(|cvar| cvar.text().to_owned());
        self.answer_string(1, &text.unwrap_or_default())
    }

    /// Answers with the info string of the cvars that have `flags`, in the buffer at `argument`.
    pub fn cvar_info(&mut self, flags: CvarFlags, argument: usize) -> Checked {
        // Other flags would list cvars that are hidden from modules.
        let flags = flags & CvarFlags::INFO;
        let key = (flags, self.common.cvars.flags_version(flags));
        let known = self.shared.info.take().filter(|(known, _)| *known == key);
        let info =
            known.map_or_else(|| self.common.info("info string", flags, Info::LIMIT).to_string(), |it| it.1);
        let answer = self.answer_string(argument, &info);
        self.shared.info = Some((key, info));
        answer
    }

    /// The cvar that the first argument names, if the module may see it.
    pub fn named_cvar(&mut self) -> Checked<Option<&Cvar>> {
        Ok(self.common.read_cvar(&self.string(0)?, self.services.rights()))
    }

    fn refused(&mut self, error: &CvarError) {
        match error {
            CvarError::TooMany(_) | CvarError::TooMuchText(_) => self.common.warn(error),
            _ => self.common.debug(format_args!("{}: {error}", self.services.rights())),
        }
    }
}
