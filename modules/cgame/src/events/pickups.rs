//! Items being taken and returning, and the changes of weapon that follow.

use harena_sdk::audio::Source;
use harena_shared::prelude::*;
use harena_shared::{Holdable, Item, ItemKind, Powerup, Weapon};

use super::Occurrence;
use crate::assets::sounds;
use crate::{Channel, Stage, Stopwatch};

pub(super) fn pick_up(stage: &mut Stage, at: &Occurrence) {
    let Some(&item) = stage.registry.items.get(Item(at.parm)) else { return };
    // The own sound of these comes with the event that everybody gets.
    let proclaimed = matches!(item.kind, ItemKind::Powerup(_) | ItemKind::Team(_));
    if let Some(sound) = if proclaimed { Some(sounds::POWERUP_PICKUP) } else { item.sound } {
        stage.play(sound, at.source, Channel::Auto);
    }

    let state = &mut stage.state;
    if !state.is_viewer(at.state.number) {
        return;
    }
    state.notices.pickup = (Item(at.parm), Stopwatch::at(state.time));
    if let ItemKind::Powerup(powerup) = item.kind {
        state.notices.powerup = Some((powerup, Stopwatch::at(state.time)));
    } else if let ItemKind::Weapon(weapon) = item.kind {
        let is_new = !state.previous_player.has_weapon(weapon);
        let is_better = || state.selection.is_outranked_by(weapon, &stage.settings.weapon_order.get());
        let wanted = match stage.settings.auto_switch.get() {
            ..=0 => false,
            1 => weapon != Weapon::MACHINEGUN,
            2 => is_new,
            3 => is_better(),
            _ => is_new && is_better(),
        };
        if wanted {
            state.selection.select(weapon, state.time);
        }
    }
}

pub(super) fn proclaim(stage: &mut Stage, at: &Occurrence) {
    if let Some(sound) = stage.registry.items.get(Item(at.parm)).and_then(|item| item.sound) {
        stage.play(sound, Source::Listener, Channel::Auto);
    }
}

/// A powerup has just done its work.
pub(super) fn invoke(stage: &mut Stage, at: &Occurrence, powerup: Powerup, sound: &str) {
    stage.play(sound, at.source, Channel::Item);
    if stage.state.is_viewer(at.state.number) {
        stage.state.notices.powerup = Some((powerup, Stopwatch::at(stage.state.time)));
    }
}

pub(super) fn respawn(stage: &mut Stage, at: &Occurrence) {
    stage.state.entities[at.state.number].timer = Stopwatch::at(stage.state.time);
    stage.play(sounds::ITEM_RESPAWN, at.source, Channel::Auto);
}

pub(super) fn use_up(stage: &mut Stage, at: &Occurrence, sound: Option<&str>) {
    if let Some(sound) = sound {
        stage.play(sound, at.source, Channel::Body);
    }
    if stage.state.is_viewer(at.state.number) {
        let (items, holdable) = (&stage.registry.items, at.event.used().unwrap_or(Holdable::NONE));
        let item = items.by_kind(ItemKind::Holdable(holdable)).and_then(|item| items.get(item));
        let message = item.map_or("No item to use".to_owned(), |item| format!("Use {}", item.name));
        stage.state.notices.center_print(&message, stage.state.time);
    }
}

pub(super) fn heal(stage: &mut Stage, at: &Occurrence) {
    stage.state.entities[at.state.number].figure.healed = Stopwatch::at(stage.state.time);
    use_up(stage, at, Some("sound/items/use_medkit.wav"));
}

pub(super) fn run_dry(stage: &mut Stage, at: &Occurrence) {
    let state = &mut stage.state;
    if state.is_viewer(at.state.number) {
        state.selection.fall_back(&state.player, &stage.registry, state.time);
    }
}
