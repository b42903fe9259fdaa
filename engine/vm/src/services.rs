//! The services that every kind of module has: cvars, commands and files, under the module's rights.

use std::fs::File;
use std::io::Write;

use harena_common::Common;
use harena_console::{CvarError, CvarFlags, CvarId, ModuleKind, Rights};
use harena_vfs::VfsError;

/// Why a module could not read or write a file.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    /// There is no such file.
    #[error("there is no such file")]
    NotFound,
    /// The sandbox forbids it.
    #[error("{0}")]
    Denied(String),
    /// The file is damaged or too large, or the system failed.
    #[error("{0}")]
    Failed(String),
}

impl From<VfsError> for FileError {
    fn from(error: VfsError) -> Self {
        match error {
            VfsError::NotFound { .. } => Self::NotFound,
            VfsError::Refused { .. } => Self::Denied(error.to_string()),
            // The whole message names the host's folders, which a module must not learn.
            VfsError::Read { file, cause, .. } | VfsError::Write { file, cause, .. } => {
                Self::Failed(format!("{file}: {cause}"))
            }
            VfsError::TooLarge { file, size, .. } => {
                Self::Failed(format!("{file}: {size} bytes is too large"))
            }
            VfsError::Skipped { cause, .. } => Self::Failed(cause.to_string()),
        }
    }
}

/// One module's standing with the engine.
pub struct Services {
    /// Which module it is.
    pub kind: ModuleKind,
    /// Registered cvars by the module's own ids, each with the version it was last given.
    cvars: Vec<(CvarId, Option<u64>)>,
    /// The version of the whole table when the module was last brought up to date.
    cvars_version: Option<u64>,
}

impl Services {
    pub(crate) fn new(kind: ModuleKind) -> Self {
        Self { kind, cvars: Vec::new(), cvars_version: None }
    }

    /// What the module may do.
    pub fn rights(&self) -> Rights {
        Rights::Module(self.kind)
    }

    /// The cvar behind one of the module's own ids.
    pub fn cvar(&self, index: usize) -> Option<CvarId> {
        self.cvars.get(index).map(|(id, _)| *id)
    }

    /// Registers a cvar, and returns the module's own id for it.
    pub fn register_cvar(
        &mut self,
        common: &mut Common,
        name: &str,
        default: &str,
        flags: CvarFlags,
        help: &str,
    ) -> Result<usize, CvarError> {
        let id = common.cvars.register(name, default, flags, help, self.rights())?;
        let index = self.cvars.iter().position(|(known, _)| *known == id).unwrap_or_else(|| {
            self.cvars.push((id, None));
            self.cvars.len() - 1
        });
        self.cvars[index].1 = None;
        self.cvars_version = None;
        Ok(index)
    }

    /// The registered cvars whose values the module has not been given yet.
    pub(crate) fn changed_cvars(&mut self, common: &Common) -> Vec<(usize, String)> {
        let version = common.cvars.version();
        if self.cvars_version.replace(version) == Some(version) {
            return Vec::new();
        }
        let changed = self.cvars.iter_mut().enumerate().filter_map(|(index, (id, given))| {
            let cvar = &common.cvars[*id];
            (given.replace(cvar.version()) != Some(cvar.version())).then(|| (index, cvar.text().to_owned()))
        });
        changed.collect()
    }
}

/// A whole file, if a module may read it.
pub fn read_file(common: &Common, path: &str) -> Result<Vec<u8>, FileError> {
    common.vfs.check_module_read(path)?;
    Ok(common.vfs.read(path)?)
}

pub(crate) fn write_file(common: &Common, path: &str, data: &[u8]) -> Result<(), FileError> {
    common.vfs.check_module_write(path)?;
    Ok(common.vfs.write(path, data)?)
}

/// A file that a module may write: at its end, or else emptied.
pub fn open_to_write(common: &Common, path: &str, append: bool) -> Result<File, FileError> {
    common.vfs.check_module_write(path)?;
    Ok(if append { common.vfs.append(path) } else { common.vfs.create(path) }?)
}

pub(crate) fn append_to_file(common: &Common, path: &str, data: &[u8]) -> Result<(), FileError> {
    let written = open_to_write(common, path, true)?.write_all(data);
    written.map_err(|cause| FileError::Failed(format!("{path}: {cause}")))
}
