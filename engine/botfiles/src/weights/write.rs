//! Writes weights as a file that loads again, here or in Quake III.

use std::fmt::{Display, Formatter, Result, Write};

use super::{Balance, Case, Rule, Weights};

impl Display for Weights {
    fn fmt(&self, out: &mut Formatter) -> Result {
        for (name, rule) in &self.named {
            out.write_str("weight ")?;
            write_quoted(out, name)?;
            out.write_char(' ')?;
            write_rule(out, rule, 0)?;
            out.write_char('\n')?;
        }
        Ok(())
    }
}

fn write_quoted(out: &mut Formatter, name: &str) -> Result {
    out.write_char('"')?;
    for character in name.chars() {
        match character {
            '"' | '\\' => write!(out, "\\{character}")?,
            // An escape takes all the digits after it, so the string is closed and continued.
            '\0'..' ' => write!(out, "\\x{:02x}\" \"", u32::from(character))?,
            _ => out.write_char(character)?,
        }
    }
    out.write_char('"')
}

fn write_rule(out: &mut Formatter, rule: &Rule, indent: usize) -> Result {
    let switch = match rule {
        Rule::Fixed(weight) => return writeln!(out, "return {weight:.3};"),
        Rule::Balance(Balance { usual, least, most }) => {
            return writeln!(out, "return balance({usual:.3}, {least:.3}, {most:.3});");
        }
        Rule::Switch(switch) => switch,
    };
    writeln!(out, "switch ({}) {{", switch.slot)?;
    let default = switch.cases.iter().rposition(|case| case.below == Case::DEFAULT);
    let inner = indent + 4;
    for (index, case) in switch.cases.iter().enumerate() {
        if default == Some(index) {
            write!(out, "{:inner$}default: ", "")?;
        } else {
            write!(out, "{:inner$}case {}: ", "", case.below)?;
        }
        write_rule(out, &case.rule, inner)?;
    }
    writeln!(out, "{:indent$}}}", "")
}
