//! Hot reload, saves, recordings and the tools that look inside a module.
