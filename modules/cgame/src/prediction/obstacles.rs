//! What a predicted player runs into: solid entities, jump pads, teleporters and items.

use glam::Vec3;
use harena_sdk::cgame::prediction::{self, Solid};
use harena_sdk::{Bounds, Contents, EntityId, EntityState, PlayerState, Shape, Sweep, Trace};
use harena_shared::prelude::*;
use harena_shared::{EntityFlags, EntityKind, Event, ItemKind, MoveKind, movement, touches_item};

use crate::entities::INLINE_SOLID;
use crate::{Stage, world};

/// The entities that this frame's prediction meets.
#[derive(Default)]
pub(crate) struct Obstacles {
    solids: Vec<Solid>,
    /// Each with the box around it.
    triggers: Vec<(EntityState, Solid, Bounds)>,
    items: Vec<EntityState>,
}

/// The map and the solids, as the engine has them.
pub(super) struct ClientWorld;

impl movement::World for ClientWorld {
    fn cast(&mut self, sweep: Sweep, ignore: EntityId) -> Trace {
        world::trace(&sweep, Some(ignore))
    }

    fn contents_at(&mut self, point: Vec3, ignore: EntityId) -> Contents {
        world::contents(point, Some(ignore))
    }
}

/// Gathers the obstacles from the snapshot that prediction starts from, and gives the solids to the engine.
pub(super) fn place(stage: &mut Stage) {
    let Obstacles { solids, triggers, items } = &mut stage.obstacles;
    solids.clear();
    triggers.clear();
    items.clear();

    let base = stage.state.timeline.base();
    for state in base.entities.iter().take(EntityId::COUNT) {
        let tracked = &stage.state.entities[state.number];
        if state.kind() == EntityKind::ITEM {
            items.extend(Some(*state).filter(|item| !item.flags().contains(EntityFlags::NO_DRAW)));
        } else if state.solid == INLINE_SOLID {
            let Some(bounds) = stage.media.inline_bounds(state.model) else { continue };
            let solid = Solid {
                entity: state.number,
                origin: world::tame(state.position.position_at(base.server_time)),
                angles: world::tame(state.rotation.position_at(base.server_time)),
                shape: Shape::Inline(state.model as u32),
            };
            match state.kind() {
                EntityKind::PUSH_TRIGGER | EntityKind::TELEPORT_TRIGGER => {
                    triggers.push((*state, solid, bounds.at(solid.origin)));
                }
                _ => solids.push(solid),
            }
        } else if state.solid != 0 {
            // Players are met where they are seen.
            let origin = if tracked.present { tracked.origin } else { state.position.base };
            let shape = Shape::Box(unpack_box(state.solid));
            solids.push(Solid { entity: state.number, origin, angles: Vec3::ZERO, shape });
        }
    }
    prediction::set_solids(solids);
}

/// Lets the triggers and items act on a player who has just moved, and fills `bounds`.
pub(super) fn touch(stage: &mut Stage, player: &mut PlayerState, bounds: Bounds) {
    if player.health() <= 0 || !matches!(player.move_kind(), MoveKind::Normal | MoveKind::Spectator) {
        return;
    }
    let pickups = stage.settings.predict_items.get() && !stage.state.server.no_pickups;
    if pickups && player.move_kind() == MoveKind::Normal {
        take_items(stage, player);
    }

    let standing = world::tame_sweep(&Sweep::new(player.origin, player.origin, bounds, Contents::all()));
    let reach = bounds.at(player.origin).grown(Vec3::ONE);
    let mut on_pad = false;
    for (state, solid, _) in stage.obstacles.triggers.iter().filter(|(.., around)| around.meets(reach)) {
        if !prediction::trace_against(&standing, solid).start_solid {
            continue;
        }
        if state.kind() == EntityKind::PUSH_TRIGGER {
            player.touch_jump_pad(state);
            on_pad = true;
        } else {
            stage.state.prediction.teleporting = true;
        }
    }
    if !on_pad {
        player.jump_pad_entity = 0;
    }
}

fn take_items(stage: &mut Stage, player: &mut PlayerState) {
    let (state, items) = (&mut stage.state, &stage.registry.items);
    stage.obstacles.items.retain(|item| {
        let Some(kind) = items.get(item.item()).map(|spec| spec.kind) else { return false };
        // The server announces a powerup by an event of another kind, and a flag has rules of its own.
        let taken = !matches!(kind, ItemKind::Powerup(_) | ItemKind::Team(_))
            && touches_item(player, item, state.time)
            && items.can_pick_up(state.server.game_type, item, player);
        if !taken {
            return true;
        }
        player.add_predictable_event(Event::ITEM_PICKUP, item.model);
        state.entities[item.number].state.set_flags(EntityFlags::NO_DRAW, true);
        // So that the switch to it can be predicted too.
        if let ItemKind::Weapon(weapon) = kind {
            player.give_weapon(weapon);
            if player.ammo(weapon) == 0 {
                player.set_ammo(weapon, 1);
            }
        }
        false
    });
}

/// From the lowest byte up: half the width, the depth below the origin, and the height above it plus 32.
fn unpack_box(solid: i32) -> Bounds {
    let [half, below, above, _] = solid.to_le_bytes().map(f32::from);
    Bounds::new(Vec3::new(-half, -half, -below), Vec3::new(half, half, (above - 32.0).max(-below)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_packed_player_has_the_standing_box() {
        assert_eq!(unpack_box(64 << 16 | 24 << 8 | 15), movement::STANDING);
    }

    #[test]
    fn a_packed_box_is_never_inside_out() {
        assert_eq!(unpack_box(1).size(), Vec3::new(2.0, 2.0, 0.0));
    }
}
