//! Expressions and conditions.

use wasm_encoder::Ieee32;

use super::{Emitter, local, locals};
use crate::ir::{Binary, Comparison, Condition, Expression, ExpressionId, Relation, Type, Unary};

impl Emitter<'_> {
    /// Pushes the bits of an expression as the `wanted` type.
    pub(super) fn value(&mut self, id: ExpressionId, wanted: Type) {
        let expression = self.body[id];
        let mut given = Type::of(expression);
        match expression {
            Expression::Constant(bits) if wanted == Type::Float => {
                self.code.f32_const(Ieee32::new(bits.cast_unsigned()));
                given = Type::Float;
            }
            Expression::Constant(value) => _ = self.code.i32_const(value),
            Expression::Frame(offset) => _ = self.code.local_get(locals::FRAME).i32_const(offset).i32_add(),
            Expression::Variable(variable) => _ = self.code.local_get(local(variable)),
            Expression::Load(width, address) => given = self.load(width, address, wanted),
            Expression::Unary(operator, operand) => self.unary(operator, operand),
            Expression::Binary(operator, left, right) => {
                self.value(left, given);
                self.value(right, given);
                self.binary(operator);
            }
        }
        match (given, wanted) {
            (Type::Integer, Type::Float) => _ = self.code.f32_reinterpret_i32(),
            (Type::Float, Type::Integer) => _ = self.code.i32_reinterpret_f32(),
            _ => {}
        }
    }

    /// Pushes whether a condition holds or, if `inverted`, whether it fails.
    pub(super) fn condition(&mut self, Condition { comparison, left, right }: Condition, inverted: bool) {
        use Comparison::{Float, Signed, Unsigned};
        use Relation::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};

        let operands = Type::compared_by(comparison);
        self.value(left, operands);
        self.value(right, operands);
        let code = &mut self.code;
        match comparison {
            Signed(Equal) | Unsigned(Equal) => code.i32_eq(),
            Signed(NotEqual) | Unsigned(NotEqual) => code.i32_ne(),
            Signed(Less) => code.i32_lt_s(),
            Signed(LessOrEqual) => code.i32_le_s(),
            Signed(Greater) => code.i32_gt_s(),
            Signed(GreaterOrEqual) => code.i32_ge_s(),
            Unsigned(Less) => code.i32_lt_u(),
            Unsigned(LessOrEqual) => code.i32_le_u(),
            Unsigned(Greater) => code.i32_gt_u(),
            Unsigned(GreaterOrEqual) => code.i32_ge_u(),
            Float(Greater | LessOrEqual) => code.f32_gt(),
            Float(GreaterOrEqual | Less) => code.f32_ge(),
            Float(NotEqual | Equal) => {
                let [left, right] = locals::FLOATS;
                code.local_set(right).local_tee(left).local_get(right).f32_lt();
                code.local_get(left).local_get(right).f32_gt().i32_or()
            }
        };
        // These hold for a NaN, so their opposites were tested above.
        let tested_opposite = matches!(comparison, Float(Equal | Less | LessOrEqual));
        if tested_opposite != inverted {
            code.i32_eqz();
        }
    }

    fn unary(&mut self, operator: Unary, operand: ExpressionId) {
        self.value(operand, Type::read_by(operator));
        let code = &mut self.code;
        match operator {
            Unary::ExtendByte => code.i32_extend8_s(),
            Unary::ExtendShort => code.i32_extend16_s(),
            Unary::Negate => code.i32_const(-1).i32_mul(),
            Unary::Complement => code.i32_const(-1).i32_xor(),
            Unary::NegateFloat => code.f32_neg(),
            Unary::SquareRoot => code.f32_sqrt(),
            Unary::ToFloat => code.f32_convert_i32_s(),
            Unary::ToInteger => {
                // Saturation is already right for numbers that are too low.
                let ([float, _], too_high) = (locals::FLOATS, -(i32::MIN as f32));
                code.local_tee(float).i32_trunc_sat_f32_s().i32_const(i32::MIN);
                code.local_get(float).f32_const(too_high.into()).f32_lt().select()
            }
        };
    }

    fn binary(&mut self, operator: Binary) {
        let code = &mut self.code;
        match operator {
            Binary::Add => code.i32_add(),
            Binary::Subtract => code.i32_sub(),
            Binary::Multiply => code.i32_mul(),
            Binary::Divide => code.i32_div_s(),
            Binary::DivideUnsigned => code.i32_div_u(),
            Binary::Remainder => code.i32_rem_s(),
            Binary::RemainderUnsigned => code.i32_rem_u(),
            Binary::And => code.i32_and(),
            Binary::Or => code.i32_or(),
            Binary::Xor => code.i32_xor(),
            Binary::ShiftLeft => code.i32_shl(),
            Binary::ShiftRight => code.i32_shr_s(),
            Binary::ShiftRightUnsigned => code.i32_shr_u(),
            Binary::AddFloat => code.f32_add(),
            Binary::SubtractFloat => code.f32_sub(),
            Binary::MultiplyFloat => code.f32_mul(),
            Binary::DivideFloat => code.f32_div(),
        };
    }
}
