//! The traps of features that this engine lacks. Each answers that there is nothing there.
//!
//! CD keys and PunkBuster are left out for good: the key is empty, and any key is valid.

use harena_vm::host::Checked;

use super::Presenter;
use crate::trap::Trap;

// A module that needs one of these cannot do its job, so the player is told.
const CINEMATICS: &str = "cinematics";
const FONTS: &str = "registered fonts";
const SCRIPTS: &str = "the script precompiler";

/// The state of a cinematic that has ended.
const ENDED: i32 = 2;

/// The answer to a cgame's trap, if it is one of these.
pub(crate) fn cgame<W: Presenter>(trap: &mut Trap<'_, W>, number: i32) -> Option<Checked<i32>> {
    Some(Ok(match number {
        // Decals: no surface is ever under one.
        27 => 0,
        // Music.
        35 | 69 => 0,
        59 => trap.lacking(FONTS, 0),
        64..=68 => trap.lacking(SCRIPTS, 0),
        74 => trap.lacking(CINEMATICS, -1),
        75..=78 => ENDED,
        // Shader remapping.
        79 => 0,
        _ => return None,
    }))
}

/// The answer to a ui's trap, if it is one of these.
pub(crate) fn ui<W: Presenter>(trap: &mut Trap<'_, W>, number: i32) -> Option<Checked<i32>> {
    let empty = |trap: &mut Trap<'_, W>, buffer| trap.answer_string(buffer, "").map(|()| 0);
    Some(match number {
        // The clipboard.
        42 => empty(trap, 0),
        // Getting, setting and verifying a CD key, and turning on PunkBuster.
        53 => empty(trap, 0),
        54 | 87 => Ok(0),
        81 => Ok(1),
        55 => Ok(trap.lacking(FONTS, 0)),
        57..=61 => Ok(trap.lacking(SCRIPTS, 0)),
        // Music.
        62 | 63 => Ok(0),
        75 => Ok(trap.lacking(CINEMATICS, -1)),
        76..=79 => Ok(ENDED),
        // Shader remapping.
        80 => Ok(0),
        _ => return None,
    })
}
