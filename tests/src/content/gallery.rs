//! Made-up maps, models, images and fonts.
//!
//! The maps are a wall at x = 64 that fills the view from the origin. From the left it has two lightmapped
//! panels, a curve, and a triangle mesh above a panel that takes no marks. Each is 32 units wide.

use std::io::Cursor;

use glam::{Vec2, Vec3};
use harena_formats::bsp::{Bounds, Draft, Edition, Form, Lightmap, Piece, Vertex};
use harena_formats::samples::{self, Arm, Composition, Encoding};
use image::codecs::bmp::BmpEncoder;
use image::{DynamicImage, ExtendedColorType, ImageFormat, Rgb, RgbImage};

use crate::home::Home;

pub const BLACK: [u8; 3] = [0; 3];
pub const GREY: [u8; 3] = [64; 3];
pub const WHITE: [u8; 3] = [255; 3];
pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];
pub const YELLOW: [u8; 3] = [255, 255, 0];
pub const MAGENTA: [u8; 3] = [255, 0, 255];

/// The colours of every image's quarters, in reading order.
pub const QUARTERS: [[u8; 3]; 4] = [RED, GREEN, BLUE, WHITE];
/// The upper and lower half of each lightmap.
pub const LIGHT: [[[u8; 3]; 2]; 2] = [[RED, GREEN], [BLUE, YELLOW]];

const SCRIPT: &str = "
draft/0 { { map $whiteimage \n rgbGen const ( 0.25 0.25 0.25 ) \n } }
gallery/mesh { { map $whiteimage \n rgbGen const ( 0.25 0.25 0.25 ) \n } }
gallery/clean { surfaceparm nomarks \n { map $whiteimage \n rgbGen const ( 0.25 0.25 0.25 ) \n } }
gallery/lit0 { { map maps/scripted/lm_0000.tga \n tcGen lightmap \n rgbGen identity \n } }
gallery/lit1 { { map maps/scripted/lm_0001.tga \n tcGen lightmap \n rgbGen identity \n } }
gallery/mark { polygonOffset \n { map $whiteimage \n rgbGen const ( 1 0 1 ) \n } }
gallery/screen { { videoMap idlogo.roq \n rgbGen identity \n } }
models/arm_near { { map $whiteimage \n rgbGen const ( 1 1 1 ) \n } }
models/arm_far { { map $whiteimage \n rgbGen const ( 1 0 1 ) \n } }
";

/// A home whose `game` folder has all of it. With `HARENA_GALLERY=FOLDER`, a copy goes there, to be looked at.
pub fn home(game: &str) -> Home {
    let own = [
        ("scripts/gallery.shader", SCRIPT.into()),
        ("gallery/white.png", encode(RgbImage::from_pixel(8, 8, Rgb(WHITE)), ImageFormat::Png)),
        ("maps/plain.bsp", map(false).to_lit_bytes(&lightmaps(), Edition::Quake3)),
        ("maps/live.bsp", map(false).to_lit_bytes(&lightmaps(), Edition::QuakeLive)),
        ("maps/external.bsp", map(false).to_bytes()),
        ("maps/external/lm_0000.tga", encode(light(0, 256), ImageFormat::Tga)),
        ("maps/external/lm_0001.png", encode(light(1, 512), ImageFormat::Png)),
        ("maps/scripted.bsp", map(true).to_bytes()),
        ("maps/scripted/lm_0000.tga", targa(2, 24, &[], &light(0, 256), |[r, g, b]| vec![b, g, r])),
        ("maps/scripted/lm_0001.tga", targa(2, 24, &[], &light(1, 256), |[r, g, b]| vec![b, g, r])),
        ("models/vertices.md3", Arm::md3(0)),
        ("models/vertices_1.md3", Arm::md3(1)),
        ("models/bones.mdr", Arm::mdr(false)),
        ("models/packed.mdr", Arm::mdr(true)),
        ("models/joints.iqm", Arm::iqm(Encoding::Usual)),
        ("models/unusual.iqm", Arm::iqm(Encoding::Unusual)),
        ("models/arm.skin", b"Arm,gallery/mesh\r\ntag_hand,\r\n".to_vec()),
        ("fonts/a.ttf", samples::truetype(Composition::Plain)),
        ("fonts/a.otf", samples::opentype(Composition::Plain)),
        ("fonts/fontImage_16.dat", samples::font_table("fonts/page.tga")),
        ("fonts/page.png", encode(quarters(256, 256), ImageFormat::Png)),
    ];
    let copy = std::env::var_os("HARENA_GALLERY").map(std::path::PathBuf::from);
    own.into_iter().chain(images()).fold(Home::default(), |home, (name, bytes)| {
        if let Some(path) = copy.as_ref().map(|folder| folder.join(name)) {
            std::fs::create_dir_all(path.parent().unwrap())
                .and_then(|()| std::fs::write(&path, &bytes))
                .unwrap();
        }
        home.with(&format!("{game}/{name}"), bytes)
    })
}

