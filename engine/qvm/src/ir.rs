//! A function as a graph of blocks, whose statements hold expression trees.
//!
//! Every value is 32 bits, and an operator decides whether it reads them as a float. Expressions
//! change nothing, though a division may fault.

use std::ops::{Index, IndexMut};

// Game, cgame and ui give `memset`, `memcpy` and `sqrt` the same syscall numbers.
pub const FILL: i32 = 100;
pub const MOVE: i32 = 101;
pub const SQUARE_ROOT: i32 = 106;

/// Where in its frame a caller stores the first argument.
pub const FIRST_ARGUMENT: i32 = 8;

/// The parameters of the first function: a command and its twelve arguments.
pub const MAIN_ARGUMENTS: u32 = 13;

/// One function. Control starts at [`Body::ENTRY`], to which nothing branches.
pub struct Body {
    /// Bytes of stack that it reserves.
    pub frame: i32,
    /// How many [`Variable`]s it may use.
    pub variables: u32,
    pub blocks: Vec<Block>,
    pub expressions: Vec<Expression>,
}

/// An index into [`Body::blocks`].
pub type BlockId = usize;

pub struct Block {
    pub statements: Vec<Statement>,
    pub exit: Exit,
}

/// A value kept outside the QVM's memory, where no pointer reaches it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Variable(pub u32);

#[derive(Clone, Copy)]
pub enum Statement {
    Set(Variable, ExpressionId),
    Store {
        width: Width,
        address: ExpressionId,
        value: ExpressionId,
    },
    Copy {
        to: ExpressionId,
        from: ExpressionId,
        length: u32,
    },
    /// The arguments have been stored in the frame.
    Call {
        callee: Callee,
        result: Variable,
    },
}

#[derive(Clone, Copy)]
pub enum Callee {
    /// An index into the program's functions.
    Function(usize),
    Syscall(i32),
    /// The syscall [`FILL`] or [`MOVE`] with a small constant length, which needs the host only to refuse it.
    Bulk {
        syscall: i32,
        length: u32,
    },
    /// An instruction number, or the complement of a syscall's number.
    Pointer(ExpressionId),
}

/// How control leaves a block.
pub enum Exit {
    Return(ExpressionId),
    Goto(BlockId),
    Branch {
        condition: Condition,
        taken: BlockId,
        otherwise: BlockId,
    },
    /// Goes to the case whose key the variable holds, or faults. The keys ascend.
    Switch {
        on: Variable,
        cases: Vec<(u32, BlockId)>,
    },
}

#[derive(Clone, Copy)]
pub struct Condition {
    pub comparison: Comparison,
    pub left: ExpressionId,
    pub right: ExpressionId,
}

#[derive(Clone, Copy)]
pub struct ExpressionId(u32);

/// Trees are shallow enough to walk by recursion.
#[derive(Clone, Copy)]
pub enum Expression {
    Constant(i32),
    /// The address of this offset in the frame.
    Frame(i32),
    Variable(Variable),
    Load(Width, ExpressionId),
    Unary(Unary, ExpressionId),
    Binary(Binary, ExpressionId, ExpressionId),
}

/// Narrow loads fill the upper bits with zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    Byte,
    Short,
    Word,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    ExtendByte,
    ExtendShort,
    Negate,
    Complement,
    NegateFloat,
    SquareRoot,
    ToFloat,
    /// Truncates. NaN and anything out of range give `i32::MIN`, as on x86.
    ToInteger,
}

/// Integers wrap, and shift counts are taken modulo 32.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    DivideUnsigned,
    Remainder,
    RemainderUnsigned,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    AddFloat,
    SubtractFloat,
    MultiplyFloat,
    DivideFloat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Signed(Relation),
    Unsigned(Relation),
    /// A NaN counts as both equal and less, as in ioquake3's x86 compiler.
    Float(Relation),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// How WebAssembly holds a word. Loads and constants take the type that is wanted of them, which
/// keeps floats out of the integer registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Integer,
    Float,
}

impl Type {
    /// The type that costs no conversion.
    pub fn of(expression: Expression) -> Self {
        use Binary::{AddFloat, DivideFloat, MultiplyFloat, SubtractFloat};

        match expression {
            Expression::Unary(Unary::NegateFloat | Unary::SquareRoot | Unary::ToFloat, _)
            | Expression::Binary(AddFloat | SubtractFloat | MultiplyFloat | DivideFloat, ..) => Self::Float,
            _ => Self::Integer,
        }
    }

    /// The type of an operator's operand.
    pub fn read_by(operator: Unary) -> Self {
        match operator {
            Unary::NegateFloat | Unary::SquareRoot | Unary::ToInteger => Self::Float,
            _ => Self::Integer,
        }
    }

    /// The type of a comparison's operands.
    pub fn compared_by(comparison: Comparison) -> Self {
        if matches!(comparison, Comparison::Float(_)) { Self::Float } else { Self::Integer }
    }
}

impl Body {
    pub const ENTRY: BlockId = 0;

    pub fn add_expression(&mut self, expression: Expression) -> ExpressionId {
        self.expressions.push(expression);
        ExpressionId(self.expressions.len() as u32 - 1)
    }

    pub fn add_block(&mut self, statements: Vec<Statement>, exit: Exit) -> BlockId {
        self.blocks.push(Block { statements, exit });
        self.blocks.len() - 1
    }

    pub fn add_variable(&mut self) -> Variable {
        self.variables += 1;
        Variable(self.variables - 1)
    }
}

impl Index<ExpressionId> for Body {
    type Output = Expression;

    fn index(&self, id: ExpressionId) -> &Expression {
        &self.expressions[id.0 as usize]
    }
}

impl IndexMut<ExpressionId> for Body {
    fn index_mut(&mut self, id: ExpressionId) -> &mut Expression {
        &mut self.expressions[id.0 as usize]
    }
}

impl Exit {
    /// One of the blocks that it can lead to, counting from zero.
    pub fn successor(&self, index: usize) -> Option<BlockId> {
        match self {
            Self::Return(_) => None,
            Self::Goto(target) => (index == 0).then_some(*target),
            Self::Branch { taken, otherwise, .. } => [*taken, *otherwise].get(index).copied(),
            Self::Switch { cases, .. } => cases.get(index).map(|&(_, target)| target),
        }
    }

    pub fn successors(&self) -> impl Iterator<Item = BlockId> {
        (0..).map_while(|index| self.successor(index))
    }

    /// Replaces each block that it can lead to.
    pub fn redirect(&mut self, replace: impl Fn(BlockId) -> BlockId) {
        match self {
            Self::Return(_) => {}
            Self::Goto(target) => *target = replace(*target),
            Self::Branch { taken, otherwise, .. } => {
                (*taken, *otherwise) = (replace(*taken), replace(*otherwise));
            }
            Self::Switch { cases, .. } => cases.iter_mut().for_each(|(_, target)| *target = replace(*target)),
        }
    }
}
