//! What is refused at load, and the largest and oddest inputs that are not.

use wasmtime::{Engine, Module};

use super::assembler::{Assembly, assemble};
use crate::{Flaw, QvmError, Summary, inspect, is_qvm, limits, translate};

const SMALLEST: &str = "ENTER 8 PUSH LEAVE 8";

fn refusal(bytes: &[u8]) -> QvmError {
    let error = translate(bytes, None).map(|module| module.len()).unwrap_err();
    assert_eq!(inspect(bytes), Err(error.clone()));
    error
}

/// The smallest file, with one word of its header changed.
fn with_header(word: usize, value: i32) -> Vec<u8> {
    let mut bytes = Assembly { jump_targets: Some(vec![1]), ..assemble(SMALLEST) }.bytes();
    bytes[4 * word..][..4].copy_from_slice(&value.to_le_bytes());
    bytes
}

#[test]
fn both_versions_are_summarised() {
    let mut assembly = assemble(&format!("{SMALLEST} {SMALLEST}"));
    let summary = Summary { version: 1, instructions: 6, functions: 2, image_size: 128 << 10 };
    assert!(is_qvm(&assembly.bytes()));
    assert_eq!(inspect(&assembly.bytes()), Ok(summary));
    assembly.jump_targets = Some(vec![]);
    assert!(is_qvm(&assembly.bytes()));
    assert_eq!(inspect(&assembly.bytes()), Ok(Summary { version: 2, ..summary }));
}

#[test]
fn other_files_are_not_qvms() {
    for bytes in [&b""[..], b"D\x14r", b"NTVE\0\0\0\0qagame", b"\0asm\x01\0\0\0"] {
        assert!(!is_qvm(bytes));
        assert_eq!(refusal(bytes), QvmError::NotQvm);
    }
}

#[test]
fn a_file_cut_anywhere_is_called_truncated() {
    let assembly = assemble("ENTER 8 PUSH LEAVE 8 DATA 1 2");
    let bytes = Assembly { literals: b"text".to_vec(), jump_targets: Some(vec![1]), ..assembly }.bytes();
    for length in 4..bytes.len() {
        let message = refusal(&bytes[..length]).to_string();
        assert!(message.starts_with("the file is truncated"), "{length}: {message}");
    }
    let message = "the file is truncated: it has 50 bytes, but the data segment ends at byte 59";
    assert_eq!(refusal(&bytes[..50]).to_string(), message);
}

#[test]
fn no_field_of_the_header_may_be_negative_or_huge() {
    for word in 1..9 {
        assert!(matches!(refusal(&with_header(word, -4)), QvmError::Negative { value: -4, .. }));
        let error = refusal(&with_header(word, i32::MAX));
        match word {
            1 => assert_eq!(error, QvmError::InstructionCount(i32::MAX as usize)),
            7 => assert_eq!(error, QvmError::ImageTooLarge(1 << 32)),
            _ => assert!(matches!(error, QvmError::TruncatedSegment { .. })),
        }
    }
    assert_eq!(refusal(&with_header(1, 0)), QvmError::InstructionCount(0));
}

#[test]
fn images_are_rounded_up_and_limited() {
    assert_eq!(inspect(&with_header(7, 38_000_000)).unwrap().image_size, 64 << 20);
    assert_eq!(inspect(&with_header(7, 127 << 20)).unwrap().image_size, 128 << 20);
    assert_eq!(refusal(&with_header(7, 129 << 20)), QvmError::ImageTooLarge(256 << 20));
}

#[test]
fn undecodable_code_is_refused_with_its_place() {
    assert_eq!(refusal(&with_header(1, 4)), Flaw::Truncated.at(3));
    assert_eq!(refusal(&with_header(3, 9)), Flaw::Truncated.at(2));
    let mut bytes = assemble(SMALLEST).bytes();
    bytes[32 + 5] = 60;
    assert_eq!(refusal(&bytes).to_string(), "instruction 1: unknown opcode 60");
}

