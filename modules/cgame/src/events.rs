//! What is seen and heard when something happens to an entity.

mod body;
mod obituary;
mod pickups;

pub(crate) use body::cry_in_pain;
use glam::Vec3;
use harena_sdk::audio::Source;
use harena_sdk::{EntityState, SurfaceFlags, log};
use harena_shared::prelude::*;
use harena_shared::{EntityFlags, Event, Holdable, Powerup};
pub use obituary::Obituary;
pub(crate) use obituary::{STOCK as OBITUARIES, place_name};

use self::Reaction::{Call, Sound};
use crate::assets::sounds;
use crate::effects::{blood, fire, plums};
use crate::weapons::shots;
use crate::{Channel, Stage, effects, entities, teams, world};

/// An event, and whom it happened to.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Occurrence {
    /// What happened.
    pub event: Event,
    /// Its argument.
    pub parm: i32,
    /// The entity that carries it. If that is on behalf of a player, `number` is the player's.
    pub state: EntityState,
    /// Where it happened.
    pub origin: Vec3,
    /// Where its sounds come from.
    pub source: Source,
}

/// What an event does.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Reaction {
    /// Plays one of these sounds where it happened.
    Sound(Channel, &'static [&'static str]),
    /// Anything else.
    Call(fn(&mut Stage, &Occurrence)),
}

const OBELISK_HITS: &[&str] =
    &["sound/items/obelisk_hit_01.wav", "sound/items/obelisk_hit_02.wav", "sound/items/obelisk_hit_03.wav"];

pub(crate) const STOCK: &[(Event, Reaction)] = &[
    (Event::FOOTSTEP, Call(body::footstep)),
    (Event::FOOTSTEP_METAL, Call(|stage, at| body::tread(stage, at, "clank"))),
    (Event::FOOT_SPLASH, Call(|stage, at| body::tread(stage, at, "splash"))),
    (Event::FOOT_WADE, Call(|stage, at| body::tread(stage, at, "splash"))),
    (Event::SWIM, Call(|stage, at| body::tread(stage, at, "splash"))),
    (Event::STEP_4, Call(|stage, at| body::climb(stage, at, 4.0))),
    (Event::STEP_8, Call(|stage, at| body::climb(stage, at, 8.0))),
    (Event::STEP_12, Call(|stage, at| body::climb(stage, at, 12.0))),
    (Event::STEP_16, Call(|stage, at| body::climb(stage, at, 16.0))),
    (Event::FALL_SHORT, Call(|stage, at| body::land(stage, at, 8.0, sounds::LAND))),
    (Event::FALL_MEDIUM, Call(|stage, at| body::land(stage, at, 16.0, "*pain100_1.wav"))),
    (Event::FALL_FAR, Call(|stage, at| body::land(stage, at, 24.0, "*fall1.wav"))),
    (Event::JUMP_PAD, Call(effects::jump_pad)),
    (Event::JUMP, Sound(Channel::Voice, &["*jump1.wav"])),
    (Event::TAUNT, Sound(Channel::Voice, &["*taunt.wav"])),
    (Event::WATER_TOUCH, Sound(Channel::Auto, &[sounds::WATER_IN])),
    (Event::WATER_LEAVE, Sound(Channel::Auto, &[sounds::WATER_OUT])),
    (Event::WATER_UNDER, Sound(Channel::Auto, &[sounds::WATER_UNDER])),
    (Event::WATER_CLEAR, Sound(Channel::Auto, &["*gasp.wav"])),
    (Event::PAIN, Call(body::pain)),
    (Event::DEATH1, Call(|stage, at| body::die(stage, at, "*death1.wav"))),
    (Event::DEATH2, Call(|stage, at| body::die(stage, at, "*death2.wav"))),
    (Event::DEATH3, Call(|stage, at| body::die(stage, at, "*death3.wav"))),
    (Event::GIB_PLAYER, Call(blood::burst)),
    (Event::SCORE_PLUM, Call(plums::award)),
    (Event::OBITUARY, Call(obituary::report)),
    (Event::PLAYER_TELEPORT_IN, Call(|stage, at| effects::teleport(stage, at, sounds::TELEPORT_IN))),
    (Event::PLAYER_TELEPORT_OUT, Call(|stage, at| effects::teleport(stage, at, sounds::TELEPORT_OUT))),
    (Event::ITEM_PICKUP, Call(pickups::pick_up)),
    (Event::GLOBAL_ITEM_PICKUP, Call(pickups::proclaim)),
    (Event::ITEM_RESPAWN, Call(pickups::respawn)),
    (Event::ITEM_POP, Sound(Channel::Auto, &[sounds::ITEM_RESPAWN])),
    (Event::POWERUP_QUAD, Call(|stage, at| pickups::invoke(stage, at, Powerup::QUAD, shots::QUAD_SOUND))),
    (
        Event::POWERUP_BATTLE_SUIT,
        Call(|stage, at| pickups::invoke(stage, at, Powerup::BATTLE_SUIT, "sound/items/protect3.wav")),
    ),
    (
        Event::POWERUP_REGEN,
        Call(|stage, at| pickups::invoke(stage, at, Powerup::REGENERATION, "sound/items/regen.wav")),
    ),
    (Event::USE_NOTHING, Call(|stage, at| pickups::use_up(stage, at, Some("sound/items/use_nothing.wav")))),
    (Event::using(Holdable::TELEPORTER), Call(|stage, at| pickups::use_up(stage, at, None))),
    (Event::using(Holdable::MEDKIT), Call(pickups::heal)),
    (Event::using(Holdable::KAMIKAZE), Call(|stage, at| pickups::use_up(stage, at, None))),
    (Event::using(Holdable::PORTAL), Call(|stage, at| pickups::use_up(stage, at, None))),
    (
        Event::using(Holdable::INVULNERABILITY),
        Call(|stage, at| pickups::use_up(stage, at, Some("sound/items/invul_activate.wav"))),
    ),
    (Event::NO_AMMO, Call(pickups::run_dry)),
    (Event::CHANGE_WEAPON, Sound(Channel::Auto, &[sounds::CHANGE_WEAPON])),
    (Event::FIRE_WEAPON, Call(shots::fire)),
    (Event::BULLET_HIT_FLESH, Call(shots::bullet)),
    (Event::BULLET_HIT_WALL, Call(shots::bullet)),
    (Event::SHOTGUN, Call(shots::pellets)),
    (Event::RAIL_TRAIL, Call(shots::rail)),
    (Event::MISSILE_HIT, Call(shots::missile_hit)),
    (Event::MISSILE_MISS, Call(shots::missile_miss)),
    (Event::MISSILE_MISS_METAL, Call(shots::missile_miss)),
    (
        Event::GRENADE_BOUNCE,
        Sound(Channel::Auto, &["sound/weapons/grenade/hgrenb1a.wav", "sound/weapons/grenade/hgrenb2a.wav"]),
    ),
    (Event::MINE_STICK, Call(stick)),
    (Event::MINE_TRIGGER, Sound(Channel::Auto, &["sound/weapons/proxmine/wstbactv.wav"])),
    (Event::KAMIKAZE, Call(fire::kamikaze)),
    (Event::JUICED, Call(blood::juice)),
    (Event::INVULNERABILITY_IMPACT, Call(effects::ripple)),
    (Event::LIGHTNING_BOLT, Call(effects::glance)),
    (Event::DEBUG_LINE, Call(effects::debug_line)),
    (Event::OBELISK_PAIN, Sound(Channel::Body, OBELISK_HITS)),
    (Event::OBELISK_EXPLODE, Call(fire::topple)),
    (Event::GLOBAL_TEAM_SOUND, Call(teams::proclaim)),
    (Event::GENERAL_SOUND, Call(|stage, at| play_indexed(stage, at.parm, at.source, Channel::Voice))),
    (Event::GLOBAL_SOUND, Call(|stage, at| play_indexed(stage, at.parm, Source::Listener, Channel::Auto))),
    (Event::STOP_LOOPING_SOUND, Call(|stage, at| stage.state.entities[at.state.number].state.loop_sound = 0)),
];

