//! The arithmetic of `#if`, `$evalint` and `$evalfloat`.

use std::cmp::Ordering;

use crate::token::notation;
use crate::{Kind, Token};

const MAX_DEPTH: u32 = 64;

/// C's, from the loosest to the tightest.
const OPERATORS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// What a whole expression is worked out in. Each number is converted first, so `$evalint(30 * 0.1)` is 0.
pub trait Number: Copy + PartialOrd + From<bool> {
    fn of(token: &Token) -> Self;
    /// A prefix: `-` or `~`.
    fn unary(self, operator: &str) -> Result<Self, String>;
    /// An operator that neither compares nor is logical. A divisor is not zero.
    fn binary(self, operator: &str, right: Self) -> Result<Self, String>;
    /// The token for its size, without its sign.
    fn magnitude(self) -> Result<Token, String>;

    fn is_true(self) -> bool {
        self != Self::from(false)
    }
}

impl Number for i64 {
    fn of(token: &Token) -> Self {
        token.long()
    }

    fn unary(self, operator: &str) -> Result<Self, String> {
        Ok(if operator == "-" { self.wrapping_neg() } else { !self })
    }

    fn binary(self, operator: &str, right: Self) -> Result<Self, String> {
        Ok(match operator {
            "+" => self.wrapping_add(right),
            "-" => self.wrapping_sub(right),
            "*" => self.wrapping_mul(right),
            "/" => self.wrapping_div(right),
            "%" => self.wrapping_rem(right),
            "<<" => self.wrapping_shl(right as u32),
            ">>" => self.wrapping_shr(right as u32),
            "&" => self & right,
            "|" => self | right,
            _ => self ^ right,
        })
    }

    fn magnitude(self) -> Result<Token, String> {
        let size = self.unsigned_abs();
        let subtype = notation::DECIMAL | notation::LONG | notation::INTEGER;
        Token::number(&size.to_string(), subtype, size as i64, size as f32)
    }
}

impl Number for f32 {
    fn of(token: &Token) -> Self {
        token.float()
    }

    fn unary(self, operator: &str) -> Result<Self, String> {
        if operator == "-" { Ok(-self) } else { Err(format!("{operator} needs a whole number")) }
    }

    fn binary(self, operator: &str, right: Self) -> Result<Self, String> {
        match operator {
            "+" => Ok(self + right),
            "-" => Ok(self - right),
            "*" => Ok(self * right),
            "/" => Ok(self / right),
            _ => Err(format!("{operator} needs whole numbers")),
        }
    }

    /// Only the text is rounded.
    fn magnitude(self) -> Result<Token, String> {
        let size = self.abs();
        let subtype = notation::DECIMAL | notation::LONG | notation::FLOAT;
        Token::number(&format!("{size:.2}"), subtype, size as i64, size)
    }
}

/// The value of `tokens`, in which macros have been expanded.
pub fn evaluate<N: Number>(tokens: &[Token]) -> Result<N, String> {
    let mut parser = Parser { rest: tokens, depth: 0 };
    let value = parser.choice(true)?;
    if parser.rest.is_empty() { Ok(value) } else { Err(parser.unexpected("an operator")) }
}

/// Where `counts` is false, a value is not used, so it may divide by zero.
struct Parser<'a> {
    rest: &'a [Token],
    depth: u32,
}

impl Parser<'_> {
    fn choice<N: Number>(&mut self, counts: bool) -> Result<N, String> {
        let condition: N = self.chain(0, counts)?;
        if self.accept(&["?"]).is_none() {
            return Ok(condition);
        }
        let yes = self.nested(|parser| parser.choice(counts && condition.is_true()))?;
        self.accept(&[":"]).ok_or_else(|| self.unexpected(":"))?;
        let no = self.nested(|parser| parser.choice(counts && !condition.is_true()))?;
        Ok(if condition.is_true() { yes } else { no })
    }

    /// Operands joined by the operators of one `level`.
    fn chain<N: Number>(&mut self, level: usize, counts: bool) -> Result<N, String> {
        let Some(operators) = OPERATORS.get(level) else { return self.operand(counts) };
        let mut left: N = self.chain(level + 1, counts)?;
        while let Some(operator) = self.accept(operators) {
            let is_settled = operator == if left.is_true() { "||" } else { "&&" };
            let right: N = self.chain(level + 1, counts && !is_settled)?;
            let order = left.partial_cmp(&right);
            left = match operator {
                "||" => N::from(left.is_true() || right.is_true()),
                "&&" => N::from(left.is_true() && right.is_true()),
                "==" => N::from(left == right),
                "!=" => N::from(left != right),
                "<" => N::from(order.is_some_and(Ordering::is_lt)),
                "<=" => N::from(order.is_some_and(Ordering::is_le)),
                ">" => N::from(order.is_some_and(Ordering::is_gt)),
                ">=" => N::from(order.is_some_and(Ordering::is_ge)),
                "/" | "%" if !right.is_true() && counts => return Err("division by zero".to_owned()),
                "/" | "%" if !right.is_true() => right,
                _ => left.binary(operator, right)?,
            };
        }
        Ok(left)
    }

    fn operand<N: Number>(&mut self, counts: bool) -> Result<N, String> {
        if let Some(operator) = self.accept(&["+", "-", "!", "~"]) {
            let value: N = self.nested(|parser| parser.operand(counts))?;
            return match operator {
                "+" => Ok(value),
                "!" => Ok(N::from(!value.is_true())),
                _ => value.unary(operator),
            };
        }
        if self.accept(&["("]).is_some() {
            let value = self.nested(|parser| parser.choice(counts))?;
            return self.accept(&[")"]).map(|_| value).ok_or_else(|| self.unexpected(")"));
        }
        match self.rest {
            [number, rest @ ..] if number.kind == Kind::Number => {
                self.rest = rest;
                Ok(N::of(number))
            }
            [name, ..] if name.kind == Kind::Name => Err(format!("{name} is not defined")),
            _ => Err(self.unexpected("a number")),
        }
    }

    fn nested<N>(&mut self, parse: impl FnOnce(&mut Self) -> Result<N, String>) -> Result<N, String> {
        if self.depth == MAX_DEPTH {
            return Err(format!("an expression is nested over {MAX_DEPTH} deep"));
        }
        self.depth += 1;
        let value = parse(self);
        self.depth -= 1;
        value
    }

    fn accept(&mut self, marks: &[&'static str]) -> Option<&'static str> {
        let (next, rest) = self.rest.split_first()?;
        let mark = marks.iter().find(|mark| next.is(mark))?;
        self.rest = rest;
        Some(mark)
    }

    fn unexpected(&self, wanted: &str) -> String {
        match self.rest.first() {
            Some(found) => format!("expected {wanted}, found {found}"),
            None => format!("expected {wanted}, found the end of the expression"),
        }
    }
}
