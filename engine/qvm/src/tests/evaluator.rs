//! What bytecode means, one instruction at a time. It shares no code with the translator.

use std::cmp::Ordering;

use wasmtime::Trap;

use super::assembler::{Assembly, IMAGE, words};
use super::machine::{Stop, Syscall, answer, read_syscall};
use crate::fault::Fault;

const MAX_STEPS: usize = 200_000;

pub struct Evaluator<'a> {
    assembly: &'a Assembly,
    pub memory: Vec<u8>,
    pub syscalls: Vec<Syscall>,
    operands: Vec<i32>,
    returns: Vec<usize>,
    frame: i32,
    next: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(assembly: &'a Assembly) -> Self {
        let mut memory = words(&assembly.data);
        memory.resize(IMAGE as usize + 64, 0);
        let (syscalls, operands, returns) = Default::default();
        Self { assembly, memory, syscalls, operands, returns, frame: IMAGE - 60, next: 0 }
    }

    /// Calls the first function, giving up if that takes too long.
    pub fn run(&mut self, arguments: &[i32]) -> Option<Result<i32, Stop>> {
        self.store(self.frame, 4, -1);
        for (index, &argument) in (0..).zip(arguments) {
            self.store(self.frame + 8 + 4 * index, 4, argument);
        }
        (0..MAX_STEPS).find_map(|_| self.step().transpose())
    }

    /// Gives the result once the first function has returned.
    fn step(&mut self) -> Result<Option<i32>, Stop> {
        let (mnemonic, operand) = self.assembly.code[self.next];
        self.next += 1;
        match mnemonic {
            "IGNORE" => {}
            "ENTER" => self.frame -= operand,
            "LEAVE" => {
                self.frame += operand;
                let Some(caller) = self.returns.pop() else { return Ok(self.operands.pop()) };
                self.next = caller;
            }
            "CONST" | "PUSH" => self.operands.push(operand),
            "LOCAL" => self.operands.push(self.frame.wrapping_add(operand)),
            _ => {
                let top = self.operands.pop().unwrap();
                self.consume(mnemonic, operand, top)?;
            }
        }
        Ok(None)
    }

    fn consume(&mut self, mnemonic: &str, operand: i32, top: i32) -> Result<(), Stop> {
        match mnemonic {
            "POP" => {}
            "CALL" => self.call(top)?,
            "JUMP" => self.jump(top)?,
            "ARG" => self.store(self.frame + operand, 4, top),
            "LOAD1" => self.load(top, 1),
            "LOAD2" => self.load(top, 2),
            "LOAD4" => self.load(top, 4),
            _ if let Some(result) = unary(mnemonic, top) => self.operands.push(result),
            _ => {
                let below = self.operands.pop().unwrap();
                match mnemonic {
                    "STORE1" => self.store(below, 1, top),
                    "STORE2" => self.store(below, 2, top),
                    "STORE4" => self.store(below, 4, top),
                    "BLOCK_COPY" => self.copy(below, top, operand)?,
                    _ => match compare(mnemonic, below, top) {
                        Some(true) => self.next = operand as usize,
                        Some(false) => {}
                        None => self.operands.push(binary(mnemonic, below, top)?),
                    },
                }
            }
        }
        Ok(())
    }

    fn call(&mut self, target: i32) -> Result<(), Stop> {
        if target < 0 {
            let syscall = read_syscall(&self.memory, -1 - target, self.frame + 8);
            self.syscalls.push(syscall);
            self.operands.push(answer(syscall));
        } else if let Some(("ENTER", _)) = self.assembly.code.get(target as usize) {
            self.returns.push(self.next);
            self.next = target as usize;
        } else {
            return Err(Stop::Fault(Fault::Call));
        }
        Ok(())
    }

    fn jump(&mut self, target: i32) -> Result<(), Stop> {
        let (code, here, there) = (&self.assembly.code, self.next - 1, target as usize);
        let listed = code[here - 1].0 == "CONST" || self.assembly.data.contains(&target);
        let leaves_function = || {
            let between = if there < here { &code[there..here] } else { &code[here..=there] };
            between.iter().any(|&(mnemonic, _)| mnemonic == "ENTER")
        };
        if !listed || leaves_function() {
            return Err(Stop::Fault(Fault::Jump));
        }
        self.next = there;
        Ok(())
    }

    fn load(&mut self, address: i32, width: usize) {
        let mut word = [0; 4];
        word[..width].copy_from_slice(&self.memory[address.rem_euclid(IMAGE) as usize..][..width]);
        self.operands.push(i32::from_le_bytes(word));
    }

    fn store(&mut self, address: i32, width: usize, value: i32) {
        self.memory[address.rem_euclid(IMAGE) as usize..][..width]
            .copy_from_slice(&value.to_le_bytes()[..width]);
    }

    fn copy(&mut self, to: i32, from: i32, length: i32) -> Result<(), Stop> {
        if ![to, from].iter().all(|start| (0..IMAGE - length).contains(start)) {
            return Err(Stop::Fault(Fault::BlockCopy));
        }
        self.memory.copy_within(from as usize..(from + length) as usize, to as usize);
        Ok(())
    }
}

