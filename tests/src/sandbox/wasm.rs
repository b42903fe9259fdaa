//! Puppets with sections added that no compiler would give them, or taken away.

use super::rig::{Front, Puppet};

const CORE: &[u8] = b"\0asm\x01\0\0\0";

/// A core module with one section.
pub fn core_module(id: u8, contents: &[u8]) -> Vec<u8> {
    [CORE, &section(id, contents)].concat()
}

/// A core module with one function, of so many `nop`s.
pub fn long_function(length: usize) -> Vec<u8> {
    let body = [&[0][..], &vec![1; length], &[0x0B]].concat();
    [core_module(1, &[1, 0x60, 0, 0]), section(3, &[1, 0]), section(10, &[vec![1], sized(&body)].concat())]
        .concat()
}

/// A module for the puppet's front end that instantiates `core` so many `times` as it loads.
pub fn holding(puppet: Puppet, core: &[u8], times: u8) -> Vec<u8> {
    if puppet.0 == Front::Legacy {
        return core.to_vec();
    }
    let modules = sections(puppet.bytes()).filter(|(id, _)| *id == 1).count() as u8;
    let instances = [vec![times], [0, modules, 0].repeat(times.into())].concat();
    [puppet.bytes(), &section(1, core), &section(2, &instances)].concat()
}

/// A module for the puppet's front end that imports from the interface `name`.
pub fn importing(puppet: Puppet, name: &str) -> Vec<u8> {
    let name = sized(name.as_bytes());
    match puppet.0 {
        Front::Legacy => core_module(2, &[&[1], &name[..], &sized(b"counter"), &[3, 0x7F, 0]].concat()),
        Front::Component => [puppet.bytes(), &section(10, &[&[1, 0], &name[..], &[3, 1]].concat())].concat(),
    }
}

/// The puppet, with a comment of `length` bytes.
pub fn padded(puppet: Puppet, length: usize) -> Vec<u8> {
    [puppet.bytes(), &section(0, &vec![0; length])].concat()
}

/// A module or a component, without its debugging information.
pub fn stripped(module: &[u8]) -> Vec<u8> {
    let is_debugging = |(id, contents): &(u8, &[u8])| *id == 0 && contents[1..].starts_with(b".debug");
    let kept = sections(module).filter(|it| !is_debugging(it)).flat_map(|(id, contents)| {
        match contents.starts_with(CORE) {
            true => section(id, &stripped(contents)),
            false => section(id, contents),
        }
    });
    module[..CORE.len()].iter().copied().chain(kept).collect()
}

pub fn number(value: usize) -> Vec<u8> {
    match value {
        ..0x80 => vec![value as u8],
        _ => [vec![value as u8 | 0x80], number(value >> 7)].concat(),
    }
}

fn sections(module: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    let mut rest = &module[CORE.len()..];
    std::iter::from_fn(move || {
        let (&id, after) = rest.split_first()?;
        let (digits, after) = after.split_at(after.iter().position(|byte| *byte < 0x80)? + 1);
        let (contents, after) =
            after.split_at(digits.iter().rfold(0, |length, byte| length << 7 | usize::from(byte & 0x7F)));
        rest = after;
        Some((id, contents))
    })
}

fn section(id: u8, contents: &[u8]) -> Vec<u8> {
    [vec![id], sized(contents)].concat()
}

fn sized(bytes: &[u8]) -> Vec<u8> {
    [&number(bytes.len()), bytes].concat()
}
