//! Taking on a server's files and cvars, and giving them all up on leaving.

use std::collections::BTreeSet;
use std::mem;
use std::sync::Arc;

use harena_common::Common;
use harena_console::{Checkpoint, CommandBuffer, Cvar, CvarFlags, ModuleKind, Rights, leading_int};
use harena_formats::info::Info;
use harena_protocol::Configstrings;
use harena_vfs::{ListedPak, Vfs};
use harena_vm::Lendable;

use crate::Client;
use crate::client::Shared;
use crate::connection::{Connection, Routes};
use crate::content::Content;
use crate::input::{Binds, Buttons};

/// Old cgames register these without saying that they are the server's to set.
const UNMARKED: [&str; 3] = ["g_synchronousClients", "pmove_fixed", "pmove_msec"];
const NEEDS_OPENARENA: &str = "it plays with OpenArena's data, and you have only the built-in arena. The menu offers to fetch that data.";
/// How many runs through the command buffer a game's configs get.
const CONFIG_PASSES: usize = 4;
const PASSWORD: &str = "password";

/// What the player had before a server, or a demo, changed it.
pub(crate) struct Visit {
    own_files: Arc<Vfs>,
    /// While the game is another than the player's.
    own_settings: Option<(Checkpoint, Binds)>,
    /// The cvars that the server has set.
    set_by_server: BTreeSet<String>,
    /// What the match needs and could not be had, in words.
    pub lack: Option<String>,
}

impl Client {
    /// The search path to write to for `rights`. What the player asks for stays out of a downloaded mod's folder.
    pub fn files_for(&self, common: &Common, rights: Rights) -> Arc<Vfs> {
        let visit = self.visit.as_ref().filter(|_| rights == Rights::Operator && common.vfs.is_guest());
        visit.map_or(&common.vfs, |visit| &visit.own_files).clone()
    }

    /// Leaves a demo or another machine's server for the player's own map `name`. If there is no such map, it
    /// says so, stays, and returns false.
    pub fn leave_for_map(&mut self, common: &mut Lendable<Common>, name: &str) -> bool {
        let is_away = self.stage.connection.as_ref().is_some_and(|connection| !connection.is_local());
        if is_away && !common.wants_other_game() {
            let file = format!("maps/{}.bsp", name.strip_suffix(".bsp").unwrap_or(name));
            let own = self.visit.as_ref().map_or(&common.vfs, |visit| &visit.own_files);
            // The player may have installed it since the search path was opened.
            if !own.exists(&file) && (own.is_current(own.roots()) || !Vfs::open(own.roots()).exists(&file)) {
                common.error(format_args!("{file}: not found among your own files"));
                return false;
            }
        }
        self.leave_for_local_match(common);
        true
    }

    /// Gets the files and cvars ready for a new gamestate, or starts the downloads that must come first.
    pub(crate) fn settle_in(&mut self, common: &mut Shared) -> Result<(), String> {
        let Some(connection @ Connection { session: Some(session), .. }) = &self.stage.connection else {
            return Ok(());
        };
        let [serverinfo, systeminfo] = [Configstrings::SERVER_INFO, Configstrings::SYSTEM_INFO]
            .map(|index| Info::parse(session.configstrings.get(index)));
        if connection.is_local() {
            return Ok(());
        }
        let content = Content::read(&systeminfo, &common.vfs.roots().base_game);
        if connection.is_demo() {
            return self.settle_in_demo(common, content.ok());
        }

        let name = connection.name.clone();
        let refusal = |reason: String| format!("Cannot join {name}: {reason}");
        let content = content.map_err(refusal)?;
        if common.is_built_in() && content.needs_openarena() {
            return Err(refusal(NEEDS_OPENARENA.to_owned()));
        }
        let files = content.open_supplied(common);
        let (mut missing, refused) = content.missing(&files);
        let routes = Routes::new(common, &self.settings, &serverinfo);
        let mut lacks: Vec<String> =
            refused.iter().map(|why| format!("a pak of the server's is left out: {why}")).collect();
        if let Some(obstacle) = routes.obstacle.filter(|_| !missing.is_empty()) {
            let names: Vec<String> = missing.iter().map(ListedPak::file).collect();
            let lack = format!("the server uses {}, and {obstacle}", names.join(", "));
            // An installed mod often does for a server that has another version, but nothing else does.
            let has_mod = !content.paks.is_pure() && files.roots().has_game(files.roots().current_game());
            if !has_mod && missing.iter().any(|pak| content.is_the_mods(pak)) {
                return Err(refusal(lack));
            }
            lacks.insert(0, lack);
            missing.clear();
        }

        let (now, is_ready) = (self.stage.real, missing.is_empty());
        if is_ready {
            self.check_room(common, &files).map_err(refusal)?;
        } else {
            // A pak may be missing only because it has been left out.
            files.warnings().iter().for_each(|warning| common.warn(warning));
        }
        self.stage.link_mut().map_or(Ok(()), |link| link.download(common, now, missing, routes))?;
        if is_ready {
            lacks.iter().for_each(|lack| common.warn(lack));
            self.take_on_files(common, files).lack = lacks.into_iter().next();
            self.take_on_cvars(common, &systeminfo);
        } else {
            self.stage.connection.iter_mut().for_each(|connection| connection.session = None);
        }
        Ok(())
    }

