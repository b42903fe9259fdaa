//! What a client tells a pure server of the paks that it has loaded.

/// The checksums in a `cp` command, each salted with the gamestate's feed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Proof {
    /// Of the paks with cgame and the ui, where there are such.
    pub modules: Vec<i32>,
    /// Of every pak that the client has read from, in rising order.
    pub referenced: Vec<i32>,
}

impl Proof {
    /// Reads `CGAME UI @ REFERENCED... CHECK`, which is what follows the server id.
    ///
    /// Gives `None` unless each pak is named once, and the check is the one for `feed`.
    pub fn parse(words: &[String], feed: i32) -> Option<Self> {
        let numbers = |words: &[String]| words.iter().map(|word| word.parse().ok()).collect();
        let parts: Vec<Vec<i32>> = words.split(|word| word == "@").map(numbers).collect::<Option<_>>()?;
        let [mut modules, mut referenced] = parts.try_into().ok()?;
        let check = referenced.pop()?;
        modules.retain(|&sum| sum != 0);
        referenced.sort_unstable();
        let is_sound = referenced.is_sorted_by(|a, b| a < b)
            && check == referenced.iter().fold(feed ^ referenced.len() as i32, |all, sum| all ^ sum);
        is_sound.then_some(Self { modules, referenced })
    }
}
