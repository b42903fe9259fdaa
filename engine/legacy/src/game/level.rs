//! The game's traps for the map and the bodies in it.

use std::mem::offset_of;

use harena_collision::{Contents, Sweep};
use harena_console::leading_int;
use harena_vm::host::{Checked, Violation};

use super::Game;
use super::entities::{Arrays, Entity, View, optional_entity};
use crate::layout::{RawEntity, RawTrace};
use crate::trap::Trap;

impl Trap<'_, Game> {
    pub(super) fn prepare_tokens(&mut self) -> Checked {
        let entities = self.host.map_entities().iter().flat_map(|entity| {
            let pairs = entity.pairs().iter().flat_map(|(key, value)| [key.as_str(), value]);
            std::iter::once("{").chain(pairs).chain(["}"]).map(str::to_owned)
        });
        self.world.tokens = entities.collect::<Vec<_>>().into_iter();
        Ok(())
    }

    pub(super) fn entity_token(&mut self) -> Checked<bool> {
        let token = self.world.tokens.next();
        self.answer_string(0, token.as_deref().unwrap_or_default())?;
        Ok(token.is_some())
    }

    pub(super) fn locate_game_data(&mut self) -> Checked {
        self.world.arrays = Arrays::new(&self.memory.unnoted(), self.words())?;
        self.shared.players = self.world.arrays.players();
        Ok(())
    }

    /// An entity and a name such as `*3`. The entity becomes that model, made of everything, and is linked.
    pub(super) fn set_brush_model(&mut self) -> Checked {
        let (entity, name) = (self.entity(0)?, self.string(1)?);
        let map = self.host.world().map();
        let model =
            name.strip_prefix('*').and_then(|number| map.inline_model(leading_int(number).cast_unsigned()));
        let model =
            model.ok_or_else(|| Violation(format!("\"{name}\" is not one of the map's inline models")))?;
        let bounds = map.model_bounds(model);
        entity.set_field(&mut self.memory, offset_of!(RawEntity, model), &model.index());
        entity.change(&mut self.memory, |it| {
            (it.is_inline_model, it.min, it.max, it.contents) = (1, bounds.min, bounds.max, u32::MAX);
        });
        self.link_entity()
    }

    pub(super) fn link_entity(&mut self) -> Checked {
        let entity = self.entity(0)?;
        let (number, world) = (entity.number(&self.memory)?, self.host.world());
        let body = entity.body(&self.memory, world.map());
        let body =
            body.ok_or_else(|| Violation(format!("entity {number} has an inline model that the map lacks")))?;
        let placed = world.link(number, &body);
        entity.set_field(&mut self.memory, offset_of!(RawEntity, solid), &body.packed_solid());
        entity.change(&mut self.memory, |it| {
            it.linked = placed.is_some().into();
            if let Some(bounds) = placed {
                (it.absolute_min, it.absolute_max) = (bounds.min, bounds.max);
                it.link_count = it.link_count.wrapping_add(1);
            }
        });
        Ok(())
    }

    pub(super) fn unlink_entity(&mut self) -> Checked {
        let entity = self.entity(0)?;
        self.host.world().unlink(entity.number(&self.memory)?);
        entity.change(&mut self.memory, |it| it.linked = 0);
        Ok(())
    }

    /// Where the result goes, the start, two corners, the end, an entity to pass through, and a mask.
    pub(super) fn trace(&mut self, capsule: bool) -> Checked {
        let mask = Contents::from_bits_retain(self.word(6).cast_unsigned());
        let sweep =
            Sweep { start: self.vector(1)?, end: self.vector(4)?, bounds: self.bounds(2)?, mask, capsule };
        let (ignore, world) = (optional_entity(self.word(5)), &*self.host.world());
        let view = View { memory: self.memory.unnoted(), arrays: self.world.arrays, map: world.map() };
        let (trace, entity) = world.trace(&view, &sweep, ignore);
        self.memory.write(self.word(0), &RawTrace::new(&trace, entity))
    }

    pub(super) fn point_contents(&mut self) -> Checked<i32> {
        let (point, ignore, world) = (self.vector(0)?, optional_entity(self.word(1)), &*self.host.world());
        let view = View { memory: self.memory.unnoted(), arrays: self.world.arrays, map: world.map() };
        Ok(world.contents_at(&view, point, ignore).bits().cast_signed())
    }

    /// Two corners, an array of words and its length. Answers with how many it filled.
    pub(super) fn entities_in_box(&mut self) -> Checked<i32> {
        let area = self.bounds(0)?;
        self.host.world().entities_in_box(area, &mut self.world.found);
        let count = self.word(3).clamp(0, self.world.found.len() as i32);
        let list = self.memory.bytes_mut(self.word(2), count * 4)?.as_chunks_mut().0;
        list.iter_mut()
            .zip(&self.world.found)
            .for_each(|(word, &number)| *word = i32::from(number).to_le_bytes());
        Ok(count)
    }

    /// Two corners and an entity, which need not be linked.
    pub(super) fn entity_contact(&mut self, capsule: bool) -> Checked<bool> {
        let (area, entity, world) = (self.bounds(0)?, self.entity(2)?, &*self.host.world());
        Ok(entity.body(&self.memory, world.map()).is_some_and(|body| world.touches(&body, area, capsule)))
    }

    pub(super) fn in_pvs(&mut self, through_closed_portals: bool) -> Checked<bool> {
        let (from, to) = (self.vector(0)?, self.vector(1)?);
        Ok(self.host.world().in_pvs(from, to, through_closed_portals))
    }

    pub(super) fn set_area_portal(&mut self) -> Checked {
        let (door, open) = (self.entity(0)?.number(&self.memory)?, self.flag(1));
        self.host.world().set_portal(door, open);
        Ok(())
    }

    pub(super) fn areas_connected(&mut self) -> bool {
        let (areas, world) = (self.words(), &*self.host.world());
        let [a, b] = areas.map(|area| world.map().area(area.cast_unsigned() as usize));
        a.zip(b).is_some_and(|(a, b)| world.areas_connected(a, b))
    }

    fn entity(&self, argument: usize) -> Checked<Entity> {
        Entity::at(&self.memory, self.word(argument))
    }
}
