//! A QVM file to a WebAssembly file.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::files;

/// Translates `qvm` to `out`. Returns the `.map` file beside it that named the functions, if there was one.
pub fn translate(qvm: &Path, out: &Path) -> Result<Option<PathBuf>> {
    let bytes = files::read(qvm)?;
    let overwrites = fs::canonicalize(out).is_ok_and(|out| fs::canonicalize(qvm).is_ok_and(|qvm| qvm == out));
    ensure!(!overwrites, "{} would be overwritten by its own translation", qvm.display());
    let map = map_beside(qvm);
    let symbols = map.as_deref().map(files::read_text).transpose()?;
    let wasm = harena_qvm::translate(&bytes, symbols.as_deref())
        .with_context(|| format!("cannot translate {}", qvm.display()))?;
    files::write(out, &wasm)?;
    Ok(map)
}

fn map_beside(qvm: &Path) -> Option<PathBuf> {
    let wanted = qvm.with_extension("map");
    let name = wanted.file_name()?;
    let neighbours = fs::read_dir(Path::new(".").join(qvm.parent()?)).ok()?.flatten();
    let found = neighbours.map(|entry| entry.file_name()).filter(|other| other.eq_ignore_ascii_case(name));
    found.min_by_key(|other| other != name).map(|name| qvm.with_file_name(name))
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// A QVM of one function, which returns 7.
    pub fn small_qvm() -> Vec<u8> {
        const ENTER: u8 = 3;
        const LEAVE: u8 = 4;
        const CONST: u8 = 8;
        let code = [ENTER, 8, 0, 0, 0, CONST, 7, 0, 0, 0, LEAVE, 8, 0, 0, 0, 0];
        let header: [u32; 8] = [0x1272_1444, 3, 32, 16, 48, 4, 0, 0x10000];
        header.into_iter().flat_map(u32::to_le_bytes).chain(code).chain([0; 4]).collect()
    }

    #[test]
    fn the_map_beside_a_qvm_names_its_functions() {
        let folder = tempfile::tempdir().unwrap();
        let [qvm, map, out] = ["ui.qvm", "UI.MAP", "vm/ui.wasm"].map(|name| folder.path().join(name));
        fs::write(&qvm, small_qvm()).unwrap();
        let has_name = || fs::read(&out).unwrap().windows(9).any(|bytes| bytes == b"Beginning");
        assert_eq!((translate(&qvm, &out).unwrap(), has_name()), (None, false));

        fs::write(&map, "0        0 Beginning\r\n").unwrap();
        assert_eq!((translate(&qvm, &out).unwrap(), has_name()), (Some(map), true));
    }

    #[test]
    fn a_bad_qvm_is_named_and_nothing_is_written() {
        let folder = tempfile::tempdir().unwrap();
        let [qvm, out] = ["ui.qvm", "ui.wasm"].map(|name| folder.path().join(name));
        let error = |out| format!("{:#}", translate(&qvm, out).unwrap_err());
        assert!(error(&out).starts_with(&format!("cannot read {}", qvm.display())));

        fs::write(&qvm, &small_qvm()[..40]).unwrap();
        assert!(error(&out).starts_with(&format!("cannot translate {}: ", qvm.display())));
        assert!(!out.exists());
        assert!(error(&qvm).contains("would be overwritten"));
    }
}
