//! Runs modules in a WebAssembly sandbox.
