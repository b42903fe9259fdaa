//! The code of the `connect` request, which both sides learn from the bytes as they pass.

use crate::ProtocolError;
use crate::bits::{Reader, Writer};

/// Compresses `bytes`, of which there are fewer than 65,536.
pub fn compress(bytes: &[u8]) -> Vec<u8> {
    let mut out = Writer::default();
    out.raw((bytes.len() as u16).swap_bytes().into(), 16);
    let mut tree = Tree::new();
    for &byte in bytes {
        let leaf = tree.leaves[usize::from(byte)];
        tree.write_path(&mut out, leaf.unwrap_or(ESCAPE));
        if leaf.is_none() {
            out.raw(byte.reverse_bits().into(), 8);
        }
        tree.count(byte);
    }
    out.finish()
}

/// Expands `bytes`, if that gives at most `limit` bytes.
pub fn expand(bytes: &[u8], limit: usize) -> Result<Vec<u8>, ProtocolError> {
    let mut input = Reader::new(bytes);
    let length = (input.raw(16)? as u16).swap_bytes();
    if usize::from(length) > limit {
        return Err(ProtocolError::out_of_range("expanded length", length));
    }
    let mut tree = Tree::new();
    (0..length).map(|_| tree.read_byte(&mut input).inspect(|&byte| tree.count(byte))).collect()
}

/// The leaf that announces a byte not seen before. It weighs nothing.
const ESCAPE: usize = 0;

struct Tree {
    nodes: Vec<Node>,
    root: usize,
    /// Every node, heaviest first. How ties are ordered decides the codes, so peers must agree on it.
    ranking: Vec<usize>,
    leaves: [Option<usize>; 256],
}

struct Node {
    kind: Kind,
    parent: Option<usize>,
    weight: u32,
    rank: usize,
}

#[derive(Clone, Copy)]
enum Kind {
    Escape,
    Byte(u8),
    Fork([usize; 2]),
}

impl Tree {
    fn new() -> Self {
        let escape = Node { kind: Kind::Escape, parent: None, weight: 0, rank: 0 };
        Self { nodes: vec![escape], root: ESCAPE, ranking: vec![ESCAPE], leaves: [None; 256] }
    }

    fn write_path(&self, out: &mut Writer, node: usize) {
        if let Some((parent, side)) = self.place(node) {
            self.write_path(out, parent);
            out.bit(side == 1);
        }
    }

    fn read_byte(&self, input: &mut Reader) -> Result<u8, ProtocolError> {
        let mut node = self.root;
        loop {
            match self.nodes[node].kind {
                Kind::Escape => return Ok((input.raw(8)? as u8).reverse_bits()),
                Kind::Byte(byte) => return Ok(byte),
                Kind::Fork(children) => node = children[usize::from(input.bit()?)],
            }
        }
    }

    fn count(&mut self, byte: u8) {
        let heavier = match self.leaves[usize::from(byte)] {
            Some(leaf) => Some(leaf),
            None => self.add_leaf(byte),
        };
        if let Some(node) = heavier {
            self.add_weight(node);
        }
    }

    /// Splits the escape leaf to make room for `byte`. Returns the parent of the new fork.
    fn add_leaf(&mut self, byte: u8) -> Option<usize> {
        let (fork, leaf) = (self.nodes.len(), self.nodes.len() + 1);
        let place = self.place(ESCAPE);
        self.ranking.pop();
        for (node, kind) in [(fork, Kind::Fork([ESCAPE, leaf])), (leaf, Kind::Byte(byte))] {
            self.nodes.push(Node { kind, parent: Some(fork), weight: 1, rank: self.ranking.len() });
            self.ranking.push(node);
        }
        self.nodes[ESCAPE].rank = self.ranking.len();
        self.nodes[ESCAPE].parent = Some(fork);
        self.ranking.push(ESCAPE);
        self.attach(fork, place);
        self.leaves[usize::from(byte)] = Some(leaf);
        self.nodes[fork].parent
    }

    /// Adds one to `node` and its ancestors, moving each ahead of its equals first.
    fn add_weight(&mut self, node: usize) {
        let Node { weight, rank, parent, .. } = self.nodes[node];
        let equals = self.ranking[..rank].iter().rev().take_while(|&&n| self.nodes[n].weight == weight);
        if let Some(&first) = equals.last() {
            if Some(first) != parent {
                let (ours, theirs) = (self.place(node), self.place(first));
                self.attach(node, theirs);
                self.attach(first, ours);
            }
            self.swap_ranks(node, first);
        }
        self.nodes[node].weight += 1;
        if let Some(parent) = self.nodes[node].parent {
            self.add_weight(parent);
            // The escape leaf's sibling weighs as much as its parent, and may have just passed it.
            if self.nodes[parent].rank == self.nodes[node].rank + 1 {
                self.swap_ranks(node, parent);
            }
        }
    }

    /// The parent of `node`, and which of its children `node` is.
    fn place(&self, node: usize) -> Option<(usize, usize)> {
        let parent = self.nodes[node].parent?;
        let is_second = matches!(self.nodes[parent].kind, Kind::Fork([_, second]) if second == node);
        Some((parent, usize::from(is_second)))
    }

    fn attach(&mut self, node: usize, place: Option<(usize, usize)>) {
        self.nodes[node].parent = place.map(|(parent, _)| parent);
        match place {
            None => self.root = node,
            Some((parent, side)) => {
                if let Kind::Fork(children) = &mut self.nodes[parent].kind {
                    children[side] = node;
                }
            }
        }
    }

    fn swap_ranks(&mut self, a: usize, b: usize) {
        let (rank_a, rank_b) = (self.nodes[a].rank, self.nodes[b].rank);
        self.ranking.swap(rank_a, rank_b);
        (self.nodes[a].rank, self.nodes[b].rank) = (rank_b, rank_a);
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::tests::seeded;

    #[test]
    fn the_output_matches_that_of_ioquake3() {
        let text = br#""\name\Sarge\rate\25000\snaps\20\model\sarge\headmodel\sarge\protocol\71""#;
        let hex: String = compress(text).iter().map(|byte| format!("{byte:02x}")).collect();
        let expected = "00494474b08b216cc794503e380d73da2f2e413035ac07433a2cce478dc3cf7d\
                        bc63bf3159c0e61643fb89853dbfb3a5bf8a870fa3f6b3632ce52bec084604";
        assert_eq!(hex, expected);
    }

    #[test]
    fn a_length_above_the_limit_is_refused_before_any_work() {
        assert_eq!(expand(&[4, 0], 1000), Err(ProtocolError::out_of_range("expanded length", 1024)));
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn any_bytes_survive(bytes in vec(any::<u8>(), 0..600), alphabet in 1..=255_u8) {
            let bytes: Vec<u8> = bytes.iter().map(|byte| byte % alphabet).collect();
            prop_assert_eq!(expand(&compress(&bytes), 600), Ok(bytes));
        }

        #[test]
        fn junk_expands_to_the_stated_length_or_fails(junk in vec(any::<u8>(), 0..600)) {
            let result = expand(&[&[1, 0], &junk[..]].concat(), 256).map(|bytes| bytes.len());
            prop_assert!(matches!(result, Ok(256) | Err(ProtocolError::Truncated)));
        }
    }
}
