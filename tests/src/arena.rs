//! A simulated match in a scratch home, with all that it has printed.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use harena_arena::Simulation;
pub use harena_arena::{Line, Player, STEP, Seat, Visitor};
use harena_dedicated::Host;
use harena_vm::Runtime;

use crate::home::{self, Home, Transcript};

/// Scripted players prove no paks, and give commands faster than people do. A scenario's own `+set`s win.
const LENIENT: &str = "+set sv_pure 0 +set sv_floodProtect 0";

/// A server and its players. It has all the methods of a [`Simulation`] too.
pub struct Arena {
    simulation: Simulation,
    /// Its home folder.
    pub home: Home,
    transcript: Transcript,
}

impl Arena {
    /// A server on `map`, with cheats.
    pub fn on_map(map: &str) -> Self {
        Self::start(Home::default(), &format!("+devmap {map}"))
    }

    /// A server that has run the command line `arguments`.
    pub fn start(home: Home, arguments: &str) -> Self {
        Self::start_on(home::runtime(), home, arguments)
    }

    /// Like [`Self::start`], on a runtime of one's own.
    pub fn start_on(runtime: Arc<Runtime>, home: Home, arguments: &str) -> Self {
        let (common, transcript) = home.start(&format!("{LENIENT} {arguments}"), true);
        Self { simulation: Simulation::new(Host::new(common, runtime, 1)), home, transcript }
    }

    /// Brings players into the match.
    pub fn join<const N: usize>(&mut self, names: [&str; N]) -> [Seat; N] {
        let seats = names
            .map(|name| self.connect(name).unwrap_or_else(|error| panic!("{error}\n{}", self.console())));
        self.run_for(500);
        seats
    }

    /// Runs until `condition` holds, and says whether it did within `milliseconds`.
    pub fn run_until(&mut self, milliseconds: i32, mut condition: impl FnMut(&Self) -> bool) -> bool {
        (0..milliseconds / STEP).any(|_| {
            self.step();
            condition(self)
        })
    }

    /// All that the server has printed.
    pub fn console(&self) -> String {
        self.transcript.text()
    }

    /// What the server has printed since the last call, which is then forgotten.
    pub fn take_console(&mut self) -> String {
        self.transcript.take()
    }
}

impl Deref for Arena {
    type Target = Simulation;

    fn deref(&self) -> &Simulation {
        &self.simulation
    }
}

impl DerefMut for Arena {
    fn deref_mut(&mut self) -> &mut Simulation {
        &mut self.simulation
    }
}
