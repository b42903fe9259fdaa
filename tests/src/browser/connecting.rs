//! What modules are told of the way into a match, and of a demo.

use harena_client::Key;
use harena_vm::host::Phase;

use crate::arena::Arena;
use crate::desk::Desk;
use crate::home::Home;
use crate::legacy::openarena;
use crate::menus::visitor::Visitor;
use crate::online::{SERVER, Wire, map_pak};
use crate::pictures;

/// A player who is a little way into fetching a server's map.
fn downloading(home: Home) -> Wire {
    let server = Home::default().with("baseoa/rare.pk3", map_pak("rare", 0));
    let arena = Arena::start(server, "+set sv_pure 1 +set sv_allowDownload 1 +set sv_dlRate 100 +map rare");
    let mut wire = Wire::new(arena, home, "");
    wire.operate(&format!("connect {SERVER}"));
    wait_for_share(&mut wire, 0.1);
    wire
}

fn wait_for_share(wire: &mut Wire, share: f32) {
    wire.run_until("a share of the file", |wire| {
        let download = wire.desk.engine.client.joining().and_then(|joining| joining.download);
        download.is_some_and(|it| it.size.is_some_and(|size| it.received as f32 >= size as f32 * share))
    });
}

#[test]
fn the_stock_bar_grows_with_the_download_and_escape_leads_back_to_the_menu() {
    // The longest line of orange in the lower half of the screen.
    let bar = |wire: &mut Wire| {
        let picture = wire.desk.picture();
        let orange = |row: image::buffer::Pixels<_>| {
            row.filter(|it: &&image::Rgb<u8>| it[0] > 200 && it[2] < 90).count()
        };
        picture.rows().skip(picture.height() as usize / 2 - 10).map(orange).max().unwrap()
    };
    let mut wire = downloading(Home::default());
    let short = bar(&mut wire);
    wait_for_share(&mut wire, 0.6);
    let long = bar(&mut wire);
    assert!(short > 10 && long > 4 * short, "{short} {long}");

    wire.desk.tap(Key::ESCAPE);
    assert_eq!(wire.phase(), Phase::Disconnected);
    wire.run_for(200);
    assert!(pictures::colors(&wire.desk.picture()) > 200);
}

#[test]
fn the_mouse_and_a_gamepad_cancel_too_but_a_held_enter_does_not() {
    let ways: [fn(&mut Desk); 2] = [|desk| desk.click(235.0, 148.0), |desk| desk.press("PAD0_B")];
    let mut desk = Desk::start(Home::default(), "+set net_enabled 1 +set r_picmip 4");
    for cancel in ways {
        desk.operate(&format!("connect {SERVER}"));
        desk.press("ENTER");
        desk.sees("Connecting");
        cancel(&mut desk);
        assert_eq!(desk.engine.client.phase(), Phase::Disconnected);
    }
}

#[test]
fn openarenas_menu_is_told_of_the_download_in_its_cvars() {
    let mut wire = downloading(Home::default().with("baseoa/vm/ui.wasm", openarena("ui")));
    let early = wire.desk.picture();
    wait_for_share(&mut wire, 0.6);

    let [count, size] =
        ["cl_downloadCount", "cl_downloadSize"].map(|name| wire.desk.cvar(name).parse::<f32>().unwrap());
    assert_eq!(wire.desk.cvar("cl_downloadName"), "baseoa/rare.pk3");
    assert!((0.5..0.7).contains(&(count / size)), "{count} of {size}");
    assert!(pictures::difference(&early, &wire.desk.picture()) > 0.001);
}

#[test]
fn openarenas_cgame_knows_a_demo_and_so_does_not_try_to_predict_it() {
    let home = Home::default().with("baseoa/vm/cgame.wasm", openarena("cgame"));
    let mut desk = Desk::start(home, "+set r_picmip 4 +set cg_showmiss 1 +demo demo088-test1");
    desk.wait_for(Phase::Playing);
    desk.run_for(2000);

    let console = desk.console();
    assert!(
        console.contains("Running vm/cgame.wasm") && desk.engine.client.phase() == Phase::Playing,
        "{console}"
    );
    assert!(
        ["not moved", "Prediction miss", "exceeded"].iter().all(|sign| !console.contains(sign)),
        "{console}"
    );
}
