//! Splits the code into functions, and checks that it has the shape of compiled C.
//!
//! The original machine lets any instruction reach any other with anything on the operand stack. No
//! known mod does that, and refusing it is what lets each function become a WebAssembly function.

use std::ops::Range;

use crate::decode::Op;
use crate::{Flaw, QvmError, limits};

/// Code in which fixed branches stay within their function, fixed calls reach a function, and no
/// operand is carried across a branch.
pub struct Program {
    ops: Vec<Op>,
    /// For each instruction, whether it finds the operand stack empty.
    starts_statement: Vec<bool>,
    functions: Vec<Function>,
}

/// The instructions from one `Enter` to the next.
pub struct Function {
    pub span: Range<usize>,
    /// Bytes of stack that it reserves.
    pub frame: i32,
}

impl Program {
    pub fn validate(ops: Vec<Op>) -> Result<Self, QvmError> {
        let functions = split(&ops)?;
        let starts_statement = follow_operands(&ops)?;
        let program = Self { ops, starts_statement, functions };
        for function in &program.functions {
            for number in function.span.clone() {
                program.check(function, number).map_err(|flaw| flaw.at(number))?;
            }
        }
        Ok(program)
    }

    /// In the order of their instructions. The first is the module's entry point.
    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    pub fn ops(&self, function: &Function) -> &[Op] {
        &self.ops[function.span.clone()]
    }

    /// The index of the function that starts at an instruction.
    pub fn function_at(&self, number: usize) -> Option<usize> {
        self.functions.binary_search_by_key(&number, |function| function.span.start).ok()
    }

    /// Whether a branch from within its function may land on an instruction.
    pub fn can_land_on(&self, number: usize) -> bool {
        self.starts_statement[number] && !matches!(self.ops[number], Op::Enter(_))
    }

    fn check(&self, function: &Function, number: usize) -> Result<(), Flaw> {
        let op = self.ops[number];
        if let Some(target) = op.target() {
            let body = function.span.start + 1..function.span.end;
            let landing = usize::try_from(target).ok().filter(|landing| body.contains(landing));
            if !self.can_land_on(landing.ok_or(Flaw::BranchOutside(target))?) {
                return Err(Flaw::BranchIntoExpression(target));
            }
        }
        match op {
            Op::Leave(released) if released != function.frame => {
                Err(Flaw::FrameMismatch { reserved: function.frame, released })
            }
            Op::Leave(_) | Op::Jump(_) | Op::JumpComputed => Ok(()),
            _ if number + 1 == function.span.end => Err(Flaw::RunsOffEnd),
            Op::Call(target @ 0..) if self.function_at(target as usize).is_none() => {
                Err(Flaw::CallTarget(target))
            }
            Op::Copy(length @ ..0) => Err(Flaw::CopyLength(length)),
            _ => Ok(()),
        }
    }
}

fn split(ops: &[Op]) -> Result<Vec<Function>, QvmError> {
    let mut functions = Vec::new();
    let mut start = 0;
    for run in ops.chunk_by(|_, next| !matches!(next, Op::Enter(_))) {
        let Op::Enter(frame) = run[0] else { return Err(Flaw::NoEntry.at(start)) };
        if !(0..=limits::IMAGE_BYTES.cast_signed()).contains(&frame) {
            return Err(Flaw::FrameSize(frame).at(start));
        }
        if run.len() > limits::FUNCTION_INSTRUCTIONS {
            return Err(Flaw::FunctionTooLong(run.len()).at(start));
        }
        if functions.len() == limits::FUNCTIONS {
            return Err(Flaw::TooManyFunctions.at(start));
        }
        functions.push(Function { span: start..start + run.len(), frame });
        start += run.len();
    }
    Ok(functions)
}

/// Finds the instructions at which the operand stack is empty.
///
/// One pass in order is enough, since every branch leaves the stack empty and lands where it is.
fn follow_operands(ops: &[Op]) -> Result<Vec<bool>, QvmError> {
    let mut empty = Vec::with_capacity(ops.len());
    let mut depth = 0_usize;
    for (number, op) in ops.iter().enumerate() {
        empty.push(depth == 0);
        let (taken, left) = op.operands();
        depth = depth.checked_sub(taken).ok_or(Flaw::OperandUnderflow.at(number))? + left;
        if depth > limits::OPERANDS {
            return Err(Flaw::OperandOverflow.at(number));
        }
        if depth > 0 && op.ends_block() {
            return Err(Flaw::OperandsLeft(depth).at(number));
        }
    }
    Ok(empty)
}
