//! Areas and routes, and the map's entity text.
//!
//! Games pass 0 for "no area" all the time, so a number that names none is not even a slip.

use bytemuck::Pod;
use glam::Vec3;
use harena_console::{leading_float, leading_int};
use harena_navigation::{
    AreaContents, AreaFlags, AreaId, Centis, Navigation, Outcome, Presence, Stops, Travel, Via,
};
use harena_vm::host::Checked;

use super::layout::{RawAlternative, RawArea, RawRoute};
use super::{Game, Tried};
use crate::trap::Trap;

// What may end the prediction of a route.
const NO_ROUTE: i32 = 1;
const STOP_AT_TRAVEL: i32 = 2;
const STOP_AT_CONTENTS: i32 = 4;
const STOP_AT_AREA: i32 = 8;

/// An area as a game knows it.
pub(super) fn number_of(area: Option<AreaId>) -> i32 {
    area.map_or(0, AreaId::number)
}

impl Trap<'_, Game> {
    pub(super) fn area_at(&mut self) -> Tried<i32> {
        let point = self.vector(0)?;
        Ok(number_of(self.navigation().and_then(|navigation| navigation.area_at(point))))
    }

    /// A point's place among the areas that can be left. Without a point, how many those are.
    pub(super) fn reachability_index(&mut self) -> Tried<i32> {
        let point: Option<Vec3> = self.memory.read_optional(self.word(0))?;
        let Some(navigation) = self.navigation() else { return Ok(0) };
        Ok(point.map_or_else(|| navigation.reachability_count(), |it| navigation.reachability_index(it))
            as i32)
    }

    /// Two corners, an array and its length.
    pub(super) fn areas_in_box(&mut self) -> Tried<i32> {
        let (bounds, room) = (self.bounds(0)?, self.room(3));
        let areas = self.navigation().map(|navigation| navigation.areas_in(bounds)).unwrap_or_default();
        let numbers: Vec<i32> = areas.into_iter().take(room).map(AreaId::number).collect();
        Ok(self.answer_list(2, &numbers)?)
    }

    /// Two points, an array for the areas between them, one or null for where each is entered, and their length.
    pub(super) fn areas_along(&mut self) -> Tried<i32> {
        let (start, end, room) = (self.vector(0)?, self.vector(1)?, self.room(4));
        let crossed = self.navigation().into_iter().flat_map(|it| it.areas_along(start, end)).take(room);
        let (areas, entries): (Vec<i32>, Vec<Vec3>) = crossed.map(|(area, at)| (area.number(), at)).unzip();
        if self.flag(3) {
            self.answer_list(3, &entries)?;
        }
        // Some games look at the first without counting.
        self.answer_list(2, if areas.is_empty() && room > 0 { &[0] } else { &areas })?;
        Ok(areas.len() as i32)
    }

    /// Answers with the size of what it has written.
    pub(super) fn area_info(&mut self) -> Tried<i32> {
        let (id, address) = (self.area(0), self.word(1));
        let Some((id, router)) = id.filter(|_| address != 0).zip(self.library().router()) else {
            return Ok(0);
        };
        let area = router.navigation().area(id);
        let mut flags = area.flags;
        flags.set(AreaFlags::DISABLED, !router.is_enabled(id));
        let raw = RawArea {
            contents: area.contents.bits(),
            flags: flags.bits(),
            presence: area.presence.bits(),
            cluster: router.navigation().cluster_number(id),
            min: area.bounds.min,
            max: area.bounds.max,
            center: area.center,
        };
        self.memory.write(address, &raw)?;
        Ok(size_of::<RawArea>() as i32)
    }

    pub(super) fn area_exits(&mut self) -> Tried<i32> {
        Ok(self.area(0).zip(self.navigation()).map_or(0, |(area, it)| it.exits(area).len() as i32))
    }

    /// An area, and whether routes may lead through it; a negative word only asks. Answers whether they might.
    pub(super) fn enable_area(&mut self) -> Tried<bool> {
        let (area, wish) = (self.area(0), self.word(1));
        Ok(area.zip(self.library().router_mut()).is_some_and(|(area, router)| match wish {
            ..0 => router.is_enabled(area),
            _ => router.set_enabled(area, wish > 0),
        }))
    }

    /// A presence, and where the corners of its box go.
    pub(super) fn presence_box(&mut self) -> Tried {
        let [presence, min, max] = self.words();
        let is_standing = presence.cast_unsigned() == Presence::STAND.bits();
        let bounds = if is_standing { Presence::STAND } else { Presence::CROUCH }.bounds();
        self.memory.write(min, &bounds.min)?;
        Ok(self.memory.write(max, &bounds.max)?)
    }

    /// An area, a point in it or null, the goal's area, and travel flags. Answers 0 if there is no route.
    pub(super) fn travel_time(&mut self) -> Tried<i32> {
        let (origin, travel) = (self.memory.read_optional(self.word(1))?, self.travel(3));
        let ends = self.area(0).zip(self.area(2)).zip(self.library().router());
        let time = ends.and_then(|((from, goal), router)| router.legacy_time(from, origin, goal, travel));
        Ok(time.map_or(0, |Centis(time)| time.try_into().unwrap_or(i32::MAX)))
    }

    /// Where the answer goes, an area, a point, the goal's area and travel flags. Then what ends it early: a count
    /// of areas, a time, and a set of events, with the contents, the travel flags and the area that those mean.
    pub(super) fn predict_route(&mut self) -> Tried<bool> {
        let [address, from, _, goal, _, areas, time, events, contents] = self.words();
        let (origin, travel) = (self.vector(2)?, self.travel(4));
        let stops = Stops {
            max_areas: usize::try_from(areas).ok().filter(|&count| count > 0),
            max_time: u32::try_from(time).ok().filter(|&time| time > 0).map(Centis),
            travel: if events & STOP_AT_TRAVEL != 0 { self.travel(9) } else { Travel::empty() },
            contents: AreaContents::from_bits_retain(match events & STOP_AT_CONTENTS {
                0 => 0,
                _ => contents.cast_unsigned(),
            }),
            area: self.area(10).filter(|_| events & STOP_AT_AREA != 0),
        };
        let library = &*self.library();
        let Some(((from, goal), router)) = library.area(from).zip(library.area(goal)).zip(library.router())
        else {
            let nowhere =
                RawRoute { position: origin, area: goal, event: NO_ROUTE, ..bytemuck::Zeroable::zeroed() };
            return Ok(self.memory.write(address, &nowhere).map(|()| false)?);
        };
        let route = router.predict(from, origin, goal, travel, &stops);
        let event = match route.outcome {
            Outcome::Arrived | Outcome::Unfinished => 0,
            Outcome::NoRoute => NO_ROUTE,
            Outcome::Travel => STOP_AT_TRAVEL,
            Outcome::Contents => STOP_AT_CONTENTS,
            Outcome::Area => STOP_AT_AREA,
        };
        let raw = RawRoute {
            position: route.position,
            area: route.area.number(),
            event,
            contents: route.contents.bits(),
            travel: route.travel.bits(),
            ways: route.ways as i32,
            time: route.time.0,
        };
        self.memory.write(address, &raw)?;
        Ok(!matches!(route.outcome, Outcome::Unfinished | Outcome::NoRoute))
    }

    /// A point and its area, the goal and its area, travel flags, an array and its length, and which areas count.
    pub(super) fn alternative_goals(&mut self) -> Tried<i32> {
        let (origin, travel, room) = (self.vector(0)?, self.travel(4), self.room(6));
        let via = Via::from_bits_truncate(self.word(7).cast_unsigned());
        let ends = self.area(1).zip(self.area(3)).zip(self.library().router());
        let found = ends.map(|((from, goal), router)| router.alternatives(from, origin, goal, travel, via));
        let raw = found.iter().flatten().take(room).map(|it| RawAlternative {
            origin: it.origin,
            area: it.area.number(),
            times: [it.from_start, it.to_goal, it.extra]
                .map(|Centis(time)| time.try_into().unwrap_or(u16::MAX)),
            padding: 0,
        });
        Ok(self.answer_list(5, &raw.collect::<Vec<_>>())?)
    }

    /// The map's entities are numbered from 1. After the last comes 0.
    pub(super) fn next_map_entity(&mut self) -> Tried<i32> {
        let (previous, count) = (self.word(0), self.host.map_entities().len());
        Ok(if (previous.cast_unsigned() as usize) < count { previous + 1 } else { 0 })
    }

    /// An entity, a key and a buffer. Answers whether it has that key.
    pub(super) fn map_entity_text(&mut self) -> Tried<bool> {
        let value = self.map_entity_value()?;
        self.answer_string(2, value.as_deref().unwrap_or_default())?;
        Ok(value.is_some())
    }

    pub(super) fn map_entity_vector(&mut self) -> Tried<bool> {
        self.answer_map_entity(|value| {
            let mut words = value.split_ascii_whitespace();
            [(); 3].map(|()| words.next().map_or(0.0, leading_float))
        })
    }

    pub(super) fn map_entity_float(&mut self) -> Tried<bool> {
        self.answer_map_entity(leading_float)
    }

    pub(super) fn map_entity_integer(&mut self) -> Tried<bool> {
        self.answer_map_entity(leading_int)
    }

    /// The area that an argument numbers.
    pub(super) fn area(&mut self, argument: usize) -> Option<AreaId> {
        let number = self.word(argument);
        self.library().area(number)
    }

    pub(super) fn travel(&self, argument: usize) -> Travel {
        Travel::from_bits_truncate(self.word(argument).cast_unsigned())
    }

    fn answer_map_entity<T: Pod>(&mut self, read: impl FnOnce(&str) -> T) -> Tried<bool> {
        let value = self.map_entity_value()?;
        self.memory.write(self.word(2), &read(value.as_deref().unwrap_or_default()))?;
        Ok(value.is_some())
    }

    /// Unlike the game's own reading, this minds letter case, and of two values it takes the last.
    fn map_entity_value(&self) -> Checked<Option<String>> {
        let (index, key) = (self.word(0).wrapping_sub(1).cast_unsigned() as usize, self.string(1)?);
        let pairs = self.host.map_entities().get(index).map(|entity| entity.pairs()).unwrap_or_default();
        Ok(pairs.iter().rfind(|(name, _)| *name == key).map(|(_, value)| value.clone()))
    }

    /// Fills the start of the array that an argument points to, and returns how many that was.
    fn answer_list<T: Pod>(&mut self, argument: usize, list: &[T]) -> Checked<i32> {
        self.memory.write_list(self.word(argument), list)?;
        Ok(list.len() as i32)
    }

    /// An argument that is an array's length.
    fn room(&self, argument: usize) -> usize {
        self.word(argument).max(0) as usize
    }

    fn navigation(&mut self) -> Option<&Navigation> {
        self.library().router().map(|router| &**router.navigation())
    }
}
