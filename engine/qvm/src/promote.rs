//! Keeps a function's integers and pointers in variables, where no address of them is ever taken.
//!
//! Each store still reaches the frame, since mods read what earlier calls have left there. Only loads are spared.
//! Nothing says where an array ends, so one address that is taken rules out all locals, or all parameters.

use std::collections::BTreeMap;
use std::mem;

use crate::emit::{MAIN_ARGUMENTS, Type};
use crate::ir::{Body, Callee, Comparison, Exit, Expression, ExpressionId, Statement, Variable, Width};
use crate::lift::FIRST_ARGUMENT;

/// More would only be put back on the machine's stack.
const MAX_SLOTS: usize = 16;

/// A bit for each slot that is promoted.
type Slots = u32;

/// How a function uses its frame.
#[derive(Default)]
struct Survey {
    /// For each word by its offset, how often it is loaded; nothing if it is ever part of anything but an integer.
    loads: BTreeMap<i32, Option<u32>>,
    /// The offsets whose addresses are taken.
    taken: Vec<i32>,
}

/// The words from `first_local` on are not arguments of its calls.
pub fn promote(body: &mut Body, first_local: i32) {
    let offsets = Survey::of(body).best(body.frame, first_local);
    let slots: Vec<_> = offsets.into_iter().map(|offset| (offset, body.add_variable())).collect();
    let parameters = slots.iter().filter(|(offset, _)| *offset >= body.frame).copied().collect::<Vec<_>>();
    let at_entry = parameters.iter().fold(0, |set, (offset, _)| set | bit(&slots, *offset));

    for (block, mut known) in known_on_entry(body, &slots, at_entry).into_iter().enumerate() {
        let mut statements = Vec::new();
        for statement in mem::take(&mut body.blocks[block].statements) {
            operands(statement).for_each(|(operand, _)| replace_loads(body, operand, &slots, known));
            match (statement, stored_slot(body, statement, &slots)) {
                (Statement::Store { width, address, value }, Some((offset, variable))) => {
                    known |= bit(&slots, offset);
                    let held = body.add_expression(Expression::Variable(variable));
                    statements.extend([
                        Statement::Set(variable, value),
                        Statement::Store { width, address, value: held },
                    ]);
                }
                _ => statements.push(statement),
            }
        }
        body.blocks[block].statements = statements;
        exit_operands(&body.blocks[block].exit)
            .for_each(|(operand, _)| replace_loads(body, operand, &slots, known));
    }
    for (offset, variable) in parameters {
        let address = body.add_expression(Expression::Frame(offset));
        let value = body.add_expression(Expression::Load(Width::Word, address));
        body.blocks[Body::ENTRY].statements.insert(0, Statement::Set(variable, value));
    }
}

