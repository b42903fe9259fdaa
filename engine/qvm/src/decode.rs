//! Bytes to instructions.

use crate::file::QvmFile;
use crate::ir::{Binary, Comparison, Relation, Unary, Width};
use crate::{Flaw, QvmError};

/// One instruction. Targets count instructions, not bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Nothing,
    /// Starts a function with a frame of this many bytes.
    Enter(i32),
    Leave(i32),
    /// A call whose operand is this constant, pushed by the instruction before.
    Call(i32),
    CallPointer,
    /// A jump whose operand is this constant, pushed by the instruction before.
    Jump(i32),
    JumpComputed,
    Branch(Comparison, i32),
    /// Pushes no value in particular: the result of a function that has none.
    Push,
    Pop,
    Constant(i32),
    /// Pushes the address of this offset in the frame.
    Local(i32),
    Load(Width),
    Store(Width),
    /// Stores a word at this offset in the frame, where the next callee finds it.
    Argument(u8),
    /// Copies this many bytes.
    Copy(i32),
    Unary(Unary),
    Binary(Binary),
}

impl Op {
    /// How many operands it takes, and how many it leaves.
    pub fn operands(self) -> (usize, usize) {
        match self {
            Self::Nothing | Self::Enter(_) => (0, 0),
            Self::Push | Self::Constant(_) | Self::Local(_) => (0, 1),
            Self::Leave(_) | Self::Jump(_) | Self::JumpComputed | Self::Pop | Self::Argument(_) => (1, 0),
            Self::Call(_) | Self::CallPointer | Self::Load(_) | Self::Unary(_) => (1, 1),
            Self::Branch(..) | Self::Store(_) | Self::Copy(_) => (2, 0),
            Self::Binary(_) => (2, 1),
        }
    }

    /// Whether control may go on somewhere other than at the next instruction.
    pub fn ends_block(self) -> bool {
        matches!(self, Self::Leave(_) | Self::Jump(_) | Self::JumpComputed | Self::Branch(..))
    }

    /// Where it goes, if it is a branch or a jump to a fixed place.
    pub fn target(self) -> Option<i32> {
        match self {
            Self::Jump(target) | Self::Branch(_, target) => Some(target),
            _ => None,
        }
    }
}

/// Reads as many instructions as the header counts. Padding may follow them.
pub fn decode(file: &QvmFile) -> Result<Vec<Op>, QvmError> {
    let mut code = Reader(file.code);
    let mut ops = Vec::with_capacity(file.instruction_count.min(file.code.len()));
    for number in 0..file.instruction_count {
        let op = match (ops.last(), code.op().map_err(|flaw| flaw.at(number))?) {
            (Some(&Op::Constant(target)), Op::CallPointer) => Op::Call(target),
            (Some(&Op::Constant(target)), Op::JumpComputed) => Op::Jump(target),
            (_, op) => op,
        };
        ops.push(op);
    }
    Ok(ops)
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn op(&mut self) -> Result<Op, Flaw> {
        use Comparison::{Float, Signed, Unsigned};
        use Relation::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};

        Ok(match self.byte()? {
            // Padding, a conversion that changes nothing, and a breakpoint.
            0..=2 => Op::Nothing,
            3 => Op::Enter(self.word()?),
            4 => Op::Leave(self.word()?),
            5 => Op::CallPointer,
            6 => Op::Push,
            7 => Op::Pop,
            8 => Op::Constant(self.word()?),
            9 => Op::Local(self.word()?),
            10 => Op::JumpComputed,
            11 => Op::Branch(Signed(Equal), self.word()?),
            12 => Op::Branch(Signed(NotEqual), self.word()?),
            13 => Op::Branch(Signed(Less), self.word()?),
            14 => Op::Branch(Signed(LessOrEqual), self.word()?),
            15 => Op::Branch(Signed(Greater), self.word()?),
            16 => Op::Branch(Signed(GreaterOrEqual), self.word()?),
            17 => Op::Branch(Unsigned(Less), self.word()?),
            18 => Op::Branch(Unsigned(LessOrEqual), self.word()?),
            19 => Op::Branch(Unsigned(Greater), self.word()?),
            20 => Op::Branch(Unsigned(GreaterOrEqual), self.word()?),
            21 => Op::Branch(Float(Equal), self.word()?),
            22 => Op::Branch(Float(NotEqual), self.word()?),
            23 => Op::Branch(Float(Less), self.word()?),
            24 => Op::Branch(Float(LessOrEqual), self.word()?),
            25 => Op::Branch(Float(Greater), self.word()?),
            26 => Op::Branch(Float(GreaterOrEqual), self.word()?),
            27 => Op::Load(Width::Byte),
            28 => Op::Load(Width::Short),
            29 => Op::Load(Width::Word),
            30 => Op::Store(Width::Byte),
            31 => Op::Store(Width::Short),
            32 => Op::Store(Width::Word),
            33 => Op::Argument(self.byte()?),
            34 => Op::Copy(self.word()?),
            35 => Op::Unary(Unary::ExtendByte),
            36 => Op::Unary(Unary::ExtendShort),
            37 => Op::Unary(Unary::Negate),
            38 => Op::Binary(Binary::Add),
            39 => Op::Binary(Binary::Subtract),
            40 => Op::Binary(Binary::Divide),
            41 => Op::Binary(Binary::DivideUnsigned),
            42 => Op::Binary(Binary::Remainder),
            43 => Op::Binary(Binary::RemainderUnsigned),
            44 | 45 => Op::Binary(Binary::Multiply),
            46 => Op::Binary(Binary::And),
            47 => Op::Binary(Binary::Or),
            48 => Op::Binary(Binary::Xor),
            49 => Op::Unary(Unary::Complement),
            50 => Op::Binary(Binary::ShiftLeft),
            51 => Op::Binary(Binary::ShiftRight),
            52 => Op::Binary(Binary::ShiftRightUnsigned),
            53 => Op::Unary(Unary::NegateFloat),
            54 => Op::Binary(Binary::AddFloat),
            55 => Op::Binary(Binary::SubtractFloat),
            56 => Op::Binary(Binary::DivideFloat),
            57 => Op::Binary(Binary::MultiplyFloat),
            58 => Op::Unary(Unary::ToFloat),
            59 => Op::Unary(Unary::ToInteger),
            opcode => return Err(Flaw::UnknownOpcode(opcode)),
        })
    }

    fn byte(&mut self) -> Result<u8, Flaw> {
        self.0.split_off_first().copied().ok_or(Flaw::Truncated)
    }

    fn word(&mut self) -> Result<i32, Flaw> {
        let (word, rest) = self.0.split_first_chunk().ok_or(Flaw::Truncated)?;
        self.0 = rest;
        Ok(i32::from_le_bytes(*word))
    }
}
