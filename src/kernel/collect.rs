//! Freeing the games that nothing uses any more. Live games keep their handles.

use super::store::{UNLISTED, spread};
use super::{Game, Kernel, Shift};

impl Kernel {
    /// Drops what is remembered about games, which can all be worked out again.
    pub fn forget(&mut self) {
        (self.order, self.draft_order, self.sums, self.recent, self.repeated, self.listing) = Default::default();
    }

    /// Frees everything but `roots` and their followers. Every other handle becomes meaningless.
    pub fn retain(&mut self, roots: Vec<Game>) {
        self.forget();
        let store = &mut self.store;
        let (mut live, mut live_numbers) = (vec![false; store.records.len()], vec![false; self.numbers.len()]);
        let mut keep_number =
            |shift: Shift| shift.table_index().into_iter().for_each(|index| live_numbers[index] = true);
        let (mut pending, mut arena) = (roots, Vec::new());
        live[0] = true;
        while let Some(g) = pending.pop() {
            keep_number(g.shift());
            if std::mem::replace(&mut live[g.shape().index()], true) {
                continue;
            }
            let stored = g.shape().side().orient(g.shape());
            let mut first = [UNLISTED; 2];
            if !stored.is_closed() {
                let start = arena.len();
                first = [start as u32; 2];
                arena.extend_from_slice(&store.options[store.slots(stored)]);
                if stored != -stored {
                    first[1] = arena.len() as u32;
                    arena.extend_from_slice(&store.options[store.slots(-stored)]);
                }
                pending.extend_from_slice(&arena[start..]);
            }
            store.records[stored.index()].first = first;
            keep_number(store.record(stored).reach);
        }
        store.options = arena;
        store.interned.retain(|(_, shape)| live[shape.index()]);
        store.interned.shrink_to_fit(|entry| spread(entry.0));
        store.closed.retain(|_, shape| live[shape.index()]);
        store.closed.shrink_to_fit();
        let len = live.iter().rposition(|&live| live).map_or(0, |last| last + 1);
        store.records.truncate(len);
        store.records.shrink_to_fit();
        store.traits.truncate(len);
        store.traits.shrink_to_fit();
        store.free = (0..len as u32).filter(|&index| !live[index as usize]).collect();
        self.numbers.retain(&live_numbers);
    }
}
