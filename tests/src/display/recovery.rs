//! The match goes on through `vid_restart` and the loss of the graphics device.

use harena_renderer::RenderError;

use super::*;
use crate::desk::FRAME;

const LOST: &str = "starting the graphics again";

/// Only a frame that is drawn can find the device gone.
fn lose_device(desk: &mut Desk) {
    desk.operate("vid_crash; screenshot lost");
    desk.run_for(FRAME);
}

fn goes_on_through_a_restart_and_a_loss(mut desk: Desk) {
    desk.wait_for(Phase::Playing);
    desk.run_for(1000);
    for upheaval in [|desk: &mut Desk| desk.operate("vid_restart"), lose_device] {
        let before = desk.level_time();

        upheaval(&mut desk);
        desk.run_for(1000);

        assert!((900..1200).contains(&(desk.level_time() - before)), "{}", desk.console());
        assert!(pictures::colors(&desk.picture()) > 1000);
    }
    assert!(
        desk.console().matches(LOST).count() == 1 && !desk.console().contains("ERROR"),
        "{}",
        desk.console()
    );
}

#[test]
fn a_match_goes_on() {
    goes_on_through_a_restart_and_a_loss(Desk::start(
        Home::default(),
        &format!("{SMALL} +set r_picmip 2 +map oa_dm1"),
    ));
}

#[test]
fn a_demo_goes_on_with_old_modules() {
    goes_on_through_a_restart_and_a_loss(with_old(&["cgame", "ui"], "+set r_picmip 3 +demo demo088-test1"));
}

#[test]
fn a_loss_while_an_old_cgame_shows_its_progress_is_no_fault_of_the_cgame() {
    let mut desk = with_old(&["cgame"], "+set r_picmip 3");

    desk.operate("map oa_dm1; vid_crash");
    desk.wait_for(Phase::Playing);
    desk.run_for(500);

    assert!(pictures::colors(&desk.picture()) > 1000);
    assert!(desk.console().contains(LOST) && !desk.console().contains("ERROR"), "{}", desk.console());
}

#[test]
fn a_device_that_keeps_failing_gets_lighter_settings_then_loses_the_match_and_then_ends_the_program() {
    let mut desk = Desk::start(Home::default(), "+set r_picmip 4 +set r_bloom 1 +map oa_dm1");
    desk.wait_for(Phase::Playing);

    for (has_bloom, phase) in [
        ("on", Phase::Playing),
        ("off", Phase::Playing),
        ("off", Phase::Playing),
        ("off", Phase::Disconnected),
    ] {
        lose_device(&mut desk);
        assert_eq!((&*info(&mut desk, "Bloom"), desk.engine.client.phase()), (has_bloom, phase));
    }

    desk.engine.common.queue("vid_crash; screenshot lost", Rights::Operator);
    let failure = (0..3).find_map(|_| desk.engine.frame(FRAME).err());
    assert!(matches!(failure, Some(RenderError::Device(_))), "{failure:?}");
}
