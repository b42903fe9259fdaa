//! What `#define` makes.

use std::collections::HashMap;
use std::sync::Arc;

use harena_formats::{FormatError, text};

use super::lexer::Lexer;
use super::{Budget, MAX_PENDING};
use crate::{Kind, MAX_TOKEN, Token};

const MAX_PARAMETERS: usize = 128;
const MAX_DEFINES: usize = 256;

/// Macros by name.
pub type Macros = HashMap<Arc<str>, Arc<Macro>>;

/// The macros that every file starts with.
#[derive(Debug, Clone, Default)]
pub struct Defines(pub(super) Macros);

impl Defines {
    /// Takes what would follow `#define`, and replaces any macro of that name.
    pub fn add(&mut self, definition: &str) -> Result<(), FormatError> {
        let refuse = |cause| FormatError::new("a global define", cause);
        if text::len(definition) > MAX_TOKEN {
            return Err(refuse(format!("it is over {MAX_TOKEN} bytes long")));
        }
        let (name, definition) =
            Macro::read(&mut Lexer::new(definition.trim()), &mut Budget::new()).map_err(refuse)?;
        if self.0.len() == MAX_DEFINES && !self.0.contains_key(&name) {
            return Err(refuse(format!("{name} is one more than the {MAX_DEFINES} allowed")));
        }
        self.0.insert(name, Arc::new(definition));
        Ok(())
    }
}

/// What a name stands for.
#[derive(Debug, PartialEq)]
pub struct Macro {
    /// How many arguments it takes, if it takes a list of them.
    pub parameters: Option<usize>,
    body: Vec<Part>,
}

#[derive(Debug, PartialEq)]
enum Part {
    Token(Token),
    Argument(usize),
    /// `#parameter`
    Quoted(usize),
    /// `##`
    Paste,
}

impl Macro {
    /// Reads a name and its definition, to the end of the line.
    pub fn read(lexer: &mut Lexer, budget: &mut Budget) -> Result<(Arc<str>, Self), String> {
        let name = read_name(lexer, "#define")?;
        let parameters = lexer.touches(b'(').then(|| read_parameters(lexer)).transpose()?;
        let index_of = |token: &Token| parameters.iter().flatten().position(|parameter| parameter == token);
        let mut body = Vec::new();
        while let Some(token) = lexer.read_on_line()? {
            budget.spend(token.bytes())?;
            body.push(if let Some(index) = index_of(&token) {
                Part::Argument(index)
            } else if token.is("#") {
                let quoted = lexer.read_on_line()?.as_ref().and_then(index_of);
                Part::Quoted(quoted.ok_or_else(|| format!("in {name}, # must be followed by a parameter"))?)
            } else if token.is("##") {
                Part::Paste
            } else {
                Part::Token(token)
            });
        }
        if [body.first(), body.last()].contains(&Some(&Part::Paste)) {
            return Err(format!("in {name}, ## must come between two words"));
        }
        Ok((name.shared_text(), Self { parameters: parameters.map(|names| names.len()), body }))
    }

    /// Takes `name` out of the body, and says whether it was there.
    pub fn remove(&mut self, name: &str) -> bool {
        let length = self.body.len();
        self.body.retain(
            |part| !matches!(part, Part::Token(token) if token.kind == Kind::Name && token.text() == name),
        );
        self.body.len() < length
    }

    /// The body with `arguments` in it. Any that are missing are empty.
    pub fn fill(&self, arguments: &[Vec<Token>], budget: &mut Budget) -> Result<Vec<Token>, String> {
        let argument = |index: usize| arguments.get(index).map_or(&[][..], Vec::as_slice);
        let mut filled: Vec<Token> = Vec::new();
        // Where the current chain of pasted parts starts. An empty argument joins nothing.
        let (mut chain, mut pasting) = (0, false);
        for part in &self.body {
            budget.spend(size_of::<Part>())?;
            let quoted;
            let tokens = match *part {
                Part::Token(ref token) => std::slice::from_ref(token),
                Part::Argument(index) => argument(index),
                Part::Quoted(index) => {
                    quoted = [quote(argument(index), budget)?];
                    &quoted
                }
                Part::Paste => {
                    pasting = true;
                    continue;
                }
            };
            if !std::mem::take(&mut pasting) {
                chain = filled.len();
            }
            for (index, token) in tokens.iter().enumerate() {
                let left = if index == 0 && filled.len() > chain { filled.pop() } else { None };
                let token = left.map_or_else(|| Ok(token.clone()), |left| left.join(token))?;
                budget.spend(token.text().len())?;
                filled.push(token);
            }
            if filled.len() > MAX_PENDING {
                break;
            }
        }
        Ok(filled)
    }
}

/// The name that follows a `directive`.
pub fn read_name(lexer: &mut Lexer, directive: &str) -> Result<Token, String> {
    let name = lexer.read_on_line()?.filter(|token| token.kind == Kind::Name);
    name.ok_or_else(|| format!("{directive} needs a name"))
}

fn read_parameters(lexer: &mut Lexer) -> Result<Vec<Token>, String> {
    let mut next = || lexer.read_on_line()?.ok_or_else(|| "the list of parameters is not closed".to_owned());
    let mut parameters = Vec::new();
    next()?;
    loop {
        let name = next()?;
        if name.is(")") && parameters.is_empty() {
            return Ok(parameters);
        } else if name.kind != Kind::Name {
            return Err(format!("expected a parameter, found {name}"));
        } else if parameters.contains(&name) {
            return Err(format!("two parameters are called {name}"));
        } else if parameters.len() == MAX_PARAMETERS {
            return Err(format!("a macro has over {MAX_PARAMETERS} parameters"));
        }
        parameters.push(name);
        match next()? {
            mark if mark.is(")") => return Ok(parameters),
            mark if mark.is(",") => {}
            other => return Err(format!("expected , or ), found {other}")),
        }
    }
}

/// Unlike C, this leaves no spaces between the words.
fn quote(tokens: &[Token], budget: &mut Budget) -> Result<Token, String> {
    budget.spend(tokens.iter().map(Token::bytes).sum())?;
    Token::word(Kind::String, &tokens.iter().map(Token::to_string).collect::<String>())
}