    /// Sets the cvars that a server shares with its clients, as far as it may.
    pub(crate) fn take_on_cvars(&mut self, common: &mut Common, systeminfo: &Info) {
        let Some(Visit { set_by_server, .. }) = &mut self.visit else { return };
        common.cvars.set_cheats_allowed(systeminfo.get("sv_cheats").map_or(0, leading_int) != 0);
        for name in UNMARKED.into_iter().filter(|name| systeminfo.get(name).is_some()) {
            common.cvars.add_flags(name, CvarFlags::SYSTEMINFO, Rights::Operator).ok();
        }
        // An empty value is left out of an info string.
        let emptied: Vec<String> =
            set_by_server.extract_if(.., |name| systeminfo.get(name).is_none()).collect();
        let pairs = emptied.iter().map(|name| (&**name, "")).chain(systeminfo.iter());
        for (name, value) in pairs.filter(|(name, _)| !name.eq_ignore_ascii_case("fs_game")) {
            match common.cvars.force(name, value, Rights::Remote) {
                Ok(_) if !value.is_empty() => _ = set_by_server.insert(name.to_owned()),
                Ok(_) => {}
                Err(error) => common.debug(error),
            }
        }
    }

    /// Puts the player's own files, cvars and binds back. No module may be running.
    pub(crate) fn end_visit(&mut self, common: &mut Common) {
        self.return_to_own_game(common);
        if let Some(visit) = self.visit.take() {
            common.replace_vfs(visit.own_files);
            common.cvars.forget_server();
            common.cvars.set_cheats_allowed(true);
        }
    }

    /// A demo stays in the player's game, unless it is of a mod that has been downloaded.
    fn settle_in_demo(&mut self, common: &mut Shared, content: Option<Content>) -> Result<(), String> {
        common.cvars.set_cheats_allowed(true);
        let Some(mut content) = content else { return Ok(()) };
        let own = self.visit.as_ref().map_or(&common.vfs, |visit| &visit.own_files).roots().clone();
        let is_own = |game: &String| game.eq_ignore_ascii_case(own.current_game());
        match content.game.as_ref().filter(|game| !is_own(game)) {
            Some(game) if own.has_downloads(game, &content.paks) => {}
            Some(game) => {
                common.warn(format_args!(
                    "the demo is of the mod {game}, and may need `game_restart {game}` first"
                ));
                content.game = own.game;
            }
            None => content.game = own.game,
        }
        let pure = mem::take(&mut content.paks.pure);
        content.paks.referenced.extend(pure);
        let files = content.open_supplied(common);
        self.check_room(common, &files)?;
        self.take_on_files(common, files);
        Ok(())
    }

    /// Each name that a server gives its mod has a disk quota of its own, so none starts in a full folder.
    fn check_room(&self, common: &Common, files: &Vfs) -> Result<(), String> {
        let limit = common.cvars[self.settings.download_folder_limit].int().unsigned_abs();
        let is_new_guest = files.is_guest() && files.writable_dir() != common.vfs.writable_dir();
        match is_new_guest && files.roots().downloads_size() > u64::from(limit) << 20 {
            true => Err(format!(
                "the downloads folder is over its limit of {limit} MiB (cl_downloadFolderLimit), and is safe to delete"
            )),
            false => Ok(()),
        }
    }

