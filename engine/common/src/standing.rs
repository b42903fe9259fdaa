//! What each running module has been granted, and the one log line for each thing that it is denied.

use std::collections::BTreeSet;
use std::fmt::Display;

use harena_console::{CvarError, ModuleKind, Rights, SetOutcome};
use harena_formats::text;
use harena_policy::{Permissions, Policy, Want};
use harena_vfs::path_text;

use crate::usage::{Allowance, Gauge};
use crate::{Common, Licence, requests};

/// How many different denials are logged for one mod.
const MAX_REMARKS: usize = 256;
const MAX_REMARK_BYTES: usize = 4096;

/// The operator's commands that stay closed to a module even in the operator's own words.
const NEVER_ON_CUE: [&str; 2] = ["rcon", "permit"];

/// The three modules, and what they share.
#[derive(Default)]
pub(crate) struct Standings {
    modules: [Standing; 3],
    /// The mod that the grants and remarks are for.
    game: String,
    remarks: BTreeSet<String>,
    /// What cgame and ui hold between them.
    pub media: Vec<Gauge>,
}

/// One kind of module. All but its description and gauges outlast it, since its queued commands do.
#[derive(Clone, Default)]
pub(crate) struct Standing {
    /// What `vminfo` says of it, while it runs.
    pub description: Option<String>,
    pub licence: Licence,
    pub gauges: Vec<Gauge>,
    pub log: Allowance,
}

/// Why a module was not allowed something. It has been logged, and holds nothing that the module may not know.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Denial(pub String);

impl std::ops::Index<ModuleKind> for Standings {
    type Output = Standing;

    fn index(&self, kind: ModuleKind) -> &Standing {
        &self.modules[kind as usize]
    }
}

impl std::ops::IndexMut<ModuleKind> for Standings {
    fn index_mut(&mut self, kind: ModuleKind) -> &mut Standing {
        &mut self.modules[kind as usize]
    }
}

impl Common {
    /// Gives a module that is starting its `licence`, and notes what `vminfo` is to say of it.
    pub fn module_started(&mut self, kind: ModuleKind, description: String, licence: Licence) {
        self.follow_mod();
        let cvars = licence.granted.iter().filter_map(|want| match want {
            Want::Cvar(name) => Some(name.clone()),
            _ => None,
        });
        self.cvars.grant(kind, cvars.collect());
        let standing = &mut self.standings[kind];
        (standing.description, standing.licence) = (Some(description), licence);
        standing.gauges.clear();
    }

    /// Forgets a module that has stopped, and its commands.
    pub fn module_ended(&mut self, kind: ModuleKind) {
        self.standings[kind].description = None;
        self.commands.remove_all(kind);
    }

    /// Prints why a module was stopped, however much it has printed itself, and drops what it left behind.
    pub fn report_fault(&mut self, kind: ModuleKind, fault: &dyn Display, backtrace: &str) {
        self.print_for_the_record(&format!("^1ERROR: {fault}\n{backtrace}"));
        self.module_ended(kind);
        self.buffer.discard(Rights::Module(kind));
        self.cvars.evict_hoard(Rights::Module(kind));
    }

    /// Checks that text with `rights` may run the command `name`.
    pub fn check_command(&mut self, rights: Rights, name: &str) -> Result<(), Denial> {
        // A module chooses the moment for the operator's text that it calls, and so the server that would hear it.
        let rights = match rights {
            Rights::Operator if NEVER_ON_CUE.iter().any(|it| it.eq_ignore_ascii_case(name)) => {
                self.buffer.origin()
            }
            other => other,
        };
        if rights.may_run(name) || requests::is_request(rights, name) {
            return Ok(());
        }
        self.require(rights, &Want::Command(name.to_ascii_lowercase()), "")
    }

    /// A cvar's value, if it exists and `rights` may read it.
    pub fn read_cvar(&mut self, name: &str, rights: Rights) -> Option<&harena_console::Cvar> {
        let id = self.cvars.find(name, rights);
        // Old mods ask for the paths, and do as well without them.
        let is_path = || name.to_ascii_lowercase().starts_with("fs_");
        if id.is_none() && self.cvars.find(name, Rights::Operator).is_some() && !is_path() {
            self.deny(rights, &Want::Cvar(name.to_ascii_lowercase()), "");
        }
        Some(&self.cvars[id?])
    }

