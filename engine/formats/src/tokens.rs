//! Splits Quake script text, such as shader scripts and a map's entities, into tokens.
//!
//! A token is a quoted string, which has no escapes and may span lines, or a run of anything but white
//! space. So a brace is a token only where it stands alone. Both `//` and `/* */` comments are skipped.

/// One word or quoted string.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Token<'a> {
    /// The token, without its quotes.
    pub text: &'a str,
    /// The line on which it starts, counting from one.
    pub line: usize,
    /// Whether it was in quotes.
    pub quoted: bool,
}

impl Token<'_> {
    /// Whether this is `brace`, and not a string that spells it.
    pub(crate) fn is_brace(&self, brace: &str) -> bool {
        !self.quoted && self.text == brace
    }
}

/// The tokens of a text. Iteration crosses lines; [`Tokens::next_on_line`] does not.
///
/// A clone is a cheap bookmark.
#[derive(Debug, Clone)]
pub struct Tokens<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Tokens<'a> {
    /// Starts at the top of `text`.
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    /// The line that reading has reached, counting from one.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The text not yet read.
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// The next token, if the current line has one. At the end of a line it stays there.
    pub fn next_on_line(&mut self) -> Option<Token<'a>> {
        self.skip_blanks(|byte| byte <= b' ' && !matches!(byte, b'\n' | b'\r'));
        self.token()
    }

    /// The next token on any line, without taking it.
    pub fn peek(&self) -> Option<Token<'a>> {
        self.clone().next()
    }

    /// A line break inside a block comment is part of the comment, and so does not end a line.
    fn skip_blanks(&mut self, is_blank: impl Fn(u8) -> bool) {
        loop {
            let length = match self.rest.as_bytes() {
                [b'/', b'/', ..] => self.rest.find('\n').unwrap_or(self.rest.len()),
                [b'/', b'*', ..] => self.rest[2..].find("*/").map_or(self.rest.len(), |end| end + 4),
                bytes => bytes.iter().take_while(|&&byte| is_blank(byte)).count(),
            };
            if length == 0 {
                return;
            }
            self.advance(length);
        }
    }

    fn token(&mut self) -> Option<Token<'a>> {
        let line = self.line;
        if let Some(inside) = self.rest.strip_prefix('"') {
            let text = inside.split_once('"').map_or(inside, |(text, _)| text);
            self.advance((text.len() + 2).min(self.rest.len()));
            return Some(Token { text, line, quoted: true });
        }
        let bytes = self.rest.as_bytes();
        let ends_word = |&at: &usize| matches!(bytes[at..], [..=b' ', ..] | [b'/', b'/' | b'*', ..]);
        let length = (0..bytes.len()).find(ends_word).unwrap_or(bytes.len());
        (length > 0).then(|| Token { text: self.advance(length), line, quoted: false })
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = rest;
        taken
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        self.skip_blanks(|byte| byte <= b' ');
        self.token()
    }
}

/// The finite number that `word` starts with, or zero. Scripts have such words as `0.5,` and `1.0f`.
pub(crate) fn leading_number(word: &str) -> f32 {
    const LONGEST: usize = 64;
    (1..=word.len().min(LONGEST))
        .rev()
        .find_map(|end| word.get(..end)?.parse::<f32>().ok())
        .filter(|number| number.is_finite())
        .unwrap_or(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(text: &str) -> Vec<&str> {
        Tokens::new(text).map(|token| token.text).collect()
    }

    #[test]
    fn comments_are_skipped_except_in_quotes() {
        assert_eq!(texts("a/b // c\nd/* e */f \"g // h\"é//i"), ["a/b", "d", "f", "g // h", "é"]);
    }

    #[test]
    fn an_empty_string_is_a_token() {
        assert_eq!(Tokens::new("\"\"").next(), Some(Token { text: "", line: 1, quoted: true }));
    }

    #[test]
    fn unfinished_quotes_and_comments_run_to_the_end() {
        assert_eq!(texts("a \"b c"), ["a", "b c"]);
        assert_eq!(texts("a /*/ b"), ["a"]);
    }

    #[test]
    fn lines_are_counted_through_comments_quotes_and_crlf() {
        let lines: Vec<_> = Tokens::new("a\r\n/*\n*/ b \"c\nd\" e").map(|token| token.line).collect();
        assert_eq!(lines, [1, 3, 3, 4]);
    }

    #[test]
    fn reading_within_a_line_stops_at_its_end() {
        let mut tokens = Tokens::new("Map a b // c\r\nnext");
        assert_eq!(tokens.next().unwrap().text, "Map");
        let arguments: Vec<_> = (0..4).map(|_| tokens.next_on_line().map(|token| token.text)).collect();
        assert_eq!(arguments, [Some("a"), Some("b"), None, None]);
        assert_eq!(tokens.peek(), tokens.next());
    }
}
