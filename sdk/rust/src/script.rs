//! Level scripts: sequences that act, wait for time or events, and act again, side by side with the game.
//!
//! A [`Book`] holds the code of the scripts, and is written anew whenever the module starts. A [`Scheduler`]
//! holds how far each has come. That is plain data, so it is saved with the rest of the game. A [`Host`]
//! joins the two.
//!
//! ```
//! use harena_sdk::script::{Book, Host, Scheduler, event};
//!
//! #[derive(Default)]
//! struct Vault {
//!     scripts: Scheduler,
//!     open: bool,
//!     guards: u32,
//! }
//!
//! impl Host for Vault {
//!     type Game<'a> = Self;
//!
//!     fn scheduler<'g>(vault: &'g mut Self::Game<'_>) -> &'g mut Scheduler {
//!         &mut vault.scripts
//!     }
//! }
//!
//! let mut book = Book::<Vault>::default();
//! book.add("heist", |script| {
//!     script.wait(event("red key").and(event("blue key")));
//!     script.run(|vault| vault.open = true);
//!     script.wait_at_most(10_000, event("escaped"), |script| script.start("alarm"));
//! });
//! book.add("alarm", |script| {
//!     script.repeat(|script| {
//!         script.run(|vault| vault.guards += 1);
//!         script.sleep(2000);
//!     });
//! });
//!
//! let mut vault = Vault::default();
//! vault.scripts.start("heist");
//! book.run(&mut vault, 50); // once in each frame, with the milliseconds since the last
//!
//! vault.scripts.signal("blue key");
//! vault.scripts.signal("red key");
//! book.run(&mut vault, 50);
//! assert!(vault.open);
//!
//! book.run(&mut vault, 10_000);
//! assert_eq!(vault.guards, 1);
//! ```
//!
//! The closure given to [`Book::add`] runs once, and only lists the steps. So a Rust `for` in it writes its
//! steps out several times, and a choice that depends on the game is a step too: [`Script::when`].
//!
//! # Order
//!
//! Scripts take turns in the order in which they were started. Each runs until it must wait. One that is
//! started during a frame has its first turn later in that frame. A script has one turn in a frame, and goes
//! round a loop once at most in a turn, so no arrangement of steps can hang the game.
//!
//! # Changed code
//!
//! A script's place is kept as the last [`mark`](Script::mark) before it, and the wait that it is in. When a
//! reload or a saved game brings it to a book that has been edited:
//!
//! | What has changed | The script |
//! |---|---|
//! | Actions, conditions, durations, other waits, or anything under another mark | Goes on waiting. Time already waited counts towards a new duration |
//! | Its wait is gone, or one like it was added or removed under the same mark | Goes back to the mark |
//! | The mark is gone | Goes back to the last mark that it passed and that is left, or else to the top |
//! | The script is gone | Ends |
//!
//! [`Book::run`] returns a [`Detour`] for all but the first, to be shown to the author.

mod book;
mod place;
mod scheduler;
mod steps;
#[cfg(test)]
mod tests;
mod wait;

pub use book::Book;
pub use place::Detour;
pub use scheduler::Scheduler;
pub use steps::{Race, Script};
pub use wait::{Wait, after, all, any, ended, event, until};

/// Says what scripts act on, and where in it their [`Scheduler`] is kept.
pub trait Host: 'static {
    /// What actions and conditions are given. It may borrow, as the stock game's `World<'a>` does.
    type Game<'a>;

    /// The game's scheduler. It stays in place while scripts run, so whatever an action sets off may signal,
    /// start and stop as well.
    fn scheduler<'g>(game: &'g mut Self::Game<'_>) -> &'g mut Scheduler;
}

type Action<H> = Box<dyn Fn(&mut <H as Host>::Game<'_>)>;
type Condition<H> = Box<dyn Fn(&mut <H as Host>::Game<'_>) -> bool>;
