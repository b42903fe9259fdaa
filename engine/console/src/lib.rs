//! Cvars, commands and the command buffer.
