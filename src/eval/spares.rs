//! Buffers, and small lists, strings and grids, that are kept for use again, so that a loop need not allocate.

use super::Interpreter;
use crate::kernel::Game;
use crate::limits::slot;
use crate::value::{Grid, List, Text, Value};
use std::rc::Rc;

/// A buffer that grew past this is not kept, nor are more buffers than this.
pub(super) const LARGEST_BUFFER: usize = 1 << 14;
const MOST_BUFFERS: usize = 256;
const LONGEST_LIST: usize = 32;
/// Of each kind.
const MOST_SPARES: usize = 64;
const STRING_BITS: u32 = 8;

pub(super) struct Spares {
    pub values: Vec<Vec<Value>>,
    pub games: Vec<Vec<Game>>,
    lists: Vec<List>,
    texts: Vec<Rc<Text>>,
    grids: Vec<Rc<Grid>>,
    /// The strings of no letter and of one ASCII letter.
    letters: [Option<Rc<Text>>; 129],
    /// The latest short strings, by hash.
    strings: [Option<Rc<Text>>; 1 << STRING_BITS],
}

impl Default for Spares {
    fn default() -> Spares {
        let (values, games, lists) = Default::default();
        let (texts, grids) = (Vec::with_capacity(MOST_SPARES), Vec::with_capacity(MOST_SPARES));
        Spares { values, games, lists, texts, grids, letters: [const { None }; _], strings: [const { None }; _] }
    }
}

#[inline(always)]
pub(super) fn recycle<T>(spares: &mut Vec<Vec<T>>, buffer: Vec<T>) {
    if buffer.capacity() <= LARGEST_BUFFER && spares.len() < MOST_BUFFERS {
        spares.push(buffer);
    }
}

#[inline(always)]
fn keep<T>(spares: &mut Vec<Rc<T>>, used: Rc<T>, is_small: impl FnOnce(&T) -> bool) {
    if Rc::strong_count(&used) == 1 && spares.len() < spares.capacity() && is_small(&used) {
        spares.push(used);
    }
}

impl Interpreter {
    #[inline(always)]
    pub(super) fn recycle_values(&mut self, mut buffer: Vec<Value>) {
        while let Some(value) = buffer.pop() {
            self.release(value);
        }
        recycle(&mut self.spares.values, buffer);
    }

    /// Drops a value, but keeps its room if it is small.
    #[inline(always)]
    pub(super) fn release(&mut self, value: Value) {
        if value.is_immediate() { std::mem::forget(value) } else { self.release_owner(value) }
    }

    #[inline(never)]
    fn release_owner(&mut self, value: Value) {
        match value {
            Value::List(list) if list.is_shared() => drop(list),
            Value::List(list) => self.release_list(list),
            Value::Text(text) => keep(&mut self.spares.texts, text, |text| text.is_inline()),
            Value::Grid(grid) => keep(&mut self.spares.grids, grid, |grid| grid.is_inline()),
            other => other.discard(),
        }
    }

    #[inline(never)]
    fn release_list(&mut self, mut list: List) {
        // Only a flat list is taken apart in its turn, so this does not recurse far.
        let release = |item: Value| match &item {
            Value::List(inner) if !inner.peek().is_plain() => drop(item),
            _ => self.release_owner(item),
        };
        if list.reclaim(LONGEST_LIST, release) && self.spares.lists.len() < MOST_SPARES {
            self.spares.lists.push(list);
        }
    }

    #[inline(always)]
    pub fn new_grid(&mut self, grid: Grid) -> Value {
        let Some(mut spare) = self.spares.grids.pop() else { return grid.into() };
        // A spare owns no other memory.
        std::mem::forget(std::mem::replace(Rc::get_mut(&mut spare).expect("nothing else refers to a spare"), grid));
        Value::Grid(spare)
    }

    /// The string of these pieces.
    #[inline(always)]
    pub(super) fn new_text<const N: usize>(&mut self, pieces: [&str; N]) -> Value {
        let mut spare = self.spares.texts.pop().unwrap_or_default();
        let text = Rc::make_mut(&mut spare);
        text.clear();
        pieces.into_iter().for_each(|piece| text.push(piece));
        Value::Text(spare)
    }

    /// A list to which `fill` gives `length` items.
    #[inline(always)]
    pub fn new_list<E>(
        &mut self,
        length: usize,
        fill: impl FnOnce(&mut Self, &mut Vec<Value>) -> Result<(), E>,
    ) -> Result<Value, E> {
        let list = self.spares.lists.pop().unwrap_or_else(|| List::new(Vec::new())).filled(|values| {
            // It may be kept for long, so it gets little more room than it needs.
            if !(length..=2 * length + 2).contains(&values.capacity()) {
                *values = Vec::with_capacity(length);
            }
            fill(self, values)
        });
        list.map(Value::List)
    }

    /// The string of one letter, or of none, if that is at hand.
    #[inline(always)]
    pub(super) fn known_letter(&self, letter: Option<char>) -> Option<&Rc<Text>> {
        self.spares.letters.get(letter.map_or(0, |letter| letter as usize + 1))?.as_ref()
    }

    pub fn letter(&mut self, letter: Option<char>) -> Value {
        let new = || Text::new(&String::from_iter(letter));
        Value::Text(match self.spares.letters.get_mut(letter.map_or(0, |letter| letter as usize + 1)) {
            Some(known) => known.get_or_insert_with(new).clone(),
            None => new(),
        })
    }

    #[inline]
    pub fn string(&mut self, text: &str) -> Value {
        let Some(word) = Text::short_word(text.as_bytes()) else { return self.new_text([text]) };
        let known = &mut self.spares.strings[slot(word, STRING_BITS)];
        Value::Text(match known {
            Some(known) if known.has_word(word) => known.clone(),
            _ => known.insert(Text::new(text)).clone(),
        })
    }
}
