//! Turns a function's stack code into blocks of statements and expression trees.
//!
//! An operand stays an unevaluated tree until an instruction consumes it. If anything with an effect
//! comes first, the operand is evaluated into the variable that belongs to its place on the stack.

use std::mem;

use crate::decode::Op;
use crate::ir::{
    Binary, BlockId, Body, Callee, Condition, Exit, Expression, ExpressionId, FILL, FIRST_ARGUMENT, MOVE,
    SQUARE_ROOT, Statement, Unary, Variable, Width,
};
use crate::validate::{Function, Program};

/// A tree this tall is evaluated at once, so that later passes can recurse.
const MAX_TREE_HEIGHT: u8 = 24;

/// A longer fill or copy is left to the host, which checks the time.
const MAX_BULK_BYTES: i32 = 4096;

/// The operand of a computed jump is alone on the stack, so it has the first variable.
const JUMP_TARGET: Variable = Variable(0);

/// `jump_targets` says, for each instruction of the program, whether a computed jump might reach it.
pub fn lift(program: &Program, function: &Function, jump_targets: &[bool]) -> Body {
    let ops = program.ops(function);
    let computed: Vec<usize> = if ops.contains(&Op::JumpComputed) {
        function.span.clone().filter(|&number| jump_targets[number] && program.can_land_on(number)).collect()
    } else {
        Vec::new()
    };
    let mut lifter = Lifter {
        program,
        starts: block_starts(function, ops, &computed),
        body: Body {
            frame: function.frame,
            variables: 1,
            blocks: Vec::new(),
            expressions: Vec::with_capacity(ops.len()),
        },
        statements: Vec::new(),
        stack: Vec::new(),
        settled: 0,
    };
    for (number, &op) in function.span.clone().zip(ops) {
        let next = lifter.body.blocks.len() + 1;
        let falls_into_next = lifter.starts.get(next) == Some(&(number + 1));
        if let Some(exit) = lifter.step(op, next).or(falls_into_next.then_some(Exit::Goto(next))) {
            lifter.body.add_block(mem::take(&mut lifter.statements), exit);
        }
    }
    // All computed jumps share this last block, so the graph grows with jumps plus targets rather
    // than with their product.
    let cases = computed.iter().map(|&number| (number as u32, lifter.block_at(number))).collect();
    lifter.body.add_block(Vec::new(), Exit::Switch { on: JUMP_TARGET, cases });
    lifter.body
}

/// The instructions that start a block, in order.
fn block_starts(function: &Function, ops: &[Op], computed: &[usize]) -> Vec<usize> {
    let mut starts = [&[function.span.start], computed].concat();
    for (number, op) in function.span.clone().zip(ops).filter(|(_, op)| op.ends_block()) {
        starts.extend(op.target().map(|target| target as usize));
        starts.extend(Some(number + 1).filter(|next| function.span.contains(next)));
    }
    starts.sort_unstable();
    starts.dedup();
    starts
}

struct Lifter<'a> {
    program: &'a Program,
    starts: Vec<usize>,
    body: Body,
    /// Those of the block being built.
    statements: Vec<Statement>,
    stack: Vec<Operand>,
    /// This many operands at the bottom of the stack are known to need no evaluation.
    settled: usize,
}

#[derive(Clone, Copy)]
struct Operand {
    tree: ExpressionId,
    /// Zero for a leaf.
    height: u8,
}

