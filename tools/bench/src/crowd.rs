//! A full server under a flood, in real time and over real loopback UDP.
//!
//! Frames are due at fixed intervals. One is *late* if its snapshots have not all been handed to the system
//! by the time that the next is due. The players and the flood have a thread each in this process, and so
//! compete with the server for the processor.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use harena_dedicated::{Host, Service};
use harena_protocol::{MAX_CLIENTS, OutOfBand};
use harena_tests::arena::{Line, STEP};
use harena_tests::home::{self, Home};
use harena_vm::priority;

use crate::players::{join, socket_to, step};
use crate::{ENDLESS, MAP};

const FRAME: Duration = Duration::from_millis(50);
const FLOOD_RATE: u32 = 20_000;
const FLOOD_SOURCES: u32 = 512;

/// What the players' thread tells the others.
#[derive(Default)]
struct Signals {
    all_are_in: AtomicBool,
    is_over: AtomicBool,
}

/// How long after it was due a frame began, and how long after that time it was done.
struct Timing {
    began: Duration,
    done: Duration,
    /// The [`scheduler_times`] since the frame before was done.
    spent: Option<[f64; 2]>,
}

/// Prints the figures, and returns whether every frame was on time and every player stayed.
pub fn run(seconds: u32) -> bool {
    let home = Home::default();
    let network = "+set net_enabled 1 +set net_ip 127.0.0.1 +set net_port 0 +set sv_pure 0";
    let started = Instant::now();
    let clock = Box::new(move || started.elapsed().as_millis() as i32);
    let (common, transcript) = home.start_with_clock(&format!("{ENDLESS} {network} +map {MAP}"), true, clock);
    let mut service = Service::new(Host::new(common, home::runtime(), 1)).expect("a tokio runtime");
    service.frame();
    assert!(service.host.server.is_running(), "{}", transcript.text());
    let (server, signals) = (service.net.local_addresses()[0], Signals::default());

    let (timings, shares, snapshots, flooded) = thread::scope(|scope| {
        let players = scope.spawn(|| play(server, &signals));
        let flood = scope.spawn(|| flood(server, &signals));
        while !signals.all_are_in.load(Ordering::Relaxed) && !players.is_finished() {
            service.listen(|_| false);
            service.frame();
        }
        let before = scheduler_times();
        let timings = serve(&mut service, Duration::from_secs(seconds.into()));
        signals.is_over.store(true, Ordering::Relaxed);
        let shares = spent_since(before).map(|spent| spent.map(|it| it / f64::from(seconds) * 100.0));
        (timings, shares, players.join().expect("the players"), flood.join().expect("the flood"))
    });

    let late: u128 = timings.iter().map(|timing| timing.done.as_micros() / FRAME.as_micros()).sum();
    let stayed = (0..MAX_CLIENTS as u8).filter_map(|client| service.host.server.player(client)).count();
    let kills = transcript.text().matches("Kill: ").count();
    println!("{stayed} players on {MAP} for {seconds} s, with {kills} kills");
    println!(
        "Junk and status packets sent: {} a second, from {FLOOD_SOURCES} addresses",
        flooded / u64::from(seconds)
    );
    report("A frame began, after it was due", timings.iter().map(|timing| timing.began));
    report("Its snapshots had left", timings.iter().map(|timing| timing.done));
    if let Some([running, waiting]) = shares {
        println!(
            "The server's thread ran {running:.0}% of the time, and waited for a processor {waiting:.0}%"
        );
    }
    let worst = timings.iter().max_by_key(|timing| timing.done);
    if let Some([running, waiting]) =
        worst.and_then(|timing| timing.spent).map(|spent| spent.map(|it| it * 1e3))
    {
        println!("For the worst frame and its packets, it ran {running:.0} ms and waited {waiting:.0} ms");
    }
    println!("Fewest snapshots that a player got: {snapshots}, of {} frames", timings.len());
    println!("Late frames: {late}");
    late == 0 && stayed == MAX_CLIENTS && service.host.server.is_running()
}

