//! What every puppet does on command. `c-puppet/puppet.c` has the same verbs.
//!
//! In a word, `%1B` stands for a byte, `{300}` for that many letters, and `#` for the round of a `repeat`.
//! Each command prints one line that starts with `answer`.

use std::hint::black_box;

pub use harena_sdk::bindings::game::harena::engine::{commands, cvars, files, system};

use crate::dice::Dice;

/// Repeats a statement 1,024 times, with no loop at whose head the engine could interrupt.
macro_rules! unrolled {
    ($body:expr) => { unrolled!($body; a a a a a a a a a a) };
    ($body:expr;) => { $body };
    ($body:expr; $first:ident $($rest:ident)*) => {{ unrolled!($body; $($rest)*); unrolled!($body; $($rest)*) }};
}

/// Obeys `words` if they start with this world's command.
pub fn console_command(words: &[String]) -> bool {
    let is_ours = words.first().is_some_and(|name| *name == format!("{}_do", crate::WORLD));
    if is_ours {
        answer(&words[1..]);
    }
    is_ours
}

/// Obeys the words in the cvar for a `moment`: `init`, `frame` or `shutdown`.
pub fn at(moment: &str) {
    std::panic::set_hook(Box::new(|panic| system::fail(&panic.to_string())));
    let line = cvars::get(&format!("{}_at_{moment}", crate::WORLD)).unwrap_or_default();
    if !line.is_empty() {
        answer(&Vec::from_iter(line.split(' ').map(str::to_owned)));
    }
}

/// `yes`, or `no` and the error.
pub fn verdict<T>(outcome: Result<T, impl std::fmt::Debug>) -> String {
    outcome.map_or_else(|error| format!("no {error:.200?}").chars().take(400).collect(), |_| "yes".to_owned())
}

fn answer(words: &[String]) {
    let answer = match words {
        [verb, count, rest @ ..] if verb == "repeat" => {
            let rounds = 0..count.parse().expect("a count");
            rounds.filter(|&round| obey(rest, round) == "yes").count().to_string()
        }
        _ => obey(words, 0),
    };
    system::print(&format!("answer {answer}\n"));
}

fn obey(words: &[String], round: u32) -> String {
    let [verb, first, second, third] =
        [0, 1, 2, 3].map(|at| expand(words.get(at).map_or("", String::as_str), round));
    match verb.as_str() {
        "get" => cvars::get(&first).unwrap_or_default(),
        "set" => verdict(cvars::set(&first, &second)),
        "register" => {
            let flags = cvars::CvarFlags::from_bits_retain(third.parse::<i32>().unwrap_or(0) as u8);
            verdict(cvars::register(&first, &second, flags & cvars::CvarFlags::all(), ""))
        }
        "reset" => verdict(commands::run(&format!("reset {first}"))),
        "run" | "now" => verdict(commands::run(&first)),
        "add" => verdict(commands::register(&first, "")),
        "read" => verdict(files::read(&first)),
        "write" => verdict(files::write(&first, second.as_bytes())),
        "append" => verdict(files::append(&first, second.as_bytes())),
        "print" => {
            system::print(&first);
            "yes".to_owned()
        }
        "wild" => {
            let dice = &mut Dice::new(second.parse().expect("a seed"));
            let is_known = crate::wild::call(&first, dice) || crate::call(&first, dice);
            if is_known { "returned" } else { "unknown" }.to_owned()
        }
        _ => crate::obey(&verb, &first).unwrap_or_else(|| misbehave(&verb)),
    }
}

fn misbehave(misdeed: &str) -> String {
    match misdeed {
        "crash" => panic!("a planted panic"),
        "spin" => while black_box(true) {},
        "chatter" => while black_box(system::milliseconds()) >= 0 {},
        "rummage" => while files::read("maps/oa_dm1.bsp").is_ok() {},
        "hoard" => loop {
            black_box(Vec::<u8>::with_capacity(1 << 20).leak());
        },
        "recurse" => return descend(0).to_string(),
        "march" => march(),
        "scrub" => scrub(),
        "stray" => stray(),
        _ => return "unknown".to_owned(),
    }
    "survived".to_owned()
}

fn descend(depth: u64) -> u64 {
    if black_box(true) {
        black_box(descend as fn(u64) -> u64)(depth + 1) ^ depth.rotate_left(3)
    } else {
        depth
    }
}

// The generated wrappers are functions, and the engine can interrupt at the start of any.
#[allow(unsafe_code, reason = "bare imports")]
#[link(wasm_import_module = "harena:engine/cvars@0.1.0")]
unsafe extern "C" {
    #[link_name = "get"]
    fn bare_get(name: *const u8, length: usize, answer: *mut u8);
}

#[allow(unsafe_code, reason = "bare imports")]
#[link(wasm_import_module = "harena:engine/system@0.1.0")]
unsafe extern "C" {
    #[link_name = "print"]
    fn bare_print(text: *const u8, length: usize);
}

const THE_END: &str = "reached the end\n";

/// Slow syscalls in a straight line.
#[allow(unsafe_code, reason = "bare imports")]
fn march() {
    let (name, mut answer) = ("\u{20ac}".repeat(4 << 20), [0u32; 3]);
    let (name, length, answer) = (name.as_ptr(), name.len(), answer.as_mut_ptr().cast());
    // SAFETY: both strings are whole, and an optional string takes three words.
    unsafe {
        unrolled!(bare_get(name, length, answer));
        bare_print(THE_END.as_ptr(), THE_END.len());
    }
}

/// Slow instructions in a straight line.
#[allow(unsafe_code, reason = "bare imports")]
fn scrub() {
    let memory = vec![0u8; 40 << 20].leak();
    unrolled!(black_box(&mut *memory).fill(1));
    // SAFETY: the string is whole.
    unsafe { bare_print(THE_END.as_ptr(), THE_END.len()) };
}

/// Prints a string that runs off the end of the address space.
#[allow(unsafe_code, reason = "bare imports")]
fn stray() {
    // SAFETY: the engine reads it, and not this module.
    unsafe { bare_print(std::ptr::without_provenance(usize::MAX - 7), 16) };
}

fn expand(word: &str, round: u32) -> String {
    let (mut text, mut rest) = (String::new(), word);
    while let Some(at) = rest.find(['%', '{', '#']) {
        text += &rest[..at];
        let (mark, after) = rest[at..].split_at(1);
        let (piece, used) = match mark {
            "%" => (char::from(u8::from_str_radix(&after[..2], 16).expect("a byte")).to_string(), 2),
            "{" => {
                let (count, _) = after.split_once('}').expect("a closing brace");
                ("x".repeat(count.parse().expect("a count")), count.len() + 1)
            }
            _ => (round.to_string(), 0),
        };
        text += &piece;
        rest = &after[used..];
    }
    text + rest
}
