//! What each legacy trap takes, and wild words for the C puppet to pass to it.

use std::ops::RangeInclusive;

use harena_console::ModuleKind;

use super::dice::{Dice, Text};

/// Numbers, and what each argument is for.
type Signatures = &'static [(RangeInclusive<i32>, &'static str)];

#[rustfmt::skip]
const GAME: Signatures = &[
    (0..=0, "word"), (1..=1, "word fail"), (2..=2, ""), (3..=3, "copy cvar word flags"), (4..=4, "copy"),
    (5..=5, "cvar word"), (6..=6, "cvar"), (7..=7, "cvar out size"), (8..=8, ""), (9..=9, "few out size"),
    (10..=10, "file out few"), (11..=12, "out size handle"), (13..=13, "handle"), (14..=14, "few command"),
    (15..=15, "arena size stride players stride"), (16..=17, "few word"), (18..=18, "few info"),
    (19..=20, "few out size"), (21..=21, "few info"), (22..=22, "out size"), (23..=23, "body door"),
    (24..=24, "out vector vector vector vector few mask"), (25..=25, "vector few"), (26..=27, "vector vector"),
    (28..=28, "body few"), (29..=29, "few few"), (30..=31, "body"), (32..=32, "vector vector out size"),
    (33..=33, "vector vector body"), (34..=34, ""), (35..=35, "few"), (36..=36, "few out"), (37..=37, "out size"),
    (38..=38, "folder extension out size"), (39..=40, "few few floats"), (41..=41, "out"), (42..=42, "vector"),
    (43..=43, "out vector vector vector vector few mask"), (44..=44, "vector vector body"),
    (45..=45, "handle size few"), (103..=106, "float float"), (107..=107, "floats floats out"),
    (108..=108, "vector out out out"), (109..=109, "out vector"), (110..=111, "float"), (112..=113, "word float"),
];

/// The game's bot library. `handle` is also a state of any kind, and `few` a client.
#[rustfmt::skip]
const BOTS: Signatures = &[
    (200..=201, ""), (202..=202, "variable setting"), (203..=203, "variable out size"), (204..=204, "define"),
    (205..=205, "float"), (206..=206, "word"), (207..=207, "few report"), (208..=208, "few out vector vector"),
    (209..=209, "few few"), (210..=210, "few out size"), (211..=211, "few floats"), (300..=300, "area few"),
    (301..=301, "vector vector out size"), (302..=303, "area out"), (304..=304, ""), (305..=305, "area out out"),
    (306..=306, ""), (307..=307, "vector"), (308..=308, "vector vector out out size"), (309..=309, "vector"),
    (310..=310, "few"), (311..=314, "few field out size"), (315..=315, "area"), (316..=316, "area vector area travel"),
    (317..=317, "vector"), (318..=318, "out few vector area few vector vector size size float flags area few"),
    (400..=402, "few order"), (403..=418, "few flags"), (419..=420, "few vector float"), (421..=423, "few float out"),
    (500..=500, "script float"), (501..=502, "handle trait"), (503..=503, "handle trait float float"),
    (504..=505, "handle trait few size"), (506..=506, "handle trait out size"), (507..=508, "handle"),
    (509..=510, "handle few chat"), (511..=512, "handle out"),
    (513..=513, "handle chat flags word word word word word word word word"),
    (514..=514, "handle chat flags flags word word word word word word word word"), (515..=516, "handle few few"),
    (517..=517, "chat word few"), (518..=518, "chat out flags"), (519..=519, "match few out size"),
    (520..=521, "chat flags"), (522..=522, "handle script chat"), (523..=523, "handle few"),
    (524..=524, "handle chat few"), (525..=531, "handle goal"), (532..=532, "few out size"), (533..=534, "handle out"),
    (535..=536, "handle vector inventory travel goal float"), (537..=537, "vector goal"),
    (538..=538, "few vector vector goal"), (539..=539, "few weight out"), (540..=542, "handle few"),
    (543..=545, "handle script"), (546..=548, "handle"), (549..=549, "out handle goal travel"),
    (550..=550, "handle vector float area"), (551..=552, "handle"), (553..=553, "vector few"),
    (554..=554, "handle goal travel float out"), (555..=556, "handle"), (557..=557, "handle pose"),
    (558..=558, "handle inventory"), (559..=559, "handle area out"), (560..=563, "handle script"),
    (564..=564, "area floats out out out"), (565..=565, "handle handle handle"), (566..=566, "handle float"),
    (567..=567, "few out"), (568..=568, "word out"), (569..=569, "handle chat"), (570..=570, "handle out size"),
    (571..=571, "handle few"), (572..=572, "vector area goal travel out"), (573..=573, "handle few float"),
    (574..=574, "handle vector float few"), (575..=575, "vector area vector area travel out size flags"),
    (576..=576, "out area vector area travel few size flags flags travel area"), (577..=577, "vector"),
    (578..=578, "source"), (579..=581, "handle out out"),
];

