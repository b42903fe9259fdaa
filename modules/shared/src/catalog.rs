//! The lists of arenas and bots: files of `{ key "value" }` blocks.

use harena_sdk::files::{self, FileError};
use harena_sdk::{Info, get_cvar, warn};

/// Every arena in `scripts/arenas.txt` and `scripts/*.arena`. Its keys are `map`, `longname`, `type`, `bots`
/// and the limits.
pub fn arenas() -> Vec<Info> {
    load("g_arenasFile", "arenas.txt", ".arena")
}

/// Every bot in `scripts/bots.txt` and `scripts/*.bot`. Its keys are `name`, `funname`, `model` and `aifile`.
pub fn bots() -> Vec<Info> {
    load("g_botsFile", "bots.txt", ".bot")
}

/// The blocks of one file, and what was wrong with it, if anything. Blocks before the mistake are kept.
pub fn parse(text: &str) -> (Vec<Info>, Option<String>) {
    let mut blocks = Vec::new();
    let mut tokens = Tokens { rest: text, line: 1 }.peekable();
    while let Some((opened, token)) = tokens.next() {
        if token != Token::Open {
            return (blocks, Some(format!("line {opened}: expected {{")));
        }
        let mut pairs = Vec::new();
        loop {
            match tokens.next() {
                Some((_, Token::Close)) => break,
                Some((line, Token::Word(key))) => {
                    let value = tokens.next_if(|(at, token)| *at == line && matches!(token, Token::Word(_)));
                    let value = if let Some((_, Token::Word(value))) = value { value } else { "" };
                    pairs.push((key.to_owned(), value.to_owned()));
                }
                // OpenArena's community map pack has a doubled brace.
                Some((_, Token::Open)) if pairs.is_empty() => {}
                Some((_, Token::Open)) | None => {
                    return (blocks, Some(format!("line {opened}: the block is never closed")));
                }
            }
        }
        // An `Info` answers with a key's first value, and here the last one counts.
        blocks.push(pairs.into_iter().rev().collect());
    }
    (blocks, None)
}

/// The cvar may name another file in place of the `usual` one.
fn load(cvar: &str, usual: &str, extension: &str) -> Vec<Info> {
    let chosen = get_cvar(cvar).filter(|path| !path.is_empty());
    let main = chosen.clone().unwrap_or_else(|| format!("scripts/{usual}"));
    let others = files::list("scripts", extension).into_iter().map(|name| format!("scripts/{name}"));
    let mut blocks = Vec::new();
    for path in [main].into_iter().chain(others) {
        let (found, mistake) = match files::read_text(&path) {
            Ok(text) => parse(&text),
            Err(FileError::NotFound) if chosen.as_ref() != Some(&path) => continue,
            Err(error) => (Vec::new(), Some(error.reason().to_owned())),
        };
        blocks.extend(found);
        if let Some(mistake) = mistake {
            warn!("{path}: {mistake}");
        }
    }
    blocks
}

#[derive(Debug, PartialEq)]
enum Token<'a> {
    Open,
    Close,
    Word(&'a str),
}

/// Yields each token with its line.
struct Tokens<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Tokens<'a> {
    fn advance(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.line += taken.matches('\n').count();
        taken
    }

    fn take_until(&mut self, end: impl Fn(char) -> bool) -> &'a str {
        self.advance(self.rest.find(end).unwrap_or(self.rest.len()))
    }

    fn skip_blanks_and_comments(&mut self) {
        loop {
            self.take_until(|character| character > ' ');
            if self.rest.starts_with("//") {
                self.take_until(|character| character == '\n');
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                self.advance(comment.find("*/").map_or(self.rest.len(), |end| end + 4));
            } else {
                return;
            }
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = (usize, Token<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        self.skip_blanks_and_comments();
        let token = match self.rest.chars().next()? {
            brace @ ('{' | '}') => {
                self.advance(1);
                if brace == '{' { Token::Open } else { Token::Close }
            }
            '"' => {
                self.advance(1);
                let word = self.take_until(|character| matches!(character, '"' | '\r' | '\n'));
                self.advance(self.rest.starts_with('"').into());
                Token::Word(word)
            }
            _ => Token::Word(self.take_until(|character| character <= ' ' || "{}\"".contains(character))),
        };
        Some((self.line, token))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_are_read_through_comments_and_windows_line_ends() {
        let text = "// {\r\n{\r\nMap oa_dm1\r\nlongname \"A { //b\" /* }\r\n*/\r\nbare\r\nmap \"dm2\"\r\n}{name Kyonshi}";
        let (blocks, mistake) = parse(text);
        assert_eq!((blocks.len(), mistake), (2, None));
        assert_eq!(
            ["map", "longname", "bare"].map(|key| blocks[0].get(key)),
            ["dm2", "A { //b", ""].map(Some)
        );
        assert_eq!(blocks[1].get("name"), Some("Kyonshi"));
    }

    #[test]
    fn a_doubled_brace_loses_no_block() {
        let (blocks, mistake) = parse("{map a}\n{\n//DM05\n{map b}\n{map c}");
        assert_eq!((blocks.len(), mistake), (3, None));
    }

    #[test]
    fn a_mistake_is_located_and_earlier_blocks_are_kept() {
        for (text, expected) in
            [("{a b}\n\n{c \"d", "line 3: the block is never closed"), ("{a b}\né", "line 2: expected {")]
        {
            let (blocks, mistake) = parse(text);
            assert_eq!((blocks.len(), mistake.as_deref()), (1, Some(expected)));
        }
    }

    #[test]
    fn a_file_may_end_its_lines_with_a_carriage_return_alone() {
        let (blocks, mistake) = parse(&harena_sdk::text::decode(b"// Mine\r{\rbare\rmap dm1\r}\roops"));
        assert_eq!((blocks[0].get("map"), mistake.as_deref()), (Some("dm1"), Some("line 6: expected {")));
    }
}
