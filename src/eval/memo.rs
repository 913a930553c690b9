//! Tables from arguments to values. A call is looked up from its arguments where they lie, without building a key.

use crate::kernel::{Budget, Halt, Limited};
use crate::value::Value;
use hashbrown::HashTable;

/// A map from lists of values, in order of insertion. Keys must be snapshots.
pub struct Keyed<T> {
    /// Each entry's digest and number.
    index: HashTable<(u32, u32)>,
    /// Where each entry's key ends.
    ends: Vec<u32>,
    keys: Vec<Value>,
    values: Vec<T>,
}

impl<T> Default for Keyed<T> {
    fn default() -> Self {
        Keyed { index: HashTable::new(), ends: Vec::new(), keys: Vec::new(), values: Vec::new() }
    }
}

fn spread(digest: u32) -> u64 {
    u64::from(digest).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl<T> Keyed<T> {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    #[inline]
    fn key(&self, entry: usize) -> &[Value] {
        &self.keys[entry.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[entry] as usize]
    }

    #[inline]
    fn find(&self, key: &[Value], digest: u32) -> Option<usize> {
        let found = self
            .index
            .find(spread(digest), |entry| entry.0 == digest && Value::all_same(self.key(entry.1 as usize), key));
        found.map(|entry| entry.1 as usize)
    }

    #[inline]
    pub fn get(&self, key: &[Value], budget: &Budget) -> Limited<Option<&T>> {
        if self.values.is_empty() {
            return Ok(None);
        }
        Ok(self.find(key, Value::digest_all(key, budget)? as u32).map(|entry| &self.values[entry]))
    }

    pub fn entry(&mut self, key: &[Value], budget: &Budget) -> Limited<&mut T>
    where
        T: Default,
    {
        let digest = Value::digest_all(key, budget)? as u32;
        if let Some(entry) = self.find(key, digest) {
            return Ok(&mut self.values[entry]);
        }
        let (end, entry) = (u32::try_from(self.keys.len() + key.len()).map_err(|_| Halt::Memory)?, self.values.len());
        budget.room(&self.index, 1)?;
        budget.room(&self.keys, key.len())?;
        budget.room(&self.values, 1)?;
        self.index.insert_unique(spread(digest), (digest, entry as u32), |entry| spread(entry.0));
        self.keys.extend_from_slice(key);
        self.ends.push(end);
        self.values.push(T::default());
        Ok(&mut self.values[entry])
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[Value], &T)> {
        self.values.iter().enumerate().map(|(entry, value)| (self.key(entry), value))
    }
}

/// The values for a last argument of 0, 1, 2, …, with a hole where there is none.
#[derive(Default)]
pub struct Row {
    pub values: Vec<Value>,
    filled: usize,
}

/// The remembered values of one function. Most functions end in a small integer, and those go in dense rows.
#[derive(Default)]
pub struct Memo {
    /// For one argument.
    pub single: Row,
    /// For more, by the arguments before the last.
    rows: Keyed<Row>,
    others: Keyed<Value>,
    count: usize,
}

#[inline]
fn last_index(arguments: &[Value]) -> Option<(usize, &[Value])> {
    match arguments.split_last()? {
        (&Value::Integer(n), rest) => Some((usize::try_from(n).ok()?, rest)),
        _ => None,
    }
}

impl Memo {
    pub fn len(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn get(&self, arguments: &[Value], budget: &Budget) -> Limited<Option<&Value>> {
        if let Some((index, rest)) = last_index(arguments) {
            let row = if rest.is_empty() { Some(&self.single) } else { self.rows.get(rest, budget)? };
            if let Some(value) = row.and_then(|row| row.values.get(index)).filter(|value| !value.is_nothing()) {
                return Ok(Some(value));
            }
        }
        self.others.get(arguments, budget)
    }

    /// The arguments must be new to it.
    pub fn insert(&mut self, arguments: &[Value], value: Value, budget: &Budget) -> Limited<()> {
        if let Some((index, rest)) = last_index(arguments).filter(|_| !value.is_nothing()) {
            // A row grows only while it stays fairly full.
            let (slack, filled) = if rest.is_empty() {
                (1 << 12, self.single.filled)
            } else {
                (8, self.rows.get(rest, budget)?.map_or(0, |row| row.filled))
            };
            if index < 4 * filled + slack {
                let row = if rest.is_empty() { &mut self.single } else { self.rows.entry(rest, budget)? };
                budget.room(&row.values, (index + 1).saturating_sub(row.values.len()))?;
                row.values.resize(row.values.len().max(index + 1), Value::Nothing);
                (row.values[index], row.filled, self.count) = (value, row.filled + 1, self.count + 1);
                return Ok(());
            }
        }
        *self.others.entry(arguments, budget)? = value;
        self.count += 1;
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = (Vec<Value>, &Value)> {
        let rows = [(&[][..], &self.single)].into_iter().chain(self.rows.iter());
        let dense = rows.flat_map(|(rest, row)| {
            let filled = row.values.iter().enumerate().filter(|(_, value)| !value.is_nothing());
            filled.map(move |(index, value)| (rest.iter().cloned().chain([index.into()]).collect(), value))
        });
        dense.chain(self.others.iter().map(|(key, value)| (key.to_vec(), value)))
    }
}