#[rustfmt::skip]
const CGAME: Signatures = &[
    (0..=0, "word"), (1..=1, "word fail"), (2..=2, ""), (3..=3, "copy cvar word flags"), (4..=4, "copy"),
    (5..=5, "cvar word"), (6..=6, "cvar out size"), (7..=7, ""), (8..=8, "few out size"), (9..=9, "out size"),
    (10..=10, "file out few"), (11..=12, "out size handle"), (13..=13, "handle"), (14..=14, "command"),
    (15..=16, "word"), (17..=17, ""), (18..=18, "file"), (19..=19, ""), (20..=20, "shape"),
    (22..=22, "vector vector"), (23..=24, "vector shape vector vector"),
    (25..=26, "out vector vector vector vector shape mask vector vector"),
    (27..=27, "corners floats vector size out few out"), (28..=28, "vector few few handle"), (29..=29, "handle few"),
    (30..=30, "few"), (31..=31, "few vector vector handle"), (32..=32, "few vector"),
    (33..=33, "few vector floats few"), (34..=35, "sound sound"), (36..=36, "file"), (37..=37, "model"),
    (38..=38, "skin"), (39..=39, "shader"), (40..=40, ""), (41..=41, "drawable"), (42..=42, "handle corners floats"),
    (43..=43, "vector float float float float"), (44..=44, "view"), (45..=45, "floats"),
    (46..=46, "float float float float float float float float handle"), (47..=47, "handle out out"),
    (48..=48, "out handle few few float tag"), (49..=51, "out out"), (52..=53, "few out"), (54..=54, ""),
    (55..=55, "few out"), (56..=56, "few float"), (57..=57, "shader"), (58..=58, ""), (59..=59, "font few out"),
    (60..=62, "key"), (63..=63, "word"), (64..=64, "define"), (65..=65, "source"),
    (66..=68, "handle out out"), (69..=69, ""),
    (70..=70, "out"), (71..=71, "vector"), (72..=72, "word"), (73..=73, "vector out out out"),
    (74..=74, "film few few size size flags"), (75..=78, "few few few size size"), (79..=79, "shader shader word"),
    (80..=80, "few vector vector handle"), (81..=81, "few"), (82..=82, "vector vector"),
    (83..=84, "out vector vector vector vector shape mask vector vector"),
    (85..=85, "vector float float float float"), (86..=86, "out size"), (87..=87, "handle corners floats few"),
    (88..=88, "vector vector"), (89..=89, "handle size few"), (103..=108, "float float"),
    (109..=110, "word float"), (111..=111, "float"),
];

