//! The services that every kind of module has: cvars, commands and files, under the module's rights.

use harena_common::Common;
use harena_console::{CvarError, CvarFlags, CvarId, ModuleKind, Rights};
use harena_vfs::VfsError;

/// Why a module could not read or write a file.
pub(crate) enum FileError {
    NotFound,
    Denied(String),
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
pub(crate) struct Services {
    pub kind: ModuleKind,
    /// Registered cvars by the module's own ids, each with the version it was last given.
    cvars: Vec<(CvarId, Option<u64>)>,
    /// The version of the whole table when the module was last brought up to date.
    cvars_version: Option<u64>,
}

impl Services {
    pub fn new(kind: ModuleKind) -> Self {
        Self { kind, cvars: Vec::new(), cvars_version: None }
    }

    pub fn rights(&self) -> Rights {
        Rights::Module(self.kind)
    }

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
    pub fn changed_cvars(&mut self, common: &Common) -> Vec<(usize, String)> {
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

pub(crate) fn read_file(common: &Common, path: &str) -> Result<Vec<u8>, FileError> {
    common.vfs.check_module_read(path)?;
    Ok(common.vfs.read(path)?)
}

pub(crate) fn write_file(common: &Common, path: &str, data: &[u8]) -> Result<(), FileError> {
    common.vfs.check_module_write(path)?;
    Ok(common.vfs.write(path, data)?)
}

pub(crate) fn append_to_file(common: &Common, path: &str, data: &[u8]) -> Result<(), FileError> {
    common.vfs.check_module_write(path)?;
    let written = std::io::Write::write_all(&mut common.vfs.append(path)?, data);
    written.map_err(|cause| FileError::Failed(format!("{path}: {cause}")))
}
