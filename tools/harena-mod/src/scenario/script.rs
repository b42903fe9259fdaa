//! The text of a `.match` file, as tests made of steps.

use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::Vec3;
use harena_console::Args;
use harena_protocol::{PlayerState, UserCommand};

/// The version of the language. A file that states none has 1.
const FORMAT: u32 = 1;

/// An hour of the match, which passes in under a minute.
const LONGEST_WAIT: i32 = 3_600_000;

/// What can be asked of a player, with OpenArena's slots.
const FIGURES: [(&str, Figure); 8] = [
    ("score", |state| state.persistant[0] as f32),
    ("health", |state| state.stats[0] as f32),
    ("armor", |state| state.stats[4] as f32),
    ("weapon", |state| state.weapon as f32),
    ("speed", |state| state.velocity.length()),
    ("x", |state| state.origin.x),
    ("y", |state| state.origin.y),
    ("z", |state| state.origin.z),
];

const COMPARISONS: [(&str, Comparison); 7] = [
    ("=", |a, b| a == b),
    ("==", |a, b| a == b),
    ("!=", |a, b| a != b),
    ("<", |a, b| a < b),
    ("<=", |a, b| a <= b),
    (">", |a, b| a > b),
    (">=", |a, b| a >= b),
];

const KEYS: [(&str, Press); 8] = [
    ("forward", |input| input.forward = 127),
    ("back", |input| input.forward = -127),
    ("right", |input| input.right = 127),
    ("left", |input| input.right = -127),
    ("jump", |input| input.up = 127),
    ("crouch", |input| input.up = -127),
    ("attack", |input| input.buttons |= 1),
    ("use", |input| input.buttons |= 4),
];

type Figure = fn(&PlayerState) -> f32;
type Comparison = fn(f32, f32) -> bool;
type Press = fn(&mut UserCommand);

/// One match, from its start.
#[derive(Debug, Clone, Default)]
pub struct Test {
    pub name: String,
    /// Without one, the match is on a flat floor.
    pub map: Option<String>,
    pub cvars: Vec<(String, String)>,
    /// The keys and values of each entity on the floor.
    pub entities: Vec<Vec<(String, String)>>,
    pub lines: Vec<Line>,
    /// The names of those who join, in order, and again if they come back. A step has a place in this list.
    players: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Line {
    pub number: usize,
    pub text: String,
    pub step: Step,
}

#[derive(Debug, Clone)]
pub enum Step {
    /// A name, and the player who had it last.
    Join(String, Option<usize>),
    Leave(usize),
    Command(usize, String),
    Console(String),
    /// The movement and buttons of this input, from now on.
    Hold(usize, UserCommand),
    Weapon(usize, u8),
    AimAtPoint(usize, Vec3),
    AimAtPlayer(usize, usize),
    Wait(i32),
    Reload,
    /// Within so many milliseconds the claim holds, or if `wanted` is clear it does not.
    Expect {
        claim: Claim,
        wanted: bool,
        within: i32,
    },
}

#[derive(Debug, Clone)]
pub enum Claim {
    Figure(usize, Figure, Comparison, f32),
    Told(usize, String),
    Connected(usize),
    Console(String),
    Cvar(String, String),
}

/// The tests in `text`, which messages call `file`. What comes before the first is the start of each.
pub fn parse(file: &str, text: &str) -> Result<Vec<Test>> {
    let (mut shared, mut tests) = (Test::default(), Vec::new());
    for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r']).map(str::trim)) {
        let mut words = Words(line);
        match words.next().to_ascii_lowercase().as_str() {
            verb if verb.is_empty() || verb.starts_with('#') => {}
            "format" => {
                check_format(&mut words).map_err(|cause| anyhow!("{file}:{number}: format: {cause}"))?
            }
            "test" => tests.push(Test { name: words.rest(), ..shared.clone() }),
            verb => {
                let test = tests.last_mut().unwrap_or(&mut shared);
                let step = test.read(verb, &mut words).and_then(|step| words.end().map(|()| step));
                let step = step.map_err(|cause| anyhow!("{file}:{number}: {verb}: {cause}"))?;
                test.lines.extend(step.map(|step| Line { number, text: line.to_owned(), step }));
            }
        }
    }
    ensure!(!tests.is_empty(), "{file} has no test; one starts with a line such as: test players can join");
    Ok(tests)
}

