//! Writing a script down, as a flat list of steps with jumps.

use super::{Action, Condition, Host, Wait, after, ended, until};

/// The steps of one script. Each method adds to its end.
pub struct Script<H: Host> {
    pub(super) steps: Vec<Step<H>>,
}

pub(super) enum Step<H: Host> {
    Mark(String),
    Run(Action<H>),
    Start(String),
    /// Goes to the step given with the first of these that is over.
    Wait(Vec<(Wait<H>, usize)>),
    /// Goes to the step unless the condition holds.
    Unless(Condition<H>, usize),
    /// Goes forward to the step.
    Skip(usize),
    /// Goes back to the step.
    Again(usize),
}

/// Stands for a step that is yet to be written. It is also beyond the end of any script.
const LATER: usize = usize::MAX;

impl<H: Host> Script<H> {
    /// Does something to the game.
    pub fn run(&mut self, action: impl Fn(&mut H::Game<'_>) + 'static) {
        self.steps.push(Step::Run(Box::new(action)));
    }

    /// Waits. If there is nothing to wait for, the script goes on in the same frame.
    pub fn wait(&mut self, wait: Wait<H>) {
        self.race(|race| race.on(wait, |_| {}));
    }

    /// Waits until `condition` holds.
    pub fn wait_until(&mut self, condition: impl Fn(&mut H::Game<'_>) -> bool + 'static) {
        self.wait(until(condition));
    }

    /// Waits for some milliseconds.
    pub fn sleep(&mut self, milliseconds: u32) {
        self.wait(after(milliseconds));
    }

    /// Waits, but no longer than `milliseconds`. If the time runs out, the steps of `late` come next.
    pub fn wait_at_most(&mut self, milliseconds: u32, wait: Wait<H>, late: impl FnOnce(&mut Self)) {
        self.race(|race| {
            race.on(wait, |_| {});
            race.on(after(milliseconds), late);
        });
    }

    /// Waits for several things, and takes the steps of the one that comes first. In a tie, that is the one
    /// written first.
    ///
    /// ```
    /// # use harena_sdk::script::{Host, Script, after, event};
    /// # fn example<H: Host>(script: &mut Script<H>) {
    /// script.race(|race| {
    ///     race.on(event("bomb defused"), |script| script.start("victory"));
    ///     race.on(after(45_000), |script| script.start("explosion"));
    /// });
    /// # }
    /// ```
    pub fn race(&mut self, entrants: impl FnOnce(&mut Race<H>)) {
        let start = self.push(Step::Wait(Vec::new()));
        let mut race = Race { script: self, arms: Vec::new(), exits: Vec::new() };
        entrants(&mut race);
        let Race { arms, exits, .. } = race;
        self.steps[start] = Step::Wait(arms);
        exits.into_iter().for_each(|exit| self.land(exit));
    }

    /// Takes the steps of `body` only if `condition` holds.
    pub fn when(
        &mut self,
        condition: impl Fn(&mut H::Game<'_>) -> bool + 'static,
        body: impl FnOnce(&mut Self),
    ) {
        self.either(condition, body, |_| {});
    }

    /// Takes the steps of `yes` if `condition` holds, and those of `no` if not.
    pub fn either(
        &mut self,
        condition: impl Fn(&mut H::Game<'_>) -> bool + 'static,
        yes: impl FnOnce(&mut Self),
        no: impl FnOnce(&mut Self),
    ) {
        let test = self.push(Step::Unless(Box::new(condition), LATER));
        yes(self);
        let exit = self.push(Step::Skip(LATER));
        self.land(test);
        no(self);
        self.land(exit);
    }

    /// Takes the steps of `body` again and again, until the script is stopped.
    pub fn repeat(&mut self, body: impl FnOnce(&mut Self)) {
        self.repeat_while(|_| true, body);
    }

    /// Takes the steps of `body` for as long as `condition` holds before them.
    pub fn repeat_while(
        &mut self,
        condition: impl Fn(&mut H::Game<'_>) -> bool + 'static,
        body: impl FnOnce(&mut Self),
    ) {
        let test = self.push(Step::Unless(Box::new(condition), LATER));
        body(self);
        self.push(Step::Again(test));
        self.land(test);
    }

    /// Ends this script. Those that it started go on.
    pub fn finish(&mut self) {
        self.push(Step::Skip(LATER));
    }

    /// Starts another script beside this one, unless it is running. Stopping this one then stops both.
    pub fn start(&mut self, name: impl Into<String>) {
        self.push(Step::Start(name.into()));
    }

    /// Starts another script, and waits for it to end.
    pub fn call(&mut self, name: impl Into<String>) {
        let name = name.into();
        self.start(&name);
        self.wait(ended(name));
    }

    /// Stops a script, and those that it started. See [`Scheduler::stop`](super::Scheduler::stop).
    pub fn stop(&mut self, name: impl Into<String>) {
        let name = name.into();
        self.run(move |game| H::scheduler(game).stop(&name));
    }

    /// Signals an event. See [`Scheduler::signal`](super::Scheduler::signal).
    pub fn signal(&mut self, event: impl Into<String>) {
        let event = event.into();
        self.run(move |game| H::scheduler(game).signal(&event));
    }

    /// Names a point from which the script can be taken up again if its [code changes](super#changed-code),
    /// or [begun](super::Scheduler::start_at).
    ///
    /// # Panics
    /// If the script has such a mark already.
    pub fn mark(&mut self, name: impl Into<String>) {
        let name = name.into();
        assert!(self.find_mark(&name).is_none(), "a script has two marks called '{name}'");
        self.push(Step::Mark(name));
    }

    pub(super) fn find_mark(&self, name: &str) -> Option<usize> {
        self.steps.iter().position(|step| matches!(step, Step::Mark(mark) if mark == name))
    }

    fn push(&mut self, step: Step<H>) -> usize {
        self.steps.push(step);
        self.steps.len() - 1
    }

    /// Points the jump at `from` to the step that will be written next.
    fn land(&mut self, from: usize) {
        let next = self.steps.len();
        if let Step::Unless(_, to) | Step::Skip(to) = &mut self.steps[from] {
            *to = next;
        }
    }
}

/// The things that a [`Script::race`] waits for.
pub struct Race<'s, H: Host> {
    script: &'s mut Script<H>,
    arms: Vec<(Wait<H>, usize)>,
    exits: Vec<usize>,
}

impl<H: Host> Race<'_, H> {
    /// Takes the steps of `body` if `wait` is over first.
    pub fn on(&mut self, wait: Wait<H>, body: impl FnOnce(&mut Script<H>)) {
        self.arms.push((wait, self.script.steps.len()));
        body(self.script);
        self.exits.push(self.script.push(Step::Skip(LATER)));
    }
}
