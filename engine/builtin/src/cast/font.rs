//! The console's font: Latin-1, drawn with one round pen in cells of 8 by 16.

use glam::{Vec2, Vec3, vec2};

use crate::Files;
use crate::paint::{Canvas, shape};

/// Half the pen's width.
const PEN: f32 = 0.62;
/// Pixels to one unit of a cell.
const SCALE: u32 = 2;

/// Each character, and its strokes with spaces between. A point is two hexadecimal digits: x from 0 to 8, and y
/// from the top. Capitals reach from 3 to c, and small letters from 6. A stroke only bends towards a point
/// that has `~` before it.
#[rustfmt::skip]
const STROKES: &[(char, &str)] = &[
    ('!', "4349 4c"), ('"', "2325 6365"), ('#', "342c 745c 0686 0a8a"),
    ('$', "85~8444~0406~0848~888a~8c4c~0c0b 424e"), ('%', "840c 0424260604 6a8a8c6c6a"),
    ('&', "8c26~0333~6357~0809~0c3c~7c88"), ('\'', "4346"), ('(', "62~2528~2b6e"), (')', "22~6568~6b2e"),
    ('*', "444a 0589 8509"), ('+', "454b 0888"), (',', "4b4c2e"), ('-', "1878"), ('.', "4b4c"), ('/', "731d"),
    (':', "4647 4b4c"), (';', "4647 4b4c2e"), ('<', "85088b"), ('=', "0686 0a8a"), ('>', "05880b"),
    ('?', "05~0343~8385~8657~4849 4c"), ('@', "8a87~8444~0407 070b~0e4e7e 87~3739~3b8a"), ('[', "62222e6e"),
    ('\\', "137d"), (']', "22626e2e"), ('^', "074387"), ('_', "0e8e"), ('`', "2254"),
    ('{', "72~4244~4818 18~484c~4e7e"), ('|', "424e"), ('}', "12~4244~4878 78~484c~4e1e"),
    ('~', "09~2648~6a87"),
    ('0', "43~8386 8689~8c4c~0c0906~0343 4748"), ('1', "15434c 1c7c"), ('2', "05~0343~8385~87480c8c"),
    ('3', "04~1343~8385~8737 37~878a~8c4c~1c0b"), ('4', "6c630989"), ('5', "83130747~8789~8c4c~1c0b"),
    ('6', "7353~030709~0c4c~8c89~8747~1708"), ('7', "03833c"),
    ('8', "43~8385~8747~0705~0343 47~878a~8c4c~0c0a~0747"), ('9', "1c3c~8c8886~8343~0306~0848~7887"),
    ('A', "0c438c 1979"), ('B', "030c4c~8c8a~874707 47~8785~834303"), ('C', "84~7343~030609~0c4c~7c8b"),
    ('D', "030c3c~8c8987~833303"), ('E', "83030c8c 0767"), ('F', "83030c 0767"),
    ('G', "84~7343~030609~0c4c~7c8b8848"), ('H', "030c 838c 0787"), ('I', "1373 434c 1c7c"),
    ('J', "338389~8c4c~0c0a"), ('K', "030c 8308 378c"), ('L', "030c8c"), ('M', "0c0348838c"),
    ('N', "0c038c83"), ('O', "43~838689~8c4c~0c0906~0343"), ('P', "0c0343~8385~884808"),
    ('Q', "43~838689~8c4c~0c0906~0343 4a8e"), ('R', "0c0343~8385~884808 488c"),
    ('S', "84~7343~0305~0747~888a~8c4c~1c0b"), ('T', "0383 434c"), ('U', "0309~0c4c~8c8983"), ('V', "034c83"),
    ('W', "031c477c83"), ('X', "038c 830c"), ('Y', "034883 484c"), ('Z', "03830c8c"),
    ('a', "1646~86888c 8939~090a~0c3c~6c8a"), ('b', "030c 08~2646~8689~8c4c~2c0a"),
    ('c', "87~7646~0609~0c4c~7c8b"), ('d', "838c 88~6646~0609~0c4c~6c8a"), ('e', "0989~8646~0609~0c4c7c"),
    ('f', "8363~33353c 0676"), ('g', "868c~8f4f1f 88~6646~0609~0c4c~6c8a"), ('h', "030c 08~2656~86888c"),
    ('i', "16464c 1c7c 43"), ('j', "26666d~6f3f1f 63"), ('k', "030c 7609 398c"), ('l', "13434a~4c6c8c"),
    ('m', "0c0626~46474c 47~4666~86888c"), ('n', "060c 08~2656~86888c"), ('o', "46~8689~8c4c~0c09~0646"),
    ('p', "060f 08~2646~8689~8c4c~2c0a"), ('q', "868f 88~6646~0609~0c4c~6c8a"), ('r', "161c 19~266686"),
    ('s', "7636~0607~0949~898b~8c5c0c"), ('t', "333a~3c6c8c 0676"), ('u', "060a~0c3c~6c8a 868c"),
    ('v', "064c86"), ('w', "062c486c86"), ('x', "068c 860c"), ('y', "064c 863e~2f0f"), ('z', "06860c8c"),
    ('¡', "46 494f"), ('¢', "87~7646~0609~0c4c~7c8b 444e"), ('£', "84~7353~23252c 0c8c 0858"),
    ('¥', "034783 474c 1878 1a7a"), ('§', "73~1314~1547~8879 7c~7e1e 7c~7b49~0817"),
    ('©', "43~838689~8c4c~0c0906~0343 56~3637~3959"), ('«', "46184a 86588a"), ('¬', "08888a"),
    ('°', "43~7345~1343"), ('±', "444a 0787 0c8c"), ('µ', "060f 0a~0c3c~6c8a 868c"), ('·', "4748"),
    ('»', "06380a 46784a"), ('¿', "8d~8f4f~0f0d~0c3b~4a49 46"), ('Æ', "0c4383 434c8c 1949 4787"),
    ('Ð', "131c3c~8c8987~833313 0747"), ('×', "167a 761a"), ('Þ', "030c 0545~8587~8a4a0a"),
    ('ß', "0c05~0343~7375~7747~878a~8c4c"), ('æ', "16~464849~090b~0c4b 4989~8666~4649~4c8c"),
    ('ð', "23~8589~8c4c~0c09~0787 2573"), ('÷', "0888 45 4b"), ('þ', "030f 08~2646~8689~8c4c~2c0a"),
    ('ı', "16464c 1c7c"),
];

