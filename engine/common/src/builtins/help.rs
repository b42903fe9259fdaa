//! What the console says of each cvar and command, and the reference that is made of the same words.

use harena_console::{Command, CommandInfo, Cvar, CvarFlags, Rights};

use super::cvars::{shown_text, visible_cvars};
use crate::Common;

const INTRODUCTION: &str = "\
    help NAME describes a command or a cvar, and find WORD lists those that have to do with a word.\n\
    A cvar's name alone shows its value, and NAME VALUE sets it. Tab completes a name.\n\
    To ask the mod of a server for its own help, type: cmd help";

const HEADING: &str = "\
    # Commands and cvars\n\n\
    `help NAME` and `find WORD` show the same in the console. `writereference FILE` writes this page, from the \
    engine and\nthe modules that are running.\n";
const COMMAND_COLUMNS: &str = "\n## Commands\n\n| Command | Does |\n|---|---|\n";
const CVAR_COLUMNS: &str =
    "\n## Cvars\n\n| Cvar | Purpose | Default | Range | Kind |\n|---|---|---|---|---|\n";

const KINDS: [(CvarFlags, &str); 9] = [
    (CvarFlags::ROM, "read-only"),
    (CvarFlags::INIT, "set on the command line"),
    (CvarFlags::ARCHIVE, "saved"),
    (CvarFlags::LATCH, "needs a restart"),
    (CvarFlags::CHEAT, "a cheat"),
    (CvarFlags::USERINFO, "sent to the server"),
    (CvarFlags::SERVERINFO, "public"),
    (CvarFlags::SYSTEMINFO, "set on clients"),
    (CvarFlags::PROTECTED, "kept from mods"),
];

/// A command or a cvar, in words.
struct Topic {
    name: String,
    help: String,
    /// A cvar's default, range and kind.
    facts: Option<[String; 3]>,
}

impl Topic {
    fn of_command(command: &CommandInfo) -> Self {
        Self { name: command.name.clone(), help: sentence(&command.help), facts: None }
    }

    fn of_cvar(cvar: &Cvar) -> Self {
        let is_reported = cvar.flags().intersects(CvarFlags::ROM | CvarFlags::PRIVATE);
        let default = if is_reported { "" } else { cvar.default_text() };
        let range = cvar.range().map(|(min, max)| format!("{min} to {max}")).unwrap_or_default();
        let kinds = KINDS.iter().filter(|(flag, _)| cvar.flags().contains(*flag)).map(|(_, words)| *words);
        let facts = [default.to_owned(), range, kinds.collect::<Vec<_>>().join(", ")];
        Self { name: cvar.name().to_owned(), help: sentence(cvar.help()), facts: Some(facts) }
    }

    /// Reads what [`Self::row`] wrote.
    fn of_row(row: &str) -> Option<Self> {
        let cells = row.strip_prefix("| `")?.strip_suffix(" |")?.split(" | ");
        let mut cells = cells.map(|cell| cell.replace("\\|", "|").replace("\\<", "<"));
        let name = cells.next()?.strip_suffix('`')?.to_owned();
        Some(Self { name, help: cells.next()?, facts: cells.collect::<Vec<_>>().try_into().ok() })
    }

    fn row(&self) -> String {
        let cells = [&self.help].into_iter().chain(self.facts.iter().flatten());
        let cells: Vec<_> = cells.map(|cell| cell.replace('|', "\\|").replace('<', "\\<")).collect();
        format!("| `{}` | {} |\n", self.name, cells.join(" | "))
    }

    fn summary(&self) -> String {
        match &self.facts {
            None => self.help.clone(),
            Some([default, range, _]) if range.is_empty() => {
                format!("{} Default \"{default}^7\".", self.help)
            }
            Some([default, range, _]) => format!("{} Default {default}, from {range}.", self.help),
        }
    }
}

impl Common {
    /// Has `help` fall back on `page`, which `writereference` made, for modules that are not running.
    pub fn set_reference(&mut self, page: &'static str) {
        self.reference = page;
    }

    /// The command or cvar that `word` is most likely a slip for.
    pub fn nearest_name(&self, word: &str, rights: Rights) -> Option<&str> {
        let (word, slips) = (word.to_ascii_lowercase(), (word.len() / 4).clamp(1, 3));
        let commands = self.commands.iter().map(|command| &*command.name);
        let names = commands.chain(visible_cvars(self, rights).map(Cvar::name));
        let alike = names.filter(|name| name.len().abs_diff(word.len()) <= slips);
        let distances = alike.map(|name| (strsim::osa_distance(&word, &name.to_ascii_lowercase()), name));
        distances.min().filter(|(distance, _)| (1..=slips).contains(distance)).map(|(_, name)| name)
    }

    /// Says that nobody knows `command`, and what may have been meant.
    pub fn report_unknown(&mut self, Command { args, rights }: &Command) {
        // Only a person reads the hint, and a module could ask for thousands.
        let hint = if *rights == Rights::Operator { hint(self, args.name(), *rights) } else { String::new() };
        self.println(format_args!("Unknown command \"{}\"{hint}", args.name()));
    }
}

