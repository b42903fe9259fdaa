//! The keywords of a shader and the values that follow them on the same line.

use glam::Vec3;

use super::{Wave, WaveShape};
use crate::tokens::{Tokens, leading_number};

const MAX_REMARKS: usize = 4;

pub struct Words<'a> {
    tokens: Tokens<'a>,
    /// The line and the cause of each mistake that has been passed over.
    pub remarks: Vec<(usize, String)>,
}

impl<'a> Words<'a> {
    pub fn new(tokens: Tokens<'a>) -> Self {
        Self { tokens, remarks: Vec::new() }
    }

    pub fn line(&self) -> usize {
        self.tokens.line()
    }

    pub fn remark(&mut self, cause: String) {
        if self.remarks.len() < MAX_REMARKS {
            self.remarks.push((self.line(), cause));
        }
    }

    /// Reads what follows `keyword`. If that makes no sense, the rest of the line is passed over.
    pub fn arguments<T>(&mut self, keyword: &str, read: fn(&mut Self) -> Option<T>) -> Option<T> {
        let value = read(self);
        if value.is_none() {
            self.remark(format!("a value after {keyword} is missing or unknown"));
            self.skip_values();
        }
        value
    }

    /// The next keyword or `{`, in lower case; `None` at the end of the block.
    pub fn keyword(&mut self) -> Option<String> {
        let token = self.tokens.next().filter(|token| !token.is_brace("}"))?;
        // A brace in quotes has no partner, so a stage opened by it would run on into the next shader.
        Some(if token.quoted && token.text == "{" {
            "'{'".to_owned()
        } else {
            token.text.to_ascii_lowercase()
        })
    }

    /// The next word on this line. A brace is never a value, so a block may close on a keyword's line.
    pub fn value(&mut self) -> Option<&'a str> {
        let mut ahead = self.tokens.clone();
        let token = ahead.next_on_line().filter(|token| !token.is_brace("{") && !token.is_brace("}"))?;
        self.tokens = ahead;
        Some(token.text)
    }

    /// A value in lower case; empty if there is none.
    pub fn choice(&mut self) -> String {
        self.value().unwrap_or_default().to_ascii_lowercase()
    }

    pub fn skip_values(&mut self) {
        while self.value().is_some() {}
    }

    pub fn number(&mut self) -> Option<f32> {
        self.value().map(leading_number)
    }

    pub fn numbers<const N: usize>(&mut self) -> Option<[f32; N]> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = self.number()?;
        }
        Some(numbers)
    }

    /// `( x y z )`.
    pub fn vector(&mut self) -> Option<Vec3> {
        self.value().filter(|&word| word == "(")?;
        let vector = self.numbers()?.into();
        self.value();
        Some(vector)
    }

    /// A shape and four numbers. Those that are missing are zero.
    pub fn wave(&mut self) -> Wave {
        let shape = match self.choice().as_str() {
            "square" => WaveShape::Square,
            "triangle" => WaveShape::Triangle,
            "sawtooth" => WaveShape::Sawtooth,
            "inversesawtooth" => WaveShape::InverseSawtooth,
            "noise" => WaveShape::Noise,
            "sin" => WaveShape::Sine,
            other => {
                self.remark(format!("unknown wave \"{other}\""));
                WaveShape::Sine
            }
        };
        let [base, amplitude, phase, frequency] = [(); 4].map(|()| self.number().unwrap_or(0.0));
        Wave { shape, base, amplitude, phase, frequency }
    }
}
