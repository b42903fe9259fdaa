//! Reacting to how the viewer's own state has changed since the last frame.

use std::cmp::Ordering;

use harena_sdk::PlayerState;
use harena_sdk::audio::Source;
use harena_shared::prelude::*;
use harena_shared::{Event, Persistant, PlayerEvents};

use crate::assets::sounds;
use crate::events::{self, Occurrence};
use crate::players::Figure;
use crate::weapons::Supply;
use crate::{Channel, Match, Stage, Stopwatch, teams};

/// The counter, picture and announcement of each medal, in the order of a score's.
pub(crate) const MEDALS: [(Persistant, &str, &str); 6] = [
    (Persistant::IMPRESSIVE_COUNT, "medal_impressive", "sound/feedback/impressive.wav"),
    (Persistant::EXCELLENT_COUNT, "medal_excellent", "sound/feedback/excellent.wav"),
    (Persistant::GAUNTLET_FRAG_COUNT, "medal_gauntlet", "sound/feedback/humiliation.wav"),
    (Persistant::DEFEND_COUNT, "medal_defend", "sound/feedback/defense.wav"),
    (Persistant::ASSIST_COUNT, "medal_assist", "sound/feedback/assist.wav"),
    (Persistant::CAPTURES, "medal_capture", "sound/teamplay/flagcapture_yourteam.wav"),
];

const TAUNTS: [(PlayerEvents, &str); 3] = [
    (PlayerEvents::NEAR_CAPTURE, "sound/feedback/voc_holyshit.wav"),
    (PlayerEvents::DENIED, "sound/feedback/denied.wav"),
    (PlayerEvents::GAUNTLET, "sound/feedback/humiliation.wav"),
];

/// For how many of its last milliseconds a powerup ticks and blinks.
pub(crate) const POWERUP_WARNING: i32 = 5000;

pub(crate) fn compare(stage: &mut Stage) {
    let (old, new, now) = (stage.state.previous_player, stage.state.player, stage.state.time);
    let changed = |slot| old.persistant(slot) != new.persistant(slot);
    if new.client != old.client || changed(Persistant::SPAWN_COUNT) {
        respawn(&mut stage.state);
    }
    if new.client != old.client {
        return;
    }

    if new.damage_event != old.damage_event && new.damage_count != 0 {
        stage.state.notices.was_hurt = true;
        stage.state.jolts.hurt(&new, &stage.state.camera.eye, now);
    }
    if new.view_height != old.view_height && !changed(Persistant::SPAWN_COUNT) {
        stage.state.jolts.crouch(new.view_height.wrapping_sub(old.view_height) as f32, now);
    }
    if stage.state.is_playing() && !changed(Persistant::TEAM) {
        sound_blows(stage, &old, &new);
        warn_of_shortages(stage, &new);
        if !stage.state.server.finished {
            if teams::FLAGS.iter().any(|&(flag, _)| new.has_powerup(flag) && !old.has_powerup(flag)) {
                stage.state.announcer.interject("sound/teamplay/voc_you_flag.wav");
            }
            award_medals(&mut stage.state, &old, &new);
            stage.state.announcer.watch_rank(&old, &new, &stage.state.server);
        }
    }

    let external = (new.external_event != 0 && new.external_event != old.external_event)
        .then(|| (Event::from_field(new.external_event), new.external_event_parm));
    for (event, parm) in external.into_iter().chain(fresh_events(&old, &new)) {
        let state = stage.state.entities[new.entity()].state;
        let source = Source::Entity(new.entity());
        events::raise(stage, &Occurrence { event, parm, state, origin: new.origin, source });
    }
}

/// Starts a new life, or starts watching another player's.
pub(crate) fn respawn(state: &mut Match) {
    state.selection.select(state.timeline.base().player.weapon(), state.time);
    state.entities[state.player.entity()].figure = Figure::default();
    state.jolts = Default::default();
    state.notices.killer = None;
}

