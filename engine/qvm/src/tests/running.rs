//! The behaviour that real mods rely on.

use wasmtime::Trap;

use super::assembler::{Assembly, IMAGE, assemble};
use super::evaluator::Evaluator;
use super::machine::{CALL_BACK, Machine, Stop};
use crate::describe_fault;
use crate::fault::Fault;

/// A module of one function, which returns what `body` leaves. `$0` and `$1` push its arguments.
fn function(body: &str) -> Machine {
    let body = body.replace("$0", "LOCAL 88 LOAD4").replace("$1", "LOCAL 92 LOAD4");
    Machine::new(&assemble(&format!("ENTER 80 {body} LEAVE 80")))
}

fn bits(float: f32) -> i32 {
    float.to_bits().cast_signed()
}

#[test]
fn entry_puts_thirteen_arguments_at_the_top_of_the_image() {
    assert_eq!(function("LOCAL 88").call(&[]), Ok(IMAGE - 52));
    let arguments: Vec<_> = (1..=13).collect();
    assert_eq!(function("LOCAL 136 LOAD4").call(&arguments), Ok(13));
}

#[test]
fn memory_starts_with_data_then_literals_then_zeros() {
    let assembly = assemble("ENTER 8 CONST 0 LOAD4 LEAVE 8 DATA 0x64636261");
    let mut machine = Machine::new(&Assembly { literals: b"efg".to_vec(), ..assembly });
    assert_eq!(&machine.memory()[..9], b"abcdefg\0\0");
    assert_eq!(machine.call(&[]), Ok(0x6463_6261), "address 0 is ordinary memory");
}

#[test]
fn stray_addresses_wrap() {
    let mut machine = function("$0 CONST 77 STORE4 $1 LOAD4");
    assert_eq!(machine.call(&[400 + IMAGE, 400 - 3 * IMAGE]), Ok(77));
    assert_eq!(function("CONST 0x40000010 CONST 5 STORE2 CONST 16 LOAD4").call(&[]), Ok(5));
    assert_eq!(function("LOCAL 140 CONST 6 STORE4 CONST 0 LOAD4").call(&[]), Ok(6));
    assert_eq!(function("LOCAL -131072 CONST 7 STORE4 LOCAL 0 LOAD4").call(&[]), Ok(7));
}

#[test]
fn words_may_be_unaligned_even_at_the_last_address() {
    let mut machine = function("$0 CONST 0x44332211 STORE4 $1 LOAD4");
    assert_eq!(machine.call(&[401, 400]), Ok(0x3322_1100));
    assert_eq!(machine.call(&[-1, IMAGE - 1]), Ok(0x4433_2211));
}

#[test]
fn floats_truncate_as_on_x86() {
    let mut machine = function("$0 CVFI");
    for (float, integer) in [(2.9, 2), (-2.9, -2), (2_147_483_520.0, 2_147_483_520)] {
        assert_eq!(machine.call(&[bits(float)]), Ok(integer));
    }
    for float in [2_147_483_648.0, -3e9, f32::INFINITY, f32::NEG_INFINITY, f32::NAN] {
        assert_eq!(machine.call(&[bits(float)]), Ok(i32::MIN), "{float}");
    }
}

#[test]
fn nan_takes_only_the_equal_and_less_branches() {
    for (branch, taken) in [("EQF", 1), ("LTF", 1), ("LEF", 1), ("NEF", 0), ("GTF", 0), ("GEF", 0)] {
        let mut machine = function(&format!("$0 $1 {branch} yes CONST 0 LEAVE 80 yes: CONST 1"));
        for pair in [[f32::NAN, 1.0], [1.0, f32::NAN], [f32::NAN; 2]] {
            assert_eq!(machine.call(&pair.map(bits)), Ok(taken), "{branch} {pair:?}");
        }
    }
}

#[test]
fn shift_counts_are_taken_modulo_32() {
    assert_eq!(function("$0 $1 LSH").call(&[3, 33]), Ok(6));
    assert_eq!(function("$0 $1 RSHI").call(&[i32::MIN, -1]), Ok(-1));
    assert_eq!(function("$0 $1 RSHU").call(&[-1, 63]), Ok(1));
}

