//! `seq(f(…), …)`, where `f` has so many remembered values that each lookup waits for memory. The arguments of several
//! calls are found first, and their lookups then wait together. Only code that has no effects is run in this order.

use super::Lowerer;
use super::items::{Item, Stream, stream};
use super::loops::Reading;
use super::operand::{NODES_SEARCHED, Operand};
use crate::compile::Mentions;
use crate::compile::code::{CallSite, Comprehension, Node, Op};
use crate::eval::reach::Reach;
use crate::eval::unwind::{Run, Unwind};
use crate::eval::{Binding, Interpreter};
use crate::limits::Hash;
use crate::syntax::Span;
use crate::value::Value;
use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

/// Fewer values than this stay in the processor's cache.
const MANY_VALUES: usize = 1 << 14;
const MOST_ARGUMENTS: usize = 4;
const MOST_CALLS: usize = 16;
/// A run earns a credit for each call beyond this many, and loses one for each that it falls short.
const USEFUL_CALLS: i64 = 3;
const FIRST_CREDIT: i64 = 1 << 10;
const COST_OF_SURVEY: i64 = 1 << 7;

/// The calls that are put off, in all the sequences that are running.
#[derive(Default)]
pub struct Batches {
    /// The hash of each one's key, and where that is on the stack of keys.
    calls: Vec<(Hash, Range<usize>)>,
    arguments: Vec<Value>,
    innermost: Marks,
}

/// Where one sequence begins on each stack.
#[derive(Clone, Copy, Default)]
struct Marks {
    call: usize,
    argument: usize,
    key: usize,
}

#[derive(Clone, Copy)]
struct Site {
    slot: u32,
    arity: usize,
    span: Span,
}

/// Decides, for each run of one sequence, whether to batch it.
struct Judge {
    mentions: Mentions,
    /// The mentions rest on which built-ins are hidden.
    hidings: u64,
    reach: Cell<Option<Rc<Reach>>>,
    credit: Cell<i64>,
}

impl Judge {
    #[inline(always)]
    fn allows(&self, calc: &mut Interpreter, site: Site) -> bool {
        self.credit.get() > 0 && calc.globals[site.slot].memo.len() >= MANY_VALUES && self.is_sound(calc, site)
    }

    #[inline(never)]
    fn is_sound(&self, calc: &mut Interpreter, site: Site) -> bool {
        let global = &calc.globals[site.slot];
        if global.memo.scattered(site.arity).is_none_or(|table| table.len() < MANY_VALUES) {
            self.earn(-1);
            return false;
        }
        if !matches!(global.binding, Binding::Function(_)) || calc.globals.hidings != self.hidings {
            return false;
        }
        let reach = self.reach.take().filter(|reach| calc.is_current(&reach.stamp)).or_else(|| {
            self.earn(-COST_OF_SURVEY);
            calc.survey(&self.mentions, &[]).ok()
        });
        let is_pure = reach.as_ref().is_some_and(|reach| !reach.may_touch_arguments() && !reach.stamp.prints);
        self.reach.set(reach);
        is_pure
    }

    #[inline(never)]
    fn counting<T>(
        &self,
        items: &Stream<T>,
        calc: &mut Interpreter,
        frame: &mut [Value],
        buffer: &mut Vec<T>,
    ) -> Run<()> {
        let before = buffer.len();
        items(calc, frame, buffer).inspect(|()| self.earn((buffer.len() - before) as i64 - USEFUL_CALLS))
    }

    fn earn(&self, credit: i64) {
        self.credit.set(self.credit.get().saturating_add(credit));
    }
}

impl Interpreter {
    #[inline(always)]
    fn put_off(&mut self, frame: &mut [Value], site: Site, operands: &[Operand]) -> Run<()> {
        let start = self.keys.stack.len();
        for operand in operands {
            let argument = operand.get(self, frame)?;
            let keyed = self.keys.push(&argument, &self.tables.theory.kernel.budget);
            self.batches.arguments.push(argument);
            keyed.map_err(|halt| self.raise_at(halt, site.span))?;
        }
        let hash = Hash::of(&self.keys.stack[start..]);
        self.globals[site.slot].memo.scattered(site.arity).inspect(|table| table.prefetch_slot(hash));
        self.batches.calls.push((hash, start..self.keys.stack.len()));
        Ok(())
    }

