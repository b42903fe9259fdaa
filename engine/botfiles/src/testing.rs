//! Loaders for tests.

use harena_vfs::{Roots, Vfs};

use crate::{Defines, Loader};

/// Runs `test` with a loader that knows these paths and texts. A path may leave out `botfiles/`.
pub fn with_files<T>(files: &[(&str, &str)], test: impl FnOnce(&mut Loader) -> T) -> T {
    let mut read = |path: &str| {
        let file =
            files.iter().find(|(name, _)| path == *name || path.strip_prefix("botfiles/") == Some(name));
        file.map(|(_, text)| harena_formats::text::encode(text)).ok_or_else(|| format!("{path}: not found"))
    };
    test(&mut Loader::new(&mut read, &Defines::default()))
}

/// Runs `test` with a loader of OpenArena's installed files.
pub fn with_installed<T>(test: impl FnOnce(&mut Loader, &Vfs) -> T) -> T {
    with_installed_mod(None, test)
}

/// The same, with one of its mods chosen.
pub fn with_installed_mod<T>(game: Option<&str>, test: impl FnOnce(&mut Loader, &Vfs) -> T) -> T {
    let install = harena_vfs::find_install().expect("OpenArena's data is not installed");
    let (base_game, game) = (harena_vfs::BASE_GAME.to_owned(), game.map(str::to_owned));
    // Nothing is written, and no user's files may take part.
    let vfs = Vfs::open(&Roots { home: install.clone(), install, base_game, game });
    let mut read = |path: &str| vfs.read(path).map_err(|error| error.to_string());
    test(&mut Loader::new(&mut read, &Defines::default()), &vfs)
}

/// The warnings so far, as they are printed.
pub fn warnings(loader: &mut Loader) -> Vec<String> {
    loader.take_warnings().iter().map(ToString::to_string).collect()
}