/// Marks as they stand on a small letter, the letters that have each, and what those are without it.
const ACCENTS: [(&str, &str, &str); 8] = [
    ("2254", "ÀÈÌÒÙàèìòù", "AEIOUaeıou"),
    ("6234", "ÁÉÍÓÚÝáéíóúý", "AEIOUYaeıouy"),
    ("144274", "ÂÊÎÔÛâêîôû", "AEIOUaeıou"),
    ("04~2243~6483", "ÃÑÕãñõ", "ANOano"),
    ("23 63", "ÄËÏÖÜäëïöüÿ", "AEIOUaeıouy"),
    ("42~7344~1342", "Åå", "Aa"),
    ("4c~7e3f", "Çç", "Cc"),
    ("850d", "Øø", "Oo"),
];

/// The lines of one character.
pub(super) struct Glyph(Vec<[Vec2; 2]>);

impl Glyph {
    /// A character that the font lacks is blank.
    pub fn of(character: char) -> Self {
        let accented = ACCENTS.iter().find_map(|&(mark, with, without)| {
            with.chars().zip(without.chars()).find(|pair| pair.0 == character).map(|pair| (mark, pair.1))
        });
        let (mark, letter) = accented.unwrap_or(("", character));
        let strokes = STROKES.iter().find(|row| row.0 == letter).map_or("", |row| row.1);
        // Over a capital, a mark is flatter and higher.
        let raise = |point: Vec2| match letter.is_uppercase() && point.y < 5.0 {
            true => vec2(point.x, point.y * 0.5 - 0.6),
            false => point,
        };
        Self(lines(strokes).into_iter().chain(lines(mark).into_iter().map(|line| line.map(raise))).collect())
    }

    /// How far a place in the cell is from the middle of the nearest line.
    pub fn distance(&self, place: Vec2) -> f32 {
        let distance =
            |&[from, to]: &[Vec2; 2]| shape::segment(place, from, to) - if from == to { 0.2 } else { 0.0 };
        self.0.iter().map(distance).fold(f32::MAX, f32::min)
    }
}

pub(super) fn add(files: &mut Files) {
    let glyphs: Vec<_> = (0..=u8::MAX).map(|byte| Glyph::of(byte.into())).collect();
    let sheet = Canvas::paint(16 * 8 * SCALE, 16 * 16 * SCALE, |place| {
        let cell = (place * 16.0).as_uvec2();
        let distance = glyphs[(cell.y * 16 + cell.x) as usize]
            .distance((place * 16.0 - cell.as_vec2()) * vec2(8.0, 16.0));
        Vec3::ONE.extend((0.5 + (PEN - distance).max(-1.0) * SCALE as f32).clamp(0.0, 1.0))
    });
    files.add("gfx/2d/bigchars.tga", sheet.to_tga());
}

fn lines(strokes: &str) -> Vec<[Vec2; 2]> {
    let mut lines = Vec::new();
    for stroke in strokes.split_whitespace() {
        let mut digits = stroke.chars().peekable();
        let (mut pen, mut pull) = (None, None);
        while digits.peek().is_some() {
            let bends = digits.next_if_eq(&'~').is_some();
            let [x, y] = [(); 2].map(|()| digits.next().and_then(|it| it.to_digit(16)).expect(stroke) as f32);
            let point = vec2(1.5 + x * 0.625, 0.5 + y);
            if bends {
                pull = Some(point);
                continue;
            }
            match (pen.replace(point), pull.take()) {
                (Some(from), Some(pull)) => {
                    let at = |step: u8| f32::from(step) / 4.0;
                    let curve = |part: f32| from.lerp(pull, part).lerp(pull.lerp(point, part), part);
                    lines.extend((0..4).map(|step| [curve(at(step)), curve(at(step + 1))]));
                }
                (Some(from), None) => lines.push([from, point]),
                // A lone point is a dot.
                (None, _) => lines.extend(digits.peek().is_none().then_some([point; 2])),
            }
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_letter_has_a_shape_of_its_own() {
        let mut seen = Vec::new();
        for character in ('!'..='~').chain('À'..='ÿ') {
            let Glyph(lines) = Glyph::of(character);
            assert!(!lines.is_empty() && !seen.contains(&lines), "{character}");
            seen.push(lines);
        }
    }
}
