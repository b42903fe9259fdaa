//! The picture codec: blocks of 8 or 4 pixels that are kept, moved, or looked up in a codebook.

use glam::{IVec2, UVec2, ivec2};

use super::chunks::Chunk;

type Pixel = [u8; 4];

const BLACK: Pixel = [0, 0, 0, 255];
/// The side of the squares that a picture is coded in.
pub const MACROBLOCK: u32 = 16;
const QUARTERS: [IVec2; 4] = [ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 1)];

/// The last two pictures, and the codebooks.
pub struct Pictures {
    size: IVec2,
    shown: Vec<Pixel>,
    /// The picture before, over which the next is drawn: a block that is kept is two frames old.
    spare: Vec<Pixel>,
    is_first: bool,
    /// Squares of 2 pixels, and of 4, row by row.
    small: Box<[[Pixel; 4]; 256]>,
    large: Box<[[Pixel; 16]; 256]>,
}

/// A picture's two-bit codes, which come eight at a time among the bytes that they call for.
struct Codes<'a> {
    rest: &'a [u8],
    word: u16,
    left: u8,
    /// The movement that all moved blocks share.
    drift: IVec2,
}

impl Pictures {
    /// Each side of `size` is a multiple of [`MACROBLOCK`].
    pub fn new(size: UVec2) -> Self {
        let black = vec![BLACK; size.element_product() as usize];
        Self {
            size: size.as_ivec2(),
            shown: black.clone(),
            spare: black,
            is_first: true,
            small: Box::new([[BLACK; 4]; 256]),
            large: Box::new([[BLACK; 16]; 256]),
        }
    }

    pub fn size(&self) -> UVec2 {
        self.size.as_uvec2()
    }

    pub fn rgba(&self) -> &[u8] {
        self.shown.as_flattened()
    }

    pub fn read_codebook(&mut self, chunk: &Chunk) -> Result<(), &'static str> {
        const SHORT: &str = "a codebook is too short";
        let [large, small] = chunk.argument.map(usize::from);
        let small = if small == 0 { 256 } else { small };
        let (cells, rest) = chunk.body.split_at_checked(small * 6).ok_or(SHORT)?;
        let large = if large == 0 && !rest.is_empty() { 256 } else { large };
        let groups = rest.get(..large * 4).ok_or(SHORT)?;

        for (entry, &[a, b, c, d, blue, red]) in self.small.iter_mut().zip(cells.as_chunks().0) {
            *entry = [a, b, c, d].map(|luma| to_rgba(luma, blue, red));
        }
        for (entry, group) in self.large.iter_mut().zip(groups.as_chunks::<4>().0) {
            *entry = std::array::from_fn(|at| {
                let (x, y) = (at % 4, at / 4);
                self.small[usize::from(group[y / 2 * 2 + x / 2])][y % 2 * 2 + x % 2]
            });
        }
        Ok(())
    }

    /// Decodes the next picture. After an error the last whole one is still shown.
    pub fn read_picture(&mut self, chunk: &Chunk) -> Result<(), &'static str> {
        let [y, x] = chunk.argument.map(|byte| i32::from(byte.cast_signed()));
        let mut codes = Codes { rest: chunk.body, word: 0, left: 0, drift: ivec2(x, y) };
        for top in (0..self.size.y).step_by(MACROBLOCK as usize) {
            for left in (0..self.size.x).step_by(MACROBLOCK as usize) {
                for quarter in QUARTERS {
                    let corner = ivec2(left, top) + quarter * 8;
                    self.read_block::<8>(&mut codes, corner).ok_or("the picture is incomplete")?;
                }
            }
        }
        std::mem::swap(&mut self.shown, &mut self.spare);
        if std::mem::take(&mut self.is_first) {
            self.spare.copy_from_slice(&self.shown);
        }
        Ok(())
    }

    fn read_block<const SIDE: usize>(&mut self, codes: &mut Codes, corner: IVec2) -> Option<()> {
        match codes.code()? {
            0 => {}
            1 => {
                let byte = i32::from(codes.byte()?);
                let motion = 8 - ivec2(byte >> 4, byte & 15) - codes.drift;
                // Quake III takes pictures of this shape to move in steps of two pixels.
                let scale = if self.size.x == self.size.y * 4 { 2 } else { 1 };
                self.copy::<SIDE>(corner + motion * scale, corner);
            }
            2 => {
                let square = self.large[usize::from(codes.byte()?)];
                self.paint::<SIDE>(corner, |x, y| square[y * 4 / SIDE * 4 + x * 4 / SIDE]);
            }
            _ if SIDE == 8 => {
                QUARTERS.iter().try_for_each(|quarter| self.read_block::<4>(codes, corner + quarter * 4))?;
            }
            _ => {
                for quarter in QUARTERS {
                    let square = self.small[usize::from(codes.byte()?)];
                    self.paint::<2>(corner + quarter * 2, |x, y| square[y * 2 + x]);
                }
            }
        }
        Some(())
    }

    fn paint<const SIDE: usize>(&mut self, corner: IVec2, pixel: impl Fn(usize, usize) -> Pixel) {
        for y in 0..SIDE {
            let start = self.row(corner, y);
            self.spare[start..][..SIDE].copy_from_slice(&std::array::from_fn::<_, SIDE, _>(|x| pixel(x, y)));
        }
    }

    /// A block that would come from outside the picture is kept instead.
    fn copy<const SIDE: usize>(&mut self, from: IVec2, to: IVec2) {
        if from.min_element() >= 0 && (from + SIDE as i32).cmple(self.size).all() {
            for y in 0..SIDE {
                let (from, to) = (self.row(from, y), self.row(to, y));
                self.spare[to..][..SIDE].copy_from_slice(&self.shown[from..][..SIDE]);
            }
        }
    }

    fn row(&self, corner: IVec2, y: usize) -> usize {
        (corner.y as usize + y) * self.size.x as usize + corner.x as usize
    }
}

impl Codes<'_> {
    fn byte(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn code(&mut self) -> Option<u16> {
        if self.left == 0 {
            (self.word, self.left) = (u16::from_le_bytes([self.byte()?, self.byte()?]), 8);
        }
        self.left -= 1;
        Some(self.word >> (2 * self.left) & 3)
    }
}

/// From YCbCr as JPEG defines it.
fn to_rgba(luma: u8, blue: u8, red: u8) -> Pixel {
    let (blue, red) = (f32::from(blue) - 128.0, f32::from(red) - 128.0);
    let [r, g, b] = [1.402 * red, -0.344_136 * blue - 0.714_136 * red, 1.772 * blue]
        .map(|difference| (f32::from(luma) + difference + 0.5) as u8);
    [r, g, b, 255]
}
