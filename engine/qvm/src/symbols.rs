//! Names for functions, from the assembler's `.map` file.

use std::borrow::Cow;

use crate::validate::Program;

/// Longer names are cut.
const MAX_NAME_BYTES: usize = 128;

/// Marks that the assembler may list among the code, though they are addresses in memory.
const STACK_MARKS: [&str; 2] = ["_stackStart", "_stackEnd"];

/// The name of each function that has one.
pub struct Symbols<'a>(Vec<Option<&'a str>>);

impl<'a> Symbols<'a> {
    pub fn parse(map: &'a str, program: &Program) -> Self {
        let mut names = vec![None; program.functions().len()];
        for (number, name) in map.split(['\r', '\n']).filter_map(code_symbol) {
            if let Some(index) = program.function_at(number) {
                names[index].get_or_insert(name);
            }
        }
        Self(names)
    }

    /// What a backtrace calls each function, in order.
    pub fn names(&self, program: &Program) -> impl Iterator<Item = Cow<'a, str>> {
        self.0.iter().zip(program.functions()).map(|(name, function)| match name {
            Some(name) => Cow::Borrowed(*name),
            None => format!("function at instruction {}", function.span.start).into(),
        })
    }
}

/// Reads a line of a segment, a hexadecimal value and a name. The code is segment 0.
fn code_symbol(line: &str) -> Option<(usize, &str)> {
    // A byte order mark is not ASCII, however the file was decoded.
    let mut fields = line.trim_start_matches(|c: char| !c.is_ascii()).split_ascii_whitespace();
    let (segment, value, name) = (fields.next()?, fields.next()?, fields.next()?);
    // Names reach the operator's terminal.
    let printable = name.bytes().all(|byte| byte.is_ascii_graphic());
    if segment != "0" || !printable || STACK_MARKS.contains(&name) {
        return None;
    }
    Some((usize::from_str_radix(value, 16).ok()?, &name[..name.len().min(MAX_NAME_BYTES)]))
}
