//! A request to the listener of `--metrics`: its response is well formed, and the same however it arrives.

#![no_main]

// Its crate needs wasmtime, but this file does not.
#[path = "../../../engine/dedicated/src/monitor/http/exchange.rs"]
mod exchange;

use exchange::Answer;
use harena_fuzz::{Input, seeds};

/// The documented limit, past which nothing more is waited for.
const MAX_REQUEST_BYTES: usize = 16 << 10;

libfuzzer_sys::fuzz_target!(init: seeds::plant(first_inputs), |bytes: &[u8]| {
    let mut input = Input::new(bytes);
    let (cut, request) = (usize::from(input.short()), input.rest());
    let respond = |received| exchange::respond(received, &echo);
    let (early, whole) = (respond(&request[..cut % (request.len() + 1)]), respond(request));
    assert!(early.is_none() || early == whole);
    let Some(response) = whole else { return assert!(request.len() < MAX_REQUEST_BYTES) };

    let mut headers = [httparse::EMPTY_HEADER; 4];
    let mut parsed = httparse::Response::new(&mut headers);
    let body = &response[parsed.parse(response.as_bytes()).unwrap().unwrap()..];
    let length = parsed.headers.iter().find(|header| header.name == "Content-Length").unwrap().value;
    let method = request.trim_ascii_start().split(|&byte| byte == b' ').next().unwrap();
    match (parsed.code.unwrap(), method) {
        (200, b"HEAD") => assert_eq!(body, ""),
        (200, b"GET") | (400 | 405, _) => assert_eq!(length, body.len().to_string().as_bytes()),
        other => panic!("{other:?}"),
    }
});

fn echo(path: &str) -> Answer {
    assert!(!path.contains(|character: char| character.is_ascii_control() || " ?".contains(character)));
    Answer::text("200 OK", path)
}

fn first_inputs() -> Vec<Vec<u8>> {
    let requests = [
        "GET /metrics HTTP/1.1\r\nHost: localhost\r\nAccept: */*\r\n\r\n".to_owned(),
        "\nHEAD /health/duel?verbose HTTP/1.0\n\n".to_owned(),
        "POST /ready HTTP/1.1\r\nContent-Length: 2\r\n\r\n{}".to_owned(),
        format!("GET / HTTP/1.1\r\n{}\r\n", "A: b\r\n".repeat(100)),
        format!("GET /{} HTTP/1.0\r\n\r\n", "a".repeat(MAX_REQUEST_BYTES - 18)),
    ];
    requests.iter().map(|request| format!("\x09\0{request}").into_bytes()).collect()
}
