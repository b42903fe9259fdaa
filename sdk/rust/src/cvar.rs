//! Typed console variables, cached so that reading one costs no syscall.

use std::cell::RefCell;
use std::marker::PhantomData;

use crate::bindings::cvars;
pub use crate::bindings::cvars::{CvarError, CvarFlags, CvarInfo};
use crate::text;

/// A registered cvar, read as `T`. Its value is as it was when the engine called the module, or as the
/// module last set it.
#[derive(Debug)]
pub struct Cvar<T> {
    id: usize,
    name: &'static str,
    value: PhantomData<fn() -> T>,
}

impl<T> Clone for Cvar<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Cvar<T> {}

impl<T: CvarValue> Cvar<T> {
    /// Creates the cvar, or adopts one that exists and keeps its value.
    ///
    /// # Panics
    /// If the engine refuses the name or the default.
    pub fn new(name: &'static str, default: &str, flags: CvarFlags, help: &str) -> Self {
        let id = match cvars::register(name, default, flags, help) {
            Ok(id) => id as usize,
            Err(error) => panic!("cannot register the cvar {name}: {}", error.reason()),
        };
        refresh();
        Self { id, name, value: PhantomData }
    }

    /// A cvar with no flags, whose type follows from its default.
    ///
    /// ```no_run
    /// let reach = harena_sdk::Cvar::plain("g_reach", 96.0_f32, "How far a punch goes.");
    /// assert!(reach.get() * 2.0 > reach.get());
    /// ```
    ///
    /// # Panics
    /// If the engine refuses the name or the default.
    pub fn plain(name: &'static str, default: T, help: &str) -> Self {
        Self::new(name, &default.write(), CvarFlags::empty(), help)
    }

    /// The value.
    pub fn get(&self) -> T {
        CACHE.with_borrow(|cache| {
            let cached = &cache[self.id];
            T::read(&cached.text, cached.integer, cached.float)
        })
    }

    /// Sets the value at once, even if the cvar is latched or read-only.
    pub fn set(&self, value: &T) -> Result<(), CvarError> {
        set_cvar(self.name, &value.write())
    }
}

impl CvarError {
    /// Why, in words.
    pub fn reason(&self) -> &str {
        let (Self::Denied(reason) | Self::Refused(reason)) = self;
        reason
    }
}

/// A type that a [`Cvar`] can be read as.
pub trait CvarValue {
    /// The value of a cvar that holds `text`, which starts with the number `integer` or `float`.
    fn read(text: &str, integer: i32, float: f32) -> Self;
    /// The text that stores this value.
    fn write(&self) -> String;
}

impl CvarValue for String {
    fn read(text: &str, _: i32, _: f32) -> Self {
        text.to_owned()
    }

    fn write(&self) -> String {
        self.clone()
    }
}

impl CvarValue for i32 {
    fn read(_: &str, integer: i32, _: f32) -> Self {
        integer
    }

    fn write(&self) -> String {
        self.to_string()
    }
}

impl CvarValue for f32 {
    fn read(_: &str, _: i32, float: f32) -> Self {
        float
    }

    fn write(&self) -> String {
        self.to_string()
    }
}

impl CvarValue for bool {
    fn read(_: &str, integer: i32, _: f32) -> Self {
        integer != 0
    }

    fn write(&self) -> String {
        i32::from(*self).to_string()
    }
}

/// The value of any cvar, unless it is missing or hidden from modules.
pub fn get_cvar(name: &str) -> Option<String> {
    cvars::get(name)
}

/// The default, range and help of any cvar, unless it is missing or hidden from modules.
pub fn describe_cvar(name: &str) -> Option<CvarInfo> {
    cvars::describe(name)
}

/// Sets or creates any cvar at once.
pub fn set_cvar(name: &str, value: &str) -> Result<(), CvarError> {
    cvars::set(name, value)?;
    refresh();
    Ok(())
}

#[derive(Default)]
struct Cached {
    text: String,
    integer: i32,
    float: f32,
}

thread_local! {
    static CACHE: RefCell<Vec<Cached>> = const { RefCell::new(Vec::new()) };
}

pub(crate) fn refresh() {
    CACHE.with_borrow_mut(|cache| {
        for cvars::Change { cvar, value } in cvars::changes() {
            let id = cvar as usize;
            if cache.len() <= id {
                cache.resize_with(id + 1, Cached::default);
            }
            cache[id] = Cached { integer: text::integer(&value), float: text::float(&value), text: value };
        }
    });
}
