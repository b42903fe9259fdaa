//! What a ui may only ask for. The client puts the question to the player in a prompt of the engine's own.

use harena_console::{Command, CvarError, ModuleKind, Rights, SetOutcome, leading_int};
use harena_policy::Grant;

use crate::Common;

const UI: Rights = Rights::Module(ModuleKind::Ui);
const DOWNLOADS: &str = "cl_allowDownload";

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
enum Action {
    AllowDownloads(i32),
    Permit { game: String, grant: Grant },
}

#[derive(Default)]
pub(crate) struct Requests {
    open: Option<Request>,
    refusals: u32,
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
        }
    }

    /// Deals with a protected cvar that a ui may ask to change, if `name` is one.
    pub(crate) fn ask_to_set(
        &mut self,
        name: &str,
        value: &str,
        rights: Rights,
    ) -> Option<Result<SetOutcome, CvarError>> {
        if rights != UI || !name.eq_ignore_ascii_case(DOWNLOADS) {
            return None;
        }
        Some(match leading_int(value) {
            // Closing a door needs no consent.
            0 => self.cvars.force(DOWNLOADS, "0", Rights::Operator),
            setting => {
                let question = "The menu asks to turn downloads on.\n\
                                Servers could then send maps and mods, which run in the sandbox.";
                self.ask(question.to_owned(), Action::AllowDownloads(setting));
                Err(CvarError::Protected { name: name.to_owned(), rights })
            }
        })
    }

    /// An open question stays as it is, so that it cannot be swapped under the player's finger.
    fn ask(&mut self, question: String, action: Action) {
        if self.requests.refusals >= MAX_REFUSALS {
            self.remark(format!(
                "the menu has been refused {MAX_REFUSALS} times, and may ask no more; use the console"
            ));
        } else if self.requests.open.is_none() {
            self.requests.open = Some(Request { question, action });
        }
    }

    fn carry_out(&mut self, action: Action) {
        let outcome = match action {
            Action::AllowDownloads(setting) => self
                .cvars
                .force(DOWNLOADS, &setting.to_string(), Rights::Operator)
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
pub(crate) fn permit(common: &mut Common, _: &Command) {
    let game = common.vfs.roots().current_game().to_owned();
    match common.wanted_grant() {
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
