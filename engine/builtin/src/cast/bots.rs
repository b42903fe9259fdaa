//! The bots: their list, characters, tastes and chat, as the files that the engine reads.

use std::fmt::Write;

use super::gladiator;
use crate::Files;

struct Bot {
    name: &'static str,
    skin: &'static str,
    gender: &'static str,
    /// The name and the classname of the weapon that it likes best.
    favourite: [&'static str; 2],
    /// From 0 to 1: how it seeks a fight, jumps, lies in wait, and jeers.
    temper: [f32; 4],
    /// What it says as it enters, and over a beaten foe, whose name is variable 0.
    lines: [&'static str; 2],
}

/// The templates of mods and the manuals' examples add Sarge and Major.
#[rustfmt::skip]
const BOTS: [Bot; 6] = [
    Bot {
        name: "Sarge", skin: "gold", gender: "male",
        favourite: ["Shotgun", "weapon_shotgun"], temper: [0.8, 0.3, 0.1, 0.4],
        lines: [r#""Form a line. I will get to each of you.""#, r#""Back to the drill yard, ", 0, ".""#],
    },
    Bot {
        name: "Major", skin: "silver", gender: "female",
        favourite: ["Railgun", "weapon_railgun"], temper: [0.5, 0.4, 0.5, 0.2],
        lines: [r#""Polished, oiled and on time.""#, r#""You ran in a straight line, ", 0, ". Thank you.""#],
    },
    Bot {
        name: "Cinder", skin: "obsidian", gender: "it",
        favourite: ["Rocket Launcher", "weapon_rocketlauncher"], temper: [1.0, 0.6, 0.0, 0.8],
        lines: [r#""The furnace is lit.""#, r#"0, " will make a fine set of spoons.""#],
    },
    Bot {
        name: "Patina", skin: "verdigris", gender: "female",
        favourite: ["Plasma Gun", "weapon_plasmagun"], temper: [0.6, 0.5, 0.2, 0.3],
        lines: [
            r#""Two thousand years in a harbour, and I still have the knack.""#,
            r#""They made them better in my day, ", 0, ".""#,
        ],
    },
    Bot {
        name: "Marmor", skin: "ivory", gender: "male",
        favourite: ["Grenade Launcher", "weapon_grenadelauncher"], temper: [0.5, 0.1, 0.4, 0.1],
        lines: [r#""I have stepped off my pedestal for this.""#, r#""Hold that pose, ", 0, ".""#],
    },
    Bot {
        name: "Volta", skin: "blue", gender: "female",
        favourite: ["Lightning Gun", "weapon_lightning"], temper: [0.9, 0.9, 0.0, 0.6],
        lines: [r#""Everyone here is made of metal? Wonderful.""#, r#""You conduct yourself well, ", 0, ".""#],
    },
];

/// The skills that a character has, and at each its skill in a fight, turning speed and reaction time.
const SKILLS: [(u8, f32, f32, f32); 3] =
    [(1, 0.25, 110.0, 2.0), (4, 0.75, 280.0, 0.6), (5, 0.95, 360.0, 0.2)];

/// Whom a new player meets, their skills, and the milliseconds before each enters: time to look around.
const OPPONENTS: &str = "addbot Cinder 2 free 6000\naddbot Major 2 free 8000\naddbot Patina 2 free 10000\n";

pub(super) fn add(files: &mut Files) {
    let mut list = String::new();
    for bot in &BOTS {
        let (Bot { name, skin, favourite: [weapon, classname], lines: [greeting, boast], .. }, stem) =
            (bot, bot.stem());
        writeln!(list, "{{\nname {name}\nmodel {}/{skin}\naifile {stem}_c.c\n}}", gladiator::NAME).ok();
        files.add(format!("botfiles/{stem}_c.c"), bot.character());
        // What a file does not weigh has its usual worth.
        files.add(format!("botfiles/{stem}_w.c"), format!("weight \"{weapon}\" {{ return 300; }}\n"));
        files.add(format!("botfiles/{stem}_i.c"), format!("weight \"{classname}\" {{ return 250; }}\n"));
        let chat =
            super::text(include_str!("texts/chat.txt")).replace("GREETING", greeting).replace("BOAST", boast);
        files.add(format!("botfiles/{stem}_t.c"), chat);
    }
    files.add("scripts/harena.bot", list);
    files.add("botfiles/bots/default_c.c", BOTS[0].character());
    files.add("botfiles/rchat.c", super::text(include_str!("texts/replies.txt")));
    // The stock game understands orders without these, but the engine expects them.
    for name in ["syn", "rnd", "match"] {
        files.add(format!("botfiles/{name}.c"), "// Nothing is needed here.\n");
    }
    files.add("opponents.cfg", OPPONENTS);
}

impl Bot {
    fn stem(&self) -> String {
        format!("bots/{}", self.name.to_ascii_lowercase())
    }

    /// Traits are numbered as in Quake III's `chars.h`. The game has a usual value for each that is left out.
    fn character(&self) -> String {
        let (Self { name, gender, temper: [aggression, jumps, camps, jeers], .. }, stem) =
            (self, self.stem());
        let mut text = String::new();
        for (skill, ability, turning, reaction) in SKILLS {
            writeln!(text, "skill {skill}\n{{\n0 \"{name}\"\n1 \"{gender}\"\n22 \"gladiator\"").ok();
            writeln!(text, "3 \"{stem}_w.c\"\n21 \"{stem}_t.c\"\n40 \"{stem}_i.c\"").ok();
            let skills = [2, 4, 7, 16].map(|index| (index, ability));
            let habits =
                [(5, turning), (6, reaction), (24, *jeers), (37, *jumps), (41, *aggression), (44, *camps)];
            // It says little while there is fighting to do.
            let talk = [25, 28, 29, 30, 31, 32, 33, 34].map(|index| (index, 0.15));
            for (index, value) in skills.into_iter().chain(habits).chain(talk) {
                writeln!(text, "{index} {value:.2}").ok();
            }
            text += "}\n";
        }
        text
    }
}
