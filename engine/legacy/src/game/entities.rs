//! The game's own arrays of entities and players, which the engine reads in place.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use harena_collision::{Body, Bounds, CollisionMap, Contents, EntityView};
use harena_protocol::{ENTITY_NONE, ENTITY_WORLD, EntityState, MAX_ENTITIES, PlayerState};
use harena_vm::host::{Audience, Checked, Violation};

use crate::layout::{RawEntity, RawPlayer};
use crate::memory::Memory;

const NO_CLIENT: i32 = 0x1;
const CLIENT_MASK: i32 = 0x2;
const BOT: i32 = 0x8;
const BROADCAST: i32 = 0x20;
const PORTAL: i32 = 0x40;
const SINGLE_CLIENT: i32 = 0x100;
const CAPSULE: i32 = 0x400;
const NOT_SINGLE_CLIENT: i32 = 0x800;

/// An entity starts with its state, then as many unused bytes, then its [`Linkage`].
const LINKAGE: usize = 2 * size_of::<RawEntity>();
const ENTITY_SIZE: usize = LINKAGE + size_of::<Linkage>();

/// The part of an entity that says where and what it is for collision, and who is sent it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Linkage {
    pub linked: i32,
    pub link_count: i32,
    flags: i32,
    client: i32,
    pub is_inline_model: i32,
    pub min: Vec3,
    pub max: Vec3,
    pub contents: u32,
    pub absolute_min: Vec3,
    pub absolute_max: Vec3,
    origin: Vec3,
    angles: Vec3,
    owner: i32,
}

/// The address of an entity, all of which was inside the memory when it was made. Memory never shrinks.
#[derive(Clone, Copy)]
pub(super) struct Entity(i32);

const INSIDE: &str = "an entity is inside the memory";

/// Where the arrays are. All is zero until the game says.
#[derive(Clone, Copy, Default)]
pub(crate) struct Arrays {
    entities: i32,
    count: i32,
    entity_stride: i32,
    players: i32,
    player_stride: i32,
}

/// The entities as they are now, for collision.
pub(super) struct View<'a> {
    pub memory: Memory<&'a [u8]>,
    pub arrays: Arrays,
    pub map: &'a CollisionMap,
}

impl Arrays {
    pub fn new(memory: &Memory<impl AsRef<[u8]>>, words: [i32; 5]) -> Checked<Self> {
        let [entities, count, entity_stride, players, player_stride] = words;
        let is_sane = (0..=MAX_ENTITIES as i32).contains(&count)
            && entity_stride >= ENTITY_SIZE as i32
            && player_stride >= size_of::<RawPlayer>() as i32;
        let length = count.checked_mul(entity_stride).filter(|_| is_sane).ok_or_else(|| {
            Violation(format!(
                "{count} entities of {entity_stride} bytes and players of {player_stride} cannot be"
            ))
        })?;
        memory.bytes(entities, length)?;
        memory.bytes(players, player_stride)?;
        Ok(Self { entities, count, entity_stride, players, player_stride })
    }

    /// The address and the stride of the players.
    pub fn players(&self) -> [i32; 2] {
        [self.players, self.player_stride]
    }

    pub(super) fn entity(&self, memory: &Memory<impl AsRef<[u8]>>, number: u16) -> Option<Entity> {
        Entity::at(memory, element(self.entities, self.entity_stride, number)?).ok()
    }

    pub fn linked(self, memory: Memory<&[u8]>) -> impl Iterator<Item = (EntityState, Audience)> {
        (0..ENTITY_WORLD.min(self.count as u16)).filter_map(move |number| {
            let entity = self.entity(&memory, number)?;
            let linkage = Some(entity.linkage(&memory)).filter(|linkage| linkage.linked != 0)?;
            let state: RawEntity = entity.field(&memory, 0);
            Some((EntityState { number, ..state.into() }, linkage.audience()))
        })
    }

    pub fn player(&self, memory: &Memory<impl AsRef<[u8]>>, client: u8) -> Option<PlayerState> {
        memory
            .read::<RawPlayer>(element(self.players, self.player_stride, client.into())?)
            .ok()
            .map(Into::into)
    }

    pub fn set_ping(&self, memory: &mut Memory<&mut [u8]>, client: u8, ping: u16) -> Checked {
        let Some(player) = element(self.players, self.player_stride, client.into()) else { return Ok(()) };
        memory.write(player.saturating_add(offset_of!(RawPlayer, ping) as i32), &i32::from(ping))
    }
}

fn element(base: i32, stride: i32, index: u16) -> Option<i32> {
    stride.checked_mul(index.into())?.checked_add(base).filter(|_| stride > 0)
}

impl Entity {
    pub fn at(memory: &Memory<impl AsRef<[u8]>>, address: i32) -> Checked<Self> {
        memory.bytes(address, ENTITY_SIZE as i32).map(|_| Self(address))
    }

