//! Starting on the game data that the user has chosen, and what a start would use.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use harena_vfs::{Chosen, Roots, holds_game, path_text};

use crate::command_line::CommandLine;
use crate::mount::{BASE, BASE_ALIAS, HOME, INSTALL, home};
use crate::{Common, Launch, StartError, built_in, mount};

/// The folders that a start would use.
pub struct Folders {
    /// The search path's.
    pub roots: Roots,
    /// Whether the base game is the built-in data.
    pub is_built_in: bool,
    /// What had to be passed over, as game text.
    pub warnings: Vec<String>,
}

impl Launch {
    /// The home that this command line leads to.
    pub fn home(&self) -> Result<PathBuf, StartError> {
        home(&CommandLine::parse(&self.arguments)?)
    }

    /// What its last `+set name` gives.
    pub fn setting(&self, name: &str) -> Option<String> {
        CommandLine::parse(&self.arguments).ok()?.text(name)
    }

    /// Whether it has any command but `+set`.
    pub fn has_commands(&self) -> bool {
        CommandLine::parse(&self.arguments).is_ok_and(|line| !line.commands.is_empty())
    }

    /// What [`Common::start`] would use. Nothing in the home is changed.
    pub fn folders(&self) -> Result<Folders, StartError> {
        self.folders_for(CommandLine::parse(&self.arguments)?)
    }

    pub(crate) fn folders_for(&self, mut line: CommandLine) -> Result<Folders, StartError> {
        let passed_over = follow_choice(&mut line).err();
        let (roots, mut warnings) = mount::choose_roots(&line, self.built_in.as_deref())?;
        warnings.extend(passed_over);
        let is_built_in = self.built_in.as_ref().is_some_and(|built_in| built_in.is_at(&roots.install));
        Ok(Folders { roots, is_built_in, warnings })
    }
}

impl Common {
    /// A command line that starts on `data`, with the other `+set`s of this one and none of its commands.
    pub fn arguments_for(&self, data: &Chosen) -> Vec<OsString> {
        let mut line = self.command_line.clone();
        mount::CVARS.iter().filter(|spec| spec.name != HOME.name).for_each(|spec| line.unset(spec.name));
        choose(&mut line, data);
        line.set_arguments()
    }
}

/// Adds the home's choice to a command line that makes none. The error says why it has to be passed over.
fn follow_choice(line: &mut CommandLine) -> Result<(), String> {
    let is_named =
        line.value(INSTALL.name).is_some() || env::var_os("HARENA_DATA").is_some_and(|it| !it.is_empty());
    let Some(home) = home(line).ok().filter(|_| !is_named && built_in::wish(line) != Some(true)) else {
        return Ok(());
    };
    let ignored = |why: String| format!("{} is ignored: {why}", path_text(&Chosen::file(&home)));
    let Some(chosen) = Chosen::read(&home).map_err(|cause| ignored(cause.to_string()))? else {
        return Ok(());
    };
    let wanted = line.text(BASE.name).or_else(|| line.text(BASE_ALIAS.name));
    if wanted.is_none_or(|wanted| wanted.eq_ignore_ascii_case(&chosen.base_game)) {
        if !holds_game(&chosen.folder, &chosen.base_game) {
            return Err(ignored(format!(
                "there is no {}/*.pk3 in {}",
                chosen.base_game,
                path_text(&chosen.folder)
            )));
        }
        choose(line, &chosen);
    }
    Ok(())
}

fn choose(line: &mut CommandLine, data: &Chosen) {
    line.set(INSTALL.name, data.folder.as_os_str());
    line.set(BASE.name, data.base_game.as_ref());
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Disk, launch};

    fn with_quake_chosen() -> (Disk, Chosen) {
        let disk = Disk::new();
        let chosen = Chosen { folder: disk.path("q3"), base_game: "baseq3".to_owned() };
        disk.file("home/game-data/chosen.txt", chosen.to_bytes(&disk.path("home")).unwrap());
        disk.file("q3/baseq3/pak0.pk3", "");
        (disk, chosen)
    }

    fn folders(disk: &Disk, more: &[&str]) -> Folders {
        let home = ["+set".into(), HOME.name.into(), disk.path("home").into()];
        launch(home.into_iter().chain(more.iter().map(OsString::from)).collect()).folders().unwrap()
    }

    #[test]
    fn the_choice_holds_unless_the_command_line_makes_another() {
        let (disk, chosen) = with_quake_chosen();
        let Roots { install, base_game, .. } = folders(&disk, &[]).roots;
        assert_eq!(Chosen { folder: install, base_game }, chosen);

        assert_eq!(folders(&disk, &["+set", "com_basegame", "baseoa"]).roots.base_game, "baseoa");
        assert_eq!(disk.try_start(&[""; 0]).unwrap().vfs.roots().install, disk.path("install"));
    }

    #[test]
    fn a_choice_that_is_gone_is_passed_over_with_a_warning() {
        let (disk, _) = with_quake_chosen();
        std::fs::remove_dir_all(disk.path("q3")).unwrap();

        let Folders { roots, warnings, .. } = folders(&disk, &[]);
        assert!(roots.base_game == "baseoa" && warnings[0].contains("no baseq3/*.pk3"), "{warnings:?}");
    }

    #[test]
    fn a_start_on_other_data_keeps_the_settings_and_drops_the_mod_and_the_commands() {
        let (disk, chosen) = with_quake_chosen();
        let old = disk.try_start(&["+set", "name", "A", "-1", "+set", "FS_GAME", "x", "+quit"]).unwrap();

        let new = Common::start(launch(old.arguments_for(&chosen))).unwrap();

        let roots = Roots {
            install: chosen.folder,
            home: disk.path("home"),
            base_game: chosen.base_game,
            game: None,
        };
        assert!(*new.vfs.roots() == roots && new.command_line.commands.is_empty());
        assert_eq!(new.overrides(), [("name".to_owned(), "A -1".to_owned())]);
    }
}
