//! The sentences that bots understand: fixed phrases with variables between them.

use std::ops::Range;

use harena_formats::{FormatError, text};

use super::words::{position, starts_with};
use super::{Allowance, VARIABLES};
use crate::{Source, Token};

/// For the templates' file, and again for that of the replies.
pub const MAX_PHRASES: usize = 16_384;

/// Where each variable lies in a text, in bytes.
pub type Spans = [Option<Range<usize>>; VARIABLES];

/// A sentence that was understood.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Match {
    /// The sentence, cut to the length of a message and without a closing line break.
    pub text: String,
    /// What it means, as the template's first number. `match.h` among the bots' files names these.
    pub kind: i32,
    /// The template's second number.
    pub subkind: i32,
    /// Where each variable that the template has lies, counting each character of the text as a byte.
    pub variables: [Option<Range<usize>>; VARIABLES],
}

impl Match {
    /// The text of a variable, if the template has it.
    pub fn variable(&self, index: usize) -> Option<String> {
        let span = self.variables.get(index)?.as_ref()?;
        Some(self.text.chars().take(span.end).skip(span.start).collect())
    }
}

#[derive(Debug, Default)]
pub struct Templates(Vec<Template>);

#[derive(Debug)]
struct Template {
    contexts: u32,
    pattern: Pattern,
    kind: i32,
    subkind: i32,
}

impl Templates {
    /// Reads `CONTEXT { pattern = (kind, subkind); ... }`.
    pub fn read(&mut self, source: &mut Source) -> Result<(), FormatError> {
        let mut allowance = Allowance::new(MAX_PHRASES);
        while source.more()? {
            let contexts = source.integer()? as u32;
            source.expect("{")?;
            while source.more()? && !source.accept("}") {
                let pattern = Pattern::read(source, "=", &mut allowance)?;
                source.expect("(")?;
                let kind = source.integer()?;
                source.expect(",")?;
                let subkind = source.integer()?;
                source.expect(")")?;
                source.expect(";")?;
                self.0.push(Template { contexts, pattern, kind, subkind });
            }
        }
        Ok(())
    }

    pub fn find(&self, text: &str, context: u32) -> Option<Match> {
        let bytes = text::encode(text);
        self.0.iter().filter(|template| template.contexts & context != 0).find_map(|template| {
            let variables = template.pattern.fit(&bytes)?;
            Some(Match {
                text: text::decode(&bytes),
                kind: template.kind,
                subkind: template.subkind,
                variables,
            })
        })
    }
}

#[derive(Debug)]
pub struct Pattern(Vec<Element>);

#[derive(Debug)]
enum Element {
    /// An empty phrase among them makes the element optional.
    AnyOf(Vec<Vec<u8>>),
    Variable(usize),
}

impl Pattern {
    /// Reads `"this"|"that", 0, ...` and the mark that ends it.
    pub fn read(source: &mut Source, end: &str, allowance: &mut Allowance) -> Result<Self, FormatError> {
        let (mut elements, mut is_open) = (Vec::new(), false);
        loop {
            if let Some(number) = source.take_if(Token::is_integer) {
                let Some(index) = usize::try_from(number.long()).ok().filter(|&index| index < VARIABLES)
                else {
                    return Err(source
                        .error(format_args!("variable {number} is not between 0 and {}", VARIABLES - 1)));
                };
                if std::mem::replace(&mut is_open, true) {
                    return Err(
                        source.error("two variables need a phrase between them that cannot be left out")
                    );
                }
                elements.push(Element::Variable(index));
            } else {
                let mut phrases = vec![allowance.phrase(source)?];
                while source.accept("|") {
                    phrases.push(allowance.phrase(source)?);
                }
                is_open &= phrases.iter().any(Vec::is_empty);
                elements.push(Element::AnyOf(phrases));
            }
            if source.accept(end) {
                return Ok(Self(elements));
            }
            source.expect(",")?;
        }
    }

    /// Fits the whole of `text`. Each element takes its first phrase that occurs, at the first place, and never
    /// goes back on that: files are ordered with this in mind.
    pub fn fit(&self, text: &[u8]) -> Option<Spans> {
        let (mut spans, mut at) = (Spans::default(), 0);
        // The variable that starts at `at`, and runs to the next phrase.
        let mut open = None;
        for element in &self.0 {
            match element {
                Element::Variable(index) => open = Some(*index),
                Element::AnyOf(phrases) => {
                    let rest = &text[at..];
                    let (skipped, phrase) = phrases.iter().find_map(|phrase| match open {
                        Some(_) => position(rest, phrase).map(|skipped| (skipped, phrase)),
                        None => starts_with(rest, phrase).then_some((0, phrase)),
                    })?;
                    if let Some(index) = open.take_if(|_| !phrase.is_empty()) {
                        spans[index] = Some(at..at + skipped);
                    }
                    at += skipped + phrase.len();
                }
            }
        }
        match open {
            Some(index) => spans[index] = Some(at..text.len()),
            None if at < text.len() => return None,
            None => {}
        }
        Some(spans)
    }
}
