//! As much of an HTTP server as a scraper or a probe needs: one `GET` to a connection.

use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

/// Any more wait in the system's queue.
const MAX_CONNECTIONS: usize = 32;
const MAX_REQUEST_BYTES: usize = 16 << 10;
const MAX_HEADERS: usize = 100;
/// How long a caller has to ask, and then to take the answer.
const PATIENCE: Duration = Duration::from_secs(5);
const PAUSE: Duration = Duration::from_millis(20);

pub struct Answer {
    pub status: u16,
    /// The `Content-Type`.
    pub kind: &'static str,
    pub body: String,
}

impl Answer {
    pub fn text(status: u16, body: impl Into<String>) -> Self {
        Self { status, kind: "text/plain; charset=utf-8", body: body.into() }
    }
}

/// Gives each path its `answer` for as long as the process runs. Returns where it listens.
pub fn serve(
    address: SocketAddr,
    answer: impl Fn(&str) -> Answer + Send + Sync + 'static,
) -> io::Result<SocketAddr> {
    let (listener, answer) = (TcpListener::bind(address)?, Arc::new(answer));
    let address = listener.local_addr()?;
    let accept = move || {
        loop {
            let has_room = Arc::strong_count(&answer) <= MAX_CONNECTIONS;
            let Some(Ok((stream, _))) = has_room.then(|| listener.accept()) else {
                thread::sleep(PAUSE);
                continue;
            };
            let answer = answer.clone();
            // A caller who is not served tries again, and has the failure to show for it.
            thread::Builder::new().name("http".to_owned()).spawn(move || converse(stream, &*answer)).ok();
        }
    };
    thread::Builder::new().name("http".to_owned()).spawn(accept)?;
    Ok(address)
}

fn converse(mut stream: TcpStream, answer: &dyn Fn(&str) -> Answer) -> io::Result<()> {
    let request = read_request(&mut stream)?;
    let Answer { status, kind, body } = match &request {
        Some((method, target)) if method == "GET" || method == "HEAD" => {
            answer(target.split('?').next().unwrap_or_default())
        }
        Some(_) => Answer::text(405, "Only GET and HEAD are answered.\n"),
        None => Answer::text(400, "That is not an HTTP request, or it is too long.\n"),
    };
    let status = ureq::http::StatusCode::from_u16(status).map_err(io::Error::other)?;
    let length = body.len();
    let body = if request.is_some_and(|(method, _)| method == "HEAD") { "" } else { &body };
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\nAllow: GET, HEAD\r\n\
         Connection: close\r\n\r\n{body}"
    );
    let deadline = Instant::now() + PATIENCE;
    let mut rest = response.as_bytes();
    while !rest.is_empty() {
        stream.set_write_timeout(Some(time_until(deadline)?))?;
        rest = &rest[stream.write(rest)?..];
    }
    Ok(())
}

/// The method and the target, if what comes is a request.
fn read_request(stream: &mut TcpStream) -> io::Result<Option<(String, String)>> {
    let (deadline, mut buffer, mut length) = (Instant::now() + PATIENCE, vec![0; MAX_REQUEST_BYTES], 0);
    while length < buffer.len() {
        stream.set_read_timeout(Some(time_until(deadline)?))?;
        match stream.read(&mut buffer[length..])? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => length += count,
        }
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&buffer[..length]) {
            Ok(httparse::Status::Partial) => {}
            Ok(_) => return Ok(request.method.map(str::to_owned).zip(request.path.map(str::to_owned))),
            Err(_) => break,
        }
    }
    Ok(None)
}

fn time_until(deadline: Instant) -> io::Result<Duration> {
    deadline.checked_duration_since(Instant::now()).ok_or_else(|| io::ErrorKind::TimedOut.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_silent_caller_holds_up_nobody_and_nonsense_is_refused() {
        let address = serve(([127, 0, 0, 1], 0).into(), |path| Answer::text(200, path)).unwrap();
        let _silent = TcpStream::connect(address).unwrap();
        let ask = |request: &str| {
            let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), String::new());
            stream.write_all(request.as_bytes()).and_then(|()| stream.read_to_string(&mut answer)).unwrap();
            let (head, body) = answer.split_once("\r\n\r\n").unwrap();
            format!("{} {body}", &head[9..12])
        };

        assert_eq!(ask("GET /health?verbose HTTP/1.0\r\n\r\n"), "200 /health");
        assert_eq!(ask("HEAD /health HTTP/1.1\r\nHost: x\r\n\r\n"), "200 ");
        assert!(ask("POST /health HTTP/1.1\r\n\r\n").starts_with("405") && ask("\0\0").starts_with("400"));
        assert!(ask(&format!("GET /{}", "a".repeat(MAX_REQUEST_BYTES - 5))).starts_with("400"));
    }
}
