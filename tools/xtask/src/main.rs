//! Set-up, play and test commands.

fn main() {}