    /// Sets a cvar as the `set` command does or, `at_once`, as its owner does. A denial is logged.
    pub fn set_cvar(
        &mut self,
        name: &str,
        value: &str,
        rights: Rights,
        at_once: bool,
    ) -> Result<SetOutcome, CvarError> {
        let outcome =
            if at_once { self.cvars.force(name, value, rights) } else { self.cvars.set(name, value, rights) };
        let Err(error @ CvarError::Protected { .. }) = outcome else { return outcome };
        // Menus write back every setting that they show.
        if self.cvars.get(name, rights).is_some_and(|cvar| cvar.text() == value) {
            return Ok(SetOutcome::Unchanged);
        }
        if let Some(outcome) = self.ask_to_set(name, value, rights) {
            return outcome;
        }
        self.report_protected(&error);
        Err(error)
    }

    /// Logs `error` if it is a denial, and says whether it is.
    pub fn report_protected(&mut self, error: &CvarError) -> bool {
        let CvarError::Protected { name, rights } = error else { return false };
        self.deny(*rights, &Want::Cvar(name.to_ascii_lowercase()), "");
        true
    }

    /// What `rights` have been granted in the present mod.
    pub(crate) fn granted(&self, rights: Rights) -> Option<&Permissions> {
        match rights {
            Rights::Module(kind) if self.standings.game == self.vfs.roots().current_game() => {
                Some(&self.standings[kind].licence.granted)
            }
            _ => None,
        }
    }

    /// Passes if `want` has been granted, and otherwise denies it.
    pub(crate) fn require(&mut self, rights: Rights, want: &Want, reason: &str) -> Result<(), Denial> {
        match self.granted(rights).is_some_and(|granted| granted.allow(want)) {
            true => Ok(()),
            false => Err(self.deny(rights, want, reason)),
        }
    }

    /// Logs that `rights` may not have `want`, and how to change that. `reason` may be empty.
    pub(crate) fn deny(&mut self, rights: Rights, want: &Want, reason: &str) -> Denial {
        let reason = if reason.is_empty() { String::new() } else { format!(": {reason}") };
        let denial = format!("{rights} may not {want}{reason}");
        match rights {
            Rights::Module(kind) => self.remark(format!("{denial}. {}", self.how_to_grant(kind, want))),
            _ => self.remark(denial.clone()),
        }
        Denial(denial)
    }

    /// A sentence on what the policy file would need for a module to have `want`.
    pub fn how_to_grant(&self, kind: ModuleKind, want: &Want) -> String {
        let Licence { digest, is_download, is_borrowed, .. } = &self.standings[kind].licence;
        let pin = match digest.filter(|_| !is_borrowed) {
            Some(digest) if *is_download && want.is_grantable() => format!(" and sha256 = [\"{digest}\"]"),
            Some(_) if want.is_grantable() => String::new(),
            None if want.is_grantable() => return "Only a mod's own module can be granted that.".to_owned(),
            _ => return "No policy can allow that.".to_owned(),
        };
        let place = self.place_in_policy(self.vfs.roots().current_game());
        let merge = if want.is_listed() { " (one list for each key)" } else { "" };
        format!("To allow it, put {}{pin} {place}{merge}, and start the map again", want.as_toml())
    }

    pub(crate) fn place_in_policy(&self, game: &str) -> String {
        format!("under {} in {}", Policy::heading(game), path_text(&self.policy_path()))
    }

    /// Warns of something about the present mod, unless that has been said already.
    pub(crate) fn remark(&mut self, line: String) {
        self.follow_mod();
        let line = text::printable(&line, MAX_REMARK_BYTES);
        let remarks = &mut self.standings.remarks;
        if remarks.len() > MAX_REMARKS || !remarks.insert(line.clone()) {
            return;
        }
        let line =
            if remarks.len() > MAX_REMARKS { "further denials to this mod are not logged" } else { &line };
        // These are few, and must show even behind a flood.
        self.print_for_the_record(&format!("^3WARNING: {line}\n"));
    }

    /// One mod's grants never pass to the next.
    fn follow_mod(&mut self) {
        let game = self.vfs.roots().current_game();
        if self.standings.game != game {
            game.clone_into(&mut self.standings.game);
            self.standings.remarks.clear();
            self.standings.modules.iter_mut().for_each(|module| module.licence = Licence::default());
        }
    }
}
