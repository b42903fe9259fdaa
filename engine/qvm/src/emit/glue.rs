//! Code that has no counterpart in the QVM: entry from the host, calls out to it, and run-time checks.

use wasm_encoder::{BlockType, Function, InstructionSink, ValType};

use super::memory::at;
use super::{functions, globals};
use crate::fault::Fault;
use crate::file::Layout;
use crate::ir::{FIRST_ARGUMENT, MAIN_ARGUMENTS};
use crate::validate::Program;

/// The frame from which the first function is called. It lies above every other frame.
pub const ENTRY_FRAME: i32 = FIRST_ARGUMENT + 4 * MAIN_ARGUMENTS as i32;

/// Left alone below the caller's frame during a syscall. OSP needs all eight bytes.
const SYSCALL_GAP: i32 = 8;

/// A search compares this few keys one by one.
const LINEAR_SEARCH: usize = 3;

/// The exported `vmMain`.
pub fn main(layout: Layout) -> Function {
    let (outer_stack, frame) = (MAIN_ARGUMENTS, MAIN_ARGUMENTS + 1);
    let mut function = Function::new([(2, ValType::I32)]);
    let code = &mut function.instructions();
    code.global_get(globals::STACK).local_tee(outer_stack).local_set(frame);
    reserve_frame(code, frame, ENTRY_FRAME, layout);
    // The original marks the outermost frame with a return address of -1.
    code.local_get(frame).i32_const(-1).i32_store(at(0));
    code.local_get(frame).i32_const(0).i32_store(at(4));
    for argument in 0..MAIN_ARGUMENTS {
        code.local_get(frame).local_get(argument).i32_store(at(FIRST_ARGUMENT as u32 + 4 * argument));
    }
    code.local_get(frame).call(functions::TRANSLATED);
    code.local_get(outer_stack).global_set(globals::STACK).end();
    function
}

/// The function behind every call through a pointer: `(frame, target) -> result`.
///
/// Pointers are instruction numbers, too sparse to index a table. Searching them in code also spares
/// the runtime from compiling an entry from the host for every function.
pub fn call_pointer(program: &Program) -> Function {
    let (frame, target) = (0, 1);
    let mut function = Function::new([]);
    let code = &mut function.instructions();
    code.local_get(target).i32_const(0).i32_lt_s().if_(BlockType::Empty);
    code.local_get(target).i32_const(-1).i32_xor();
    syscall(code, frame);
    code.return_().end();

    let starts = program.functions().iter().map(|function| function.span.start as u32);
    let cases: Vec<_> = starts.zip(functions::TRANSLATED..).collect();
    search(code, target, &cases, 0, &|code, index, _| {
        code.if_(BlockType::Empty).local_get(frame).return_call(index).end();
    });
    fault(code, Fault::Call);
    code.end();
    function
}

/// Makes the syscall whose number is on the stack, with the arguments in the frame at local `frame`.
pub fn syscall(code: &mut InstructionSink, frame: u32) {
    code.local_get(frame).i32_const(SYSCALL_GAP).i32_sub().global_set(globals::STACK);
    code.local_get(frame).i32_const(FIRST_ARGUMENT).i32_add().call(functions::SYSCALL);
}

/// Moves local `frame` down by `bytes`, or faults if the stack has no room.
pub fn reserve_frame(code: &mut InstructionSink, frame: u32, bytes: i32, layout: Layout) {
    code.local_get(frame).i32_const(bytes).i32_sub().local_tee(frame);
    code.i32_const(layout.stack_floor.cast_signed()).i32_lt_s();
    fault_if(code, Fault::StackOverflow);
}

/// A binary search for the value of local `key` among the ascending keys of `cases`.
///
/// `on_test` writes the code that consumes the result of comparing with one case. It is given the
/// case and how many labels are open there, counting on from `labels`. With no match, control goes on
/// after the search.
pub fn search<T: Copy>(
    code: &mut InstructionSink,
    key: u32,
    cases: &[(u32, T)],
    labels: u32,
    on_test: &impl Fn(&mut InstructionSink, T, u32),
) {
    if cases.len() <= LINEAR_SEARCH {
        for &(value, case) in cases {
            code.local_get(key).i32_const(value.cast_signed()).i32_eq();
            on_test(code, case, labels);
        }
        return;
    }
    let (low, high) = cases.split_at(cases.len() / 2);
    code.local_get(key).i32_const(high[0].0.cast_signed()).i32_lt_u().if_(BlockType::Empty);
    search(code, key, low, labels + 1, on_test);
    code.else_();
    search(code, key, high, labels + 1, on_test);
    code.end();
}

/// Faults if the condition on the stack holds.
pub fn fault_if(code: &mut InstructionSink, reason: Fault) {
    code.if_(BlockType::Empty);
    fault(code, reason);
    code.end();
}

pub fn fault(code: &mut InstructionSink, reason: Fault) {
    code.i32_const(reason as i32).global_set(globals::FAULT).unreachable();
}
