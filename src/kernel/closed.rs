//! Numbers plus ups plus nimbers. They are added and compared by formula, and their options are listed only when
//! something walks them.

use super::probes::Marks;
use super::store::{Record, Traits, UNLISTED};
use super::{Game, Kernel, Shape, Shift, Side};
use crate::limits::{Halt, Limited};
use smallvec::{SmallVec, smallvec};
use std::ops::Neg;

/// `ups`·↑ + *`nim`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct UpStar {
    pub ups: i64,
    pub nim: u64,
}

impl UpStar {
    pub const STAR: UpStar = UpStar { ups: 0, nim: 1 };
    pub const UP: UpStar = UpStar { ups: 1, nim: 0 };

    pub fn nimber(nim: u64) -> UpStar {
        UpStar { ups: 0, nim }
    }

    pub fn plus(self, other: UpStar) -> Limited<UpStar> {
        Ok(UpStar { ups: self.ups.checked_add(other.ups).ok_or(Halt::Count)?, nim: self.nim ^ other.nim })
    }

    pub(super) fn is_nonnegative(self) -> bool {
        self.ups > 1 || self.ups == 1 && self.nim != 1 || self == UpStar::default()
    }
}

impl Neg for UpStar {
    type Output = UpStar;
    fn neg(self) -> UpStar {
        UpStar { ups: -self.ups, nim: self.nim }
    }
}

impl Kernel {
    pub fn up_star(&mut self, form: UpStar) -> Limited<Game> {
        if form.ups == i64::MIN || form.nim > i64::MAX as u64 {
            return Err(Halt::Count);
        }
        if form.ups < 0 {
            return Ok(-self.up_star(-form)?);
        }
        if form == UpStar::default() {
            return Ok(Game::ZERO);
        }
        if let Some(&shape) = self.store.closed.get(&form) {
            return Ok(shape.into());
        }
        let capped = [false, form.is_nonnegative()];
        let record =
            Record { reach: Shift::ZERO, capped, first: [UNLISTED; 2], count: [0; 2], marks: Marks::of_closed(form) };
        let traits = Traits { height: form.ups as u64, nim: form.nim, all_small: true };
        let shape = Shape::new(self.store_record(record, traits)?, form.ups != 0, true);
        self.budget.remember(&mut self.store.closed, form, shape).map(Game::from)
    }

    pub fn nimber(&mut self, nim: u64) -> Limited<Game> {
        self.up_star(UpStar::nimber(nim))
    }

    /// What `g` adds to its number, if that is ups and a nimber.
    #[inline]
    pub fn as_up_star(&self, g: Game) -> Option<UpStar> {
        (g.is_number() || g.shape().is_closed()).then(|| {
            let traits = &self.store.traits[g.shape().index()];
            UpStar { ups: g.shape().side().orient(traits.height as i64), nim: traits.nim }
        })
    }

    #[inline]
    pub fn as_nimber(&self, g: Game) -> Option<u64> {
        self.as_up_star(g).filter(|form| form.ups == 0 && g.shift() == Shift::ZERO).map(|form| form.nim)
    }

    #[cold]
    pub(super) fn list_closed_options(&mut self, shape: Shape) -> Limited<()> {
        let Traits { height, nim, .. } = self.store.traits[shape.index()];
        let (first, count) = match (height, nim) {
            (0, _) => {
                self.budget.reserve_items::<Game>(usize::try_from(nim).map_err(|_| Halt::Items)?)?;
                let lesser = (0..nim).map(|k| self.budget.step().and_then(|()| self.nimber(k)));
                let lesser = lesser.collect::<Limited<Vec<Game>>>()?;
                self.store_options([&lesser, &lesser])?
            }
            (1, 1) => {
                let star = self.nimber(1)?;
                self.store_options([&[Game::ZERO, star], &[Game::ZERO]])?
            }
            _ => {
                let right = self.up_star(UpStar { ups: height as i64 - 1, nim: nim ^ 1 })?;
                self.store_options([&[Game::ZERO], &[-right]])?
            }
        };
        let record = &mut self.store.records[shape.index()];
        (record.first, record.count) = (first, count);
        Ok(())
    }

