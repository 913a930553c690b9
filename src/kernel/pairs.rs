//! A map from pairs of shapes to games. A hit is the inner loop of most worksheets, so it costs one multiplication and
//! usually one cache line, which a general table cannot match.

use super::{Budget, Game, Limited, Shape};

const FIRST_BITS: u32 = 6;

/// Two shapes that are not both zero, as one word that is never zero.
#[inline(always)]
pub(super) fn pair(a: Shape, b: Shape) -> u64 {
    u64::from(a.0) << 32 | u64::from(b.0)
}

/// The slot of a pair among 2^`bits`. With one more bit, slot i becomes 2i or 2i + 1.
#[inline(always)]
pub(super) fn slot(pair: u64, bits: u32) -> usize {
    (pair.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - bits)) as usize
}

/// Open addressing with linear probing.
pub(super) struct PairMap {
    entries: Vec<(u64, Game)>,
    bits: u32,
    len: usize,
}

impl Default for PairMap {
    fn default() -> PairMap {
        PairMap { entries: vec![(0, Game::ZERO); 1 << FIRST_BITS], bits: FIRST_BITS, len: 0 }
    }
}

impl PairMap {
    /// Where `pair` is, or else the free slot where it would go.
    #[inline(always)]
    fn find(&self, pair: u64) -> usize {
        let mut at = slot(pair, self.bits);
        while self.entries[at].0 != pair && self.entries[at].0 != 0 {
            at = (at + 1) & (self.entries.len() - 1);
        }
        at
    }

    #[inline(always)]
    pub fn get(&self, a: Shape, b: Shape) -> Option<Game> {
        let (found, game) = self.entries[self.find(pair(a, b))];
        (found != 0).then_some(game)
    }

    pub fn insert(&mut self, a: Shape, b: Shape, game: Game, budget: &Budget) -> Limited<()> {
        // While it is small it is kept sparse, so that a lookup seldom probes twice.
        let sparseness = if self.bits < 14 { 8 } else { 2 };
        if sparseness * self.len >= self.entries.len() {
            budget.reserve(2 * size_of_val(self.entries.as_slice()))?;
            let mut grown = PairMap { entries: Vec::with_capacity(2 << self.bits), bits: self.bits + 1, len: self.len };
            for stretch in (0..2usize << self.bits).step_by(1 << FIRST_BITS) {
                budget.step()?;
                grown.entries.resize(stretch + (1 << FIRST_BITS), (0, Game::ZERO));
            }
            for &entry in self.entries.iter().filter(|entry| entry.0 != 0) {
                budget.step()?;
                let at = grown.find(entry.0);
                grown.entries[at] = entry;
            }
            *self = grown;
        }
        let at = self.find(pair(a, b));
        self.len += usize::from(self.entries[at].0 == 0);
        self.entries[at] = (pair(a, b), game);
        Ok(())
    }
}
