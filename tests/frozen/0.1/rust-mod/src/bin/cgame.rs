//! What a player sees, on top of the stock cgame.

#![no_main]

use embers::{BURN, FLARE_GUN, KINDLED, LIT};
use harena_cgame::prelude::*;

const ORANGE: Color = Color::rgb(255, 120, 0);

const LOOK: WeaponLook = WeaponLook {
    missile: Some(Missile {
        body: Body::Model("models/ammo/rocket/rocket.md3"),
        trail: Trail::None,
        glow: Some(Glow { radius: 100.0, color: Vec3::X }),
        sound: None,
    }),
    impact: Impact { on_flesh: true, ..Impact::NONE },
    ..WeaponLook::PLAIN
};

#[derive(Default)]
struct Seen(u32);

struct Embers;

impl Mod for Embers {
    fn extend(registry: &mut Registry) {
        embers::add_rows(&mut registry.weapons, &mut registry.items);
        registry.looks.insert(FLARE_GUN, LOOK);
        registry.assets.push(Asset::Shader("smokePuff"));
        registry.events.insert(KINDLED, Reaction::Call(kindled));
        registry.obituaries.insert(BURN, Obituary { murder: "was lit by {killer}", accident: "caught fire" });
        registry.commands.insert("embers", Command { help: "Tells how the night goes.", run: report });
        registry.hud.push(Element { name: "lit", shown: Shown::InPlay, draw });
    }
}

fn kindled(stage: &mut Stage, at: &Occurrence) {
    stage.data.get_mut::<Seen>().0 += 1;
    stage.play("sound/misc/w_pkup.wav", Source::Listener, Channel::Feedback);
    if let Some(shader) = stage.media.shader("smokePuff") {
        let puff = Particle::new(effects::sprite(shader, at.origin, 8.0, 0.0), stage.state.time, 500);
        stage.effects.add(Particle { velocity: Vec3::Z * 20.0, fade: Fade::Alpha, ..puff });
    }
}

fn report(stage: &mut Stage, _: &Args) {
    let (seen, lit) = (stage.data.get_mut::<Seen>().0, stage.state.player.stat(LIT));
    log!("{}: seen {seen}, lit {lit}", stage.state.server.text(configstring::FREE.start));
}

fn draw(stage: &mut Stage, canvas: &mut Canvas) {
    canvas.fill(Rect::new(0.0, canvas.size.y / 2.0 - 20.0, 40.0, 40.0), ORANGE);
    let line = stage.state.player.stat(LIT).to_string();
    canvas.text(vec2(50.0, canvas.size.y / 2.0), &line, Style::new(16.0, Align::Left).colored(ORANGE));
}

harena_sdk::export_cgame!(Presentation<Embers>);
