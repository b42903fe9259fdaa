//! Questions to single servers, from waiting their turn to an answer or a time-out.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::task::Poll;
use std::time::Duration;

use crate::uplink::{Families, Uplink};
use crate::wire::{Question, Status};
use crate::{BrowserError, List, Target};

/// Who wants an answer. Each has a bound of its own on how much it asks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Asker {
    List(List),
    /// A slot of the legacy ping queue.
    Slot(usize),
    Details,
    Console,
}

pub(crate) struct Probe {
    pub asker: Asker,
    pub target: Target,
    pub question: Question,
    families: Families,
    tries_left: u8,
}

/// How a probe ended.
pub(crate) type Report = (Probe, Result<Reply, BrowserError>);

pub(crate) struct Reply {
    pub from: SocketAddr,
    pub round_trip: Duration,
    pub status: Status,
}

#[derive(Default)]
pub(crate) struct Probes {
    waiting: VecDeque<Probe>,
    sent: Vec<Sent>,
}

struct Sent {
    probe: Probe,
    to: SocketAddr,
    /// Each try has its own, so that a late answer cannot pass for a quick one.
    challenge: String,
    at: Duration,
}

impl Probe {
    pub fn new(asker: Asker, target: Target, question: Question) -> Self {
        let tries_left = match asker {
            // The ui that reads the slot gives up after one time-out.
            Asker::Slot(_) => 1,
            Asker::List(_) => 2,
            Asker::Details | Asker::Console => 3,
        };
        Self { asker, target, question, families: Families::ANY, tries_left }
    }

    /// The same probe, kept to some IP versions.
    pub fn over(self, families: Families) -> Self {
        Self { families, ..self }
    }
}

impl Probes {
    /// A single question goes before the thousands of a list.
    pub fn start(&mut self, probe: Probe) {
        let is_listed = |probe: &Probe| matches!(probe.asker, Asker::List(_));
        let place = if is_listed(&probe) { None } else { self.waiting.iter().position(is_listed) };
        self.waiting.insert(place.unwrap_or(self.waiting.len()), probe);
    }

    pub fn cancel(&mut self, unwanted: impl Fn(&Probe) -> bool) {
        self.waiting.retain(|probe| !unwanted(probe));
        self.sent.retain(|sent| !unwanted(&sent.probe));
    }

    pub fn of(&self, asker: Asker) -> impl Iterator<Item = &Probe> {
        let all = self.sent.iter().map(|sent| &sent.probe).chain(&self.waiting);
        all.filter(move |probe| probe.asker == asker)
    }

    /// Sends what there is room for, and gives the probes that have failed.
    pub fn poll(&mut self, uplink: &mut Uplink, time_out: Duration) -> Vec<Report> {
        let mut failed = Vec::new();
        let overdue: Vec<Sent> = self.sent.extract_if(.., |sent| uplink.now >= sent.at + time_out).collect();
        for Sent { probe, .. } in overdue {
            match probe.tries_left {
                0 => {
                    let error = BrowserError::NoAnswer(probe.target.to_string());
                    failed.push((probe, Err(error)));
                }
                _ => self.start(probe),
            }
        }

        // A slow lookup or a busy host holds up nobody else, and keeps its place.
        let mut passed = Vec::new();
        while uplink.has_room(1)
            && let Some(mut probe) = self.waiting.pop_front()
        {
            match uplink.locate(&probe.target, probe.families) {
                Poll::Pending => passed.push(probe),
                Poll::Ready(Err(error)) => failed.push((probe, Err(error))),
                Poll::Ready(Ok(to)) => match uplink.ask(to, probe.question) {
                    None => passed.push(probe),
                    Some(challenge) => {
                        probe.tries_left -= 1;
                        self.sent.push(Sent { probe, to, challenge, at: uplink.now });
                    }
                },
            }
        }
        passed.into_iter().rev().for_each(|probe| self.waiting.push_front(probe));
        failed
    }

    /// Ends the probe that `body` answers, if there is one.
    pub fn receive(&mut self, now: Duration, from: SocketAddr, to: Question, body: &[u8]) -> Option<Report> {
        let (index, status) = (self.sent.iter().enumerate())
            .filter(|(_, sent)| sent.to == from && sent.probe.question == to)
            .find_map(|(index, sent)| Some((index, to.read_answer(body, &sent.challenge)?)))?;
        let Sent { probe, at, .. } = self.sent.remove(index);
        Some((probe, Ok(Reply { from, round_trip: now.saturating_sub(at), status })))
    }
}
