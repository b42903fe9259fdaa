//! The protocol's two Huffman codes.

pub mod adaptive;
pub mod fixed;
