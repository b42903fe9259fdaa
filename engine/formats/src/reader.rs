//! Bounds-checked reading of little-endian records, with errors that name file, record and field.

use std::fmt::Display;
use std::ops::Range;

use glam::{Vec2, Vec3};

use crate::{FormatError, text};

/// A whole file, from which records and tables of records are cut.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    file: &'a str,
    bytes: &'a [u8],
}

impl<'a> Reader<'a> {
    pub fn new(file: &'a str, bytes: &'a [u8]) -> Self {
        Self { file, bytes }
    }

    /// The single record of `size` bytes at `offset`.
    pub fn record(&self, name: &'a str, offset: usize, size: usize) -> Result<Record<'a>, FormatError> {
        Ok(Record { file: self.file, table: name, index: None, rest: self.bytes(name, offset, size)? })
    }

    /// `count` records of `size` bytes each, starting at `offset`.
    pub fn table(
        &self,
        name: &'a str,
        offset: usize,
        count: usize,
        size: usize,
    ) -> Result<Table<'a>, FormatError> {
        let bytes = self.bytes(name, offset, count.saturating_mul(size))?;
        Ok(Table { file: self.file, name, bytes, count, size })
    }

    /// `length` raw bytes at `offset`. The offset of nothing is not checked: tools leave junk there.
    pub fn bytes(&self, name: &str, offset: usize, length: usize) -> Result<&'a [u8], FormatError> {
        if length == 0 {
            return Ok(&[]);
        }
        self.bytes.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            let size = self.bytes.len();
            self.error(format!(
                "{name}: {length} bytes at {offset} run past the end of the file ({size} bytes)"
            ))
        })
    }

    pub fn error(&self, cause: impl Into<String>) -> FormatError {
        FormatError::new(self.file, cause)
    }
}

/// Records of one size, known to lie within the file.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    file: &'a str,
    name: &'a str,
    bytes: &'a [u8],
    count: usize,
    size: usize,
}

impl<'a> Table<'a> {
    pub fn len(&self) -> usize {
        self.count
    }

    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// Reads every record, stopping at the first error.
    pub fn read<T>(
        &self,
        mut read: impl FnMut(&mut Record<'a>) -> Result<T, FormatError>,
    ) -> Result<Vec<T>, FormatError> {
        let mut values = Vec::with_capacity(self.count);
        for index in 0..self.count {
            let rest = &self.bytes[index * self.size..][..self.size];
            values.push(read(&mut Record { file: self.file, table: self.name, index: Some(index), rest })?);
        }
        Ok(values)
    }
}

/// One record, read field by field from its start.
pub(crate) struct Record<'a> {
    file: &'a str,
    table: &'a str,
    index: Option<usize>,
    rest: &'a [u8],
}

