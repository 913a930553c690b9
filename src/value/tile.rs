//! The letters of a grid that is at most 8 by 8 and all ASCII. A row is one word, so whole rows are handled at once.

use super::mix;
use crate::play::regions_of_word;

const SIDE: usize = 8;
const ONES: u64 = u64::MAX / 0xFF;

/// Bytes outside the grid are zero.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Tile(pub [[u8; SIDE]; SIDE]);

/// For each set of columns, the word with those bytes full.
const BYTES_OF: [u64; 256] = {
    let (mut words, mut bits) = ([0; 256], 1);
    while bits < 256 {
        words[bits] = (words[bits / 2] << 8) + (bits as u64 & 1) * 0xFF;
        bits += 1;
    }
    words
};

fn first_columns(count: usize) -> u8 {
    ((1u16 << count) - 1) as u8
}

impl Tile {
    pub fn new(columns: usize, letters: &[char]) -> Option<Tile> {
        let mut tile = Tile::default();
        for (row, line) in letters.chunks(columns.max(1)).enumerate() {
            for (column, &letter) in line.iter().enumerate() {
                *tile.0.get_mut(row)?.get_mut(column)? = u8::try_from(letter).ok().filter(u8::is_ascii)?;
            }
        }
        Some(tile)
    }

    #[inline]
    pub fn digest(&self, rows: usize) -> u64 {
        let pairs = self.0.as_chunks::<2>().0.iter().take(rows.div_ceil(2));
        pairs.fold(0, |all, &[a, b]| mix(all ^ u64::from_le_bytes(a), u64::from_le_bytes(b).wrapping_mul(ONES | 2)))
    }

    /// The first of its mirror images in alphabetical order, unless that is itself.
    #[inline]
    pub fn least_flip(&self, rows: usize, columns: usize) -> Option<Tile> {
        // With its first letter in the highest byte, a row compares as a number.
        let row_of = |image: usize, row: usize| {
            let letters = self.0[if image & 1 == 0 { row } else { rows - 1 - row } % SIDE];
            if image & 2 == 0 { u64::from_be_bytes(letters) } else { u64::from_le_bytes(letters) << (64 - 8 * columns) }
        };
        let mut least = 0;
        for image in 1..4 {
            let difference = (0..rows).map(|row| (row_of(image, row), row_of(least, row))).find(|(a, b)| a != b);
            least = if difference.is_some_and(|(a, b)| a < b) { image } else { least };
        }
        (least != 0).then(|| {
            let mut flipped = Tile::default();
            flipped.0.iter_mut().zip(0..rows).for_each(|(line, row)| *line = row_of(least, row).to_be_bytes());
            flipped
        })
    }

    /// The orthogonally connected parts that `wall` leaves, each cropped, with its rows and columns.
    #[inline]
    pub fn components(&self, rows: usize, columns: usize, wall: u8) -> impl Iterator<Item = (Tile, usize, usize)> {
        let walls = u64::from(wall) * ONES;
        let open = self.0.iter().take(rows).rev().fold(0, |open, &line| {
            // Adding 127 carries into the top bit of each byte that differs, and the product gathers those bits.
            let differing = ((u64::from_le_bytes(line) ^ walls) + 0x7F * ONES) >> 7 & ONES;
            open << 8 | differing.wrapping_mul(0x0102_0408_1020_4080) >> 56 & u64::from(first_columns(columns))
        });
        regions_of_word(open).map(move |part| {
            let (mut cropped, walls) = (Tile::default(), walls & BYTES_OF[usize::from(first_columns(part.columns))]);
            for row in 0..part.rows.min(SIDE) {
                let letters = u64::from_le_bytes(self.0[(part.top + row) % SIDE]) >> (8 * part.left);
                let inside = BYTES_OF[usize::from((part.cells >> (8 * row)) as u8)];
                cropped.0[row] = (letters & inside | walls & !inside).to_le_bytes();
            }
            (cropped, part.rows, part.columns)
        })
    }
}
