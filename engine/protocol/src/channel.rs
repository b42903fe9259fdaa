//! Messages as numbered packets: split when long, and dropped when late, repeated or incomplete.

use std::collections::BTreeMap;

use crate::{MAX_MESSAGE_BYTES, ProtocolError, is_out_of_band};

/// One datagram.
pub type Packet = Vec<u8>;

/// The longest message that we send. Stock peers put its sequence number in the same buffer.
pub const SEND_LIMIT: usize = MAX_MESSAGE_BYTES - 4;

const FRAGMENT_BYTES: usize = 1300;
/// Set in the sequence number of a packet that holds part of a message.
const FRAGMENT_FLAG: i32 = i32::MIN;

/// How packets are tied to the connection's challenge. A protocol number does not say which is meant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Framing {
    /// Messages are scrambled with it, as in Quake III 1.32 and OpenArena 0.8.8.
    Scrambled,
    /// Each packet carries a checksum of it, as in ioquake3's own protocol.
    Checksummed,
}

/// A protocol number together with the framing that goes with it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Dialect {
    /// The number named in the handshake.
    pub number: i32,
    /// The framing used after it.
    pub framing: Framing,
}

impl Dialect {
    /// Quake III 1.32.
    pub const QUAKE3: Self = Self { number: 68, framing: Framing::Scrambled };
    /// OpenArena 0.8.8, and ioquake3 as Debian runs it for OpenArena.
    pub const OPENARENA: Self = Self { number: 71, framing: Framing::Scrambled };
    /// ioquake3 with its default settings.
    pub const IOQUAKE3: Self = Self { number: 71, framing: Framing::Checksummed };

    /// What `number` means to a peer with these values of `com_protocol` and `com_legacyprotocol`.
    pub fn for_number(number: i32, protocol: i32, legacy_protocol: i32) -> Option<Self> {
        if number == legacy_protocol && number > 0 {
            Some(Self { number, framing: Framing::Scrambled })
        } else {
            (number == protocol).then_some(Self { number, framing: Framing::Checksummed })
        }
    }
}

/// The qport in a client's packet, which tells apart clients at one address whatever their UDP port.
pub fn packet_qport(packet: &[u8]) -> Option<u16> {
    let qport = packet.get(4..)?.first_chunk()?;
    (!is_out_of_band(packet)).then_some(u16::from_le_bytes(*qport))
}

/// Which end of a connection a channel is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Side {
    Client,
    Server,
}

/// One end of a stream of unreliable messages.
#[derive(Debug)]
pub struct Channel {
    side: Side,
    framing: Framing,
    qport: u16,
    challenge: i32,
    /// The sequence number of the next message to send.
    pub outgoing: i32,
    /// That of the last message accepted. The owner sets it, so that junk cannot move it.
    pub incoming: i32,
    partial: Partial,
}

/// The message whose fragments are arriving.
#[derive(Debug, Default)]
struct Partial {
    sequence: i32,
    /// By their offsets.
    fragments: BTreeMap<usize, Vec<u8>>,
}

impl Channel {
    pub fn new(side: Side, framing: Framing, qport: u16, challenge: i32) -> Self {
        Self { side, framing, qport, challenge, outgoing: 1, incoming: 0, partial: Partial::default() }
    }

    pub fn qport(&self) -> u16 {
        self.qport
    }

    /// The packets that carry `message`.
    pub fn send(&mut self, message: &[u8]) -> Vec<Packet> {
        let packets = if message.len() < FRAGMENT_BYTES {
            vec![[&self.header(0), message].concat()]
        } else {
            // A short fragment ends the message, even if it has to be empty.
            (0..=message.len()).step_by(FRAGMENT_BYTES).map(|start| self.fragment(message, start)).collect()
        };
        self.outgoing += 1;
        packets
    }

    /// The message that `packet` completes, with its sequence number, if it is new and ours.
    pub fn receive(&mut self, packet: &[u8]) -> Result<Option<(i32, Vec<u8>)>, ProtocolError> {
        let mut rest = packet;
        let first = i32::from_le_bytes(take(&mut rest)?);
        let sequence = first & !FRAGMENT_FLAG;
        let is_foreign = is_out_of_band(packet)
            || (self.side == Side::Server && u16::from_le_bytes(take(&mut rest)?) != self.qport)
            || (self.framing == Framing::Checksummed && take(&mut rest)? != self.checksum(sequence));
        if is_foreign || sequence <= self.incoming {
            return Ok(None);
        }
        let message = match rest.len() {
            length if length > MAX_MESSAGE_BYTES => return Err(ProtocolError::TooLong(length)),
            _ if first == sequence => Some(rest.to_vec()),
            _ => self.add_fragment(sequence, rest)?,
        };
        Ok(message.map(|message| (sequence, message)))
    }

    /// Scrambles or unscrambles all but the first `clear` bytes of `message`, if the framing does that.
    ///
    /// `salt` comes from the message's header, and `command` is the reliable command it acknowledges.
    pub fn scramble(&self, message: &mut [u8], clear: usize, salt: i32, command: &str) {
        if self.framing != Framing::Scrambled {
            return;
        }
        let mut key = (self.challenge ^ salt) as u8;
        let mut letters = command.bytes().cycle();
        for (index, byte) in message.iter_mut().enumerate().skip(clear) {
            key ^= letters.next().unwrap_or(0) << (index % 2);
            *byte ^= key;
        }
    }

    fn header(&self, flag: i32) -> Packet {
        let mut header = (self.outgoing | flag).to_le_bytes().to_vec();
        if self.side == Side::Client {
            header.extend(self.qport.to_le_bytes());
        }
        if self.framing == Framing::Checksummed {
            header.extend(self.checksum(self.outgoing));
        }
        header
    }

