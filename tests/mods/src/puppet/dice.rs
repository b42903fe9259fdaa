//! Seeded arguments for syscalls: mostly tame, so that calls get deep, and now and then wild.
//!
//! Components roll these themselves. For a legacy module the test does, from this same file.

/// What a string is for.
#[derive(Debug, Clone, Copy)]
#[allow(dead_code, reason = "no world has a use for all")]
pub enum Text {
    Cvar,
    Word,
    Command,
    File,
    Folder,
    Extension,
    Model,
    Skin,
    Shader,
    Sound,
    Font,
    Film,
    Tag,
    Info,
    Address,
    Script,
    Define,
    Weight,
    Chat,
}

impl Text {
    /// The first three of each kind of asset exist.
    pub fn tame(self) -> &'static [&'static str] {
        match self {
            Self::Cvar => {
                &["wild_a", "wild_b", "name", "sv_hostname", "mapname", "rconPassword", "fs_basepath"]
            }
            Self::Word => {
                &["wild", "0", "1", "-3.5", "^1two words", "print \"hello\n\"", "cs 5 text", "score"]
            }
            Self::Command => &[
                "echo wild\n",
                "set wild_a vstr wild_b\n",
                "vstr wild_a\n",
                "exec wild.txt\n",
                "status\n",
                "+attack\n",
                "say \"open",
                "rcon status\n",
            ],
            Self::File => &["wild.txt", "wild/more.dat", "maps/wild.bsp", "scripts/bots.txt", "q3config.cfg"],
            Self::Folder => &["maps", "scripts", "", "wild", "$modlist"],
            Self::Extension => &[".bsp", "txt", "", "/"],
            Self::Model => &[
                "models/weapons2/machinegun/machinegun.md3",
                "models/powerups/health/small_sphere.md3",
                "models/ammo/rocket/rocket.md3",
                "*1",
                "*9",
                "wild.txt",
            ],
            Self::Skin => {
                &["models/players/sarge/head_default.skin", "white", "gfx/2d/crosshaira", "no.skin"]
            }
            Self::Shader => &["white", "smokePuff", "powerups/quad", "<default>", "nothing/here"],
            Self::Sound => &["sound/misc/menu1.wav", "sound/misc/menu2.wav", "sound/misc/menu3", "wild.txt"],
            Self::Font => &["fonts/wild.ttf", "fonts/wild.otf", "fonts/fontImage_2.dat", "wild.txt"],
            Self::Film => &["idlogo", "video/idlogo.roq", "wild.txt"],
            Self::Tag => &["tag_flash", "tag_barrel", "tag_none"],
            Self::Info => &["\\name\\wild", "\\name\\a\\rate\\-1\\snaps\\0", "\\\\\\"],
            Self::Address => &["127.0.0.1:1", "127.0.0.1:2", "[::1]:3", "127.0.0.1:99999", "[", ""],
            Self::Script => {
                &["bots/sarge_c.c", "bots/sarge_i.c", "bots/sarge_w.c", "bots/sarge_t.c", "inv.h", "no.c"]
            }
            Self::Define => &["WILD", "LIVES 3", "F(x) F(x) F(x)", "weight skill", "3 \"open"],
            Self::Weight => &["item_quad", "weapon_railgun", "Rocket Launcher", "nothing"],
            Self::Chat => &["sarge", "kill_rail", "game_enter", "ana: hello sarge", "(ana): sarge help me"],
        }
    }
}

const WILD_INTEGERS: [i32; 20] = [
    -1,
    -2,
    8,
    63,
    64,
    255,
    256,
    1021,
    1022,
    1023,
    1024,
    4096,
    65_535,
    65_536,
    1 << 24,
    1 << 30,
    -1 << 30,
    i32::MAX - 1,
    i32::MAX,
    i32::MIN,
];
const WILD_FLOATS: [f32; 12] = [
    f32::NAN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::MAX,
    f32::MIN,
    1e30,
    -1e19,
    3e9,
    1e-40,
    0.0,
    179.999_98,
    180.0,
];
const WILD_PIECES: [&str; 14] =
    ["", " ", "%s%n", "../", "/", "\\", "\"", ";", "\n", "\u{1b}[2J", "\u{ff}", "^", ".", "*-"];
const WILD_LENGTHS: [usize; 8] = [1, 1, 2, 64, 256, 1023, 1024, 9000];

/// One syscall's worth of luck.
pub struct Dice {
    state: u64,
    /// The chance that any one value is wild, in hundredths.
    wildness: u32,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        let mut dice = Self { state: seed, wildness: 0 };
        dice.wildness = dice.pick(&[0, 0, 3, 15, 60]);
        dice
    }

    /// The SplitMix64 generator.
    pub fn below(&mut self, count: u32) -> u32 {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        (mixed >> 32) as u32 % count
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    pub fn is_wild(&mut self) -> bool {
        self.below(100) < self.wildness
    }

    /// When tame, one of the `count` numbers from `first`.
    pub fn integer(&mut self, first: i32, count: u32) -> i32 {
        if self.is_wild() { self.pick(&WILD_INTEGERS) } else { first + self.below(count) as i32 }
    }

    /// When tame, it serves as a place in the room, a size, an angle or a field of view.
    pub fn float(&mut self) -> f32 {
        if self.is_wild() {
            return self.pick(&WILD_FLOATS);
        }
        self.pick(&[1.0, 1.0, 1.0, 0.01, -1.0]) * (1 + self.below(120)) as f32
    }

    /// When tame, a few.
    pub fn length(&mut self) -> usize {
        if self.is_wild() { self.pick(&WILD_LENGTHS) } else { self.below(5) as usize }
    }

    /// Every character is a byte. An address is never the name of a machine.
    pub fn text(&mut self, kind: Text) -> String {
        let tame = self.pick(kind.tame());
        if !self.is_wild() || matches!(kind, Text::Address) {
            return tame.to_owned();
        }
        let junk = self.pick(&WILD_PIECES).repeat(self.pick(&WILD_LENGTHS));
        self.pick(&[[tame, &junk], [&junk, tame], [&junk, ""]]).concat()
    }
}
