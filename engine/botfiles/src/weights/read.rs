//! Reads a file of weights.

use harena_formats::FormatError;

use super::{Balance, Case, HEAVIEST, Rule, Switch, Weights};
use crate::{Loader, Source, fields};

/// Quake III allows 128, and OpenArena has 53.
const MAX_WEIGHTS: usize = 512;
/// In a whole file. OpenArena has about 300.
const MAX_CASES: usize = 8192;
/// Of switches inside each other. OpenArena needs 3.
const MAX_DEPTH: usize = 16;

impl Weights {
    /// Loads `file`, which is below `botfiles/`.
    pub fn load(loader: &mut Loader, file: &str) -> Result<Self, FormatError> {
        let source = loader.bot_source(file)?;
        Reader { source, loader, cases: 0 }.weights()
    }
}

struct Reader<'a, 'files> {
    source: Source,
    loader: &'a mut Loader<'files>,
    /// How many have been read.
    cases: usize,
}

impl Reader<'_, '_> {
    fn weights(mut self) -> Result<Weights, FormatError> {
        let mut named = Vec::new();
        while self.source.more()? {
            self.source.expect("weight")?;
            if named.len() == MAX_WEIGHTS {
                return Err(self.source.error(format!("there are more than {MAX_WEIGHTS} weights")));
            }
            named.push((fields::text(&mut self.source)?, self.rule(0)?));
        }
        Ok(Weights { named })
    }

    /// A `return` or a `switch`, with or without braces around it, inside `depth` switches.
    fn rule(&mut self, depth: usize) -> Result<Rule, FormatError> {
        let braced = self.source.accept("{");
        let rule = if self.source.accept("return") {
            self.result()?
        } else if self.source.accept("switch") {
            Rule::Switch(self.switch(depth + 1)?)
        } else {
            return Err(self.source.unexpected("return or switch"));
        };
        if braced {
            self.source.expect("}")?;
        }
        Ok(rule)
    }

    fn result(&mut self) -> Result<Rule, FormatError> {
        if !self.source.accept("balance") {
            return self.number_before(";").map(Rule::Fixed);
        }
        self.source.expect("(")?;
        let (usual, least, most) =
            (self.number_before(",")?, self.number_before(",")?, self.number_before(")")?);
        self.source.expect(";")?;
        Ok(Rule::Balance(Balance { usual, least, most }))
    }

    fn number_before(&mut self, end: &str) -> Result<f32, FormatError> {
        let number = self.source.float()?;
        if number < 0.0 {
            // Quake III says that it uses zero, but does this.
            self.loader.warn(self.source.error(format!("the weight {number} is taken without its sign")));
        }
        self.source.expect(end)?;
        Ok(number.abs().min(HEAVIEST))
    }

    fn switch(&mut self, depth: usize) -> Result<Switch, FormatError> {
        if depth > MAX_DEPTH {
            return Err(self.source.error(format!("switches are nested more than {MAX_DEPTH} deep")));
        }
        self.source.expect("(")?;
        let slot = self.source.integer()?;
        let slot = usize::try_from(slot)
            .map_err(|_| self.source.error(format!("{slot} is not a place in the inventory")))?;
        self.source.expect(")")?;
        self.source.expect("{")?;

        let mut cases = Vec::new();
        let mut has_default = false;
        while cases.is_empty() || !self.source.accept("}") {
            let below = if self.source.accept("case") {
                self.source.integer()?
            } else if !self.source.accept("default") {
                return Err(self.source.unexpected("case or default"));
            } else if has_default {
                return Err(self.source.error("only one case may be the default"));
            } else {
                has_default = true;
                Case::DEFAULT
            };
            self.source.expect(":")?;
            self.count_case()?;
            cases.push(Case { below, rule: self.rule(depth)? });
        }
        if !has_default {
            self.loader.warn(self.source.error("this switch has no default, so that is 0"));
            self.count_case()?;
            cases.push(Case { below: Case::DEFAULT, rule: Rule::Fixed(0.0) });
        }
        Ok(Switch { slot, cases })
    }

    fn count_case(&mut self) -> Result<(), FormatError> {
        self.cases += 1;
        if self.cases > MAX_CASES {
            return Err(self.source.error(format!("there are more than {MAX_CASES} cases")));
        }
        Ok(())
    }
}
