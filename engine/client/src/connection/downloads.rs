//! Fetching the paks that a server needs and the player lacks, from a web server or from the server itself.

use std::collections::VecDeque;
use std::fmt::Display;
use std::time::Duration;

use harena_common::Common;
use harena_console::leading_int;
use harena_formats::info::Info;
use harena_protocol::{ClientEnd, DownloadPart, web};
use harena_vfs::{Download, DownloadError, DownloadLimits, ListedPak};
use harena_vm::host;

use crate::settings::Settings;

/// The bits of `cl_allowDownload` and `sv_allowDownload`.
const ENABLED: i32 = 1;
const NO_REDIRECT: i32 = 2;
const NO_UDP: i32 = 4;

/// How long a download may bring nothing.
const PATIENCE: Duration = Duration::from_secs(60);

/// A file that the client wants from a web server.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fetch {
    /// Tells this request from every other.
    pub ticket: u64,
    /// An http or https address.
    pub url: String,
    /// The most bytes that the client will take.
    pub limit: u64,
}

/// News of a [`Fetch`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fetched {
    /// The web server is sending the file, and may have said how many bytes it has.
    Started(Option<u64>),
    /// The next bytes.
    Bytes(Vec<u8>),
    /// There are no more.
    End,
    /// The rest will not come, for this reason.
    Failed(String),
}

/// The ways to download that both the player and the server allow.
#[derive(Clone)]
pub(crate) struct Routes {
    /// The address under which a web server has the game folders.
    web: Option<String>,
    udp: bool,
    limits: DownloadLimits,
    /// Why there is no way, if there is none.
    pub obstacle: Option<&'static str>,
}

pub(crate) struct Downloads {
    /// While any pak is wanted.
    job: Option<Job>,
    /// The checksums of those that have come, which must never be asked for again.
    done: Vec<i32>,
    ticket: u64,
}

struct Job {
    routes: Routes,
    current: Transfer,
    waiting: VecDeque<ListedPak>,
}

struct Transfer {
    pak: ListedPak,
    file: Download,
    /// Unless it comes from the game's server.
    fetch: Option<Fetch>,
    size: Option<u64>,
    began: Duration,
    heard_at: Duration,
}

impl Routes {
    pub fn new(common: &mut Common, settings: &Settings, serverinfo: &Info) -> Self {
        let ours = common.cvars[settings.allow_download].int();
        // Quake III's own servers do not say.
        let theirs = serverinfo.get("sv_allowDownload").map_or(ENABLED, leading_int);
        let address =
            serverinfo.get("sv_dlURL").filter(|_| ours & ENABLED != 0 && (ours | theirs) & NO_REDIRECT == 0);
        let web = address.and_then(web::site);
        if let (Some(address), None) = (address, &web) {
            common.warn(format_args!("the server's sv_dlURL is not an http or https address: {address}"));
        }
        let udp = ours & theirs & ENABLED != 0 && (ours | theirs) & NO_UDP == 0;
        let obstacle = match ours & (ENABLED | NO_UDP) {
            _ if udp || web.is_some() => None,
            ENABLED => Some("the server offers no downloads"),
            _ => Some("cl_allowDownload forbids the download"),
        };
        let [file, folder] = [settings.download_limit, settings.download_folder_limit]
            .map(|id| u64::from(common.cvars[id].int().unsigned_abs()) << 20);
        Self { web, udp, limits: DownloadLimits { file, folder }, obstacle }
    }
}