    fn take_on_files(&mut self, common: &mut Shared, files: Arc<Vfs>) -> &mut Visit {
        self.modules.stop(common, &mut self.stage);
        files.clear_references();
        if files.writable_dir() != common.vfs.writable_dir() {
            self.return_to_own_game(common);
        }
        let mut visit = self.visit.take().unwrap_or_else(|| Visit {
            own_files: common.vfs.clone(),
            own_settings: None,
            set_by_server: BTreeSet::new(),
            lack: None,
        });
        if files.writable_dir() == common.vfs.writable_dir() {
            common.replace_vfs(files);
        } else {
            common.cvars.forget_server();
            self.end_trial(common);
            self.save_settings(common);
            self.stage.keyboard.binds.release_all(common);
            visit.own_settings = Some((common.cvars.checkpoint(), self.stage.keyboard.binds.clone()));
            common.replace_vfs(files);
            self.run_configs(common);
            self.modules.forgive();
        }
        self.visit.insert(visit)
    }

    /// Runs a game's configs at once, so that none of their text is left to reach another game's settings.
    fn run_configs(&mut self, common: &mut Common) {
        let waiting = mem::replace(&mut common.buffer, CommandBuffer::new());
        let actions = self.actions(common);
        let before = common.cvars.checkpoint();
        common.begin_game();
        for _ in 0..CONFIG_PASSES {
            let mut pass = common.begin_pass();
            while let Some(command) = common.next_command(&mut pass) {
                // Only settings count here: a `connect` in autoexec.cfg would start the visit over and over.
                let is_setting = !command.args.name().eq_ignore_ascii_case("wait")
                    && (common.execute(&command)
                        || self.stage.keyboard.binds.execute(common, &command)
                        || common.execute_cvar(&command));
                if !is_setting {
                    common.debug(format_args!("{} is passed over while joining", command.args.name()));
                }
            }
        }
        common.buffer = waiting;
        // The server asks for the password again at each map, and it may be the menu that set it.
        common.cvars.carry_over(&before, |cvar| {
            if cvar.name() == PASSWORD { !cvar.text().is_empty() } else { is_the_players(cvar) }
        });
        keep_actions(common, actions);
    }

    fn return_to_own_game(&mut self, common: &mut Common) {
        let Some(visit) = &mut self.visit else { return };
        let Some((cvars, binds)) = visit.own_settings.take() else { return };
        let own_files = visit.own_files.clone();
        self.end_trial(common);
        self.save_settings(common);
        self.stage.keyboard.binds.release_all(common);
        // What the mod has left waiting would run on the player's own settings.
        [ModuleKind::Cgame, ModuleKind::Ui]
            .into_iter()
            .for_each(|kind| common.buffer.discard(Rights::Module(kind)));
        if common.request().is_some() {
            common.answer_request(false);
        }
        self.buttons = Buttons::default();

        common.replace_vfs(own_files);
        let actions = self.actions(common);
        let before = common.cvars.checkpoint();
        common.cvars.restore(&cvars);
        common.cvars.carry_over(&before, is_the_players);
        keep_actions(common, actions);
        self.stage.keyboard.binds = binds;
        self.modules.forgive();
        self.apply_video(common);
    }

    /// The cvars with commands to run once, which a change of game must neither lose nor bring back.
    fn actions(&self, common: &Common) -> [Cvar; 2] {
        [self.settings.active_action, self.settings.next_demo].map(|id| common.cvars[id].clone())
    }
}

/// Whether `cvar` is the player's choice for every game, and so goes along into a server's and back.
fn is_the_players(cvar: &Cvar) -> bool {
    cvar.writer() == Rights::Operator
        && (cvar.flags().contains(CvarFlags::PROTECTED) || cvar.name() == PASSWORD)
}

/// Puts back those of the `actions` that are the operator's, and empties the others.
fn keep_actions(common: &mut Common, actions: [Cvar; 2]) {
    for cvar in actions {
        let text = if cvar.writer() == Rights::Operator { cvar.text() } else { "" };
        common.cvars.force(cvar.name(), text, Rights::Operator).ok();
    }
}
