//! The stock menus, and the widget toolkit that they are made with.
//!
//! [`Menus`] is the module: a stack of [`Page`]s. A mod writes pages of its own with [`toolkit`], and opens
//! them beside those in [`pages`].
//!
//! The menus act only through cvars, console commands and the lists of servers. The toolkit must never know the game's.

mod library;
mod menus;
pub mod pages;
pub mod toolkit;

pub use menus::{Menus, Page, Transition};
