//! Domineering and Cram: players place dominoes on the empty cells, which are the one layer.

use super::cells::{Cells, Direction, EAST, ORTHOGONAL, SOUTH};
use super::{Ruleset, Symmetry};
use crate::kernel::{Game, Limited, Shift, Side};

/// Left places vertically and Right horizontally.
pub struct Domineering;

/// Either player places either way.
pub struct Cram;

/// The first cell of each place where a domino fits along `direction`.
#[inline(always)]
fn places<B: Cells>(empty: &B, (down, right): Direction) -> B {
    empty.and(&empty.step((-down, -right)))
}

#[inline(always)]
fn place<B: Cells>(empty: &B, direction: Direction, mut visit: impl FnMut([B; 1]) -> Limited<()>) -> Limited<()> {
    places(empty, direction).each().try_for_each(|cell| visit([empty.without(&cell.or(&cell.step(direction)))]))
}

#[inline(always)]
fn regions<B: Cells>(empty: B, mut visit: impl FnMut([B; 1]) -> Limited<()>) -> Limited<()> {
    empty.and(&empty.beside(ORTHOGONAL)).regions(ORTHOGONAL).try_for_each(|region| visit([region]))
}

impl Ruleset<1> for Domineering {
    const NAME: &'static str = "Domineering";
    const LETTERS: [u8; 1] = *b".";
    const BLANK: Option<u8> = Some(b'X');
    const SYNONYMS: &'static [(u8, u8)] = &[(b'#', b'X')];
    const SYMMETRY: Symmetry = Symmetry::Rectangle;

    #[inline(always)]
    fn moves<B: Cells>([empty]: &[B; 1], side: Side, visit: impl FnMut([B; 1]) -> Limited<()>) -> Limited<()> {
        place(empty, if side == Side::Left { SOUTH } else { EAST }, visit)
    }

    #[inline(always)]
    fn split<B: Cells>([empty]: [B; 1], visit: impl FnMut([B; 1]) -> Limited<()>) -> Limited<()> {
        regions(empty, visit)
    }

    /// A line of n cells is n/2 moves for the one player who fits.
    #[inline(always)]
    fn by_formula<B: Cells>([empty]: &[B; 1]) -> Option<Game> {
        let (_, owner) = [(EAST, Side::Left), (SOUTH, Side::Right)]
            .into_iter()
            .find(|&(across, _)| places(empty, across).is_empty())?;
        Shift::small_integer(owner.orient(empty.count() as i64 / 2)).map(Game::number)
    }
}

impl Ruleset<1> for Cram {
    const NAME: &'static str = "Cram";
    const LETTERS: [u8; 1] = Domineering::LETTERS;
    const BLANK: Option<u8> = Domineering::BLANK;
    const SYNONYMS: &'static [(u8, u8)] = Domineering::SYNONYMS;
    const SYMMETRY: Symmetry = Symmetry::Square;

    fn moves<B: Cells>([empty]: &[B; 1], _: Side, mut visit: impl FnMut([B; 1]) -> Limited<()>) -> Limited<()> {
        [SOUTH, EAST].into_iter().try_for_each(|direction| place(empty, direction, &mut visit))
    }

    fn split<B: Cells>([empty]: [B; 1], visit: impl FnMut([B; 1]) -> Limited<()>) -> Limited<()> {
        regions(empty, visit)
    }
}
