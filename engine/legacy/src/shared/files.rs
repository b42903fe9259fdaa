//! Files, by handle.

use std::io::{Seek, SeekFrom};

use harena_common::{FileError, Gauge, ModFile};
use harena_formats::text;
use harena_vm::host::{Checked, Violation};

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
    Writing(ModFile),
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
            0 => self.common.read_for(self.services.kind, &path).map(|bytes| {
                let packed =
                    self.common.vfs.locate_first(&[&path]).is_some_and(|at| at.place.checksum().is_some());
                Open::Reading { bytes, position: 0, packed }
            }),
            1..=3 if !self.flag(1) => return Ok(-1),
            mode @ 1..=3 => self.common.open_for(self.services.kind, &path, mode > 1).map(Open::Writing),
            other => return Err(Violation(format!("{other} is not a way to open a file"))),
        };
        let length = opened.as_ref().map_or(0, |open| open.held() as i32);
        if !self.flag(1) {
            // An empty file must not look missing.
            return Ok(if opened.is_ok() { length.max(1) } else { 0 });
        }
        let handle = opened.and_then(|open| self.shared.files.add(open));
        handle.as_ref().inspect_err(|error| self.report(error)).ok();
        self.note_files();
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
            && let Err(error) = file.write(self.common, self.memory.bytes(address, length)?)
        {
            // What follows would leave a gap, so the file is closed.
            *slot = None;
            self.report(&error);
        }
        Ok(())
    }

    pub fn file_close(&mut self) -> Checked {
        if let Some(Open::Writing(mut file)) = self.shared.files.get(self.word(0))?.and_then(Option::take) {
            self.services.publish(self.common, &mut file).unwrap_or_else(|error| self.report(&error));
        }
        self.note_files();
        Ok(())
    }

    /// Gives their names to the new files that a returning module keeps open, as it does a log.
    pub fn publish_files(&mut self) {
        for place in 0..self.shared.files.0.len() {
            if let Some(Open::Writing(file)) = &mut self.shared.files.0[place]
                && file.is_draft()
                && let Err(error) = self.services.publish(self.common, file)
            {
                self.shared.files.0[place] = None;
                self.report(&error);
            }
        }
    }

    pub fn note_files(&mut self) {
        let open = self.shared.files.0.iter().flatten().count();
        self.common.note_use(self.services.kind, Gauge::count("open files", (open, MAX_OPEN)));
    }

    /// An old mod is only told that it failed. A denial has been logged already.
    pub fn report(&mut self, error: &FileError) {
        if let FileError::Failed(cause) = error {
            self.common.warn(format_args!("{}: {cause}", self.services.rights()));
        }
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
            Some(Some(Open::Writing(file))) => file.seek(to).ok().map(|()| 0),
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
