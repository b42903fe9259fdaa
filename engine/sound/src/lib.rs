//! Sound decoding, mixing and output.
