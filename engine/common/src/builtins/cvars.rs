//! Commands that show, change or run one cvar.

use harena_console::{Command, Cvar, CvarError, CvarFlags, Rights, SetOutcome, leading_float};

use crate::Common;
use crate::mount::GAME;

impl Common {
    /// If `command` is a cvar's name, shows the cvar or sets it to the arguments. Says whether it is.
    pub fn execute_cvar(&mut self, Command { args, rights }: &Command) -> bool {
        let Some(cvar) = self.cvars.get(args.name(), Rights::Operator) else { return false };
        // A module could make a cvar of the first word of any text of the operator's, and so gain the rest.
        let is_planted = *rights == Rights::Operator && matches!(cvar.maker(), Rights::Module(_));
        let writer = if is_planted && !cvar.flags().contains(CvarFlags::PROTECTED) {
            self.buffer.origin()
        } else {
            *rights
        };
        if args.len() == 1 {
            show(self, args.name(), *rights);
        } else {
            assign(self, args.name(), &args.rest(1), writer);
        }
        true
    }
}

pub(super) fn set(common: &mut Common, Command { args, rights }: &Command, flags: CvarFlags) {
    let name = args.get(1);
    if args.len() == 2 {
        show(common, name, *rights);
    } else if assign(common, name, &args.rest(2), *rights)
        && let Err(error) = common.cvars.add_flags(name, flags, *rights)
    {
        complain(common, &error);
    }
}

pub(super) fn reset(common: &mut Common, Command { args, rights }: &Command) {
    let outcome = common.cvars.reset(args.get(1), *rights);
    report(common, args.get(1), outcome);
}

pub(super) fn reset_all(common: &mut Common, Command { rights, .. }: &Command) {
    let kept = CvarFlags::ROM | CvarFlags::INIT | CvarFlags::NORESTART;
    let all =
        common.cvars.iter().filter(|(_, cvar)| !cvar.flags().intersects(kept) && cvar.name() != GAME.name);
    for name in all.map(|(_, cvar)| cvar.name().to_owned()).collect::<Vec<_>>() {
        // What is out of reach of `rights` stays as it is.
        common.cvars.unset(&name, *rights).or_else(|_| common.cvars.reset(&name, *rights).map(drop)).ok();
    }
}

pub(super) fn unset(common: &mut Common, Command { args, rights }: &Command) {
    match common.cvars.unset(args.get(1), *rights) {
        Ok(()) | Err(CvarError::Unknown(_)) => {}
        Err(error) => complain(common, &error),
    }
}

pub(super) fn toggle(common: &mut Common, Command { args, rights }: &Command) {
    let name = args.get(1);
    let current =
        common.cvars.get(name, *rights).map_or("", |cvar| cvar.latched_text().unwrap_or(cvar.text()));
    let next = match &args.words()[2..] {
        [] if leading_float(current) == 0.0 => "1",
        [] => "0",
        [_] => return common.warn("toggle needs no value, or at least two"),
        values => values.iter().skip_while(|value| *value != current).nth(1).unwrap_or(&values[0]),
    };
    assign(common, name, next, *rights);
}

pub(super) fn print(common: &mut Common, Command { args, rights }: &Command) {
    show(common, args.get(1), *rights);
}

pub(super) fn run_value(common: &mut Common, Command { args, rights }: &Command) {
    let name = args.get(1);
    let outcome = match common.cvars.get(name, *rights) {
        Some(cvar) if is_report(cvar) => {
            return common.warn(format_args!("vstr {name}: that cvar holds no commands"));
        }
        Some(cvar) => common.buffer.insert(cvar.text(), cvar.writer()),
        // Scripts run cvars that they may or may not have set.
        None => return common.debug(format_args!("vstr {name}: there is no such cvar")),
    };
    if let Err(error) = outcome {
        common.warn(format_args!("vstr {name}: {error}"));
    }
}

/// The cvars that text with `rights` may know of.
pub(super) fn visible_cvars(common: &Common, rights: Rights) -> impl Iterator<Item = &Cvar> {
    let cvars = common.cvars.iter().map(|(_, cvar)| cvar);
    cvars.filter(move |cvar| rights == Rights::Operator || !cvar.flags().contains(CvarFlags::PRIVATE))
}

/// A cvar's value as the console shows it, which keeps the remote console's password out of logs.
pub(super) fn shown_text(cvar: &Cvar) -> &str {
    let is_password = cvar.name().to_ascii_lowercase().ends_with("password");
    let is_hidden = is_password && cvar.flags().contains(CvarFlags::PRIVATE) && !cvar.text().is_empty();
    if is_hidden { "********" } else { cvar.text() }
}

/// Sets a cvar, and says whether that worked.
fn assign(common: &mut Common, name: &str, value: &str, rights: Rights) -> bool {
    let outcome = common.set_cvar(name, value, rights, false);
    if !report(common, name, outcome) {
        return false;
    }
    if let Some(cvar) = common.cvars.get(name, rights)
        && let Some((min, max)) = cvar.range()
        && !(min..=max).contains(&leading_float(value))
    {
        common.warn(format_args!("{name} is limited to the range from {min} to {max}"));
    }
    true
}

fn report(common: &mut Common, name: &str, outcome: Result<SetOutcome, CvarError>) -> bool {
    match &outcome {
        // Latched values from the start-up configs are applied before anything reads them.
        Ok(SetOutcome::Latched) if common.saved_version.is_some() => {
            common.println(format_args!("{name} will be changed upon restarting."));
        }
        Ok(_) => {}
        Err(error) => complain(common, error),
    }
    outcome.is_ok()
}

fn complain(common: &mut Common, error: &CvarError) {
    if !common.report_protected(error) {
        common.warn(error);
    }
}

/// Admin tools parse the first line, so its form is ioquake3's.
fn show(common: &mut Common, name: &str, rights: Rights) {
    let Some(cvar) = common.cvars.get(name, rights) else {
        return common.warn(CvarError::Unknown(name.to_owned()));
    };
    let mut text = format!("\"{}\" is:\"{}^7\"", cvar.name(), shown_text(cvar));
    if !cvar.flags().intersects(CvarFlags::ROM | CvarFlags::PRIVATE) {
        if cvar.text() == cvar.default_text() {
            text += ", the default";
        } else {
            text += &format!(" default:\"{}^7\"", cvar.default_text());
        }
    }
    if let Some(latched) = cvar.latched_text() {
        text += &format!("\nlatched: \"{latched}\"");
    }
    if !cvar.help().is_empty() {
        text += &format!("\n{}", cvar.help());
    }
    common.println(text);
}

/// Whether the engine keeps a cvar to report something, such as a map's name. It writes those with the
/// operator's rights, but a module may have chosen the words.
fn is_report(cvar: &Cvar) -> bool {
    cvar.writer() == Rights::Operator && (cvar.flags().contains(CvarFlags::ROM) || cvar.name() == GAME.name)
}
