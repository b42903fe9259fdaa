//! Reading MessagePack as the type that is asked for, and saying where it does not fit.
//!
//! A general decoder offers every kind of value to every type. For the stock game that is twice as much code as
//! the game itself, which each reload would have to compile. This one offers a type only what it asks for.

use std::fmt::{self, Write};

use serde::de::{self, DeserializeSeed, Visitor};

use super::SaveError;

/// Deeper than any state that is not a long chain of boxes, and well within a module's stack.
const MAX_DEPTH: usize = 200;

/// Reads all of `bytes` as a `T`.
pub(super) fn read<T: de::DeserializeOwned>(bytes: &[u8]) -> Result<T, SaveError> {
    let mut reader = Reader { rest: bytes, path: Vec::new() };
    match T::deserialize(&mut reader) {
        Ok(value) if reader.rest.is_empty() => Ok(value),
        Ok(_) => Err(SaveError("the state goes on past its end".to_owned())),
        Err(misfit) => Err(reader.locate(misfit)),
    }
}

/// The start of a value. The items of a list and the entries of a map follow it.
#[derive(Clone, Copy)]
enum Token<'de> {
    Nil,
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    Float(f64),
    Text(&'de str),
    Bytes(&'de [u8]),
    List(usize),
    Map(usize),
}

/// Where the reader is in a list or a map.
enum Step<'de> {
    Item(usize),
    Field(&'de str),
}

struct Reader<'de> {
    rest: &'de [u8],
    /// An error leaves this as it was, and so says where it happened.
    path: Vec<Step<'de>>,
}

#[derive(Debug)]
struct Misfit(Box<str>);

type Outcome<T> = Result<T, Misfit>;

impl de::Error for Misfit {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self(cause.to_string().into())
    }

    #[inline(never)]
    fn missing_field(field: &'static str) -> Self {
        Self::custom(format_args!("the state lacks the field {field}; a new field needs #[serde(default)]"))
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Misfit {}

impl Token<'_> {
    #[inline(never)]
    fn is_not(self, wanted: &str) -> Misfit {
        let found = match self {
            Self::Nil => "nothing",
            Self::Bool(_) => "a bool",
            Self::Unsigned(_) | Self::Signed(_) => "an integer",
            Self::Float(_) => "a float",
            Self::Text(_) => "text",
            Self::Bytes(_) => "bytes",
            Self::List(_) => "a list",
            Self::Map(_) => "a struct or a map",
        };
        de::Error::custom(format_args!("it was saved as {found}, but its type is now {wanted}"))
    }
}

