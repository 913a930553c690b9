//! An immutable rectangle of letters, for users' own board games.

use crate::kernel::Limited;
use crate::play::regions_of_word;
use smallvec::{SmallVec, smallvec};
use std::hash::{Hash, Hasher};

/// Small enough that a board of ordinary size needs no allocation of its own.
type Row<T> = SmallVec<[T; 32]>;

#[derive(PartialEq, Eq)]
enum Letters {
    Ascii(Row<u8>),
    /// At least one is not ASCII.
    Any(Box<[char]>),
}

/// The derived clone would copy a letter at a time.
impl Clone for Letters {
    fn clone(&self) -> Letters {
        match self {
            Letters::Ascii(letters) => Letters::Ascii(Row::from_slice(letters)),
            Letters::Any(letters) => Letters::Any(letters.clone()),
        }
    }
}

#[derive(Clone, PartialEq, Eq)]
pub struct Grid {
    rows: u32,
    columns: u32,
    letters: Letters,
}

trait Letter: Copy + Ord + Into<char> {
    fn pack(letters: Row<Self>) -> Letters;
}

impl Letter for u8 {
    fn pack(letters: Row<u8>) -> Letters {
        Letters::Ascii(letters)
    }
}

impl Letter for char {
    fn pack(letters: Row<char>) -> Letters {
        if letters.iter().all(char::is_ascii) {
            Letters::Ascii(letters.iter().map(|&letter| letter as u8).collect())
        } else {
            Letters::Any(letters.into_boxed_slice())
        }
    }
}

/// Runs one generic expression on the letters, however they are stored.
macro_rules! on_letters {
    ($grid:expr, $letters:ident => $body:expr) => {
        match &$grid.letters {
            Letters::Ascii($letters) => $body,
            Letters::Any($letters) => $body,
        }
    };
}

impl Hash for Grid {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.columns);
        on_letters!(self, letters => Hash::hash_slice(&letters[..], state));
    }
}

impl Grid {
    /// `letters` are whole rows, and no more than a list may hold.
    pub fn new(columns: usize, letters: Vec<char>) -> Grid {
        Grid::packed(columns, letters.into())
    }

    fn packed<T: Letter>(columns: usize, letters: Row<T>) -> Grid {
        let rows = letters.len().checked_div(columns).unwrap_or(0);
        Grid { rows: rows as u32, columns: if rows == 0 { 0 } else { columns as u32 }, letters: T::pack(letters) }
    }

    pub fn rows(&self) -> usize {
        self.rows as usize
    }

    pub fn columns(&self) -> usize {
        self.columns as usize
    }

    /// Where the cell at a row and column, counted from 1, is stored.
    #[inline]
    pub fn index(&self, row: i64, column: i64) -> Option<usize> {
        let (row, column) = (row.wrapping_sub(1) as u64, column.wrapping_sub(1) as u64);
        (row < self.rows.into() && column < self.columns.into())
            .then(|| row as usize * self.columns() + column as usize)
    }

    #[inline]
    pub fn letter(&self, index: usize) -> char {
        on_letters!(self, letters => Into::into(letters[index]))
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        (0..self.rows())
            .map(|row| (0..self.columns()).map(|column| self.letter(row * self.columns() + column)).collect())
    }

    #[inline]
    pub fn put(&mut self, index: usize, letter: char) {
        match &mut self.letters {
            Letters::Ascii(letters) if letter.is_ascii() => letters[index] = letter as u8,
            _ => {
                let letters =
                    (0..self.rows() * self.columns()).map(|at| if at == index { letter } else { self.letter(at) });
                self.letters = char::pack(letters.collect());
            }
        }
    }

    pub fn transposed(&self) -> Grid {
        let (rows, columns) = (self.rows(), self.columns());
        on_letters!(self, letters => Grid::packed(rows, (0..letters.len()).map(|at| letters[at % rows * columns + at / rows]).collect()))
    }

    /// The least of its four mirror images, unless that is itself.
    pub fn least_flip(&self) -> Option<Grid> {
        let least =
            on_letters!(self, letters => Grid::packed(self.columns(), least_flip(letters, self.columns().max(1))));
        (least != *self).then_some(least)
    }

