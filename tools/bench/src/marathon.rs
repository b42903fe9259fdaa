//! A server full of bots, for a long time. Its memory must stop growing.

use harena_dedicated::process;
use harena_tests::arena::Arena;
use harena_tests::home::Home;

use crate::{ENDLESS, add_bots, time};

/// A large map, whose routing tables take a while to fill.
const MAP: &str = "oasago2";
const BOTS: usize = 63;
/// The run is measured this often.
const STRETCHES: i32 = 6;
/// How much the memory may grow in the second half of the run.
const TOLERANCE: f64 = 1.02;

/// Plays for so many simulated minutes, and says whether the memory was flat.
pub fn run(minutes: u16) -> bool {
    let mut arena = Arena::start(Home::default(), &format!("{ENDLESS} +map {MAP}"));
    arena.operate(&add_bots(BOTS));
    let stretch = i32::from(minutes) * (60_000 / STRETCHES);
    let sizes = Vec::from_iter((1..=STRETCHES).map(|number| {
        let took = time(|| arena.run_for(stretch));
        let console = arena.take_console();
        assert!(arena.host.server.is_running(), "{console}");
        let (kills, size) = (
            console.matches("Kill: ").count(),
            process::status("self", "VmRSS").expect("Linux's /proc") as f64 / 1024.0,
        );
        let minute = i32::from(minutes) * number / STRETCHES;
        println!("Minute {minute:>3}: {size:.1} MiB, {kills} kills, {took:.1?}");
        size
    }));
    sizes[sizes.len() - 1] <= sizes[sizes.len() / 2 - 1] * TOLERANCE
}
