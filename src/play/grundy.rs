//! The nim values of a heap game, each the mex of its options' values.

use super::heaps::{HeapCode, each_partition};
use crate::kernel::{Budget, Limited};

#[derive(Default)]
pub(super) struct Sequence {
    values: Vec<u32>,
    /// A power of two above every value so far, and so above every nim-sum of them.
    bound: usize,
}

impl Sequence {
    pub fn extend_to(&mut self, code: &HeapCode, count: usize, budget: &Budget) -> Limited<&[u32]> {
        budget.reserve_items::<u32>(count)?;
        let mut seen = Vec::new();
        while self.values.len() < count {
            seen.clear();
            seen.resize(self.bound + 1, false);
            for (digit, rest) in code.takes(self.values.len()) {
                for heaps in (0..4).filter(|&heaps| digit.leaves(heaps)) {
                    each_partition(&mut Vec::new(), rest, heaps, digit.unequal, &mut |sizes| {
                        seen[sizes.iter().fold(0, |sum, &size| sum ^ self.values[size]) as usize] = true;
                        budget.step()
                    })?;
                }
            }
            let mex = seen.iter().take_while(|&&seen| seen).count();
            self.bound = self.bound.max((mex + 1).next_power_of_two());
            self.values.push(mex as u32);
        }
        Ok(&self.values[..count])
    }
}
