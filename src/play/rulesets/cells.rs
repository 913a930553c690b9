//! Sets of cells, the stuff that boards are made of.

use std::hash::Hash;

/// A step, in rows down and columns to the right.
pub type Direction = (i8, i8);

pub const NORTH: Direction = (-1, 0);
pub const SOUTH: Direction = (1, 0);
pub const EAST: Direction = (0, 1);
pub const WEST: Direction = (0, -1);
pub const ORTHOGONAL: [Direction; 4] = [NORTH, WEST, EAST, SOUTH];
pub const EVERY_WAY: [Direction; 8] = [(-1, -1), NORTH, (-1, 1), WEST, EAST, (1, -1), SOUTH, (1, 1)];

pub trait Cells: Clone + Ord + Hash + 'static {
    fn and(&self, other: &Self) -> Self;
    fn or(&self, other: &Self) -> Self;
    fn without(&self, other: &Self) -> Self;
    fn is_empty(&self) -> bool;
    fn count(&self) -> usize;

    /// Each cell moved one step. Cells may land off the board, so meet the result with a layer before stepping again.
    fn step(&self, direction: Direction) -> Self;

    /// The first cell in reading order, or nothing.
    fn first(&self) -> Self;

    #[inline(always)]
    fn nothing(&self) -> Self {
        self.without(self)
    }

    #[inline(always)]
    fn meets(&self, other: &Self) -> bool {
        !self.and(other).is_empty()
    }

    /// The cells one step away in any of `directions`.
    #[inline(always)]
    fn beside<const D: usize>(&self, directions: [Direction; D]) -> Self {
        directions.into_iter().fold(self.nothing(), |all, direction| all.or(&self.step(direction)))
    }

    /// Each cell alone, in reading order.
    #[inline(always)]
    fn each(self) -> impl Iterator<Item = Self> {
        self.parts(|cell, _| cell)
    }

    /// Takes the set apart. `part` is given the first cell that is left, and all that are left.
    #[inline(always)]
    fn parts(mut self, mut part: impl FnMut(Self, &Self) -> Self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            (!self.is_empty()).then(|| {
                let taken = part(self.first(), &self);
                self = self.without(&taken);
                taken
            })
        })
    }

    /// Adds what `more` gives until that is nothing new.
    #[inline(always)]
    fn closure(mut self, more: impl Fn(&Self) -> Self) -> Self {
        loop {
            let grown = self.or(&more(&self));
            if grown == self {
                return self;
            }
            self = grown;
        }
    }

    /// All of `within` that steps in `directions` join to these cells.
    #[inline(always)]
    fn flood<const D: usize>(self, within: &Self, directions: [Direction; D]) -> Self {
        self.closure(|cells| cells.beside(directions).and(within))
    }

    /// The connected parts.
    #[inline(always)]
    fn regions<const D: usize>(self, directions: [Direction; D]) -> impl Iterator<Item = Self> {
        self.parts(move |seed, rest| seed.flood(rest, directions))
    }
}

#[inline(always)]
pub fn union<B: Cells, const N: usize>(board: &[B; N]) -> B {
    board[1..].iter().fold(board[0].clone(), |all, layer| all.or(layer))
}

#[inline(always)]
pub fn within<B: Cells, const N: usize>(board: &[B; N], region: &B) -> [B; N] {
    std::array::from_fn(|layer| board[layer].and(region))
}
