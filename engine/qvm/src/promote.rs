//! Keeps a function's integers and pointers in variables, where no address of them is ever taken.
//!
//! Each store still reaches the frame, since mods read what earlier calls have left there. Only loads are spared.
//! Nothing says where an array ends, so one address that is taken rules out all locals, or all parameters.

use std::collections::BTreeMap;
use std::mem;

use crate::decode::Op;
use crate::ir::{
    BlockId, Body, Callee, Exit, Expression, ExpressionId, FIRST_ARGUMENT, MAIN_ARGUMENTS, Statement, Type,
    Variable, Width,
};

/// More would only be put back on the machine's stack.
const MAX_SLOTS: usize = 16;

/// A word of the frame that is read from a variable, wherever that is known to hold it.
#[derive(Clone, Copy)]
struct Slot {
    offset: i32,
    variable: Variable,
    bit: SlotSet,
}

/// A bit for each slot.
type SlotSet = u32;

/// How a function uses its frame.
#[derive(Default)]
struct Survey {
    /// For each word by its offset, how often it is loaded; nothing if it is ever part of anything but an integer.
    loads: BTreeMap<i32, Option<u32>>,
    /// The offsets whose addresses are taken.
    taken: Vec<i32>,
}

/// `ops` are the instructions that `body` was lifted from.
pub fn promote(body: &mut Body, ops: &[Op]) {
    let offsets = Survey::of(body).most_loaded(body.frame, first_local(ops));
    let slot = |(offset, place): (i32, u32)| Slot { offset, variable: body.add_variable(), bit: 1 << place };
    let slots: Vec<_> = offsets.into_iter().zip(0..).map(slot).collect();
    let parameters: Vec<_> = slots.iter().filter(|slot| slot.offset >= body.frame).collect();
    let at_entry = parameters.iter().fold(0, |set, slot| set | slot.bit);

    for (block, known) in known_on_entry(body, &slots, at_entry).into_iter().enumerate() {
        rewrite(body, block, &slots, known);
    }
    for slot in parameters {
        let address = body.add_expression(Expression::Frame(slot.offset));
        let value = body.add_expression(Expression::Load(Width::Word, address));
        body.blocks[Body::ENTRY].statements.insert(0, Statement::Set(slot.variable, value));
    }
}

/// Where in its frame a function's own variables start, above the arguments that it passes.
fn first_local(ops: &[Op]) -> i32 {
    let ends = ops
        .iter()
        .filter_map(|op| if let Op::Argument(offset) = op { Some(i32::from(*offset) + 4) } else { None });
    ends.max().unwrap_or(FIRST_ARGUMENT)
}

impl Survey {
    fn of(body: &Body) -> Self {
        let mut survey = Self::default();
        for block in &body.blocks {
            for &statement in &block.statements {
                if let Statement::Store { width, address, value } = statement
                    && let Expression::Frame(offset) = body[address]
                {
                    survey.access(offset, width, Type::of(body[value]));
                    survey.walk(body, value, Type::Integer);
                } else {
                    operands(statement).for_each(|operand| survey.walk(body, operand, Type::Integer));
                }
            }
            exit_operands(&block.exit).for_each(|(operand, wanted)| survey.walk(body, operand, wanted));
        }
        survey
    }

    fn walk(&mut self, body: &Body, id: ExpressionId, wanted: Type) {
        match body[id] {
            Expression::Constant(_) | Expression::Variable(_) => {}
            Expression::Frame(offset) => self.taken.push(offset),
            Expression::Load(width, address) => match body[address] {
                Expression::Frame(offset) => {
                    if let Some(loads) = self.access(offset, width, wanted) {
                        *loads += 1;
                    }
                }
                _ => self.walk(body, address, Type::Integer),
            },
            Expression::Unary(operator, operand) => self.walk(body, operand, Type::read_by(operator)),
            Expression::Binary(_, left, right) => {
                [left, right].into_iter().for_each(|operand| self.walk(body, operand, Type::of(body[id])));
            }
        }
    }

    /// Notes a load or a store, and gives the word's count of loads if it may still be promoted.
    fn access(&mut self, offset: i32, width: Width, held: Type) -> Option<&mut u32> {
        if (width, held, offset % 4) == (Width::Word, Type::Integer, 0) {
            return self.loads.entry(offset).or_insert(Some(0)).as_mut();
        }
        self.loads.extend([offset, offset.wrapping_add(3)].map(|byte| (byte & !3, None)));
        None
    }

