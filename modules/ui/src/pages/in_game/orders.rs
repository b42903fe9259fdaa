//! Telling teammates what to do, in the words that bots know.

use harena_sdk::text;
use harena_shared::Team;

use crate::pages::{Choices, Outcome};
use crate::server::{self, Player};
use crate::{Page, Registry};

type Orders = &'static [(&'static str, &'static str)];

const ALWAYS: Orders = &[
    ("Follow me", "follow me"),
    ("Camp here", "camp here"),
    ("Do as you like", "roam"),
    ("Report", "report"),
];
const OF_ONESELF: Orders =
    &[("I will lead", "I am the leader"), ("I will not lead", "I stop being the leader")];

/// The page that asks whom to give an order.
pub fn team_orders(registry: &Registry) -> Box<dyn Page> {
    let Some(own) = Player::own().filter(|own| matches!(own.team, Team::Red | Team::Blue)) else {
        return Box::new(Choices::new("Team orders", "You are not on a team.", []));
    };
    let kind = server::game_type();
    let special = registry.modes.iter().find(|mode| mode.kind == kind).map_or(&[][..], |mode| mode.orders);
    let mates = server::players().into_iter().filter(|player| player.team == own.team && player.id != own.id);
    let names = ["Everyone".to_owned()].into_iter().chain(mates.map(|mate| mate.character.name));
    let listeners = names.map(|name| (name.clone(), Outcome::page(move || orders_for(&name, special))));
    let statements = OF_ONESELF.iter().map(|&(label, words)| (label.to_owned(), say(words)));
    Box::new(Choices::new("Team orders", "Whom do you want to tell?", listeners.chain(statements)))
}

fn orders_for(name: &str, special: Orders) -> Choices {
    let order = |&(label, words): &(&str, &str)| {
        (label.to_owned(), say(&format!("{} {words}", text::strip_colors(name))))
    };
    Choices::new(
        name,
        "Your team hears the order, and its bots obey.",
        special.iter().chain(ALWAYS).map(order),
    )
}

fn say(words: &str) -> Outcome {
    Outcome::Run(format!("say_team {}", text::quote(words)))
}
