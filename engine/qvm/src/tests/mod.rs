//! Bytecode is assembled from text, translated, and run on wasmtime.

mod assembler;
mod evaluator;
mod machine;
mod random;
mod refusals;
mod running;
