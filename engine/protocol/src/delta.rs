//! Entity and player states, written as their difference from an earlier one.

use crate::bits::{Reader, Writer};
use crate::fields::{self, ENTITY_BITS, Field};
use crate::{EntityState, PlayerState, ProtocolError};

/// A float that is a small whole number is sent in this many bits, offset to be positive.
const WHOLE_BITS: u32 = 13;
const WHOLE_OFFSET: i32 = 1 << (WHOLE_BITS - 1);

/// How a changed field says that it is now zero.
#[derive(Clone, Copy, PartialEq)]
enum Zero {
    /// With a flag before each value, as entities do.
    Flagged,
    /// Like any other value, as players do.
    Plain,
}

/// Writes the number of `to`, and how it differs from `from`.
pub fn write_entity(out: &mut Writer, mut from: EntityState, mut to: EntityState) {
    out.bits(to.number.into(), ENTITY_BITS);
    out.bit(false);
    let (from, to) = (fields::of_entity(&mut from), fields::of_entity(&mut to));
    let changed = changes(&from, &to);
    if out.bit(changed != 0) {
        write_fields(out, &to, changed, Zero::Flagged);
    }
}

/// Writes that entity `number` is gone.
pub fn write_removal(out: &mut Writer, number: u16) {
    out.bits(number.into(), ENTITY_BITS);
    out.bit(true);
}

/// Reads the number that starts an entity's delta.
pub fn read_number(input: &mut Reader) -> Result<u16, ProtocolError> {
    Ok(input.bits(ENTITY_BITS)? as u16)
}

/// Reads what follows the number, and applies it to `entity`. Gives `None` if the entity is gone.
pub fn read_entity(
    input: &mut Reader,
    mut entity: EntityState,
) -> Result<Option<EntityState>, ProtocolError> {
    if input.bit()? {
        return Ok(None);
    }
    if input.bit()? {
        read_fields(input, &mut fields::of_entity(&mut entity), Zero::Flagged)?;
    }
    Ok(Some(entity))
}

/// Writes how `to` differs from `from`.
pub fn write_player(out: &mut Writer, mut from: PlayerState, mut to: PlayerState) {
    let fields = fields::of_player(&mut to);
    write_fields(out, &fields, changes(&fields::of_player(&mut from), &fields), Zero::Plain);
    let (from, to) = (fields::tables(&mut from), fields::tables(&mut to));
    if !out.bit(from != to) {
        return;
    }
    for ((old, _), (new, width)) in from.iter().zip(&to) {
        if out.bit(old != new) {
            let changed = (0..new.len()).filter(|&index| old[index] != new[index]);
            out.bits(changed.clone().map(|index| 1 << index).sum(), 16);
            changed.for_each(|index| out.bits(new[index], *width));
        }
    }
}

/// Reads a player's delta, and applies it to `player`.
pub fn read_player(input: &mut Reader, mut player: PlayerState) -> Result<PlayerState, ProtocolError> {
    read_fields(input, &mut fields::of_player(&mut player), Zero::Plain)?;
    if input.bit()? {
        for (table, width) in fields::tables(&mut player) {
            let changed = if input.bit()? { input.bits(16)? } else { 0 };
            for index in (0..table.len()).filter(|index| changed & 1 << index != 0) {
                table[index] = input.signed(width)?;
            }
        }
    }
    Ok(player)
}

/// A bit for each field that differs.
///
/// Inlined, along with the lists, this becomes a plain comparison of two states.
#[inline(always)]
fn changes<const N: usize>(from: &[Field; N], to: &[Field; N]) -> u64 {
    (0..N)
        .fold(0, |changed, index| changed | u64::from(from[index].pattern() != to[index].pattern()) << index)
}

fn write_fields(out: &mut Writer, fields: &[Field], mut changed: u64, zero: Zero) {
    out.byte((u64::BITS - changed.leading_zeros()) as u8);
    let mut next = 0;
    while changed != 0 {
        let index = changed.trailing_zeros();
        out.zeros(index - next);
        out.bit(true);
        (changed, next) = (changed & (changed - 1), index + 1);
        let new = &fields[index as usize];
        if zero == Zero::Flagged && !out.bit(!new.is_zero()) {
            continue;
        }
        match new {
            Field::Unsigned(value, width) | Field::Signed(value, width) => out.bits(**value, *width),
            Field::Float(value) => write_float(out, **value),
        }
    }
}

fn read_fields(input: &mut Reader, fields: &mut [Field], zero: Zero) -> Result<(), ProtocolError> {
    let length = input.count("field count", fields.len())?;
    for field in &mut fields[..length] {
        if !input.bit()? {
            continue;
        }
        if zero == Zero::Flagged && !input.bit()? {
            field.clear();
            continue;
        }
        match field {
            Field::Unsigned(value, width) => **value = input.bits(*width)?,
            Field::Signed(value, width) => **value = input.signed(*width)?,
            Field::Float(value) => **value = read_float(input)?,
        }
    }
    Ok(())
}

fn write_float(out: &mut Writer, value: f32) {
    let whole = value as i32;
    let is_small = whole as f32 == value && (-WHOLE_OFFSET..WHOLE_OFFSET).contains(&whole);
    if out.bit(!is_small) {
        out.int(value.to_bits() as i32);
    } else {
        out.bits(whole + WHOLE_OFFSET, WHOLE_BITS);
    }
}

fn read_float(input: &mut Reader) -> Result<f32, ProtocolError> {
    Ok(if input.bit()? {
        f32::from_bits(input.int()? as u32)
    } else {
        (input.bits(WHOLE_BITS)? - WHOLE_OFFSET) as f32
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::tests::{any_entity, any_player, seeded};

    fn send_player(from: PlayerState, to: PlayerState) -> PlayerState {
        let mut out = Writer::default();
        write_player(&mut out, from, to);
        read_player(&mut Reader::new(&out.finish()), from).unwrap()
    }

    #[test]
    fn narrow_fields_keep_their_low_bits_and_only_some_their_sign() {
        let mut player = PlayerState { view_height: -16, delta_angles: [-1; 3], ..Default::default() };
        (player.ammo[1], player.powerups[2], player.origin.x) = (-1, 100_000, f32::NAN);
        let received = send_player(PlayerState::default(), player);
        assert_eq!((received.view_height, received.delta_angles), (-16, [0xFFFF; 3]));
        assert_eq!((received.ammo[1], received.powerups[2]), (-1, 100_000));
        assert!(received.origin.x.is_nan());
    }

    #[test]
    fn more_fields_than_exist_are_refused() {
        let mut out = Writer::default();
        out.byte(49);
        let result = read_player(&mut Reader::new(&out.finish()), PlayerState::default());
        assert_eq!(result, Err(ProtocolError::out_of_range("field count", 49)));
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn any_entity_follows_from_any_other(from in any_entity(7), to in any_entity(7)) {
            let mut out = Writer::default();
            write_entity(&mut out, from, to);
            let bytes = out.finish();
            let mut input = Reader::new(&bytes);
            prop_assert_eq!(read_number(&mut input), Ok(7));
            prop_assert_eq!(read_entity(&mut input, from), Ok(Some(to)));
        }

        #[test]
        fn any_player_follows_from_any_other(from in any_player(), to in any_player()) {
            prop_assert_eq!(send_player(from, to), to);
        }
    }
}
