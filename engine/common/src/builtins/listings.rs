//! Commands that list cvars, commands and files.

use harena_console::{Command, CvarFlags};
use harena_formats::text;
use harena_vfs::PlaceKind;

use super::cvars::{shown_text, visible_cvars};
use crate::Common;

/// The columns in front of each name in `cvarlist`.
const FLAG_LETTERS: [(CvarFlags, char); 9] = [
    (CvarFlags::SERVERINFO, 'S'),
    (CvarFlags::SYSTEMINFO, 's'),
    (CvarFlags::USERINFO, 'U'),
    (CvarFlags::ROM, 'R'),
    (CvarFlags::INIT, 'I'),
    (CvarFlags::ARCHIVE, 'A'),
    (CvarFlags::LATCH, 'L'),
    (CvarFlags::CHEAT, 'C'),
    (CvarFlags::USER_CREATED, '?'),
];

pub(super) fn cvars(common: &mut Common, Command { args, rights }: &Command) {
    let lines = visible_cvars(common, *rights).filter(|cvar| matches(args.get(1), cvar.name())).map(|cvar| {
        let letters =
            FLAG_LETTERS.map(|(flag, letter)| if cvar.flags().contains(flag) { letter } else { ' ' });
        format!("{} {} \"{}\"", String::from_iter(letters), cvar.name(), shown_text(cvar))
    });
    print_list(common, lines.collect(), "cvars");
}

pub(super) fn commands(common: &mut Common, Command { args, .. }: &Command) {
    let lines = common.commands.iter().filter(|known| matches(args.get(1), &known.name)).map(|known| {
        match known.modules.first() {
            Some(module) => format!("{:<20} {} ({module})", known.name, known.help),
            None => format!("{:<20} {}", known.name, known.help),
        }
    });
    print_list(common, lines.collect(), "commands");
}

pub(super) fn path(common: &mut Common, _: &Command) {
    let lines = common.vfs.places().map(|place| match place.kind {
        PlaceKind::Pak { files, .. } => format!("{place} ({files} files)"),
        PlaceKind::Folder | PlaceKind::PakFolder => place.to_string(),
    });
    print_list(common, lines.collect(), "places");
}

pub(super) fn dir(common: &mut Common, Command { args, .. }: &Command) {
    let mut names = common.vfs.list(args.get(1), args.get(2));
    names.sort_by_cached_key(|name| name.to_ascii_lowercase());
    print_list(common, names, "files");
}

pub(super) fn which(common: &mut Common, Command { args, .. }: &Command) {
    match common.vfs.locate_first(&[args.get(1)]) {
        Some(located) => common.println(located),
        None => common.println(format_args!("{}: not found", args.get(1))),
    }
}

fn print_list(common: &mut Common, lines: Vec<String>, noun: &str) {
    for line in &lines {
        common.println(line);
    }
    common.println(format_args!("{} {noun}", lines.len()));
}

/// Whether `name` starts with `pattern`, in which `*` stands for any run of characters.
pub(crate) fn matches(pattern: &str, name: &str) -> bool {
    text::matches(&(pattern.to_ascii_lowercase() + "*"), &name.to_ascii_lowercase())
}