/// [`QUARTERS`], in each form of each format. Those named `grey` have only the red channel of that.
pub fn images() -> Vec<(&'static str, Vec<u8>)> {
    let image = quarters(32, 32);
    let index = |color| QUARTERS.iter().position(|&it| it == color).unwrap() as u8;
    let indices: Vec<_> = image.pixels().map(|pixel| index(pixel.0)).collect();
    let grey = image::GrayImage::from_fn(32, 32, |x, y| image::Luma([image[(x, y)][0]]));
    let palette = QUARTERS.map(|[r, g, b]| [b, g, r]).concat();
    let short = |[r, g, b]: [u8; 3]| {
        (u16::from(r >> 3) << 10 | u16::from(g >> 3) << 5 | u16::from(b >> 3)).to_le_bytes()
    };

    let mut flagged = targa(2, 24, &[], &image, |[r, g, b]| vec![b, g, r]);
    flagged[17] = 0x20;
    let mut indexed_bmp = Vec::new();
    let mut encoder = BmpEncoder::new(&mut indexed_bmp);
    encoder.encode_with_palette(&indices, 32, 32, ExtendedColorType::L8, Some(&QUARTERS)).unwrap();
    let mut top_down = encode(image::imageops::flip_vertical(&image), ImageFormat::Bmp);
    top_down[22..26].copy_from_slice(&(-32i32).to_le_bytes());
    vec![
        ("images/plain.tga", targa(2, 24, &[], &image, |[r, g, b]| vec![b, g, r])),
        ("images/runs.tga", targa(10, 32, &[], &image, |[r, g, b]| vec![0x80, b, g, r, 255])),
        ("images/flagged.tga", flagged),
        ("images/grey.tga", targa(3, 8, &[], &image, |[r, ..]| vec![r])),
        ("images/grey_runs.tga", targa(11, 8, &[], &image, |[r, ..]| vec![0x80, r])),
        ("images/indexed.tga", targa(1, 8, &palette, &image, |color| vec![index(color)])),
        ("images/short.tga", targa(2, 16, &[], &image, |color| short(color).into())),
        ("images/misnamed.tga", encode(image.clone(), ImageFormat::Jpeg)),
        ("images/photo.jpg", encode(image.clone(), ImageFormat::Jpeg)),
        ("images/grey_photo.jpeg", encode(grey.clone(), ImageFormat::Jpeg)),
        ("images/odd.png", encode(quarters(22, 54), ImageFormat::Png)),
        ("images/deep.png", encode(DynamicImage::from(image.clone()).into_rgba16(), ImageFormat::Png)),
        ("images/grey_alpha.png", encode(DynamicImage::from(grey).into_luma_alpha8(), ImageFormat::Png)),
        ("images/paint.pcx", pcx(&indices)),
        ("images/windows.bmp", encode(image, ImageFormat::Bmp)),
        ("images/indexed_windows.bmp", indexed_bmp),
        ("images/top_down.bmp", top_down),
    ]
}

pub fn encode(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let (mut file, image) = (Cursor::new(Vec::new()), image.into());
    match format {
        // That library writes these from the top down, which Quake III does not honour.
        ImageFormat::Tga => image.flipv().write_to(&mut file, format).unwrap(),
        _ => image.write_to(&mut file, format).unwrap(),
    }
    file.into_inner()
}

