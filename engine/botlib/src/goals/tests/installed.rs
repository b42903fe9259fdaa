//! OpenArena's maps and bots. The counts are those that ioquake3 logs.

use harena_botfiles::INVENTORY_SLOTS;
use harena_vfs::{BASE_GAME, Roots, Vfs};

use super::*;
use crate::goals::items::Approach;

fn installed() -> Vfs {
    let install = harena_vfs::find_install().expect("OpenArena's data is installed");
    Vfs::open(&Roots { home: install.clone(), install, base_game: BASE_GAME.into(), game: None })
}

fn load<T>(vfs: &Vfs, load: impl FnOnce(&mut Loader) -> T) -> T {
    load(&mut Loader::new(&mut |path| vfs.read(path).map_err(|error| error.to_string()), &Defines::default()))
}

/// A free-for-all in which every item has spawned where the mapper put it.
fn level(vfs: &Vfs, name: &str) -> Level {
    let [bytes, areas] = ["bsp", "aas"].map(|kind| vfs.read(&format!("maps/{name}.{kind}")).unwrap());
    let bsp = Bsp::parse(name, &bytes).unwrap();
    let navigation = Navigation::parse(name, &areas, harena_vfs::checksum(&bytes) as i32).unwrap();
    let config = load(vfs, |loader| ItemConfig::load(loader, "items.c")).unwrap();
    let entities = entities::parse(name, bsp.entity_text()).unwrap();
    let mut level = Level::new(CollisionMap::new(name, &bsp).unwrap(), navigation, config, &entities, 0);
    level.spawn_items();
    level
}

#[test]
fn a_maps_items_are_found_and_the_suspended_ones_get_a_pad_that_bots_can_get_onto() {
    let vfs = installed();
    for (name, all, thrown_at) in [("oa_dm1", 30, 0), ("oa_koth1", 53, 4), ("oa_spirit3", 75, 1)] {
        let level = level(&vfs, name);
        let approaches = level.places.items.iter().map(|item| item.approach.unwrap());
        let (by_pad, on_foot): (Vec<_>, Vec<_>) = approaches.partition(|approach| approach.by_jump_pad);

        assert_eq!((by_pad.len() + on_foot.len(), by_pad.len()), (all, thrown_at), "{name}");
        for pad in by_pad {
            let leads_there =
                |from: &&Approach| level.routes.time(from.area, None, pad.area, Travel::DEFAULT).is_some();
            assert!(on_foot.iter().filter(leads_there).count() > on_foot.len() / 2, "{name}: {pad:?}");
        }
    }
}

#[test]
fn an_unarmed_bot_wants_every_weapon_before_any_armour_and_each_item_once() {
    const HEALTH: usize = 29;
    let vfs = installed();
    let mut level = level(&vfs, "oa_dm1");
    level.inventory = vec![0; INVENTORY_SLOTS];
    level.inventory[HEALTH] = 50;
    let weights = load(&vfs, |loader| Weights::load(loader, "bots/sarge_i.c")).unwrap();
    let mut sarge = Goals { weights: Some(Arc::new(weights)), ..Goals::new(Some(0)) };
    let start = Vec3::new(-560.0, 768.0, 30.0);

    let chosen: Vec<_> = std::iter::from_fn(|| level.decide(&mut sarge, start, Goals::choose_long_term))
        .take(100)
        .map(|number| &level.places.items.kind(level.places.items.numbered(number).unwrap()).class)
        .collect();

    let last_weapon = chosen.iter().rposition(|class| class.starts_with("weapon_")).unwrap();
    let first_armour = chosen.iter().position(|class| class.starts_with("item_armor")).unwrap();
    assert!(last_weapon < first_armour && chosen.len() == 30, "{chosen:?}");
}
