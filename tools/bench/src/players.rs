//! Scripted players on real loopback sockets.

use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::thread;
use std::time::{Duration, Instant};

use harena_protocol::{Dialect, Handshake, MAX_MESSAGE_BYTES};
use harena_tests::arena::{Line, Player, Visitor};

const ATTACK: i32 = 1;

/// Each `number` comes from an address of its own.
pub fn join(server: SocketAddr, number: u32) -> (UdpSocket, Player) {
    let socket = socket_to(server, Ipv4Addr::new(127, 1, 0, 1), number);
    let userinfo = Visitor::named(&format!("player{number}")).userinfo;
    let mut handshake = Handshake::new((), Dialect::OPENARENA, number as u16, userinfo, 7);
    let (began, mut buffer) = (Instant::now(), [0; 2048]);
    loop {
        handshake.poll_send(began.elapsed()).inspect(|request| drop(socket.send(request)));
        match socket.recv(&mut buffer) {
            Ok(length) => handshake.receive(&(), &buffer[..length]),
            Err(_) => thread::sleep(Duration::from_millis(1)),
        }
        if let Some(outcome) = handshake.poll_outcome() {
            let address = socket.local_addr().expect("a bound socket");
            return (socket, Player::new(address, outcome.expect("a slot")));
        }
    }
}

/// Hears the server, and runs, turns and shoots.
pub fn step(socket: &UdpSocket, player: &mut Player, dice: &mut Line) {
    let mut buffer = [0; MAX_MESSAGE_BYTES];
    while let Ok(length) = socket.recv(&mut buffer) {
        player.hear(&buffer[..length]);
    }
    player.commands.clear();
    let weapon = player.state().weapon as u8;
    let input = &mut player.input;
    (input.forward, input.weapon, input.buttons) = (127, weapon, ATTACK * i32::from(dice.roll(4) > 0));
    input.angles[1] = (input.angles[1] + dice.roll(1200) as i32) & 0xFFFF;
    player.speak().iter().for_each(|packet| drop(socket.send(packet)));
}

/// A socket on the loopback address that is `number` after `first`.
pub fn socket_to(server: SocketAddr, first: Ipv4Addr, number: u32) -> UdpSocket {
    let socket = UdpSocket::bind((Ipv4Addr::from_bits(first.to_bits() + number), 0));
    let socket = socket.expect("all of 127.0.0.0/8 as loopback addresses, as on Linux");
    socket.connect(server).and_then(|()| socket.set_nonblocking(true)).expect("a usable socket");
    socket
}
