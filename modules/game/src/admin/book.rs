//! The text of `admin.dat`: records of `key = value` lines, each under a heading such as `[ban]`.
//!
//! Every line is kept as it was written, so comments and the keys of other games outlast a change.

use harena_sdk::text;

use crate::client::commands::echo;
use crate::filters::Range;

/// The newest format that this reads. OpenArena's files state none, and count as 1.
const FORMAT: u32 = 1;
/// A comment, so that OpenArena can still read the file.
const FORMAT_LINE: &str = "// Harena admin file, format ";
/// How many mistakes are worth naming.
const MAX_MISTAKES: usize = 5;

/// The whole file.
#[derive(Debug, Default, Clone, PartialEq)]
pub(super) struct Book {
    /// The comments above the first heading.
    preamble: Vec<Line>,
    pub records: Vec<Record>,
    crlf: bool,
}

/// A level, an admin, a ban, a warning, a command, or something that only another game knows.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Record {
    /// Its heading, in lower case and without the brackets.
    kind: String,
    lines: Vec<Line>,
}

#[derive(Debug, Clone, PartialEq)]
struct Line {
    text: String,
    /// Its key, in lower case, and its value.
    pair: Option<(String, String)>,
}

impl Book {
    /// All that makes sense in `file`, and the first few things that do not.
    pub fn parse(file: &[u8]) -> (Self, Vec<String>) {
        let mut book = Self { crlf: file.contains(&b'\r'), ..Self::default() };
        let (mut mistakes, mut comment_from) = (Vec::new(), None);
        for (number, text) in (1..).zip(text::decode(file).lines()) {
            let mut content = text.trim_ascii();
            if comment_from.is_some() || content.starts_with("/*") {
                let after = content.split_once("*/").map(|(_, after)| after.trim_ascii());
                comment_from = comment_from.or(Some(number)).filter(|_| after.is_none());
                content = after.unwrap_or_default();
            }
            if let Err(mistake) = book.take(text, content) {
                mistakes.push(format!("line {number}: {mistake}"));
            }
        }
        mistakes.extend(comment_from.map(|number| format!("line {number}: the comment is never closed")));
        mistakes.truncate(MAX_MISTAKES);
        (book, mistakes)
    }

    /// The file, without the bans and warnings that have run out by `now`.
    pub fn write(&self, now: i64) -> String {
        let end = if self.crlf { "\r\n" } else { "\n" };
        let mut file = format!("{FORMAT_LINE}{FORMAT}{end}");
        let records = self.records.iter().filter(|record| !record.is_penalty() || record.holds_at(now));
        for line in self.preamble.iter().chain(records.flat_map(|record| &record.lines)) {
            file.extend([&line.text, end]);
        }
        file
    }

    /// The records of one kind, each with its place among all.
    pub fn all<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = (usize, &'a Record)> {
        self.records.iter().enumerate().filter(move |(_, record)| record.kind == kind)
    }

    /// Adds a record at the end.
    pub fn add(&mut self, kind: &str, pairs: &[(&str, &str)]) {
        let mut record = Record { kind: kind.to_owned(), lines: vec![Line::plain(&format!("[{kind}]"))] };
        pairs.iter().for_each(|(key, value)| record.set(key, value));
        record.lines.push(Line::plain(""));
        self.records.push(record);
    }

