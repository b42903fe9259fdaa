//! Builds QVM files from text such as `main: ENTER 8 CONST 1 LEAVE 8`.

use std::collections::HashMap;

/// In the order of their opcodes.
const MNEMONICS: &str = "UNDEF IGNORE BREAK ENTER LEAVE CALL PUSH POP CONST LOCAL JUMP \
    EQ NE LTI LEI GTI GEI LTU LEU GTU GEU EQF NEF LTF LEF GTF GEF \
    LOAD1 LOAD2 LOAD4 STORE1 STORE2 STORE4 ARG BLOCK_COPY SEX8 SEX16 \
    NEGI ADD SUB DIVI DIVU MODI MODU MULI MULU BAND BOR BXOR BCOM LSH RSHI RSHU \
    NEGF ADDF SUBF DIVF MULF CVIF CVFI";

/// The size of the image unless a test changes `zeroed`.
pub const IMAGE: i32 = 128 << 10;

/// The parts of a QVM.
#[derive(Clone, Debug)]
pub struct Assembly {
    /// Mnemonics, with an operand or zero.
    pub code: Vec<(&'static str, i32)>,
    pub data: Vec<i32>,
    pub literals: Vec<u8>,
    pub zeroed: i32,
    /// Makes it version 2.
    pub jump_targets: Option<Vec<i32>>,
}

/// `name:` labels an instruction. Operands are labels or numbers; words of data follow `DATA`.
pub fn assemble(source: &str) -> Assembly {
    let opcodes = opcodes();
    let (text, data) = source.split_once("DATA").unwrap_or((source, ""));
    let mut labels = HashMap::new();
    let mut code = Vec::new();
    for token in text.split_whitespace() {
        if let Some(label) = token.strip_suffix(':') {
            labels.insert(label, code.len() as i32);
        } else if let Some((&mnemonic, _)) = opcodes.get_key_value(token) {
            code.push((mnemonic, "0"));
        } else {
            code.last_mut().unwrap().1 = token;
        }
    }
    let value = |token: &str| labels.get(token).copied().unwrap_or_else(|| number(token));
    Assembly {
        code: code.into_iter().map(|(mnemonic, operand)| (mnemonic, value(operand))).collect(),
        data: data.split_whitespace().map(value).collect(),
        literals: Vec::new(),
        zeroed: 80 << 10,
        jump_targets: None,
    }
}

impl Assembly {
    pub fn bytes(&self) -> Vec<u8> {
        let opcodes = opcodes();
        let mut code = Vec::new();
        for &(mnemonic, operand) in &self.code {
            let opcode = opcodes[mnemonic];
            let operand_bytes = match opcode {
                3 | 4 | 8 | 9 | 11..=26 | 34 => 4,
                33 => 1,
                _ => 0,
            };
            code.push(opcode);
            code.extend(&operand.to_le_bytes()[..operand_bytes]);
        }
        let (magic, header_length) =
            if self.jump_targets.is_some() { (0x1272_1445, 36) } else { (0x1272_1444, 32) };
        let (data, targets) = (words(&self.data), words(self.jump_targets.as_deref().unwrap_or_default()));
        let [count, code_length, data_length, literal_length, target_length] =
            [self.code.len(), code.len(), data.len(), self.literals.len(), targets.len()].map(|n| n as i32);
        let header = words(&[
            magic,
            count,
            header_length,
            code_length,
            header_length + code_length,
            data_length,
            literal_length,
            self.zeroed,
            target_length,
        ]);
        [&header[..header_length as usize], &code, &data, &self.literals, &targets].concat()
    }
}

pub fn words(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn opcodes() -> HashMap<&'static str, u8> {
    MNEMONICS.split_whitespace().zip(0..).collect()
}

fn number(token: &str) -> i32 {
    let parsed = match token.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).map(u32::cast_signed),
        None => token.parse(),
    };
    parsed.unwrap_or_else(|_| panic!("`{token}` is no mnemonic, label or number"))
}
