//! Values of types that their holder does not know.

use std::any::{Any, TypeId, type_name};
use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::{SaveError, pack, unpack};

/// A type that can be saved: any that derives `Serialize` and `Deserialize`.
pub trait Keep: Serialize + DeserializeOwned + 'static {}

impl<T: Serialize + DeserializeOwned + 'static> Keep for T {}

/// At most one value of each type. This is how a library keeps its users' state with its own.
///
/// A value is saved under the name of its type, without its module. A store that has been deserialised shows
/// nothing until [`Schema::revive`] has given its values their types.
///
/// ```
/// use harena_sdk::save::Store;
///
/// #[derive(Default, serde::Serialize, serde::Deserialize)]
/// struct Streak(u32);
///
/// let mut store = Store::default();
/// assert!(store.get::<Streak>().is_none());
/// store.get_mut::<Streak>().0 += 1;
/// assert_eq!(store.take::<Streak>().map(|streak| streak.0), Some(1));
/// ```
#[derive(Default)]
pub struct Store {
    values: Vec<Box<dyn Kept>>,
    packed: BTreeMap<String, Bytes>,
}

impl Store {
    /// The `T`, if there is one.
    pub fn get<T: Keep>(&self) -> Option<&T> {
        self.values.iter().find_map(|value| (&**value as &dyn Any).downcast_ref())
    }

    /// The `T`, to be changed. If there is none, it starts at its default.
    pub fn get_mut<T: Keep + Default>(&mut self) -> &mut T {
        if self.get::<T>().is_none() {
            self.insert(T::default());
        }
        self.find_mut().expect("it has just been put in")
    }

    /// The `T`, to be changed, if there is one.
    pub fn find_mut<T: Keep>(&mut self) -> Option<&mut T> {
        self.values.iter_mut().find_map(|value| (&mut **value as &mut dyn Any).downcast_mut())
    }

    /// Puts in a `T`, in place of any other.
    pub fn insert<T: Keep>(&mut self, value: T) {
        self.take::<T>();
        self.values.push(Box::new(value));
    }

    /// Takes out the `T`, if there is one.
    pub fn take<T: Keep>(&mut self) -> Option<T> {
        let place = self.values.iter().position(|value| (&**value as &dyn Any).is::<T>())?;
        let value: Box<dyn Any> = self.values.swap_remove(place);
        value.downcast().ok().map(|value| *value)
    }

    /// Whether it shows no value.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// By name, so that the order in which values were put in leaves no trace.
    fn pack(&self) -> Result<BTreeMap<String, Bytes>, SaveError> {
        let mut packed = self.packed.clone();
        for value in &self.values {
            let name = short_name(value.type_name());
            let bytes = value.pack().map_err(|error| error.about(&name))?;
            packed.insert(name, Bytes(bytes));
        }
        Ok(packed)
    }
}

impl Serialize for Store {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.pack().map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Store {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { values: Vec::new(), packed: BTreeMap::deserialize(deserializer)? })
    }
}

/// Stores are equal if they would be saved alike.
impl PartialEq for Store {
    fn eq(&self, other: &Self) -> bool {
        self.pack() == other.pack()
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_set().entries(self.values.iter().map(|value| short_name(value.type_name()))).finish()
    }
}

type Unpack = fn(&[u8]) -> Result<Box<dyn Kept>, SaveError>;

/// The types that [`Store`]s may hold.
#[derive(Default)]
pub struct Schema(BTreeMap<String, (TypeId, Unpack)>);

impl Schema {
    /// Adds a type.
    ///
    /// # Panics
    /// If another type has the same name.
    pub fn declare<T: Keep>(&mut self) {
        self.add(type_name::<T>(), TypeId::of::<T>(), |bytes| Ok(Box::new(unpack::<T>(bytes)?)));
    }

    /// Gives the values of a deserialised store their types. Returns the names of those that are dropped, as
    /// they are no longer declared.
    pub fn revive(&self, store: &mut Store) -> Result<Vec<String>, SaveError> {
        let mut dropped = Vec::new();
        for (name, Bytes(bytes)) in std::mem::take(&mut store.packed) {
            match self.0.get(&name) {
                Some((_, unpack)) => store.values.push(unpack(&bytes).map_err(|error| error.about(name))?),
                None => dropped.push(name),
            }
        }
        Ok(dropped)
    }

