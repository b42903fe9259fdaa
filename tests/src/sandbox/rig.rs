//! An engine that runs one of the puppets in `tests/mods`, which do whatever a console command says.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::{fmt, fs};

use glam::{UVec2, Vec3};
use harena_common::{Common, module_stem};
use harena_console::ModuleKind::{self, Cgame, Game, Ui};
use harena_console::Rights;
use harena_formats::bsp::{Bounds, Draft, Form, Piece};
use harena_formats::samples::{self, Composition};
use harena_vm::Runtime;
use harena_vm::host::Phase;

use self::Front::{Component, Legacy};
use super::wasm;
use crate::arena::{Arena, Seat};
use crate::desk::Desk;
use crate::home::{self, Home};
use crate::{legacy, mods};

pub const GAMES: [Puppet; 2] = [Puppet(Component, Game), Puppet(Legacy, Game)];
pub const CGAMES: [Puppet; 2] = [Puppet(Component, Cgame), Puppet(Legacy, Cgame)];
pub const UIS: [Puppet; 2] = [Puppet(Component, Ui), Puppet(Legacy, Ui)];
pub const CLIENTS: [Puppet; 4] = [CGAMES[0], CGAMES[1], UIS[0], UIS[1]];
pub const ALL: [Puppet; 6] = [GAMES[0], GAMES[1], CGAMES[0], CGAMES[1], UIS[0], UIS[1]];
pub const LEGACIES: [Puppet; 3] = [GAMES[1], CGAMES[1], UIS[1]];

/// The operator's rcon password.
pub const SECRET: &str = "hunter2";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Front {
    Component,
    Legacy,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Puppet(pub Front, pub ModuleKind);

pub struct Rig {
    pub puppet: Puppet,
    /// The map that a restart loads.
    pub map: &'static str,
    engine: Engine,
}

enum Engine {
    /// With one player.
    Server(Box<Arena>, Option<Seat>),
    Client(Box<Desk>),
}

/// Tells `story` with each of `puppets`, and then sees the engine play a normal match.
///
/// A client is slow to start, so one serves for all cgames and uis. Each is a mod of its own.
pub fn each(puppets: &[Puppet], story: impl Fn(&mut Rig)) {
    for group in puppets.chunk_by(|a, b| a.1 != Game && b.1 != Game) {
        let mut rig = Rig::start(group[0]);
        story(&mut rig);
        for &puppet in &group[1..] {
            rig.change_to(puppet);
            story(&mut rig);
        }
        rig.play_on();
    }
}

impl Puppet {
    /// Without line tables, which make each start and each fault several times as slow.
    pub fn bytes(self) -> &'static [u8] {
        static LEAN: LazyLock<[Vec<u8>; 6]> = LazyLock::new(|| ALL.map(|it| wasm::stripped(it.as_built())));
        &LEAN[self.index()]
    }

    pub fn as_built(self) -> &'static [u8] {
        static BUILT: LazyLock<[Vec<u8>; 6]> = LazyLock::new(|| {
            ALL.map(|Puppet(front, kind)| match front {
                Component => mods::component(&format!("puppet_{kind}")),
                Legacy => legacy::c_mod("c-puppet", module_stem(kind)),
            })
        });
        &BUILT[self.index()]
    }

    /// Where it lies in its mod's folder.
    pub fn file(self) -> String {
        format!("vm/{}.wasm", module_stem(self.1))
    }

    /// Of the numbers that a game, a cgame and a ui have for one trap, its own.
    pub fn trap(self, numbers: [i32; 3]) -> i32 {
        numbers[self.1 as usize]
    }

    fn index(self) -> usize {
        ALL.iter().position(|&other| other == self).unwrap()
    }
}

/// The name of its mod.
impl fmt::Display for Puppet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}_{}", if self.0 == Legacy { "legacy" } else { "component" }, self.1)
    }
}

