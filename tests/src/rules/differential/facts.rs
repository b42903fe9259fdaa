//! What is compared, under names that do not depend on which slot a game gave an entity or a sound.

use std::collections::BTreeMap;

use glam::Vec3;
use harena_protocol::{EntityState, Trajectory};

use super::NAMES;
use crate::arena::{Arena, Player};
use crate::rules::FIRST_EVENT;

/// Numbers by name, such as `ana.health`, `mover 1.position`, `item 12.position`, `missile 5.position`,
/// `event 60.details`, `log Kill: 0 1 10` or `ana told cp "Hello"`.
pub(super) type Facts = BTreeMap<String, Vec<f32>>;

/// The kinds of line in the log that tell what happened in play.
const LOGGED: [&str; 6] = ["Kill:", "Item:", "Award:", "PlayerScore:", "TeamScore:", "Challenge:"];
const TOLD: [&str; 4] = ["cp ", "chat ", "ch ", "accs "];
const SOUNDS: usize = 288;
const DEAD: i32 = 1;
const NO_DRAW: i32 = 0x80;

/// Each player's own state, and the entities that the first one sees.
pub(super) fn of_snapshots(players: &[Player]) -> Facts {
    let mut facts = Facts::new();
    for (name, player) in NAMES.iter().zip(players) {
        facts
            .extend(of_player(player).into_iter().map(|(part, numbers)| (format!("{name}.{part}"), numbers)));
    }
    let mut seen: Vec<_> = players[0].entities().iter().flat_map(|it| of_entity(&players[0], it)).collect();
    seen.sort_by(|a, b| a.partial_cmp(b).expect("numbers"));
    for (name, numbers) in seen {
        facts.entry(name).or_default().extend(numbers);
    }
    facts
}

/// How often each line was logged, and each message sent.
pub(super) fn of_record(arena: &mut Arena) -> Facts {
    let log = arena.log();
    let lines = log.lines().filter_map(|line| Some(line.trim_start().split_once(' ')?.1));
    let mut record: Vec<_> = lines
        .filter(|it| LOGGED.iter().any(|kind| it.starts_with(kind)))
        .map(|it| format!("log {it}"))
        .collect();
    for (name, player) in NAMES.iter().zip(arena.players()) {
        let told = player.commands.iter().filter(|it| TOLD.iter().any(|kind| it.starts_with(kind)));
        record.extend(told.map(|it| format!("{name} told {}", it.trim_end())));
    }
    let mut facts = Facts::new();
    record.into_iter().for_each(|line| facts.entry(line).or_insert(vec![0.0])[0] += 1.0);
    facts
}

fn of_player(player: &Player) -> Vec<(String, Vec<f32>)> {
    let state = player.state();
    let (stats, kept) = (state.stats, state.persistant);
    let alive = stats[0] > 0;
    let parts = [
        ("origin", point(state.origin)),
        ("velocity", point(state.velocity)),
        ("view", point(state.view_angles)),
        ("movement", whole(&[state.move_kind, state.move_flags, state.move_time, state.view_height])),
        ("ground", whole(&[slot(state.ground_entity)])),
        ("speed", whole(&[state.speed, state.gravity])),
        ("grapple", point(state.grapple_point)),
        ("flags", whole(&[state.flags])),
        ("health", whole(&[stats[0], stats[7]])),
        ("armor", whole(&[stats[4]])),
        ("holdable", whole(&[stats[1]])),
        ("rune", whole(&[stats[2]])),
        ("weapons", whole(&[stats[3]])),
        ("gaze", whole(&[stats[5]])),
        // The gauntlet and the grapple use none.
        ("ammo", whole(&[&state.ammo[2..10], &state.ammo[11..14]].concat())),
        ("powerups", whole(&state.powerups)),
        ("gun", whole(&[state.weapon, state.weapon_state, state.weapon_time])),
        ("score", whole(&[kept[0], kept[8]])),
        ("hits", whole(&[kept[1], kept[7]])),
        ("attacker", whole(&[kept[6].min(64)])),
        ("medals", whole(&[&kept[5..6], &kept[9..15]].concat())),
        ("events", whole(&[&[state.event_sequence][..], &state.events, &state.event_parms].concat())),
        ("cue", whole(&event(state.external_event, state.external_event_parm))),
        ("pain", whole(&[state.damage_event, state.damage_count, state.damage_pitch, state.damage_yaw])),
        // Which of the three falls a body takes is chance.
        ("pose", whole(&if alive { [state.legs_anim & 127, state.torso_anim & 127] } else { [0; 2] })),
    ];
    let hum =
        (state.loop_sound != 0).then(|| (format!("loops {}", sound(player, state.loop_sound)), vec![1.0]));
    parts.map(|(part, numbers)| (part.to_owned(), numbers)).into_iter().chain(hum).collect()
}

