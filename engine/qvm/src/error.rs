//! Why a QVM is refused.

use thiserror::Error;

use crate::limits;

/// Why a QVM cannot be translated. The caller adds the file's name.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum QvmError {
    /// It does not start with either magic number.
    #[error("it is not a QVM")]
    NotQvm,
    /// It ends inside its header.
    #[error("the file is truncated: it ends inside the header")]
    TruncatedHeader,
    /// A count, offset or length in the header is below zero.
    #[error("the header gives a negative {field} ({value})")]
    Negative {
        /// Which one.
        field: &'static str,
        /// What the header says.
        value: i32,
    },
    /// A segment does not lie within the file.
    #[error("the file is truncated: it has {length} bytes, but the {segment} segment ends at byte {end}")]
    TruncatedSegment {
        /// Which one.
        segment: &'static str,
        /// Where the header says that it ends.
        end: u64,
        /// The length of the file.
        length: usize,
    },
    /// It has no instructions, or too many.
    #[error("it has {0} instructions; from 1 to {max} are allowed", max = limits::INSTRUCTIONS)]
    InstructionCount(usize),
    /// Its data and stack need this many bytes, which is too many.
    #[error("it needs {0} bytes of memory; the limit is {max} MiB", max = limits::IMAGE_BYTES >> 20)]
    ImageTooLarge(u64),
    /// An instruction is invalid.
    #[error("instruction {number}: {flaw}")]
    Instruction {
        /// Counted from zero, as in a `.map` file.
        number: usize,
        /// What is wrong with it.
        flaw: Flaw,
    },
}

/// What is wrong with an instruction.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum Flaw {
    /// The code ends before it does.
    #[error("the code is truncated here")]
    Truncated,
    /// No instruction has this opcode.
    #[error("unknown opcode {0}")]
    UnknownOpcode(u8),
    /// The first instruction does not start a function.
    #[error("the code does not start with ENTER")]
    NoEntry,
    /// It starts one function too many.
    #[error("there are more than {} functions", limits::FUNCTIONS)]
    TooManyFunctions,
    /// It starts a function of this many instructions.
    #[error("the function has {0} instructions; the limit is {max}", max = limits::FUNCTION_INSTRUCTIONS)]
    FunctionTooLong(usize),
    /// It reserves a frame of this many bytes.
    #[error("a frame of {0} bytes is impossible")]
    FrameSize(i32),
    /// It releases a different frame from the one that its function reserved.
    #[error("LEAVE releases {released} bytes, but ENTER reserved {reserved}")]
    FrameMismatch {
        /// Bytes, on entry.
        reserved: i32,
        /// Bytes, here.
        released: i32,
    },
    /// It is the last of its function, yet neither returns nor jumps.
    #[error("the function ends without LEAVE or JUMP")]
    RunsOffEnd,
    /// It takes more operands than there are.
    #[error("the operand stack underflows")]
    OperandUnderflow,
    /// It pushes one operand too many.
    #[error("the operand stack is deeper than {}", limits::OPERANDS)]
    OperandOverflow,
    /// It branches or returns with this many operands unused.
    #[error("it branches or returns with {0} left on the operand stack")]
    OperandsLeft(usize),
    /// It branches to this instruction, which is not in the body of its function.
    #[error("the branch to instruction {0} leaves the body of its function")]
    BranchOutside(i32),
    /// It branches to this instruction, which expects operands.
    #[error("the branch to instruction {0} lands where the operand stack is not empty")]
    BranchIntoExpression(i32),
    /// It calls this instruction, where no function starts.
    #[error("the call to instruction {0} does not land on an ENTER")]
    CallTarget(i32),
    /// It copies this many bytes.
    #[error("BLOCK_COPY has a negative length ({0})")]
    CopyLength(i32),
}

impl Flaw {
    pub(crate) fn at(self, number: usize) -> QvmError {
        QvmError::Instruction { number, flaw: self }
    }
}
