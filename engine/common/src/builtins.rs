//! The commands that need neither a server nor a client.

mod cvars;
mod help;
mod listings;
#[cfg(test)]
mod tests;

use harena_console::{Command, Commands, CvarFlags, leading_int};

pub(crate) use self::listings::matches;
use crate::{Common, built_in, requests, usage, workbench};

struct Builtin {
    name: &'static str,
    /// Each `<argument>` is required.
    usage: &'static str,
    help: &'static str,
    run: fn(&mut Common, &Command),
}

const BUILTINS: &[Builtin] = &[
    Builtin {
        name: "set",
        usage: "<cvar> [value]",
        help: "Set a cvar, making it if need be",
        run: |common, command| cvars::set(common, command, CvarFlags::empty()),
    },
    Builtin {
        name: "seta",
        usage: "<cvar> [value]",
        help: "Set a cvar and save it with the settings",
        run: |common, command| cvars::set(common, command, CvarFlags::ARCHIVE),
    },
    Builtin {
        name: "sets",
        usage: "<cvar> [value]",
        help: "Set a cvar and show it in the serverinfo",
        run: |common, command| cvars::set(common, command, CvarFlags::SERVERINFO),
    },
    Builtin {
        name: "setu",
        usage: "<cvar> [value]",
        help: "Set a cvar and send it in the userinfo",
        run: |common, command| cvars::set(common, command, CvarFlags::USERINFO),
    },
    Builtin { name: "reset", usage: "<cvar>", help: "Return a cvar to its default", run: cvars::reset },
    Builtin {
        name: "cvar_restart",
        usage: "",
        help: "Return every cvar to its default",
        run: cvars::reset_all,
    },
    Builtin {
        name: "unset",
        usage: "<cvar>",
        help: "Remove a cvar that was made with set",
        run: cvars::unset,
    },
    Builtin {
        name: "toggle",
        usage: "<cvar> [value value ...]",
        help: "Switch a cvar between 0 and 1, or step it through a list",
        run: cvars::toggle,
    },
    Builtin {
        name: "print",
        usage: "<cvar>",
        help: "Show a cvar's value, default and purpose",
        run: cvars::print,
    },
    Builtin { name: "vstr", usage: "<cvar>", help: "Run a cvar's value as commands", run: cvars::run_value },
    Builtin { name: "help", usage: "[name]", help: "Describe a command or a cvar", run: help::describe },
    Builtin {
        name: "find",
        usage: "<word>",
        help: "List the commands and cvars that mention words",
        run: help::find,
    },
    Builtin {
        name: "writereference",
        usage: "<file>",
        help: "Write a page on all commands and cvars",
        run: help::write_reference,
    },
    Builtin { name: "cvarlist", usage: "[pattern]", help: "List cvars", run: listings::cvars },
    Builtin { name: "cmdlist", usage: "[pattern]", help: "List commands", run: listings::commands },
    Builtin {
        name: "vminfo",
        usage: "",
        help: "Show which modules run, where from, and their use of each budget",
        run: usage::show,
    },
    Builtin {
        name: "vm_reload",
        usage: "[game|cgame|ui]",
        help: "Have a module's new code take over the running match",
        run: workbench::reload,
    },
    Builtin {
        name: "vmtrace",
        usage: "[game|cgame|ui|all|off] [pattern -pattern ...]",
        help: "Log a module's syscalls, with their arguments and results",
        run: workbench::trace,
    },
    Builtin {
        name: "vmprofile",
        usage: "[start [module]|stop [name]]",
        help: "Count and time syscalls, and sample the modules' own code",
        run: workbench::profile::command,
    },
    Builtin {
        name: "permit",
        usage: "[mod]",
        help: "Grant a mod, or the present one, what its mod.toml asks for, in policy.toml",
        run: requests::permit,
    },
    Builtin {
        name: built_in::COMMAND,
        usage: "",
        help: "Start the built-in arena, with bots for a player, unless a match is running",
        run: built_in::start,
    },
    Builtin { name: "path", usage: "", help: "Show the search path, first place first", run: listings::path },
    Builtin {
        name: "dir",
        usage: "<folder> [extension]",
        help: "List the files in a folder",
        run: listings::dir,
    },
    Builtin { name: "which", usage: "<file>", help: "Show where a file is read from", run: listings::which },
    Builtin {
        name: "exec",
        usage: "<file>",
        help: "Run a config file",
        run: |common, command| common.exec(command.args.get(1), command.rights, true),
    },
    Builtin {
        name: "execq",
        usage: "<file>",
        help: "Run a config file without announcing it",
        run: |common, command| common.exec(command.args.get(1), command.rights, false),
    },
    Builtin {
        name: "wait",
        usage: "[count]",
        help: "Hold back the commands that follow; a client counts two a frame",
        run: |common, Command { args, .. }| {
            common.buffer.wait(if args.len() == 2 { leading_int(args.get(1)) } else { 1 });
        },
    },
    Builtin {
        name: "echo",
        usage: "[text]",
        help: "Print a line",
        run: |common, command| common.println(command.args.rest(1)),
    },
    Builtin { name: "quit", usage: "", help: "Leave Harena", run: |common, _| common.request_quit() },
];

/// A dedicated server runs the same `default.cfg` as a client, and passes over these in silence.
const KEY_COMMANDS: [&str; 3] = ["bind", "unbind", "unbindall"];

impl Common {
    /// Runs `command` if it is one of the shared ones, and says whether it is dealt with.
    ///
    /// Offer every command here first: one that its rights do not allow is refused, whoever owns it.
    pub fn execute(&mut self, command: &Command) -> bool {
        let Command { args, rights } = command;
        let is_named = |name: &str| name.eq_ignore_ascii_case(args.name());
        if self.check_command(*rights, args.name()).is_err() {
            return true;
        }
        let Some(builtin) = BUILTINS.iter().find(|builtin| is_named(builtin.name)) else {
            return self.dedicated && KEY_COMMANDS.into_iter().any(is_named);
        };
        if args.len() > builtin.usage.matches('<').count() {
            (builtin.run)(self, command);
        } else {
            self.println(format_args!("usage: {} {}", builtin.name, builtin.usage));
        }
        true
    }
}

pub(crate) fn declare(commands: &mut Commands) {
    for Builtin { name, usage, help, .. } in BUILTINS {
        let usage = if usage.is_empty() { String::new() } else { format!(": {name} {usage}") };
        commands.declare(name, &format!("{help}{usage}"));
    }
}