#[rustfmt::skip]
const UI: Signatures = &[
    (0..=0, "word fail"), (1..=1, "word"), (2..=2, ""), (3..=3, "cvar word"), (4..=4, "cvar"),
    (5..=5, "cvar out size"), (6..=6, "cvar float"), (7..=7, "cvar"), (8..=8, "cvar word flags"),
    (9..=9, "flags out size"), (10..=10, ""), (11..=11, "few out size"), (12..=12, "few command"),
    (13..=13, "file out few"), (14..=15, "out size handle"), (16..=16, "handle"),
    (17..=17, "folder extension out size"), (18..=18, "model"), (19..=19, "skin"), (20..=20, "shader"),
    (21..=21, ""), (22..=22, "drawable"), (23..=23, "handle corners floats"),
    (24..=24, "vector float float float float"), (25..=25, "view"), (26..=26, "floats"),
    (27..=27, "float float float float float float float float handle"), (28..=28, ""),
    (29..=29, "out handle few few float tag"), (31..=31, "sound"), (32..=32, "handle few"),
    (33..=34, "key out size"), (35..=35, "key command"), (36..=41, "key"), (42..=44, "out size"),
    (45..=45, "few out size"), (46..=47, "few"), (48..=49, "few out size out"), (50..=50, "copy cvar word flags"),
    (51..=51, "copy"), (52..=52, ""), (53..=53, "out size"), (54..=54, "word"), (55..=55, "font few out"),
    (56..=56, "handle out out"), (57..=57, "define"), (58..=58, "source"),
    (59..=61, "handle out out"), (62..=63, "sound sound"),
    (64..=64, "out"), (65..=65, "list"), (66..=67, "list few out size"), (68..=72, "list few few"),
    (73..=73, "list word address"), (74..=74, "list address"), (75..=75, "film few few size size flags"),
    (76..=79, "few few few size size"), (80..=80, "shader shader word"), (81..=81, "word word"),
    (82..=82, "address out size"), (83..=85, "list few few few few"), (86..=86, "handle size few"),
    (87..=87, "few"), (103..=108, "float float"),
];

const MEMORY: Signatures = &[(100..=100, "out few size"), (101..=102, "out word size")];

// Places in the puppet's arena.
const ENTITY_SIZE: i32 = 516;
const PLAYERS: i32 = 1024 * ENTITY_SIZE;
const CVAR_COPY: i32 = 600_000;
/// Each argument has this much room, from here on.
const ROOM: i32 = 128 << 10;
const ARGUMENTS: i32 = 5 * ROOM;

/// Each trap of a world, as its number and its signature.
pub fn all(kind: ModuleKind) -> Vec<String> {
    signatures(kind)
        .flat_map(|(numbers, signature)| numbers.map(move |number| format!("{number} {signature}")))
        .collect()
}

/// The numbers that are taken to mean nothing, to well past the last that does.
pub fn unknown(kind: ModuleKind) -> Vec<i32> {
    let last = signatures(kind).map(|(numbers, _)| *numbers.end()).max().unwrap();
    (-1..last + 10).filter(|number| !signatures(kind).any(|(numbers, _)| numbers.contains(number))).collect()
}

/// The puppet's order to call one of [`all`].
pub fn order(trap: &str, dice: &mut Dice) -> String {
    let (number, signature) = trap.split_once(' ').unwrap();
    let words =
        (0..).zip(signature.split_whitespace()).map(|(at, role)| argument(role, ARGUMENTS + at * ROOM, dice));
    let words = words.collect::<Vec<_>>().join(" ");
    // Now and then the bot library is left as the earlier calls have left it.
    let verb = if number.parse::<i32>().unwrap() >= 200 && dice.below(4) > 0 { "bot" } else { "trap" };
    format!("{verb} {number} {words}")
}

fn signatures(kind: ModuleKind) -> impl Iterator<Item = (RangeInclusive<i32>, &'static str)> {
    let bots = if kind == ModuleKind::Game { BOTS } else { &[] };
    [GAME, CGAME, UI][kind as usize].iter().chain(MEMORY).chain(bots).cloned()
}

fn argument(role: &str, place: i32, dice: &mut Dice) -> String {
    let number = match role {
        "fail" => 0,
        "few" => dice.integer(0, 3),
        "list" => dice.integer(0, 4),
        "shape" => dice.integer(0, 2),
        "handle" => dice.integer(1, 2),
        "area" => dice.integer(1, 8),
        "trait" => dice.integer(0, 50),
        "travel" => dice.pick(&[0x011c_0fbe, 0x011c_0fbe, -1, 2, 0]),
        "corners" => dice.integer(3, 3),
        "key" => dice.integer(0, 256),
        "flags" => dice.integer(0, 1 << 16),
        "size" => dice.integer(1, 1024),
        "stride" => dice.integer(ENTITY_SIZE, 1),
        "mask" => dice.pick(&[0, 1, -1, -1]),
        "float" => float(dice),
        // Most wild pointers end the module, and the call with it, so they are rarer than wild numbers.
        _ if dice.is_wild() && dice.below(3) == 0 => {
            return dice.pick(&["0", "-1", "-2147483648", "2147483647", "$0", "$1", "$11"]).to_owned();
        }
        _ => return pointer(role, place, dice),
    };
    number.to_string()
}

