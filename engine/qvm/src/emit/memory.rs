//! Loads, stores and copies.
//!
//! A stray load or store wraps around the image, as OSP needs it to. A stray copy faults.

use wasm_encoder::{BlockType, MemArg, ValType};

use super::glue::{self, ENTRY_FRAME};
use super::{Emitter, locals};
use crate::fault::Fault;
use crate::ir::{Expression, ExpressionId, FILL, FIRST_ARGUMENT, Type, Width};

/// A copy up to this long moves single words. Most are of a vector whose words were just stored one
/// by one, and a wider load would have to wait for them.
const WORDWISE_COPY_BYTES: u32 = 16;

/// A fill up to this long is written out as stores.
const UNROLLED_FILL_BYTES: u32 = 128;

/// An access at a fixed distance from its operand, with no promise of alignment.
pub fn at(offset: u32) -> MemArg {
    MemArg { offset: offset.into(), align: 0, memory_index: 0 }
}

impl Emitter<'_> {
    /// Loads as the `wanted` type if the width allows, and says which type it gave.
    pub(super) fn load(&mut self, width: Width, address: ExpressionId, wanted: Type) -> Type {
        let place = self.address(address);
        match (width, wanted) {
            (Width::Byte, _) => self.code.i32_load8_u(place),
            (Width::Short, _) => self.code.i32_load16_u(place),
            (Width::Word, Type::Integer) => self.code.i32_load(place),
            (Width::Word, Type::Float) => self.code.f32_load(place),
        };
        if width == Width::Word { wanted } else { Type::Integer }
    }

    pub(super) fn store(&mut self, width: Width, address: ExpressionId, value: ExpressionId) {
        let place = self.address(address);
        let stored = if width == Width::Word { Type::of(self.body[value]) } else { Type::Integer };
        self.value(value, stored);
        match (width, stored) {
            (Width::Byte, _) => self.code.i32_store8(place),
            (Width::Short, _) => self.code.i32_store16(place),
            (Width::Word, Type::Integer) => self.code.i32_store(place),
            (Width::Word, Type::Float) => self.code.f32_store(place),
        };
    }

    /// The ranges may overlap.
    pub(super) fn copy(&mut self, to: ExpressionId, from: ExpressionId, length: u32) {
        let [to_local, from_local] = locals::ADDRESSES;
        self.value(to, Type::Integer);
        self.value(from, Type::Integer);
        self.code.local_set(from_local).local_set(to_local);
        self.check_range(to, to_local, length);
        self.check_range(from, from_local, length);
        self.move_bytes(length);
    }

    /// Does what `memset` or `memcpy` would, and pushes its answer. A range that leaves the image goes to the host.
    pub(super) fn bulk(&mut self, syscall: i32, length: u32) {
        let [to, second] = locals::ADDRESSES;
        let too_high = self.layout.size.saturating_sub(length).cast_signed();
        let argument = |index: u32| at(FIRST_ARGUMENT as u32 + 4 * index);
        self.code.local_get(locals::FRAME).i32_load(argument(1)).local_set(second);
        self.code.local_get(locals::FRAME).i32_load(argument(0)).local_tee(to).i32_const(too_high).i32_lt_u();
        if syscall != FILL {
            self.code.local_get(second).i32_const(too_high).i32_lt_u().i32_and();
        }
        self.code.if_(BlockType::Result(ValType::I32));
        if syscall == FILL {
            self.fill_bytes(length)
        } else {
            self.move_bytes(length)
        }
        self.code.i32_const(0).else_();
        glue::syscall(self.code.i32_const(syscall), locals::FRAME);
        self.code.end();
    }

    /// Fills at the first of the address locals with the lowest byte of the second.
    fn fill_bytes(&mut self, length: u32) {
        let [to, byte] = locals::ADDRESSES;
        if length > UNROLLED_FILL_BYTES || !length.is_multiple_of(4) {
            self.code.local_get(to).local_get(byte).i32_const(length.cast_signed()).memory_fill(0);
            return;
        }
        self.code.local_get(byte).i32_const(0xFF).i32_and().i32_const(0x0101_0101).i32_mul().local_set(byte);
        for offset in (0..length).step_by(4) {
            self.code.local_get(to).local_get(byte).i32_store(at(offset));
        }
    }

    /// Copies to the first of the address locals from the second.
    fn move_bytes(&mut self, length: u32) {
        let [to_local, from_local] = locals::ADDRESSES;
        if length > WORDWISE_COPY_BYTES || !length.is_multiple_of(4) {
            self.code.local_get(to_local).local_get(from_local).i32_const(length.cast_signed());
            self.code.memory_copy(0, 0);
            return;
        }
        // Every word is loaded before any is stored, since the ranges may overlap.
        for offset in (0..length).step_by(4) {
            self.code.local_get(to_local).local_get(from_local).i32_load(at(offset));
        }
        for offset in (0..length).step_by(4).rev() {
            self.code.i32_store(at(offset));
        }
    }

    /// Faults unless a range ends before the image does. `local` holds the value of `start`.
    fn check_range(&mut self, start: ExpressionId, local: u32, length: u32) {
        let too_high = self.layout.size.saturating_sub(length);
        if self.highest_value(start).is_none_or(|highest| highest >= too_high) {
            self.code.local_get(local).i32_const(too_high.cast_signed()).i32_ge_u();
            glue::fault_if(&mut self.code, Fault::BlockCopy);
        }
    }

    /// Pushes the operand of an access to `address`, and gives the rest of the access.
    fn address(&mut self, address: ExpressionId) -> MemArg {
        let mask = self.layout.mask();
        match self.body[address] {
            Expression::Constant(fixed) => {
                self.code.i32_const(0);
                at(fixed.cast_unsigned() & mask)
            }
            Expression::Frame(offset) if self.highest_value(address).is_some_and(|high| high <= mask) => {
                self.code.local_get(locals::FRAME);
                at(offset.cast_unsigned())
            }
            _ => {
                self.value(address, Type::Integer);
                self.code.i32_const(mask.cast_signed()).i32_and();
                at(0)
            }
        }
    }

    /// The most that an address can be, if that is known.
    fn highest_value(&self, address: ExpressionId) -> Option<u32> {
        match self.body[address] {
            Expression::Constant(fixed) => Some(fixed.cast_unsigned()),
            Expression::Frame(offset @ 0..) => {
                let highest_frame = self.layout.size.checked_sub((ENTRY_FRAME + self.body.frame) as u32)?;
                Some(highest_frame + offset.cast_unsigned())
            }
            _ => None,
        }
    }
}
