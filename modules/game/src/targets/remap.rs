//! Entities that swap one shader for another, all over the map, whenever they fire their targets.

use std::collections::BTreeMap;

use harena_sdk::EntityId;
use harena_shared::configstring;
use serde::{Deserialize, Serialize};

use crate::World;
use crate::map::Keys;

/// The longest name that OpenArena's clients take.
const MAX_NAME: usize = 63;

/// The swaps of a map. Names are in lower case.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Remaps {
    /// The old and the new shader of each entity that has them.
    planned: BTreeMap<EntityId, [String; 2]>,
    /// What stands in for each shader now, and since when.
    current: BTreeMap<String, (String, i32)>,
}

/// Reads an entity's `targetShaderName` and `targetShaderNewName`.
pub(crate) fn note(world: &mut World, id: EntityId, keys: &Keys) {
    let (Some(old), Some(new)) = (keys.text("targetShaderName"), keys.text("targetShaderNewName")) else {
        return;
    };
    if [old, new].iter().any(|name| name.len() > MAX_NAME || name.contains(['=', ':', '@'])) {
        return keys
            .warn(&format!("a shader to swap has a name of up to {MAX_NAME} characters, without = : @"));
    }
    world.level.remaps.planned.insert(id, [old, new].map(str::to_ascii_lowercase));
}

pub(super) fn apply(world: &mut World, id: EntityId) {
    let Remaps { planned, current } = &mut world.level.remaps;
    let Some([old, new]) = planned.get(&id) else { return };
    current.insert(old.clone(), (new.clone(), world.time));
    let entries =
        current.iter().map(|(old, (new, since))| format!("{old}={new}:{:5.2}@", *since as f32 / 1000.0));
    let state: String = entries.collect();
    world.set_configstring(configstring::SHADER_STATE, &state);
}