fn float(bits: i32) -> f32 {
    f32::from_bits(bits as u32)
}

fn bits(float: f32) -> i32 {
    float.to_bits() as i32
}

fn unary(mnemonic: &str, a: i32) -> Option<i32> {
    Some(match mnemonic {
        "SEX8" => (a as i8).into(),
        "SEX16" => (a as i16).into(),
        "NEGI" => a.wrapping_neg(),
        "BCOM" => !a,
        "NEGF" => bits(-float(a)),
        "CVIF" => bits(a as f32),
        "CVFI" if float(a).is_nan() => i32::MIN,
        "CVFI" => i32::try_from(float(a) as i64).unwrap_or(i32::MIN),
        _ => return None,
    })
}

fn binary(mnemonic: &str, a: i32, b: i32) -> Result<i32, Stop> {
    Ok(match mnemonic {
        "DIVI" | "DIVU" | "MODI" | "MODU" if b == 0 => return Err(Stop::Trap(Trap::IntegerDivisionByZero)),
        "DIVI" => a.checked_div(b).ok_or(Stop::Trap(Trap::IntegerOverflow))?,
        "DIVU" => (a as u32 / b as u32) as i32,
        "MODI" => a.wrapping_rem(b),
        "MODU" => (a as u32 % b as u32) as i32,
        "ADD" => a.wrapping_add(b),
        "SUB" => a.wrapping_sub(b),
        "MULI" | "MULU" => a.wrapping_mul(b),
        "BAND" => a & b,
        "BOR" => a | b,
        "BXOR" => a ^ b,
        "LSH" => a << (b & 31),
        "RSHI" => a >> (b & 31),
        "RSHU" => (a as u32 >> (b & 31)) as i32,
        "ADDF" => bits(float(a) + float(b)),
        "SUBF" => bits(float(a) - float(b)),
        "MULF" => bits(float(a) * float(b)),
        "DIVF" => bits(float(a) / float(b)),
        _ => panic!("{mnemonic} is not evaluated"),
    })
}

/// Whether a branch is taken, if it is a branch.
fn compare(mnemonic: &str, a: i32, b: i32) -> Option<bool> {
    let (relation, kind) = mnemonic.split_at(2);
    let order = match kind {
        "" | "I" => Some(a.cmp(&b)),
        "U" => Some((a as u32).cmp(&(b as u32))),
        "F" => float(a).partial_cmp(&float(b)),
        _ => return None,
    };
    Some(match relation {
        "EQ" => order.is_none_or(Ordering::is_eq),
        "LT" => order.is_none_or(Ordering::is_lt),
        "LE" => order.is_none_or(Ordering::is_le),
        "NE" => order.is_some_and(Ordering::is_ne),
        "GT" => order.is_some_and(Ordering::is_gt),
        "GE" => order.is_some_and(Ordering::is_ge),
        _ => return None,
    })
}
