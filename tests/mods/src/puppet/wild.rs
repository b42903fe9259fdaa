//! Wild values of the types that all worlds share, and wild calls of their shared syscalls.

pub use harena_sdk::bindings::game::harena::engine::{geometry, precompiler, state};

use crate::dice::{Dice, Text};
use crate::script::{commands, cvars, files, system};

/// A type of which dice can make a value.
pub trait Roll {
    fn roll(dice: &mut Dice) -> Self;
}

pub fn any<T: Roll>(dice: &mut Dice) -> T {
    T::roll(dice)
}

/// A long list repeats one value, or it would nearly always hold one that traps.
pub fn list<T: Roll + Clone>(dice: &mut Dice) -> Vec<T> {
    match dice.length() {
        length @ ..5 => (0..length).map(|_| any(dice)).collect(),
        length => vec![any(dice); length],
    }
}

/// The same for strings, which are short if they are many.
pub fn texts(dice: &mut Dice, kind: Text) -> Vec<String> {
    match dice.length() {
        length @ ..5 => (0..length).map(|_| dice.text(kind)).collect(),
        length => vec![dice.pick(kind.tame()).to_owned(); length],
    }
}

/// `TYPE => |dice| VALUE` says how to roll a type.
macro_rules! rolls {
    ($($type:ty => |$dice:ident| $value:expr,)*) => {$(
        impl $crate::wild::Roll for $type {
            fn roll($dice: &mut $crate::dice::Dice) -> Self {
                $value
            }
        }
    )*};
}
pub(crate) use rolls;

/// `TYPE { FIELDS }` rolls each field of a record.
macro_rules! records {
    ($($type:ty { $($field:ident)* })*) => {
        $crate::wild::rolls!($($type => |dice| Self { $($field: $crate::wild::any(dice)),* },)*);
    };
}
pub(crate) use records;

/// `"interface.function" => CALL` makes the call that has the name, and says whether one has.
macro_rules! calls {
    ($name:ident, { $($known:literal => $call:expr,)* }) => {{
        match $name {
            $($known => _ = $call,)*
            _ => return false,
        }
        true
    }};
}
pub(crate) use calls;

// When tame, these are the slots, entities and ids that the test has prepared.
rolls! {
    bool => |dice| dice.below(2) == 1,
    u8 => |dice| dice.integer(0, 3) as u8,
    u16 => |dice| dice.integer(0, 8) as u16,
    u32 => |dice| dice.integer(1, 2) as u32,
    i32 => |dice| dice.integer(0, 1000),
    f32 => |dice| dice.float(),
    geometry::Shape => |dice| match dice.below(3) {
        0 => Self::Aabb(any(dice)),
        1 => Self::Capsule(any(dice)),
        _ => Self::Inline(dice.integer(0, 2) as u32),
    },
    geometry::Sweep => |dice| {
        let (start, mask) = (any(dice), dice.pick(&[0, 1, u32::MAX, u32::MAX]));
        let end = if dice.below(4) == 0 { start } else { any(dice) };
        Self { start, end, bounds: any(dice), mask, capsule: any(dice) }
    },
}

records! {
    geometry::Vec3 { x y z }
    geometry::Bounds { min max }
    state::Trajectory { kind time duration base delta }
    state::EntityState {
        number kind flags position rotation time time2 origin origin2 angles angles2 other_entity other_entity2
        ground_entity constant_light loop_sound model model2 client frame solid event event_parm powerups weapon
        legs_anim torso_anim generic
    }
    state::PlayerState {
        command_time move_kind bob_cycle move_flags move_time origin velocity weapon_time gravity speed
        delta_angles ground_entity legs_timer legs_anim torso_timer torso_anim movement_dir grapple_point flags
        event_sequence events event_parms external_event external_event_parm client weapon weapon_state
        view_angles view_height damage_event damage_yaw damage_pitch damage_count stats persistant powerups ammo
        generic loop_sound jump_pad_entity
    }
}

impl<T: Roll> Roll for Option<T> {
    fn roll(dice: &mut Dice) -> Self {
        (dice.below(3) > 0).then(|| any(dice))
    }
}

impl<T: Roll + Clone> Roll for Vec<T> {
    fn roll(dice: &mut Dice) -> Self {
        // Within a list that is long itself, more would not fit in the puppet's memory.
        list(dice).into_iter().take(64).collect()
    }
}

impl<T: Roll> Roll for (T, T) {
    fn roll(dice: &mut Dice) -> Self {
        (any(dice), any(dice))
    }
}

impl<T: Roll> Roll for (T, T, T) {
    fn roll(dice: &mut Dice) -> Self {
        (any(dice), any(dice), any(dice))
    }
}

pub fn call(name: &str, dice: &mut Dice) -> bool {
    let flags = cvars::CvarFlags::from_bits_truncate(dice.below(256) as u8);
    calls!(name, {
        "system.print" => system::print(&(dice.text(Text::Word) + "\u{20ac}\n")),
        "system.milliseconds" => system::milliseconds(),
        "system.local-time" => system::local_time(),
        "system.fail" => system::fail(&dice.text(Text::Word)),
        "cvars.register" => cvars::register(&dice.text(Text::Cvar), &dice.text(Text::Word), flags, &dice.text(Text::Word)),
        "cvars.changes" => cvars::changes(),
        "cvars.get" => cvars::get(&dice.text(Text::Cvar)),
        "cvars.describe" => cvars::describe(&dice.text(Text::Cvar)),
        "cvars.set" => cvars::set(&dice.text(Text::Cvar), &dice.text(Text::Word)),
        "commands.register" => commands::register(&dice.text(Text::Word), &dice.text(Text::Word)),
        "commands.run" => commands::run(&dice.text(Text::Command)),
        "files.read" => files::read(&dice.text(Text::File)),
        "files.list" => files::list(&dice.text(Text::Folder), &dice.text(Text::Extension)),
        "files.write" => files::write(&dice.text(Text::File), &list(dice)),
        "files.append" => files::append(&dice.text(Text::File), &list(dice)),
        "files.set-aside" => files::set_aside(&dice.text(Text::File)),
        "precompiler.precompile" => {
            precompiler::precompile(dice.pick(&["botfiles", "botfiles", "", "../"]), &dice.text(Text::Script), &texts(dice, Text::Define))
        },
    })
}
