//! Which bots pass their weights on, and which gives its own up.

use crate::Random;

/// The most bots that a family is selected from.
pub const MAX_RANKS: usize = 256;

/// Three different bots, by their places in a list of ranks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Family {
    /// The two whose weights are bred.
    pub parents: [usize; 2],
    /// The one that gets the result.
    pub child: usize,
}

/// Why no family can be selected.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum NoFamily {
    /// Fewer than three bots take part.
    #[error("breeding needs three bots whose rank is not negative")]
    TooFew,
    /// There are more than [`MAX_RANKS`] ranks.
    #[error("breeding cannot choose from more than {MAX_RANKS} bots")]
    TooMany,
}

impl Family {
    /// Draws the parents with chances in proportion to their ranks, and the child in proportion to how far
    /// it is behind the best of the rest. A bot whose rank is negative, or not finite, takes no part.
    pub fn select(ranks: &[f32], random: &mut Random) -> Result<Self, NoFamily> {
        if ranks.len() > MAX_RANKS {
            return Err(NoFamily::TooMany);
        }
        let mut bots: Vec<_> = ranks.iter().map(|&rank| f64::from(rank)).enumerate().collect();
        bots.retain(|&(_, rank)| rank.is_finite() && rank >= 0.0);
        if bots.len() < 3 {
            return Err(NoFamily::TooFew);
        }

        let parents = [draw(&mut bots, random), draw(&mut bots, random)];
        let best = bots.iter().map(|&(_, rank)| rank).fold(0.0, f64::max);
        bots.iter_mut().for_each(|(_, rank)| *rank = best - *rank);
        Ok(Self { parents, child: draw(&mut bots, random) })
    }
}

/// Takes one of the `bots` out, each of which holds so many tickets. If none holds any, all are as likely.
fn draw(bots: &mut Vec<(usize, f64)>, random: &mut Random) -> usize {
    let luck = f64::from(random.unit());
    let mut winning = luck * bots.iter().map(|&(_, tickets)| tickets).sum::<f64>();
    let holder = bots.iter().position(|&(_, tickets)| {
        winning -= tickets;
        winning < 0.0
    });
    bots.remove(holder.unwrap_or((luck * bots.len() as f64) as usize)).0
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How often each bot is the first parent and the child, in a thousand families.
    fn roles<const N: usize>(ranks: [f32; N]) -> ([u32; N], [u32; N]) {
        let mut random = Random::new(1);
        let (mut first_parents, mut children) = ([0; N], [0; N]);
        for _ in 0..1000 {
            let Family { parents, child } = Family::select(&ranks, &mut random).unwrap();
            assert!(parents[0] != parents[1] && !parents.contains(&child));
            first_parents[parents[0]] += 1;
            children[child] += 1;
        }
        (first_parents, children)
    }

    #[test]
    fn the_strong_breed_and_the_weak_are_replaced() {
        let (parents, children) = roles([60.0, -1.0, 30.0, 10.0, f32::NAN, 0.0]);

        assert!((550..650).contains(&parents[0]) && (250..350).contains(&parents[2]), "{parents:?}");
        assert_eq!([parents[1], parents[4], parents[5]], [0; 3]);
        assert_eq!(children, [0, 0, 0, 0, 0, 1000]);
    }

    #[test]
    fn equals_have_equal_chances() {
        for rank in [0.0, f32::MAX] {
            let (parents, children) = roles([rank; 4]);
            assert!(parents.iter().chain(&children).all(|count| (200..300).contains(count)));
        }
    }

    #[test]
    fn a_family_needs_three_bots_from_a_list_that_is_not_too_long() {
        let select = |ranks: &[f32]| Family::select(ranks, &mut Random::new(1));

        assert_eq!(select(&[1.0, 2.0, -1.0, f32::INFINITY]), Err(NoFamily::TooFew));
        assert_eq!(select(&[1.0; MAX_RANKS + 1]), Err(NoFamily::TooMany));
    }
}
