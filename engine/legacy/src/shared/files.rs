//! Files, by handle.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};

use harena_formats::text;
use harena_vm::host::{Checked, Violation};
use harena_vm::sandbox::{self, FileError};

use crate::module::World;
use crate::trap::Trap;

/// As many as the original allows the whole engine.
const MAX_OPEN: usize = 64;
/// A file being read is held whole, and all of a module's together may hold this much.
const MAX_HELD_BYTES: usize = 256 << 20;

/// A module's open files. A handle is one more than its place.
#[derive(Default)]
pub(super) struct Files(Vec<Option<Open>>);

enum Open {
    Reading { bytes: Vec<u8>, position: usize, packed: bool },
    Writing(File),
}

impl Files {
    fn add(&mut self, open: Open) -> Result<i32, FileError> {
        let held: usize = self.0.iter().flatten().chain([&open]).map(Open::held).sum();
        let place = self.0.iter().position(Option::is_none).unwrap_or(self.0.len());
        if place == MAX_OPEN || held > MAX_HELD_BYTES {
            let limits =
                format!("a module may have {MAX_OPEN} files of {} MiB in all open", MAX_HELD_BYTES >> 20);
            return Err(FileError::Failed(limits));
        }
        self.0.resize_with(self.0.len().max(place + 1), || None);
        self.0[place] = Some(open);
        Ok(place as i32 + 1)
    }

    /// Mods go on using the 0 that a failed open gave them, and handles that they have closed.
    fn get(&mut self, handle: i32) -> Checked<Option<&mut Option<Open>>> {
        match usize::try_from(handle) {
            Ok(0) => Ok(None),
            Ok(handle @ 1..=MAX_OPEN) => Ok(self.0.get_mut(handle - 1)),
            _ => Err(Violation(format!("{handle} is not a file's handle"))),
        }
    }
}

impl Open {
    fn held(&self) -> usize {
        match self {
            Self::Reading { bytes, .. } => bytes.len(),
            Self::Writing(_) => 0,
        }
    }
}

impl<W: World> Trap<'_, W> {
    /// A path, where the handle goes, and a mode. Answers with the length, or -1. With nowhere for the
    /// handle to go it only measures, and a missing file is 0.
    pub fn file_open(&mut self) -> Checked<i32> {
        let path = self.string(0)?;
        let opened = match self.word(2) {
            0 => sandbox::read_file(self.common, &path).map(|bytes| {
                let packed =
                    self.common.vfs.locate_first(&[&path]).is_some_and(|at| at.place.checksum().is_some());
                Open::Reading { bytes, position: 0, packed }
            }),
            1..=3 if !self.flag(1) => return Ok(-1),
            mode @ 1..=3 => sandbox::open_to_write(self.common, &path, mode > 1).map(Open::Writing),
            other => return Err(Violation(format!("{other} is not a way to open a file"))),
        };
        let length = opened.as_ref().map_or(0, |open| open.held() as i32);
        if !self.flag(1) {
            // An empty file must not look missing.
            return Ok(if opened.is_ok() { length.max(1) } else { 0 });
        }
        let handle = opened.and_then(|open| self.shared.files.add(open));
        if let Err(error @ (FileError::Denied(_) | FileError::Failed(_))) = &handle
            && !path.is_empty()
        {
            self.common.warn(format_args!("{}: {error}", self.services.rights()));
        }
        self.memory.write(self.word(1), handle.as_ref().unwrap_or(&0))?;
        Ok(handle.map_or(-1, |_| length))
    }

    pub fn file_read(&mut self) -> Checked {
        let [address, length, handle] = self.words();
        if let Some(Some(Open::Reading { bytes, position, .. })) = self.shared.files.get(handle)? {
            let buffer = self.memory.bytes_mut(address, length)?;
            let length = buffer.len().min(bytes.len() - *position);
            buffer[..length].copy_from_slice(&bytes[*position..][..length]);
            *position += length;
        }
        Ok(())
    }

    pub fn file_write(&mut self) -> Checked {
        let [address, length, handle] = self.words();
        if let Some(slot) = self.shared.files.get(handle)?
            && let Some(Open::Writing(file)) = slot
            && let Err(error) = file.write_all(self.memory.bytes(address, length)?)
        {
            *slot = None;
            self.common.warn(format_args!("a file of {} is closed: {error}", self.services.rights()));
        }
        Ok(())
    }

    pub fn file_close(&mut self) -> Checked {
        self.shared.files.get(self.word(0))?.map(Option::take);
        Ok(())
    }

    /// A handle, an offset, and what that counts from: here, the end or the start. Answers -1 if it
    /// fails; otherwise, as the original happens to, with the offset in a pak and 0 outside one.
    pub fn file_seek(&mut self) -> Checked<i32> {
        let [handle, offset, origin] = self.words();
        let to = match origin {
            0 => SeekFrom::Current(offset.into()),
            1 => SeekFrom::End(offset.into()),
            2 => SeekFrom::Start(offset.max(0).unsigned_abs().into()),
            other => return Err(Violation(format!("{other} is not a place to seek from"))),
        };
        let answer = match self.shared.files.get(handle)? {
            Some(Some(Open::Writing(file))) => file.seek(to).ok().map(|_| 0),
            Some(Some(Open::Reading { bytes, position, packed })) => {
                let mut cursor = std::io::Cursor::new(&bytes[..]);
                cursor.set_position(*position as u64);
                cursor.seek(to).ok().map(|at| {
                    *position = bytes.len().min(at as usize);
                    if *packed { offset } else { 0 }
                })
            }
            _ => None,
        };
        Ok(answer.unwrap_or(-1))
    }

    /// A folder, an extension, a buffer and its size. The buffer gets the names that fit, each ending in a
    /// zero, and the answer is their number. The folder `$modlist` gives mods, each with its description.
    pub fn file_list(&mut self) -> Checked<i32> {
        let (folder, extension) = (self.string(0)?, self.string(1)?);
        let entries: Vec<String> = match folder.eq_ignore_ascii_case("$modlist") {
            true => {
                self.common.vfs.mods().iter().map(|it| format!("{}\0{}", it.name, it.description)).collect()
            }
            false => self.common.vfs.list(&folder, &extension),
        };
        let mut rest = self.memory.bytes_mut(self.word(2), self.word(3))?;
        rest.fill(0);
        let mut count = 0;
        for entry in entries.iter().map(|entry| text::encode(entry)) {
            if entry.len() + 2 >= rest.len() {
                break;
            }
            rest[..entry.len()].copy_from_slice(&entry);
            rest = &mut rest[entry.len() + 1..];
            count += 1;
        }
        Ok(count)
    }
}
