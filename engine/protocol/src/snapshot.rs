//! The world as one client sees it at one moment, written as its difference from an earlier snapshot.

use crate::bits::{Reader, Writer};
use crate::fields::ENTITY_BITS;
use crate::{
    Baselines, ENTITY_NONE, EntityState, MAX_AREA_BYTES, MAX_SNAPSHOT_ENTITIES, PlayerState, ProtocolError,
    delta,
};

/// Room for removing every entity, at 14 bits each, and for ending the message.
const TRAILER_BYTES: usize = 512;

/// The least room in which any snapshot can be written, if with few of its entities brought up to date.
pub const LEAST_BYTES: usize = 2048;

/// The world as one client sees it at one moment.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Snapshot {
    /// The sequence number of the message that carried it. Filled in on arrival; a sender's is ignored.
    pub number: i32,
    /// The moment, in milliseconds.
    pub server_time: i32,
    /// The state of the connection and the match.
    pub flags: SnapshotFlags,
    /// A bit for each area that is hidden. Trailing zero bytes cost nothing to send.
    pub area_mask: [u8; MAX_AREA_BYTES],
    /// The player being viewed.
    pub player: PlayerState,
    /// The entities in sight, by rising number on arrival.
    pub entities: Vec<EntityState>,
    /// The last reliable command to run before it. Filled in on arrival; a sender's is ignored.
    pub command_sequence: i32,
}

bitflags::bitflags! {
    /// What a snapshot says about the connection and the match.
    #[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
    pub struct SnapshotFlags: u8 {
        /// It was held back to stay within the client's rate.
        const RATE_DELAYED = 1;
        /// The client has not entered the game, so there is nothing to show.
        const NOT_ACTIVE = 2;
        /// Flips each time the map is loaded or restarted.
        const RESTART_TOGGLE = 4;
    }
}

impl Snapshot {
    /// Writes this as message `number`, within `limit` bytes. Returns what the client will make of it.
    ///
    /// An entity that does not fit stays as it was in `base`, so later deltas catch up with it.
    pub(crate) fn write(
        &self,
        out: &mut Writer,
        number: i32,
        base: Option<&Self>,
        baseline: impl Fn(u16) -> EntityState,
        limit: usize,
    ) -> Self {
        out.int(self.server_time);
        out.byte(base.map_or(0, |base| (number - base.number) as u8));
        out.byte(self.flags.bits());
        let areas = self.area_mask.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        out.byte(areas as u8);
        self.area_mask[..areas].iter().for_each(|&byte| out.byte(byte));

        let empty = Self::default();
        let base = base.unwrap_or(&empty);
        delta::write_player(out, base.player, self.player);
        let entities = write_entities(out, &base.entities, &self.sendable(), baseline, limit - TRAILER_BYTES);
        Self { number, entities, ..*self }
    }

    /// Reads the snapshot in message `number`. Gives `None` if `find` lacks the one it builds on.
    pub(crate) fn read<'a>(
        input: &mut Reader,
        number: i32,
        find: impl FnOnce(i32) -> Option<&'a Self>,
        baselines: &Baselines,
    ) -> Result<Option<Self>, ProtocolError> {
        let server_time = input.int()?;
        let age = input.byte()?;
        let flags = SnapshotFlags::from_bits_retain(input.byte()?);
        let mut area_mask = [0; MAX_AREA_BYTES];
        for byte in &mut area_mask[..input.count("area mask length", MAX_AREA_BYTES)?] {
            *byte = input.byte()?;
        }

        let empty = Self::default();
        let found = if age == 0 { Some(&empty) } else { find(number.wrapping_sub(age.into())) };
        let base = found.unwrap_or(&empty);
        let player = delta::read_player(input, base.player)?;
        let entities = read_entities(input, &base.entities, baselines)?;
        Ok(found.map(|_| Self {
            number,
            server_time,
            flags,
            area_mask,
            player,
            entities,
            command_sequence: 0,
        }))
    }

    /// The first entities that the wire can carry, once each and by rising number.
    fn sendable(&self) -> Vec<&EntityState> {
        let valid = self.entities.iter().filter(|entity| entity.number < ENTITY_NONE);
        let mut entities: Vec<_> = valid.take(MAX_SNAPSHOT_ENTITIES).collect();
        entities.sort_by_key(|entity| entity.number);
        entities.dedup_by_key(|entity| entity.number);
        entities
    }
}

fn write_entities(
    out: &mut Writer,
    old: &[EntityState],
    new: &[&EntityState],
    baseline: impl Fn(u16) -> EntityState,
    limit: usize,
) -> Vec<EntityState> {
    let mut sent = Vec::with_capacity(new.len());
    let mut old = old.iter().peekable();
    for &entity in new {
        while let Some(gone) = old.next_if(|old| old.number < entity.number) {
            delta::write_removal(out, gone.number);
        }
        let known = old.next_if(|old| old.number == entity.number);
        let is_current = known == Some(entity)
            || out.within(limit, |out| {
                delta::write_entity(out, known.copied().unwrap_or_else(|| baseline(entity.number)), *entity);
            });
        sent.extend(if is_current { Some(entity) } else { known });
    }
    old.for_each(|gone| delta::write_removal(out, gone.number));
    out.bits(ENTITY_NONE.into(), ENTITY_BITS);
    sent
}

fn read_entities(
    input: &mut Reader,
    old: &[EntityState],
    baselines: &Baselines,
) -> Result<Vec<EntityState>, ProtocolError> {
    let mut entities = Vec::with_capacity(old.len());
    let mut old = old.iter().copied().peekable();
    let mut previous = None;
    loop {
        let number = delta::read_number(input)?;
        if previous.replace(number) >= Some(number) {
            return Err(ProtocolError::Malformed("entities are out of order"));
        }
        entities.extend(std::iter::from_fn(|| old.next_if(|unchanged| unchanged.number < number)));
        if number == ENTITY_NONE {
            return Ok(entities);
        }
        let from = old.next_if(|old| old.number == number).unwrap_or_else(|| baselines.get(number));
        entities.extend(delta::read_entity(input, from)?);
    }
}
