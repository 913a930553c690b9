//! The value of a board: split it, bring each part to a normal form under its symmetries, and remember the parts.

use super::cells::{Cells, Layers, union};
use super::wide::Wide;
use super::word::Word;
use super::{Ruleset, Symmetry};
use crate::kernel::{FlatMap, Game, Kernel, Limited, Side, deep};
use hashbrown::HashMap;
use std::any::{Any, TypeId};
use std::marker::PhantomData;

/// The values found so far: a table for each ruleset and each kind of cells.
#[derive(Default)]
pub struct Solvers(HashMap<TypeId, Box<dyn Any>>);

struct Solver<'a, R, B, const N: usize> {
    kernel: &'a mut Kernel,
    solvers: &'a mut Solvers,
    known: &'a mut FlatMap<Layers<B, N>>,
    /// The parts of the options of the boards in hand, each with its option's place, until they are looked up.
    pending: Vec<(Layers<B, N>, Side, u32)>,
    /// The values of those options, so far as they are known.
    values: Vec<Game>,
    ruleset: PhantomData<R>,
}

/// A normal form of a part, and the player who has Left's role in it.
type Normal<B, const N: usize> = ([B; N], Side);

enum Reduced<B, const N: usize> {
    Normal(Normal<B, N>),
    /// It fitted a smaller kind of cells, and was solved there.
    Solved(Game),
}

/// How a kind of cells brings one independent part to its normal form.
trait Layout: Cells {
    fn reduce<R: Ruleset<N>, const N: usize>(
        solver: &mut Solver<R, Self, N>,
        part: [Self; N],
    ) -> Limited<Reduced<Self, N>>;
}

pub(super) fn value<R: Ruleset<N>, const N: usize>(
    solvers: &mut Solvers,
    kernel: &mut Kernel,
    board: [Wide; N],
) -> Limited<Game> {
    with_solver::<R, Wide, N>(solvers, kernel, |solver| solver.value(board))
}

fn with_solver<R: Ruleset<N>, B: Layout, const N: usize>(
    solvers: &mut Solvers,
    kernel: &mut Kernel,
    work: impl FnOnce(&mut Solver<R, B, N>) -> Limited<Game>,
) -> Limited<Game> {
    let id = TypeId::of::<(R, B)>();
    let mut known: Box<FlatMap<Layers<B, N>>> =
        solvers.0.remove(&id).and_then(|table| table.downcast().ok()).unwrap_or_default();
    let result = work(&mut Solver {
        kernel,
        solvers,
        known: &mut known,
        pending: Vec::new(),
        values: Vec::new(),
        ruleset: PhantomData,
    });
    solvers.0.insert(id, known);
    result
}

impl<R: Ruleset<N>, B: Layout, const N: usize> Solver<'_, R, B, N> {
    fn value(&mut self, board: [B; N]) -> Limited<Game> {
        self.defer(board)?;
        self.settle(0).map(|()| self.values[0])
    }

    /// Starts a value for `board` at the end of `values`. The parts that need a lookup are left pending.
    #[inline(always)]
    fn defer(&mut self, board: [B; N]) -> Limited<()> {
        let mut total = Game::ZERO;
        R::split(
            board,
            #[inline(always)]
            |part| {
                match B::reduce(self, part)? {
                    Reduced::Solved(value) => total = self.kernel.add(total, value)?,
                    Reduced::Normal((part, side)) => {
                        let part = Layers(part);
                        self.known.fetch_ahead(&part);
                        self.pending.push((part, side, self.values.len() as u32));
                    }
                }
                Ok(())
            },
        )?;
        self.values.push(total);
        Ok(())
    }

    /// Adds in the parts that are pending from `first` on. The table is far larger than the cache, so their slots were
    /// sent for when they were deferred.
    #[inline(always)]
    fn settle(&mut self, first: usize) -> Limited<()> {
        self.kernel.budget.steps(self.pending.len() - first)?;
        for index in first..self.pending.len() {
            let (ref part, side, place) = self.pending[index];
            let value = match self.known.get(part) {
                Some(value) => value,
                None => self.solve(part.clone())?,
            };
            self.values[place as usize] = self.kernel.add(self.values[place as usize], side.orient(value))?;
        }
        self.pending.truncate(first);
        Ok(())
    }

    #[inline(never)]
    fn solve(&mut self, board: Layers<B, N>) -> Limited<Game> {
        if let Some(value) = R::by_formula(&board.0) {
            return self.known.insert(board, value, &self.kernel.budget);
        }
        let (first, lefts, mut rights) = (self.pending.len(), self.values.len(), 0);
        for side in Side::BOTH {
            rights = self.values.len();
            R::sensible_moves(
                &board.0,
                side,
                #[inline(always)]
                |option| self.defer(option),
            )?;
        }
        self.kernel.budget.room(&self.pending, self.values.len() - lefts)?;
        self.kernel.budget.room(&self.values, self.values.len() - lefts)?;
        deep(|| self.settle(first))?;
        let value = self.kernel.make(&self.values[lefts..rights], &self.values[rights..])?;
        self.values.truncate(lefts);
        self.known.insert(board, value, &self.kernel.budget)
    }
}