/// The predictable events of `new` that `old` did not have. That includes one which the server has replaced.
fn fresh_events(old: &PlayerState, new: &PlayerState) -> impl Iterator<Item = (Event, i32)> + use<> {
    // The count has 16 bits on the wire.
    let added = i32::from(new.event_sequence.wrapping_sub(old.event_sequence) as i16);
    let (old, new) = (*old, *new);
    [2, 1].into_iter().filter_map(move |age: i32| {
        let slot = (new.event_sequence.wrapping_sub(age) & 1) as usize;
        let replaced = age == added + 1 && added >= 0 && new.events[slot] != old.events[slot];
        (age <= added || replaced).then_some((Event(new.events[slot]), new.event_parms[slot]))
    })
}

fn sound_blows(stage: &mut Stage, old: &PlayerState, new: &PlayerState) {
    match new.persistant(Persistant::HITS).cmp(&old.persistant(Persistant::HITS)) {
        Ordering::Greater => stage.play(sounds::HIT, Source::Listener, Channel::Feedback),
        Ordering::Less if stage.state.server.game_type.has_teams() => {
            stage.play("sound/feedback/hit_teammate.wav", Source::Listener, Channel::Feedback);
        }
        _ => {}
    }
    // Health above the limit ticks away a point at a time, which does not hurt.
    if new.health() > 0 && new.health() < old.health().saturating_sub(1) {
        events::cry_in_pain(stage, new.entity(), new.health());
    }
}

fn warn_of_shortages(stage: &mut Stage, player: &PlayerState) {
    let supply = Supply::of(player, &stage.registry);
    if supply < std::mem::replace(&mut stage.state.notices.supply, supply) && player.health() > 0 {
        stage.play(sounds::LOW_AMMO, Source::Listener, Channel::Feedback);
    }

    let (now, before) = (stage.state.time, stage.state.previous_time);
    let ticking = |&end: &i32| {
        let left = end.saturating_sub(now);
        (1..POWERUP_WARNING).contains(&left) && left / 1000 != end.saturating_sub(before) / 1000
    };
    if player.powerups.iter().any(ticking) {
        stage.play("sound/items/wearoff.wav", Source::Entity(player.entity()), Channel::Item);
    }
}

fn award_medals(state: &mut Match, old: &PlayerState, new: &PlayerState) {
    for (counter, picture, line) in MEDALS {
        let replaced = counter == Persistant::EXCELLENT_COUNT && state.server.alt_excellent;
        if new.persistant(counter) > old.persistant(counter) && !replaced {
            state.notices.medal =
                Some((picture.to_owned(), new.persistant(counter), Stopwatch::at(state.time)));
            state.announcer.say(line);
        }
    }
    let flipped = old.persistant(Persistant::PLAYER_EVENTS) ^ new.persistant(Persistant::PLAYER_EVENTS);
    if let Some((_, line)) = TAUNTS.iter().find(|(bit, _)| flipped & bit.bits() != 0) {
        state.announcer.say(line);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(mut player: PlayerState, events: &[Event]) -> PlayerState {
        events.iter().for_each(|&event| player.add_predictable_event(event, 0));
        player
    }

    fn heard(old: &PlayerState, new: &PlayerState) -> Vec<Event> {
        fresh_events(old, new).map(|(event, _)| event).collect()
    }

    #[test]
    fn predicted_events_are_heard_once_and_in_order() {
        let start = after(PlayerState::default(), &[Event::FOOTSTEP]);
        let later = after(start, &[Event::JUMP, Event::FIRE_WEAPON]);
        assert_eq!(heard(&start, &later), [Event::JUMP, Event::FIRE_WEAPON]);
        assert_eq!(heard(&later, &later), []);
        assert_eq!(heard(&later, &start), []);
    }

    #[test]
    fn an_event_that_the_server_replaced_is_heard() {
        let start = PlayerState::default();
        let (guessed, real) = (after(start, &[Event::FOOTSTEP]), after(start, &[Event::ITEM_PICKUP]));
        assert_eq!(heard(&guessed, &real), [Event::ITEM_PICKUP]);
    }

    #[test]
    fn events_go_on_when_their_count_wraps_on_the_wire() {
        let predicted =
            after(PlayerState { event_sequence: 0xFFFF, ..PlayerState::default() }, &[Event::JUMP]);
        let received = PlayerState { event_sequence: 0, ..predicted };
        assert_eq!(heard(&predicted, &after(received, &[Event::FOOTSTEP])), [Event::FOOTSTEP]);
    }
}
