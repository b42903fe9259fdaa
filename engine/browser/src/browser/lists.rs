//! Filling the lists, pinging what is in them, and changing them.

use std::net::SocketAddr;
use std::ops::RangeInclusive;
use std::time::Duration;

use harena_common::Common;
use harena_vfs::BASE_GAME;

use super::{Browser, Searcher, cvar, families, protocols};
use crate::favorites::{self, Document};
use crate::masters::{MASTER_PORT, MASTERS, Search, USUAL_GAME};
use crate::probes::{Asker, Probe};
use crate::scan::Scan;
use crate::wire::Question;
use crate::{BrowserError, List, Listing, Reach, Server, Target, commands};

impl Browser {
    /// What a list holds.
    pub fn listing(&self, list: List) -> &Listing {
        &self.listings[list as usize]
    }

    /// Fills a list afresh, and pings all that is in it.
    pub fn refresh(&mut self, common: &Common, list: List) {
        match list {
            List::Local => self.search_nearby(common, Searcher::Refresh),
            List::Internet => {
                self.search_internet(common, Searcher::Refresh, 1..=MASTERS, None, " empty full".to_owned());
            }
            List::Favorites => {
                self.reload_favorites();
                self.forget_pings(list);
                self.ping_all_from(list, 0);
            }
        }
    }

    /// Ends a list's search and its pings, and keeps what has been found.
    pub fn stop(&mut self, list: List) {
        match list {
            List::Local => self.scan = None,
            List::Internet => self.masters.stop(),
            List::Favorites => {}
        }
        self.cancel_pings(list, |reach| reach == Reach::Asked);
    }

    /// Whether a list may still grow, or has pings under way.
    pub fn is_busy(&self, list: List) -> bool {
        let is_searching = match list {
            List::Local => self.scan.is_some(),
            List::Internet => self.masters.is_busy(),
            List::Favorites => false,
        };
        is_searching || self.is_pinging(list)
    }

    /// Whether a list has pings under way.
    pub fn is_pinging(&self, list: List) -> bool {
        self.probes.of(Asker::List(list)).next().is_some()
    }

    /// Whether the masters have been asked, and none has answered.
    pub fn awaits_master(&self) -> bool {
        self.awaits_master
    }

    /// Pings the server at `place` in a list, if there is one and it is [`Reach::Unasked`].
    pub fn ping(&mut self, list: List, place: usize) {
        let listing = &mut self.listings[list as usize];
        if listing.servers().get(place).is_some_and(|server| server.reach == Reach::Unasked) {
            let server = listing.change(place);
            server.reach = Reach::Asked;
            self.probes.start(Probe::new(Asker::List(list), server.target.clone(), Question::Info));
        }
    }

    /// Makes every server in a list [`Reach::Unasked`].
    pub fn forget_pings(&mut self, list: List) {
        self.cancel_pings(list, |reach| reach != Reach::Unasked);
    }

    /// Adds a server to a list, and pings it. A favourite is saved at once. Returns whether it is new.
    pub fn add(
        &mut self,
        common: &Common,
        list: List,
        address: &str,
        label: &str,
    ) -> Result<bool, BrowserError> {
        let server = Server::new(Target::parse(address)?, favorites::label(label));
        let document = (list == List::Favorites).then(|| self.read_favorites()).transpose()?;
        let servers = self.listing(list).servers();
        if servers.iter().any(|known| known.is(&server.target)) {
            return Ok(false);
        } else if servers.len() == list.limit() {
            return Err(BrowserError::Full(list.limit()));
        }
        if let Some(mut document) = document {
            document.add(&server);
            self.favorites.write(common, &document, self.uplink.now)?;
        }
        let place = self.listings[list as usize].add(server)?;
        place.into_iter().for_each(|place| self.ping(list, place));
        Ok(true)
    }

    /// Takes a server out of a list, by its name or its address. Returns whether it was there.
    pub fn remove(&mut self, common: &Common, list: List, address: &str) -> Result<bool, BrowserError> {
        let target = Target::parse(address)?;
        let document = (list == List::Favorites).then(|| self.read_favorites()).transpose()?;
        let listed = self.listing(list).servers().iter().find(|server| server.is(&target));
        let Some(target) = listed.map(|server| server.target.clone()) else { return Ok(false) };
        if let Some(mut document) = document {
            document.remove(&target);
            self.favorites.write(common, &document, self.uplink.now)?;
            self.follow_file(&document);
        } else {
            let listing = &mut self.listings[list as usize];
            let servers = listing.take();
            listing.extend(servers.into_iter().filter(|server| server.target != target));
            self.probes.cancel(|probe| probe.asker == Asker::List(list) && probe.target == target);
        }
        Ok(true)
    }

    /// Whether the server at `address` is a favourite, by its name or its address.
    pub fn is_favorite(&self, address: &str) -> bool {
        let favorites = self.listing(List::Favorites).servers();
        Target::parse(address).is_ok_and(|target| favorites.iter().any(|server| server.is(&target)))
    }

    /// Reads the file of favourites again. What goes wrong becomes the list's [`Listing::problem`].
    pub fn reload_favorites(&mut self) {
        if let Err(error) = self.read_favorites() {
            self.listings[List::Favorites as usize].problem = Some(error.to_string());
        }
    }

    pub(crate) fn search_nearby(&mut self, common: &Common, searcher: Searcher) {
        self.begin_search(List::Local, searcher);
        self.scan = (!families(common).is_none()).then(Scan::default);
        if self.scan.is_none() {
            let error = BrowserError::NoRoute("the local network".to_owned());
            self.listings[List::Local as usize].problem = Some(error.to_string());
        }
    }

