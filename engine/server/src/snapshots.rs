//! What each client is shown.

use glam::Vec3;
use harena_collision::World;
use harena_protocol::{ENTITY_WORLD, EntityState, MAX_SNAPSHOT_ENTITIES, Snapshot, SnapshotFlags};
use harena_vm::GameModule;
use harena_vm::host::Audience;

use crate::running::Match;
use crate::slot::Stage;

impl Match {
    /// Sends each player a snapshot, and each client that is still loading its pending commands.
    pub fn send_snapshots(&mut self) {
        let level = &mut *self.level;
        let linked = (0..ENTITY_WORLD).filter_map(|number| self.game.entity(number));
        let on_offer: Vec<_> = linked.filter(|(_, audience)| *audience != Audience::Nobody).collect();
        let flags =
            if self.ids.current % 2 == 0 { SnapshotFlags::empty() } else { SnapshotFlags::RESTART_TOGGLE };

        for (client, slot) in (0..).zip(&mut level.slots) {
            let Some(link) = slot.as_mut().and_then(|slot| slot.link.as_mut()) else { continue };
            let packets = match link.stage {
                Stage::Connected => continue,
                Stage::Primed(_) => link.end.send_commands(),
                Stage::Active => {
                    let view = view(&self.game, &level.world, client, &on_offer);
                    let snapshot = Snapshot { server_time: self.time, flags, ..view };
                    link.end.send_snapshot(self.clock, &snapshot, &self.baselines)
                }
            };
            link.post(packets, &mut self.outgoing);
        }
    }
}

/// The player, areas and entities that `client` sees.
fn view(game: &GameModule, world: &World, client: u8, on_offer: &[(&EntityState, Audience)]) -> Snapshot {
    let player = *game.player(client);
    let viewpoint = world.viewpoint(player.origin + Vec3::Z * player.view_height as f32);
    // A follower sees as the followed player does, whose entity the client makes from the player state.
    let is_viewer = |client: u8| i32::from(client) == player.client;
    let visible = on_offer.iter().filter(|(state, audience)| {
        i32::from(state.number) != player.client
            && match *audience {
                Audience::Nobody => false,
                Audience::Everybody => true,
                Audience::Only(client) if !is_viewer(client) => false,
                Audience::Except(client) if is_viewer(client) => false,
                _ => world.sees(&viewpoint, state.number),
            }
    });
    let entities = visible.map(|(state, _)| **state).take(MAX_SNAPSHOT_ENTITIES).collect();

    let (mut area_mask, length) = viewpoint.connected_areas();
    area_mask[..length].iter_mut().for_each(|byte| *byte = !*byte);
    Snapshot { area_mask, player, entities, ..Snapshot::default() }
}
