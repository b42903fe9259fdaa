//! What each client is shown.

use glam::Vec3;
use harena_collision::World;
use harena_protocol::{EntityState, MAX_SNAPSHOT_ENTITIES, Snapshot, SnapshotFlags};
use harena_vm::host::Audience;

use crate::game::Game;
use crate::running::Match;
use crate::slot::Stage;

impl Match {
    /// Sends each player a snapshot, and each client that is still loading its pending commands.
    pub fn send_snapshots(&mut self) {
        let level = &mut *self.level;
        if level.clients().all(|(_, slot)| slot.link.is_none()) {
            return;
        }
        let mut on_offer = self.game.entities();
        on_offer.retain(|(_, audience)| audience.clients != 0);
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
            link.post(packets, &mut level.outgoing);
        }
    }
}

/// The player, areas and entities that `client` sees.
fn view(game: &Game, world: &World, client: u8, on_offer: &[(EntityState, Audience)]) -> Snapshot {
    let player = game.player(client);
    let viewpoint = world.viewpoint(player.origin + Vec3::Z * player.view_height as f32);
    // A follower sees as the followed player does, whose entity the client makes from the player state.
    let viewer = Audience::bit(player.client);
    let visible = on_offer.iter().filter(|(state, audience)| {
        i32::from(state.number) != player.client
            && audience.clients & viewer != 0
            && (audience.everywhere || world.sees(&viewpoint, state.number))
    });
    let entities = visible.map(|(state, _)| *state).take(MAX_SNAPSHOT_ENTITIES).collect();

    let (mut area_mask, length) = viewpoint.connected_areas();
    area_mask[..length].iter_mut().for_each(|byte| *byte = !*byte);
    Snapshot { area_mask, player, entities, ..Snapshot::default() }
}
