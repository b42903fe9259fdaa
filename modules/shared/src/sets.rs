//! Macros that give names to the numbers on the wire.

/// A set that mods extend: a newtype over the wire number, with a constant for each stock member.
macro_rules! open_set {
    ($(#[$meta:meta])* $name:ident { $($member:ident = $number:literal, $doc:literal;)* }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub struct $name(pub i32);

        impl $name {
            $(#[doc = $doc] pub const $member: Self = Self($number);)*
        }
    };
}
pub(crate) use open_set;

/// A set that nobody extends: an enum numbered from 0, whose first member is the default.
macro_rules! closed_set {
    (
        $(#[$meta:meta])*
        $name:ident { $first:ident = 0, $first_doc:literal; $($member:ident = $number:literal, $doc:literal;)* }
    ) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum $name {
            #[doc = $first_doc]
            #[default]
            $first = 0,
            $(#[doc = $doc] $member = $number,)*
        }

        impl $name {
            /// Every member, in the order of the wire numbers.
            pub const ALL: &[Self] = &[Self::$first, $(Self::$member),*];

            /// The member with this wire number, if any.
            pub fn from_wire(number: i32) -> Option<Self> {
                match number {
                    0 => Some(Self::$first),
                    $($number => Some(Self::$member),)*
                    _ => None,
                }
            }

            /// Its number on the wire.
            pub const fn wire(self) -> i32 {
                self as i32
            }
        }
    };
}
pub(crate) use closed_set;

/// Flags in an `i32`. Bits without a name are kept, as a mod may use them.
macro_rules! flag_set {
    ($(#[$meta:meta])* $name:ident { $($member:ident = $bits:expr, $doc:literal;)* }) => {
        bitflags::bitflags! {
            $(#[$meta])*
            #[derive(Debug, Clone, Copy, PartialEq, Eq, Default, serde::Serialize, serde::Deserialize)]
            pub struct $name: i32 {
                $(#[doc = $doc] const $member = $bits;)*
                const _ = !0;
            }
        }
    };
}
pub(crate) use flag_set;