#[test]
fn impossible_divisions_fault_even_if_unused() {
    for operator in ["DIVI", "DIVU", "MODI", "MODU"] {
        let mut machine = function(&format!("$0 $1 {operator} POP PUSH"));
        assert_eq!(machine.call(&[1, 0]), Err(Stop::Trap(Trap::IntegerDivisionByZero)));
    }
    assert_eq!(function("$0 $1 DIVI").call(&[i32::MIN, -1]), Err(Stop::Trap(Trap::IntegerOverflow)));
    assert_eq!(function("$0 $1 MODI").call(&[i32::MIN, -1]), Ok(0));
}

#[test]
fn padding_and_breakpoints_do_nothing() {
    assert_eq!(function("UNDEF CONST 4 IGNORE BREAK").call(&[]), Ok(4));
}

#[test]
fn operands_keep_their_values_across_calls_and_stores() {
    let source =
        "ENTER 8 CONST 0 LOAD4 CONST change CALL CONST 0 LOAD4 CONST 0 CONST 0 STORE4 ADD ADD LEAVE 8
        change: ENTER 8 CONST 0 CONST 100 STORE4 CONST 20 LEAVE 8 DATA 3";
    assert_eq!(Machine::new(&assemble(source)).call(&[]), Ok(123));
}

#[test]
fn long_and_deep_expressions_keep_their_order() {
    assert_eq!(function(&format!("$0 {}", "$1 SUB ".repeat(200))).call(&[1000, 3]), Ok(400));
    let deep = format!("{} $0 {}", "$1 ".repeat(201), "SUB ".repeat(201));
    assert_eq!(function(&deep).call(&[1000, 3]), Ok(-997));
}

#[test]
fn frames_are_not_cleared() {
    let source = "ENTER 8 CONST write CALL POP CONST read CALL LEAVE 8
        write: ENTER 16 LOCAL 12 CONST 42 STORE4 PUSH LEAVE 16
        read: ENTER 24 LOCAL 20 LOAD4 LEAVE 24";
    assert_eq!(Machine::new(&assemble(source)).call(&[]), Ok(42));
}

#[test]
fn a_syscall_has_up_to_fifteen_arguments() {
    let arguments: String = (0..15).map(|n| format!("CONST {} ARG {} ", n + 1, 8 + 4 * n)).collect();
    let mut machine = function(&format!("{arguments} CONST -10000 CALL"));
    assert_eq!(machine.call(&[]), Ok(9_999_001));
    assert_eq!(machine.syscalls(), [(9999, std::array::from_fn(|n| n as i32 + 1))]);
}

#[test]
fn short_fills_and_copies_need_the_host_only_when_they_leave_the_image() {
    for length in [0, 3, 12, 128, 132, 4096] {
        let call = |number: i32| {
            function(&format!("$0 ARG 8 $1 ARG 12 CONST {length} ARG 16 CONST {} CALL", !number))
        };
        let (mut fill, mut copy) = (call(100), call(101));

        assert_eq!(fill.call(&[401, 0x7A5]), Ok(0));
        assert_eq!(fill.memory()[400..402 + length], [&[0][..], &vec![0xA5; length], &[0]].concat());
        let from = IMAGE - length as i32 - 1;
        assert_eq!(copy.call(&[401, from]), Ok(0));
        let memory = copy.memory();
        assert_eq!(memory[401..401 + length], memory[from as usize..][..length]);
        assert_eq!((fill.syscalls(), copy.syscalls()), (&[][..], &[][..]));

        for stray in [-1, IMAGE - length as i32] {
            fill.call(&[stray, 0]).unwrap();
            copy.call(&[stray, 0]).unwrap();
            copy.call(&[0, stray]).unwrap();
        }
        assert_eq!([fill.syscalls().len(), copy.syscalls().len()], [2, 4]);
    }
}

#[test]
fn locals_keep_what_a_pointer_or_an_earlier_call_has_put_there() {
    let through = |slot: i32, first: i32| {
        function(&format!(
            "LOCAL {slot} CONST 1 STORE4 LOCAL {first} $0 ADD CONST 7 STORE4 LOCAL {slot} LOAD4"
        ))
    };
    for (slot, first) in [(24, 16), (16, 24), (76, 80), (96, 92)] {
        assert_eq!(through(slot, first).call(&[slot - first]), Ok(7));
    }

    let mut forgetful = function("$0 CONST 0 EQ read LOCAL 16 $0 STORE4 read: LOCAL 16 LOAD4");
    assert_eq!([5, 0].map(|word| forgetful.call(&[word])), [Ok(5), Ok(5)]);
}

