//! The goals that a bot is on its way to, with the most pressing on top.

use super::{Goal, Places};

/// As in Quake III. Its games need two: a long-term goal, and a nearby one.
const MAX_GOALS: usize = 7;

/// A bot's goals.
#[derive(Debug, Clone, Default)]
pub struct GoalStack {
    goals: Vec<Goal>,
}

/// Why a goal was not pushed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("a bot cannot have more than {MAX_GOALS} goals")]
pub struct StackFull;

impl GoalStack {
    /// Puts `goal` on top.
    pub fn push(&mut self, goal: Goal) -> Result<(), StackFull> {
        if self.goals.len() == MAX_GOALS {
            return Err(StackFull);
        }
        self.goals.push(goal);
        Ok(())
    }

    /// Takes the top goal off, if there is one.
    pub fn pop(&mut self) {
        self.goals.pop();
    }

    /// Takes all off.
    pub fn clear(&mut self) {
        self.goals.clear();
    }

    /// The most pressing goal.
    pub fn top(&self) -> Option<&Goal> {
        self.goals.last()
    }

    /// The one below it.
    pub fn second(&self) -> Option<&Goal> {
        self.goals.iter().nth_back(1)
    }

    /// A line for each goal, from the bottom up.
    pub fn describe(&self, places: &Places) -> Vec<String> {
        let names = self.goals.iter().map(|goal| places.name(goal.number).unwrap_or("not an item"));
        (1..).zip(names).map(|(level, name)| format!("{level}: {name}")).collect()
    }

    /// Puts `goal` on top even if the oldest must go, for a game that forgets to pop expects its choice there.
    pub(super) fn force(&mut self, goal: Goal) {
        if self.goals.len() == MAX_GOALS {
            self.goals.remove(0);
        }
        self.goals.push(goal);
    }
}
