//! Fetching one file by HTTP or HTTPS, on a thread of its own.

use std::io::{self, Read};
use std::net::{IpAddr, Ipv4Addr};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use harena_protocol::web;
use ureq::http::{Response, Uri, header};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::unversioned::transport::DefaultConnector;
use ureq::{Agent, Body, Proxy};

use crate::fence::{self, Fence};
use crate::{Waker, lookup};

const CHUNK_BYTES: usize = 64 << 10;
/// The thread stops reading while this many chunks wait.
const MAX_CHUNKS: usize = 64;
const MAX_REDIRECTS: usize = 5;
/// How long the far end may be silent.
const PATIENCE: Duration = Duration::from_secs(30);

/// A GET request under way. Dropping it cancels it.
pub struct Download(Receiver<Progress>);

/// What has become of a [`Download`]. Nothing follows `Finished` or `Failed`.
#[derive(Debug)]
pub enum Progress {
    /// The server is sending the file.
    Started {
        /// Its whole size in bytes, if the server says.
        length: Option<u64>,
        /// How many of its first bytes are left out, as [`Download::resume`] asked.
        offset: u64,
    },
    /// The next part of it.
    Chunk(Vec<u8>),
    /// It has all come.
    Finished,
    /// It will not.
    Failed(HttpError),
}

/// Why a file did not come. Messages are ASCII, whatever the server said.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum HttpError {
    /// The address, or one that it redirects to, is of another kind.
    #[error("{0} is not an http or https address")]
    BadUrl(String),
    /// The address, or one that it redirects to, is in a place that the game's server has no business with.
    #[error("the web server is on this machine or its network, and the game's server is not")]
    TooNear,
    /// The server answered with anything but the file.
    #[error("the web server answered with status {0}")]
    Status(u16),
    /// The redirects do not end.
    #[error("the web server redirected more than {MAX_REDIRECTS} times")]
    Redirects,
    /// The file is larger than the caller allows.
    #[error("the file is over the limit of {0} bytes")]
    TooLarge(u64),
    /// The connection failed, broke off or fell silent.
    #[error("the connection to the web server failed: {0}")]
    Connection(String),
}

impl Download {
    /// Starts to fetch `url`, which may hold at most `max_bytes`. `waker` is woken with each [`Progress`].
    ///
    /// No request goes to an address that is nearer than `named_by`, that of the server which gave the `url`.
    pub fn start(url: &str, named_by: IpAddr, max_bytes: u64, waker: Waker) -> Self {
        Self::start_with(url, named_by, (0, max_bytes), waker, PATIENCE)
    }

    /// Starts to fetch `url` from the byte `offset` on, or from its start if the web server cannot do that.
    ///
    /// It may be anywhere, so it must be the user's choice or the program's own.
    pub fn resume(url: &str, offset: u64, max_bytes: u64) -> Self {
        Self::start_with(url, Ipv4Addr::LOCALHOST.into(), (offset, max_bytes), Waker::default(), PATIENCE)
    }

    /// Like [`Self::poll`], but waits this long for something to happen.
    pub fn wait(&mut self, patience: Duration) -> Option<Progress> {
        match self.0.recv_timeout(patience) {
            Err(RecvTimeoutError::Disconnected) => Some(Progress::Failed(broken("it has ended"))),
            outcome => outcome.ok(),
        }
    }

    /// What has happened since the last call, one step at a time. It never waits.
    pub fn poll(&mut self) -> Option<Progress> {
        self.0.try_recv().ok()
    }

    fn start_with(
        url: &str,
        named_by: IpAddr,
        (offset, max_bytes): (u64, u64),
        waker: Waker,
        patience: Duration,
    ) -> Self {
        let (sender, receiver) = mpsc::sync_channel(MAX_CHUNKS);
        let fetch = Fetch { named_by, offset, max_bytes, patience, sender: sender.clone(), waker };
        let url = url.to_owned();
        let run = move || {
            fetch.report(fetch.run(&url).map_or_else(Progress::Failed, |()| Progress::Finished));
        };
        if let Err(error) = thread::Builder::new().name("download".to_owned()).spawn(run) {
            sender.send(Progress::Failed(broken(error))).ok();
        }
        Self(receiver)
    }
}

struct Fetch {
    named_by: IpAddr,
    offset: u64,
    max_bytes: u64,
    patience: Duration,
    sender: SyncSender<Progress>,
    waker: Waker,
}

impl Fetch {
    fn run(&self, url: &str) -> Result<(), HttpError> {
        let response = self.follow(parse(url)?)?;
        let (offset, length) = match response.status().as_u16() {
            206 => part_sent(&response)
                .filter(|(offset, _)| *offset == self.offset)
                .ok_or(HttpError::Status(206))?,
            _ => (0, response.body().content_length()),
        };
        if length.is_some_and(|length| length > self.max_bytes) {
            return Err(HttpError::TooLarge(self.max_bytes));
        }
        let (mut reader, mut buffer, mut room) =
            (response.into_body().into_reader(), vec![0; CHUNK_BYTES], self.max_bytes.saturating_sub(offset));
        let mut is_wanted = self.report(Progress::Started { length, offset });
        while is_wanted {
            let count = match reader.read(&mut buffer) {
                Ok(0) => break,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                outcome => outcome.map_err(broken)?,
            };
            room = room.checked_sub(count as u64).ok_or(HttpError::TooLarge(self.max_bytes))?;
            is_wanted = self.report(Progress::Chunk(buffer[..count].to_vec()));
        }
        Ok(())
    }

