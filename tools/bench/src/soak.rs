//! A few matches in one `harena-server`, in real time, while maps change, players come and go, a mod faults and
//! the file is reloaded. The memory must stop growing.

use std::collections::VecDeque;
use std::net::UdpSocket;
use std::thread;
use std::time::{Duration, Instant};

use harena_tests::arena::{Line, Player, STEP};

use crate::players;
use crate::site::{ROGUE, Site};

const MAPS: [&str; 5] = ["oa_dm1", "oa_dm5", "aggressor", "oa_dm4", "wrackdm17"];
const MATCHES: usize = 3;
const BOTS: u8 = 3;
const PLAYERS: usize = 6;

/// Seconds from each of these to the next. All repeat within a period.
const JOIN: u32 = 5;
const MAP_CHANGE: u32 = 20;
const FAULT: u32 = 60;
const RELOAD: u32 = 150;
const PERIOD: u32 = 300;

/// How much more memory the last third of the run may take than the middle one.
const TOLERANCE: f64 = 1.03;

#[derive(Default)]
struct Crowd {
    /// The next to leave is first.
    players: VecDeque<(UdpSocket, Player)>,
    dice: Line,
    joined: u32,
    /// Those who were dropped, or never saw the match.
    unserved: u32,
}

/// Prints the figures, and says whether the memory was flat and nothing went wrong.
/// The first five minutes fill buffers, so a run of under a quarter of an hour may fail.
pub fn run(minutes: u16) -> bool {
    let table = format!(
        "cvars = {{ bot_minplayers = {}, sv_reconnectlimit = 0 }}",
        usize::from(BOTS) + PLAYERS / MATCHES
    );
    let matches: Vec<_> = (0..=MATCHES).map(|number| (format!("m{number}"), table.clone())).collect();
    let (steady, mut site) = (&matches[..MATCHES], Site::start(&matches[..MATCHES]));
    site.wait_for_bots(steady, BOTS);
    let (mut crowd, mut sizes, seconds) = (Crowd::default(), Vec::new(), u32::from(minutes) * 60);

    let began = Instant::now();
    for second in 1..=seconds {
        let turn = |interval| second.is_multiple_of(interval).then_some((second / interval) as usize);
        if let Some(turn) = turn(JOIN) {
            let metrics = site.metrics();
            sizes.push(metrics.megabytes());
            crowd.replace_one(metrics.address_of(&steady[turn % MATCHES].0));
        }
        if let Some(turn) = turn(MAP_CHANGE) {
            site.type_in(&format!("send {} map {}", steady[turn % MATCHES].0, MAPS[turn % MAPS.len()]));
        }
        turn(FAULT).inspect(|_| site.provoke("panic"));
        turn(RELOAD).inspect(|turn| site.reload(&matches[..MATCHES + turn % 2]));
        if second.is_multiple_of(PERIOD) {
            let recent = &sizes[sizes.len() - (PERIOD / JOIN) as usize..];
            let peak = recent.iter().copied().fold(0.0, f64::max);
            println!(
                "Minute {:>3}: {:.1} MB on average, and {peak:.1} MB at most",
                second / 60,
                mean(recent)
            );
        }
        crowd.play_until(began + Duration::from_secs(second.into()));
    }

    let (metrics, third) = (site.metrics(), sizes.len() / 3);
    let sum = |metric| steady.iter().map(|(name, _)| metrics.of(metric, name)).sum::<f64>();
    let (middle, last) = (mean(&sizes[third..2 * third]), mean(&sizes[2 * third..]));
    let mishaps = sum("harena_faults_total") + sum("harena_failures_total") + f64::from(crowd.unserved);
    println!(
        "{} joins, {} map changes, {} reloads and {} planted faults; {mishaps} other faults or players dropped",
        crowd.joined,
        seconds / MAP_CHANGE,
        seconds / RELOAD,
        metrics.of("harena_faults_total", ROGUE)
    );
    println!("Memory: {middle:.1} MB in the middle third, and {last:.1} MB in the last");
    last <= middle * TOLERANCE && mishaps == 0.0
}

impl Crowd {
    fn replace_one(&mut self, server: std::net::SocketAddr) {
        if self.players.len() == PLAYERS
            && let Some((socket, mut player)) = self.players.pop_front()
        {
            self.unserved += u32::from(!player.is_connected || player.snapshots == 0);
            player.leave();
            (0..3).flat_map(|_| player.speak()).for_each(|packet| drop(socket.send(&packet)));
        }
        self.players.push_back(players::join(server, self.joined));
        self.joined += 1;
    }

    fn play_until(&mut self, end: Instant) {
        while Instant::now() < end {
            self.players
                .iter_mut()
                .for_each(|(socket, player)| players::step(socket, player, &mut self.dice));
            thread::sleep(Duration::from_millis(STEP.unsigned_abs().into()));
        }
    }
}

fn mean(sizes: &[f64]) -> f64 {
    sizes.iter().sum::<f64>() / sizes.len() as f64
}
