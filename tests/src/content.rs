//! All that the installed paks hold, and the syscalls that load it.