    /// The connected parts that `walls` leave, each cropped, with the first of `walls` in every other cell.
    pub fn components(&self, walls: &str, diagonals: bool, visit: &mut dyn FnMut(Grid) -> Limited<()>) -> Limited<()> {
        let Some(wall) = walls.chars().next() else { return if self.rows > 0 { visit(self.clone()) } else { Ok(()) } };
        let size = [self.rows(), self.columns()];
        match &self.letters {
            Letters::Ascii(letters) if walls.len() == 1 && size[0] <= 8 && size[1] <= 8 && !diagonals => {
                small_components(letters, size[1], wall as u8, visit)
            }
            Letters::Ascii(letters) if walls.len() == 1 => {
                components(letters, size, wall as u8, |letter| letter == wall as u8, diagonals, visit)
            }
            _ => {
                let letters: Vec<char> = self.lines().flat_map(|line| line.chars().collect::<Vec<_>>()).collect();
                components(&letters, size, wall, |letter| walls.contains(letter), diagonals, visit)
            }
        }
    }
}

fn least_flip<T: Letter>(letters: &[T], columns: usize) -> Row<T> {
    let mut mirrored = Row::from_slice(letters);
    mirrored.chunks_exact_mut(columns).for_each(<[T]>::reverse);
    // Read backwards, a grid is turned half round.
    let lesser_way = |mut letters: Row<T>| {
        if letters.iter().rev().lt(letters.iter()) {
            letters.reverse();
        }
        letters
    };
    lesser_way(Row::from_slice(letters)).min(lesser_way(mirrored))
}

/// The usual case, with the open cells as the bits of an 8×8 word.
fn small_components(
    letters: &[u8],
    columns: usize,
    wall: u8,
    visit: &mut dyn FnMut(Grid) -> Limited<()>,
) -> Limited<()> {
    let mut open = 0;
    for (row, line) in letters.chunks_exact(columns.max(1)).enumerate() {
        open |= line.iter().rev().fold(0, |bits, &letter| bits << 1 | u64::from(letter != wall)) << (8 * row);
    }
    for part in regions_of_word(open) {
        let (mut cropped, first, width) =
            (Row::from_elem(wall, part.rows * part.columns), part.top * columns + part.left, part.columns);
        let (target, mut cells) = (&mut cropped[..], part.cells);
        while cells != 0 {
            let (row, column) = (cells.trailing_zeros() as usize / 8, cells.trailing_zeros() as usize % 8);
            target[row * width + column] = letters[first + row * columns + column];
            cells &= cells - 1;
        }
        visit(Grid { rows: part.rows as u32, columns: width as u32, letters: Letters::Ascii(cropped) })?;
    }
    Ok(())
}

fn components<T: Letter>(
    letters: &[T],
    [rows, columns]: [usize; 2],
    wall: T,
    is_wall: impl Fn(T) -> bool,
    diagonals: bool,
    visit: &mut dyn FnMut(Grid) -> Limited<()>,
) -> Limited<()> {
    // A border of closed cells spares every test for the edge.
    let stride = columns + 1;
    let mut open: SmallVec<[bool; 128]> = smallvec![false; (rows + 2) * stride + 1];
    for (row, line) in letters.chunks_exact(columns.max(1)).enumerate() {
        open[(row + 1) * stride + 1..].iter_mut().zip(line).for_each(|(open, &letter)| *open = !is_wall(letter));
    }
    let open = &mut open[..];
    let steps: [(i32, i32); 8] = [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)];
    let mut part: SmallVec<[(i32, i32); 64]> = SmallVec::new();
    let place = |(row, column): (i32, i32)| (row + 1) as usize * stride + (column + 1) as usize;
    for seed in (0..rows as i32).flat_map(|row| (0..columns as i32).map(move |column| (row, column))) {
        if !std::mem::take(&mut open[place(seed)]) {
            continue;
        }
        part.clear();
        part.push(seed);
        let (mut next, mut bottom, mut left, mut right) = (0, seed.0, seed.1, seed.1);
        while let Some(&(row, column)) = part.get(next) {
            (next, bottom, left, right) = (next + 1, bottom.max(row), left.min(column), right.max(column));
            for cell in steps[..if diagonals { 8 } else { 4 }].iter().map(|step| (row + step.0, column + step.1)) {
                if std::mem::take(&mut open[place(cell)]) {
                    part.push(cell);
                }
            }
        }
        let width = (right + 1 - left) as usize;
        let mut cropped: Row<T> = smallvec![wall; (bottom + 1 - seed.0) as usize * width];
        for &(row, column) in &part {
            cropped[(row - seed.0) as usize * width + (column - left) as usize] =
                letters[row as usize * columns + column as usize];
        }
        visit(Grid::packed(width, cropped))?;
    }
    Ok(())
}
