//! The modules are the binaries beside this. As a library it only compiles the examples of the guide.

#[cfg(doctest)]
#[doc = include_str!("../../../docs/modding.md")]
struct Guide;
