//! Predictions and alternatives.

use super::*;

/// Along six rooms, the fourth of which has a door.
fn predict(change: impl FnOnce(&mut Draft), stops: Stops) -> Prediction {
    let mut draft = corridor(6);
    draft.areas[3].contents = AreaContents::mover(5);
    change(&mut draft);
    Router::new(drafted(draft)).predict(room(0), middle(0), room(5), Travel::DEFAULT, &stops)
}

fn gist(prediction: Prediction) -> (Outcome, usize, f32) {
    (prediction.outcome, prediction.area.index(), prediction.position.x)
}

#[test]
fn a_prediction_arrives_unless_it_runs_out() {
    let limited =
        |max_areas, max_time| gist(predict(|_| {}, Stops { max_areas, max_time, ..Stops::default() }));
    assert_eq!(limited(None, None), (Outcome::Arrived, 5, 500.0));
    assert_eq!(limited(Some(5), None), (Outcome::Arrived, 5, 500.0));
    assert_eq!(limited(Some(2), None), (Outcome::Unfinished, 2, 200.0));
    // The ways are 50, 150 and 250 units from the origin.
    assert_eq!(limited(None, Some(Centis(17 + 50))), (Outcome::Unfinished, 3, 300.0));

    let walled = predict(|draft| draft.ways.retain(|way| way.to != room(4)), Stops::default());
    assert_eq!(gist(walled), (Outcome::NoRoute, 5, 50.0));
}

#[test]
fn a_prediction_finds_the_door_ahead() {
    let door = predict(|_| {}, Stops { contents: AreaContents::MOVER, ..Stops::default() });
    assert_eq!(gist(door), (Outcome::Contents, 3, 300.0));
    assert_eq!((door.contents.model(), door.time, door.ways), (Some(5), Centis(17 + 50 + 83), 3));
}

#[test]
fn a_prediction_stops_before_a_way_but_within_an_area_of_the_travel_asked_for() {
    let stops = Stops { travel: Travel::JUMP | Travel::WATER, ..Stops::default() };
    let jump = predict(|draft| draft.ways.push(leap(1, 4, WayKind::Jump, 1)), stops);
    assert_eq!((gist(jump), jump.travel), ((Outcome::Travel, 1, 150.0), Travel::JUMP));
    let pool = predict(|draft| draft.areas[2].contents = AreaContents::WATER, stops);
    assert_eq!((gist(pool), pool.travel), ((Outcome::Travel, 2, 200.0), Travel::WATER));
}

#[test]
fn a_prediction_sees_the_areas_that_a_grapple_pulls_through() {
    let mut draft = corridor(6);
    draft.ways.push(leap(0, 5, WayKind::Grapple, 1));
    let stops = Stops { area: Some(room(3)), ..Stops::default() };
    let passed = Router::new(drafted(draft)).predict(room(0), middle(0), room(5), Travel::all(), &stops);
    assert_eq!((gist(passed), passed.ways), ((Outcome::Area, 3, 50.0), 0));
}

/// Room 0 and room 21 are joined by rooms 1 to 10, and as quickly by rooms 11 to 20. Room 22 is a long way round.
fn two_passages() -> Draft {
    let mut draft = corridor(23);
    let cut = [[10, 11], [21, 22]];
    draft.ways.retain(|way| {
        !cut.iter().any(|pair| pair.contains(&way.from.index()) && pair.contains(&way.to.index()))
    });
    let links = [(0, 11, 1), (10, 21, 1), (0, 22, 900), (22, 21, 1)];
    draft.ways.extend(links.map(|(from, to, time)| leap(from, to, WayKind::Teleport, time)));
    draft
}

fn alternatives(draft: Draft, via: Via) -> Vec<Alternative> {
    Router::new(drafted(draft)).alternatives(room(0), middle(0), room(21), Travel::DEFAULT, via)
}

#[test]
fn each_doorway_on_a_fair_route_is_an_alternative() {
    let draft = with_portals(two_passages(), &[1, 4, 5, 6, 17, 22]);
    let found = alternatives(draft.clone(), Via::CLUSTER_PORTALS);
    // The first is too near the start to tell routes apart, and the next three are one doorway.
    assert!(found.iter().map(|found| found.area.index()).eq([5, 17]), "{found:?}");
    assert!(found.iter().all(|found| found.origin == draft.areas[found.area.index()].center));
    assert!(found.iter().all(|found| found.extra < Centis(ROOM_TIME)));
    assert_eq!(alternatives(draft, Via::empty()), []);
}

#[test]
fn without_doorways_each_passage_has_an_alternative_halfway() {
    let found = alternatives(two_passages(), Via::CLUSTER_PORTALS | Via::VIEW_PORTALS);
    assert!(
        matches!(found.iter().map(|found| found.area.index()).collect::<Vec<_>>()[..], [4..=6, 14..=16]),
        "{found:?}"
    );
}
