//! What a mod's cgame remembers.

use std::any::Any;

/// At most one value of each type, such as a mod's cvars or the state of its HUD. It lasts for one map.
///
/// ```
/// #[derive(Default)]
/// struct Combo(u32);
///
/// let mut data = harena_cgame::Extras::default();
/// data.get_mut::<Combo>().0 += 1;
/// assert_eq!(data.get::<Combo>().map(|combo| combo.0), Some(1));
/// ```
#[derive(Default)]
pub struct Extras(Vec<Box<dyn Any>>);

impl Extras {
    /// The `T`, if there is one.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.iter().find_map(|value| value.downcast_ref())
    }

    /// The `T`, to be changed. If there is none, it starts at its default.
    pub fn get_mut<T: Any + Default>(&mut self) -> &mut T {
        if self.get::<T>().is_none() {
            self.0.push(Box::<T>::default());
        }
        self.0.iter_mut().find_map(|value| value.downcast_mut()).expect("it has just been put in")
    }
}
