//! Numbers and dates as a player reads them.

use harena_sdk::console::DateTime;

/// The skills of bots, from 1 on.
pub const SKILLS: [&str; 5] = ["Novice", "Easy", "Normal", "Hard", "Nightmare"];

pub fn skill(skill: i32) -> String {
    SKILLS[skill.clamp(1, 5) as usize - 1].to_owned()
}

pub fn bytes(count: u64) -> String {
    match count {
        ..1_000_000 => format!("{} kB", count / 1000),
        _ => format!("{:.1} MB", count as f64 / 1e6),
    }
}

/// How much of a download has come.
pub fn bytes_of(received: u64, size: Option<u64>) -> String {
    size.map_or_else(|| bytes(received), |size| format!("{} of {}", bytes(received), bytes(size)))
}

/// A number with as many decimals as it needs, up to four.
pub fn decimal(number: f32) -> String {
    format!("{:.4}", number + 0.0).trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub fn date(date: Option<DateTime>) -> String {
    date.map_or_else(String::new, |DateTime { year, month, day, hour, minute, .. }| {
        format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}")
    })
}

pub fn clock(milliseconds: u32) -> String {
    format!("{}:{:02}", milliseconds / 60_000, milliseconds / 1000 % 60)
}

pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A limit, where 0 is none.
pub fn limit(value: i32, unit: &str) -> String {
    if value == 0 { "None".to_owned() } else { format!("{value}{unit}") }
}

pub fn place(place: u8) -> String {
    let ending = match place % 10 {
        _ if place / 10 % 10 == 1 => "th",
        1 => "st",
        2 => "nd",
        3 => "rd",
        _ => "th",
    };
    format!("{place}{ending}")
}

/// Whether `text` has `wanted` in it, in any letter case and whatever its colours.
pub fn mentions(text: &str, wanted: &str) -> bool {
    wanted.is_empty()
        || harena_sdk::text::strip_colors(text).to_lowercase().contains(&wanted.trim().to_lowercase())
}

/// Whether `text` is at most so long, and crosses the network unchanged in an info string.
pub fn is_sendable(text: &str, longest: usize) -> bool {
    text.chars().count() <= longest && text.is_ascii() && !text.contains(['\\', '"', ';', '%'])
}