impl Rig {
    pub fn start(puppet: Puppet) -> Self {
        let mut rig = Self::idle(puppet, home::runtime(), Home::default());
        rig.change_to(puppet);
        rig
    }

    /// An engine that could run `puppet`, and has not been told to.
    pub fn idle(puppet: Puppet, runtime: Arc<Runtime>, home: Home) -> Self {
        let home = home
            .with("baseoa/maps/room.bsp", room())
            .with("baseoa/fonts/wild.ttf", samples::truetype(Composition::Plain))
            .with("baseoa/fonts/wild.otf", samples::opentype(Composition::Plain))
            .with("baseoa/fonts/fontImage_2.dat", samples::font_table("white"));
        let engine = match puppet.1 {
            Game => Engine::Server(Arena::start_on(runtime, home, "").into(), None),
            _ => Engine::Client(Desk::start_with(runtime, UVec2::new(64, 48), home, "").into()),
        };
        Self { puppet, map: "room", engine }
    }

    /// Changes to the mod of another puppet.
    pub fn change_to(&mut self, puppet: Puppet) {
        self.puppet = puppet;
        self.put(&puppet.file(), puppet.bytes());
        self.remount();
        assert_eq!(self.ask("get sv_fps"), self.cvar("sv_fps"));
    }

    /// Starts the mod from nothing, as after a change to its paks. Returns what was printed.
    pub fn remount(&mut self) -> String {
        println!("with the mod {}", self.puppet);
        let mut said = match self.puppet.1 {
            Game => self.operate(&format!("fs_game {}", self.puppet)),
            _ => self.operate(&format!("game_restart {}", self.puppet)),
        };
        said += &self.operate(&format!("set rconPassword {SECRET}"));
        said + &self.restart()
    }

    /// Starts the puppet afresh. Returns what was printed.
    pub fn restart(&mut self) -> String {
        let command =
            if self.puppet.1 == Ui { "vid_restart".to_owned() } else { format!("map {}", self.map) };
        let said = self.operate(&command);
        if let Engine::Server(arena, seat) = &mut self.engine
            && arena.host.server.is_running()
            && seat.is_none_or(|seat| arena[seat].was_told("disconnect"))
        {
            *seat = arena.connect("ana").ok();
        }
        said + &self.run_for(if self.puppet.1 == Ui { 25 } else { 200 })
    }

    /// Runs text as the operator, and a frame. Returns what was printed.
    pub fn operate(&mut self, text: &str) -> String {
        self.common().queue(text, Rights::Operator);
        self.run_for(25)
    }

    /// Lets time pass. Returns what was printed.
    pub fn run_for(&mut self, milliseconds: i32) -> String {
        match &mut self.engine {
            Engine::Server(arena, _) => {
                arena.run_for(milliseconds);
                arena.take_console()
            }
            Engine::Client(desk) => {
                desk.run_for(milliseconds);
                desk.take_console()
            }
        }
    }

    /// Gives the puppet an order, and time for any commands that it queues. Returns what was printed.
    pub fn tell(&mut self, order: &str) -> String {
        self.operate(&format!("{}_do {order}", self.puppet.1)) + &self.run_for(50)
    }

    /// The puppet's answer to an order.
    #[track_caller]
    pub fn ask(&mut self, order: &str) -> String {
        let said = self.tell(order);
        answer(&said).unwrap_or_else(|| panic!("{order:.200}: no answer in:\n{said}")).to_owned()
    }

    #[track_caller]
    pub fn allows(&mut self, order: &str) {
        assert_eq!(self.ask(order), "yes", "{order:.200}");
    }

    /// The puppet is told no, and carries on.
    #[track_caller]
    pub fn refuses(&mut self, order: &str) {
        let answer = self.ask(order);
        assert!(answer == "no" || answer.starts_with("no "), "{order:.200}: {answer}");
    }