fn check_format(words: &mut Words) -> Result<()> {
    let format: u32 = words.number("a whole number")?;
    ensure!(format <= FORMAT, "{format} is from a newer Harena; this one reads {FORMAT}");
    ensure!(format > 0, "expected {FORMAT}");
    words.end()
}

impl Test {
    /// A line that sets the match up gives no step.
    fn read(&mut self, verb: &str, words: &mut Words) -> Result<Option<Step>> {
        match verb {
            "map" => self.map = Some(words.word("a map")?.to_owned()),
            "set" => self.cvars.push((words.word("a cvar")?.to_owned(), words.text())),
            "entity" => {
                let all = Args::parse(&format!("classname {}", words.rest()));
                let (pairs, odd) = all.words().as_chunks();
                ensure!(
                    odd.is_empty(),
                    "expected a class, then keys and values, as in: light origin \"0 0 9\""
                );
                self.entities.push(pairs.iter().cloned().map(|[key, value]| (key, value)).collect());
            }
            _ => return self.step(verb, words).map(Some),
        }
        ensure!(self.lines.is_empty(), "the match has started by now; move this line up");
        ensure!(self.map.is_none() || self.entities.is_empty(), "entities can be added only to the floor");
        Ok(None)
    }

    fn step(&mut self, verb: &str, words: &mut Words) -> Result<Step> {
        Ok(match verb {
            "join" => {
                let name = words.word("a name")?;
                ensure!(!["not", "console", "cvar"].contains(&name), "the name {name} is taken");
                let earlier = self.seat(name).ok();
                self.players.push(name.to_owned());
                Step::Join(name.to_owned(), earlier)
            }
            "leave" => Step::Leave(self.player(words)?),
            "command" => Step::Command(self.player(words)?, words.rest()),
            "console" => Step::Console(words.rest()),
            "hold" => {
                let (player, mut input) = (self.player(words)?, UserCommand::default());
                while !words.0.is_empty() {
                    words.choice(&KEYS)?(&mut input);
                }
                Step::Hold(player, input)
            }
            "weapon" => Step::Weapon(self.player(words)?, words.number("a weapon's number")?),
            "aim" => match (self.player(words)?, words.0.split_whitespace().count()) {
                (player, 1) => Step::AimAtPlayer(player, self.player(words)?),
                (player, _) => {
                    Step::AimAtPoint(player, Vec3::new(words.real()?, words.real()?, words.real()?))
                }
            },
            "wait" => Step::Wait(words.time()?),
            "reload" => Step::Reload,
            "expect" | "within" => {
                let within = if verb == "within" { words.time()? } else { 0 };
                let wanted = !words.take("not");
                Step::Expect { claim: self.claim(words)?, wanted, within }
            }
            _ => bail!(
                "unknown step; the steps are test, map, set, entity, join, leave, command, console, hold, \
                 weapon, aim, wait, reload, expect and within"
            ),
        })
    }

    fn claim(&self, words: &mut Words) -> Result<Claim> {
        let sought =
            |words: &mut Words| Some(words.text()).filter(|it| !it.is_empty()).context("expected text");
        if words.take("console") {
            return Ok(Claim::Console(sought(words)?));
        }
        if words.take("cvar") {
            return Ok(Claim::Cvar(words.word("a cvar")?.to_owned(), words.text()));
        }
        let player = self.player(words)?;
        if words.take("connected") {
            return Ok(Claim::Connected(player));
        }
        if words.take("told") {
            return Ok(Claim::Told(player, sought(words)?));
        }
        Ok(Claim::Figure(player, words.choice(&FIGURES)?, words.choice(&COMPARISONS)?, words.real()?))
    }

    fn player(&self, words: &mut Words) -> Result<usize> {
        self.seat(words.word("a player")?)
    }

    fn seat(&self, name: &str) -> Result<usize> {
        let seat = self.players.iter().rposition(|other| other.eq_ignore_ascii_case(name));
        seat.with_context(|| format!("{name} has not joined"))
    }
}

