//! What a script can wait for.

use super::scheduler::Progress;
use super::{Condition, Host};

/// Something to wait for. Make one with [`after`], [`event`], [`until`] or [`ended`], and combine them.
///
/// ```
/// # use harena_sdk::script::{Host, Wait, after, event};
/// # fn example<H: Host>() -> Wait<H> {
/// // Both bosses, in either order; or five minutes.
/// event("king dead").and(event("queen dead")).or(after(300_000))
/// # }
/// ```
#[must_use = "a wait does nothing until it is given to `Script::wait`"]
pub struct Wait<H: Host>(Kind<H>);

enum Kind<H: Host> {
    Time(u32),
    Event(String),
    Condition(Condition<H>),
    Ended(String),
    Any(Vec<Wait<H>>),
    All(Vec<Wait<H>>),
}

/// Ends in the first frame in which the wait has lasted this long.
pub fn after<H: Host>(milliseconds: u32) -> Wait<H> {
    Wait(Kind::Time(milliseconds))
}

/// Ends once `name` has been [signalled](super::Scheduler::signal) during the wait.
pub fn event<H: Host>(name: impl Into<String>) -> Wait<H> {
    Wait(Kind::Event(name.into()))
}

/// Ends when `condition` holds, which is asked at once and then in each frame.
///
/// A closure may need its host named, as in `until::<Vault>(|vault| vault.open)`.
pub fn until<H: Host>(condition: impl Fn(&mut H::Game<'_>) -> bool + 'static) -> Wait<H> {
    Wait(Kind::Condition(Box::new(condition)))
}

/// Ends when the script called `name` is not running.
pub fn ended<H: Host>(name: impl Into<String>) -> Wait<H> {
    Wait(Kind::Ended(name.into()))
}

/// Ends with the first of `waits`; never, if there are none.
pub fn any<H: Host>(waits: impl IntoIterator<Item = Wait<H>>) -> Wait<H> {
    Wait(Kind::Any(waits.into_iter().collect()))
}

/// Ends with the last of `waits`. Events are remembered, but conditions must hold in the same frame.
pub fn all<H: Host>(waits: impl IntoIterator<Item = Wait<H>>) -> Wait<H> {
    Wait(Kind::All(waits.into_iter().collect()))
}

impl<H: Host> Wait<H> {
    /// This or `other`, whichever is first. See [`any`].
    pub fn or(self, other: Self) -> Self {
        any([self, other])
    }

    /// Both this and `other`. See [`all`].
    pub fn and(self, other: Self) -> Self {
        all([self, other])
    }

    pub(super) fn is_over(&self, game: &mut H::Game<'_>, progress: &Progress) -> bool {
        match &self.0 {
            Kind::Time(duration) => progress.waited >= *duration,
            Kind::Event(name) => progress.heard.contains(name),
            Kind::Condition(condition) => condition(game),
            Kind::Ended(name) => !H::scheduler(game).is_running(name),
            Kind::Any(waits) => waits.iter().any(|wait| wait.is_over(game, progress)),
            Kind::All(waits) => waits.iter().all(|wait| wait.is_over(game, progress)),
        }
    }

    pub(super) fn listens_for(&self, event: &str) -> bool {
        match &self.0 {
            Kind::Event(name) => name == event,
            Kind::Any(waits) | Kind::All(waits) => waits.iter().any(|wait| wait.listens_for(event)),
            Kind::Time(_) | Kind::Condition(_) | Kind::Ended(_) => false,
        }
    }

    /// What it is known by in a save. Durations are left out, so that they can be tuned in a running game.
    pub(super) fn outline(&self) -> String {
        let joined = |waits: &[Self], word| waits.iter().map(Self::outline).collect::<Vec<_>>().join(word);
        match &self.0 {
            Kind::Time(_) => "time".to_owned(),
            Kind::Event(name) => format!("event '{name}'"),
            Kind::Condition(_) => "a condition".to_owned(),
            Kind::Ended(name) => format!("the end of '{name}'"),
            Kind::Any(waits) => format!("({})", joined(waits, " or ")),
            Kind::All(waits) => format!("({})", joined(waits, " and ")),
        }
    }
}
