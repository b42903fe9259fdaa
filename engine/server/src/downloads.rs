//! Sending paks to clients over their connections.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::Duration;

use harena_console::{Args, leading_int};
use harena_formats::text;
use harena_protocol::{DownloadReply, Packet, ServerEnd};

use crate::link::Stage;
use crate::messages::NOTICES;
use crate::paks::Offer;
use crate::running::{Match, Shared};
use crate::wire::Wire;

/// The bits of `sv_allowDownload`. Clients read the others, which are about `sv_dlURL`.
pub(crate) const ENABLED: i32 = 1;
const NO_UDP: i32 = 4;

/// The least fits in one packet. Blocks grow with the file, as old clients cannot count past [`MAX_BLOCKS`].
const BLOCK_BYTES: [u64; 2] = [1024, 8192];
const MAX_BLOCKS: u64 = 32_000;

/// A client answers each block with a reliable command, and has room for 64.
const WINDOW: [usize; 2] = [4, 48];

pub(crate) enum Download {
    /// It is told so until it gives up.
    Refused(String),
    Sending(Transfer),
}

/// A client takes blocks only in order, and messages only in order. So once it has acknowledged the message
/// of the oldest open block, but not the block, all that are open are lost. No timer is needed, and no block
/// ever arrives twice, which a stock client would misread.
pub(crate) struct Transfer {
    name: String,
    /// It stays open through a change of map, and even if the pak is replaced.
    file: File,
    size: i32,
    block_bytes: u64,
    /// How many blocks the client has.
    taken: u32,
    /// The message that carried each block after those.
    open: VecDeque<i32>,
    /// How many may be open. It shrinks with each loss, which wastes them all.
    window: usize,
}

impl Download {
    pub fn note_acknowledged(&mut self, message: i32) {
        if let Self::Sending(transfer) = self
            && transfer.open.front().is_some_and(|&oldest| oldest <= message)
        {
            transfer.open.clear();
            transfer.window = (transfer.window / 2).max(WINDOW[0]);
        }
    }

    pub fn has_block_ready(&self) -> bool {
        matches!(self, Self::Sending(transfer) if transfer.open.len() < transfer.window && transfer.next() < transfer.blocks())
    }
}

impl Transfer {
    fn start(name: &str, path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let bytes = file.metadata()?.len();
        let size = i32::try_from(bytes).map_err(|_| io::Error::other("the protocol's limit is 2 GiB"))?;
        let block_bytes = bytes.div_ceil(MAX_BLOCKS).clamp(BLOCK_BYTES[0], BLOCK_BYTES[1]);
        Ok(Self {
            name: name.to_owned(),
            file,
            size,
            block_bytes,
            taken: 0,
            open: VecDeque::new(),
            window: WINDOW[0],
        })
    }

    /// Counts the empty one at the end.
    fn blocks(&self) -> u32 {
        u64::from(self.size.unsigned_abs()).div_ceil(self.block_bytes) as u32 + 1
    }

    fn next(&self) -> u32 {
        self.taken + self.open.len() as u32
    }

    fn send_next(&mut self, end: &mut ServerEnd) -> io::Result<Vec<Packet>> {
        let number = self.next();
        let start = u64::from(number) * self.block_bytes;
        let length = u64::from(self.size.unsigned_abs()).saturating_sub(start).min(self.block_bytes);
        let mut bytes = vec![0; length as usize];
        self.file.seek(SeekFrom::Start(start))?;
        self.file.read_exact(&mut bytes)?;
        self.open.push_back(end.next_message());
        Ok(end.send_download(&DownloadReply::Block { number, file_size: self.size, bytes: &bytes }))
    }
}