impl Survey {
    fn of(body: &Body) -> Self {
        let mut survey = Self::default();
        for block in &body.blocks {
            for &statement in &block.statements {
                if let Statement::Store { width, address, value } = statement
                    && let Expression::Frame(offset) = body[address]
                {
                    survey.access(offset, width, Type::of(body[value]), 0);
                    survey.walk(body, value, Type::Integer);
                } else {
                    operands(statement).for_each(|(operand, wanted)| survey.walk(body, operand, wanted));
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
                Expression::Frame(offset) => self.access(offset, width, wanted, 1),
                _ => self.walk(body, address, Type::Integer),
            },
            Expression::Unary(operator, operand) => self.walk(body, operand, Type::read_by(operator)),
            Expression::Binary(_, left, right) => {
                [left, right].into_iter().for_each(|operand| self.walk(body, operand, Type::of(body[id])));
            }
        }
    }

    fn access(&mut self, offset: i32, width: Width, held: Type, loads: u32) {
        if (width, held, offset % 4) == (Width::Word, Type::Integer, 0) {
            self.loads.entry(offset).or_insert(Some(0)).iter_mut().for_each(|count| *count += loads);
        } else {
            self.loads.extend([offset, offset.wrapping_add(3)].map(|byte| (byte & !3, None)));
        }
    }

    fn best(&self, frame: i32, first_local: i32) -> Vec<i32> {
        let parameters = frame + FIRST_ARGUMENT;
        let regions =
            [(first_local..frame - 3, true), (parameters..parameters + 4 * MAIN_ARGUMENTS as i32, false)];
        // An address just past the last local can be the end of an array.
        let is_private = |is_local: bool| {
            self.taken.iter().all(|&offset| if is_local { offset >= parameters } else { offset < frame })
        };
        let private =
            regions.into_iter().filter(|(region, is_local)| !region.is_empty() && is_private(*is_local));
        let words = private.flat_map(|(region, _)| self.loads.range(region));
        let mut loaded: Vec<_> =
            words.filter_map(|(&offset, &loads)| Some((loads.filter(|&it| it > 0)?, offset))).collect();
        loaded.sort_unstable();
        loaded.into_iter().rev().take(MAX_SLOTS).map(|(_, offset)| offset).collect()
    }
}

/// For each block, the slots that have been given a value on every way to it.
fn known_on_entry(body: &Body, slots: &[(i32, Variable)], at_entry: Slots) -> Vec<Slots> {
    // The bits beyond the slots are set only for a block that has not been reached.
    let mut known = vec![Slots::MAX; body.blocks.len()];
    known[Body::ENTRY] = at_entry;
    let mut pending = vec![Body::ENTRY];
    while let Some(id) = pending.pop() {
        let stored =
            body.blocks[id].statements.iter().filter_map(|&statement| stored_slot(body, statement, slots));
        let after = stored.fold(known[id], |set, (offset, _)| set | bit(slots, offset));
        for next in body.blocks[id].exit.successors() {
            if known[next] & after != known[next] {
                known[next] &= after;
                pending.push(next);
            }
        }
    }
    known
}

fn replace_loads(body: &mut Body, id: ExpressionId, slots: &[(i32, Variable)], known: Slots) {
    match body[id] {
        Expression::Load(_, address) => match slot_at(body, address, slots) {
            Some((offset, variable)) if known & bit(slots, offset) != 0 => {
                body[id] = Expression::Variable(variable)
            }
            _ => replace_loads(body, address, slots, known),
        },
        Expression::Unary(_, operand) => replace_loads(body, operand, slots, known),
        Expression::Binary(_, left, right) => {
            [left, right].into_iter().for_each(|operand| replace_loads(body, operand, slots, known));
        }
        Expression::Constant(_) | Expression::Frame(_) | Expression::Variable(_) => {}
    }
}

fn stored_slot(body: &Body, statement: Statement, slots: &[(i32, Variable)]) -> Option<(i32, Variable)> {
    let Statement::Store { address, .. } = statement else { return None };
    slot_at(body, address, slots)
}

fn slot_at(body: &Body, address: ExpressionId, slots: &[(i32, Variable)]) -> Option<(i32, Variable)> {
    let Expression::Frame(offset) = body[address] else { return None };
    slots.iter().find(|slot| slot.0 == offset).copied()
}

fn bit(slots: &[(i32, Variable)], offset: i32) -> Slots {
    slots.iter().position(|slot| slot.0 == offset).map_or(0, |place| 1 << place)
}

fn operands(statement: Statement) -> impl Iterator<Item = (ExpressionId, Type)> + use<> {
    let operands = match statement {
        Statement::Set(_, only) | Statement::Call { callee: Callee::Pointer(only), .. } => [Some(only), None],
        Statement::Store { address: first, value: second, .. }
        | Statement::Copy { to: first, from: second, .. } => [Some(first), Some(second)],
        Statement::Call { .. } => [None, None],
    };
    operands.into_iter().flatten().map(|operand| (operand, Type::Integer))
}

fn exit_operands(exit: &Exit) -> impl Iterator<Item = (ExpressionId, Type)> + use<> {
    let (operands, wanted) = match *exit {
        Exit::Return(value) => ([Some(value), None], Type::Integer),
        Exit::Branch { condition, .. } => {
            let is_float = matches!(condition.comparison, Comparison::Float(_));
            (
                [Some(condition.left), Some(condition.right)],
                if is_float { Type::Float } else { Type::Integer },
            )
        }
        Exit::Goto(_) | Exit::Switch { .. } => ([None, None], Type::Integer),
    };
    operands.into_iter().flatten().map(move |operand| (operand, wanted))
}
