//! The seeker's looks: a corkscrew trail, a ring of sparks, and a HUD that shows locks.

use std::f32::consts::TAU;

use harena_cgame::prelude::*;

use crate::{DIRECT_HIT, LOCK, PURSUERS, SEEKER, SPLASH};

/// A round glow that adds to what is behind it, and takes the colour of its sprite.
const SPARK: &str = "railDisc";
const FIREBALL: &str = "grenadeExplosion";
const LOCK_SOUND: &str = "sound/weapons/proxmine/wstbtick.wav";

const GREEN: Color = Color::rgb(70, 255, 140);
const GREEN_LIGHT: Vec3 = Vec3::new(0.25, 1.0, 0.5);

/// Milliseconds between the sparks of a trail, and for one turn of its corkscrew.
const SPARK_INTERVAL: i32 = 10;
const TWIST: i32 = 320;
/// Milliseconds that the brackets take to close on a target.
const CLOSING: i32 = 200;

const LOOK: WeaponLook = WeaponLook {
    flash_color: GREEN_LIGHT,
    fire_sounds: &["sound/weapons/rocket/rocklf1a.wav"],
    missile: Some(Missile {
        body: Body::Model("models/ammo/rocket/rocket.md3"),
        trail: Trail::Custom(lay_corkscrew),
        glow: Some(Glow { radius: 200.0, color: GREEN_LIGHT }),
        sound: Some("sound/weapons/rocket/rockfly.wav"),
    }),
    impact: Impact {
        sounds: &["sound/weapons/rocket/rocklx1a.wav"],
        blast: Blast::Custom(burst),
        on_flesh: true,
        ..Impact::NONE
    },
    ..WeaponLook::PLAIN
};

/// The mod.
pub struct Homing;

impl Mod for Homing {
    fn extend(registry: &mut Registry) {
        crate::add_rows(&mut registry.weapons, &mut registry.items);
        registry.looks.insert(SEEKER, LOOK);
        registry.assets.extend([Asset::Shader(SPARK), Asset::Shader(FIREBALL), Asset::Sound(LOCK_SOUND)]);

        let obituary = |murder| Obituary { murder, accident: "stood too near {their} own seeker" };
        registry.obituaries.insert(DIRECT_HIT, obituary("was hunted down by {killer}'s seeker"));
        registry.obituaries.insert(SPLASH, obituary("almost shook off {killer}'s seeker"));

        registry.hud.push(Element { name: "lock", shown: Shown::InPlay, draw: draw_lock });
        registry.hud.push(Element { name: "pursuers", shown: Shown::InPlay, draw: draw_pursuers });
    }
}

/// Two strands of sparks that wind around the missile's path.
fn lay_corkscrew(stage: &mut Stage, missile: EntityId, since: i32) {
    let Some(shader) = stage.media.shader(SPARK) else { return };
    let missile = stage.state.entities[missile];
    for time in ticks(since, stage.state.time, SPARK_INTERVAL) {
        let roll = time.rem_euclid(TWIST) as f32 * 360.0 / TWIST as f32;
        let [_, outward, _] = effects::axes_along(missile.state.position.delta, roll);
        for (side, color) in [(outward, GREEN), (-outward, Color::rgb(90, 190, 255))] {
            let sprite = effects::sprite(shader, missile.position_at(time) + side * 4.0, 2.5, 0.0);
            let spark = Particle::new(Entity { color, ..sprite }, time, 1200);
            let spark = Particle { velocity: side * 8.0, fade: Fade::Brightness, clearance: 24.0, ..spark };
            stage.effects.add(spark);
        }
    }
}

/// A fireball, and a ring of sparks that spreads over the surface that was hit.
fn burst(stage: &mut Stage, origin: Vec3, normal: Vec3) {
    const SPARKS: u8 = 32;
    let (center, now) = (origin + normal * 12.0, stage.state.time);
    if let Some(shader) = stage.media.shader(FIREBALL) {
        let ball = Particle::new(effects::sprite(shader, center, 24.0, 0.0), now, 600);
        let glow = Some(Glow { radius: 300.0, color: GREEN_LIGHT });
        stage.effects.add(Particle { growth: 32.0, fade: Fade::Alpha, glow, ..ball });
    }
    let Some(shader) = stage.media.shader(SPARK) else { return };
    let [_, left, up] = effects::axes_along(normal, 0.0);
    let spark = Particle::new(Entity { color: GREEN, ..effects::sprite(shader, center, 5.0, 0.0) }, now, 500);
    for index in 0..SPARKS {
        let (sin, cos) = (f32::from(index) * TAU / f32::from(SPARKS)).sin_cos();
        stage.effects.add(Particle {
            velocity: (left * cos + up * sin) * 200.0,
            fade: Fade::Brightness,
            ..spark
        });
    }
}

/// The target that the HUD last showed, and since when.
#[derive(Default)]
struct Lock {
    target: Option<EntityId>,
    since: Stopwatch,
}

/// Four brackets that close on the target, with its distance.
fn draw_lock(stage: &mut Stage, canvas: &mut Canvas) {
    let (target, now) = (world::entity(stage.state.player.stat(LOCK) - 1), stage.state.time);
    if stage.data.get_mut::<Lock>().target != target {
        *stage.data.get_mut() = Lock { target, since: Stopwatch::at(now) };
        if target.is_some() {
            stage.play(LOCK_SOUND, Source::Listener, Channel::Feedback);
        }
    }
    let Some(target) = target.map(|it| &stage.state.entities[it]).filter(|it| it.present) else { return };
    let camera = &stage.state.camera;
    let [Some(middle), Some(top)] = [4.0, 40.0].map(|up| camera.project(target.origin + Vec3::Z * up)) else {
        return;
    };
    let center = canvas.in_view(middle);
    let opening = 40.0 * stage.data.get_mut::<Lock>().since.remaining(now, CLOSING);
    let half = ((middle.y - top.y) * canvas.view.size.y).clamp(14.0, 90.0) + opening;

    for side in [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(1.0, 1.0)] {
        let corner = center + side * half;
        for arm in [vec2(10.0, 2.0), vec2(2.0, 10.0)] {
            canvas.fill(Rect { position: corner.min(corner - side * arm), size: arm }, GREEN);
        }
    }
    // A player is about 32 units to the metre.
    let label = format!("LOCK {:.0} m", target.origin.distance(camera.eye.origin) / 32.0);
    canvas.text(center + Vec2::Y * (half + 12.0), &label, Style::new(13.0, Align::Center).colored(GREEN));
}

/// A warning that pulses while a missile is after the player.
fn draw_pursuers(stage: &mut Stage, canvas: &mut Canvas) {
    let line = match stage.state.player.stat(PURSUERS) {
        ..=0 => return,
        1 => "MISSILE INBOUND".to_owned(),
        count => format!("{count} MISSILES INBOUND"),
    };
    let color = hud::ALARM.dimmed(if stage.state.time & 128 == 0 { 1.0 } else { 0.7 });
    canvas.text(canvas.size * vec2(0.5, 0.72), &line, Style::new(18.0, Align::Center).colored(color));
}
