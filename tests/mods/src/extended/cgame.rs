//! The stock cgame with an event, a command and a HUD of its own, for the game beside it.

#![no_main]

use harena_cgame::prelude::*;

struct Extended;

#[derive(Default)]
struct Flares(u32);

impl Mod for Extended {
    fn extend(registry: &mut Registry) {
        let count = |stage: &mut Stage, at: &Occurrence| stage.data.get_mut::<Flares>().0 += at.parm as u32;
        registry.events.insert(Event::custom(0), Reaction::Call(count));
        registry.commands.insert("report", Command { help: "Prints the goal and the flares.", run: report });

        let status = registry.remove_hud("status");
        let draw = |_: &mut Stage, canvas: &mut Canvas| {
            canvas.fill(Rect::new(0.0, canvas.size.y - 40.0, 40.0, 40.0), Color::rgb(255, 0, 255));
        };
        registry.hud.push(Element { draw, ..status });
    }
}

fn report(stage: &mut Stage, _: &Args) {
    let flares = stage.data.get::<Flares>().map_or(0, |flares| flares.0);
    log!("{}: {flares}", stage.state.server.text(configstring::FREE.start));
}

harena_sdk::export_cgame!(Presentation<Extended>);