    /// Keeps one line, of which `content` is what no block comment covers.
    fn take(&mut self, text: &str, content: &str) -> Result<(), String> {
        if let Some(format) = content.strip_prefix(FORMAT_LINE) {
            return match format.parse() {
                Ok(1..=FORMAT) => Ok(()),
                _ => Err(format!("the file has format {format}, and this game reads up to {FORMAT}")),
            };
        }
        let mut line = Line::plain(text);
        if content.contains('\0') {
            return Err("it is not text".to_owned());
        } else if let Some(heading) = content.strip_prefix('[') {
            let kind = heading.split_once(']').filter(|(_, rest)| value(rest).is_empty()).map(|it| it.0);
            // What follows a broken heading must not change the record above it.
            let name = kind.unwrap_or_default().trim().to_ascii_lowercase();
            self.records.push(Record { kind: name, lines: vec![line] });
            return kind.map(drop).ok_or_else(|| "a heading is a line of its own, like [admin]".to_owned());
        } else if !content.is_empty() && !["//", "#", ";"].iter().any(|sign| content.starts_with(sign)) {
            let (key, rest) = content.split_once('=').ok_or("it is neither a heading nor key = value")?;
            let (key, value) = (key.trim().to_ascii_lowercase(), value(rest));
            let record = self.records.last().ok_or("it comes before any heading, like [admin]")?;
            record.check(&key, &value)?;
            line.pair = Some((key, value));
        }
        self.records.last_mut().map_or(&mut self.preamble, |record| &mut record.lines).push(line);
        Ok(())
    }
}

impl Record {
    /// A value; empty if there is none.
    pub fn get(&self, key: &str) -> &str {
        self.find(key).unwrap_or_default()
    }

    /// The start of a value between `before` and `after`, or nothing if a hand-written record lacks it.
    pub fn mention(&self, before: &str, key: &str, after: &str) -> String {
        match self.get(key) {
            "" => String::new(),
            value => format!("{before}{}{after}", echo(value)),
        }
    }

    /// A whole number; 0 if there is none.
    pub fn number(&self, key: &str) -> i64 {
        self.get(key).parse().unwrap_or(0)
    }

    /// Changes a value. Whatever it holds, it stays on its line.
    pub fn set(&mut self, key: &str, value: &str) {
        let quoted = text::quote(value);
        let value = quoted.trim_matches('"').trim_ascii().to_owned();
        let looks_like_comment = value.contains("//") || value.contains("/*");
        let written = if looks_like_comment { format!("\"{value}\"") } else { value.clone() };
        let line = Line { text: format!("{key:7} = {written}"), pair: Some((key.to_owned(), value)) };
        match self.lines.iter_mut().find(|line| line.pair.as_ref().is_some_and(|pair| pair.0 == key)) {
            Some(old) => *old = line,
            None => {
                let last = self.lines.iter().rposition(|line| line.pair.is_some()).unwrap_or(0);
                self.lines.insert(last + 1, line);
            }
        }
    }

    /// The seconds from `now` until a ban or warning runs out, unless it never does.
    pub fn left_at(&self, now: i64) -> Option<i64> {
        Some(self.number("expires"))
            .filter(|&expires| expires != 0)
            .map(|expires| expires.saturating_sub(now))
    }

    pub fn holds_at(&self, now: i64) -> bool {
        self.left_at(now).is_none_or(|left| left > 0)
    }

    fn is_penalty(&self) -> bool {
        self.kind == "ban" || self.kind == "warning"
    }

    fn find(&self, key: &str) -> Option<&str> {
        self.lines
            .iter()
            .filter_map(|line| line.pair.as_ref())
            .find(|pair| pair.0 == key)
            .map(|pair| &*pair.1)
    }

    /// Whether a line that is read makes sense in this record.
    fn check(&self, key: &str, value: &str) -> Result<(), String> {
        let is_number = |word: &str| word.parse::<i64>().is_ok();
        let wanted = match (self.kind.as_str(), key) {
            _ if self.find(key).is_some() => {
                return Err(format!("{key} is given twice; is a heading missing?"));
            }
            (_, "") => return Err("it has no key".to_owned()),
            _ if value.is_empty() => return Ok(()),
            ("level" | "admin", "level") | ("ban" | "warning", "expires") if !is_number(value) => {
                "a whole number"
            }
            ("admin", "guid") if !super::rights::is_guid(value) => "32 characters long",
            ("command", "levels") if !levels(value).all(is_number) => "a list of whole numbers",
            ("ban", "ip") if value != "localhost" && Range::parse(value).is_none() => "an address or a range",
            _ => return Ok(()),
        };
        Err(format!("{key} must be {wanted}, and is {}", echo(value)))
    }
}

