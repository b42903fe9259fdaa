//! All that the installed paks hold, made-up content in every format, and the syscalls that show it.

mod fonts;
mod gallery;
mod images;
mod installed;
mod maps;
mod models;
mod modules;
pub(crate) mod studio;