    /// Redirects are followed here, so that each address passes [`parse`].
    fn follow(&self, mut url: Uri) -> Result<Response<Body>, HttpError> {
        for _ in 0..=MAX_REDIRECTS {
            let mut request = self.agent(&url)?.get(&url);
            if self.offset > 0 {
                request = request.header(header::RANGE, format!("bytes={}-", self.offset));
            }
            let response = request.call().map_err(|error| match error {
                ureq::Error::Io(cause) if cause.get_ref().is_some_and(|it| it.is::<HttpError>()) => {
                    HttpError::TooNear
                }
                other => broken(other),
            })?;
            let location = response.headers().get(header::LOCATION).and_then(|value| value.to_str().ok());
            match (response.status().as_u16(), location) {
                (200, _) => return Ok(response),
                (206, _) if self.offset > 0 => return Ok(response),
                (301 | 302 | 303 | 307 | 308, Some(location)) => url = parse(&resolve(&url, location))?,
                (status, _) => return Err(HttpError::Status(status)),
            }
        }
        Err(HttpError::Redirects)
    }

    fn agent(&self, url: &Uri) -> Result<Agent, HttpError> {
        let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
        let known = lookup::without_dns(host);
        let is_local = known.as_ref().is_some_and(|known| known.iter().all(IpAddr::is_loopback));
        let proxy = Proxy::try_from_env().filter(|proxy| !is_local && !proxy.is_no_proxy(url));
        // A proxy looks the host up itself, so only an address that is spelled out can be judged.
        if proxy.is_some() && known.iter().flatten().any(|ip| fence::is_nearer(*ip, self.named_by)) {
            return Err(HttpError::TooNear);
        }
        let fence = Fence { named_by: self.named_by, proxy: proxy.as_ref().map(|proxy| proxy.uri().clone()) };
        let roots = match url.scheme_str() {
            Some("https") => rustls_native_certs::load_native_certs().certs,
            _ => Vec::new(),
        };
        let roots = roots.iter().map(|root| Certificate::from_der(root).to_owned()).collect();
        #[expect(deprecated, reason = "it lacks only post-quantum secrecy, which public files do not need")]
        let provider = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::Specific(Arc::new(roots)))
            .unversioned_rustls_crypto_provider(Arc::new(provider));
        let patience = Some(self.patience);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(proxy)
            .user_agent(concat!("Harena/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_resolve(patience)
            .timeout_connect(patience)
            .timeout_recv_response(patience)
            .timeout_per_write(patience)
            .timeout_per_read(patience)
            .build();
        Ok(Agent::with_parts(config, DefaultConnector::default(), fence))
    }

    /// Returns whether anybody still listens.
    fn report(&self, progress: Progress) -> bool {
        let is_wanted = self.sender.send(progress).is_ok();
        self.waker.wake();
        is_wanted
    }
}

/// Where the part starts, and how long the whole is, from `Content-Range: bytes 500-999/1000`.
fn part_sent(response: &Response<Body>) -> Option<(u64, Option<u64>)> {
    let range = response.headers().get(header::CONTENT_RANGE)?.to_str().ok()?.strip_prefix("bytes ")?;
    Some((range.split_once('-')?.0.parse().ok()?, range.split_once('/')?.1.parse().ok()))
}

fn parse(url: &str) -> Result<Uri, HttpError> {
    let parsed = url.replace(' ', "%20").parse::<Uri>().ok();
    let is_web = |url: &Uri| matches!(url.scheme_str(), Some("http" | "https")) && url.host().is_some();
    parsed.filter(is_web).ok_or_else(|| HttpError::BadUrl(printable(url)))
}

fn resolve(base: &Uri, location: &str) -> String {
    let host = base.authority().map_or("", |host| host.as_str());
    web::resolve(base.scheme_str().unwrap_or_default(), host, base.path(), location)
}

fn broken(cause: impl ToString) -> HttpError {
    HttpError::Connection(printable(&cause.to_string()))
}

fn printable(text: &str) -> String {
    text.chars().take(300).map(|it| if it.is_ascii_graphic() || it == ' ' { it } else { '?' }).collect()
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::{Ipv4Addr, TcpListener, TcpStream};

    use super::*;

    const HERE: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);