impl Lifter<'_> {
    /// Lifts one instruction, and gives the block's exit if it is one.
    fn step(&mut self, op: Op, next: BlockId) -> Option<Exit> {
        match op {
            Op::Nothing | Op::Enter(_) => {}
            Op::Push => self.push(Expression::Constant(0), 0),
            Op::Constant(value) => self.push(Expression::Constant(value), 0),
            Op::Local(offset) => self.push(Expression::Frame(offset), 0),
            Op::Pop => {
                // Even an unused division faults.
                self.settle();
                self.pop();
            }
            Op::Load(width) => self.apply(|address| Expression::Load(width, address)),
            Op::Unary(operator) => self.apply(|operand| Expression::Unary(operator, operand)),
            Op::Binary(operator) => self.binary(operator),
            Op::Store(width) => {
                let (address, value) = self.pop_pair();
                self.perform(Statement::Store { width, address, value });
            }
            Op::Argument(offset) => {
                let value = self.pop().tree;
                let address = self.body.add_expression(Expression::Frame(offset.into()));
                self.perform(Statement::Store { width: Width::Word, address, value });
            }
            Op::Copy(length) => {
                let (to, from) = self.pop_pair();
                self.perform(Statement::Copy { to, from, length: length.cast_unsigned() });
            }
            Op::Call(target) => self.call_fixed(target),
            Op::CallPointer => {
                let pointer = self.pop().tree;
                self.call(Callee::Pointer(pointer));
            }
            Op::Leave(_) => return Some(Exit::Return(self.pop().tree)),
            Op::Jump(target) => {
                self.pop();
                return Some(Exit::Goto(self.block_at(target as usize)));
            }
            Op::JumpComputed => {
                let target = self.pop().tree;
                self.perform(Statement::Set(JUMP_TARGET, target));
                return Some(Exit::Goto(self.starts.len()));
            }
            Op::Branch(comparison, target) => {
                let (left, right) = self.pop_pair();
                let condition = Condition { comparison, left, right };
                return Some(Exit::Branch {
                    condition,
                    taken: self.block_at(target as usize),
                    otherwise: next,
                });
            }
        }
        None
    }

    fn block_at(&self, number: usize) -> BlockId {
        self.starts.partition_point(|&start| start < number)
    }

    fn apply(&mut self, operator: impl FnOnce(ExpressionId) -> Expression) {
        let operand = self.pop();
        self.push(operator(operand.tree), operand.height + 1);
    }

    fn binary(&mut self, operator: Binary) {
        let (right, left) = (self.pop(), self.pop());
        // An address that is known here needs no mask when it is used.
        match (operator, self.body[left.tree], self.body[right.tree]) {
            (Binary::Add, Expression::Constant(base), Expression::Constant(offset)) => {
                self.push(Expression::Constant(base.wrapping_add(offset)), 0);
            }
            (Binary::Add, Expression::Frame(base), Expression::Constant(offset)) => {
                self.push(Expression::Frame(base.wrapping_add(offset)), 0);
            }
            _ => self
                .push(Expression::Binary(operator, left.tree, right.tree), left.height.max(right.height) + 1),
        }
    }

    /// A negative `target` is the complement of a syscall's number.
    fn call_fixed(&mut self, target: i32) {
        self.pop();
        match self.program.function_at(target.cast_unsigned() as usize) {
            Some(index) => self.call(Callee::Function(index)),
            None if !target == SQUARE_ROOT => {
                self.push(Expression::Frame(FIRST_ARGUMENT), 0);
                self.apply(|address| Expression::Load(Width::Word, address));
                self.apply(|square| Expression::Unary(Unary::SquareRoot, square));
            }
            None => match (!target, self.constant_argument(2)) {
                (syscall @ (FILL | MOVE), Some(length @ 0..=MAX_BULK_BYTES)) => {
                    self.call(Callee::Bulk { syscall, length: length.cast_unsigned() });
                }
                (syscall, _) => self.call(Callee::Syscall(syscall)),
            },
        }
    }

    /// The constant that the latest statement has made argument number `index`, if it has done that.
    fn constant_argument(&self, index: i32) -> Option<i32> {
        let Statement::Store { width: Width::Word, address, value } = *self.statements.last()? else {
            return None;
        };
        match (self.body[address], self.body[value]) {
            (Expression::Frame(offset), Expression::Constant(value))
                if offset == FIRST_ARGUMENT + 4 * index =>
            {
                Some(value)
            }
            _ => None,
        }
    }

    fn call(&mut self, callee: Callee) {
        let result = self.variable(self.stack.len());
        self.perform(Statement::Call { callee, result });
        self.push(Expression::Variable(result), 0);
    }

    /// Adds a statement, after evaluating the operands that it might otherwise change.
    fn perform(&mut self, statement: Statement) {
        self.settle();
        self.statements.push(statement);
    }

    /// Evaluates every waiting tree.
    ///
    /// A tree reads only the variables of its own place and those above, so working upwards
    /// overwrites none that is still wanted.
    fn settle(&mut self) {
        for place in self.settled..self.stack.len() {
            if self.stack[place].height > 0 {
                let variable = self.variable(place);
                self.statements.push(Statement::Set(variable, self.stack[place].tree));
                let tree = self.body.add_expression(Expression::Variable(variable));
                self.stack[place] = Operand { tree, height: 0 };
            }
        }
        self.settled = self.stack.len();
    }

    fn variable(&mut self, place: usize) -> Variable {
        self.body.variables = self.body.variables.max(place as u32 + 1);
        Variable(place as u32)
    }

    fn push(&mut self, expression: Expression, height: u8) {
        self.stack.push(Operand { tree: self.body.add_expression(expression), height });
        if height == MAX_TREE_HEIGHT {
            self.settle();
        }
    }

    fn pop(&mut self) -> Operand {
        let operand = self.stack.pop().expect("validation rules out underflow");
        self.settled = self.settled.min(self.stack.len());
        operand
    }

    /// The top two operands, in the order that they were pushed.
    fn pop_pair(&mut self) -> (ExpressionId, ExpressionId) {
        let (second, first) = (self.pop(), self.pop());
        (first.tree, second.tree)
    }
}