impl<'de> Reader<'de> {
    fn take(&mut self, count: usize) -> Outcome<&'de [u8]> {
        self.rest.split_off(..count).ok_or_else(|| Misfit("the state is cut short".into()))
    }

    /// A big-endian number of `1 << size` bytes.
    fn number(&mut self, size: u8) -> Outcome<u64> {
        Ok(self.take(1 << size)?.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    fn length(&mut self, size: u8) -> Outcome<usize> {
        Ok(self.number(size)? as usize)
    }

    fn text(&mut self, length: usize) -> Outcome<Token<'de>> {
        str::from_utf8(self.take(length)?).map(Token::Text).map_err(de::Error::custom)
    }

    #[inline(never)]
    fn token(&mut self) -> Outcome<Token<'de>> {
        let marker = self.take(1)?[0];
        Ok(match marker {
            0..=0x7F => Token::Unsigned(marker.into()),
            0x80..=0x8F => Token::Map((marker - 0x80).into()),
            0x90..=0x9F => Token::List((marker - 0x90).into()),
            0xA0..=0xBF => self.text((marker - 0xA0).into())?,
            0xC0 => Token::Nil,
            0xC2 | 0xC3 => Token::Bool(marker == 0xC3),
            0xC4..=0xC6 => Token::Bytes(self.length(marker - 0xC4).and_then(|length| self.take(length))?),
            0xCA => Token::Float(f32::from_bits(self.number(2)? as u32).into()),
            0xCB => Token::Float(f64::from_bits(self.number(3)?)),
            0xCC..=0xCF => Token::Unsigned(self.number(marker - 0xCC)?),
            0xD0..=0xD3 => {
                let unused = 64 - (8 << (marker - 0xD0));
                Token::Signed((self.number(marker - 0xD0)? << unused) as i64 >> unused)
            }
            0xD9..=0xDB => self.length(marker - 0xD9).and_then(|length| self.text(length))?,
            0xDC | 0xDD => Token::List(self.length(marker - 0xDB)?),
            0xDE | 0xDF => Token::Map(self.length(marker - 0xDD)?),
            0xE0..=0xFF => Token::Signed((marker as i8).into()),
            _ => return Err(Misfit("the state is damaged".into())),
        })
    }

    fn peek(&self) -> Outcome<Token<'de>> {
        Reader { rest: self.rest, path: Vec::new() }.token()
    }

    /// Passes over a whole value, as of a field that has been removed.
    #[inline(never)]
    fn skip(&mut self) -> Outcome<()> {
        let mut left = 1_usize;
        while left > 0 {
            left = match self.token()? {
                Token::List(items) => left.saturating_add(items),
                Token::Map(entries) => left.saturating_add(entries.saturating_mul(2)),
                _ => left,
            } - 1;
        }
        Ok(())
    }

    /// Goes into a map or a list, and returns its length.
    #[inline(never)]
    fn open(&mut self, is_map: bool) -> Outcome<usize> {
        let length = match (self.token()?, is_map) {
            (Token::List(length), false) | (Token::Map(length), true) => length,
            (other, false) => return Err(other.is_not("a list")),
            (other, true) => return Err(other.is_not("a struct or a map")),
        };
        if self.path.len() == MAX_DEPTH {
            self.path.clear();
            return Err(de::Error::custom(format_args!("the state is nested more than {MAX_DEPTH} deep")));
        }
        self.path.push(Step::Field(""));
        Ok(length)
    }

    #[inline(never)]
    fn locate(&self, Misfit(cause): Misfit) -> SaveError {
        let mut place = String::new();
        for step in &self.path {
            _ = match step {
                Step::Field("") => Ok(()),
                Step::Field(name) => write!(place, ".{name}"),
                Step::Item(index) => write!(place, "[{index}]"),
            };
        }
        let cause = SaveError(cause.into());
        if place.is_empty() { cause } else { cause.about(place.trim_start_matches('.')) }
    }
}

/// Methods that each accept the same tokens.
macro_rules! accept {
    ($($method:ident)*: $wanted:literal, $visitor:ident, $arms:tt) => {
        $(accept!(@one $method, $wanted, $visitor, $arms);)*
    };
    (@one $method:ident, $wanted:literal, $visitor:ident, { $($token:pat => $visit:expr,)* }) => {
        #[inline(never)]
        fn $method<V: Visitor<'de>>(self, $visitor: V) -> Outcome<V::Value> {
            match self.token()? {
                $($token => $visit,)*
                other => Err(other.is_not($wanted)),
            }
        }
    };
}

