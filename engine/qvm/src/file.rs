//! A QVM's header and segments, and the memory that they ask for.

use crate::{QvmError, limits};

const MAGIC_V1: u32 = 0x1272_1444;
const MAGIC_V2: u32 = 0x1272_1445;

/// The assembler counts this much stack into the end of the zeroed data.
const NOMINAL_STACK: u32 = 64 << 10;

/// Two frames of the stock game fill the nominal stack, so mods live on what rounding up adds.
const EXTRA_STACK: u64 = 32 << 10;

/// A QVM whose header is sound. Its code is unchecked.
pub struct QvmFile<'a> {
    pub version: u32,
    pub instruction_count: usize,
    pub code: &'a [u8],
    /// Data and literals: what memory starts with.
    pub initialised: &'a [u8],
    pub layout: Layout,
    /// Words that include every target of a computed jump: the list in version 2, or else all the data.
    jump_words: &'a [u8],
}

/// Where things lie in a QVM's memory.
#[derive(Clone, Copy)]
pub struct Layout {
    /// A power of two. Addresses wrap here, and the stack grows down from here.
    pub size: u32,
    /// The lowest address that the stack may use.
    pub stack_floor: u32,
}

/// The version that the magic number stands for.
pub fn version(bytes: &[u8]) -> Option<u32> {
    match u32::from_le_bytes(*bytes.first_chunk()?) {
        MAGIC_V1 => Some(1),
        MAGIC_V2 => Some(2),
        _ => None,
    }
}

impl<'a> QvmFile<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, QvmError> {
        let version = version(bytes).ok_or(QvmError::NotQvm)?;
        let mut header = words(bytes).skip(1);
        let mut field = |field| {
            let value = header.next().ok_or(QvmError::TruncatedHeader)?;
            u64::try_from(value).map_err(|_| QvmError::Negative { field, value })
        };
        let instruction_count = field("instruction count")? as usize;
        let (code_offset, code_length) = (field("code offset")?, field("code length")?);
        let (data_offset, data_length) = (field("data offset")?, field("data length")?);
        let initialised_length = data_length + field("literal length")?;
        let zeroed_length = field("zeroed data length")?;
        let (jumps_offset, jumps_length) = match version {
            1 => (data_offset, data_length),
            _ => (data_offset + initialised_length, field("jump target length")?),
        };
        if !(1..=limits::INSTRUCTIONS).contains(&instruction_count) {
            return Err(QvmError::InstructionCount(instruction_count));
        }
        Ok(Self {
            version,
            instruction_count,
            code: segment(bytes, "code", code_offset, code_length)?,
            initialised: segment(bytes, "data", data_offset, initialised_length)?,
            jump_words: segment(bytes, "jump target", jumps_offset, jumps_length)?,
            layout: Layout::new(initialised_length, zeroed_length)?,
        })
    }

    /// For each instruction, whether a computed jump might be meant to reach it.
    ///
    /// Many are numbers that only look like targets, even in version 2.
    pub fn jump_targets(&self) -> Vec<bool> {
        let mut targets = vec![false; self.instruction_count];
        for word in words(self.jump_words) {
            if let Some(target) = targets.get_mut(word.cast_unsigned() as usize) {
                *target = true;
            }
        }
        targets
    }
}

impl Layout {
    fn new(initialised: u64, zeroed: u64) -> Result<Self, QvmError> {
        let size = (initialised + zeroed + EXTRA_STACK).next_power_of_two();
        if size > limits::IMAGE_BYTES.into() {
            return Err(QvmError::ImageTooLarge(size));
        }
        let stack_floor = initialised as u32 + (zeroed as u32).saturating_sub(NOMINAL_STACK);
        Ok(Self { size: size as u32, stack_floor })
    }

    /// The bits of an address that count.
    pub fn mask(self) -> u32 {
        self.size - 1
    }
}

fn words(bytes: &[u8]) -> impl Iterator<Item = i32> {
    bytes.as_chunks().0.iter().map(|&word| i32::from_le_bytes(word))
}

fn segment<'a>(bytes: &'a [u8], name: &'static str, start: u64, length: u64) -> Result<&'a [u8], QvmError> {
    let end = start + length;
    if end > bytes.len() as u64 {
        return Err(QvmError::TruncatedSegment { segment: name, end, length: bytes.len() });
    }
    Ok(&bytes[start as usize..end as usize])
}