#[test]
fn square_roots_are_exact_without_the_host() {
    let mut machine = function("$0 ARG 8 CONST -107 CALL");
    for square in [0.0, 2.0, 1e-40, 12345.678, f32::INFINITY] {
        assert_eq!(machine.call(&[bits(square)]), Ok(bits(f64::from(square).sqrt() as f32)));
    }
    assert!(f32::from_bits(machine.call(&[bits(-1.0)]).unwrap().cast_unsigned()).is_nan());
    assert!(machine.syscalls().is_empty());
}

#[test]
fn pointers_reach_functions_and_syscalls_and_nothing_else() {
    let callees: String = (0..20).map(|n| format!("ENTER 8 CONST {n} LEAVE 8 ")).collect();
    let assembly = assemble(&format!("ENTER 16 CONST 5 ARG 8 LOCAL 24 LOAD4 CALL LEAVE 16 {callees}"));
    let mut machine = Machine::new(&assembly);
    for n in 0..20 {
        assert_eq!(machine.call(&[7 + 3 * n]), Ok(n));
    }
    assert_eq!(machine.call(&[-1]), Ok(5));
    assert_eq!(machine.call(&[-8]), Ok(7005));
    for target in [1, 8, 67, i32::MAX] {
        assert_eq!(Machine::new(&assembly).call(&[target]), Err(Stop::Fault(Fault::Call)));
    }
}

#[test]
fn a_call_back_runs_below_the_waiting_frame_and_gives_the_stack_back() {
    // Command 0 returns its frame's address. Others call back, one less, and then once more with 0.
    let call_back = format!("ARG 8 CONST {} CALL", !CALL_BACK);
    let mut machine = function(&format!(
        "$0 CONST 0 NE deeper LOCAL 0 LEAVE 80
        deeper: LOCAL 40 $0 STORE4 $0 CONST 1 SUB {call_back} POP CONST 0 {call_back} LOCAL 40 LOAD4 ADD"
    ));
    let outermost = IMAGE - 60 - 80;
    assert_eq!(machine.call(&[3]), Ok(outermost - 8 - 60 - 80 + 3));
    assert_eq!(machine.call(&[0]), Ok(outermost));
}

#[test]
fn computed_jumps_reach_listed_statements_of_their_own_function_only() {
    let source = "ENTER 8 LOCAL 16 LOAD4 JUMP
        a: CONST 10 inside: LEAVE 8 b: CONST 20 LEAVE 8 CONST 30 LEAVE 8
        ENTER 8 other: PUSH LEAVE 8 DATA a b inside other 0 -1 99999";
    let derived = assemble(source);
    let listed = Assembly { jump_targets: Some(derived.data.clone()), data: vec![8], ..derived.clone() };
    for assembly in [derived, listed] {
        for target in -1..14 {
            let expected = match target {
                4 => Ok(10),
                6 => Ok(20),
                _ => Err(Stop::Fault(Fault::Jump)),
            };
            assert_eq!(Machine::new(&assembly).call(&[target]), expected, "{target}");
        }
    }
}

#[test]
fn a_loop_may_have_two_entries() {
    let mut machine = function(
        "$1 CONST 0 NE second
        first: LOCAL 88 $0 CONST 2 MULI STORE4
        second: LOCAL 88 $0 CONST 1 ADD STORE4 $0 CONST 20 LTI first $0",
    );
    assert_eq!(machine.call(&[1, 0]), Ok(31));
    assert_eq!(machine.call(&[1, 1]), Ok(23));
}