fn pointer(role: &str, place: i32, dice: &mut Dice) -> String {
    let (place, words) = match role {
        "out" => (place, Vec::new()),
        "arena" => (0, Vec::new()),
        "players" => (PLAYERS, shaped("iiiiiffffff", 11, dice)),
        "copy" => (CVAR_COPY, if dice.is_wild() { shaped("ii", 1, dice) } else { Vec::new() }),
        "vector" => (place, shaped("fff", 1, dice)),
        "floats" => (place, shaped("f", 64, dice)),
        "drawable" => (place, shaped("kbhfffffffffffffifffifffifihhbfffff", 1, dice)),
        "report" => (place, shaped("kbfffffffffffffffikhbbbbbbbb", 1, dice)),
        "goal" => (place, shaped("fffaffffffiibi", 1, dice)),
        "pose" => (place, shaped("fffffffffiifafffb", 1, dice)),
        "inventory" => (place, shaped("iiab", 16, dice)),
        "match" => (place, [shaped("b", 66, dice), shaped("ai", 8, dice)].concat()),
        "view" => (place, view(dice)),
        "body" => {
            let entity = dice.below(8) as i32;
            let state = [vec![dice.integer(entity, 1)], shaped("i", 103, dice)].concat();
            (entity * ENTITY_SIZE, [state, shaped("iibiiffffffbffffffffffffi", 1, dice)].concat())
        }
        "door" => return format!("@{place}:*{}", dice.integer(0, 2)),
        _ => return format!("@{place}:{}", escaped(text(role, dice).chars().map(|it| it as u8))),
    };
    match words.is_empty() {
        true => format!("@{place}"),
        false => format!("@{place}:{}", escaped(words.into_iter().flat_map(i32::to_le_bytes))),
    }
}

/// A struct, so many `times` over: `f` is a float, `i` 0 or 1, `h` a handle, `a` an area, `k` a kind and `b` any
/// bits.
fn shaped(fields: &str, times: usize, dice: &mut Dice) -> Vec<i32> {
    let word = |field| match field {
        'f' => float(dice),
        'h' => dice.integer(1, 2),
        'a' => dice.integer(1, 8),
        'k' => dice.pick(&[0, 0, 0, 1, 2, 3, 4, 5, 6, 7]),
        'b' => dice.below(u32::MAX).cast_signed(),
        _ => dice.integer(0, 2),
    };
    fields.repeat(times).chars().map(word).collect()
}

/// One that shows something more often than not.
fn view(dice: &mut Dice) -> Vec<i32> {
    let mut words = shaped("iiiiffffffffffffffbibbbbbbbb", 1, dice);
    if !dice.is_wild() {
        let eye = [-100.0f32, 60.0, 60.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0];
        words[2..4].copy_from_slice(&[64, 48]);
        words[6..18].copy_from_slice(&eye.map(|part| part.to_bits().cast_signed()));
    }
    words
}

fn float(dice: &mut Dice) -> i32 {
    dice.float().to_bits().cast_signed()
}

fn text(role: &str, dice: &mut Dice) -> String {
    use Text::*;
    let kinds = [
        Cvar, Word, Command, File, Folder, Extension, Model, Skin, Shader, Sound, Font, Film, Tag, Info,
        Address, Script, Define, Weight, Chat,
    ];
    let choices: &[&str] = match role {
        "source" => &["botfiles/inv.h", "botfiles/weapons.c", "wild.txt", "q3config.cfg"],
        "variable" => &["phys_gravity", "phys_maxstep", "droppedweight", "bot_developer", "log", "synfile"],
        "setting" => &["1", "0", "-1e38", "1e38", "1e-40", "nan", "inv.h"],
        "field" => &["classname", "origin", "none"],
        "order" => &["hello", "a;b", "disconnect", "userinfo \\name\\wild", "\"", ""],
        _ => {
            let kind = kinds.into_iter().find(|kind| format!("{kind:?}").eq_ignore_ascii_case(role));
            return dice.text(kind.expect(role));
        }
    };
    if dice.is_wild() { dice.text(Word) } else { dice.pick(choices).to_owned() }
}

fn escaped(bytes: impl Iterator<Item = u8>) -> String {
    bytes.map(|byte| format!("%{byte:02X}")).collect()
}
