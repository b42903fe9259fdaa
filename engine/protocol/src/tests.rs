//! Tests that span modules, and the generators that all tests share.

mod junk;
mod link;
mod recorded;
mod sessions;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::bits::mask;
use crate::fields::{self, Field};
use crate::{EntityState, PlayerState};

/// Settings that try the same `cases` on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(71), failure_persistence: None, ..Default::default() }
}

/// Entities whose every field is within its width on the wire.
pub fn any_entity(number: u16) -> impl Strategy<Value = EntityState> {
    words(51).prop_map(move |words| {
        let mut entity = EntityState { number, ..Default::default() };
        fields::of_entity(&mut entity).into_iter().zip(words).for_each(fill);
        entity
    })
}

/// Players whose every field is within its width on the wire.
pub fn any_player() -> impl Strategy<Value = PlayerState> {
    (words(48), words(64)).prop_map(|(words, entries)| {
        let mut player = PlayerState::default();
        fields::of_player(&mut player).into_iter().zip(words).for_each(fill);
        let tables = fields::tables(&mut player).into_iter();
        let slots =
            tables.flat_map(|(table, width)| table.iter_mut().map(move |slot| Field::Signed(slot, width)));
        slots.zip(entries).for_each(fill);
        player
    })
}

/// Includes the values at which a float changes its encoding.
fn words(count: usize) -> impl Strategy<Value = Vec<i32>> {
    let edge = prop::sample::select(&[-4097 * 4, -4096 * 4, 4095 * 4, 4096 * 4][..]);
    prop::collection::vec(prop_oneof![4 => Just(0), 1 => edge, 1 => -400..400, 1 => any::<i32>()], count)
}

fn fill((field, word): (Field, i32)) {
    match field {
        Field::Unsigned(value, width) => *value = word & mask(width) as i32,
        Field::Signed(value, width) => *value = word << (32 - width) >> (32 - width),
        Field::Float(value) => *value = word as f32 / 4.0,
    }
}
