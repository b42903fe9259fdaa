//! Addresses that may not join, and the file that keeps them.

use std::net::{IpAddr, SocketAddr};

use harena_common::Common;
use harena_console::CvarId;
use harena_formats::text;
use ipnet::IpNet;

const FORMAT: u32 = 1;
const FORMAT_PREFIX: &str = "// Harena bans, format ";
pub(crate) const MAX_ENTRIES: usize = 65_536;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Ban,
    /// Wins over every ban.
    Exception,
}

/// Each line of its file is as in ioquake3's: 0 for a ban or 1, the address, and the length of the prefix.
#[derive(Default)]
pub(crate) struct BanList {
    pub entries: Vec<(Kind, IpNet)>,
    /// Lines that say anything else. They are written back as they are.
    other_lines: Vec<String>,
}

/// The list, kept in step with the file that `sv_banFile` names in the current game's folder.
pub(crate) struct Bans {
    pub list: BanList,
    file_name: CvarId,
    /// The game and the file that the list is from.
    source: Option<(String, String)>,
    /// Why the file must not be replaced.
    objection: Option<String>,
    /// Whether the list has changes that the file lacks.
    is_unsaved: bool,
}

impl BanList {
    pub fn forbids(&self, ip: IpAddr) -> bool {
        let covers = |kind| self.of(kind).any(|range| range.contains(&ip));
        covers(Kind::Ban) && !covers(Kind::Exception)
    }

    pub fn of(&self, kind: Kind) -> impl Iterator<Item = IpNet> {
        self.entries.iter().filter(move |(other, _)| *other == kind).map(|(_, range)| *range)
    }

    /// Also gives the numbers of the lines that are not in force, though they are no comments.
    fn parse(contents: &str) -> (Self, Vec<usize>) {
        let (mut list, mut faulty) = (Self::default(), Vec::new());
        for (number, line) in (1..).zip(contents.lines().map(str::trim_ascii)) {
            if let Some(entry) = parse_line(line).filter(|_| list.entries.len() < MAX_ENTRIES) {
                list.entries.push(entry);
            } else if !line.is_empty() && !line.starts_with(FORMAT_PREFIX) {
                list.other_lines.push(line.to_owned());
                faulty.extend((!line.starts_with("//")).then_some(number));
            }
        }
        (list, faulty)
    }

    fn contents(&self) -> String {
        let entries = self.entries.iter().map(|(kind, range)| {
            format!("{} {} {}", u8::from(*kind == Kind::Exception), range.network(), range.prefix_len())
        });
        let lines =
            [format!("{FORMAT_PREFIX}{FORMAT}")].into_iter().chain(entries).chain(self.other_lines.clone());
        lines.map(|line| line + "\n").collect()
    }
}

impl Bans {
    pub fn new(file_name: CvarId) -> Self {
        Self { list: BanList::default(), file_name, source: None, objection: None, is_unsaved: false }
    }

    /// Reads the file if it is another than the last time.
    pub fn refresh(&mut self, common: &mut Common) {
        if self.source.as_ref() != Some(&self.wanted_source(common)) {
            self.read(common);
        }
    }

    /// Reads the file again, so that a change by hand is not written over, unless that would lose one of ours.
    pub fn catch_up(&mut self, common: &mut Common) {
        if self.is_unsaved { self.refresh(common) } else { self.read(common) }
    }

    pub fn read(&mut self, common: &mut Common) {
        let source = self.wanted_source(common);
        let name = source.1.clone();
        *self = Self { source: Some(source), ..Self::new(self.file_name) };
        let lower = name.to_ascii_lowercase();
        if name.is_empty() {
            return self.objection = Some("sv_banFile is empty".to_owned());
        }
        if !(lower.starts_with("serverbans") && lower.ends_with(".dat") && harena_vfs::is_plain_name(&name)) {
            let cause =
                format!("sv_banFile must be like serverbans*.dat, which no mod can write, and not {name}");
            common.warn(format_args!("bans are read but not saved: {cause}"));
            self.objection = Some(cause);
        }
        let contents = match common.vfs.read_loose(&name) {
            Ok(bytes) => text::decode_file(&bytes),
            Err(error) if error.is_not_found() => return,
            Err(error) => {
                common.warn(format_args!("no bans are in force: {error}"));
                return self.objection = Some(error.to_string());
            }
        };

        let format = contents.lines().next().and_then(|line| line.strip_prefix(FORMAT_PREFIX));
        if let Some(format) = format.map(str::trim_ascii).filter(|format| *format != FORMAT.to_string()) {
            self.objection = Some(format!("{name} has format {format}, from a newer Harena"));
        }
        let faulty;
        (self.list, faulty) = BanList::parse(&contents);
        if let [first, more @ ..] = &faulty[..] {
            let others =
                if more.is_empty() { String::new() } else { format!(", like {} after it", more.len()) };
            common.warn(format_args!(
                "{name}: line {first} is passed over{others}: the file holds up to {MAX_ENTRIES} lines like \
                 \"0 192.0.2.0 24\""
            ));
        }
    }

    pub fn save(&mut self, common: &mut Common) {
        if let Err(cause) = self.write(common) {
            let unless = if self.objection.is_none() { ", unless a later try saves it" } else { "" };
            common.warn(format_args!("the change lasts only until the server quits{unless}: {cause}"));
        }
    }

    /// Writes the changes that the disk has refused, if it takes them now.
    pub fn save_again(&mut self, common: &mut Common) {
        if self.is_unsaved && self.source == Some(self.wanted_source(common)) && self.write(common).is_ok() {
            common.println("The bans are saved now.");
        }
    }

    fn write(&mut self, common: &Common) -> Result<(), String> {
        let name = common.cvars[self.file_name].text();
        let outcome = match &self.objection {
            Some(objection) => Err(objection.clone()),
            None => common.vfs.write(name, &text::encode(&self.list.contents())).map_err(|it| it.to_string()),
        };
        self.is_unsaved = outcome.is_err();
        outcome
    }

    fn wanted_source(&self, common: &Common) -> (String, String) {
        (common.vfs.roots().current_game().to_owned(), common.cvars[self.file_name].text().to_owned())
    }
}

/// An address, with or without a port, and the length of a prefix or else nothing.
pub(crate) fn parse_range(address: &str, prefix: &str) -> Option<IpNet> {
    let with_port = || address.parse::<SocketAddr>().map(|address| address.ip());
    let ip = address.parse::<IpAddr>().or_else(|_| with_port()).ok()?.to_canonical();
    if prefix.is_empty() { Some(ip.into()) } else { Some(IpNet::new(ip, prefix.parse().ok()?).ok()?.trunc()) }
}

fn parse_line(line: &str) -> Option<(Kind, IpNet)> {
    match line.split_ascii_whitespace().take(4).collect::<Vec<_>>()[..] {
        ["0", address, prefix] => Some((Kind::Ban, parse_range(address, prefix)?)),
        ["1", address, prefix] => Some((Kind::Exception, parse_range(address, prefix)?)),
        _ => None,
    }
}
