//! Man pages and shell completions, from the definitions that the programs read their arguments with.

use std::io::Write;

use anyhow::Result;
use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;
use harena_dedicated::process::definition;
use jiff::Timestamp;

use crate::VERSION;
use crate::tree::Tree;

const GAMES: &str = "6";
const TOOLS: &str = "1";

/// In the form of a command's `after_help`.
const FOLDERS: &str = "\
Files:
  ~/.local/share/harena    Settings, mods, downloads, demos, logs and fetched data
  ~/.cache/harena          Compiled modules and the built-in arena; safe to delete

Environment:
  HARENA_DATA              The folder that holds the installed game folders";

const SEE_ALSO: &str = "\
.SH \"SEE ALSO\"
.BR harena (6),
.BR harena\\-server (6),
.BR harena\\-mod (1).
The manual is in share/doc/harena, below the folder that Harena is installed in.
";

pub fn add(tree: &mut Tree, date: Timestamp) -> Result<()> {
    let commands = [
        (definition::<harena_app::Options>(), GAMES),
        (definition::<harena_dedicated::Options>(), GAMES),
        (harena_mod::cli::definition()?, TOOLS),
    ];
    for (command, section) in commands {
        let name = command.get_name();
        for (shell, path) in [
            (Shell::Bash, format!("share/bash-completion/completions/{name}")),
            (Shell::Zsh, format!("share/zsh/site-functions/_{name}")),
            (Shell::Fish, format!("share/fish/vendor_completions.d/{name}.fish")),
        ] {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut command.clone(), name, &mut script);
            // For bash, clap_complete 4.6 spells a name's hyphen in two ways, and so never finds a subcommand.
            let [stray, usual] = ["__subcmd__", "__"].map(|hyphen| name.replace('-', hyphen));
            tree.add(path, String::from_utf8(script)?.replace(&stray, &usual));
        }

        let mut command = command.disable_help_subcommand(true);
        command.build();
        for command in command.get_subcommands().filter(|it| !it.is_hide_set()).chain([&command]) {
            let name = command.get_display_name().unwrap_or(command.get_name());
            tree.add(format!("share/man/man{section}/{name}.{section}"), page(command, section, date)?);
        }
    }
    Ok(())
}

fn page(command: &Command, section: &str, date: Timestamp) -> Result<Vec<u8>> {
    let man = Man::new(command.clone()).section(section).date(date.strftime("%F").to_string());
    let (man, mut page) = (man.source(format!("Harena {VERSION}")).manual("Harena"), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_description_section(&mut page)?;
    man.render_options_section(&mut page)?;
    if command.has_subcommands() {
        man.render_subcommands_section(&mut page)?;
    }
    let after = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let blocks = after.split("\n\n").chain(FOLDERS.split("\n\n").filter(|_| section == GAMES));
    for (heading, lines) in blocks.filter_map(|block| block.split_once(":\n")) {
        writeln!(page, ".SH \"{}\"", heading.to_uppercase())?;
        for line in lines.lines().map(|line| line.trim().replace('\\', r"\e").replace('-', r"\-")) {
            // A wide gap parts a term from what is said of it.
            match line.split_once("  ") {
                Some((term, text)) => writeln!(page, ".TP\n\\fB{term}\\fR\n\\&{}", text.trim())?,
                None => writeln!(page, ".PP\n\\fB{line}\\fR")?,
            }
        }
    }
    page.extend(SEE_ALSO.bytes());
    Ok(page)
}