    /// The order makes the puppet fault for `cause`, and it can be started again. Returns what was printed.
    #[track_caller]
    pub fn faults(&mut self, order: &str, cause: &str) -> String {
        let said = self.tell(order);
        assert!(self.fault_in(&said).is_some_and(|line| line.contains(cause)), "{order:.200}: {said}");
        assert!(!self.is_running(), "{order}");
        self.restart();
        assert!(self.is_running(), "{order}");
        said
    }

    /// Like [`Self::faults`], for an order that the puppet obeys at a `moment`: `init` or `frame`.
    #[track_caller]
    pub fn faults_at(&mut self, moment: &str, order: &str, cause: &str) -> String {
        let cvar = format!("{}_at_{moment}", self.puppet.1);
        let mut said = self.operate(&format!("set {cvar} {order}"));
        said += &if moment == "init" { self.restart() } else { self.run_for(50) };
        assert!(self.fault_in(&said).is_some_and(|line| line.contains(cause)), "{order}: {said}");
        assert!(!self.is_running(), "{order}");
        self.operate(&format!("unset {cvar}"));
        self.restart();
        assert!(self.is_running(), "{order}");
        said
    }

    /// With `bytes` as its `file`, the mod does not load for `cause`.
    #[track_caller]
    pub fn rejects(&mut self, file: &str, bytes: &[u8], cause: &str) {
        fs::remove_file(self.path(&self.puppet.file())).ok();
        self.put(file, bytes);
        let said = self.restart();
        let is_refusal =
            |line: &str| [file, "cannot be loaded", cause].iter().all(|part| line.contains(part));
        assert!(said.lines().any(is_refusal), "{cause}: {said}");
        fs::remove_file(self.path(file)).unwrap();
        self.put(&self.puppet.file(), self.puppet.bytes());
        self.restart();
    }

