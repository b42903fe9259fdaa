use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::read;
use crate::save::pack;
use crate::{Contents, PlayerState};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Mood {
    Calm,
    Chasing(u16),
    Between(Vec3, Vec3),
    Hurt { until: i32 },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Loose {
    Number(i32),
    Named { name: String, marks: Vec<Option<bool>> },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Marker;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Everything {
    integers: (Vec<i64>, Vec<u64>, i128, u128),
    floats: (f32, f64),
    texts: (char, Vec<String>),
    moods: Vec<Mood>,
    loose: Vec<Loose>,
    table: BTreeMap<u16, Option<Marker>>,
    sdk: (PlayerState, Contents, ()),
}

/// With lists, maps and texts of up to `longest` members.
fn everything(longest: u16) -> Everything {
    let edges = (0..63).flat_map(|bits| [1_i64 << bits, (1 << bits) - 1, -1 << bits, (-1 << bits) - 1]);
    Everything {
        integers: (edges.collect(), vec![u64::MAX; longest.into()], i128::MIN, u128::MAX),
        floats: (0.1, f64::NEG_INFINITY),
        texts: (
            'é',
            [0, 31, 32, longest.into(), 2 * usize::from(longest)].map(|length| "a".repeat(length)).into(),
        ),
        moods: vec![Mood::Calm, Mood::Chasing(70), Mood::Between(Vec3::X, Vec3::Y), Mood::Hurt { until: -5 }],
        loose: vec![Loose::Number(-3), Loose::Named { name: "ana".into(), marks: vec![None, Some(true)] }],
        table: (0..longest).map(|key| (key, (key % 2 == 0).then_some(Marker))).collect(),
        sdk: (PlayerState { ammo: [-1; 16], ..PlayerState::default() }, Contents::all(), ()),
    }
}

fn misfit<T: serde::de::DeserializeOwned>(saved: &impl Serialize) -> String {
    read::<T>(&pack(saved).unwrap()).err().expect("a misfit").0
}

#[test]
fn whatever_is_packed_is_read_back() {
    for longest in [3, 200, 40_000] {
        assert_eq!(read(&pack(&everything(longest)).unwrap()), Ok(everything(longest)));
    }
}

#[test]
fn a_removed_field_is_passed_over_whatever_it_held() {
    #[derive(Deserialize)]
    struct Less {
        moods: Vec<Mood>,
    }
    assert_eq!(read::<Less>(&pack(&everything(200)).unwrap()).unwrap().moods, everything(0).moods);
}

#[test]
fn a_misfit_names_its_place() {
    #[derive(Deserialize)]
    enum Fewer {
        Calm,
    }
    type Fields<T> = BTreeMap<String, T>;
    let moods = Fields::from([("moods".to_owned(), everything(0).moods)]);

    assert_eq!(misfit::<Fields<Vec<Fewer>>>(&moods), "moods[1]: unknown variant `Chasing`, expected `Calm`");
    assert_eq!(
        misfit::<Fields<i32>>(&moods),
        "moods: it was saved as a list, but its type is now an integer"
    );
    assert_eq!(misfit::<Fields<[Mood; 3]>>(&moods), "moods: it was saved with 4 items, and now has 3");
    assert_eq!(misfit::<Vec<u8>>(&[1, 300]), "[1]: invalid value: integer `300`, expected u8");
}

#[test]
fn no_damage_makes_it_panic_and_every_cut_is_refused() {
    let bytes = pack(&everything(3)).unwrap();
    for place in 0..bytes.len() {
        assert!(read::<Everything>(&bytes[..place]).is_err_and(|error| error.0.ends_with("cut short")));
        for marker in [0x00, 0x81, 0xC1, 0xC6, 0xDB, 0xDD, 0xDF] {
            let mut damaged = bytes.clone();
            damaged[place] = marker;
            _ = read::<Everything>(&damaged);
        }
    }
    assert_eq!(read::<u8>(&[1, 2]).unwrap_err().0, "the state goes on past its end");
}

#[test]
fn endless_nesting_is_refused() {
    #[derive(Debug, PartialEq, Deserialize)]
    struct Nest(Vec<Nest>);
    assert_eq!(read::<Nest>(&[0x91; 100_000]).unwrap_err().0, "the state is nested more than 200 deep");
}
