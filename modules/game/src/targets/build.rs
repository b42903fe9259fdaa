//! Reading targets from a map.

use harena_sdk::game::Audience;
use harena_shared::{EntityKind, Team, Weapon};

use super::{Playback, Target};
use crate::entity::{Entity, Kind};
use crate::map::{self, Delay, Keys};
use crate::{World, effects, items, triggers};

/// Leaves room for the command around it.
const MAX_MESSAGE: usize = 1000;

/// Fires once, as the match starts.
pub(crate) fn always(world: &mut World, _: &Keys, entity: &mut Entity) -> Result<(), String> {
    entity.kind = Kind::Target(Target::Delay(Delay::default(), None));
    entity.think_at = Some(world.time + 300);
    Ok(())
}

pub(crate) fn timer(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    entity.kind = Kind::Target(Target::Timer(keys.delay(1.0, 1.0), None));
    entity.think_at = keys.flag(1).then_some(world.time + 100);
    Ok(())
}

pub(crate) fn delay(_: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    let wait = (keys.nonzero("delay", keys.nonzero("wait", 1.0)) * 1000.0) as i32;
    entity.kind = Kind::Target(Target::Delay(Delay { wait, ..keys.delay(0.0, 0.0) }, None));
    Ok(())
}

pub(crate) fn print(_: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    let message = keys.text("message").ok_or("it has no message")?.replace("\\n", "\n");
    let message = message.chars().take(MAX_MESSAGE).collect();
    let teams =
        [(1, Team::Red), (2, Team::Blue)].into_iter().filter(|it| keys.flag(it.0)).map(|it| it.1).collect();
    entity.kind = Kind::Target(Target::Print { message, private: keys.flag(4), teams });
    Ok(())
}

pub(crate) fn push(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    let sound =
        effects::sound(world, if keys.flag(1) { triggers::JUMP_PAD_SOUND } else { "sound/misc/windfly.wav" });
    let velocity = map::heading(entity.angles) * keys.nonzero("speed", 1000.0);
    entity.kind = Kind::Target(Target::Push(velocity, sound));
    Ok(())
}

pub(crate) fn speaker(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    let noise = keys.text("noise").ok_or("it has no noise")?;
    let has_extension = noise.rsplit('/').next().is_some_and(|file| file.contains('.'));
    let sound = effects::sound(world, &format!("{noise}{}", if has_extension { "" } else { ".wav" }));
    // A name with a star is looked up in the voice of a player's model.
    let playback = match () {
        () if keys.flag(1 | 2) => Playback::Loop,
        () if keys.flag(8) || noise.starts_with('*') => Playback::Activator,
        () if keys.flag(4) => Playback::Everywhere,
        () => Playback::Here,
    };
    entity.kind = Kind::Target(Target::Speaker(sound, playback));
    entity.audience = if keys.flag(4) { Audience::Everybody } else { Audience::Nearby };
    entity.linked = true;

    // Clients time a repeating speaker themselves, in tenths of a second.
    let Delay { wait, random } = keys.delay(0.0, 0.0);
    let state = &mut entity.state;
    (state.kind, state.event_parm) = (EntityKind::SPEAKER.0, sound);
    (state.frame, state.client) = ((wait / 100).clamp(0, 0xFFFF), (random / 100).clamp(0, 0xFF));
    state.loop_sound = if keys.flag(1) { sound } else { 0 };
    Ok(())
}

pub(crate) fn shooter(
    world: &mut World,
    keys: &Keys,
    entity: &mut Entity,
    weapon: Weapon,
) -> Result<(), String> {
    items::announce_weapon(world, weapon);
    let spread = keys.nonzero("random", 1.0).to_radians().sin() * 8192.0;
    entity.kind = Kind::Target(Target::Shooter(weapon, spread));
    entity.state.weapon = weapon.0;
    entity.audience = Audience::Nearby;
    entity.linked = true;
    Ok(())
}
