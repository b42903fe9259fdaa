//! As much of an HTTP server as a scraper or a probe needs: one `GET` to a connection.

mod exchange;

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

pub use self::exchange::Answer;

/// Each has a thread. One more takes the place of the oldest, so that callers who stall keep out nobody.
const MAX_CONNECTIONS: usize = 32;
/// But none loses its place this soon, so that many who ask at once are all served.
const GRACE: Duration = Duration::from_millis(100);
const PAUSE: Duration = Duration::from_millis(2);

/// The open connections, oldest first, and when each was taken.
type Callers = Vec<(Weak<TcpStream>, Instant)>;

/// Gives each path its `answer` for as long as the process runs. Returns where it listens.
///
/// A caller has that much `patience` to ask, and as much again to take the answer.
pub fn serve(
    address: SocketAddr,
    patience: Duration,
    answer: impl Fn(&str) -> Answer + Send + Sync + 'static,
) -> io::Result<SocketAddr> {
    let (listener, answer) = (TcpListener::bind(address)?, Arc::new(answer));
    let address = listener.local_addr()?;
    let accept = move || {
        let mut callers = Callers::new();
        for stream in listener.incoming() {
            let Ok(stream) = stream.map(Arc::new) else {
                thread::sleep(GRACE);
                continue;
            };
            make_room(&mut callers);
            callers.push((Arc::downgrade(&stream), Instant::now()));
            let answer = answer.clone();
            let converse = move || converse(&stream, patience, &*answer);
            // A caller who is not served tries again, and has the failure to show for it.
            thread::Builder::new().name("http".to_owned()).spawn(converse).ok();
        }
    };
    thread::Builder::new().name("http".to_owned()).spawn(accept)?;
    Ok(address)
}

fn make_room(callers: &mut Callers) {
    loop {
        callers.retain(|(stream, _)| stream.strong_count() > 0);
        if callers.len() < MAX_CONNECTIONS {
            return;
        }
        let (oldest, since) = &callers[0];
        if let Some(stream) = oldest.upgrade().filter(|_| since.elapsed() >= GRACE) {
            stream.shutdown(Shutdown::Both).ok();
        }
        thread::sleep(PAUSE);
    }
}

fn converse(mut stream: &TcpStream, patience: Duration, answer: &dyn Fn(&str) -> Answer) -> io::Result<()> {
    let (deadline, mut received, mut buffer) = (Instant::now() + patience, Vec::new(), [0; 4096]);
    let response = loop {
        stream.set_read_timeout(Some(time_until(deadline)?))?;
        match stream.read(&mut buffer)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => received.extend(&buffer[..count]),
        }
        if let Some(response) = exchange::respond(&received, answer) {
            break response;
        }
    };
    let (deadline, mut rest) = (Instant::now() + patience, response.as_bytes());
    while !rest.is_empty() {
        stream.set_write_timeout(Some(time_until(deadline)?))?;
        rest = &rest[stream.write(rest)?..];
    }
    Ok(())
}

fn time_until(deadline: Instant) -> io::Result<Duration> {
    deadline.checked_duration_since(Instant::now()).ok_or_else(|| io::ErrorKind::TimedOut.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn callers_who_stall_give_way_to_one_who_asks() {
        let (forever, long) = (Duration::from_secs(86_400), Duration::from_secs(240));
        let address =
            serve(([127, 0, 0, 1], 0).into(), forever, |path| Answer::text("200 OK", path)).unwrap();
        let call = |request: &str| {
            let mut stream = TcpStream::connect(address).unwrap();
            stream.write_all(request.as_bytes()).and_then(|()| stream.set_read_timeout(Some(long))).unwrap();
            stream
        };
        let stalled: Vec<_> = ["", "GET /hea"].repeat(MAX_CONNECTIONS).into_iter().map(call).collect();

        let answer = io::read_to_string(call("GET /health HTTP/1.0\r\n\r\n")).unwrap();

        assert!(answer.starts_with("HTTP/1.1 200 OK") && answer.ends_with("\r\n\r\n/health"), "{answer}");
        assert_eq!(io::read_to_string(&stalled[0]).unwrap(), "");
    }
}
