//! Sorting that can be stopped.

use smallvec::SmallVec;

/// A stable merge sort whose comparison may fail, or be inconsistent, without harm. The standard sort allows neither.
pub fn try_sort<T: Clone, E>(items: &mut [T], before: &mut impl FnMut(&T, &T) -> Result<bool, E>) -> Result<(), E> {
    if items.len() < 2 {
        return Ok(());
    }
    let middle = items.len() / 2;
    try_sort(&mut items[..middle], before)?;
    try_sort(&mut items[middle..], before)?;
    let (first_half, mut next, mut out) = (SmallVec::<[T; 8]>::from(&items[..middle]), middle, 0);
    for item in first_half {
        while next < items.len() && before(&items[next], &item)? {
            items.swap(out, next);
            (next, out) = (next + 1, out + 1);
        }
        items[out] = item;
        out += 1;
    }
    Ok(())
}
