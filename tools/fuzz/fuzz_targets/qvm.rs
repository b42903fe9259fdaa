//! The QVM translator and `.map` files: whatever is accepted becomes valid WebAssembly.
//!
//! Few random changes leave a QVM valid, so an input may also be a plan for one that must be.

#![no_main]

use harena_formats::text;
use harena_fuzz::{Input, seeds};
use wasmparser::{KnownCustom, Name, Parser, Payload, Validator, WasmFeatures};

libfuzzer_sys::fuzz_target!(init: seeds::plant(first_inputs), |bytes: &[u8]| {
    let mut input = Input::new(bytes);
    let (is_plan, symbols) = (input.flag(), text::decode_file(input.counted()));
    if is_plan {
        check(&build(&mut input), &symbols).expect("a well-formed program is accepted");
    } else {
        let _ = check(input.rest(), &symbols);
    }
});

fn first_inputs() -> Vec<Vec<u8>> {
    let symbols = seeds::counted(b"0        0 vmMain\r\n1 4 data\n0 1f _stackEnd\n0 a helper\n");
    let pair = |seed| {
        let plan = seeds::noise(seed, 16 * seed as usize);
        let file = build(&mut Input::new(&plan));
        [[&[0], &*symbols, &file].concat(), [&[1], &*symbols, &plan].concat()]
    };
    (1..32).flat_map(pair).collect()
}

fn check(qvm: &[u8], symbols: &str) -> Result<(), harena_qvm::QvmError> {
    let translated = harena_qvm::translate(qvm, Some(symbols));
    assert_eq!(harena_qvm::inspect(qvm).err(), translated.clone().err());
    let module = translated?;
    assert!(harena_qvm::translate(qvm, Some(symbols))? == module, "translation is a pure function");
    assert!(module.len() < 1024 + 128 * qvm.len(), "the module is in proportion to the QVM");

    let features = WasmFeatures::WASM2 | WasmFeatures::TAIL_CALL;
    Validator::new_with_features(features).validate_all(&module).expect("the module is valid");
    for payload in Parser::new(0).parse_all(&module) {
        if let Payload::CustomSection(section) = payload.unwrap()
            && let KnownCustom::Name(mut names) = section.as_known()
            && let Some(Ok(Name::Function(names))) = names.next()
        {
            let is_printable = |name: &str| name.bytes().all(|byte| (b' '..=b'~').contains(&byte));
            assert!(names.into_iter().all(|naming| is_printable(naming.unwrap().name)));
        }
    }
    Ok(())
}

const ENTER: u8 = 3;
const LEAVE: u8 = 4;
const CALL: u8 = 5;
const PUSH: u8 = 6;
const POP: u8 = 7;
const CONST: u8 = 8;
const JUMP: u8 = 10;
const ARG: u8 = 33;
const BLOCK_COPY: u8 = 34;
const OPCODES: u8 = 60;

/// How many operands an instruction takes and leaves, and how many bytes follow its opcode.
fn shape(opcode: u8) -> (usize, usize, usize) {
    match opcode {
        0..=2 => (0, 0, 0),
        ENTER => (0, 0, 4),
        LEAVE => (1, 0, 4),
        PUSH => (0, 1, 0),
        POP | JUMP => (1, 0, 0),
        CONST | 9 => (0, 1, 4),
        11..=26 | BLOCK_COPY => (2, 0, 4),
        CALL | 27..=29 | 35..=37 | 49 | 53 | 58 | 59 => (1, 1, 0),
        30..=32 => (2, 0, 0),
        ARG => (1, 0, 1),
        _ => (2, 1, 0),
    }
}

/// Code that is kept valid as it grows.
#[derive(Default)]
struct Code {
    ops: Vec<(u8, i32)>,
    depth: usize,
    frame: i32,
    functions: Vec<i32>,
    /// In the current function: the instructions that may be branched to, and those that name one.
    landings: Vec<i32>,
    branches: Vec<usize>,
}

impl Code {
    fn push(&mut self, opcode: u8, operand: i32) {
        let (taken, left, _) = shape(opcode);
        if self.depth == 0 && opcode != ENTER {
            self.landings.push(self.ops.len() as i32);
        }
        self.depth = self.depth - taken + left;
        self.ops.push((opcode, operand));
    }

    fn start_function(&mut self, frame: i32) {
        self.frame = frame;
        self.functions.push(self.ops.len() as i32);
        self.push(ENTER, frame);
    }

    fn finish_function(&mut self) {
        self.set_depth(1);
        self.push(LEAVE, self.frame);
        for branch in self.branches.drain(..) {
            let target = &mut self.ops[branch].1;
            *target = self.landings[*target as usize % self.landings.len()];
        }
        self.landings.clear();
    }

    fn set_depth(&mut self, depth: usize) {
        while self.depth != depth {
            self.push(if self.depth < depth { PUSH } else { POP }, 0);
        }
    }

    fn add(&mut self, opcode: u8, input: &mut Input) {
        let (taken, _, operand_bytes) = shape(opcode);
        let ends_block = matches!(opcode, LEAVE | JUMP | 11..=26);
        self.set_depth(if ends_block { taken } else { self.depth.clamp(taken, 254) });
        let constant = self.ops.len().checked_sub(1).filter(|&last| self.ops[last].0 == CONST);
        match (opcode, constant) {
            (ENTER, _) => {
                self.finish_function();
                self.start_function(input.word() & 0x7FF_FFFF);
            }
            (LEAVE, _) => self.push(LEAVE, self.frame),
            (CALL, Some(constant)) if self.ops[constant].1 >= 0 => {
                self.ops[constant].1 = input.pick(&self.functions);
                self.push(CALL, 0);
            }
            (JUMP, Some(constant)) => {
                self.ops[constant].1 = input.byte().into();
                self.branches.push(constant);
                self.push(JUMP, 0);
            }
            (11..=26, _) => {
                self.branches.push(self.ops.len());
                self.push(opcode, input.byte().into());
            }
            (BLOCK_COPY, _) => self.push(opcode, input.word() & i32::MAX),
            _ => self.push(opcode, if operand_bytes > 0 { input.word() } else { 0 }),
        }
    }
}

/// The QVM that a plan describes. Its data are the targets of its computed jumps.
fn build(input: &mut Input) -> Vec<u8> {
    let (zeroed, targets) = (input.word() & 0x3FF_FFFF, input.byte() % 32);
    let data = seeds::words(&Vec::from_iter(input.take(targets.into()).iter().map(|&target| target.into())));
    let mut code = Code::default();
    code.start_function(8);
    while !input.is_empty() {
        code.add(input.byte() % OPCODES, input);
    }
    code.finish_function();

    let mut bytes = Vec::new();
    for &(opcode, operand) in &code.ops {
        bytes.push(opcode);
        bytes.extend(&operand.to_le_bytes()[..shape(opcode).2]);
    }
    let [count, length, data_length] = [code.ops.len(), bytes.len(), data.len()].map(|size| size as i32);
    let header = seeds::words(&[0x1272_1444, count, 32, length, 32 + length, data_length, 0, zeroed]);
    [header, bytes, data].concat()
}
