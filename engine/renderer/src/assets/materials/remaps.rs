//! Shaders that stand in for others, at the wish of a map or a module.

use std::collections::HashMap;

use harena_scene::ShaderUse;

use super::{MaterialId, Materials};
use crate::AssetError;
use crate::assets::{Effort, Outbox, names};
use crate::material::Usage;

/// Quake III's game holds 128.
const MAX_REMAPS: usize = 4096;

#[derive(Default)]
pub struct Remaps {
    /// By the stem of the old name: the new name, and the time in seconds at which its animation starts.
    wishes: HashMap<String, (String, f32)>,
    /// By the old material. Each use of a name has a material of its own, and so has its stand-in.
    stand_ins: Vec<Option<(MaterialId, f32)>>,
}

impl Materials {
    /// Shows `new` wherever `old` is used, now or later. Naming `old` twice undoes that. A stand-in's own
    /// stand-in does not count, so there can be no circle.
    pub fn remap(
        &mut self,
        old: &str,
        new: &str,
        seconds: f32,
        outbox: &mut Outbox,
    ) -> Result<(), AssetError> {
        let (old, new) = (names::stem(&names::path(old)?).to_owned(), names::path(new)?);
        let uses = self.iter().filter(|&(name, ..)| name == old);
        let mut uses: Vec<_> = uses.filter_map(|(_, usage, id)| Some((*id.as_ref().ok()?, usage))).collect();
        uses.sort_unstable_by_key(|&(id, _)| id);
        if names::stem(&new) == old {
            self.remaps.wishes.remove(&old);
            uses.into_iter().for_each(|(id, _)| self.remaps.set(id, None));
            return Ok(());
        }
        if self.remaps.wishes.len() == MAX_REMAPS && !self.remaps.wishes.contains_key(&old) {
            return Err(AssetError::Limit(format!("{old}: more than {MAX_REMAPS} shaders are remapped")));
        }
        let usage = uses.first().map_or(Usage::Flat(ShaderUse::Mipmapped), |&(_, usage)| usage);
        self.load_as_named(&[(&new, usage)], Effort::ASSET, outbox).remove(0)?;
        self.remaps.wishes.insert(old, (new, if seconds.is_finite() { seconds } else { 0.0 }));
        self.apply_remaps(uses, Effort::ASSET, outbox);
        Ok(())
    }

    /// What is drawn for `id`, and the seconds by which its animation lags.
    pub fn remapped(&self, id: MaterialId) -> (MaterialId, f32) {
        self.remaps.stand_ins.get(id.0 as usize).copied().flatten().unwrap_or((id, 0.0))
    }

    /// Loads a stand-in for each of `materials` that is to have one.
    pub(super) fn apply_remaps(
        &mut self,
        materials: Vec<(MaterialId, Usage)>,
        effort: Effort,
        outbox: &mut Outbox,
    ) {
        let wish = |(id, usage)| Some((id, usage, self.remaps.wishes.get(self.name(id))?.clone()));
        let wishes: Vec<_> = materials.into_iter().filter_map(wish).collect();
        if wishes.is_empty() {
            return;
        }
        let wanted: Vec<_> = wishes.iter().map(|(_, usage, (name, _))| (&**name, *usage)).collect();
        for (outcome, (old, _, (_, seconds))) in
            self.load_as_named(&wanted, effort, outbox).into_iter().zip(&wishes)
        {
            let new = outcome.inspect_err(|error| outbox.warn(error.to_string())).ok();
            self.remaps.set(*old, new.map(|new| (new, *seconds)));
        }
    }
}

impl Remaps {
    fn set(&mut self, old: MaterialId, stand_in: Option<(MaterialId, f32)>) {
        let index = old.0 as usize;
        self.stand_ins.resize(self.stand_ins.len().max(index + 1), None);
        self.stand_ins[index] = stand_in;
    }
}
