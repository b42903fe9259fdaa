//! A small font that is part of the program, for text that no mod may be able to change or hide.

/// A glyph's width and height, in dots.
pub const WIDTH: usize = 5;
pub const HEIGHT: usize = 7;

/// The printable ASCII characters. Each digit, in base 32, is a row of dots with its highest bit on the left.
const GLYPHS: &str = "\
    0000000 4444404 aa00000 aavavaa 4fke5u4 op248j3 cik8lid 4400000 2488842 8422248 04lel40 044v440 \
    0000c48 000v000 00000cc 11248gg ehjlphe 4c4444e eh1248v u11e11u 26aiv22 vgu11he 68guhhe v124888 \
    ehhehhe ehhf12c 0cc0cc0 0cc0c48 248g842 00v0v00 8421248 eh12404 ehnlnge 4ahhvhh uhhuhhu ehggghe \
    sihhhis vgguggv vgguggg ehgnhhf hhhvhhh e44444e 72222ic hikokih ggggggv hrllhhh hhpljhh ehhhhhe \
    uhhuggg ehhhlid uhhukih fgge11u v444444 hhhhhhe hhhhha4 hhhllla hha4ahh hha4444 v1248gv e88888e \
    gg84211 e22222e 4ah0000 000000v 8400000 00e1fhf gguhhhu 00fgggf 11fhhhf 00ehvge 68u8888 0fhhf1e \
    gguhhhh 40c444e 20622ic ggikoki c44444e 00qllll 00uhhhh 00ehhhe 00uhugg 00fhf11 00mpggg 00fge1u \
    88u8896 00hhhjd 00hhha4 00hhlla 00ha4ah 00hhf1e 00v248v 2448442 4444444 8442448 008l200 ";

/// The level strokes that make up `character`: the column and row where each starts, and its length.
pub fn strokes(character: char) -> impl Iterator<Item = [u8; 3]> {
    let known = if character == ' ' || character.is_ascii_graphic() { character } else { '?' };
    let rows = GLYPHS[(known as usize - usize::from(b' ')) * (HEIGHT + 1)..][..HEIGHT].chars();
    rows.zip(0..).flat_map(|(digit, row)| {
        let dots = (digit.to_digit(32).unwrap_or(0) as u8) << (8 - WIDTH);
        let starts = dots & !(dots >> 1);
        let columns = (0..WIDTH as u8).filter(move |column| starts & (0x80 >> column) != 0);
        columns.map(move |column| [column, row, (dots << column).leading_ones() as u8])
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_character_has_a_shape_of_its_own() {
        let shapes: BTreeSet<Vec<_>> = (' '..='~').map(|character| strokes(character).collect()).collect();
        assert_eq!(shapes.len(), 95);
        assert_eq!(strokes('=').collect::<Vec<_>>(), [[0, 2, 5], [0, 4, 5]]);
        assert!(strokes('é').eq(strokes('?')));
    }
}
