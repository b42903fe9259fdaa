//! What a ui may only ask for. The client puts the question to the player in a prompt of the engine's own.

use std::sync::Arc;

use harena_console::{Args, Command, CvarError, ModuleKind, Rights, SetOutcome, leading_int};
use harena_policy::Grant;
use harena_vfs::Vfs;

use crate::import::Import;
use crate::{Common, ImportStatus};

pub(crate) const UI: Rights = Rights::Module(ModuleKind::Ui);
const DOWNLOADS: &str = "cl_allowDownload";
const GUESTS: &str = "net_guests";

/// After this many refusals in a row nothing more is asked, so that a menu cannot nag its way to a yes.
const MAX_REFUSALS: u32 = 3;

/// A question that waits for the player.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Request {
    /// Lines in the engine's words, with no colour codes.
    pub question: String,
    action: Action,
}

/// Exactly what the question described, whatever has changed since.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Action {
    Set(&'static str, i32),
    Import(Import),
    /// Runs a command as the player's own.
    Run(Vec<String>),
    Permit {
        game: String,
        grant: Grant,
    },
}

#[derive(Default)]
pub(crate) struct Requests {
    open: Option<Request>,
    refusals: u32,
    pub import: ImportStatus,
}

impl Common {
    /// The question that the player is yet to answer.
    pub fn request(&self) -> Option<&Request> {
        self.requests.open.as_ref()
    }

    /// Gives the player's answer to [`Self::request`].
    pub fn answer_request(&mut self, yes: bool) {
        let Some(request) = self.requests.open.take() else { return };
        self.requests.refusals = if yes { 0 } else { self.requests.refusals + 1 };
        if yes {
            self.carry_out(request.action);
        } else if matches!(request.action, Action::Import(_)) {
            self.requests.import = ImportStatus::Declined;
        }
    }

    /// Whether the running command is the player's own, and may go ahead. If the menu has sent it, the player is
    /// asked the `question`, and a yes runs `words` as the player's. No other module and no server's menu may ask.
    pub fn is_players_wish(&mut self, question: &str, words: &[&str]) -> bool {
        match self.buffer.origin() {
            Rights::Operator => return true,
            UI if !self.vfs.is_guest() => {
                let question =
                    question.replace(|it: char| it == '^' || it != '\n' && it.is_ascii_control(), " ");
                self.ask(question, Action::Run(words.iter().map(|&word| word.to_owned()).collect()));
            }
            rights => self.remark(format!("{} is only for the player, and not for {rights}", words[0])),
        }
        false
    }

    /// Deals with a protected cvar that a ui may ask to change, if `name` is one.
    pub(crate) fn ask_to_set(
        &mut self,
        name: &str,
        value: &str,
        rights: Rights,
    ) -> Option<Result<SetOutcome, CvarError>> {
        let cvar =
            [DOWNLOADS, GUESTS].into_iter().find(|it| rights == UI && it.eq_ignore_ascii_case(name))?;
        let (setting, present) = (leading_int(value), self.cvars.get(cvar, rights).map_or(0, |it| it.int()));
        let question = match (cvar, setting) {
            // A server's mod has no say in who reaches the player's own matches.
            (GUESTS, _) if self.vfs.is_guest() => return None,
            // Closing a door needs no consent.
            (DOWNLOADS, 0) => None,
            (GUESTS, _) if setting <= present => None,
            (GUESTS, 1) => Some("The menu asks to let the local network see and join your matches."),
            (GUESTS, _) => {
                Some("The menu asks to let anybody who can reach this machine see and join your matches.")
            }
            _ => Some(
                "The menu asks to turn downloads on.\n\
                 Servers could then send maps and mods, which run in the sandbox.",
            ),
        };
        let Some(question) = question else {
            return Some(self.cvars.force(cvar, &setting.to_string(), Rights::Operator));
        };
        self.ask(question.to_owned(), Action::Set(cvar, setting));
        Some(Err(CvarError::Protected { name: name.to_owned(), rights }))
    }

    /// Says whether the player will be asked. An open question stays as it is, so that it cannot be swapped under
    /// the player's finger.
    pub(crate) fn ask(&mut self, question: String, action: Action) -> bool {
        let may_ask = self.requests.refusals < MAX_REFUSALS;
        if !may_ask {
            self.remark(format!(
                "the menu has been refused {MAX_REFUSALS} times, and may ask no more; use the console"
            ));
        }
        let is_asked = may_ask && self.requests.open.is_none();
        if is_asked {
            self.requests.open = Some(Request { question, action });
        }
        is_asked
    }

    fn carry_out(&mut self, action: Action) {
        let outcome = match action {
            Action::Import(import) => return self.take_over(import),
            Action::Run(words) => {
                let command = Command { args: Args::from_words(words), rights: Rights::Operator };
                self.buffer.append_command(command).map_err(|it| it.to_string())
            }
            Action::Set(cvar, setting) => self
                .cvars
                .force(cvar, &setting.to_string(), Rights::Operator)
                .map(drop)
                .map_err(|it| it.to_string()),
            Action::Permit { game, grant } => self.store_grant(&game, &grant).map(|()| {
                self.println(format_args!(
                    "From the next start of its modules, {game} may:\n{}",
                    describe(&grant)
                ));
            }),
        };
        outcome.unwrap_or_else(|error| self.warn(error));
    }
}

/// Whether the command `name` is a ui's `permit`, which is only a request.
pub(crate) fn is_request(rights: Rights, name: &str) -> bool {
    rights == UI && name.eq_ignore_ascii_case("permit")
}

/// The `permit` command.
pub(crate) fn permit(common: &mut Common, Command { args, .. }: &Command) {
    let roots = common.vfs.roots();
    let game = match args.get(1) {
        "" if args.len() > 1 => roots.base_game.clone(),
        "" => roots.current_game().to_owned(),
        folder => folder.to_owned(),
    };
    let files = if game.eq_ignore_ascii_case(roots.current_game()) {
        common.vfs.clone()
    } else if roots.has_game(&game) && !common.vfs.is_guest() {
        Arc::new(Vfs::open(&roots.only(&game)))
    } else {
        return common.error(format_args!("permit: there is no mod {game}"));
    };
    match common.wanted_grant(&files) {
        Err(error) => common.warn(format_args!("permit: {error}")),
        Ok(grant) if grant == Grant::default() => {
            common.println(format_args!("{game} asks for nothing that it has not been granted"));
        }
        Ok(grant) if common.buffer.origin() == Rights::Operator => {
            common.carry_out(Action::Permit { game, grant })
        }
        Ok(grant) => {
            let question =
                format!("The mod {} asks for permission to:\n{}", game.replace('^', " "), describe(&grant));
            common.ask(question, Action::Permit { game, grant });
        }
    }
}

fn describe(grant: &Grant) -> String {
    let pins = grant.pins.iter().flatten().map(|digest| format!("  run the module with SHA-256 {digest}"));
    grant.permissions.iter().map(|want| format!("  {want}")).chain(pins).collect::<Vec<_>>().join("\n")
}