    /// Makes the calls of the innermost sequence, in their order.
    #[inline(never)]
    fn catch_up<T: Item>(&mut self, site: Site, buffer: &mut Vec<T>) -> Run<()> {
        let (marks, end) = (self.batches.innermost, self.batches.calls.len());
        if let Some(table) = self.globals[site.slot].memo.scattered(site.arity) {
            self.batches.calls[marks.call..].iter().for_each(|(hash, key)| table.prefetch_entry(*hash, key.len()));
        }
        let ended = (marks.call..end).try_for_each(
            #[inline(always)]
            |call| {
                let value = self.make_call(site, call, marks.argument + (call - marks.call) * site.arity);
                value.map_err(|Unwind| self.mark(site.span)).and_then(|value| T::put(self, value, site.span, buffer))
            },
        );
        for _ in marks.argument..self.batches.arguments.len() {
            self.batches.arguments.pop().into_iter().for_each(|argument| self.release(argument));
        }
        self.batches.calls.truncate(marks.call);
        self.keys.stack.truncate(marks.key);
        ended
    }

    #[inline(always)]
    fn make_call(&mut self, site: Site, call: usize, first_argument: usize) -> Run<Value> {
        self.attempt(|calc| calc.note_read(site.slot))?;
        let ((hash, key), table) =
            (self.batches.calls[call].clone(), self.globals[site.slot].memo.scattered(site.arity));
        if let Some(table) = table
            && let Some(word) = table.get_hashed(&self.keys.stack[key.clone()], hash)
        {
            return self.recalled(site.slot, word);
        }
        let start = self.keys.stack.len();
        key.for_each(|place| self.keys.stack.push(self.keys.stack[place]));
        let held = &mut self.batches.arguments[first_argument..][..site.arity];
        let mut arguments = [const { Value::Nothing }; MOST_ARGUMENTS];
        arguments.iter_mut().zip(held).for_each(|(argument, held)| std::mem::swap(argument, held));
        let all = &arguments.each_ref()[..site.arity];
        // It may still be in a row.
        let value = if matches!(all.last(), Some(Value::Integer(_))) {
            self.call_keyed(site.slot, start, all)
        } else {
            self.compute_by_rule(site.slot, start, all)
        };
        for argument in arguments {
            self.release(argument);
        }
        value
    }
}

impl Lowerer<'_> {
    /// The items of a `seq`, by their values.
    pub(super) fn sequence_of_values<T: Item>(&mut self, node: &Node, sequence: &Comprehension) -> Stream<T> {
        let in_turn = self.sequence(sequence, node.span, Self::value);
        let Op::Call(call) = &sequence.body.op else { return in_turn };
        let CallSite { callee: Node { op: Op::Global(slot), .. }, arguments } = &**call else { return in_turn };
        // The code is lowered twice, so it must be short, and nothing inside it may be again.
        if self.scope.is_batched
            || self.builtin_of(call).is_some()
            || !(1..=MOST_ARGUMENTS).contains(&arguments.len())
            || node.descendants().nth(NODES_SEARCHED).is_some()
        {
            return in_turn;
        }
        let site = Site { slot: *slot, arity: arguments.len(), span: sequence.body.span };
        let judge = Judge {
            mentions: Mentions::of(node, |_| false, &|slot| self.globals.effect_of(slot)),
            hidings: self.globals.hidings,
            reach: Cell::new(None),
            credit: Cell::new(FIRST_CREDIT),
        };
        self.scope.is_batched = true;
        let batched = self.nested_loops(&sequence.iterations, Reading::of(sequence), node.span, |this| {
            let operands = Vec::from_iter(arguments.iter().map(|argument| this.operand(argument)));
            #[inline(always)]
            move |calc: &mut Interpreter, frame: &mut [Value], buffer: &mut Vec<T>| {
                calc.put_off(frame, site, &operands)?;
                if calc.batches.calls.len() < calc.batches.innermost.call + MOST_CALLS {
                    Ok(())
                } else {
                    calc.catch_up(site, buffer)
                }
            }
        });
        self.scope.is_batched = false;
        let batched = stream(move |calc, frame, buffer| {
            let Batches { calls, arguments, innermost } = &mut calc.batches;
            let outer = std::mem::replace(
                innermost,
                Marks { call: calls.len(), argument: arguments.len(), key: calc.keys.stack.len() },
            );
            // The calls that came before an error are still made, as one of them may fail first.
            let interruption = batched(calc, frame, buffer).map_err(|Unwind| calc.take_reason());
            let ended = calc.catch_up(site, buffer);
            calc.batches.innermost = outer;
            ended.and_then(|()| interruption.map_err(|reason| calc.unwind(reason)))
        });
        stream(move |calc, frame, buffer| {
            if judge.allows(calc, site) {
                judge.counting(&batched, calc, frame, buffer)
            } else {
                in_turn(calc, frame, buffer)
            }
        })
    }
}