/// Does whatever the registry has for an event.
pub fn raise(stage: &mut Stage, at: &Occurrence) {
    if stage.settings.debug_events.get() {
        log!("entity {}: event {}, argument {}", at.state.number.0, at.event.0, at.parm);
    }
    match stage.registry.events.get(&at.event).copied() {
        Some(Sound(channel, names)) => {
            if let Some(name) = stage.state.random.pick(names) {
                stage.play(name, at.source, channel);
            }
        }
        Some(Call(handler)) => handler(stage, at),
        None => {}
    }
}

/// Raises the events that are new in the current snapshot.
pub(crate) fn raise_from_snapshot(stage: &mut Stage) {
    for index in 0..stage.state.timeline.current().entities.len() {
        let snapshot = stage.state.timeline.current();
        raise_if_new(stage, snapshot.entities[index], snapshot.server_time);
    }
}

/// Raises the event of an entity whose tracked state is `state`, as of level time `time`, unless that has been done.
pub(crate) fn raise_if_new(stage: &mut Stage, mut state: EntityState, time: i32) {
    let carrier = state.kind().event().is_some() && !stage.registry.entities.contains_key(&state.kind());
    let Some(event) = stage.state.entities[state.number].take_event(carrier) else { return };

    let origin = world::tame(state.position.position_at(time));
    let source = if !carrier {
        entities::place_sounds(stage, state.number, &state, origin);
        Source::Entity(state.number)
    } else if state.flags().contains(EntityFlags::PLAYER_EVENT)
        && let Some(player) = world::entity(state.other_entity)
    {
        state.number = player;
        Source::Point(player, origin)
    } else {
        Source::Point(state.number, origin)
    };
    raise(stage, &Occurrence { event, parm: state.event_parm, state, origin, source });
}

/// The argument is the flags of the surface that a mine has stuck to.
fn stick(stage: &mut Stage, at: &Occurrence) {
    let sound = match SurfaceFlags::from_bits_retain(at.parm as u32) {
        surface if surface.contains(SurfaceFlags::FLESH) => "sound/weapons/proxmine/wstbimpl.wav",
        surface if surface.contains(SurfaceFlags::METAL_STEPS) => "sound/weapons/proxmine/wstbimpm.wav",
        _ => "sound/weapons/proxmine/wstbimpd.wav",
    };
    stage.play(sound, at.source, Channel::Auto);
}

fn play_indexed(stage: &mut Stage, index: i32, source: Source, channel: Channel) {
    let name = stage.state.server.sound(index).to_owned();
    stage.play(&name, source, channel);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_event_that_a_game_sends_has_a_reaction() {
        let unused_holdables = Event::using(Holdable::custom(0))..Event::ITEM_RESPAWN;
        let sent = (1..=Event::TAUNT.0)
            .map(Event)
            .filter(|it| !unused_holdables.contains(it) && *it != Event::BULLET);
        let ignored: Vec<_> = sent.filter(|&event| STOCK.iter().all(|row| row.0 != event)).collect();
        assert_eq!(ignored, []);
    }
}