fn quarters(width: u32, height: u32) -> RgbImage {
    RgbImage::from_fn(width, height, |x, y| Rgb(QUARTERS[(2 * (2 * y / height) + 2 * x / width) as usize]))
}

fn light(number: usize, side: u32) -> RgbImage {
    RgbImage::from_fn(side, side, |_, y| Rgb(LIGHT[number][(2 * y / side) as usize]))
}

fn lightmaps() -> [Lightmap; 2] {
    [0, 1].map(|number| light(number, 128).into_raw().try_into().unwrap())
}

/// Its header counts no bits of alpha.
fn targa(
    kind: u8,
    bits: u8,
    palette: &[u8],
    image: &RgbImage,
    pixel: impl Fn([u8; 3]) -> Vec<u8>,
) -> Vec<u8> {
    let (entries, has_palette) = (palette.len() as u8 / 3, u8::from(!palette.is_empty()));
    let size = [image.width(), image.height()].map(|side| (side as u16).to_le_bytes()).concat();
    let pixels: Vec<_> = image.rows().rev().flatten().flat_map(|color| pixel(color.0)).collect();
    [
        &[0, has_palette, kind, 0, 0, entries, 0, 24 * has_palette, 0, 0, 0, 0],
        &size[..],
        &[bits, 0],
        palette,
        &pixels,
    ]
    .concat()
}

/// 32 by 32 indices into [`QUARTERS`], none of which is high enough to be taken for a run.
fn pcx(indices: &[u8]) -> Vec<u8> {
    let mut header = [0; 128];
    header[..12].copy_from_slice(&[10, 5, 1, 8, 0, 0, 0, 0, 31, 0, 31, 0]);
    header[65..69].copy_from_slice(&[1, 32, 0, 1]);
    [&header[..], indices, &[12], QUARTERS.as_flattened(), &[0; 756]].concat()
}

/// If `is_scripted`, its shaders name their lightmaps, as a compiler has them do for engines that know no other way.
fn map(is_scripted: bool) -> Draft {
    let face = |shader: &str, lightmap, left: f32, [top, bottom]: [f32; 2]| {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|at| Vertex {
            position: Vec3::new(64.0, left - 32.0 * at.x, top + (bottom - top) * at.y),
            texture: at,
            lightmap: 0.05 + 0.9 * at,
            normal: Vec3::NEG_X,
            color: [64, 64, 64, 255],
        });
        Form::Face { shader: shader.to_owned(), lightmap, corners: corners.into() }
    };
    let panel = |number: u16, left| match is_scripted {
        true => face(&format!("gallery/lit{number}"), None, left, [48.0, -48.0]),
        false => face("gallery/white", Some(number), left, [48.0, -48.0]),
    };
    let curve = [(64.0, 0.0), (48.0, -16.0), (64.0, -32.0)]
        .map(|(x, y)| [48.0, 0.0, -48.0].map(|z| Vec3::new(x, y, z)));
    let floor = Bounds { min: Vec3::new(-128.0, -128.0, -128.0), max: Vec3::new(128.0, 128.0, -96.0) };
    let forms = [
        Form::Patch(3, curve.concat()),
        panel(0, 64.0),
        panel(1, 32.0),
        face("gallery/mesh", None, -32.0, [48.0, 0.0]),
        face("gallery/clean", Some(0), -32.0, [0.0, -48.0]),
        Form::Brush(floor, Vec::new()),
    ];
    Draft {
        bounds: Bounds { min: Vec3::splat(-128.0), max: Vec3::splat(128.0) },
        dividers: Vec::new(),
        models: vec![forms.map(|form| Piece { form, contents: 1, surface_flags: 0 }).into()],
        entity_text: "{\n\"classname\" \"worldspawn\"\n}\n{\n\"classname\" \"info_player_deathmatch\"\n\"origin\" \"0 0 -64\"\n}\n"
            .to_owned(),
    }
}