    fn fragment(&self, message: &[u8], start: usize) -> Packet {
        let part = &message[start..message.len().min(start + FRAGMENT_BYTES)];
        let [start, length] = [start, part.len()].map(|number| (number as u16).to_le_bytes());
        [&self.header(FRAGMENT_FLAG), &start[..], &length, part].concat()
    }

    fn add_fragment(&mut self, sequence: i32, mut rest: &[u8]) -> Result<Option<Vec<u8>>, ProtocolError> {
        let start = usize::from(u16::from_le_bytes(take(&mut rest)?));
        let length = usize::from(u16::from_le_bytes(take(&mut rest)?));
        let part = rest.get(..length).ok_or(ProtocolError::Truncated)?;
        if start + length > MAX_MESSAGE_BYTES {
            return Err(ProtocolError::TooLong(start + length));
        }
        if !start.is_multiple_of(FRAGMENT_BYTES) || length > FRAGMENT_BYTES {
            return Err(ProtocolError::Malformed("a fragment has an odd size"));
        }
        // A first fragment always starts afresh, so that junk with a high number cannot block the rest.
        if sequence > self.partial.sequence || (sequence < self.partial.sequence && start == 0) {
            self.partial = Partial { sequence, fragments: BTreeMap::new() };
        }
        if sequence != self.partial.sequence {
            return Ok(None);
        }
        let fragments = &mut self.partial.fragments;
        fragments.insert(start, part.to_vec());
        let last = fragments.iter().enumerate().find(|(_, (_, part))| part.len() < FRAGMENT_BYTES);
        Ok(match last {
            Some((before, (&start, _))) if before * FRAGMENT_BYTES == start => {
                Some(std::mem::take(fragments).into_values().take(before + 1).flatten().collect())
            }
            _ => None,
        })
    }

    fn checksum(&self, sequence: i32) -> [u8; 4] {
        (self.challenge ^ sequence.wrapping_mul(self.challenge)).to_le_bytes()
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], ProtocolError> {
    let (first, rest) = bytes.split_first_chunk().ok_or(ProtocolError::Truncated)?;
    *bytes = rest;
    Ok(*first)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pair(framing: Framing) -> [Channel; 2] {
        [Side::Client, Side::Server].map(|side| Channel::new(side, framing, 0x0102, 0x4000_0003))
    }

    fn deliver<'a>(to: &mut Channel, packets: impl IntoIterator<Item = &'a Packet>) -> Vec<Vec<u8>> {
        packets.into_iter().filter_map(|packet| to.receive(packet).unwrap()).map(|(_, bytes)| bytes).collect()
    }

    #[test]
    fn headers_have_the_stock_layout() {
        let [mut client, mut server] = pair(Framing::Checksummed);
        client.outgoing = 3;
        let packets = client.send(b"x");
        assert_eq!(packets, [[3, 0, 0, 0, 2, 1, 0x0A, 0, 0, 0x80, b'x']]);
        assert_eq!(packet_qport(&packets[0]), Some(0x0102));
        assert_eq!(server.send(b"x"), [[1, 0, 0, 0, 0, 0, 0, 0, b'x']]);
        assert_eq!(pair(Framing::Scrambled)[0].send(b"x"), [[1, 0, 0, 0, 2, 1, b'x']]);
    }

    #[test]
    fn a_whole_number_of_fragments_ends_with_an_empty_one() {
        for (length, count) in [(0, 1), (1299, 1), (1300, 2), (2600, 3), (2601, 3), (SEND_LIMIT, 13)] {
            let [mut client, mut server] = pair(Framing::Checksummed);
            let message: Vec<u8> = (0..length).map(|index| (index % 251) as u8).collect();
            let packets = client.send(&message);
            assert_eq!(packets.len(), count);
            assert_eq!(deliver(&mut server, &packets), [message]);
        }
    }

    #[test]
    fn a_message_needs_every_fragment_but_survives_repeats() {
        let [mut client, mut server] = pair(Framing::Scrambled);
        let packets = server.send(&[1; 3000]);
        assert!(deliver(&mut client, [&packets[0], &packets[2]]).is_empty());
        let packets = server.send(&[2; 3000]);
        assert_eq!(deliver(&mut client, [0, 0, 1, 0, 1, 2].map(|index| &packets[index])), [[2; 3000]]);
    }

    #[test]
    fn fragments_may_come_in_any_order() {
        let [mut client, mut server] = pair(Framing::Scrambled);
        let message: Vec<u8> = (0..4000).map(|index| (index % 251) as u8).collect();
        let packets = server.send(&message);
        assert_eq!(deliver(&mut client, [3, 1, 0, 2].map(|index| &packets[index])), [message]);
    }

    #[test]
    fn late_packets_and_those_of_other_connections_are_dropped() {
        let [mut client, mut server] = pair(Framing::Checksummed);
        server.incoming = 1;
        assert!(deliver(&mut server, &client.send(b"late")).is_empty());
        for (qport, challenge) in [(0x0102, 7), (7, 0x4000_0003)] {
            let mut other = Channel::new(Side::Client, Framing::Checksummed, qport, challenge);
            other.outgoing = 2;
            assert!(deliver(&mut server, &other.send(b"foreign")).is_empty());
        }
        assert_eq!(deliver(&mut server, &client.send(b"ours")), [b"ours"]);
    }

    #[test]
    fn fragments_cannot_grow_a_message_past_the_limit() {
        let [mut client, mut server] = pair(Framing::Scrambled);
        let error = server.send(&[0; 20_000]).iter().find_map(|packet| client.receive(packet).err());
        assert_eq!(error, Some(ProtocolError::TooLong(16_900)));
    }
}
