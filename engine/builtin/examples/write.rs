//! Writes the built-in arena to a file whose name ends in `.pk3`, or else as loose files to a folder.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let usage = || io::Error::other("give the name of a .pk3 file or of a folder");
    let target = PathBuf::from(env::args_os().nth(1).ok_or_else(usage)?);
    let files = harena_builtin::generate();
    if target.extension().is_some_and(|extension| extension == "pk3") {
        return fs::write(target, files.to_pak());
    }
    for (path, bytes) in files.iter() {
        let file = target.join(path);
        fs::create_dir_all(file.parent().unwrap_or(&target))?;
        fs::write(file, bytes)?;
    }
    Ok(())
}
