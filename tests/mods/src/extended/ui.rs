//! The stock menus with a page of their own, which the second entry of the main menu opens.

#![no_main]

use harena_ui::prelude::*;

struct Extended;

impl Page for Extended {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let (_, mut body) = frame.sheet("The yard", &[("Esc", "Back")]);
        frame.button(body.row(theme::BUTTON), "Play in the yard").then(|| {
            pages::set("g_gametype", 32);
            Transition::Close
        })
    }
}

impl Mod for Extended {
    fn extend(registry: &mut Registry) {
        registry.main.insert(1, Entry::new("The yard", Action::Open(|| Box::new(Self))));
    }
}

harena_sdk::export_ui!(Menus<Extended>);