impl<'de> de::Deserializer<'de> for &mut Reader<'de> {
    type Error = Misfit;

    accept!(deserialize_bool: "a bool", visitor, { Token::Bool(value) => visitor.visit_bool(value), });
    accept!(deserialize_unit: "nothing", visitor, { Token::Nil => visitor.visit_unit(), });
    accept!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64: "an integer", visitor, {
        Token::Unsigned(value) => visitor.visit_u64(value),
        Token::Signed(value) => visitor.visit_i64(value),
    });
    accept!(deserialize_f32 deserialize_f64: "a float", visitor, {
        Token::Float(value) => visitor.visit_f64(value),
        Token::Unsigned(value) => visitor.visit_u64(value),
        Token::Signed(value) => visitor.visit_i64(value),
    });
    accept!(deserialize_i128: "an i128", visitor, {
        Token::Bytes(bytes) => visitor.visit_i128(wide(bytes)? as i128),
    });
    accept!(deserialize_u128: "a u128", visitor, { Token::Bytes(bytes) => visitor.visit_u128(wide(bytes)?), });
    accept!(deserialize_char deserialize_str deserialize_string deserialize_identifier: "text", visitor, {
        Token::Text(text) => visitor.visit_borrowed_str(text),
    });
    accept!(deserialize_bytes deserialize_byte_buf: "bytes", visitor, {
        Token::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
    });

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        match self.peek()? {
            Token::Nil => self.deserialize_unit(visitor),
            Token::Bool(_) => self.deserialize_bool(visitor),
            Token::Unsigned(_) | Token::Signed(_) | Token::Float(_) => self.deserialize_f64(visitor),
            Token::Text(_) => self.deserialize_str(visitor),
            Token::Bytes(_) => self.deserialize_bytes(visitor),
            Token::List(_) => self.deserialize_seq(visitor),
            Token::Map(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        self.skip()?;
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        match self.rest {
            [0xC0, rest @ ..] => {
                self.rest = rest;
                visitor.visit_none()
            }
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Outcome<V::Value> {
        self.deserialize_ignored_any(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Outcome<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    #[inline(never)]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        let mut items = Members { count: self.open(false)?, taken: 0, reader: self };
        let value = visitor.visit_seq(&mut items)?;
        items.close().map(|()| value)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Outcome<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, _: usize, visitor: V) -> Outcome<V::Value> {
        self.deserialize_seq(visitor)
    }

    #[inline(never)]
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        let mut entries = Members { count: self.open(true)?, taken: 0, reader: self };
        let value = visitor.visit_map(&mut entries)?;
        entries.close().map(|()| value)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Outcome<V::Value> {
        self.deserialize_map(visitor)
    }

    /// A variant is its name, or a map from its name to what it holds.
    #[inline(never)]
    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Outcome<V::Value> {
        let is_bare = match self.peek()? {
            Token::Text(_) => true,
            Token::Map(1) => self.open(true).map(|_| false)?,
            other => return Err(other.is_not("an enum")),
        };
        let value = visitor.visit_enum(Variant { reader: self, is_bare })?;
        self.path.truncate(self.path.len() - usize::from(!is_bare));
        Ok(value)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

fn wide(bytes: &[u8]) -> Outcome<u128> {
    bytes.try_into().map(u128::from_be_bytes).map_err(de::Error::custom)
}

/// The items of a list, or the entries of a map.
struct Members<'a, 'de> {
    reader: &'a mut Reader<'de>,
    count: usize,
    taken: usize,
}

impl Members<'_, '_> {
    /// Steps to the next, and says whether there is one.
    #[inline(never)]
    fn advance(&mut self, is_entry: bool) -> bool {
        let step = match self.reader.peek() {
            _ if self.taken == self.count => Step::Field(""),
            Ok(Token::Text(name)) if is_entry => Step::Field(name),
            _ => Step::Item(self.taken),
        };
        self.reader.path.pop();
        self.reader.path.push(step);
        let more = self.taken < self.count;
        self.taken += usize::from(more);
        more
    }

    #[inline(never)]
    fn close(self) -> Outcome<()> {
        self.reader.path.pop();
        let Self { count, taken, .. } = self;
        if taken < count {
            return Err(de::Error::custom(format_args!(
                "it was saved with {count} items, and now has {taken}"
            )));
        }
        Ok(())
    }
}

impl<'de> de::SeqAccess<'de> for Members<'_, 'de> {
    type Error = Misfit;

    #[inline(never)]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Outcome<Option<T::Value>> {
        self.advance(false).then(|| seed.deserialize(&mut *self.reader)).transpose()
    }
}

impl<'de> de::MapAccess<'de> for Members<'_, 'de> {
    type Error = Misfit;

    fn next_key_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Outcome<Option<T::Value>> {
        self.advance(true).then(|| seed.deserialize(&mut *self.reader)).transpose()
    }

    #[inline(never)]
    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Outcome<T::Value> {
        seed.deserialize(&mut *self.reader)
    }
}

struct Variant<'a, 'de> {
    reader: &'a mut Reader<'de>,
    /// It was saved as a name alone.
    is_bare: bool,
}

impl<'a, 'de> Variant<'a, 'de> {
    fn contents(self) -> Outcome<&'a mut Reader<'de>> {
        if self.is_bare { Err(Token::Nil.is_not("a variant that holds something")) } else { Ok(self.reader) }
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'_, 'de> {
    type Error = Misfit;
    type Variant = Self;

    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Outcome<(T::Value, Self)> {
        Ok((seed.deserialize(&mut *self.reader)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_, 'de> {
    type Error = Misfit;

    fn unit_variant(self) -> Outcome<()> {
        if self.is_bare { Ok(()) } else { self.reader.skip() }
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Outcome<T::Value> {
        seed.deserialize(self.contents()?)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Outcome<V::Value> {
        de::Deserializer::deserialize_seq(self.contents()?, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Outcome<V::Value> {
        de::Deserializer::deserialize_map(self.contents()?, visitor)
    }
}

#[cfg(test)]
mod tests;
