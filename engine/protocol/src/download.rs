//! A client's side of a download inside the connection: numbered blocks, each acknowledged by a command.

use crate::bits::Reader;
use crate::{MAX_COMMAND_BYTES, MAX_MESSAGE_BYTES, ProtocolError};

/// A step of the download that a client has asked for. Each comes once, and in order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DownloadPart {
    /// The size that the server gives for the file, in bytes.
    Size(u32),
    /// The next bytes.
    Bytes(Vec<u8>),
    /// There are no more.
    End,
    /// The server will not send the file, in these words.
    Refused(String),
}

/// How far a download has come.
#[derive(Debug, Clone, Copy)]
pub struct Receiver {
    /// The number of the command that asked. Blocks sent before the server took it are an earlier file's.
    pub request: i32,
    /// The block that is due. Only its low 16 bits are on the wire.
    pub next: u32,
}

/// What follows a download opcode.
pub enum Block {
    Data { number: u16, file_size: Option<u32>, bytes: Vec<u8> },
    Refusal(String),
}

impl Receiver {
    pub fn read(&self, input: &mut Reader) -> Result<Block, ProtocolError> {
        let number = input.bits(16)? as u16;
        // The first block has the size in it. One whose number has wrapped to 0 does not.
        let is_first = number == 0 && self.next < 0x8000;
        let file_size = match is_first.then(|| input.int()).transpose()?.map(u32::try_from) {
            Some(Err(_)) => return Ok(Block::Refusal(input.text(MAX_COMMAND_BYTES + 1)?)),
            size => size.and_then(Result::ok),
        };
        let length = input.bits(16)?;
        if length as usize > MAX_MESSAGE_BYTES {
            return Err(ProtocolError::out_of_range("download block length", length));
        }
        let bytes = (0..length).map(|_| input.byte()).collect::<Result<_, _>>()?;
        Ok(Block::Data { number, file_size, bytes })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ClientEnd, DownloadReply, Framing, Gamestate, ServerEnd, ServerEvent, ServerIds};

    struct Pair(ClientEnd, ServerEnd);

    impl Pair {
        fn new() -> Self {
            let mut pair =
                Self(ClientEnd::new(Framing::Scrambled, 1, 2), ServerEnd::new(Framing::Scrambled, 1, 2));
            for packet in pair.1.send_gamestate(&Gamestate::default()).unwrap() {
                pair.0.receive(&packet).unwrap();
            }
            pair
        }

        /// The commands that the server gets.
        fn up(&mut self) -> Vec<String> {
            let packets = self.0.send(0, &[]);
            let heard =
                packets.iter().map(|packet| self.1.receive(Default::default(), packet, ServerIds::default()));
            heard.filter_map(Result::unwrap).flat_map(|message| message.commands).collect()
        }

        fn down(&mut self, reply: &DownloadReply) -> Vec<DownloadPart> {
            let packets = self.1.send_download(reply);
            let events = packets.iter().flat_map(|packet| self.0.receive(packet).unwrap());
            events
                .map(|event| if let ServerEvent::Download(part) = event { part } else { panic!() })
                .collect()
        }

        fn block(&mut self, number: u32, bytes: &[u8]) -> Vec<DownloadPart> {
            self.down(&DownloadReply::Block { number, file_size: 9, bytes })
        }
    }

    #[test]
    fn blocks_of_any_size_come_once_and_in_order_past_the_wrap_of_their_numbers() {
        let mut pair = Pair::new();
        pair.0.request_download("baseoa/map.pk3").unwrap();
        assert_eq!(pair.up(), ["download baseoa/map.pk3"]);
        assert_eq!(pair.block(1, b"early"), []);
        assert_eq!(pair.block(0, &[7; 2048]), [DownloadPart::Size(9), DownloadPart::Bytes(vec![7; 2048])]);
        assert_eq!(pair.block(0, &[7; 2048]), []);
        assert_eq!(pair.up(), ["nextdl 0"]);

        for number in 1..70_000_u32 {
            assert_eq!(
                pair.block(number, &number.to_le_bytes()),
                [DownloadPart::Bytes(number.to_le_bytes().into())]
            );
            assert_eq!(pair.up(), [format!("nextdl {number}")]);
        }
        assert_eq!(pair.block(70_000, b""), [DownloadPart::End]);
        assert_eq!(pair.block(70_001, b"more"), []);
    }

    #[test]
    fn blocks_that_were_not_asked_for_are_passed_over() {
        let mut pair = Pair::new();
        assert_eq!(pair.block(0, b"unasked"), []);
        pair.0.request_download("baseoa/map.pk3").unwrap();
        assert_eq!(pair.block(0, b"of an earlier file"), []);
        pair.up();
        assert_eq!(pair.down(&DownloadReply::Refusal("No.")), [DownloadPart::Refused("No.".into())]);
    }
}
