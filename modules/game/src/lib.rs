//! The stock game module.
