//! Surveys of real maps, beside their files.

use harena_collision::Bounds;
use harena_vfs::{BASE_GAME, Roots, Vfs};

use super::*;

/// For each spawn point and each item, whether there is a route from one to the other.
fn routes(router: &Router, entities: &[MapEntity]) -> Vec<bool> {
    let areas = |classes: &[&str]| -> Vec<_> {
        let is_wanted =
            |it: &&MapEntity| classes.iter().any(|class| it.get("classname").unwrap().starts_with(class));
        let origins = entities.iter().filter(is_wanted).filter_map(|entity| entity.vector("origin"));
        origins.map(|origin| router.navigation().best_area(origin, Bounds::POINT.grown(15.0))).collect()
    };
    let (spawns, items) = (areas(&["info_player_deathmatch"]), areas(&["item_", "weapon_", "ammo_"]));
    let pairs = spawns.iter().flat_map(|spawn| items.iter().map(|item| spawn.zip(*item)));
    pairs
        .map(|pair| {
            pair.is_some_and(|((from, _), (to, _))| router.time(from, None, to, Travel::DEFAULT).is_some())
        })
        .collect()
}

#[test]
fn a_survey_leads_to_the_items_that_the_file_does_and_has_no_more_areas() {
    let install = harena_vfs::find_install().expect("OpenArena's data is installed");
    let home = install.join("no such folder");
    let vfs = Vfs::open(&Roots { home, install, base_game: BASE_GAME.into(), game: None });
    for name in ["oa_dm4", "oa_dm5", "aggressor", "wrackdm17", "kaos2"] {
        let [map, file] = ["bsp", "aas"].map(|kind| vfs.read(&format!("maps/{name}.{kind}")).unwrap());
        let entities = entities::parse(name, Bsp::parse(name, &map).unwrap().entity_text()).unwrap();
        let filed =
            Router::new(Arc::new(Navigation::parse(name, &file, harena_vfs::checksum(&map) as i32).unwrap()));
        let surveyed = router(survey_file(&map, &Progress::default()).unwrap());

        let pairs = routes(&filed, &entities).into_iter().zip(routes(&surveyed, &entities));
        let found: Vec<_> = pairs.filter_map(|(filed, surveyed)| filed.then_some(surveyed)).collect();
        let share = found.iter().filter(|&&it| it).count() * 100 / found.len();
        assert!(share >= 95, "{name}: only {share}% of the file's routes");
        assert!(surveyed.navigation().area_count() <= filed.navigation().area_count(), "{name}");
    }
}
