//! Which of the log's text the console shows, what is selected in it, and searching it.

use std::ops::Range;

use harena_common::Log;
use harena_formats::text;

use super::wrap;

/// A place in the log: a line's number, and a count of the characters that show before it.
pub type Spot = (usize, usize);

/// The log, wrapped into rows. A row is named by the spot where it starts.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    pub log: &'a Log,
    pub columns: usize,
}

impl Rows<'_> {
    /// The row that holds `bottom` and all those above it, upwards. With none, from the newest.
    pub fn up_from(self, bottom: Option<Spot>) -> impl Iterator<Item = Spot> {
        let (kept, bottom) = (self.log.numbers(), bottom.unwrap_or((usize::MAX, 0)));
        let lines = kept.start..kept.end.min(bottom.0.max(kept.start).saturating_add(1));
        let rows = lines.rev().flat_map(move |line| self.of(line).rev());
        rows.filter(move |row| *row <= bottom.max((kept.start, 0)))
    }

    fn down_from(self, top: Spot) -> impl Iterator<Item = Spot> {
        let kept = self.log.numbers();
        (top.0.max(kept.start)..kept.end).flat_map(move |line| self.of(line)).filter(move |row| *row > top)
    }

    fn of(self, line: usize) -> impl DoubleEndedIterator<Item = Spot> {
        self.wrapped(line).into_iter().map(move |row| (line, row.start))
    }

    /// Which of its line's characters are in the row that holds a spot.
    pub fn span(self, (line, at): Spot) -> Range<usize> {
        self.wrapped(line).into_iter().rfind(|row| row.start <= at).unwrap_or_default()
    }

    fn wrapped(self, line: usize) -> Vec<Range<usize>> {
        let characters: Vec<char> = text::colored(self.log.line(line)).map(|(_, it)| it).collect();
        wrap::by_count(&characters, self.columns)
    }
}

#[derive(Default)]
pub(crate) struct Scrollback {
    /// The lowest row in view, which stays put as text is added. With none, the view follows the newest.
    pub bottom: Option<Spot>,
    /// Where a selection was begun, and where it has been taken to.
    pub selection: Option<[Spot; 2]>,
}

impl Scrollback {
    /// Moves `count` rows back, or forwards if it is negative, in a view of `height` rows.
    pub fn scroll(&mut self, rows: Rows<'_>, count: isize, height: usize) {
        let Some(bottom) = rows.up_from(self.bottom).next() else { return };
        let steps = count.unsigned_abs();
        let target = if count < 0 {
            rows.down_from(bottom).nth(steps - 1)
        } else {
            let above = rows.up_from(self.bottom).take(steps.saturating_add(height)).count();
            rows.up_from(self.bottom).nth(steps.min(above.saturating_sub(height)))
        };
        self.bottom = target.filter(|target| rows.down_from(*target).next().is_some());
    }

    /// What is selected, from its first spot to the one after its last.
    pub fn selected(&self) -> Range<Spot> {
        self.selection.map_or((0, 0)..(0, 0), |[from, to]| from.min(to)..from.max(to))
    }

    /// The same as text, without colours.
    pub fn selected_text(&self, log: &Log) -> String {
        let (selected, kept) = (self.selected(), log.numbers());
        let lines = (selected.start.0.max(kept.start)..kept.end.min(selected.end.0 + 1)).map(|line| {
            let characters = text::colored(log.line(line)).zip(0..);
            characters.filter(|(_, at)| selected.contains(&(line, *at))).map(|((_, it), _)| it).collect()
        });
        lines.collect::<Vec<String>>().join("\n")
    }

    /// Selects and shows the nearest `word` before the selection, or after it. Returns whether there is one.
    pub fn find(&mut self, rows: Rows<'_>, word: &str, is_backwards: bool, height: usize) -> bool {
        let (kept, length) = (rows.log.numbers(), word.chars().count());
        let from = self.selection.map_or((kept.end, 0), |_| self.selected().start);
        let mut all =
            kept.flat_map(|line| places(rows.log.line(line), word).into_iter().map(move |at| (line, at)));
        let found = if is_backwards { all.rfind(|spot| *spot < from) } else { all.find(|spot| *spot > from) };
        let Some((line, at)) = found else { return false };
        let row = (line, rows.span((line, at)).start);
        if !rows.up_from(self.bottom).take(height).any(|shown| shown == row) {
            self.bottom = Some(row);
            self.scroll(rows, -(height as isize / 2).max(1), height);
        }
        self.selection = Some([(line, at), (line, at + length)]);
        true
    }
}

/// Where `word` starts in what shows of `line`, in any letter case.
pub fn places(line: &str, word: &str) -> Vec<usize> {
    let (line, word) = (text::strip_colors(line).to_ascii_lowercase(), word.to_ascii_lowercase());
    let starts = line.match_indices(&word).filter(|_| !word.is_empty());
    starts.map(|(start, _)| line[..start].chars().count()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn log(text: &str) -> Log {
        let mut log = Log::new(Box::new(std::io::sink()));
        log.write(text, 0);
        log
    }

    #[test]
    fn a_scrolled_view_stays_put_as_text_comes_and_stops_at_both_ends() {
        let (mut log, mut view) = (log("a\nb\n^1cccc^2cc\nd\n"), Scrollback::default());

        view.scroll(Rows { log: &log, columns: 4 }, 1, 2);
        log.write("e\n", 0);
        let rows = Rows { log: &log, columns: 4 };
        assert!(rows.up_from(view.bottom).take(2).eq([(2, 4), (2, 0)]));

        view.scroll(rows, isize::MAX, 2);
        assert_eq!(view.bottom, Some((1, 0)));
        view.scroll(rows, -4, 2);
        assert_eq!(view.bottom, None);
    }

    #[test]
    fn rows_break_between_words() {
        let log = log("Default ^30.022, from\n");
        let rows = Rows { log: &log, columns: 11 };

        assert!(rows.up_from(None).eq([(0, 8), (0, 0)]));
        assert_eq!([7, 8, 99].map(|at| rows.span((0, at))), [0..8, 8..19, 8..19]);
    }

    #[test]
    fn a_search_passes_over_colours_and_case_and_goes_both_ways() {
        let (log, mut view) = (log("one ^1Ra^2il\n\n\n\n\né rail rail\nend\n"), Scrollback::default());
        let mut step = |is_backwards| {
            view.find(Rows { log: &log, columns: 40 }, "RAIL", is_backwards, 3).then(|| view.selected().start)
        };

        let found = [true, true, true, true, false].map(&mut step);

        assert_eq!(found, [Some((5, 7)), Some((5, 2)), Some((0, 4)), None, Some((5, 2))]);
        view.selection = Some([(6, 1), (5, 7)]);
        assert_eq!(view.selected_text(&log), "rail\ne");
    }

    #[test]
    fn a_view_of_text_that_is_gone_shows_the_oldest_that_is_kept() {
        let mut log = log("a\nb\n");
        log.clear();
        log.write("c\nd\n", 0);

        assert!(Rows { log: &log, columns: 4 }.up_from(Some((0, 0))).eq([(2, 0)]));
    }
}