    /// The closed form with these centred canonical options, given as to `intern`. Nimbers are left to `mex_rule`.
    pub(super) fn recognise_ups(&self, sides: [&[Game]; 2]) -> Limited<Option<UpStar>> {
        for (sign, [own, other]) in [(1, sides), (-1, [sides[1], sides[0]])] {
            let form = match (own, other) {
                (&[a, b], [Game::ZERO]) if a.min(b) == Game::ZERO && self.as_nimber(a.max(b)) == Some(1) => {
                    UpStar { ups: 1, nim: 1 }
                }
                ([Game::ZERO], &[reply]) if reply.shift() == Shift::ZERO && !reply.is_number() => {
                    match self.as_up_star(-reply) {
                        Some(right) if right.ups >= 0 => right.plus(UpStar { ups: 1, nim: 1 })?,
                        _ => continue,
                    }
                }
                _ => continue,
            };
            return Ok(Some(UpStar { ups: sign * form.ups, nim: form.nim }));
        }
        Ok(None)
    }

    /// The mex rule: if each side has options, all are x plus a nimber, and both lack the same least one, *m, the game
    /// is x + *m. Right's options are as `view` sees them.
    #[inline(always)]
    pub(super) fn mex_rule(&mut self, [left, right]: [&[Game]; 2], view: Side) -> Limited<Option<Game>> {
        let (Some(first), Some(other)) = (left.first(), right.first()) else { return Ok(None) };
        let shift = first.shift();
        if view.orient(shift) != other.shift() {
            return Ok(None);
        }
        match self.mex(left, shift) {
            Some(m) if left == right || self.mex(right, other.shift()) == Some(m) => {
                Ok(Some(Game::new(self.nimber(m)?.shape(), shift)))
            }
            _ => Ok(None),
        }
    }

    /// The least m for which `shift` + *m is not among `options`, if all are of that form.
    fn mex(&self, options: &[Game], shift: Shift) -> Option<u64> {
        let nim = |g: &Game| self.as_nimber(g.centred()).filter(|_| g.shift() == shift);
        nim(options.first()?)?;
        let mut seen: SmallVec<[bool; 256]> = smallvec![false; options.len() + 1];
        for g in options {
            seen[nim(g)?.min(options.len() as u64) as usize] = true;
        }
        Some(seen[..options.len()].iter().take_while(|&&seen| seen).count() as u64)
    }

    /// Whether `closed + other + x >= 0`, where that follows without walking the closed form.
    pub(super) fn nonnegative_by_formula(&mut self, closed: Shape, other: Shape, x: Shift) -> Limited<Option<bool>> {
        let Some(form) = self.as_up_star(closed.into()) else { return Ok(None) };
        if let Some(second) = self.as_up_star(other.into()) {
            // The stops have settled every x but 0.
            let sum = UpStar { ups: form.ups.saturating_add(second.ups), nim: form.nim ^ second.nim };
            return Ok(Some(sum.is_nonnegative()));
        }
        let Traits { height, nim, .. } = self.store.traits[other.index()];
        // Lawnmower theorem: enough ups outlast every fight in `other`, so its right stop decides.
        if form.ups.unsigned_abs() >= height.saturating_add(2) {
            let against_stop = self.compare_shifts(x, self.store.record(other).reach);
            return Ok(Some(if form.ups > 0 { against_stop.is_ge() } else { against_stop.is_gt() }));
        }
        // Remote star theorem: all nimbers beyond those in `other` give one outcome.
        let remote = (nim | 1) + 1;
        if form.nim > remote {
            let nearer = self.up_star(UpStar { nim: remote, ..form })?;
            return self.nonnegative(nearer.shape(), other, x).map(Some);
        }
        Ok(None)
    }
}