/// What is left of a line.
struct Words<'a>(&'a str);

impl<'a> Words<'a> {
    /// Empty at the end of the line.
    fn next(&mut self) -> &'a str {
        let (word, rest) = self.0.split_once(char::is_whitespace).unwrap_or((self.0, ""));
        self.0 = rest.trim_start();
        word
    }

    fn word(&mut self, what: &str) -> Result<&'a str> {
        Some(self.next()).filter(|word| !word.is_empty()).with_context(|| format!("expected {what}"))
    }

    /// Whether the next word is `wanted`, which is then passed over.
    fn take(&mut self, wanted: &str) -> bool {
        let is_next = Self(self.0).next().eq_ignore_ascii_case(wanted);
        is_next && !self.next().is_empty()
    }

    fn choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> Result<T> {
        let word = self.next();
        let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        let names = || choices.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(" ");
        found.map(|(_, choice)| *choice).with_context(|| format!("{word:?} is not one of: {}", names()))
    }

    fn number<T: std::str::FromStr>(&mut self, what: &str) -> Result<T> {
        let word = self.word(what)?;
        word.parse().ok().with_context(|| format!("expected {what}, not {word:?}"))
    }

    fn real(&mut self) -> Result<f32> {
        Some(self.number::<f32>("a number")?).filter(|it| it.is_finite()).context("expected a finite number")
    }

    fn time(&mut self) -> Result<i32> {
        let time = self.number("a whole number of milliseconds")?;
        ensure!((0..=LONGEST_WAIT).contains(&time), "expected from 0 to {LONGEST_WAIT} milliseconds");
        Ok(time)
    }

    fn rest(&mut self) -> String {
        std::mem::take(&mut self.0).to_owned()
    }

    /// The rest, without any quotes around it.
    fn text(&mut self) -> String {
        let rest = self.rest();
        rest.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(&rest).to_owned()
    }

    fn end(&self) -> Result<()> {
        ensure!(self.0.is_empty() || self.0.starts_with('#'), "unexpected {:?}", self.0);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_test_starts_with_the_lines_above_the_first() {
        let text =
            "set a \"b c\"\r\n# All of them.\r\nJOIN Ana\r\n\r\ntest one\r\n\twait 5\r\ntest two\rleave ana";
        let tests = parse("a.match", text).unwrap();

        let outline = |test: &Test| (test.name.clone(), test.lines.iter().map(|line| line.number).collect());
        let outlines: Vec<(String, Vec<usize>)> = tests.iter().map(outline).collect();
        assert_eq!(outlines, [("one".into(), vec![3, 6]), ("two".into(), vec![3, 8])]);
        assert_eq!(tests[1].cvars, [("a".into(), "b c".into())]);
    }

    #[test]
    fn a_mistake_names_its_line() {
        for (line, complaint) in [
            ("jump ana", "jump: unknown step"),
            ("format 2", "format: 2 is from a newer Harena"),
            ("format one", "format: expected a whole number"),
            ("leave bo", "leave: bo has not joined"),
            ("join cvar", "join: the name cvar is taken"),
            ("wait 2s", "wait: expected a whole number of milliseconds, not \"2s\""),
            ("wait 5 s", "wait: unexpected \"s\""),
            ("wait -1", "wait: expected from 0 to"),
            ("hold ana fire", "hold: \"fire\" is not one of: forward back"),
            ("aim ana 1 2", "aim: expected a number"),
            ("expect ana score 3", "expect: \"3\" is not one of: = =="),
            ("expect ana x < NaN", "expect: expected a finite number"),
            ("expect ana told \"\"", "expect: expected text"),
            ("set fraglimit 1", "set: the match has started"),
            ("entity light origin", "entity: expected a class, then keys and values"),
        ] {
            let error = parse("a.match", &format!("test it\njoin ana\n{line}")).unwrap_err().to_string();
            assert!(error.starts_with(&format!("a.match:3: {complaint}")), "{error}");
        }
        assert!(parse("a.match", "join ana").unwrap_err().to_string().contains("has no test"));
    }
}