impl Downloads {
    pub fn new(ticket: u64) -> Self {
        Self { job: None, done: Vec::new(), ticket }
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    pub fn fetch(&self) -> Option<&Fetch> {
        self.job.as_ref()?.current.fetch.as_ref()
    }

    pub fn progress(&self, now: Duration) -> Option<host::Download> {
        let Job { current, waiting, .. } = self.job.as_ref()?;
        Some(host::Download {
            name: current.pak.file(),
            received: current.file.written(),
            size: current.size,
            elapsed: now.saturating_sub(current.began),
            files_left: waiting.len() as u32,
        })
    }

    pub fn check_time(&self, now: Duration) -> Result<(), String> {
        match &self.job {
            Some(Job { current, .. }) if now > current.heard_at + PATIENCE => Err(failure(
                &current.pak,
                format_args!("nothing has come for {} seconds", PATIENCE.as_secs()),
            )),
            _ => Ok(()),
        }
    }

    /// Makes `paks` the ones to fetch. One that is on its way goes on if it is among them.
    pub fn plan(
        &mut self,
        common: &mut Common,
        end: &mut ClientEnd,
        now: Duration,
        paks: Vec<ListedPak>,
        routes: Routes,
    ) -> Result<(), String> {
        if let Some(pak) = paks.iter().find(|pak| self.done.contains(&pak.checksum())) {
            return Err(failure(pak, "it has come once already, and still cannot be used"));
        }
        let mut waiting = VecDeque::from(paks);
        match self.job.take().filter(|job| waiting.contains(&job.current.pak)) {
            Some(Job { current, .. }) => {
                waiting.retain(|pak| *pak != current.pak);
                self.job = Some(Job { routes, current, waiting });
            }
            None => {
                end.stop_download();
                self.start_next(common, end, now, routes, waiting)?;
            }
        }
        Ok(())
    }

    /// Takes a part from the game's server. Returns whether it was the last of the last pak.
    pub fn receive(
        &mut self,
        common: &mut Common,
        end: &mut ClientEnd,
        now: Duration,
        part: &DownloadPart,
    ) -> Result<bool, String> {
        let Some(Job { current, .. }) = &mut self.job else { return Ok(false) };
        match part {
            DownloadPart::Size(size) => current.expect(now, Some((*size).into())),
            DownloadPart::Bytes(bytes) => current.write(now, bytes),
            DownloadPart::End => return self.finish(common, end, now),
            DownloadPart::Refused(reason) => Err(failure(&current.pak, reason.trim())),
        }
        .map(|()| false)
    }

    /// Like [`Self::receive`], from a web server. If that fails, the game's server is asked instead.
    pub fn fetched(
        &mut self,
        common: &mut Common,
        end: &mut ClientEnd,
        now: Duration,
        ticket: u64,
        news: Fetched,
    ) -> Result<bool, String> {
        let is_wanted = self.fetch().is_some_and(|fetch| fetch.ticket == ticket);
        let Some(Job { current, routes, waiting }) = self.job.as_mut().filter(|_| is_wanted) else {
            return Ok(false);
        };
        match news {
            Fetched::Started(size) => current.expect(now, size),
            Fetched::Bytes(bytes) => current.write(now, &bytes),
            Fetched::End => return self.finish(common, end, now),
            Fetched::Failed(reason) if routes.udp => {
                common.warn(format_args!("{}: {reason}; asking the game's server", current.pak.file()));
                waiting.push_front(current.pak.clone());
                let (routes, waiting) = (Routes { web: None, ..routes.clone() }, std::mem::take(waiting));
                self.job = None;
                self.start_next(common, end, now, routes, waiting)
            }
            Fetched::Failed(reason) => Err(failure(&current.pak, reason)),
        }
        .map(|()| false)
    }

    fn finish(&mut self, common: &mut Common, end: &mut ClientEnd, now: Duration) -> Result<bool, String> {
        let Some(Job { routes, current: Transfer { pak, file, fetch, .. }, waiting }) = self.job.take()
        else {
            return Ok(false);
        };
        let size = file.written();
        file.finish().map_err(|error| match error {
            DownloadError::NotAPak(_) | DownloadError::Checksum { .. } if fetch.is_some() && routes.udp => {
                let value = ENABLED | NO_REDIRECT;
                failure(
                    &pak,
                    format_args!("{error}. With cl_allowDownload {value}, the web server is skipped"),
                )
            }
            _ => storage_failure(&pak, &error),
        })?;
        common.println(format_args!("Downloaded {} ({} kB)", pak.file(), size.div_ceil(1000)));
        self.done.push(pak.checksum());
        self.start_next(common, end, now, routes, waiting)?;
        Ok(self.job.is_none())
    }

    fn start_next(
        &mut self,
        common: &mut Common,
        end: &mut ClientEnd,
        now: Duration,
        routes: Routes,
        mut waiting: VecDeque<ListedPak>,
    ) -> Result<(), String> {
        let Some(pak) = waiting.pop_front() else { return Ok(()) };
        let file = Download::begin(common.vfs.roots(), &pak, routes.limits);
        let file = file.map_err(|error| storage_failure(&pak, &error))?;
        self.ticket = self.ticket.wrapping_add(1);
        let fetch = routes.web.as_ref().map(|web| Fetch {
            ticket: self.ticket,
            url: format!("{web}/{}", web::escape(&pak.file())),
            limit: routes.limits.file,
        });
        match &fetch {
            Some(Fetch { url, .. }) => common.println(format_args!("Downloading {url}")),
            None => {
                end.request_download(&pak.file()).map_err(|error| failure(&pak, error))?;
                common.println(format_args!("Downloading {}", pak.file()));
            }
        }
        let current = Transfer { pak, file, fetch, size: None, began: now, heard_at: now };
        self.job = Some(Job { routes, current, waiting });
        Ok(())
    }
}

impl Transfer {
    fn expect(&mut self, now: Duration, size: Option<u64>) -> Result<(), String> {
        (self.size, self.heard_at) = (size, now);
        self.file.admit(size.unwrap_or(0)).map_err(|error| storage_failure(&self.pak, &error))
    }

    fn write(&mut self, now: Duration, bytes: &[u8]) -> Result<(), String> {
        self.heard_at = now;
        if let Some(size) = self.size.filter(|&size| self.file.written() + bytes.len() as u64 > size) {
            return Err(failure(&self.pak, format_args!("more has come than the {size} bytes announced")));
        }
        self.file.write(bytes).map_err(|error| storage_failure(&self.pak, &error))
    }
}

fn failure(pak: &ListedPak, reason: impl Display) -> String {
    format!("Cannot download {}: {reason}", pak.file())
}

fn storage_failure(pak: &ListedPak, error: &DownloadError) -> String {
    match error {
        DownloadError::TooLarge(_) => failure(pak, format_args!("{error} (cl_downloadLimit)")),
        DownloadError::FolderFull(_) => failure(pak, format_args!("{error} (cl_downloadFolderLimit)")),
        _ => failure(pak, error),
    }
}
