//! From the bytes of a request to those of its response. It knows no socket.

const MAX_REQUEST_BYTES: usize = 16 << 10;
const MAX_HEADERS: usize = 100;

pub struct Answer {
    /// The code and its phrase.
    pub status: &'static str,
    /// The `Content-Type`.
    pub kind: &'static str,
    pub body: String,
}

impl Answer {
    pub fn text(status: &'static str, body: impl Into<String>) -> Self {
        Self { status, kind: "text/plain; charset=utf-8", body: body.into() }
    }
}

/// The response to what has been `received`, or `None` while more must come. `answer` is given the path.
pub fn respond(received: &[u8], answer: &dyn Fn(&str) -> Answer) -> Option<String> {
    let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    let asked = match request.parse(&received[..received.len().min(MAX_REQUEST_BYTES)]) {
        Ok(httparse::Status::Complete(_)) => request.method.zip(request.path),
        Ok(httparse::Status::Partial) if received.len() < MAX_REQUEST_BYTES => return None,
        _ => None,
    };
    let Answer { status, kind, body } = match asked {
        Some(("GET" | "HEAD", target)) => answer(target.split('?').next().unwrap_or_default()),
        Some(_) => Answer::text("405 Method Not Allowed", "Only GET and HEAD are answered.\n"),
        None => Answer::text("400 Bad Request", "That is not an HTTP request, or it is too long.\n"),
    };
    let length = body.len();
    let body = if matches!(asked, Some(("HEAD", _))) { "" } else { &body };
    Some(format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\nAllow: GET, HEAD\r\n\
         Connection: close\r\n\r\n{body}"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_request_is_answered_and_nonsense_is_refused() {
        let response = |request: &str| respond(request.as_bytes(), &|path| Answer::text("200 OK", path));
        let ask = |request: &str| {
            let response = response(request).unwrap();
            format!("{} {}", &response[9..12], response.split_once("\r\n\r\n").unwrap().1)
        };

        assert_eq!(response("GET /health HTTP/1.0\r\n"), None);
        assert_eq!(ask("GET /health?verbose HTTP/1.0\r\n\r\n"), "200 /health");
        assert_eq!(ask("HEAD /health HTTP/1.1\r\nHost: x\r\n\r\n"), "200 ");
        assert!(ask("POST /health HTTP/1.1\r\n\r\n").starts_with("405") && ask("\0\0").starts_with("400"));
        assert!(ask(&format!("GET /{}", "a".repeat(MAX_REQUEST_BYTES - 5))).starts_with("400"));
    }
}
