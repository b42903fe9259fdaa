//! Monsters on the installed game's maps, which were not made for them.

use std::collections::{BTreeMap, BTreeSet};

use harena_harness::Setup;
use harena_shared::EntityFlags;
use harena_shared::prelude::*;

use crate::{living, status};

/// Lets the first four ghouls hunt a player who stands still. Gives how many get there, and how many of
/// those never teleported.
fn arrivals(map: &str, navigation: &str) -> (usize, usize) {
    // The first to arrive would otherwise knock her off a platform.
    let mut arena = Setup::on_map(map).set("sv_navigation", navigation).set("g_knockback", 0).start();
    let [ana] = arena.join(["ana"]);
    arena.command(ana, "god");
    assert!(arena.run_until(15_000, |arena| status(arena, ana).left > 0), "{map}");
    let (mut arrived, mut teleported) = (BTreeMap::new(), BTreeSet::new());
    arena.run_until(30_000, |arena| {
        for monster in living(arena, ana).iter().take(4) {
            if monster.flags().contains(EntityFlags::TELEPORT) {
                teleported.insert(monster.number);
            }
            if monster.position.base.distance(arena[ana].origin()) < 120.0 {
                arrived.entry(monster.number).or_insert(!teleported.contains(&monster.number));
            }
        }
        arrived.len() >= 4
    });
    (arrived.len(), arrived.values().filter(|&&on_foot| on_foot).count())
}

#[test]
fn monsters_reach_a_player_in_halls_over_lava_and_in_space() {
    for (map, navigation) in
        [("oa_dm1", "file"), ("aggressor", "file"), ("wrackdm17", "file"), ("oa_dm1", "survey")]
    {
        let (arrived, on_foot) = arrivals(map, navigation);
        assert!(arrived >= 4 && on_foot >= 2, "{map} by {navigation}: {arrived} arrived, {on_foot} on foot");
    }
}
