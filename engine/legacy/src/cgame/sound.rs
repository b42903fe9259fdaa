//! The cgame's traps for sounds that have a place.

use std::collections::BTreeMap;

use glam::Vec3;
use harena_protocol::{ENTITY_WORLD, MAX_ENTITIES};
use harena_scene::{Drawable, Orientation};
use harena_vm::host::{Checked, Loop, SoundSource, Soundscape};

use super::Cgame;
use crate::media::Asset;
use crate::trap::Trap;

/// What goes to the host when the listener is next placed, by entity.
#[derive(Default)]
pub(super) struct Sounds {
    loops: BTreeMap<u16, Loop>,
    moved: BTreeMap<u16, Vec3>,
}

impl Trap<'_, Cgame> {
    /// A place or null, an entity, a channel and a sound. With a place, the entity need not exist.
    pub(super) fn start_sound(&mut self) -> Checked {
        let source = match self.memory.read_optional::<Vec3>(self.word(0))? {
            Some(origin) if !origin.is_finite() => return Ok(()),
            Some(origin) => SoundSource::Point((self.emitter(1).unwrap_or(ENTITY_WORLD), origin)),
            None => SoundSource::Entity(self.emitter(1)?),
        };
        self.play(self.word(3), source, self.word(2))
    }

    /// A flag for whether the ambient ones go too.
    pub(super) fn clear_loops(&mut self) {
        let all = self.flag(0);
        self.world.sounds.loops.retain(|_, looped| looped.ambient && !all);
    }

    /// An entity, its place, its velocity and a sound. An `ambient` one outlasts the frame.
    pub(super) fn add_loop(&mut self, ambient: bool) -> Checked {
        let (entity, origin) = (self.emitter(0)?, self.vector(1)?);
        let velocity = self.memory.read_optional::<Vec3>(self.word(2))?;
        let velocity = velocity.filter(|velocity| velocity.is_finite()).unwrap_or_default();
        if let Some(sound) = self.asset(Asset::Sound, self.word(3)).filter(|_| origin.is_finite()) {
            self.world.sounds.loops.insert(entity, Loop { sound, entity, origin, velocity, ambient });
        }
        Ok(())
    }

    pub(super) fn stop_loop(&mut self) -> Checked {
        self.emitter(0).map(|entity| _ = self.world.sounds.loops.remove(&entity))
    }

    pub(super) fn place_entity(&mut self) -> Checked {
        let (entity, origin) = (self.emitter(0)?, self.vector(1)?);
        if origin.is_finite() {
            self.world.sounds.moved.insert(entity, origin);
            self.world.sounds.loops.entry(entity).and_modify(|looped| looped.origin = origin);
        }
        Ok(())
    }

    /// The listener's entity, place and axes, and whether it is in a liquid.
    pub(super) fn place_listener(&mut self) -> Checked {
        let listener = self.emitter(0)?;
        let ears = Orientation { origin: self.vector(1)?, axes: self.memory.read(self.word(2))? };
        if !ears.is_drawable() {
            return Ok(());
        }
        let underwater = self.flag(3);
        let Sounds { loops, moved } = &mut self.world.sounds;
        self.host.update_sound(&Soundscape {
            listener,
            ears,
            underwater,
            emitters: std::mem::take(moved).into_iter().collect(),
            loops: loops.values().copied().collect(),
        })
    }

    fn emitter(&self, argument: usize) -> Checked<u16> {
        self.index(argument, "entity", MAX_ENTITIES).map(|number| number as u16)
    }
}