pub(super) fn describe(common: &mut Common, Command { args, rights }: &Command) {
    let name = args.get(1).trim_start_matches(['/', '\\']);
    if name.is_empty() {
        return common.println(INTRODUCTION);
    }
    let Some(topic) = topics(common, *rights).into_iter().find(|it| it.name.eq_ignore_ascii_case(name))
    else {
        let hint = hint(common, name, *rights);
        return common.println(format_args!("There is no command or cvar \"{name}\"{hint}"));
    };
    let mut lines = vec![format!("^3{}^7  {}", topic.name, topic.summary().trim_start())];
    if let Some([.., kind]) = &topic.facts {
        lines
            .extend(common.cvars.get(name, *rights).map(|cvar| format!("It is \"{}^7\".", shown_text(cvar))));
        lines.extend((!kind.is_empty()).then(|| format!("Kind: {kind}.")));
    }
    common.println(lines.join("\n    "));
}

pub(super) fn find(common: &mut Common, Command { args, rights }: &Command) {
    let wanted = args.rest(1).to_ascii_lowercase();
    let mut found = topics(common, *rights);
    found.retain(|topic| {
        let text = format!("{} {}", topic.name, topic.help).to_ascii_lowercase();
        wanted.split_whitespace().all(|word| text.contains(word))
    });
    found.sort_by_cached_key(|topic| topic.name.to_ascii_lowercase());
    for topic in &found {
        common.println(format_args!("^3{:<22}^7 {}", topic.name, topic.summary()));
    }
    common.println(format_args!("{} found", found.len()));
}

pub(super) fn write_reference(common: &mut Common, Command { args, rights }: &Command) {
    let file = format!("{}.md", args.get(1).trim_end_matches(".md"));
    let commands: String = common.commands.iter().map(|command| Topic::of_command(command).row()).collect();
    let declared = visible_cvars(common, *rights).filter(|it| !it.flags().contains(CvarFlags::USER_CREATED));
    let mut cvars: Vec<_> = declared.map(|cvar| Topic::of_cvar(cvar).row()).collect();
    cvars.sort_by_cached_key(|row| row.to_ascii_lowercase().replace('`', " "));
    let page = format!("{HEADING}{COMMAND_COLUMNS}{commands}{CVAR_COLUMNS}{}", cvars.concat());
    match common.vfs.write(&file, page.as_bytes()) {
        Ok(()) => common.println(format_args!("Wrote {file}")),
        Err(error) => common.warn(error),
    }
}

/// All that is known, with one topic for each name.
fn topics(common: &Common, rights: Rights) -> Vec<Topic> {
    let commands = common.commands.iter().map(Topic::of_command);
    let live = commands.chain(visible_cvars(common, rights).map(Topic::of_cvar));
    // A saved setting exists before its module has said what it is for.
    let (described, bare): (Vec<_>, Vec<_>) = live.partition(|topic| !topic.help.is_empty());
    let listed = common.reference.lines().filter_map(Topic::of_row);
    let mut seen = std::collections::BTreeSet::new();
    let all = described.into_iter().chain(listed).chain(bare);
    all.filter(|topic| seen.insert(topic.name.to_ascii_lowercase())).collect()
}

fn hint(common: &Common, word: &str, rights: Rights) -> String {
    common.nearest_name(word, rights).map(|name| format!("; did you mean {name}?")).unwrap_or_default()
}

fn sentence(help: &str) -> String {
    // A usage line reads better without a stop.
    let is_open = !help.is_empty() && !help.ends_with(['.', '>', ']']);
    format!("{help}{}", if is_open { "." } else { "" })
}

#[cfg(test)]
mod tests {
    use harena_console::Args;

    use super::*;
    use crate::testing::Disk;

    fn answer(common: &mut Common, line: &str) -> String {
        let command = Command { args: Args::parse(line), rights: Rights::Operator };
        common.begin_capture();
        if !common.execute(&command) {
            common.report_unknown(&command);
        }
        harena_formats::text::strip_colors(&common.end_capture())
    }

    #[test]
    fn help_and_find_give_the_purpose_default_and_range() {
        let mut run = Disk::new().start(&[]);

        for line in ["help TimeScale", "find fast TIME"] {
            let text = answer(&mut run.common, line);
            assert!(text.contains("How fast game time passes. Default 1, from 0 to 1000."), "{text}");
        }
        assert!(answer(&mut run.common, "help vstr").contains("vstr <cvar>"));
    }

    #[test]
    fn a_slip_is_met_with_the_nearest_name_and_nonsense_with_none() {
        let mut run = Disk::new().start(&[]);

        assert_eq!(
            answer(&mut run.common, "timsecale"),
            "Unknown command \"timsecale\"; did you mean timescale?\n"
        );
        assert_eq!(answer(&mut run.common, "zzzz"), "Unknown command \"zzzz\"\n");
        assert!(answer(&mut run.common, "help ecko").contains("did you mean echo?"));
    }

    #[test]
    fn a_written_reference_describes_what_is_not_running() {
        let mut earlier = Disk::new().start(&[]);
        let spec = harena_console::CvarSpec::new("g_reach", "", CvarFlags::ARCHIVE, "Takes <a|b>");
        earlier.common.cvars.declare(&spec);
        answer(&mut earlier.common, "writereference page");
        let page = String::from_utf8(earlier.common.vfs.read("page.md").unwrap()).unwrap();

        let mut run = Disk::new().start(&[]);
        run.common.set_reference(page.leak());
        answer(&mut run.common, "set g_reach 3");

        let expected = "g_reach  Takes <a|b> Default \"\".\n    It is \"3\".\n    Kind: saved.\n";
        assert_eq!(answer(&mut run.common, "help g_reach"), expected);
    }
}