#[test]
fn loops_may_nest_deeper_than_they_are_recovered() {
    let heads: String =
        (0..30).map(|n| format!("l{n}: CONST 0 CONST 0 LOAD4 CONST {n} ADD STORE4 ")).collect();
    let count = "CONST 4 CONST 4 LOAD4 CONST 1 ADD STORE4 CONST 4 LOAD4";
    let tails: String =
        (0..30).rev().map(|n| format!("{count} CONST 0x9e3779b1 MULU CONST 0x10000000 LTU l{n} ")).collect();
    let limit = "CONST 4 LOAD4 CONST 500 GTI done";
    let assembly = assemble(&format!("ENTER 8 {heads} {limit} {tails} done: CONST 0 LOAD4 LEAVE 8"));
    let expected = Evaluator::new(&assembly).run(&[]).unwrap();
    assert!(expected.unwrap() > (0..30).sum(), "no loop was taken");
    assert_eq!(Machine::new(&assembly).call(&[]), expected);
}

#[test]
fn block_copies_are_checked_and_never_wrap() {
    for length in [12, 13, 400] {
        let copy = |to, from| function(&format!("$0 $1 BLOCK_COPY {length} CONST 1")).call(&[to, from]);
        assert_eq!(copy(0, IMAGE - length - 1), Ok(1));
        for stray in [IMAGE - length, IMAGE + 16, -4] {
            assert_eq!(copy(stray, 0), Err(Stop::Fault(Fault::BlockCopy)));
            assert_eq!(copy(0, stray), Err(Stop::Fault(Fault::BlockCopy)));
        }
    }
    for fixed in
        ["LOCAL 132 PUSH BLOCK_COPY 12", "CONST -4 PUSH BLOCK_COPY 4", "PUSH PUSH BLOCK_COPY 0x7fffffff"]
    {
        assert_eq!(function(&format!("{fixed} PUSH")).call(&[]), Err(Stop::Fault(Fault::BlockCopy)));
    }
}

#[test]
fn the_stack_may_use_the_rounding_slack_but_never_the_data() {
    let with_frame = |frame: i32, zeroed| {
        let assembly = assemble(&format!("ENTER {frame} LOCAL 0 LEAVE {frame}"));
        Machine::new(&Assembly { zeroed, ..assembly }).call(&[])
    };
    assert_eq!(with_frame((112 << 10) - 60, 80 << 10), Ok(16 << 10));
    assert_eq!(with_frame((112 << 10) - 56, 80 << 10), Err(Stop::Fault(Fault::StackOverflow)));
    assert_eq!(with_frame(100 << 20, 80 << 10), Err(Stop::Fault(Fault::StackOverflow)));
    assert!(with_frame(95 << 10, 128 << 10).is_ok(), "an exact fit is given slack too");
}

#[test]
fn endless_recursion_stops() {
    let recurse =
        |frame| Machine::new(&assemble(&format!("ENTER {frame} CONST 0 CALL LEAVE {frame}"))).call(&[]);
    assert_eq!(recurse(256), Err(Stop::Fault(Fault::StackOverflow)));
    assert_eq!(recurse(0), Err(Stop::Trap(Trap::StackOverflow)));
}

#[test]
fn faults_name_their_functions() {
    let assembly = assemble(
        "ENTER 8 CONST b CALL LEAVE 8 b: ENTER 8 CONST c IGNORE CALL LEAVE 8 IGNORE PUSH LEAVE 8
        c: ENTER 8 PUSH PUSH DIVI LEAVE 8",
    );
    let backtrace = |symbols| {
        let mut machine = Machine::with_symbols(&assembly, symbols);
        machine.call(&[]).unwrap_err();
        machine.backtrace[..3].join(", ")
    };
    let unnamed = "function at instruction 12, function at instruction 4, function at instruction 0";
    assert_eq!(backtrace(None), unnamed);
    let map = "\u{feff}0        0 vmMain\r\n0 ffffffff trap_Print\njunk\n\n0 zz what\n1 4 a_variable\n\
        0 4 \u{1b}[2J\n0 4 _stackEnd\n0 5 inside\r0        C Divide";
    assert_eq!(backtrace(Some(map)), "Divide, function at instruction 4, vmMain");
}

#[test]
fn each_fault_has_its_own_description() {
    let faults = [
        (Fault::Jump, "jump"),
        (Fault::Call, "call"),
        (Fault::StackOverflow, "stack"),
        (Fault::BlockCopy, "copy"),
    ];
    for (fault, word) in faults {
        assert!(describe_fault(fault as i32).unwrap().contains(word));
    }
    assert_eq!(describe_fault(0), None);
}
