//! Orders a function's blocks so that every branch goes forwards, or back to the head of a loop
//! that holds it. WebAssembly can express nothing else.
//!
//! The strongly connected components of the graph, in topological order, are the outermost loops and
//! the blocks between them. Ignoring the branches back to a loop's head and searching again finds
//! the loops within it. A loop with several entries is given one new head, which switches on a
//! variable to reach them; no code is duplicated.

use std::collections::HashMap;

use crate::ir::{BlockId, Body, Exit, Expression, Statement, Variable};

/// A loop nested this deep is made one flat switch, which bounds both time and recursion.
const MAX_LOOP_DEPTH: usize = 16;

/// A step in the order of a function or a loop.
pub enum Node {
    Block(BlockId),
    /// Entered only at its first node, which is a block.
    Loop(Vec<Node>),
}

impl Node {
    /// The block at which it is entered.
    pub fn head(&self) -> BlockId {
        match self {
            Self::Block(block) => *block,
            Self::Loop(nodes) => nodes[0].head(),
        }
    }
}

/// Orders the blocks that can be reached, adding some if a loop has several entries.
pub fn arrange(body: &mut Body) -> Vec<Node> {
    let marks = vec![Mark::default(); body.blocks.len()];
    let selector = body.add_variable();
    Arranger { body, marks, regions: 1, selector }.arrange(Body::ENTRY, 0)
}

struct Arranger<'a> {
    body: &'a mut Body,
    /// One for each block.
    marks: Vec<Mark>,
    /// How many region numbers have been given out.
    regions: usize,
    /// Tells an added head which entry is wanted.
    selector: Variable,
}

#[derive(Clone, Copy, Default)]
struct Mark {
    /// The smallest component yet found to hold the block; at first, the whole function.
    region: usize,
    /// Its place on the stack of the search, while it is there.
    place: Option<usize>,
    /// Whether another component leads to it.
    entered: bool,
}

/// Blocks that can all reach each other.
struct Component {
    /// The first is an entry.
    blocks: Vec<BlockId>,
    /// Blocks outside it, through which its entries are now reached.
    approaches: Vec<BlockId>,
}

/// What now stands in for one of a loop's several entries.
struct Detour {
    from_outside: BlockId,
    from_inside: BlockId,
}

/// A block on the search's current path.
struct Visit {
    block: BlockId,
    place: usize,
    /// The lowest place on the stack that it is known to reach.
    reaches: usize,
    successors_seen: usize,
}

impl Arranger<'_> {
    /// Orders the region that is entered at `head`.
    fn arrange(&mut self, head: BlockId, depth: usize) -> Vec<Node> {
        let mut components = self.components(head);
        self.unite_entries(&mut components, depth == MAX_LOOP_DEPTH);
        let mut nodes = vec![Node::Block(head)];
        for Component { blocks, approaches } in &components[1..] {
            nodes.extend(approaches.iter().map(|&block| Node::Block(block)));
            let first = blocks[0];
            if blocks.len() > 1 || self.body.blocks[first].exit.successors().any(|next| next == first) {
                nodes.push(Node::Loop(self.arrange(first, depth + 1)));
            } else {
                nodes.push(Node::Block(first));
            }
        }
        nodes
    }

    /// Splits the region of `head` into new regions, in topological order, by Tarjan's algorithm.
    /// Branches to `head` are ignored, so it comes first and alone.
    fn components(&mut self, head: BlockId) -> Vec<Component> {
        let region = self.marks[head].region;
        let first_new = self.regions;
        let mut components = Vec::new();
        let mut stack = vec![head];
        let mut path = vec![Visit { block: head, place: 0, reaches: 0, successors_seen: 0 }];
        while let Some(visit) = path.last_mut() {
            if let Some(next) = self.body.blocks[visit.block].exit.successor(visit.successors_seen) {
                let mark = &mut self.marks[next];
                if next != head && mark.region == region && mark.place.is_none() {
                    // This branch is looked at again once the search is back from `next`.
                    let place = *mark.place.insert(stack.len());
                    stack.push(next);
                    path.push(Visit { block: next, place, reaches: place, successors_seen: 0 });
                    continue;
                }
                visit.successors_seen += 1;
                visit.reaches = visit.reaches.min(mark.place.unwrap_or(usize::MAX));
                mark.entered |= mark.region >= first_new;
                continue;
            }
            let Visit { place, reaches, .. } = *visit;
            path.pop();
            match path.last_mut() {
                Some(parent) if reaches < place => parent.reaches = parent.reaches.min(reaches),
                _ => components.push(self.new_component(stack.split_off(place))),
            }
        }
        components.reverse();
        components
    }

    fn new_component(&mut self, blocks: Vec<BlockId>) -> Component {
        for &block in &blocks {
            self.marks[block] = Mark { region: self.regions, place: None, entered: false };
        }
        self.regions += 1;
        Component { blocks, approaches: Vec::new() }
    }

    /// Leaves each component with one entry. With `flatten`, also leaves no loop within a component.
    fn unite_entries(&mut self, components: &mut [Component], flatten: bool) {
        let mut detours = HashMap::new();
        let mut heads = Vec::new();
        for (index, component) in components.iter_mut().enumerate() {
            let is_entry = |&block: &BlockId| flatten || self.marks[block].entered;
            if component.blocks[1..].iter().any(is_entry) {
                let entries: Vec<_> = component.blocks.iter().copied().filter(is_entry).collect();
                heads.push((index, self.add_head(&entries, &mut detours)));
                component.approaches = entries.iter().map(|entry| detours[entry].from_outside).collect();
            }
        }
        if heads.is_empty() {
            return;
        }
        for &block in components.iter().flat_map(|component| &component.blocks) {
            self.body.blocks[block].exit.redirect(|target| match detours.get(&target) {
                Some(detour) if self.marks[target].region == self.marks[block].region => detour.from_inside,
                Some(detour) => detour.from_outside,
                None => target,
            });
        }
        for (index, head) in heads {
            components[index].blocks.insert(0, head);
        }
    }

    /// Adds a block that switches between `entries`, and the detours that lead to it.
    fn add_head(&mut self, entries: &[BlockId], detours: &mut HashMap<BlockId, Detour>) -> BlockId {
        let region = self.marks[entries[0]].region;
        let cases = (0..).zip(entries.iter().copied()).collect();
        let head = self.add_block(region, Vec::new(), Exit::Switch { on: self.selector, cases });
        for (key, &entry) in (0..).zip(entries) {
            let select = Statement::Set(self.selector, self.body.add_expression(Expression::Constant(key)));
            // Region 0 was the whole function, and is never searched again.
            let [from_outside, from_inside] =
                [0, region].map(|region| self.add_block(region, vec![select], Exit::Goto(head)));
            detours.insert(entry, Detour { from_outside, from_inside });
        }
        head
    }

    fn add_block(&mut self, region: usize, statements: Vec<Statement>, exit: Exit) -> BlockId {
        self.marks.push(Mark { region, ..Mark::default() });
        self.body.add_block(statements, exit)
    }
}
