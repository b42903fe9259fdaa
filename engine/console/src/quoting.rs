//! Putting text into a command so that it stays text.

use std::borrow::Cow;

use crate::args::bare_length;
use crate::{ModuleKind, Rights};

/// The comments that carry a saved line's rights. Other engines pass over them.
const MARKS: [(Rights, &str); 4] = [
    (Rights::Module(ModuleKind::Game), " // set by game"),
    (Rights::Module(ModuleKind::Cgame), " // set by cgame"),
    (Rights::Module(ModuleKind::Ui), " // set by ui"),
    (Rights::Remote, " // set by server"),
];

/// `text` as one quoted word, which can never become a second word or command.
///
/// The syntax has no escapes, so a double quote becomes a single one, and a line break a space.
pub fn quote(text: &str) -> String {
    let safe = text.chars().map(|character| match character {
        '"' => '\'',
        '\n' | '\r' | '\0' => ' ',
        other => other,
    });
    ['"'].into_iter().chain(safe).chain(['"']).collect()
}

/// Like [`quote`], but leaves a plain word as it is.
pub fn quote_if_needed(text: &str) -> Cow<'_, str> {
    if is_bare(text) { text.into() } else { quote(text).into() }
}

/// A whole line for a config file, such as `bind w "+forward"`, which will run with no more than
/// `rights` whoever executes the file.
pub fn saved_command(command: &str, name: &str, value: &str, rights: Rights) -> String {
    let mark = MARKS.iter().find(|(marked, _)| *marked == rights).map_or("", |(_, mark)| mark);
    format!("{command} {} {}{mark}\n", quote_if_needed(name), quote(value))
}

/// The rights of `line` when `supplier` queued it. A mark can only take rights away.
pub(crate) fn line_rights(line: &str, supplier: Rights) -> Rights {
    let marked = MARKS.iter().find(|(_, mark)| line.trim_ascii_end().ends_with(mark));
    match (supplier, marked) {
        (Rights::Operator, Some((rights, _))) => *rights,
        _ => supplier,
    }
}

/// Whether `text` is read back as the same single word without quotes.
pub(crate) fn is_bare(text: &str) -> bool {
    !text.is_empty() && bare_length(text) == text.len() && !text.contains(';')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::CommandBuffer;

    const UI: Rights = Rights::Module(ModuleKind::Ui);

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_saved_line_is_one_command_with_its_writers_rights(
            name in "[a/*;\" \n\r\\\\é]{0,8}",
            value in "([a/*;\" \n\r\\\\é]| // set by game){0,12}",
            rights in prop::sample::select(vec![Rights::Operator, UI]),
        ) {
            let mut buffer = CommandBuffer::new();
            buffer.append(&(saved_command("bind", &name, &value, rights) + "next"), Rights::Operator).unwrap();
            let mut pass = buffer.begin_pass();

            let saved = buffer.next(&mut pass).unwrap();
            let tame = |text: &str| text.replace('"', "'").replace(['\n', '\r'], " ");
            prop_assert_eq!(saved.args.words(), ["bind".to_owned(), tame(&name), tame(&value)]);
            prop_assert_eq!(saved.rights, rights);
            let next = buffer.next(&mut pass).unwrap();
            prop_assert_eq!((next.args.line(), next.rights), ("next", Rights::Operator));
        }
    }

    #[test]
    fn a_module_cannot_pass_for_another() {
        let game = Rights::Module(ModuleKind::Game);
        assert_eq!(line_rights("quit // set by ui", game), game);
    }
}