    /// The line that says why the puppet was stopped.
    pub fn fault_in<'a>(&self, said: &'a str) -> Option<&'a str> {
        let start = format!("ERROR: {} in ", self.puppet.file());
        said.lines().find(|line| line.contains(&start) && line.contains(" stopped: "))
    }

    pub fn is_running(&mut self) -> bool {
        self.operate("vminfo").contains(&format!("{:6} {} in ", self.puppet.1, self.puppet.file()))
    }

    /// Makes `lines` all that the policy says of the mod, and starts it again. Returns what was printed.
    pub fn grant(&mut self, lines: &str) -> String {
        self.put("../policy.toml", format!("[mods.{}]\n{lines}\n", self.puppet));
        self.restart()
    }

    /// Writes the settings to `name.cfg`, and runs that.
    pub fn save_and_load(&mut self, name: &str) {
        match self.puppet.1 {
            Game => self.common().write_config(name, "").unwrap(),
            _ => _ = self.operate(&format!("writeconfig {name}")),
        }
        assert!(self.operate(&format!("exec {name}")).contains("execing"));
    }

    /// Where a file of the mod is.
    pub fn path(&self, file: &str) -> PathBuf {
        let home = match &self.engine {
            Engine::Server(arena, _) => &arena.home,
            Engine::Client(desk) => &desk.home,
        };
        home.path(&file.strip_prefix("../").map_or_else(|| format!("{}/{file}", self.puppet), str::to_owned))
    }

    pub fn put(&self, file: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(file);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, bytes)).unwrap();
    }

    /// The text of a file of the mod; empty if there is none.
    pub fn text(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap_or_default()
    }

    /// The files anywhere in the home whose names hold `part`, in any letter case.
    pub fn find(&self, part: &str) -> Vec<PathBuf> {
        fn walk(folder: &Path) -> Vec<PathBuf> {
            let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
            paths
                .flat_map(|path| if path.is_dir() && !path.is_symlink() { walk(&path) } else { vec![path] })
                .collect()
        }
        let has_part =
            |path: &PathBuf| path.file_name().unwrap().to_string_lossy().to_lowercase().contains(part);
        walk(&self.path("../")).into_iter().filter(has_part).collect()
    }

    /// A cvar as the operator sees it; empty if it does not exist.
    pub fn cvar(&mut self, name: &str) -> String {
        self.common().cvars.get(name, Rights::Operator).map_or("", |cvar| cvar.text()).to_owned()
    }

    pub fn common(&mut self) -> &mut Common {
        match &mut self.engine {
            Engine::Server(arena, _) => &mut arena.host.common,
            Engine::Client(desk) => &mut desk.engine.common,
        }
    }

    /// A game's server, and the player on it.
    pub fn arena(&mut self) -> (&mut Arena, Seat) {
        let Engine::Server(arena, Some(seat)) = &mut self.engine else { panic!("this rig has no players") };
        (arena, *seat)
    }

    /// The client of a cgame or a ui.
    pub fn desk(&mut self) -> &mut Desk {
        let Engine::Client(desk) = &mut self.engine else { panic!("this rig has no client") };
        desk
    }

    /// Leaves the mod, and plays the stock game: a player runs and shoots.
    pub fn play_on(mut self) {
        println!("in the normal match");
        fs::remove_file(self.path("../policy.toml")).ok();
        assert!(!self.common().quit_requested());
        let (before, after, said) = match &mut self.engine {
            Engine::Server(arena, _) => {
                arena.operate("fs_game \"\"; map room");
                arena.take_console();
                let [bo] = arena.join(["bo"]);
                let before = *arena[bo].state();
                (arena[bo].input.forward, arena[bo].input.buttons, arena[bo].input.weapon) = (127, 1, 2);
                arena.run_for(1000);
                (before, *arena[bo].state(), arena.take_console())
            }
            Engine::Client(desk) => {
                desk.operate("game_restart");
                desk.take_console();
                desk.operate("map room");
                desk.wait_for(Phase::Playing);
                desk.run_for(200);
                let before = *desk.engine.client.player().unwrap();
                desk.operate("+forward; +attack");
                desk.run_for(1000);
                (before, *desk.engine.client.player().unwrap(), desk.take_console())
            }
        };
        assert!(!said.contains("ERROR") && !said.contains("Running vm/"), "{said}");
        assert!(
            before.origin.distance(after.origin) > 100.0 && after.ammo[2] < before.ammo[2],
            "{after:?}\n{said}"
        );
    }
}

/// The puppet's first answer in what was printed.
pub fn answer(said: &str) -> Option<&str> {
    said.lines()
        .filter(|line| !line.starts_with("    in "))
        .find_map(|line| Some(line.split_once("answer ")?.1))
}

/// A map that loads at once: a floor across two areas, a curved mound, and a door between the areas as `*1`.
fn room() -> Vec<u8> {
    let bounds = |min: [i16; 3], max: [i16; 3]| Bounds {
        min: min.map(f32::from).into(),
        max: max.map(f32::from).into(),
    };
    let solid = |form| Piece { form, contents: 1, surface_flags: 0 };
    let mound = (0..9u8).map(|at| Vec3::new(f32::from(at % 3), f32::from(at / 3), f32::from(at == 4)) * 48.0);
    let floor = Form::Brush(bounds([-1024, -1024, -48], [1024, 1024, -32]), Vec::new());
    let door = Form::Brush(bounds([56, 0, 0], [72, 64, 96]), Vec::new());
    let start = |y| format!("{{\n\"classname\" \"info_player_deathmatch\"\n\"origin\" \"-500 {y} 0\"\n}}\n");
    let draft = Draft {
        bounds: bounds([-1024, -1024, -64], [1024, 1024, 512]),
        dividers: vec![64.0],
        models: vec![vec![solid(floor), solid(Form::Patch(3, mound.collect()))], vec![solid(door)]],
        entity_text: format!("{{\n\"classname\" \"worldspawn\"\n}}\n{}{}", start(-300), start(300)),
    };
    draft.to_bytes()
}
