//! Digests any value that serde can walk, a whole number at a time.

use serde::{Serialize, Serializer, ser};

use super::Digest;

type Outcome<T = ()> = Result<T, std::fmt::Error>;

/// Methods that add one number, given their arguments.
macro_rules! numbers {
    ($($method:ident($($name:pat_param => $type:ty),*) = $number:expr;)*) => {$(
        #[inline]
        fn $method(self, $($name: $type),*) -> Outcome {
            self.add($number);
            Ok(())
        }
    )*};
}

type Name = &'static str;

impl Serializer for &mut Digest {
    type Ok = ();
    type Error = std::fmt::Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    numbers! {
        serialize_bool(it => bool) = it.into();
        serialize_char(it => char) = it.into();
        serialize_i8(it => i8) = it as u64;
        serialize_i16(it => i16) = it as u64;
        serialize_i32(it => i32) = it as u64;
        serialize_i64(it => i64) = it as u64;
        serialize_u8(it => u8) = it.into();
        serialize_u16(it => u16) = it.into();
        serialize_u32(it => u32) = it.into();
        serialize_u64(it => u64) = it;
        serialize_f32(it => f32) = it.to_bits().into();
        serialize_f64(it => f64) = it.to_bits();
        serialize_none() = 0;
        serialize_unit() = 0;
        serialize_unit_struct(_ => Name) = 0;
        serialize_unit_variant(_ => Name, case => u32, _ => Name) = case.into();
    }

    #[inline]
    fn serialize_str(self, text: &str) -> Outcome {
        self.serialize_bytes(text.as_bytes())
    }

    #[inline]
    fn serialize_bytes(self, bytes: &[u8]) -> Outcome {
        self.add_bytes(bytes);
        Ok(())
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Outcome {
        self.serialize_newtype_variant("", 1, "", value)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        case: u32,
        _: Name,
        value: &T,
    ) -> Outcome {
        self.add(case.into());
        value.serialize(self)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Outcome {
        value.serialize(self)
    }

    #[inline]
    fn serialize_seq(self, length: Option<usize>) -> Outcome<Self> {
        self.add(length.unwrap_or(0) as u64);
        Ok(self)
    }

    fn serialize_map(self, length: Option<usize>) -> Outcome<Self> {
        self.serialize_seq(length)
    }

    fn serialize_tuple_variant(self, _: Name, case: u32, _: Name, _: usize) -> Outcome<Self> {
        self.serialize_seq(Some(case as usize))
    }

    fn serialize_struct_variant(self, _: Name, case: u32, _: Name, _: usize) -> Outcome<Self> {
        self.serialize_seq(Some(case as usize))
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Outcome<Self> {
        Ok(self)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: Name, _: usize) -> Outcome<Self> {
        Ok(self)
    }

    #[inline]
    fn serialize_struct(self, _: Name, _: usize) -> Outcome<Self> {
        Ok(self)
    }
}

/// The parts of a compound value are added one after another.
macro_rules! compounds {
    ($($kind:ident: $($method:ident($($key:ty)?))+;)*) => {$(
        impl ser::$kind for &mut Digest {
            type Ok = ();
            type Error = std::fmt::Error;

            $(#[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? part: &T) -> Outcome {
                part.serialize(&mut **self)
            })+

            #[inline]
            fn end(self) -> Outcome {
                Ok(())
            }
        }
    )*};
}

compounds! {
    SerializeSeq: serialize_element();
    SerializeTuple: serialize_element();
    SerializeTupleStruct: serialize_field();
    SerializeTupleVariant: serialize_field();
    SerializeMap: serialize_key() serialize_value();
    SerializeStruct: serialize_field(Name);
    SerializeStructVariant: serialize_field(Name);
}
