//! Fuzzy weights: how much a bot wants each item or weapon, given what it has and what it sees.
//!
//! ```text
//! weight "item_health" {
//!     switch (INVENTORY_HEALTH) {
//!         case 50: return balance(200, 150, 250);
//!         case 100: return 20;
//!         default: return 0;
//!     }
//! }
//! ```
//!
//! A case holds for the amounts below its number, and fades in from the case before it: with 75 health the
//! weight above is 110. The default does not fade in.

mod read;
#[cfg(test)]
mod tests;
mod write;

use crate::Random;

/// How many amounts an old game's inventory has.
pub const INVENTORY_SLOTS: usize = 256;

/// No weight is greater, whatever a file says and however long it evolves.
const HEAVIEST: f32 = 1e9;

/// The weights of one file. Displayed, they are the text of such a file.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Weights {
    named: Vec<(String, Rule)>,
}

/// One weight of a [`Weights`]. It means nothing in another file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct WeightId(usize);

/// Why two files of weights cannot be bred.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the weights cannot be interbred, since the files differ in the form of \"{0}\"")]
pub struct Unlike(String);

#[derive(Debug, Clone, PartialEq)]
enum Rule {
    Fixed(f32),
    Balance(Balance),
    Switch(Switch),
}

/// A weight that varies, and that evolution may change.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Balance {
    usual: f32,
    least: f32,
    most: f32,
}

#[derive(Debug, Clone, PartialEq)]
struct Switch {
    /// The place in the inventory whose amount decides.
    slot: usize,
    /// In the order written, which need not be rising.
    cases: Vec<Case>,
}

#[derive(Debug, Clone, PartialEq)]
struct Case {
    below: i32,
    rule: Rule,
}

impl Weights {
    /// The first weight called `name`, in any letter case.
    pub fn find(&self, name: &str) -> Option<WeightId> {
        self.names().position(|known| known.eq_ignore_ascii_case(name)).map(WeightId)
    }

    /// The names of the weights, in the order written.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.named.iter().map(|(name, _)| name.as_str())
    }

    /// A weight with every balance at its usual value. What `inventory` is too short for counts as none.
    pub fn weigh(&self, id: WeightId, inventory: &[i32]) -> f32 {
        self.named.get(id.0).map_or(0.0, |(_, rule)| rule.weigh(inventory, None))
    }

    /// A weight with its balances drawn from their ranges, so that a bot does not always choose alike.
    pub fn weigh_undecided(&self, id: WeightId, inventory: &[i32], random: &mut Random) -> f32 {
        self.named.get(id.0).map_or(0.0, |(_, rule)| rule.weigh(inventory, Some(random)))
    }

    /// Moves each balance at random. At a `strength` of 1, which is the most, that is by up to half of its
    /// range, and once in a hundred times by up to all of it. The range grows to hold the new value.
    pub fn mutate(&mut self, strength: f32, random: &mut Random) {
        let strength = if strength > 0.0 { strength.min(1.0) } else { return };
        for Balance { usual, least, most } in self.balances_mut() {
            let reach = if random.chance(0.01) { strength } else { strength / 2.0 };
            *usual = (*usual + random.signed() * reach * (*most - *least)).clamp(0.0, HEAVIEST);
            (*least, *most) = (least.min(*usual), most.max(*usual));
        }
    }

    /// Puts each balance halfway between those of the parents. All three must have the same form.
    pub fn breed(&mut self, mother: &Self, father: &Self) -> Result<(), Unlike> {
        self.check_likeness(mother)?;
        self.check_likeness(father)?;
        let (mut mother, mut father) = (mother.clone(), father.clone());
        let parents = mother.balances_mut().into_iter().zip(father.balances_mut());
        for (child, (mother, father)) in self.balances_mut().into_iter().zip(parents) {
            *child = Balance {
                usual: mother.usual.midpoint(father.usual),
                least: mother.least.midpoint(father.least),
                most: mother.most.midpoint(father.most),
            };
        }
        Ok(())
    }

    /// About how much memory this holds.
    pub fn bytes(&self) -> usize {
        self.named.iter().map(|(name, rule)| size_of::<(String, Rule)>() + name.len() + rule.bytes()).sum()
    }

    fn check_likeness(&self, other: &Self) -> Result<(), Unlike> {
        let shared = self.named.len().min(other.named.len());
        let different = (self.named.iter().zip(&other.named))
            .find(|(ours, theirs)| !ours.0.eq_ignore_ascii_case(&theirs.0) || !ours.1.is_like(&theirs.1))
            .map(|(ours, _)| ours);
        let odd = different.or(self.named.get(shared)).or(other.named.get(shared));
        odd.map_or(Ok(()), |(name, _)| Err(Unlike(name.clone())))
    }

    /// Every balance, in the order written.
    fn balances_mut(&mut self) -> Vec<&mut Balance> {
        let mut waiting: Vec<_> = self.named.iter_mut().rev().map(|(_, rule)| rule).collect();
        let mut balances = Vec::new();
        while let Some(rule) = waiting.pop() {
            match rule {
                Rule::Fixed(_) => {}
                Rule::Balance(balance) => balances.push(balance),
                Rule::Switch(switch) => {
                    waiting.extend(switch.cases.iter_mut().rev().map(|case| &mut case.rule))
                }
            }
        }
        balances
    }
}

