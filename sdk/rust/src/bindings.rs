//! The generated bindings, and conversions between their types and the SDK's.
//!
//! This is public only for the export macros, and may change in any release.

#![allow(unsafe_code, missing_docs, reason = "generated code")]
#![allow(clippy::undocumented_unsafe_blocks, clippy::too_many_arguments, reason = "generated code")]

use glam::{Vec2, Vec3};

pub mod game {
    wit_bindgen::generate!({
        path: "../../wit",
        world: "resumable-game",
        pub_export_macro: true,
        export_macro_name: "export_game_world",
    });
}

pub mod cgame {
    wit_bindgen::generate!({
        path: "../../wit",
        world: "cgame",
        pub_export_macro: true,
        export_macro_name: "export_cgame_world",
        with: {
            "harena:engine/commands@0.1.0": crate::bindings::commands,
            "harena:engine/cvars@0.1.0": crate::bindings::cvars,
            "harena:engine/files@0.1.0": crate::bindings::files,
            "harena:engine/geometry@0.1.0": crate::bindings::geometry,
            "harena:engine/precompiler@0.1.0": crate::bindings::precompiler,
            "harena:engine/state@0.1.0": crate::bindings::state,
            "harena:engine/system@0.1.0": crate::bindings::system,
        },
    });
}

pub mod ui {
    wit_bindgen::generate!({
        path: "../../wit",
        world: "ui",
        pub_export_macro: true,
        export_macro_name: "export_ui_world",
        with: {
            "harena:engine/assets@0.1.0": crate::bindings::assets,
            "harena:engine/audio@0.1.0": crate::bindings::audio,
            "harena:engine/cinema@0.1.0": crate::bindings::cinema,
            "harena:engine/commands@0.1.0": crate::bindings::commands,
            "harena:engine/cvars@0.1.0": crate::bindings::cvars,
            "harena:engine/files@0.1.0": crate::bindings::files,
            "harena:engine/geometry@0.1.0": crate::bindings::geometry,
            "harena:engine/graphics@0.1.0": crate::bindings::graphics,
            "harena:engine/keys@0.1.0": crate::bindings::keys,
            "harena:engine/precompiler@0.1.0": crate::bindings::precompiler,
            "harena:engine/system@0.1.0": crate::bindings::system,
        },
    });
}

pub(crate) use cgame::harena::engine::{
    assets, audio, cinema, connection, graphics, keys, prediction, scenery,
};
pub(crate) use game::harena::engine::{
    bot_files, commands, cvars, files, geometry, level, navigation, precompiler, server, state, system,
};
pub(crate) use ui::harena::engine::{catalog, client, devices, servers};

/// An SDK type that crosses the boundary as `W`.
pub(crate) trait Mirror<W> {
    fn lift(wit: W) -> Self;
    fn lower(&self) -> W;
}

/// Implements [`Mirror`] for a struct whose fields have the names of a WIT record's.
macro_rules! mirror {
    ($ours:ty = $wit:path { $($field:ident),* $(,)? }) => {
        impl $crate::bindings::Mirror<$wit> for $ours {
            fn lift(wit: $wit) -> Self {
                Self { $($field: $crate::bindings::Mirror::lift(wit.$field)),* }
            }

            fn lower(&self) -> $wit {
                $wit { $($field: $crate::bindings::Mirror::lower(&self.$field)),* }
            }
        }
    };
}
pub(crate) use mirror;

/// Implements [`Mirror`] for an enum whose cases have the names of a WIT enum's.
macro_rules! mirror_enum {
    ($ours:ty = $wit:ty { $($case:ident),* $(,)? }) => {
        impl $crate::bindings::Mirror<$wit> for $ours {
            fn lift(wit: $wit) -> Self {
                match wit {
                    $(<$wit>::$case => Self::$case),*
                }
            }

            fn lower(&self) -> $wit {
                match self {
                    $(Self::$case => <$wit>::$case),*
                }
            }
        }
    };
}
pub(crate) use mirror_enum;

/// Declares a set that can be saved, with the names and bits of a WIT one.
macro_rules! mirror_flags {
    ($(#[$about:meta])* $ours:ident($bits:ty) = $wit:ty { $($(#[doc = $meaning:literal])* $flag:ident,)* }) => {
        bitflags::bitflags! {
            $(#[$about])*
            #[derive(Debug, Clone, Copy, PartialEq, Eq, Default, serde::Serialize, serde::Deserialize)]
            pub struct $ours: $bits {
                $($(#[doc = $meaning])* const $flag = <$wit>::$flag.bits();)*
            }
        }

        impl $crate::bindings::Mirror<$wit> for $ours {
            fn lift(wit: $wit) -> Self {
                Self::from_bits_truncate(wit.bits())
            }

            fn lower(&self) -> $wit {
                <$wit>::from_bits_truncate(self.bits())
            }
        }
    };
}
pub(crate) use mirror_flags;

/// Implements [`Mirror`] for a newtype around the number that WIT uses.
macro_rules! mirror_id {
    ($($ours:ident($number:ty)),*) => {$(
        impl $crate::bindings::Mirror<$number> for $ours {
            fn lift(wit: $number) -> Self {
                Self(wit)
            }

            fn lower(&self) -> $number {
                self.0
            }
        }
    )*};
}
pub(crate) use mirror_id;

macro_rules! unchanged {
    ($($plain:ty),*) => {$(
        impl Mirror<$plain> for $plain {
            fn lift(wit: Self) -> Self {
                wit
            }

            fn lower(&self) -> Self {
                *self
            }
        }
    )*};
}
unchanged!(bool, u8, i8, u16, i32, u32, f32);

mirror!(Vec2 = graphics::Vec2 { x, y });
mirror!(Vec3 = geometry::Vec3 { x, y, z });

impl<W, T: Mirror<W>> Mirror<Option<W>> for Option<T> {
    fn lift(wit: Option<W>) -> Self {
        wit.map(T::lift)
    }

    fn lower(&self) -> Option<W> {
        self.as_ref().map(T::lower)
    }
}

impl<W, T: Mirror<W>> Mirror<Vec<W>> for Vec<T> {
    fn lift(wit: Vec<W>) -> Self {
        wit.into_iter().map(T::lift).collect()
    }

    fn lower(&self) -> Vec<W> {
        lower_all(self)
    }
}

impl<W, T: Mirror<W>> Mirror<(W, W)> for [T; 2] {
    fn lift(wit: (W, W)) -> Self {
        <[W; 2]>::from(wit).map(T::lift)
    }

    fn lower(&self) -> (W, W) {
        self.each_ref().map(T::lower).into()
    }
}

impl<W, T: Mirror<W>> Mirror<(W, W, W)> for [T; 3] {
    fn lift(wit: (W, W, W)) -> Self {
        <[W; 3]>::from(wit).map(T::lift)
    }

    fn lower(&self) -> (W, W, W) {
        self.each_ref().map(T::lower).into()
    }
}

impl<T: Copy + Default, const N: usize> Mirror<Vec<T>> for [T; N] {
    fn lift(wit: Vec<T>) -> Self {
        std::array::from_fn(|index| wit.get(index).copied().unwrap_or_default())
    }

    fn lower(&self) -> Vec<T> {
        self.to_vec()
    }
}

pub(crate) fn lower_all<W, T: Mirror<W>>(items: &[T]) -> Vec<W> {
    items.iter().map(T::lower).collect()
}