impl Line {
    fn plain(text: &str) -> Self {
        Self { text: text.to_owned(), pair: None }
    }
}

/// The words of a command's `levels`.
pub(super) fn levels(list: &str) -> impl Iterator<Item = &str> {
    list.split([' ', '\t', ',']).filter(|word| !word.is_empty())
}

/// What follows `=`, without its quotes or a comment.
fn value(rest: &str) -> String {
    let (mut value, mut quoted) = (String::new(), false);
    for (index, character) in rest.char_indices() {
        let starts_word = value.is_empty() || value.ends_with([' ', '\t']);
        match character {
            '"' => quoted = !quoted,
            '/' if !quoted && starts_word && rest[index..].starts_with("//") => break,
            _ => value.push(character),
        }
    }
    value.trim_ascii().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = "/* Ask Ana\n[first] */\n[Admin] // the owner\nName=\"Big Ana\"\nlevel   = 5 // for now\n\
        colour = red\n\n[ban]\nreason  = see http://example.org\nexpires = 100\n\n[clan]\ntag = x\n";

    fn first<'a>(book: &'a Book, kind: &'a str) -> &'a Record {
        book.all(kind).next().unwrap().1
    }

    fn parse(file: &str) -> (Book, Vec<String>) {
        Book::parse(&text::encode(file))
    }

    #[test]
    fn a_file_is_written_again_line_for_line_under_its_format() {
        for file in [FILE.to_owned(), FILE.replace('\n', "\r\n")] {
            let (book, mistakes) = parse(&file);
            assert_eq!(mistakes, [""; 0]);
            assert_eq!(
                (first(&book, "admin").get("name"), first(&book, "admin").number("level")),
                ("Big Ana", 5)
            );
            assert_eq!(first(&book, "ban").get("reason"), "see http://example.org");

            let written = book.write(99);

            assert!(written.starts_with("// Harena admin file, format 1") && written.ends_with(&file));
            assert_eq!(parse(&written), (book.clone(), Vec::new()));
            assert!(!book.write(100).contains("[ban]"));
        }
    }

    #[test]
    fn what_a_record_lacks_goes_unmentioned() {
        let book = parse("[ban]\nbanner = ana\nmade =\n").0;
        let mentions = ["banner", "made", "name"].map(|key| first(&book, "ban").mention(" by ", key, "^7"));
        assert_eq!(mentions, [" by ana^7", "", ""]);
    }

    #[test]
    fn no_value_can_add_a_line_or_hide_one() {
        for value in ["x\n[admin]\nlevel = 5", "// x", "/* x", "\" // \"", "a\r\0b", "= [x]", "é\u{85}"] {
            let mut book = Book::default();
            book.add("ban", &[("name", value), ("expires", "0")]);
            assert_eq!(parse(&book.write(0)), (book, Vec::new()), "{value}");
        }
    }

    #[test]
    fn mistakes_are_named_by_their_lines() {
        for (file, mistake) in [
            ("level = 1", "line 1: it comes before any heading"),
            ("[admin]\nlevel = five", "line 2: level must be a whole number, and is five"),
            ("[admin]\nname = A\n\nname = B", "line 4: name is given twice"),
            ("[ban]\nip = 10.300", "line 2: ip must be an address or a range"),
            ("[admin\nlevel = 1", "line 1: a heading is a line of its own"),
            ("[admin]\nlev", "line 2: it is neither"),
            ("\0\0\0", "line 1: it is not text"),
            ("/* [admin]\n", "line 1: the comment is never closed"),
            ("// Harena admin file, format 2\n", "line 1: the file has format 2"),
        ] {
            let mistakes = parse(file).1;
            assert!(mistakes.len() == 1 && mistakes[0].starts_with(mistake), "{mistakes:?}");
        }
    }
}