fn of_entity(viewer: &Player, it: &EntityState) -> Vec<(String, Vec<f32>)> {
    let [event, parm] = event(it.event, it.event_parm);
    let carried = it.kind - FIRST_EVENT;
    let (name, details) = match it.kind {
        1 | 10 if it.number < 64 => {
            (NAMES[usize::from(it.number)].to_owned(), vec![it.kind, it.flags, it.powerups])
        }
        1 => ("body".to_owned(), vec![it.client, it.flags & !DEAD]),
        2 if it.flags & NO_DRAW != 0 => return Vec::new(),
        2 => (format!("item {}", it.model), vec![it.model2, it.generic, event]),
        3 | 11 => (format!("missile {}", it.weapon), vec![it.kind, it.other_entity, it.generic, event, parm]),
        4 => (format!("mover {}", it.model), vec![it.constant_light]),
        0 if event != 0 => (format!("impact {event}"), vec![it.weapon, parm]),
        0 if it.model != 0 => (format!("model {}", viewer.configstrings.get(32 + it.model as usize)), vec![]),
        // A sound, here or everywhere.
        _ if matches!(carried, 45 | 46) => {
            (format!("event {carried} {}", sound(viewer, it.event_parm)), vec![])
        }
        // Only those that nothing else shows: what a player's own events carry is compared in its state.
        FIRST_EVENT..256 if it.flags & 0x10 == 0 => {
            // A slug's trail names its shooter in another field.
            let other = if carried == 53 { it.client } else { slot(it.other_entity) };
            let details = vec![it.event_parm, other, it.other_entity2, it.weapon, it.time];
            (format!("event {carried}"), details)
        }
        _ => return Vec::new(),
    };
    let mut facts = vec![
        (format!("{name}.position"), path(&it.position)),
        (format!("{name}.rotation"), path(&it.rotation)),
        (format!("{name}.details"), whole(&details)),
    ];
    match it.kind {
        3 => facts.push((format!("{name}.angles"), point(it.angles))),
        FIRST_EVENT.. => facts.push((format!("{name}.aim"), [point(it.origin2), point(it.angles)].concat())),
        _ => {}
    }
    facts.extend(
        (it.loop_sound != 0).then(|| (format!("{name}.loops {}", sound(viewer, it.loop_sound)), vec![1.0])),
    );
    facts
}

/// An event and its argument, without the count of repeats. The three cries of death are one, as the choice
/// is chance, and neither they nor gibs make use of their argument.
fn event(field: i32, parm: i32) -> [i32; 2] {
    match field & 255 {
        57..=59 => [57, 0],
        event @ (0 | 64) => [event, 0],
        event => [event, parm],
    }
}

/// As much of a trajectory as its kind reads.
fn path(path: &Trajectory) -> Vec<f32> {
    match path.kind {
        0 | 1 => point(path.base),
        _ => [point(path.base), point(path.delta), whole(&[path.kind, path.time, path.duration])].concat(),
    }
}

/// A player, the map and nothing keep their numbers; any other entity is 64.
fn slot(entity: i32) -> i32 {
    if (64..1022).contains(&entity) { 64 } else { entity }
}

fn sound(player: &Player, number: i32) -> &str {
    player.configstrings.get(SOUNDS + number as usize)
}

fn point(vector: Vec3) -> Vec<f32> {
    vector.to_array().into()
}

fn whole(numbers: &[i32]) -> Vec<f32> {
    numbers.iter().map(|&it| it as f32).collect()
}