    /// The number that the entity gives itself.
    pub fn number(self, memory: &Memory<impl AsRef<[u8]>>) -> Checked<u16> {
        crate::trap::index(self.field(memory, 0), "entity", MAX_ENTITIES).map(|number| number as u16)
    }

    #[inline(always)]
    pub fn linkage(self, memory: &Memory<impl AsRef<[u8]>>) -> Linkage {
        self.field(memory, LINKAGE)
    }

    /// `None` if it names an inline model that the map lacks.
    pub fn body(self, memory: &Memory<impl AsRef<[u8]>>, map: &CollisionMap) -> Option<Body> {
        let linkage = self.linkage(memory);
        let model = match linkage.is_inline_model {
            0 => None,
            _ => Some(map.inline_model(self.field(memory, offset_of!(RawEntity, model)))?),
        };
        Some(Body {
            origin: linkage.origin,
            angles: linkage.angles,
            bounds: Bounds { min: linkage.min, max: linkage.max },
            model,
            capsule: linkage.flags & CAPSULE != 0,
            contents: Contents::from_bits_retain(linkage.contents),
            owner: optional_entity(linkage.owner),
        })
    }

    pub fn renumber(self, memory: &mut Memory<&mut [u8]>, number: i32) {
        if self.field::<i32>(memory, 0) != number {
            self.set_field(memory, 0, &number);
        }
    }

    pub fn unmark_bot(self, memory: &mut Memory<&mut [u8]>) {
        let flags = self.linkage(memory).flags;
        if flags & BOT != 0 {
            self.set_field(memory, LINKAGE + offset_of!(Linkage, flags), &(flags & !BOT));
        }
    }

    pub fn change(self, memory: &mut Memory<&mut [u8]>, change: impl FnOnce(&mut Linkage)) {
        let mut linkage = self.linkage(memory);
        change(&mut linkage);
        self.set_field(memory, LINKAGE, &linkage);
    }

    pub fn set_field<T: Pod>(self, memory: &mut Memory<&mut [u8]>, offset: usize, value: &T) {
        memory.write(self.0.wrapping_add(offset as i32), value).expect(INSIDE);
    }

    #[inline(always)]
    fn field<T: Pod>(self, memory: &Memory<impl AsRef<[u8]>>, offset: usize) -> T {
        memory.unnoted().read(self.0.wrapping_add(offset as i32)).expect(INSIDE)
    }
}

/// Games say "no entity" with its own number, and some with -1.
pub(super) fn optional_entity(word: i32) -> Option<u16> {
    u16::try_from(word).ok().filter(|&number| number < ENTITY_NONE)
}

impl Linkage {
    fn audience(&self) -> Audience {
        let one = Audience::bit(self.client);
        let limits = [
            (NO_CLIENT, 0),
            (SINGLE_CLIENT, one),
            (NOT_SINGLE_CLIENT, !one),
            (CLIENT_MASK, self.client.cast_unsigned().into()),
        ];
        let clients = limits
            .iter()
            .filter(|(flag, _)| self.flags & flag != 0)
            .fold(u64::MAX, |all, (_, some)| all & some);
        Audience { clients, everywhere: self.flags & BROADCAST != 0, portal: self.flags & PORTAL != 0 }
    }
}

impl EntityView for View<'_> {
    fn body(&self, id: u16) -> Option<Body> {
        self.arrays.entity(&self.memory, id)?.body(&self.memory, self.map)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn base_stride_and_count_are_checked_together() {
        let bytes = vec![0; 10_000];
        let memory = Memory::new(&bytes[..]);
        assert!(Arrays::new(&memory, [100, 10, 600, 7000, 500]).is_ok());
        for words in [
            [100, 17, 600, 7000, 500],
            [100, -1, 600, 7000, 500],
            [100, 10, 8, 7000, 500],
            [100, 1024, 1 << 22, 7000, 500],
            [-100, 10, 600, 7000, 500],
            [100, 10, 600, 9900, 500],
            [100, 10, 600, 7000, -500],
        ] {
            assert!(Arrays::new(&memory, words).is_err(), "{words:?}");
        }
    }

    #[test]
    fn flags_narrow_the_audience_together() {
        let clients = |flags, client| Linkage { flags, client, ..Linkage::zeroed() }.audience().clients;
        assert_eq!(clients(SINGLE_CLIENT | BROADCAST, 3), 8);
        assert_eq!(clients(NOT_SINGLE_CLIENT, 0), !1);
        assert_eq!(clients(CLIENT_MASK, -1), 0xFFFF_FFFF);
        assert_eq!([clients(SINGLE_CLIENT, -7), clients(NO_CLIENT | SINGLE_CLIENT, 3)], [0, 0]);
    }
}