    /// Empties the internet list, and asks the masters with these numbers. Others that are being asked go on.
    pub(crate) fn search_internet(
        &mut self,
        common: &Common,
        searcher: Searcher,
        numbers: RangeInclusive<usize>,
        protocol: Option<i32>,
        keywords: String,
    ) {
        self.begin_search(List::Internet, searcher);
        self.awaits_master = true;
        let protocol = protocol.or_else(|| protocols(common).next()).unwrap_or(0);
        let search = Search { games: game_names(common), protocol, keywords };
        let names: Vec<String> = numbers.map(|number| format!("sv_master{number}")).collect();
        let mut problem = Some(BrowserError::NoMaster(names.join(", ")).to_string());
        for name in names {
            let text = cvar(common, &name).map_or("", |cvar| cvar.text().trim_ascii());
            match Target::with_default_port(text, MASTER_PORT) {
                Ok(target) => self.masters.ask(target, search.clone()),
                Err(_) if text.is_empty() => {}
                Err(error) => problem = Some(format!("{name}: {error}")),
            }
        }
        self.listings[List::Internet as usize].problem = problem.filter(|_| !self.masters.is_busy());
    }

    pub(super) fn poll_searches(&mut self, common: &mut Common, time_out: Duration) {
        let has_ended = self.scan.take_if(|scan| !scan.poll(&mut self.uplink, time_out)).is_some();
        if has_ended && self.prints(List::Local) {
            commands::print_count(common, self.listing(List::Local).servers().len(), "the local network");
        }
        for error in self.masters.poll(&mut self.uplink) {
            match self.prints(List::Internet) {
                true => common.warn(format_args!("master server: {error}")),
                false => common.debug(format_args!("master server: {error}")),
            }
            if self.awaits_master && !self.masters.is_busy() {
                self.listings[List::Internet as usize].problem = Some(format!("master server: {error}"));
            }
        }
    }

    pub(super) fn found_nearby(&mut self, common: &mut Common, server: Server) {
        let listing = &self.listings[List::Local as usize];
        let is_new = listing.place(&server.target).is_none() && listing.problem.is_none();
        if is_new && server.reach != Reach::Incompatible {
            if self.prints(List::Local) {
                commands::print_server(common, &server);
            }
            self.listings[List::Local as usize].extend([server]);
        }
    }

    pub(super) fn found_on_internet(&mut self, common: &mut Common, from: SocketAddr, found: &[SocketAddr]) {
        self.awaits_master = false;
        let (families, listing) = (self.uplink.families, &mut self.listings[List::Internet as usize]);
        let before = listing.servers().len();
        let reachable = found.iter().filter(|&&address| families.allows(address));
        listing.extend(reachable.map(|&address| Server::new(address.into(), String::new())));
        let added = listing.servers().len() - before;
        match self.searchers[List::Internet as usize] {
            Searcher::Refresh => self.ping_all_from(List::Internet, before),
            Searcher::Console if added > 0 => commands::print_count(common, added, &from.to_string()),
            Searcher::Console | Searcher::Module => {}
        }
    }

    /// Tells each list that has the server what `asker` has heard of it, unless the list is itself asking.
    pub(super) fn note_in_lists(&mut self, asker: Asker, heard: &Server) {
        for list in [List::Local, List::Internet, List::Favorites] {
            let listing = &mut self.listings[list as usize];
            if let Some(place) = listing.place(&heard.target)
                && (asker == Asker::List(list) || listing.servers()[place].reach != Reach::Asked)
            {
                listing.change(place).learn(heard);
            }
        }
    }

    fn begin_search(&mut self, list: List, searcher: Searcher) {
        self.probes.cancel(|probe| probe.asker == Asker::List(list));
        self.listings[list as usize].take();
        self.searchers[list as usize] = searcher;
    }

    fn prints(&self, list: List) -> bool {
        self.searchers[list as usize] == Searcher::Console
    }

    fn ping_all_from(&mut self, list: List, first: usize) {
        (first..self.listing(list).servers().len()).for_each(|place| self.ping(list, place));
    }

    /// Ends a list's pings, and makes its servers unasked where `forgets` says so.
    fn cancel_pings(&mut self, list: List, forgets: fn(Reach) -> bool) {
        self.probes.cancel(|probe| probe.asker == Asker::List(list));
        let listing = &mut self.listings[list as usize];
        for place in 0..listing.servers().len() {
            if forgets(listing.servers()[place].reach) {
                listing.change(place).reach = Reach::Unasked;
            }
        }
    }

    fn read_favorites(&mut self) -> Result<Document, BrowserError> {
        self.favorites.read().inspect(|document| self.follow_file(document))
    }

    /// Makes the favourites match their file, and keeps what has been heard from those that stay.
    fn follow_file(&mut self, document: &Document) {
        let listing = &mut self.listings[List::Favorites as usize];
        let old = listing.take();
        listing.problem = document.servers().find_map(Result::err);
        listing.extend(document.servers().flatten().map(|mut server| {
            if let Some(old) = old.iter().find(|old| old.target == server.target) {
                server.learn(old);
            }
            server
        }));
        let asker = Asker::List(List::Favorites);
        self.probes.cancel(|probe| probe.asker == asker && listing.place(&probe.target).is_none());
    }
}

/// A master files OpenArena's servers under either of two names, by the engine that runs them.
fn game_names(common: &Common) -> Vec<String> {
    let name = cvar(common, "com_gamename").and_then(|cvar| cvar.text().split_ascii_whitespace().next());
    let name = name.unwrap_or(USUAL_GAME);
    let is_openarena = name == USUAL_GAME && common.vfs.roots().base_game.eq_ignore_ascii_case(BASE_GAME);
    [name].into_iter().chain(is_openarena.then_some("openarena")).map(str::to_owned).collect()
}
