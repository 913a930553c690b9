//! Amazons: move one of your amazons as a queen, then shoot from there, as a queen moves, to burn a cell.

use super::cells::{Cells, EVERY_WAY, union, within};
use super::{Ruleset, Symmetry, as_seen_by};
use crate::kernel::{Limited, Side};

/// The layers are Left's amazons, Right's, and the empty cells.
pub struct Amazons;

/// Where a queen at `from` can go.
#[inline(always)]
fn reach<B: Cells>(from: &B, empty: &B) -> B {
    let mut all = from.nothing();
    for direction in EVERY_WAY {
        let mut cell = from.step(direction).and(empty);
        while !cell.is_empty() {
            all = all.or(&cell);
            cell = cell.step(direction).and(empty);
        }
    }
    all
}

impl Ruleset<3> for Amazons {
    const NAME: &'static str = "Amazons";
    const LETTERS: [u8; 3] = *b"LR.";
    const BLANK: Option<u8> = Some(b'X');
    const SYNONYMS: &'static [(u8, u8)] = &[(b'#', b'X')];
    const SYMMETRY: Symmetry = Symmetry::Square;
    const NEGATIVE: Option<[usize; 3]> = Some([1, 0, 2]);

    #[inline(always)]
    fn moves<B: Cells>(
        [left, right, empty]: &[B; 3],
        side: Side,
        mut visit: impl FnMut([B; 3]) -> Limited<()>,
    ) -> Limited<()> {
        let (own, other) = as_seen_by(side, left, right);
        for from in own.clone().each() {
            for to in reach(&from, empty).each() {
                let (left, right) = as_seen_by(side, own.without(&from).or(&to), other.clone());
                let open = empty.or(&from).without(&to);
                reach(&to, &open)
                    .each()
                    .try_for_each(|arrow| visit([left.clone(), right.clone(), open.without(&arrow)]))?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn split<B: Cells>(board: [B; 3], visit: impl FnMut([B; 3]) -> Limited<()>) -> Limited<()> {
        let amazons = board[0].or(&board[1]);
        let live = union(&board).regions(EVERY_WAY).filter(|region| region.meets(&amazons) && region.meets(&board[2]));
        live.map(|region| within(&board, &region)).try_for_each(visit)
    }
}
