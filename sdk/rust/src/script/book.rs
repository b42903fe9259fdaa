//! The code of a game's scripts, and running a frame of it.

use std::collections::{BTreeMap, BTreeSet};

use super::place::{self, Place};
use super::scheduler::{Progress, Thread};
use super::steps::Step;
use super::{Detour, Host, Script};

/// A game's scripts, by name. It never changes while they run, and is not saved.
pub struct Book<H: Host> {
    chapters: BTreeMap<String, Chapter<H>>,
}

struct Chapter<H: Host> {
    script: Script<H>,
    places: Vec<(usize, Place)>,
}

/// What all turns of a frame share.
struct Frame {
    elapsed: u32,
    events: BTreeSet<String>,
    detours: Vec<Detour>,
}

impl<H: Host> Default for Book<H> {
    fn default() -> Self {
        Self { chapters: BTreeMap::new() }
    }
}

impl<H: Host> Book<H> {
    /// Adds a script, in place of any with that name. `write` lists its steps.
    pub fn add(&mut self, name: impl Into<String>, write: impl FnOnce(&mut Script<H>)) {
        let mut script = Script { steps: Vec::new() };
        write(&mut script);
        self.chapters.insert(name.into(), Chapter { places: place::survey(&script), script });
    }

    /// Gives each running script its turn, `elapsed` milliseconds after the last. Returns what went wrong with
    /// scripts that were saved under other code, or started by a wrong name.
    pub fn run(&self, game: &mut H::Game<'_>, elapsed: u32) -> Vec<Detour> {
        let events = std::mem::take(&mut H::scheduler(game).events);
        let mut frame = Frame { elapsed, events, detours: Vec::new() };
        // By name, so that scripts which keep starting each other have one turn each too.
        let mut served = BTreeSet::new();
        loop {
            let threads = &H::scheduler(game).threads;
            let Some(thread) = threads.iter().find(|it| !served.contains(&it.script)).cloned() else {
                return frame.detours;
            };
            served.insert(thread.script.clone());
            let id = thread.id;
            let rest = match self.chapters.get(&thread.script) {
                Some(chapter) => chapter.take_turn(game, thread, &mut frame),
                None => {
                    frame.detours.push(Detour::Missing(thread.script));
                    None
                }
            };
            let scheduler = H::scheduler(game);
            match scheduler.thread(id).zip(rest) {
                Some((thread, progress)) => thread.progress = progress,
                None => scheduler.retire(id),
            }
        }
    }
}

impl<H: Host> Chapter<H> {
    /// Returns where the thread comes to rest, unless it has ended or been stopped.
    fn take_turn(&self, game: &mut H::Game<'_>, mut thread: Thread, frame: &mut Frame) -> Option<Progress> {
        let mut at = self.resume(&mut thread, frame);
        let Thread { id, mut progress, .. } = thread;
        let mut looped = false;
        loop {
            H::scheduler(game).thread(id)?;
            at = match self.script.steps.get(at)? {
                Step::Mark(name) => {
                    progress.marks.retain(|mark| mark != name);
                    progress.marks.push(name.clone());
                    at + 1
                }
                Step::Run(action) => {
                    action(game);
                    at + 1
                }
                Step::Start(name) => {
                    H::scheduler(game).spawn(name, Some(id), Progress::default());
                    at + 1
                }
                Step::Wait(arms) => match arms.iter().find(|(wait, _)| wait.is_over(game, &progress)) {
                    Some(&(_, to)) => to,
                    None => break,
                },
                Step::Unless(condition, _) if condition(game) => at + 1,
                Step::Unless(_, to) | Step::Skip(to) => *to,
                Step::Again(_) if looped => break,
                Step::Again(to) => {
                    looped = true;
                    *to
                }
            };
            progress.waited = 0;
            progress.heard.clear();
        }
        progress.place = self.places.iter().find(|(step, _)| *step == at).map(|(_, place)| place.clone());
        Some(progress)
    }

    /// Finds the step that a thread goes on from, and tells it what has happened since its last turn.
    fn resume(&self, thread: &mut Thread, frame: &mut Frame) -> usize {
        let progress = &mut thread.progress;
        if let Some(&(at, _)) = self.places.iter().find(|(_, place)| Some(place) == progress.place.as_ref()) {
            progress.waited = progress.waited.saturating_add(frame.elapsed);
            if let Step::Wait(arms) = &self.script.steps[at] {
                let wanted = |event: &&String| arms.iter().any(|(wait, _)| wait.listens_for(event));
                progress.heard.extend(frame.events.iter().filter(wanted).cloned());
            }
            return at;
        }

        let passed = std::mem::take(&mut progress.marks);
        let marks: Vec<_> = passed.iter().filter(|it| self.script.find_mark(it).is_some()).cloned().collect();
        let mark = marks.last().cloned();
        let at = mark.as_ref().and_then(|mark| self.script.find_mark(mark)).unwrap_or(0);
        if progress.place.is_some() || marks != passed {
            frame.detours.push(Detour::Rewound { script: thread.script.clone(), mark });
        }
        *progress = Progress { marks, ..Progress::default() };
        at
    }
}
