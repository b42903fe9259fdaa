//! How effects are drawn. Shaders that differ only in a picture or a number are written here, and the rest
//! are in `texts/effects.shader`.

use std::fmt::Write;

use super::effects::FRAMES;
use crate::Files;

/// The icons must be among `files` already.
pub(super) fn add(files: &mut Files) {
    let is_sprite = |name: &&str| {
        ["icons/", "sprites/", "gfx/2d/", "menu/"].iter().any(|folder| name.starts_with(folder))
    };
    let sprites = files.iter().filter_map(|(path, _)| path.strip_suffix(".tga")).filter(is_sprite);
    let mut script = String::new();
    let mut add =
        |name: &str, stages: String| _ = writeln!(script, "{name}\n{{\nnoPicMip\ncull none\n{stages}}}");
    let stage = |map: &str, rest: &str| format!("{{\n{map}\nblendFunc blend\n{rest}\n}}\n");

    let film = |first: u8, rate: f32| {
        (first..first + FRAMES)
            .fold(format!("animMap {rate}"), |line, frame| format!("{line} gfx/effects/fire{frame}.tga"))
    };
    let blasts = [
        ("rocketExplosion", 8.0, "0.7 0.7 0.7"),
        ("grenadeExplosion", 13.3, "0.7 0.7 0.7"),
        ("bfgExplosion", 13.3, "0.25 0.6 1"),
    ];
    for (name, rate, tint) in blasts {
        // Each picture fades into the next.
        let layer = |first, wave| {
            stage(
                &film(first, rate),
                &format!("rgbGen const ( {tint} )\nalphaGen wave {wave} 0 1.6 0 {rate}"),
            )
        };
        add(name, layer(0, "inversesawtooth") + &layer(1, "sawtooth"));
    }
    for step in 0..23 {
        add(
            &format!("explode1{}", step + 1),
            stage(&format!("clampMap gfx/effects/fire{}.tga", step / 3), "rgbGen identity"),
        );
    }

    let tinted = "rgbGen vertex\nalphaGen vertex";
    for name in [
        "smokePuff",
        "shotgunSmokePuff",
        "hasteSmokePuff",
        "nailtrail",
        "leisplash",
        "leismoke1",
        "leismoke2",
        "leismoke3",
        "leismoke4",
    ] {
        add(name, "entityMergable\n".to_owned() + &stage("clampMap gfx/effects/smoke.tga", tinted));
    }
    // An image with no script is opaque when it is drawn as a sprite.
    for name in sprites {
        add(name, stage(&format!("clampMap {name}.tga"), tinted));
    }
    for medal in ["impressive", "excellent", "gauntlet", "defend", "assist", "capture"] {
        add(&format!("medal_{medal}"), stage(&format!("clampMap menu/medals/medal_{medal}.tga"), tinted));
    }
    add("disconnected", stage("clampMap gfx/2d/net.tga", tinted));

    let marks = [
        ("markShadow", "shadow"),
        ("gfx/damage/bullet_mrk", "hole"),
        ("gfx/damage/hole_lg_mrk", "hole"),
        ("gfx/damage/burn_med_mrk", "scorch"),
        ("leiblood2", "shadow"),
    ];
    for (name, picture) in marks {
        let darken = "blendFunc GL_ZERO GL_ONE_MINUS_SRC_COLOR\nrgbGen exactVertex";
        add(name, format!("polygonOffset\n{{\nclampMap gfx/effects/{picture}.tga\n{darken}\n}}\n"));
    }

    let flashes = [
        ("fire", "const ( 1 0.5 0.16 )"),
        ("blue", "const ( 0.2 0.42 1 )"),
        ("violet", "const ( 0.6 0.25 1 )"),
        ("owner", "entity"),
    ];
    for (name, tint) in flashes {
        add(
            &format!("flash/{name}"),
            format!("{{\nclampMap gfx/effects/flame.tga\nblendFunc add\nrgbGen {tint}\n}}\n"),
        );
    }

    // A powerup is a film of energy round its wearer, by so many units.
    let coats = [
        ("quad", 1.2, "0.01 0.06 0.32"),
        ("quadWeapon", 0.3, "0.01 0.05 0.25"),
        ("blueflag", 1.2, "0.32 0.02 0.01"),
        ("battleSuit", 1.0, "0.22 0.14 0.01"),
        ("battleWeapon", 0.3, "0.16 0.1 0.01"),
        ("regen", 1.2, "0.3 0.02 0.04"),
        ("invisibility", 0.0, "0.02 0.025 0.03"),
    ];
    for (name, gap, tint) in coats {
        let film = "map gfx/effects/energy.tga\ntcGen environment\ntcMod scroll 0.5 0.3\nblendFunc add";
        add(
            &format!("powerups/{name}"),
            format!(
                "cull front\ndeformVertexes wave 100 sin {gap} 0 0 0\n{{\n{film}\nrgbGen const ( {tint} )\n}}\n"
            ),
        );
    }
    files.add("scripts/effects.shader", super::text(include_str!("texts/effects.shader")));
    files.add("scripts/families.shader", script);
}
