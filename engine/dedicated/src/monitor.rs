//! Those outside the process who watch over it: Prometheus, health checks and Agones.
//!
//! Each is served on a thread of its own, from the [`Board`], so none can hold up a match.

mod agones;
mod http;
mod metrics;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use harena_common::Common;

use self::agones::{Agones, News};
use self::http::Answer;
use crate::Options;
use crate::vitals::{Board, Figures};

/// How long an HTTP caller has to ask, and then to take the answer.
const PATIENCE: Duration = Duration::from_secs(5);

/// Dropping it tells Agones that the process has finished.
pub struct Monitor {
    pub board: Arc<Board>,
    agones: Option<Agones>,
}

impl Monitor {
    /// Starts what `options` ask for.
    pub fn start(options: &Options, common: &mut Common, board: Arc<Board>) -> anyhow::Result<Self> {
        if let Some(address) = options.metrics {
            let (board, registry) = (board.clone(), metrics::registry(board.clone()));
            let answer = move |path: &str| match path {
                "/metrics" => {
                    Answer { status: "200 OK", kind: metrics::CONTENT_TYPE, body: metrics::text(&registry) }
                }
                _ => check(&board, path),
            };
            let address = http::serve(address, PATIENCE, answer)
                .with_context(|| format!("cannot serve the metrics on TCP address {address}"))?;
            common.println(format_args!("Metrics on http://{address}/metrics"));
        }
        let agones = options.agones.then(|| Agones::start(board.clone(), options.agones_idle)).transpose()?;
        Ok(Self { board, agones })
    }

    /// Prints what has happened, and says whether Agones has no more use for the process.
    pub fn tend(&self, common: &mut Common) -> bool {
        let mut is_over = false;
        for news in self.agones.iter().flat_map(Agones::news) {
            match news {
                News::Note(line) => common.println(format_args!("Agones: {line}")),
                News::Trouble(line) => common.warn(format_args!("Agones: {line}")),
                News::Over => is_over = true,
            }
        }
        is_over
    }

    /// Tells Agones now, while there is a console for the outcome.
    pub fn finish(mut self, common: &mut Common) {
        self.agones.iter_mut().for_each(Agones::shut_down);
        self.tend(common);
    }
}

fn check(board: &Board, path: &str) -> Answer {
    let mut matches = board.read();
    let passes = match path.strip_prefix("/health/") {
        Some(name) => {
            matches.retain(|it| it.name.eq_ignore_ascii_case(name));
            matches.first().map(Figures::is_well)
        }
        None if path == "/health" => Some(board.is_healthy()),
        None => (path == "/ready").then(|| board.is_ready()),
    };
    let states = matches.iter().map(|it| format!("{} {}\n", it.name, it.state.name())).collect::<String>();
    match passes {
        Some(passes) => Answer::text(if passes { "200 OK" } else { "503 Service Unavailable" }, states),
        None => Answer::text("404 Not Found", "There are /metrics, /health, /health/MATCH and /ready.\n"),
    }
}