    /// The offsets of the words to promote, among those that no pointer can reach.
    fn most_loaded(&self, frame: i32, first_local: i32) -> Vec<i32> {
        let locals = first_local..frame - 3;
        let parameters = frame + FIRST_ARGUMENT..frame + FIRST_ARGUMENT + 4 * MAIN_ARGUMENTS as i32;
        // An address between the two counts against both, since it can be the end of an array.
        let has_private_locals = !locals.is_empty() && self.taken.iter().all(|&it| it >= parameters.start);
        let has_private_parameters = self.taken.iter().all(|&it| it < frame);

        let private = [has_private_locals.then_some(locals), has_private_parameters.then_some(parameters)];
        let words = private.into_iter().flatten().flat_map(|region| self.loads.range(region));
        let mut loaded: Vec<_> =
            words.filter_map(|(&offset, &loads)| Some((loads.filter(|&it| it > 0)?, offset))).collect();
        loaded.sort_unstable();
        loaded.into_iter().rev().take(MAX_SLOTS).map(|(_, offset)| offset).collect()
    }
}

/// For each block, the slots that have been given a value on every way to it.
fn known_on_entry(body: &Body, slots: &[Slot], at_entry: SlotSet) -> Vec<SlotSet> {
    // The bits beyond the slots are set only for a block that has not been reached.
    let mut known = vec![SlotSet::MAX; body.blocks.len()];
    known[Body::ENTRY] = at_entry;
    let mut pending = vec![Body::ENTRY];
    while let Some(id) = pending.pop() {
        let stored =
            body.blocks[id].statements.iter().filter_map(|&statement| stored_slot(body, statement, slots));
        let after = stored.fold(known[id], |set, slot| set | slot.bit);
        for next in body.blocks[id].exit.successors() {
            if known[next] & after != known[next] {
                known[next] &= after;
                pending.push(next);
            }
        }
    }
    known
}

/// Has each store to a slot set its variable too, and reads the slots that are `known` from their variables.
fn rewrite(body: &mut Body, block: BlockId, slots: &[Slot], mut known: SlotSet) {
    let mut statements = Vec::new();
    for statement in mem::take(&mut body.blocks[block].statements) {
        operands(statement).for_each(|operand| replace_loads(body, operand, slots, known));
        match (statement, stored_slot(body, statement, slots)) {
            (Statement::Store { width, address, value }, Some(slot)) => {
                known |= slot.bit;
                let held = body.add_expression(Expression::Variable(slot.variable));
                statements.push(Statement::Set(slot.variable, value));
                statements.push(Statement::Store { width, address, value: held });
            }
            _ => statements.push(statement),
        }
    }
    body.blocks[block].statements = statements;
    exit_operands(&body.blocks[block].exit)
        .for_each(|(operand, _)| replace_loads(body, operand, slots, known));
}

fn replace_loads(body: &mut Body, id: ExpressionId, slots: &[Slot], known: SlotSet) {
    match body[id] {
        Expression::Load(_, address) => match slot_at(body, address, slots) {
            Some(slot) if known & slot.bit != 0 => body[id] = Expression::Variable(slot.variable),
            _ => replace_loads(body, address, slots, known),
        },
        Expression::Unary(_, operand) => replace_loads(body, operand, slots, known),
        Expression::Binary(_, left, right) => {
            [left, right].into_iter().for_each(|operand| replace_loads(body, operand, slots, known));
        }
        Expression::Constant(_) | Expression::Frame(_) | Expression::Variable(_) => {}
    }
}

fn stored_slot(body: &Body, statement: Statement, slots: &[Slot]) -> Option<Slot> {
    let Statement::Store { address, .. } = statement else { return None };
    slot_at(body, address, slots)
}

fn slot_at(body: &Body, address: ExpressionId, slots: &[Slot]) -> Option<Slot> {
    let Expression::Frame(offset) = body[address] else { return None };
    slots.iter().find(|slot| slot.offset == offset).copied()
}

fn operands(statement: Statement) -> impl Iterator<Item = ExpressionId> {
    let operands = match statement {
        Statement::Set(_, only) | Statement::Call { callee: Callee::Pointer(only), .. } => [Some(only), None],
        Statement::Store { address: first, value: second, .. }
        | Statement::Copy { to: first, from: second, .. } => [Some(first), Some(second)],
        Statement::Call { .. } => [None, None],
    };
    operands.into_iter().flatten()
}

fn exit_operands(exit: &Exit) -> impl Iterator<Item = (ExpressionId, Type)> + use<> {
    let (operands, wanted) = match *exit {
        Exit::Return(value) => ([Some(value), None], Type::Integer),
        Exit::Branch { condition, .. } => {
            ([Some(condition.left), Some(condition.right)], Type::compared_by(condition.comparison))
        }
        Exit::Goto(_) | Exit::Switch { .. } => ([None, None], Type::Integer),
    };
    operands.into_iter().flatten().map(move |operand| (operand, wanted))
}
