//! Blocks, branches and calls.
//!
//! A forward branch leaves a WebAssembly `block` that ends just before its target. All those of one
//! sequence open at its start, the last target's outermost, so they nest whatever the branches are.

use wasm_encoder::BlockType;

use super::{Emitter, functions, glue, local, locals};
use crate::fault::Fault;
use crate::ir::{BlockId, Callee, Exit, Statement, Type};
use crate::structure::Node;

/// The WebAssembly labels that are open.
struct Labels {
    open: u32,
    /// For each block that has a label open, how many were open once it was.
    levels: Vec<u32>,
    /// For each block, how many branches lead to it.
    arrivals: Vec<u32>,
}

impl Labels {
    fn push(&mut self, target: BlockId) {
        self.open += 1;
        self.levels[target] = self.open;
    }

    /// The operand of a branch to `target`.
    fn depth(&self, target: BlockId) -> u32 {
        self.open - self.levels[target]
    }
}

impl Emitter<'_> {
    pub(super) fn blocks(&mut self, order: &[Node]) {
        let count = self.body.blocks.len();
        let mut labels = Labels { open: 0, levels: vec![0; count], arrivals: vec![0; count] };
        for target in self.body.blocks.iter().flat_map(|block| block.exit.successors()) {
            labels.arrivals[target] += 1;
        }
        self.sequence(order, &mut labels);
    }

    fn sequence(&mut self, nodes: &[Node], labels: &mut Labels) {
        for pair in nodes.windows(2).rev() {
            if self.needs_label(&pair[0], pair[1].head(), labels) {
                self.code.block(BlockType::Empty);
                labels.push(pair[1].head());
            }
        }
        for (index, node) in nodes.iter().enumerate() {
            let next = nodes.get(index + 1).map(Node::head);
            match node {
                Node::Block(block) => self.block(*block, next, labels),
                Node::Loop(inner) => {
                    self.code.loop_(BlockType::Empty);
                    labels.push(node.head());
                    self.sequence(inner, labels);
                    self.close_label(labels);
                }
            }
            if next.is_some_and(|next| self.needs_label(node, next, labels)) {
                self.close_label(labels);
            }
        }
    }

    /// Whether `target` is reached in any way but by falling out of the node before it.
    fn needs_label(&self, before: &Node, target: BlockId, labels: &Labels) -> bool {
        let Node::Block(before) = *before else { return true };
        let falls_through = match self.body.blocks[before].exit {
            Exit::Goto(only) => only == target,
            Exit::Branch { taken, otherwise, .. } => taken == target || otherwise == target,
            Exit::Return(_) | Exit::Switch { .. } => false,
        };
        !falls_through || labels.arrivals[target] > 1
    }

    fn close_label(&mut self, labels: &mut Labels) {
        self.code.end();
        labels.open -= 1;
    }

    /// Writes a block, from which control can fall into `next`.
    fn block(&mut self, block: BlockId, next: Option<BlockId>, labels: &Labels) {
        let block = &self.body.blocks[block];
        for &statement in &block.statements {
            self.statement(statement);
        }
        match block.exit {
            Exit::Return(value) => {
                self.value(value, Type::Integer);
                self.code.return_();
            }
            Exit::Goto(target) => self.goto(target, next, labels),
            Exit::Branch { condition, taken, otherwise } => {
                let inverted = next == Some(taken);
                let (far, near) = if inverted { (otherwise, taken) } else { (taken, otherwise) };
                self.condition(condition, inverted);
                self.code.br_if(labels.depth(far));
                self.goto(near, next, labels);
            }
            Exit::Switch { on, ref cases } => {
                glue::search(&mut self.code, local(on), cases, 0, &|code, target, nested| {
                    code.br_if(labels.depth(target) + nested);
                });
                glue::fault(&mut self.code, Fault::Jump);
            }
        }
    }

    fn goto(&mut self, target: BlockId, next: Option<BlockId>, labels: &Labels) {
        if next != Some(target) {
            self.code.br(labels.depth(target));
        }
    }

    fn statement(&mut self, statement: Statement) {
        match statement {
            Statement::Set(variable, value) => {
                self.value(value, Type::Integer);
                self.code.local_set(local(variable));
            }
            Statement::Store { width, address, value } => self.store(width, address, value),
            Statement::Copy { to, from, length } => self.copy(to, from, length),
            Statement::Call { callee, result } => {
                self.call(callee);
                self.code.local_set(local(result));
            }
        }
    }

    fn call(&mut self, callee: Callee) {
        match callee {
            Callee::Function(index) => {
                self.code.local_get(locals::FRAME).call(functions::TRANSLATED + index as u32);
            }
            Callee::Syscall(number) => glue::syscall(self.code.i32_const(number), locals::FRAME),
            Callee::Bulk { syscall, length } => self.bulk(syscall, length),
            Callee::Pointer(target) => {
                self.code.local_get(locals::FRAME);
                self.value(target, Type::Integer);
                self.code.call(functions::CALL_POINTER);
            }
        }
    }
}