/// Keeps in `least` the lesser of it, `image` and the negative of `image`.
#[inline(always)]
fn consider<R: Ruleset<N>, B: Cells, const N: usize>(least: &mut Normal<B, N>, image: [B; N], side: Side) {
    if let Some(negative) =
        R::NEGATIVE.map(|order| order.map(|layer| image[layer].clone())).filter(|negative| *negative < least.0)
    {
        *least = (negative, side.other());
    }
    if image < least.0 {
        *least = (image, side);
    }
}

fn transposed_side(symmetry: Symmetry) -> Side {
    if symmetry == Symmetry::Rectangle { Side::Right } else { Side::Left }
}

#[inline(always)]
fn least_mirror_image<R: Ruleset<N>, const W: u32, const N: usize>(
    board: [Word<W>; N],
    rows: u32,
    columns: u32,
    side: Side,
) -> Normal<Word<W>, N> {
    let mut least = (board, side);
    consider::<R, _, N>(&mut least, board, side);
    if R::SYMMETRY != Symmetry::None {
        let mirrored = board.map(|layer| layer.mirror(columns));
        consider::<R, _, N>(&mut least, mirrored, side);
        consider::<R, _, N>(&mut least, board.map(|layer| layer.flip(rows)), side);
        consider::<R, _, N>(&mut least, mirrored.map(|layer| layer.flip(rows)), side);
    }
    least
}

impl<const W: u32> Layout for Word<W> {
    #[inline(always)]
    fn reduce<R: Ruleset<N>, const N: usize>(_: &mut Solver<R, Self, N>, part: [Self; N]) -> Limited<Reduced<Self, N>> {
        let (board, rows, columns) = Word::crop(part);
        let upright = || least_mirror_image::<R, W, N>(board, rows, columns, Side::Left);
        let turned =
            || least_mirror_image::<R, W, N>(board.map(Word::transpose), columns, rows, transposed_side(R::SYMMETRY));
        // A normal form is no taller than it is wide, so only a square needs both.
        Ok(Reduced::Normal(if W != 8 || R::SYMMETRY == Symmetry::None || rows < columns {
            upright()
        } else if rows > columns {
            turned()
        } else {
            std::cmp::min_by_key(upright(), turned(), |normal| normal.0)
        }))
    }
}

impl Layout for Wide {
    fn reduce<R: Ruleset<N>, const N: usize>(
        solver: &mut Solver<R, Self, N>,
        part: [Self; N],
    ) -> Limited<Reduced<Self, N>> {
        let all = union(&part);
        solver.kernel.budget.reserve(N * (16 * all.count() + all.bytes()))?;
        let bounds = |(first, last): ([usize; 2], [usize; 2]), (row, column): (usize, usize)| {
            ([first[0].min(row), first[1].min(column)], [last[0].max(row), last[1].max(column)])
        };
        let (first, last) = all.coordinates().fold(([usize::MAX; 2], [0; 2]), bounds);
        let (mut rows, mut columns) = (last[0] + 1 - first[0], last[1] + 1 - first[1]);
        let mut cells = part.map(|layer| {
            layer.coordinates().map(|(row, column)| (row - first[0], column - first[1])).collect::<Vec<_>>()
        });
        let mut side = Side::Left;
        if rows > columns && R::SYMMETRY != Symmetry::None {
            cells.iter_mut().flatten().for_each(|cell| *cell = (cell.1, cell.0));
            (rows, columns, side) = (columns, rows, transposed_side(R::SYMMETRY));
        }
        let in_word = [
            (Word::<8>::fits(rows, columns), value_in_word::<R, 8, N> as fn(&mut _, &mut _, &_) -> _),
            (Word::<16>::fits(rows, columns), value_in_word::<R, 16, N>),
            (Word::<32>::fits(rows, columns), value_in_word::<R, 32, N>),
            (Word::<64>::fits(rows, columns), value_in_word::<R, 64, N>),
        ];
        if let Some((_, value)) = in_word.into_iter().find(|layout| layout.0) {
            return value(solver.solvers, solver.kernel, &cells).map(|value| Reduced::Solved(side.orient(value)));
        }
        let image = |flip: bool, mirror: bool| {
            let place = |&(row, column): &(usize, usize)| {
                (if flip { rows - 1 - row } else { row }, if mirror { columns - 1 - column } else { column })
            };
            cells.each_ref().map(|layer| Wide::new(columns, layer.iter().map(place)))
        };
        let mut least = (image(false, false), side);
        let images = [(false, false), (false, true), (true, false), (true, true)];
        for (flip, mirror) in images.into_iter().take(if R::SYMMETRY == Symmetry::None { 1 } else { 2 * rows.min(2) }) {
            consider::<R, _, N>(&mut least, image(flip, mirror), side);
        }

        Ok(Reduced::Normal(least))
    }
}

fn value_in_word<R: Ruleset<N>, const W: u32, const N: usize>(
    solvers: &mut Solvers,
    kernel: &mut Kernel,
    cells: &[Vec<(usize, usize)>; N],
) -> Limited<Game> {
    let part = cells
        .each_ref()
        .map(|layer| Word::<W>(layer.iter().map(|(row, column)| 1 << (row * W as usize + column)).sum()));
    with_solver::<R, _, N>(solvers, kernel, |solver| solver.value(part))
}
