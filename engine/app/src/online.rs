//! An engine on the real network: its sockets, its name lookups and its downloads from the web.

use std::io;
use std::time::Instant;

use harena_client::{Fetched, Request};
use harena_net::{Download, Net, Progress, Waker};
use harena_renderer::RenderError;

use crate::Engine;

/// How much a frame takes in, so that no flood can hold it up.
const PACKETS_PER_FRAME: usize = 2048;
const CHUNKS_PER_FRAME: usize = 256;

/// An [`Engine`] whose packets and requests are carried. No socket is open until one is needed.
///
/// Dropping it tells the server, or the guests, that the player has quit.
pub struct Online {
    /// The game.
    pub engine: Engine,
    net: Net,
    is_needed: bool,
    /// With the ticket of the client's request.
    download: Option<(u64, Download)>,
    frame_began: Instant,
}

impl Online {
    /// Puts `engine` on the network.
    pub fn new(engine: Engine) -> io::Result<Self> {
        Ok(Self { engine, net: Net::new()?, is_needed: false, download: None, frame_began: Instant::now() })
    }

    /// For the terminal, which wants somebody to wake.
    pub fn waker(&self) -> Waker {
        self.net.waker()
    }

    /// Runs [`Engine::frame`] on what has come, and sends what it leads to.
    pub fn frame(&mut self, elapsed: i32) -> Result<(), RenderError> {
        let now = Instant::now();
        self.engine.client.time_frame(now - std::mem::replace(&mut self.frame_began, now));
        self.take_in();
        self.engine.frame(elapsed)?;
        self.send_out();
        Ok(())
    }

    fn take_in(&mut self) {
        for (from, packet) in std::iter::from_fn(|| self.net.receive()).take(PACKETS_PER_FRAME) {
            self.engine.receive(from, packet);
        }
        let Engine { client, common, .. } = &mut self.engine;
        while let Some((ticket, found)) = self.net.poll_lookup() {
            client.looked_up(common, ticket, found.map_err(|error| error.to_string()));
        }
        let Some((ticket, download)) = &mut self.download else { return };
        for progress in std::iter::from_fn(|| download.poll()).take(CHUNKS_PER_FRAME) {
            let news = match progress {
                Progress::Started { length, .. } => Fetched::Started(length),
                Progress::Chunk(bytes) => Fetched::Bytes(bytes),
                Progress::Finished => Fetched::End,
                Progress::Failed(error) => Fetched::Failed(error.to_string()),
            };
            client.fetched(common, *ticket, news);
        }
    }

    fn send_out(&mut self) {
        let packets: Vec<_> = std::iter::from_fn(|| self.engine.poll_packet()).collect();
        let requests: Vec<_> = std::iter::from_fn(|| self.engine.client.poll_request()).collect();
        self.is_needed |= !packets.is_empty() || !requests.is_empty() || self.engine.is_listening();
        if self.is_needed {
            self.engine.net_settings.apply(&mut self.engine.common, &mut self.net);
        }
        packets.iter().for_each(|(to, packet)| self.net.send(*to, packet));
        for request in requests {
            match request {
                Request::LookUp { ticket, name, default_port } => {
                    self.net.look_up(ticket, &name, default_port)
                }
                Request::Broadcast(port, packet) => self.net.broadcast(port, &packet),
            }
        }
        let wanted = self.engine.client.wanted_fetch();
        if wanted.map(|fetch| fetch.ticket) != self.download.as_ref().map(|(ticket, _)| *ticket) {
            self.download = wanted.zip(self.engine.client.remote_server()).map(|(fetch, server)| {
                (fetch.ticket, Download::start(&fetch.url, server.ip(), fetch.limit, self.net.waker()))
            });
        }
    }
}

impl Drop for Online {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.engine.shut_down();
            std::iter::from_fn(|| self.engine.poll_packet())
                .for_each(|(to, packet)| self.net.send(to, &packet));
        }
    }
}
