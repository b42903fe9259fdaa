//! Progress, cancelling, and maps that are huge or make no sense.

use super::*;

fn refusal(yard: &Yard) -> String {
    yard.try_survey(&Progress::default()).unwrap_err().to_string()
}

#[test]
fn a_survey_is_the_same_each_time_and_ends_at_a_hundred_percent() {
    let (yard, progress) = (Yard::new().wall([[32, -64, 0], [160, 64, 40]]), Progress::default());
    assert_eq!(yard.try_survey(&progress), yard.try_survey(&Progress::default()));
    assert_eq!(progress.percent(), 100);
}

#[test]
fn another_thread_can_watch_a_survey_and_cancel_it() {
    let mut yard = Yard::empty().wall([[-15_000, -15_000, -16], [15_000, 15_000, 0]]);
    yard.0.bounds = bsp::Bounds { min: Vec3::splat(-16_000.0), max: Vec3::splat(16_000.0) };
    let progress = Progress::default();
    std::thread::scope(|scope| {
        let survey = scope.spawn(|| yard.try_survey(&progress));
        while progress.percent() == 0 && !survey.is_finished() {
            std::thread::yield_now();
        }
        progress.cancel();
        assert_eq!(survey.join().unwrap(), Err(SurveyError::Cancelled));
    });
}

#[test]
fn a_map_past_a_limit_is_refused_with_the_limit() {
    let mut wide = Yard::new();
    wide.0.bounds = bsp::Bounds { min: Vec3::splat(-1e30), max: Vec3::splat(1e30) };
    for number in 0..900 {
        wide = wide
            .entity("item_quad", &[("origin", &format!("{} {} 0", number % 30 * 2000, number / 30 * 2000))]);
    }
    assert_eq!(refusal(&wide), "the map has more than 4194304 columns of 16 by 16 units");

    let mut tall =
        (0..300).map(|it| [[-999, -999, it * 64], [999, 999, it * 64 + 8]]).fold(Yard::new(), Yard::wall);
    tall.0.bounds.max.z = 20_000.0;
    assert_eq!(refusal(&tall), "the map has more than 256 floors above one another");

    let busy = (0..1025).fold(Yard::new(), |yard, _| yard.model("func_door", [[0; 3], [8; 3]], &[]));
    assert_eq!(refusal(&busy), "the map has more than 1024 triggers and movers");
    assert_eq!(refusal(&Yard::empty()), "the map has nowhere to stand");
}

#[test]
fn senseless_numbers_in_entities_do_no_harm() {
    for number in ["nan", "-1e38", "1e38", "1e-38", "-1", "0"] {
        let vector = [number; 3].join(" ");
        let mut keys =
            ["speed", "height", "lip", "dmg", "angle", "gravity"].map(|key| (key, number)).to_vec();
        keys.extend([("targetname", "all"), ("target", "all")]);
        let mut yard = Yard::new().entity("target_relay", &[&keys[..], &[("origin", &vector)]].concat());
        yard.0.entity_text = yard.0.entity_text.replacen('{', &format!("{{ \"gravity\" \"{number}\""), 1);
        let classes = [
            "func_plat",
            "func_bobbing",
            "func_door",
            "trigger_push",
            "trigger_teleport",
            "trigger_multiple",
        ];
        for (y, class) in (-200..).step_by(70).zip(classes) {
            yard = yard.model(class, [[128, y, 0], [160, y + 16, 16]], &keys);
        }
        let router = yard.entity("target_push", &keys).entity("item_quad", &[("origin", &vector)]).survey();
        assert_eq!(moves(&router, on(-200, -200, 0), on(-200, 200, 0)), Some(vec![]), "{number}");
    }
}
