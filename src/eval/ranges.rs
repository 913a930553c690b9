//! The values of a range, one at a time.

use super::Interpreter;
use super::unwind::Run;
use crate::kernel::Side;
use crate::limits::{Halt, MAX_ITEMS};
use crate::syntax::Span;
use crate::value::{Items, Result, Value, fail};
use std::mem::ManuallyDrop;
use std::rc::Rc;

/// More rounds than any loop will live to see.
const ENDLESS: u64 = 1 << 60;

/// The values that are still to come.
pub(super) enum Cursor {
    Small {
        next: i64,
        by: i64,
        left: u64,
    },
    /// Holes are passed over. The list is held so that its room can be used again.
    Items(Rc<Items>, Value),
    Other(Next),
}

type Next = Box<dyn FnMut(&mut Interpreter) -> Result<Option<Value>>>;

impl Cursor {
    /// Runs `round` for each value, until it gives false. Each kind has a loop of its own, so no round asks which it is.
    #[inline(always)]
    pub fn each(
        self,
        calc: &mut Interpreter,
        span: Span,
        mut round: impl FnMut(&mut Interpreter, &Value) -> Run<bool>,
    ) -> Run<()> {
        match self {
            Cursor::Small { mut next, by, left } => {
                for _ in 0..left {
                    calc.step_at(span)?;
                    if !round(calc, &ManuallyDrop::new(Value::Integer(next)))? {
                        break;
                    }
                    // Only the step past the last value can wrap, and that one is never used.
                    next = next.wrapping_add(by);
                }
            }
            Cursor::Items(items, list) => {
                for item in items.iter().filter(|item| !item.is_nothing()) {
                    calc.step_at(span)?;
                    if !round(calc, item)? {
                        break;
                    }
                }
                drop(items);
                calc.release(list);
            }
            Cursor::Other(mut next) => {
                while let Some(value) = calc.at(span, &mut next)? {
                    calc.step_at(span)?;
                    if !round(calc, &value)? {
                        break;
                    }
                }
            }
        }
        Ok(())
    }
}

impl Interpreter {
    #[inline(always)]
    fn step_at(&mut self, span: Span) -> Run<()> {
        self.budget().step().map_err(|halt| self.raise_at(halt, span))
    }

    pub(super) fn range_end(&mut self, value: &Value) -> Result<Value> {
        let value = self.position_value(value)?;
        if value.is_number() || value.is_canonical() {
            Ok(value)
        } else {
            self.wrong(&value, "each end and step of a range", "a number or a game")
        }
    }

    /// If `listed`, each value will make an item of a list.
    #[inline(never)]
    pub(super) fn count(&mut self, from: Value, to: Option<Value>, by: Value, listed: bool) -> Result<Cursor> {
        let direction = self.compare(&by, &Value::Integer(0))?;
        let side = match direction {
            Some(std::cmp::Ordering::Equal) => return fail("the step of a range cannot be zero"),
            None if to.is_some() => return fail("the step of a range that has an end must be positive or negative"),
            _ if direction.is_some_and(|order| order.is_lt()) => Side::Right,
            _ => Side::Left,
        };
        if let (&Value::Integer(next), None | Some(Value::Integer(_)), &Value::Integer(by)) = (&from, &to, &by) {
            let last = if let Some(Value::Integer(to)) = to { to } else { side.orient(i64::MAX) };
            let steps = next.abs_diff(last) / by.unsigned_abs();
            let left = if next == last || (next < last) == (by > 0) { steps.saturating_add(1) } else { 0 };
            if to.is_some() && listed && left > MAX_ITEMS as u64 {
                return Err(Halt::Items.into());
            } else if to.is_some() || left >= ENDLESS {
                return Ok(Cursor::Small { next, by, left });
            }
        }
        if let Some(to) = to.as_ref().filter(|to| listed && [*to, &from, &by].iter().all(|end| end.is_number())) {
            let length = self.add(to, Side::Right, &from).and_then(|length| self.divide(&length, &by))?;
            if self.compare(&length, &MAX_ITEMS.into())?.is_some_and(|order| order.is_ge()) {
                return Err(Halt::Items.into());
            }
        }
        let mut next = from;
        Ok(Cursor::Other(Box::new(move |calc| {
            if let Some(to) = &to
                && calc.compare(&next, to)?.is_none_or(|order| side.orient(order as i8) > 0)
            {
                return Ok(None);
            }
            let after = calc.add(&next, Side::Left, &by)?;
            Ok(Some(std::mem::replace(&mut next, after)))
        })))
    }

    #[inline]
    pub(super) fn cursor(&mut self, list: &Value) -> Result<Cursor> {
        if let Value::Enumeration(enumeration) = list {
            let mut stream = enumeration.stream(self.budget())?;
            return Ok(Cursor::Other(Box::new(move |calc| Ok(stream.next(calc.budget())?))));
        }
        Ok(Cursor::Items(self.items_as_written(list, "a range that is not m..n")?, Value::Nothing))
    }
}