    /// Starts a web server that hands each request's path and connection to `answer`. Returns its address.
    fn serve(answer: impl Fn(&str, &mut TcpStream) -> io::Result<()> + Send + 'static) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                answer(request[0].split(' ').nth(1).unwrap(), &mut stream).ok();
            }
        });
        address
    }

    fn head(stream: &mut TcpStream, status: u16, header: &str) -> io::Result<()> {
        write!(stream, "HTTP/1.1 {status} X\r\nConnection: close\r\n{header}\r\n\r\n")
    }

    fn endless(stream: &mut TcpStream) -> io::Result<()> {
        head(stream, 200, "Server: tap")?;
        io::copy(&mut io::repeat(0), stream).map(drop)
    }

    fn finish(download: Download) -> Result<(Option<u64>, Vec<u8>), HttpError> {
        let (mut promised, mut bytes) = (None, Vec::new());
        loop {
            match download.0.recv().unwrap() {
                Progress::Started { length, .. } => promised = length,
                Progress::Chunk(chunk) => bytes.extend(chunk),
                Progress::Finished => return Ok((promised, bytes)),
                Progress::Failed(error) => return Err(error),
            }
        }
    }

    fn fetch(url: &str) -> Result<(Option<u64>, Vec<u8>), HttpError> {
        finish(Download::start(url, HERE, 1 << 20, Waker::default()))
    }

    #[test]
    fn a_file_arrives_whole_through_redirects_of_each_form() {
        let site = serve(|path, stream| match path {
            "/my%20pak" => head(stream, 301, &format!("Location: http://{}/a", stream.local_addr()?)),
            "/a" => head(stream, 302, &format!("Location: //{}/b", stream.local_addr()?)),
            "/b" => head(stream, 307, "Location: /paks/c"),
            "/paks/c" => head(stream, 308, "Location: d"),
            "/paks/d" => head(stream, 200, "Content-Length: 300000").and(stream.write_all(&[7; 300_000])),
            _ => head(stream, 404, "Content-Length: 0"),
        });

        assert_eq!(fetch(&format!("{site}/my pak")), Ok((Some(300_000), vec![7; 300_000])));
        assert_eq!(fetch(&format!("{site}/nothing")), Err(HttpError::Status(404)));
    }

    #[test]
    fn only_web_addresses_are_followed_and_not_for_ever() {
        let site = serve(|path, stream| match path {
            "/loop" => head(stream, 302, "Location: /loop"),
            _ => head(stream, 302, &format!("Location: {}://{}/x", &path[1..], stream.local_addr()?)),
        });

        for scheme in ["file", "ftp", "socks5"] {
            assert!(matches!(fetch(&site.replace("http", scheme)), Err(HttpError::BadUrl(_))));
            assert!(matches!(fetch(&format!("{site}/{scheme}")), Err(HttpError::BadUrl(_))));
        }
        assert_eq!(fetch(&format!("{site}/loop")), Err(HttpError::Redirects));
    }

    #[test]
    fn a_file_that_is_too_large_or_cut_short_is_an_error() {
        let site = serve(|path, stream| match path {
            "/huge" => head(stream, 200, "Content-Length: 99999999999"),
            "/short" => head(stream, 200, "Content-Length: 10").and(stream.write_all(b"12345")),
            _ => endless(stream),
        });

        assert_eq!(fetch(&format!("{site}/huge")), Err(HttpError::TooLarge(1 << 20)));
        assert_eq!(fetch(&format!("{site}/endless")), Err(HttpError::TooLarge(1 << 20)));
        assert!(matches!(fetch(&format!("{site}/short")), Err(HttpError::Connection(_))));
    }

    #[test]
    fn a_server_that_falls_silent_is_given_up() {
        let site = serve(|_, stream| head(stream, 200, "Content-Length: 9").and(stream.read_exact(&mut [0])));

        let download =
            Download::start_with(&site, HERE, (0, 9), Waker::default(), Duration::from_millis(100));

        assert!(matches!(finish(download), Err(HttpError::Connection(cause)) if cause.contains("timeout")));
    }

    #[test]
    fn dropping_a_download_hangs_up() {
        let (hung_up, news) = mpsc::channel();
        let site = serve(move |_, stream| endless(stream).inspect_err(|_| hung_up.send(()).unwrap()));
        let download = Download::start(&site, HERE, u64::MAX, Waker::default());
        assert!(matches!(download.0.recv(), Ok(Progress::Started { length: None, offset: 0 })));

        drop(download);

        assert_eq!(news.recv(), Ok(()));
    }

    #[test]
    fn https_starts_with_a_handshake_and_accepts_no_plain_answer() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("https://{}/", listener.local_addr().unwrap());
        let download = Download::start(&url, HERE, 9, Waker::default());

        let (mut stream, mut first) = (listener.accept().unwrap().0, [0]);
        stream.read_exact(&mut first).unwrap();
        head(&mut stream, 200, "Content-Length: 0").ok();

        assert!(first == [22] && matches!(finish(download), Err(HttpError::Connection(_))));
    }

    #[test]
    fn a_server_elsewhere_cannot_have_this_machine_asked() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap());

        // The game's server is only compared with, and is sent nothing.
        let download = Download::start(&url, [192, 0, 2, 1].into(), 9, Waker::default());

        assert_eq!(finish(download), Err(HttpError::TooNear));
        assert!(listener.accept().is_err());
    }
}
