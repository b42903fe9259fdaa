//! A page of its own in the stock menus.

#![no_main]

use harena_ui::prelude::*;

struct Embers;

impl Mod for Embers {
    fn extend(registry: &mut Registry) {
        let entry = Entry::new("Embers", Action::Open(|| Box::new(Self)));
        registry.main.insert(1, Entry { shown: |situation| !situation.spectating, ..entry });
    }
}

impl Page for Embers {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let (_, mut body) = frame.sheet("Embers", &[("Esc", "Back")]);
        let mut is_rich = harena_sdk::get_cvar("g_reward").as_deref() == Some("9");
        if frame.toggle(body.row(theme::ROW), "Rich rewards", &mut is_rich) {
            pages::set("g_reward", if is_rich { 9 } else { 5 });
        }
        frame.button(body.row(theme::BUTTON), "Light the pit").then(|| {
            pages::set("g_gametype", embers::EMBERS.0);
            pages::run("map pit");
            Transition::Close
        })
    }
}

harena_sdk::export_ui!(Menus<Embers>);
