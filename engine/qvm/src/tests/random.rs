//! Random programs agree with the evaluator, and damaged ones are refused or give a valid module.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use wasmtime::{Engine, Module};

use super::assembler::{Assembly, IMAGE, assemble};
use super::evaluator::Evaluator;
use super::machine::Machine;
use crate::{inspect, translate};

const FUNCTIONS: usize = 3;
const BLOCKS: usize = 12;

/// Starts every block: counts it at address 1024, and returns once enough have run.
const METER: &str = "CONST 1024 CONST 1024 LOAD4 CONST 1 ADD STORE4 CONST 1024 LOAD4 CONST 300 GTU @out";

type Text = BoxedStrategy<String>;

fn runner(cases: u32) -> TestRunner {
    let rng_seed = RngSeed::Fixed(3);
    TestRunner::new(Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    })
}

fn one_of(words: &'static str) -> impl Strategy<Value = &'static str> {
    select(words.split(' ').collect::<Vec<_>>())
}

fn constant() -> Text {
    let edges = one_of("0x7fffffff 0x80000000 0x7fc00000 0x7f800000 0x4f000000 0xcf000000 0x3f800000");
    let values = prop_oneof![
        (-2..40_i32).prop_map(|n| n.to_string()),
        any::<i32>().prop_map(|n| n.to_string()),
        edges.prop_map(String::from)
    ];
    values.prop_map(|value| format!("CONST {value}")).boxed()
}

/// Mostly a few places, so that loads see stores.
fn place() -> Text {
    prop_oneof![
        4 => (4..20).prop_map(|word| format!("LOCAL {}", 4 * word)),
        4 => (2000..2024).prop_map(|address| format!("CONST {address}")),
        1 => (-8..8, -2..3).prop_map(|(near, lap)| format!("CONST {}", 2008 + near + lap * IMAGE)),
        1 => (-70..140).prop_map(|offset| format!("STRAY 4 CONST {offset} ADD")),
    ]
    .boxed()
}

fn load(address: Text) -> Text {
    (address, one_of("LOAD1 LOAD2 LOAD4 LOAD4 LOAD4"))
        .prop_map(|(address, load)| format!("{address} {load}"))
        .boxed()
}

/// May be a NaN, whose bits are not defined, so it must be compared or converted.
fn float(integer: Text) -> Text {
    let operand = (integer, one_of("IGNORE CVIF CVIF NEGF")).prop_map(|(a, op)| format!("{a} {op}")).boxed();
    let result = (operand.clone(), operand.clone(), one_of("ADDF SUBF MULF DIVF"));
    prop_oneof![operand, result.prop_map(|(a, b, op)| format!("{a} {b} {op}"))].boxed()
}

/// `@next` is the following function or, in the last one, a syscall.
fn expression() -> Text {
    let leaf = prop_oneof![constant(), load(place()), Just("CONST 1024 LOAD4".to_owned())];
    let tree = leaf.prop_recursive(3, 12, 2, |inner| {
        let pair = |ops| (inner.clone(), inner.clone(), one_of(ops));
        let callee = one_of("@next -3").prop_map(|target| format!("CONST {target}"));
        prop_oneof![
            6 => pair("ADD SUB MULI MULU BAND BOR BXOR LSH RSHI RSHU").prop_map(|(a, b, op)| format!("{a} {b} {op}")),
            2 => pair("DIVI DIVU MODI MODU").prop_map(|(a, b, op)| format!("{a} {b} CONST 2 BOR {op}")),
            1 => pair("ADDF SUBF MULF").prop_map(|(a, b, op)| format!("{a} CVIF {b} CVIF {op}")),
            2 => (inner.clone(), one_of("SEX8 SEX16 NEGI BCOM NEGF CVIF")).prop_map(|(a, op)| format!("{a} {op}")),
            2 => float(inner.clone()).prop_map(|a| format!("{a} CVFI")),
            1 => load(inner.clone()),
            2 => (inner.clone(), callee, one_of("CALL BCOM/BCOM/CALL"))
                .prop_map(|(a, callee, call)| format!("{a} ARG 8 {callee} {}", call.replace('/', " "))),
            1 => (inner.clone(), place(), constant()).prop_map(|(a, place, b)| format!("{a} {place} {b} STORE4")),
        ]
    });
    tree.boxed()
}

fn statement() -> Text {
    let value = expression();
    let address = prop_oneof![5 => place(), 1 => value.clone()];
    let store = (address, value.clone(), one_of("STORE1 STORE2 STORE4 STORE4"));
    let risk = one_of("DIVI/POP MODU/POP CALL/POP/POP BLOCK_COPY/8");
    prop_oneof![
        120 => store.prop_map(|(address, value, store)| format!("{address} {value} {store}")),
        10 => value.clone().prop_map(|value| format!("{value} POP")),
        10 => (0..6, 2000..2024, 0..24).prop_map(|(to, from, n)| format!("STRAY {} CONST {from} BLOCK_COPY {n}", 4 * to + 8)),
        10 => (2000..2024, 2000..2024, 0..6).prop_map(|(to, from, n)| format!("CONST {to} CONST {from} BLOCK_COPY {}", 4 * n)),
        1 => (value.clone(), value, risk).prop_map(|(a, b, op)| format!("{a} {b} IGNORE {}", op.replace('/', " "))),
    ]
    .boxed()
}

/// Goes to any block at all, so most loops have several entries. `@table` lists every third block.
fn exit() -> Text {
    let value = expression();
    let integers = (value.clone(), value.clone(), one_of("EQ NE LTI LEI GTI GEI LTU LEU GTU GEU"));
    let floats = (float(value.clone()), float(value.clone()), one_of("EQF NEF LTF LEF GTF GEF"));
    let branch = |((a, b, op), target)| format!("{a} {b} {op} @{target}");
    prop_oneof![
        2 => Just(String::new()),
        4 => (integers, 0..BLOCKS).prop_map(branch),
        3 => (floats, 0..BLOCKS).prop_map(branch),
        4 => (2..6, 0..BLOCKS).prop_map(|(n, target)| format!("CONST 1024 LOAD4 CONST {n} MODU CONST 0 EQ @{target}")),
        1 => (0..BLOCKS).prop_map(|target| format!("CONST @{target} JUMP")),
        1 => value.prop_map(|index| format!("{index} CONST 3 BAND CONST 2 LSH CONST @table ADD LOAD4 JUMP")),
    ]
    .boxed()
}

fn function() -> Text {
    let block = (vec(statement(), 0..3), exit());
    let text = (vec(block, BLOCKS), expression()).prop_map(|(blocks, result)| {
        let blocks = blocks.iter().enumerate();
        let blocks: String = blocks
            .map(|(index, (body, exit))| format!("@{index}: {METER} {} {exit}\n", body.join(" ")))
            .collect();
        format!("@: ENTER 64\n{blocks} {result} LEAVE 64 @out: LOCAL 72 LOAD4 LEAVE 64\n")
    });
    text.boxed()
}

/// It keeps to its own frame and its one argument, as compiled C does, so its locals can be promoted.
fn tamed(function: &str) -> String {
    let words = function.replace("STRAY 4 CONST", "CONST 2100 CONST").replace("STRAY", "CONST");
    let words = words.replace("LOCAL 76", "LOCAL 60");
    // A word that is ever used in part stays in memory, so most narrow accesses are widened.
    ["LOAD1", "LOAD2", "STORE1", "STORE2"]
        .iter()
        .fold(words, |text, narrow| text.replacen(narrow, &narrow.replace(['1', '2'], "4"), 12))
}

/// It reaches anywhere in the stack, and takes the addresses of a local and a parameter.
fn wild(function: &str) -> String {
    function.replace("STRAY", "LOCAL").replace("ENTER 64", "ENTER 64 CONST 1900 LOCAL 16 LOCAL 72 SUB STORE4")
}

fn program() -> impl Strategy<Value = Assembly> {
    (vec(function(), FUNCTIONS), any::<bool>(), any::<bool>()).prop_map(|(functions, listed, is_tame)| {
        let (mut code, mut data) = (String::new(), String::new());
        for (index, function) in functions.iter().enumerate() {
            let next = if index + 1 == FUNCTIONS { "-8".to_owned() } else { format!("f{}_", index + 1) };
            let function = function.replace("@next", &next).replace("@table", &(16 * index).to_string());
            let function = if is_tame { tamed(&function) } else { wild(&function) };
            code += &function.replace('@', &format!("f{index}_"));
            data += &" @0 @3 @6 @9".replace('@', &format!("f{index}_"));
        }
        let assembly = assemble(&format!("{code} DATA {data}"));
        Assembly { jump_targets: listed.then(|| assembly.data.clone()), ..assembly }
    })
}

#[test]
fn random_programs_agree_with_the_evaluator() {
    let (returned, stopped) = (Cell::new(0), Cell::new(0));
    let verdict = runner(200).run(&(program(), vec(any::<i32>(), 13)), |(assembly, arguments)| {
        let mut evaluator = Evaluator::new(&assembly);
        let Some(expected) = evaluator.run(&arguments) else { return Err(TestCaseError::reject("endless")) };
        let mut machine = Machine::new(&assembly);
        prop_assert_eq!(machine.call(&arguments), expected);
        prop_assert_eq!(machine.syscalls(), evaluator.syscalls);
        prop_assert!(machine.memory().starts_with(&evaluator.memory), "memory differs");
        if expected.is_ok() { &returned } else { &stopped }.update(|count| count + 1);
        Ok(())
    });
    verdict.unwrap();
    assert!(returned.get() > 100 && stopped.get() > 10, "{returned:?} returned, {stopped:?} stopped");
}

#[test]
fn damaged_files_are_refused_or_become_valid_modules() {
    let engine = Engine::default();
    let (accepted, refused) = (Cell::new(0), Cell::new(0));
    let byte = prop_oneof![any::<u8>(), 0..60_u8, Just(0xff), Just(0x7f)];
    let damage = vec((any::<Index>(), prop::bool::weighted(0.2), byte), 1..4);
    let verdict = runner(60).run(&(program(), vec(damage, 50)), |(assembly, damages)| {
        let sound = assembly.bytes();
        for damage in damages {
            let mut bytes = sound.clone();
            for (place, in_header, byte) in damage {
                bytes[place.index(if in_header { 36 } else { sound.len() })] = byte;
            }
            let translated = translate(&bytes, None);
            prop_assert_eq!(translated.as_ref().err().cloned(), inspect(&bytes).err());
            if let Ok(module) = &translated {
                Module::validate(&engine, module).unwrap();
            }
            if translated.is_ok() { &accepted } else { &refused }.update(|count| count + 1);
        }
        Ok(())
    });
    verdict.unwrap();
    assert!(accepted.get() > 300 && refused.get() > 300, "{accepted:?} accepted, {refused:?} refused");
}

#[test]
fn translation_is_repeatable() {
    let verdict = runner(20).run(&program(), |assembly| {
        prop_assert!(
            translate(&assembly.bytes(), None).unwrap() == translate(&assembly.bytes(), None).unwrap()
        );
        Ok(())
    });
    verdict.unwrap();
}
