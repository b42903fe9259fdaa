//! The `{ name value ... }` blocks in which items and weapons are described.

use glam::Vec3;
use harena_formats::{FormatError, text};

use crate::Source;

/// Old games keep a name in 80 bytes.
const MAX_TEXT: usize = 79;

/// Where the value of a field goes.
pub(crate) enum Field<'a> {
    Text(&'a mut String),
    Integer(&'a mut i32),
    Float(&'a mut f32),
    Vector(&'a mut Vec3),
}

/// Reads a block, in which any field may be left out. `field` is asked for each by its name in lower case.
pub(crate) fn read<T: Default>(
    source: &mut Source,
    field: for<'a> fn(&'a mut T, &str) -> Option<Field<'a>>,
) -> Result<T, FormatError> {
    let mut record = T::default();
    source.expect("{")?;
    while !source.accept("}") {
        let name = source.name()?;
        match field(&mut record, &name.to_ascii_lowercase()) {
            Some(Field::Text(value)) => *value = text(source)?,
            Some(Field::Integer(value)) => *value = source.integer()?,
            Some(Field::Float(value)) => *value = source.float()?,
            Some(Field::Vector(value)) => *value = vector(source)?,
            None => return Err(source.error(format!("there is no field called {name}"))),
        }
    }
    Ok(record)
}

/// A string, cut to the length of a name.
pub(crate) fn text(source: &mut Source) -> Result<String, FormatError> {
    Ok(text::truncate(&source.string()?, MAX_TEXT).to_owned())
}

/// Up to three numbers in braces.
fn vector(source: &mut Source) -> Result<Vec3, FormatError> {
    let mut vector = Vec3::ZERO;
    source.expect("{")?;
    for axis in 0..3 {
        if source.accept("}") {
            return Ok(vector);
        }
        vector[axis] = source.float()?;
        if !source.accept(",") {
            break;
        }
    }
    source.expect("}")?;
    Ok(vector)
}