impl<'a> Record<'a> {
    pub fn bytes(&mut self, field: &str, length: usize) -> Result<&'a [u8], FormatError> {
        self.rest.split_off(..length).ok_or_else(|| self.error(field, "the record ends too soon"))
    }

    pub fn array<const N: usize>(&mut self, field: &str) -> Result<[u8; N], FormatError> {
        let mut array = [0; N];
        array.copy_from_slice(self.bytes(field, N)?);
        Ok(array)
    }

    pub fn i32(&mut self, field: &str) -> Result<i32, FormatError> {
        self.array(field).map(i32::from_le_bytes)
    }

    pub fn u32(&mut self, field: &str) -> Result<u32, FormatError> {
        self.array(field).map(u32::from_le_bytes)
    }

    /// NaN and the infinities, which shipped files do contain, read as zero.
    pub fn f32(&mut self, field: &str) -> Result<f32, FormatError> {
        let value = f32::from_le_bytes(self.array(field)?);
        Ok(if value.is_finite() { value } else { 0.0 })
    }

    pub fn vec2(&mut self, field: &str) -> Result<Vec2, FormatError> {
        Ok(Vec2::new(self.f32(field)?, self.f32(field)?))
    }

    pub fn vec3(&mut self, field: &str) -> Result<Vec3, FormatError> {
        Ok(Vec3::new(self.f32(field)?, self.f32(field)?, self.f32(field)?))
    }

    /// Game text in a field of `width` bytes, up to its first zero.
    pub fn text(&mut self, field: &str, width: usize) -> Result<String, FormatError> {
        self.bytes(field, width).map(terminated_text)
    }

    /// A count, size or offset from zero to `limit`.
    pub fn count(&mut self, field: &str, limit: usize) -> Result<usize, FormatError> {
        let value = self.i32(field)?;
        match usize::try_from(value) {
            Ok(count) if count <= limit => Ok(count),
            Ok(_) => Err(self.error(field, format_args!("{value} is over the limit of {limit}"))),
            Err(_) => Err(self.error(field, format_args!("{value} is negative"))),
        }
    }

    /// A count from one to `limit`.
    pub fn some(&mut self, field: &str, limit: usize) -> Result<usize, FormatError> {
        match self.count(field, limit)? {
            0 => Err(self.error(field, "there are none")),
            count => Ok(count),
        }
    }

    /// The bytes and the version with which every file of some `kind` starts.
    pub fn signature(&mut self, magic: &[u8], kind: &str, version: i32) -> Result<(), FormatError> {
        if self.bytes("magic", magic.len())? != magic {
            return Err(self.error("magic", format_args!("not {kind}")));
        }
        match self.i32("version")? {
            found if found == version => Ok(()),
            found => Err(self.error("version", format_args!("{found}, but only {version} is supported"))),
        }
    }

    /// Three indices into so many `vertices`.
    pub fn triangle(&mut self, vertices: usize) -> Result<[u32; 3], FormatError> {
        let mut corner = || self.index("corner", vertices).map(|index| index as u32);
        Ok([corner()?, corner()?, corner()?])
    }

    /// An index into a table of `entries`.
    pub fn index(&mut self, field: &str, entries: usize) -> Result<usize, FormatError> {
        let value = self.i32(field)?;
        self.check_index(field, value, entries)
    }

    /// An index into a table of `entries`, or any negative number for none.
    pub fn optional_index(&mut self, field: &str, entries: usize) -> Result<Option<usize>, FormatError> {
        let value = self.i32(field)?;
        (value >= 0).then(|| self.check_index(field, value, entries)).transpose()
    }

    /// Checks a `value` already read from `field` as an index into a table of `entries`.
    pub fn check_index(&self, field: &str, value: i32, entries: usize) -> Result<usize, FormatError> {
        usize::try_from(value)
            .ok()
            .filter(|&index| index < entries)
            .ok_or_else(|| self.error(field, format_args!("index {value} out of range ({entries} entries)")))
    }

    /// A first index and a count, as a run within a table of `entries`. An empty run may start anywhere.
    pub fn range(&mut self, field: &str, entries: usize) -> Result<Range<usize>, FormatError> {
        let (first, count) = (self.i32(field)?, self.i32(field)?);
        match (usize::try_from(first), usize::try_from(count)) {
            (_, Ok(0)) => Ok(0..0),
            (Ok(first), Ok(count)) if first + count <= entries => Ok(first..first + count),
            _ => {
                Err(self.error(field, format_args!("{count} from {first} out of range ({entries} entries)")))
            }
        }
    }

    /// An error about `field` of this record.
    #[cold]
    pub fn error(&self, field: &str, cause: impl Display) -> FormatError {
        let table = self.table;
        match self.index {
            Some(index) => FormatError::new(self.file, format!("{table}[{index}].{field}: {cause}")),
            None => FormatError::new(self.file, format!("{table}.{field}: {cause}")),
        }
    }
}

/// The game text before the first zero of `bytes`, or all of them if there is none.
pub(crate) fn terminated_text(bytes: &[u8]) -> String {
    let end = bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len());
    text::decode(&bytes[..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(words: &[i32]) -> Vec<u8> {
        words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    #[test]
    fn errors_name_file_record_and_field() {
        let bytes = words(&[3, 912]);
        let nodes = Reader::new("maps/pit.bsp", &bytes).table("nodes", 0, 2, 4).unwrap();
        assert_eq!(
            nodes.read(|node| node.index("plane", 640)).unwrap_err().to_string(),
            "maps/pit.bsp: nodes[1].plane: index 912 out of range (640 entries)"
        );
    }

    #[test]
    fn nothing_is_read_past_the_file_or_the_record() {
        let bytes = words(&[1, 2]);
        let reader = Reader::new("f", &bytes);
        assert!(reader.table("t", 4, usize::MAX, 8).is_err());
        assert!(reader.record("r", usize::MAX, 1).is_err());
        let error = reader.record("header", 0, 4).unwrap().vec2("size").unwrap_err();
        assert_eq!(error.cause(), "header.size: the record ends too soon");
    }

    #[test]
    fn runs_stay_within_their_table_unless_empty() {
        let range = |first, count| {
            Reader::new("f", &words(&[first, count])).record("r", 0, 8).unwrap().range("run", 5).ok()
        };
        assert_eq!(range(2, 3), Some(2..5));
        assert_eq!(range(-7, 0), Some(0..0));
        assert_eq!([range(2, 4), range(-1, 1), range(0, -1), range(i32::MAX, i32::MAX)], [const { None }; 4]);
    }

    #[test]
    fn floats_that_are_not_finite_read_as_zero() {
        let bytes = [f32::NAN, f32::NEG_INFINITY, 1.5].map(f32::to_le_bytes).concat();
        let mut record = Reader::new("f", &bytes).record("r", 0, 12).unwrap();
        assert_eq!(record.vec3("v"), Ok(Vec3::new(0.0, 0.0, 1.5)));
    }
}
