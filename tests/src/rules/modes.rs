//! The game types. A scenario given to [`on_both`] must hold for OpenArena's own game too, and leave the same log.

mod bases;
mod duels;
mod flags;
mod interruptions;
mod points;
mod rounds;
mod sides;

use std::sync::LazyLock;

use super::{Reading, SLIDE, Stage};
use crate::arena::{Arena, Seat};
use crate::home::Home;
use crate::numbers::{INTERMISSION, RAILGUN};

const RED: i32 = 1;
const BLUE: i32 = 2;
const SPECTATOR: i32 = 3;

/// The places of [`field`]. Each base is out of the reach of the other's bonuses, and of the middle's.
const RED_BASE: [f32; 2] = [-1200.0, 0.0];
const BLUE_BASE: [f32; 2] = [1200.0, 0.0];
const MIDDLE: [f32; 2] = [0.0, 0.0];
const FAR_CORNER: [f32; 2] = [0.0, -1600.0];

/// The lines of the log that tell how a match went.
const HEADINGS: [&str; 15] = [
    "CTF: ",
    "1FCTF: ",
    "OBELISK: ",
    "HARVESTER: ",
    "ELIMINATION: ",
    "CTF_ELIMINATION: ",
    "LMS: ",
    "DD: ",
    "DOM: ",
    "Item: ",
    "Award: ",
    "TeamScore: ",
    "Exit: ",
    "red:",
    "score: ",
];

/// A stage with what every game type needs. Red spawns south of its base, and blue north of its own.
fn field() -> Stage {
    let mut stage = Stage::new();
    for (team, x, y) in [("red", -1200, -1200), ("blue", 1200, 1200)] {
        stage = stage
            .entity(&format!("team_CTF_{team}flag"), &format!("origin={x} 0 24, gametype=ctf oneflag dd"))
            .entity(&format!("team_{team}obelisk"), &format!("origin={x} 0 8"))
            .entity("domination_point", &format!("origin={x} 0 24, message=The {team} end"))
            .entity("target_location", &format!("origin={x} 0 24, message={team} base"));
        for (class, step) in [("player", 0), ("player", 100), ("spawn", 200), ("spawn", 300)] {
            stage = stage.entity(&format!("team_CTF_{team}{class}"), &format!("origin={} {y} 24", x + step));
        }
        stage = stage.entity("info_player_deathmatch", &format!("origin={x} -1900 24"));
    }
    stage
        .entity("team_CTF_neutralflag", "origin=0 0 24, gametype=oneflag")
        .entity("team_neutralobelisk", "origin=0 0 8")
}

/// The [`field`] under a game type, with cvars such as `timelimit 1, g_warmup 5`.
fn open_in(home: Home, game_type: i32, settings: &str) -> Arena {
    let settings: String =
        settings.split(", ").filter(|it| !it.is_empty()).map(|it| format!(" +set {it}")).collect();
    field().open_in(
        home,
        &format!("+set bot_enable 0 +set g_teamAutoJoin 1 +set g_gametype {game_type}{settings}"),
    )
}

fn open(game_type: i32, settings: &str) -> Arena {
    open_in(Home::default(), game_type, settings)
}

#[track_caller]
fn on_both(game_type: i32, settings: &str, scenario: fn(&mut Arena)) {
    static OPENARENA: LazyLock<Vec<u8>> = LazyLock::new(|| crate::legacy::openarena("qagame"));
    let homes = [
        ("ours", Home::default()),
        ("OpenArena's", Home::default().with("baseoa/vm/qagame.wasm", &*OPENARENA)),
    ];
    let [ours, theirs] = homes.map(|(whose, home)| {
        println!("playing {whose}");
        let mut arena = open_in(home, game_type, settings);
        scenario(&mut arena);
        story(&arena.log())
    });
    assert!(ours == theirs && !ours.is_empty(), "ours:\n{ours}\n\nOpenArena's:\n{theirs}");
}

/// The lines with [`HEADINGS`], without their times and without the slips in OpenArena's.
fn story(log: &str) -> String {
    let lines = log.lines().filter_map(|line| line.trim_start_matches([' ', ',']).split_once(' '));
    let told = lines.map(|(_, line)| line.replace("1fCTF", "1FCTF")).filter(|line| {
        let slip = line.starts_with("CTF: -1")
            || line.contains("SPECTATOR holds")
            || line.contains("ended in a draw");
        let personal = line.contains("IMPRESSIVE") || line.contains("EXCELLENT");
        !slip && !personal && HEADINGS.iter().any(|heading| line.starts_with(heading))
    });
    told.collect::<Vec<_>>().join("\n")
}

impl Arena {
    /// Brings players in one after another, as OpenArena does not count those who are loading when it picks a team.
    fn enter<const N: usize>(&mut self, names: [&str; N]) -> [Seat; N] {
        names.map(|name| self.join([name])[0])
    }

    /// Bo joins blue, and Ana red.
    fn pair(&mut self) -> [Seat; 2] {
        let [bo, ana] = self.enter(["bo", "ana"]);
        assert_eq!([ana, bo].map(|seat| self.team_of(seat)), [RED, BLUE]);
        [ana, bo]
    }

    /// Moves a player to a place of the floor.
    fn visit(&mut self, seat: Seat, [x, y]: [f32; 2]) {
        self.command(seat, &format!("setviewpos {} {y} 24 0", x - SLIDE));
        self.run_for(800);
    }

    /// One player shoots another dead at a place, from 200 units north of it.
    fn frag(&mut self, killer: Seat, victim: Seat, [x, y]: [f32; 2]) {
        self.visit(victim, [x, y]);
        self.visit(killer, [x, y + 200.0]);
        self.order(victim, "give health");
        self.arm(killer, RAILGUN);
        self.shoot(killer, victim);
        assert!(self[victim].health() <= 0);
    }

    /// A value of a player's configstring.
    fn detail(&self, seat: Seat, key: &str) -> i32 {
        let description = self[seat].configstrings.get(544 + usize::from(self[seat].client));
        let words: Vec<_> = description.split('\\').collect();
        words.chunks(2).find(|pair| pair[0] == key).expect("the key")[1].parse().unwrap()
    }

    fn team_of(&self, seat: Seat) -> i32 {
        self.detail(seat, "t")
    }

    /// The scores of red and blue, as a player is told them.
    fn team_scores(&self, seat: Seat) -> [i32; 2] {
        [6, 7].map(|index| self[seat].configstrings.get(index).parse().unwrap())
    }

    /// The latest command of this name that a player was sent.
    fn latest(&self, seat: Seat, name: &str) -> String {
        let command = self[seat].commands.iter().rfind(|it| it.split(' ').next() == Some(name));
        command.map(|it| it.split_whitespace().collect::<Vec<_>>().join(" ")).unwrap_or_default()
    }

    /// Sets the limit that red has reached. With it set beforehand, OpenArena logs the result in mid-capture.
    #[track_caller]
    fn assert_red_wins_at(&mut self, seat: Seat, limit: i32) {
        self.operate(&format!("capturelimit {}", limit + 1));
        self.run_for(200);
        assert!(!self.log().contains("Exit:"));
        self.operate(&format!("capturelimit {limit}"));
        self.assert_ends(seat, "Red hit the capturelimit.");
    }

    /// Waits for the final scores, which `reason` has brought.
    #[track_caller]
    fn assert_ends(&mut self, seat: Seat, reason: &str) {
        assert!(self.run_until(3000, |arena| arena[seat].state().move_kind == INTERMISSION));
        assert!(self[seat].was_told(reason), "{:#?}", self[seat].commands);
    }
}
