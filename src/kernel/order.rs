//! The partial order of games.

use super::probes::Marks;
use super::{Dyadic, Game, Kernel, Shape, Shift, Side};
use crate::limits::{Limited, with_stack};
use std::cmp::Ordering;

/// The numbers that a game is confused with lie between these two. Each is the word of a stop, moved outward by one
/// where the game is confused with that stop itself. Words of inline numbers are even, so nothing collides.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub high: i64,
    pub low: i64,
}

impl Span {
    /// What the spans alone say about `a + b + x >= 0`. Both stops respect the order.
    #[inline(always)]
    pub fn verdict(a: Span, b: Span, x: i64) -> Option<bool> {
        if (a.high + b.low).min(a.low + b.high) + x < 0 {
            Some(false)
        } else {
            (a.low + b.low + x >= 0).then_some(true)
        }
    }

    #[inline(always)]
    pub fn new(reach: i64, capped: [bool; 2]) -> Span {
        Span { high: reach + i64::from(!capped[0]), low: -reach - i64::from(!capped[1]) }
    }
}

/// A shape's left stop, and whether the shape is at most that and at least its right stop.
pub(super) type Extent = (Shift, [bool; 2]);

/// Two shapes, the lesser first, and a number.
type Sum = (Shape, Shape, Shift);

/// How many sums are looked up together.
const BATCH: usize = 8;

impl Kernel {
    #[inline(always)]
    pub fn le(&mut self, g: Game, h: Game) -> Limited<bool> {
        self.sum_is_nonnegative(-g, h)
    }

    /// Whether `side` likes `g` at least as much as `h`.
    pub fn prefers(&mut self, side: Side, g: Game, h: Game) -> Limited<bool> {
        self.le(side.orient(h), side.orient(g))
    }

    /// `None` when the games are confused.
    pub fn compare(&mut self, g: Game, h: Game) -> Limited<Option<Ordering>> {
        Ok(if g == h {
            Some(Ordering::Equal)
        } else if self.le(g, h)? {
            Some(Ordering::Less)
        } else {
            self.le(h, g)?.then_some(Ordering::Greater)
        })
    }

    #[inline(always)]
    pub fn sum_is_nonnegative(&mut self, g: Game, h: Game) -> Limited<bool> {
        let x = self.add_shifts(g.shift(), h.shift());
        self.nonnegative(g.shape(), h.shape(), x)
    }

    #[inline(always)]
    pub(super) fn extent(&self, shape: Shape) -> Extent {
        let (record, side) = (self.store.record(shape), shape.side() as usize);
        (record.reach, [record.capped[side], record.capped[1 - side]])
    }

    /// The stop of `g` for `side`, and whether `g` is no better for `side` than that number.
    #[inline(always)]
    pub fn adorned_stop(&mut self, g: Game, side: Side) -> (Shift, bool) {
        let (reach, capped) = self.extent(g.shape());
        (self.add_shifts(g.shift(), side.orient(reach)), capped[side as usize])
    }

    /// What the stops alone say about `a + b + x >= 0`. They settle it whenever `a` or `b` is a number.
    #[inline(always)]
    pub(super) fn by_stops(&self, a: Extent, b: Extent, x: Shift) -> Option<bool> {
        if (a.0.0 | b.0.0 | x.0) & 1 != 0 {
            return self.by_large_stops(a, b, x);
        }
        Span::verdict(Span::new(a.0.0.into(), a.1), Span::new(b.0.0.into(), b.1), x.0.into())
    }

    /// Only the signs of three sums matter, so small stand-ins with the same signs go through the same test.
    #[cold]
    #[inline(never)]
    fn by_large_stops(&self, a: Extent, b: Extent, x: Shift) -> Option<bool> {
        let [reach_a, reach_b, x] = [a.0, b.0, x].map(|shift| self.dyadic(shift));
        let (nudge_a, nudge_b) = (Span::new(0, a.1), Span::new(0, b.1));
        let holds = |least: Dyadic, nudge: i64| 2 * x.cmp(&least) as i64 + nudge >= 0;
        if !holds(&reach_b - &reach_a, nudge_a.high + nudge_b.low)
            || !holds(&reach_a - &reach_b, nudge_a.low + nudge_b.high)
        {
            return Some(false);
        }
        holds(&reach_a + &reach_b, nudge_a.low + nudge_b.low).then_some(true)
    }

    /// What the two shapes' own records say about `a + b + x >= 0`.
    #[inline(always)]
    fn by_records(&self, a: Shape, b: Shape, x: Shift) -> Option<bool> {
        self.by_stops(self.extent(a), self.extent(b), x)
            // Between two infinitesimals, the stops have settled every x but 0.
            .or_else(|| Marks::verdict(self.marks(a), self.marks(b)))
            .or_else(|| (a == -b).then_some(x.0 >= 0))
    }

    /// Whether `a + b + x >= 0`.
    #[inline(always)]
    pub(super) fn nonnegative(&mut self, a: Shape, b: Shape, x: Shift) -> Limited<bool> {
        if let Some(answer) = self.by_records(a, b, x) {
            return Ok(answer);
        }
        let (a, b) = (a.min(b), a.max(b));
        match self.order.get(a, b, x) {
            Some(answer) => Ok(answer),
            None => self.nonnegative_by_play(a, b, x),
        }
    }

    #[inline(never)]
    fn nonnegative_by_play(&mut self, a: Shape, b: Shape, x: Shift) -> Limited<bool> {
        if a.is_closed() || b.is_closed() {
            let (closed, other) = if a.is_closed() { (a, b) } else { (b, a) };
            if let Some(answer) = self.nonnegative_by_formula(closed, other, x)? {
                return Ok(answer);
            }
        }
        let answer = !with_stack(|| self.left_wins(-a, -b, -x))?;
        self.order.set(a, b, x, answer, &self.budget)?;
        Ok(answer)
    }

    /// Whether Left wins `a + b + x` moving first. By number avoidance, moves in `x` never matter. The cheapest ways to
    /// tell are tried on several moves before any is played out, and meanwhile their cache lines arrive.
    #[inline(always)]
    fn left_wins(&mut self, a: Shape, b: Shape, x: Shift) -> Limited<bool> {
        let (mut open, mut count) = ([Sum::default(); BATCH], 0);
        for (moved, other) in [(b, a), (a, b)] {
            let slots = self.left_slots(moved)?;
            self.budget.steps(slots.len())?;
            for slot in slots {
                let option = self.store.options[slot];
                let (shape, x) = (option.shape(), self.add_shifts(option.shift(), x));
                match self.by_records(shape, other, x) {
                    Some(true) => return Ok(true),
                    Some(false) => continue,
                    None => open[count] = (shape.min(other), shape.max(other), x),
                }
                self.order.prefetch(open[count].0, open[count].1);
                count = (count + 1) % BATCH;
                if count == 0 && self.any_nonnegative(&mut open)? {
                    return Ok(true);
                }
            }
        }
        self.any_nonnegative(&mut open[..count])
    }

    #[inline(always)]
    fn any_nonnegative(&mut self, sums: &mut [Sum]) -> Limited<bool> {
        let mut unknown = 0;
        for next in 0..sums.len() {
            let sum @ (a, b, x) = sums[next];
            let answer = self.order.get(a, b, x);
            if answer == Some(true) {
                return Ok(true);
            }
            sums[unknown] = sum;
            unknown += usize::from(answer.is_none());
        }
        for &(a, b, x) in &sums[..unknown] {
            // Playing one out may have settled another.
            if self.order.get(a, b, x).map_or_else(|| self.nonnegative_by_play(a, b, x), Ok)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