impl Match {
    pub fn run_download_command(&mut self, common: &mut Shared, now: Duration, client: u8, args: &Args) {
        let Some(link) = self.level.link_mut(client).filter(|link| !link.is_active()) else { return };
        let awaits_gamestate = link.awaits_gamestate();
        match (args.name(), &mut link.download) {
            ("download", _) => self.begin_download(common, now, client, args.get(1)),
            ("nextdl", Some(Download::Sending(transfer))) => {
                if leading_int(args.get(1)) != transfer.taken.cast_signed() {
                    return self.level.dismiss(client, "acknowledged the wrong part of a download");
                }
                transfer.open.pop_front();
                transfer.taken += 1;
                transfer.window = (transfer.window + 1).min(WINDOW[1]);
                if transfer.taken == transfer.blocks() {
                    if link.notice_use.take(now, NOTICES) {
                        common.println(format_args!("Client {client} has all of {}", transfer.name));
                    }
                    link.download = None;
                }
            }
            // The gamestate that it is asking for may be on its way already.
            ("donedl", _) if awaits_gamestate => (link.download, link.is_fetching) = (None, false),
            ("stopdl", _) => (link.download, link.is_fetching) = (None, false),
            ("donedl", _) => (link.download, link.is_fetching, link.stage) = (None, false, Stage::Connected),
            _ => {}
        }
    }

    /// Sends blocks as far as windows and `sv_dlRate` allow. Clients take turns, a block at a time.
    pub fn send_downloads(&mut self, common: &mut Shared, wire: &mut Wire) {
        let kibibytes = u32::try_from(common.cvars[self.settings.download_rate].int()).ok();
        let rate = kibibytes.filter(|&rate| rate > 0).map(|rate| rate.saturating_mul(1024));
        let slots = self.level.slots.len();
        let mut passed_over = 0;
        while passed_over < slots && self.download_meter.is_free(wire.now) {
            self.download_turn = (self.download_turn + 1) % slots;
            let client = self.download_turn as u8;
            passed_over += 1;
            let Some(link) = self.level.link_mut(client).filter(|link| !link.awaits_gamestate()) else {
                continue;
            };
            let Some(Download::Sending(transfer)) = link.download.as_mut().filter(|it| it.has_block_ready())
            else {
                continue;
            };
            match transfer.send_next(&mut link.end) {
                Ok(packets) => {
                    self.download_meter.count(wire.now, transfer.block_bytes as usize, rate);
                    packets.into_iter().for_each(|packet| wire.send(link.address, packet));
                    (link.sent_at, passed_over) = (wire.now, 0);
                }
                Err(error) => {
                    common.warn(format_args!("{} cannot be read: {error}", transfer.name));
                    self.level.dismiss(client, "could not be sent a pak");
                }
            }
        }
    }

    fn begin_download(&mut self, common: &mut Shared, now: Duration, client: u8, name: &str) {
        let bits = common.cvars[self.settings.allow_download].int();
        let Some(link) = self.level.link_mut(client) else { return };
        let offer = self.paks.offer(name);
        if offer.is_none() && matches!(link.stage, Stage::Connected) {
            // It is working through the last map's list. This map's gamestate gives it the right one.
            (link.download, link.is_fetching) = (None, false);
            return;
        }
        let name = text::truncate(name, 128);
        let started = match offer {
            None => Err("it is not a pak that this match uses".to_owned()),
            Some(Offer::Withheld) => {
                Err("it is part of the game itself, which you need to install".to_owned())
            }
            Some(_) if bits & ENABLED == 0 || bits & NO_UDP != 0 => {
                Err(format!("the server sends no files (its sv_allowDownload is {bits})"))
            }
            Some(Offer::File(path)) => Transfer::start(name, path).map_err(|error| error.to_string()),
        };
        if link.notice_use.take(now, NOTICES) {
            match &started {
                Ok(_) => common.println(format_args!("Client {client} is downloading {name}")),
                Err(cause) => common.println(format_args!("Client {client} cannot have {name:?}: {cause}")),
            }
        }
        let refused = |cause| Download::Refused(format!("{name} cannot be downloaded: {cause}."));
        (link.download, link.is_fetching) = (Some(started.map_or_else(refused, Download::Sending)), true);
    }
}
