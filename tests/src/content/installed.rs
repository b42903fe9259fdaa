//! Every image, shader, model, skin and sound of the installed paks.
//!
//! The figures are those of Debian's OpenArena 0.8.8 with the first community map pack.

use std::collections::BTreeSet;

use harena_formats::shader::Script;
use harena_renderer::{AssetError, Settings};
use harena_scene::ShaderUse;
use harena_sound::Sample;
use harena_vfs::{BASE_GAME, Roots, Vfs};

use super::studio::{Studio, plain};
use crate::home::{self, Home};

const IMAGES: [&str; 6] = ["tga", "jpg", "jpeg", "png", "pcx", "bmp"];

/// Images are decoded in full, and then only one pixel of each is kept.
fn studio(home: Home) -> Studio {
    let install = harena_vfs::find_install().expect("OpenArena's data, which `cargo xtask test` installs");
    let roots = Roots { install, home: home.path(""), base_game: BASE_GAME.to_owned(), game: None };
    Studio::open(&roots, home, Settings { picmip: 16, ..Settings::default() })
}

/// The files with one of `extensions`, by their full names in lower case.
fn files(vfs: &Vfs, extensions: &[&str]) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for pak in vfs.places().filter(|place| place.checksum().is_some()) {
        let archive = zip::ZipArchive::new(std::fs::File::open(&pak.path).unwrap()).unwrap();
        found.extend(archive.file_names().map(|name| name.unwrap().to_ascii_lowercase()));
    }
    found.retain(|name| name.rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension)));
    found
}

/// The image that `message` says was not found, once it is certain that the paks have nothing by that name.
fn truly_missing(vfs: &Vfs, message: &str) -> String {
    let name = message.strip_suffix(": not found").unwrap_or_else(|| panic!("{message}"));
    let name = name.rsplit(": ").next().unwrap().trim_end_matches(')');
    let stem = name.rsplit_once('.').filter(|(_, end)| IMAGES.contains(end)).map_or(name, |(stem, _)| stem);
    assert!(!IMAGES.iter().any(|extension| vfs.exists(&format!("{stem}.{extension}"))), "{message}");
    stem.to_owned()
}

#[test]
fn every_image_and_every_shader_whose_images_exist_loads() {
    let vfs = home::installed();
    let images = files(&vfs, &IMAGES);
    // A shader of the same name, or a twin of another format, would hide an image that was asked for by name.
    let probe = |(number, file)| format!("probe/{number} {{ {{ map \"{file}\"\n}} }}\n");
    let probes: String = images.iter().enumerate().map(probe).collect();
    let mut studio = studio(Home::default().with("baseoa/scripts/probes.shader", probes));
    for (number, file) in images.iter().enumerate() {
        studio.renderer.register_shader(&format!("probe/{number}"), ShaderUse::Mipmapped).expect(file);
    }
    let list = studio.renderer.image_list();
    let loaded: BTreeSet<_> = list[1..list.len() - 1].iter().map(|row| row[29..].to_owned()).collect();
    assert_eq!(images.symmetric_difference(&loaded).collect::<Vec<_>>(), [""; 0]);

    let mut names = BTreeSet::new();
    for file in files(&vfs, &["shader"]).iter().filter(|file| file.starts_with("scripts/")) {
        let definitions = Script::parse(file, &vfs.read(file).unwrap()).definitions;
        names.extend(definitions.into_iter().map(|definition| definition.name.to_ascii_lowercase()));
    }
    let (mut stageless, mut lacking, mut missing) = (0, 0, BTreeSet::new());
    for name in &names {
        match studio.renderer.register_shader(name, ShaderUse::Mipmapped).map_err(|error| error.to_string()) {
            Ok(_) => {}
            // These only tell the map compiler something, as `common/clip` does.
            Err(message) if message.ends_with("its script has no stages") => stageless += 1,
            Err(message) => {
                lacking += 1;
                missing.insert(truly_missing(&vfs, &message));
            }
        }
    }
    assert_eq!([images.len(), names.len(), stageless, lacking, missing.len()], [3206, 2228, 28, 360, 275]);
    let warnings = studio.renderer.take_warnings();
    assert!(
        matches!(&warnings[..], [only] if only.contains("menuback_blueiNO: unknown blend")),
        "{warnings:?}"
    );
}

#[test]
fn every_model_and_skin_loads() {
    let mut studio = studio(Home::default());
    let (models, skins) = (files(&studio.vfs, &["md3", "mdr", "iqm"]), files(&studio.vfs, &["skin"]));
    let refusals: Vec<AssetError> =
        models.iter().filter_map(|file| studio.renderer.register_model(file).err()).collect();
    assert_eq!((refusals, studio.renderer.take_warnings()), Default::default());
    for file in &skins {
        studio.renderer.register_skin(file).expect(file);
    }

    let list = studio.renderer.shader_list();
    let faults = list.iter().filter_map(|row| row.split_once("(DEFAULTED: ")?.1.strip_suffix(')'));
    let (stageless, lacking): (Vec<_>, Vec<_>) = faults.partition(|fault| fault.ends_with("has no stages"));
    let missing: BTreeSet<_> = lacking.iter().map(|message| truly_missing(&studio.vfs, message)).collect();
    let detailed =
        studio.renderer.model_list().iter().filter(|row| row.trim_start().starts_with(['2', '3'])).count();
    assert_eq!([models.len(), detailed, skins.len(), stageless.len(), missing.len()], [293, 49, 276, 0, 57]);
}

#[test]
fn every_sound_and_all_music_decodes() {
    let vfs = home::installed();
    let sounds = files(&vfs, &["wav", "ogg"]);
    let decode =
        |file: &String| Sample::decode(file, vfs.read(file).unwrap()).err().map(|error| error.to_string());
    assert_eq!((sounds.len(), sounds.iter().filter_map(decode).collect::<Vec<_>>()), (520, Vec::new()));
}

#[test]
fn an_image_from_a_pak_is_kept_for_as_long_as_each_map_uses_it() {
    let mut studio = Studio::open(home::installed().roots(), Home::default(), plain());
    let shader = studio.shader("levelshots/oa_dm1");
    let first = studio.show(shader, 0);
    let held = [true, false, false].map(|is_used| {
        studio.renderer.reset(studio.vfs.clone(), plain());
        let held = studio.renderer.image_list().len() - 2;
        if is_used {
            let shader = studio.shader("levelshots/oa_dm1");
            assert!(studio.show(shader, 0) == first);
        }
        held
    });
    assert_eq!(held, [1, 1, 0]);
}