    /// The name of a type in `store` that is not declared, and so would be lost.
    pub fn stranger_in(&self, store: &Store) -> Option<String> {
        let is_declared = |value: &dyn Any| self.0.values().any(|&(id, _)| id == value.type_id());
        store.values.iter().find(|value| !is_declared(&***value)).map(|value| short_name(value.type_name()))
    }

    fn add(&mut self, path: &str, id: TypeId, unpack: Unpack) {
        let other = self.0.insert(short_name(path), (id, unpack));
        assert!(other.is_none_or(|(other, _)| other == id), "{path} has the name of another kept type");
    }
}

trait Kept: Any {
    fn type_name(&self) -> &'static str;
    fn pack(&self) -> Result<Vec<u8>, SaveError>;
}

impl<T: Keep> Kept for T {
    fn type_name(&self) -> &'static str {
        type_name::<T>()
    }

    fn pack(&self) -> Result<Vec<u8>, SaveError> {
        pack(self)
    }
}

/// A type's name with every module left out, so that it can move.
fn short_name(path: &str) -> String {
    let pieces = path.split_inclusive(|letter: char| !(letter.is_alphanumeric() || "_:".contains(letter)));
    pieces.filter_map(|piece| piece.rsplit("::").next()).collect()
}

/// Stored as one run of bytes, where a `Vec` would be a list of numbers.
#[derive(Clone, PartialEq)]
struct Bytes(Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(Self(Vec::new()))
    }
}

impl de::Visitor<'_> for Bytes {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a packed value")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self, E> {
        Ok(Self(bytes.to_vec()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Declares a `Streak` in a module of its own, as one version of a mod has it.
    macro_rules! version {
        ($name:ident { $($fields:tt)* }) => {
            mod $name {
                #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
                pub struct Streak { $($fields)* }
            }
        };
    }
    version!(first { pub frags: i32, pub best: i32 });
    version!(grown { #[serde(default)] pub title: String, pub frags: i32 });
    version!(careless { pub frags: i32, pub title: String });
    version!(retyped { pub frags: Vec<String> });

    fn reloaded_as<T: Keep>() -> Result<(Store, Vec<String>), SaveError> {
        let mut old = Store::default();
        old.insert(first::Streak { frags: 3, best: 9 });
        let (mut new, mut schema) = (unpack(&pack(&old)?)?, Schema::default());
        schema.declare::<T>();
        schema.revive(&mut new).map(|dropped| (new, dropped))
    }

    #[test]
    fn a_type_may_move_lose_a_field_and_gain_one_with_a_default() {
        let (store, dropped) = reloaded_as::<grown::Streak>().unwrap();
        assert_eq!(store.get(), Some(&grown::Streak { title: String::new(), frags: 3 }));
        assert!(dropped.is_empty());
    }

    #[test]
    fn a_value_that_does_not_fit_is_refused_with_the_reason() {
        let careless = reloaded_as::<careless::Streak>().unwrap_err().0;
        assert_eq!(careless, "Streak: the state lacks the field title; a new field needs #[serde(default)]");
        let retyped = reloaded_as::<retyped::Streak>().unwrap_err().0;
        assert_eq!(retyped, "Streak: frags: it was saved as an integer, but its type is now a list");
    }

    #[test]
    fn a_type_that_is_no_longer_declared_is_dropped_by_name() {
        let (store, dropped) = reloaded_as::<u8>().unwrap();
        assert!(store.is_empty());
        assert_eq!(dropped, ["Streak"]);
    }

    #[test]
    fn an_undeclared_type_is_found_out_before_it_is_lost() {
        let (mut store, mut schema) = (Store::default(), Schema::default());
        store.insert(vec![first::Streak { frags: 0, best: 0 }]);
        assert_eq!(schema.stranger_in(&store).as_deref(), Some("Vec<Streak>"));
        schema.declare::<Vec<first::Streak>>();
        assert_eq!(schema.stranger_in(&store), None);
    }

    #[test]
    #[should_panic(expected = "grown::Streak has the name of another kept type")]
    fn two_types_cannot_share_a_name() {
        let mut schema = Schema::default();
        schema.declare::<first::Streak>();
        schema.declare::<grown::Streak>();
    }
}
