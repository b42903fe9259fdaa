//! The wire protocol: out-of-band messages with their adaptive Huffman code, the handshake, both ends of a
//! connection with its downloads, and demos. The first byte says which.

#![no_main]

mod link;

use std::time::Duration;

use harena_formats::info::Info;
use harena_fuzz::{Input, seeds};
use harena_protocol::{
    ClientEnd, ConnectRequest, Dialect, Framing, Gamestate, Handshake, MAX_CLIENTS, MAX_SNAPSHOT_ENTITIES,
    OutOfBand, ServerEnd, ServerEvent, Snapshot, demo,
};

const CHECKS: [fn(&mut Input); 5] = [out_of_band, handshake, link::lossy, link::hostile, play_demo];
const NONCE: i32 = 7;

libfuzzer_sys::fuzz_target!(init: seeds::plant(first_inputs), |bytes: &[u8]| {
    let mut input = Input::new(bytes);
    input.pick(&CHECKS)(&mut input);
});

fn first_inputs() -> Vec<Vec<u8>> {
    let userinfo = Info::parse(r"\name\Ana\rate\25000");
    let packets = [
        OutOfBand::GetChallenge { nonce: Some(NONCE), game: Some("Quake3Arena".to_owned()) },
        OutOfBand::Connect(ConnectRequest::new(71, 1, 5, userinfo).unwrap()),
        OutOfBand::ChallengeResponse { challenge: 5, nonce: Some(NONCE), protocol: Some(71) },
        OutOfBand::ConnectResponse { challenge: Some(5) },
        OutOfBand::Print("No.\n".to_owned()),
        OutOfBand::Disconnect,
    ]
    .map(|message| message.encode());
    let mut inputs = Vec::from_iter(packets.iter().map(|packet| [&[0], &packet[..]].concat()));
    inputs.push([vec![1], packets.iter().flat_map(|packet| seeds::counted(packet)).collect()].concat());
    for seed in 1..12 {
        let plan = seeds::noise(seed, 24 * seed as usize);
        let demo = link::record(&mut Input::new(&plan));
        inputs.extend([[&[2], &plan[..]].concat(), [&[3], &plan[..]].concat(), [&[4], &demo[..]].concat()]);
    }
    inputs
}

fn out_of_band(input: &mut Input) {
    if let Ok(message) = OutOfBand::decode(input.rest()) {
        let encoded = message.encode();
        let again = OutOfBand::decode(&encoded).unwrap();
        match message {
            // What follows a missing word is not sent.
            OutOfBand::GetChallenge { .. } | OutOfBand::ChallengeResponse { .. } => {
                assert_eq!(again.encode(), encoded);
            }
            _ => assert_eq!(again, message),
        }
    }
}

/// A client gets in only after it has asked for a slot.
fn handshake(input: &mut Input) {
    let mut handshake = Handshake::new("server", Dialect::IOQUAKE3, 1, Info::default(), NONCE)
        .or_speaking(Some(Dialect::QUAKE3));
    let (mut now, mut has_asked) = (Duration::ZERO, false);
    while !input.is_empty() {
        now += Duration::from_secs(1);
        if let Some(packet) = handshake.poll_send(now) {
            has_asked |= matches!(OutOfBand::decode(&packet).unwrap(), OutOfBand::Connect(_));
        }
        handshake.receive(&"server", input.counted());
        assert!(has_asked || !matches!(handshake.poll_outcome(), Some(Ok(_))));
    }
}

/// Whatever a demo holds can be sent on, and arrives the same.
fn play_demo(input: &mut Input) {
    let mut client = ClientEnd::for_demo();
    let (mut gamestate, mut snapshot) = (Gamestate::default(), Snapshot::default());
    for record in demo::records(input.rest()).map_while(Result::ok) {
        for event in client.receive_message(record.sequence, record.message).unwrap_or_default() {
            check_event(&event);
            match event {
                ServerEvent::Gamestate(latest) => gamestate = latest,
                ServerEvent::Snapshot(latest) => snapshot = latest,
                _ => {}
            }
        }
    }
    snapshot.entities.truncate(MAX_SNAPSHOT_ENTITIES / 8);
    gamestate.baselines = gamestate.baselines.iter().take(MAX_SNAPSHOT_ENTITIES / 8).copied().collect();

    let (mut server, mut client) = (ServerEnd::new(Framing::Scrambled, 0, 0), ClientEnd::for_demo());
    let Ok(mut packets) = server.send_gamestate(&gamestate) else { return };
    packets.extend(server.send_snapshot(Duration::ZERO, &snapshot, &gamestate.baselines));
    let events = Vec::from_iter(packets.iter().flat_map(|packet| client.receive(packet).unwrap()));
    let [ServerEvent::Gamestate(first), ServerEvent::Snapshot(second)] = &events[..] else {
        panic!("{events:?}");
    };
    assert_eq!((&first.configstrings, first.client), (&gamestate.configstrings, gamestate.client));
    // As text, a NaN equals itself. The wire does not keep the sign of zero.
    let shown =
        |it: &Snapshot| format!("{:?}", (it.player, &it.entities, it.area_mask)).replace("-0.0", "0.0");
    assert!(
        *second == Snapshot { number: 2, command_sequence: 0, ..snapshot.clone() }
            || shown(second) == shown(&snapshot)
    );
}

/// What the client may rely on, whoever sent the packet.
fn check_event(event: &ServerEvent) {
    match event {
        ServerEvent::Gamestate(gamestate) => assert!(usize::from(gamestate.client) < MAX_CLIENTS),
        ServerEvent::Snapshot(snapshot) => {
            assert!(snapshot.entities.is_sorted_by(|a, b| a.number < b.number))
        }
        ServerEvent::Command { text, .. } => {
            assert!(text.is_ascii() && !text.contains(['%', '\0']));
            harena_protocol::parse_configstring_command(text);
        }
        ServerEvent::Download(_) => {}
    }
}