/// The server's own main loop, with a stopwatch around it. Due times are known to within a millisecond.
fn serve(service: &mut Service, duration: Duration) -> Vec<Timing> {
    let (end, mut timings) = (Instant::now() + duration, Vec::new());
    let mut due = None::<Instant>;
    while Instant::now() < end {
        let before = scheduler_times();
        service.listen(|_| false);
        let began = Instant::now();
        service.frame();
        timings.extend(due.map(|due| Timing {
            began: began - due,
            done: due.elapsed(),
            spent: spent_since(before),
        }));
        let wait = service.host.server.next_frame_in(&service.host.common).unwrap_or(0);
        due = Some(began + Duration::from_millis(wait.unsigned_abs().into()));
    }
    timings
}

/// Has every player run, turn and shoot. Returns the fewest snapshots that any got once all were in.
fn play(server: SocketAddr, signals: &Signals) -> usize {
    let mut players: Vec<_> = (0..MAX_CLIENTS as u32).map(|number| join(server, number)).collect();
    let (mut dice, mut next) = (Line::default(), Instant::now());
    while !signals.is_over.load(Ordering::Relaxed) {
        players.iter_mut().for_each(|(socket, player)| step(socket, player, &mut dice));
        if players.iter().all(|(_, player)| player.snapshots > 20)
            && !signals.all_are_in.swap(true, Ordering::Relaxed)
        {
            players.iter_mut().for_each(|(_, player)| player.snapshots = 0);
        }
        next += Duration::from_millis(STEP.unsigned_abs().into());
        thread::sleep(next.saturating_duration_since(Instant::now()));
    }
    players.iter().map(|(_, player)| player.snapshots).min().unwrap_or(0)
}

/// Sends queries, false requests for slots, and noise of every length. Returns how many packets it sent.
fn flood(server: SocketAddr, signals: &Signals) -> u64 {
    let sockets: Vec<_> =
        (0..FLOOD_SOURCES).map(|number| socket_to(server, Ipv4Addr::new(127, 2, 0, 1), number)).collect();
    let mut dice = Line::default();
    let mut packet = |number: u32| {
        let noise: Vec<u8> = (0..dice.roll(1400)).map(|_| dice.roll(256) as u8).collect();
        match number % 8 {
            0..3 => OutOfBand::Other("getstatus".to_owned()).encode(),
            3 => OutOfBand::Other("getinfo xyz".to_owned()).encode(),
            4 => [b"\xFF\xFF\xFF\xFFconnect ", &noise[..]].concat(),
            5 => [b"\xFF\xFF\xFF\xFF", &noise[..]].concat(),
            _ => noise,
        }
    };
    // One more than a multiple of 8, so that each source sends every kind.
    let packets: Vec<_> = (0..1001).map(&mut packet).collect();
    while !signals.all_are_in.load(Ordering::Relaxed) && !signals.is_over.load(Ordering::Relaxed) {
        thread::sleep(Duration::from_millis(1));
    }

    let (began, mut sent) = (Instant::now(), 0);
    let mut supply = sockets.iter().cycle().zip(packets.iter().cycle());
    while !signals.is_over.load(Ordering::Relaxed) {
        let owed = (began.elapsed() * FLOOD_RATE).as_secs().saturating_sub(sent);
        sent += supply
            .by_ref()
            .take(owed as usize)
            .filter(|(socket, packet)| socket.send(packet).is_ok())
            .count() as u64;
        thread::sleep(Duration::from_millis(1));
    }
    sent
}

/// The seconds that this thread has run, and those that it could have but had no processor, where Linux tells.
fn scheduler_times() -> Option<[f64; 2]> {
    Some([priority::processor_time()?, priority::time_in_line()?].map(|time| time.as_secs_f64()))
}

fn spent_since(before: Option<[f64; 2]>) -> Option<[f64; 2]> {
    scheduler_times().zip(before).map(|(after, before)| [0, 1].map(|it| after[it] - before[it]))
}

fn report(what: &str, times: impl Iterator<Item = Duration>) {
    let mut times: Vec<_> = times.collect();
    times.sort();
    let [median, rare, worst] = [500, 990, 1000].map(|thousandths| {
        times.get(times.len().saturating_sub(1) * thousandths / 1000).copied().unwrap_or_default()
    });
    println!("{what:34}median {median:.1?}, 99% {rare:.1?}, worst {worst:.1?}");
}
