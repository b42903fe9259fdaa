//! The ways in which translated code stops itself.

/// The name of the exported `i32` global whose value [`describe_fault`] explains.
pub const FAULT_GLOBAL: &str = "fault";

/// The numbers are part of every translated module, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Jump = 1,
    Call = 2,
    StackOverflow = 3,
    BlockCopy = 4,
}

const DESCRIPTIONS: [(Fault, &str); 4] = [
    (Fault::Jump, "a computed jump to an instruction that is not one of its function's jump targets"),
    (Fault::Call, "a call through a pointer that is not a function"),
    (Fault::StackOverflow, "the QVM's stack overflowed"),
    (Fault::BlockCopy, "a block copy outside the QVM's memory"),
];

/// Explains the value of [`FAULT_GLOBAL`] after a trap. `None` means that the trap speaks for itself.
pub fn describe_fault(code: i32) -> Option<&'static str> {
    DESCRIPTIONS.iter().find(|&&(fault, _)| fault as i32 == code).map(|&(_, description)| description)
}
