//! A tiny game in Quake III's bytecode, which is the same on any machine.

const ENTER: u8 = 3;
const LEAVE: u8 = 4;
const CALL: u8 = 5;
const POP: u8 = 7;
const CONST: u8 = 8;
const LOAD4: u8 = 29;
const STORE4: u8 = 32;
const ARG: u8 = 33;
const ADD: u8 = 38;

/// Each call counts itself, prints the map's name, and has the engine's library fill memory and take roots.
pub fn game() -> Vec<u8> {
    const NAME: i32 = 16;
    const COUNT: i32 = 0x100;
    const BUFFER: i32 = 0x200;
    let with = |opcode, operand: i32| [&[opcode][..], &operand.to_le_bytes()].concat();
    let trap = |number: i32, arguments: &[i32]| {
        let passed = arguments.iter().zip((8..).step_by(4)).map(|(&it, at)| [with(CONST, it), vec![ARG, at]]);
        passed.flatten().chain([with(CONST, -1 - number), vec![CALL]]).collect::<Vec<_>>()
    };
    let kept = |address, trap| [vec![with(CONST, address)], trap, vec![vec![STORE4]]].concat();
    let done = |trap| [trap, vec![vec![POP]]].concat();
    let two = 2f32.to_bits().cast_signed();

    let instructions = [
        vec![with(ENTER, 32)],
        kept(COUNT, vec![with(CONST, COUNT), vec![LOAD4], with(CONST, 1), vec![ADD]]),
        // trap_Cvar_VariableStringBuffer, trap_Printf and trap_Milliseconds.
        done(trap(7, &[NAME, BUFFER, 32])),
        done(trap(0, &[BUFFER])),
        kept(COUNT + 4, trap(2, &[])),
        // memset, memcpy, sin and sqrt.
        done(trap(100, &[BUFFER + 32, 7, 16])),
        done(trap(101, &[BUFFER + 64, BUFFER, 16])),
        kept(COUNT + 8, trap(103, &[two])),
        kept(COUNT + 12, trap(106, &[two])),
        vec![with(CONST, 0), with(LEAVE, 32)],
    ]
    .concat();
    let mut code = instructions.concat();
    code.resize(code.len().next_multiple_of(4), 0);
    let data = [&[0; NAME as usize][..], b"mapname\0"].concat();
    let header = [0x1272_1444, instructions.len(), 32, code.len(), 32 + code.len(), data.len(), 0, 0x11000];
    [header.map(|word| (word as u32).to_le_bytes()).concat(), code, data].concat()
}