#[test]
fn code_that_no_compiler_writes_is_refused_with_its_place() {
    let cases = [
        ("PUSH LEAVE 8", 0, Flaw::NoEntry),
        ("ENTER -8 PUSH LEAVE -8", 0, Flaw::FrameSize(-8)),
        ("ENTER 0x7fffffff PUSH LEAVE 0x7fffffff", 0, Flaw::FrameSize(i32::MAX)),
        ("ENTER 8 PUSH LEAVE 12", 2, Flaw::FrameMismatch { reserved: 8, released: 12 }),
        ("ENTER 8", 0, Flaw::RunsOffEnd),
        ("ENTER 8 PUSH POP ENTER 8 PUSH LEAVE 8", 2, Flaw::RunsOffEnd),
        ("ENTER 8 PUSH PUSH EQ 1", 3, Flaw::RunsOffEnd),
        ("ENTER 8 LEAVE 8", 1, Flaw::OperandUnderflow),
        ("ENTER 8 PUSH ADD LEAVE 8", 2, Flaw::OperandUnderflow),
        ("ENTER 8 PUSH PUSH LEAVE 8", 3, Flaw::OperandsLeft(1)),
        ("ENTER 8 PUSH PUSH PUSH EQ 1 LEAVE 8", 4, Flaw::OperandsLeft(1)),
        ("ENTER 8 PUSH PUSH JUMP", 3, Flaw::OperandsLeft(1)),
        ("ENTER 8 CONST 0 JUMP", 2, Flaw::BranchOutside(0)),
        ("ENTER 8 CONST -1 JUMP", 2, Flaw::BranchOutside(-1)),
        ("ENTER 8 PUSH PUSH NE 6 PUSH LEAVE 8", 3, Flaw::BranchOutside(6)),
        ("ENTER 8 CONST 4 JUMP ENTER 8 PUSH LEAVE 8", 2, Flaw::BranchOutside(4)),
        ("ENTER 8 CONST 4 JUMP PUSH LEAVE 8", 2, Flaw::BranchIntoExpression(4)),
        ("ENTER 8 CONST 1 CALL LEAVE 8", 2, Flaw::CallTarget(1)),
        ("ENTER 8 CONST 99 CALL LEAVE 8", 2, Flaw::CallTarget(99)),
        ("ENTER 8 PUSH PUSH BLOCK_COPY -4 PUSH LEAVE 8", 3, Flaw::CopyLength(-4)),
    ];
    for (source, number, flaw) in cases {
        assert_eq!(refusal(&assemble(source).bytes()), flaw.at(number), "{source}");
    }
}

#[test]
fn each_limit_is_enforced() {
    let refusal = |source: String| refusal(&assemble(&source).bytes());
    let deep = format!("ENTER 8 {}", "PUSH ".repeat(limits::OPERANDS + 1));
    assert_eq!(refusal(deep), Flaw::OperandOverflow.at(limits::OPERANDS + 1));
    let long = format!("ENTER 8 {} PUSH LEAVE 8", "IGNORE ".repeat(limits::FUNCTION_INSTRUCTIONS));
    assert_eq!(refusal(long), Flaw::FunctionTooLong(limits::FUNCTION_INSTRUCTIONS + 3).at(0));
    let many = format!("{SMALLEST} ").repeat(limits::FUNCTIONS + 1);
    assert_eq!(refusal(many), Flaw::TooManyFunctions.at(3 * limits::FUNCTIONS));
}

#[test]
fn the_worst_shapes_give_valid_modules_in_proportion_to_their_size() {
    let count = limits::FUNCTION_INSTRUCTIONS / 6 - 1;
    let each = |line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<String>();
    let shapes = [
        format!("PUSH {} POP", "NEGI ".repeat(6 * count)),
        "PUSH NEGI PUSH NEGI BLOCK_COPY 16 ".repeat(count),
        each(&|n| format!("l{n}: IGNORE ")) + &each(&|n| format!("PUSH PUSH EQ l{} ", count - 1 - n)),
        each(&|n| format!("l{n}: PUSH PUSH EQF l{} ", n * 7919 % count)),
        each(&|n| format!("l{n}: PUSH PUSH EQ l{} ", n.saturating_sub(1))),
        each(&|n| format!("l{n}: PUSH JUMP ")),
    ];
    let engine = Engine::default();
    for (index, shape) in shapes.iter().enumerate() {
        let mut assembly = assemble(&format!("ENTER 8 {shape} PUSH LEAVE 8"));
        assembly.data = (0..assembly.code.len() as i32).collect();
        let module = translate(&assembly.bytes(), None).unwrap();
        Module::validate(&engine, &module).unwrap();
        assert!(module.len() < 40 * assembly.code.len(), "shape {index} gives {} bytes", module.len());
    }
}
