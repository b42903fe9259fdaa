//! The traps of features that this engine lacks. Each answers that there is nothing there.
//!
//! CD keys and PunkBuster are left out for good: the key is empty, and any key is valid.

use harena_vm::host::Checked;

use super::Presenter;
use crate::trap::Trap;

/// The answer to a ui's trap, if it is one of these.
pub(crate) fn ui<W: Presenter>(trap: &mut Trap<'_, W>, number: i32) -> Option<Checked<i32>> {
    Some(match number {
        // Getting the clipboard, and the CD key.
        42 | 53 => trap.answer_string(0, "").map(|()| 0),
        // Setting a CD key, turning on PunkBuster, and verifying a key.
        54 | 87 => Ok(0),
        81 => Ok(1),
        _ => return None,
    })
}