impl Rule {
    fn weigh(&self, inventory: &[i32], random: Option<&mut Random>) -> f32 {
        match (self, random) {
            (Self::Fixed(weight), _) => *weight,
            (Self::Balance(balance), None) => balance.usual,
            (Self::Balance(Balance { least, most, .. }), Some(random)) => {
                least + random.unit() * (most - least)
            }
            (Self::Switch(switch), random) => switch.weigh(inventory, random),
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Fixed(_), Self::Fixed(_)) | (Self::Balance(_), Self::Balance(_)) => true,
            (Self::Switch(ours), Self::Switch(theirs)) => {
                ours.cases.len() == theirs.cases.len()
                    && ours
                        .cases
                        .iter()
                        .zip(&theirs.cases)
                        .all(|(ours, theirs)| ours.rule.is_like(&theirs.rule))
            }
            _ => false,
        }
    }

    fn bytes(&self) -> usize {
        let Self::Switch(switch) = self else { return 0 };
        switch.cases.iter().map(|case| size_of::<Case>() + case.rule.bytes()).sum()
    }

    fn is_switch(&self) -> bool {
        matches!(self, Self::Switch(_))
    }
}

impl Switch {
    fn weigh(&self, inventory: &[i32], mut random: Option<&mut Random>) -> f32 {
        let amount = inventory.get(self.slot).copied().unwrap_or(0);
        let Some(index) = self.cases.iter().position(|case| amount < case.below) else {
            let last = self.cases.last().filter(|case| !case.rule.is_switch());
            return last.map_or(0.0, |case| case.rule.weigh(inventory, None));
        };
        let case = &self.cases[index];
        let Some(before) = self.cases[..index].last() else { return case.rule.weigh(inventory, random) };

        // Quake III leaves nothing to chance in a switch that is inside a later case, and the ranges in
        // OpenArena's files are so wide that its bots would otherwise want very different things.
        let weight = case.rule.weigh(inventory, random.as_deref_mut().filter(|_| !case.rule.is_switch()));
        if case.below == Case::DEFAULT {
            return weight;
        }
        let share = amount.abs_diff(before.below) as f32 / case.below.abs_diff(before.below) as f32;
        (1.0 - share) * before.rule.weigh(inventory, random) + share * weight
    }
}

impl Case {
    /// `default` is only a case with this number, so one that is not last hides those after it.
    const DEFAULT: i32 = 999_999;
}
