//! The ui's `servers` interface.

use harena_browser::{BrowserError, Details, List, Reach, Server, Status, Target};
use harena_formats::text::narrow;
use wasmtime::Result;

use super::UiContext;
use crate::component::bindings::servers as wit;
use crate::sandbox::Engine;

type Fallible<T = ()> = Result<Result<T, wit::ServerError>>;

impl wit::Host for UiContext {
    fn refresh(&mut self, source: wit::Source) -> Result<()> {
        self.syscall("refresh", |Engine { host, common, .. }| {
            host.browser().refresh(common, source.into());
            Ok(())
        })
    }

    fn stop(&mut self, source: wit::Source) -> Result<()> {
        self.syscall("stop", |Engine { host, .. }| {
            host.browser().stop(source.into());
            Ok(())
        })
    }

    fn changes(&mut self, source: wit::Source, revision: u64) -> Result<wit::Listing> {
        self.syscall("changes", |Engine { host, .. }| {
            let browser = host.browser();
            let listing = browser.listing(source.into());
            let changed = listing.servers().iter().zip(0..).filter(|(server, _)| server.revision > revision);
            Ok(wit::Listing {
                revision: listing.revision(),
                count: listing.servers().len() as u32,
                changed: changed.map(entry).collect(),
                busy: browser.is_busy(source.into()),
                problem: listing.problem().map(str::to_owned),
            })
        })
    }

    fn ask_status(&mut self, address: String) -> Fallible {
        self.syscall("ask-status", |Engine { host, .. }| {
            let asked = Target::parse(&narrow(address)).map(|target| host.browser().ask_details(&target));
            Ok(asked.map_err(Into::into))
        })
    }

    fn known_status(&mut self, address: String) -> Fallible<Option<wit::Status>> {
        self.syscall("known-status", |Engine { host, .. }| {
            let known = Target::parse(&narrow(address)).and_then(|it| match host.browser().details(&it) {
                None | Some(Details::Awaited) => Ok(None),
                Some(Details::Known(known)) => Ok(Some(status(known))),
                Some(Details::Failed(error)) => Err(error.clone()),
            });
            Ok(known.map_err(Into::into))
        })
    }

    fn is_favorite(&mut self, address: String) -> Result<bool> {
        self.syscall("is-favorite", |Engine { host, .. }| Ok(host.browser().is_favorite(&address)))
    }

    fn add_favorite(&mut self, address: String, label: String) -> Fallible {
        self.syscall("add-favorite", |Engine { host, common, .. }| {
            let added = host.browser().add(common, List::Favorites, &narrow(address), &narrow(label));
            Ok(added.map(drop).map_err(Into::into))
        })
    }

    fn remove_favorite(&mut self, address: String) -> Fallible {
        self.syscall("remove-favorite", |Engine { host, common, .. }| {
            Ok(host.browser().remove(common, List::Favorites, &narrow(address)).map(drop).map_err(Into::into))
        })
    }
}

fn entry((server, place): (&Server, u32)) -> wit::Entry {
    let reach = match server.reach {
        Reach::Unasked => wit::Reach::Unasked,
        Reach::Asked => wit::Reach::Asked,
        Reach::Silent => wit::Reach::Silent,
        Reach::Incompatible => wit::Reach::Incompatible,
        Reach::Answered(ping) => wit::Reach::Answered(ping),
    };
    let (address, info) = (server.target.to_string(), server.info.to_string());
    wit::Entry { place, address, label: server.label.clone(), reach, info }
}

fn status(status: &Status) -> wit::Status {
    let players =
        status.players.iter().map(|it| wit::Player { name: it.name.clone(), score: it.score, ping: it.ping });
    wit::Status { rules: status.rules.to_string(), players: players.collect() }
}

impl From<wit::Source> for List {
    fn from(source: wit::Source) -> Self {
        match source {
            wit::Source::Local => Self::Local,
            wit::Source::Internet => Self::Internet,
            wit::Source::Favorites => Self::Favorites,
        }
    }
}

impl From<BrowserError> for wit::ServerError {
    fn from(error: BrowserError) -> Self {
        use BrowserError as E;
        let case = match error {
            E::BadAddress(_) => Self::BadAddress,
            E::NotFound(..) | E::NoRoute(_) | E::NoAnswer(_) | E::NoMaster(_) => Self::Unreachable,
            E::Full(_) | E::TooOften | E::Version(_) | E::File(_) => Self::NotSaved,
        };
        case(error.to_string())
    }
}
