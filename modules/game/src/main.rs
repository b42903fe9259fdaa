//! Exports the stock game module.

#![no_main]
