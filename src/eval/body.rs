//! Code that is ready to run, and the frame of locals on which it runs.

use super::Interpreter;
use super::globals::Globals;
use super::lower::{self, Lowered};
use super::unwind::{Reason, Run, Unwind};
use crate::compile::code::Code;
use crate::compile::{Mentions, Shape};
use crate::value::{Closure, Value};
use std::cell::{Cell, OnceCell, RefCell};
use std::mem::ManuallyDrop;
use std::rc::Rc;

/// A frame of at most this many locals lies on the machine's stack.
const SMALL_FRAME: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// For its value.
    Value,
    /// For the position that it spells out.
    Literally,
}

type Facts = Rc<(Mentions, Shape)>;

pub struct Body {
    pub code: Rc<Code>,
    /// For each mode, once it has been needed.
    lowered: [OnceCell<Lowered<Value>>; 2],
    /// What its text shows. That rests on which built-ins are hidden, so it has the count of hidings.
    facts: RefCell<Option<(u64, Facts)>>,
    /// The hidden slot that holds the values of a procedure that remembers them.
    pub memo_slot: Cell<Option<u32>>,
}

impl Body {
    pub fn new(code: Rc<Code>) -> Body {
        Body { code, lowered: Default::default(), facts: RefCell::default(), memo_slot: Cell::new(None) }
    }

    #[inline(always)]
    pub fn of(closure: &Closure) -> &Body {
        closure.form.code.downcast_ref().expect("the evaluator makes every closure")
    }

    pub fn facts(&self, globals: &Globals) -> Rc<(Mentions, Shape)> {
        let mut facts = self.facts.borrow_mut();
        facts.take_if(|facts| facts.0 != globals.hidings);
        let (_, facts) = facts.get_or_insert_with(|| {
            let mentions = Mentions::of_code(&self.code, &|slot| globals.effect_of(slot));
            let shape = Shape::of(&self.code, &|slot| {
                globals.builtin_in(slot).map_or(Shape::Unknown, |builtin| builtin.shape())
            });
            (globals.hidings, Rc::new((mentions, shape)))
        });
        facts.clone()
    }
}

impl Interpreter {
    /// Runs `body` on a new frame, whose first slots `fill` gives the parameters.
    #[inline(always)]
    pub(super) fn run_body(
        &mut self,
        body: &Body,
        mode: Mode,
        captures: &[Value],
        fill: impl FnOnce(&mut Self, &mut [Value]) -> Run<()>,
    ) -> Run<Value> {
        let code = &*body.code;
        let lowered = body.lowered[mode as usize].get_or_init(|| lower::body(code, mode, &self.globals));
        // Each slot is emptied below, which is quicker than dropping all of them.
        let (mut small, mut large) = (ManuallyDrop::new([const { Value::Nothing }; SMALL_FRAME]), None);
        let frame = match small.get_mut(..code.slots) {
            Some(frame) => frame,
            None => &mut large.insert(self.large_frame(code.slots)?)[..],
        };
        for (capture, value) in code.captures.iter().zip(captures) {
            frame[capture.inside].set(value.copied());
        }
        let result = fill(self, frame).and_then(|()| lowered(self, frame));
        for local in frame.iter_mut().filter(|local| !local.is_immediate()) {
            self.release(std::mem::take(local));
        }
        if let Some(large) = large {
            self.recycle_values(large);
        }
        result.or_else(|Unwind| self.leave(code))
    }

    #[inline(never)]
    fn large_frame(&mut self, slots: usize) -> Run<Vec<Value>> {
        self.attempt(|this| this.budget().reserve_items::<Value>(slots))?;
        let mut frame = self.buffer();
        frame.resize_with(slots, Value::default);
        Ok(frame)
    }

    #[inline(never)]
    fn leave(&mut self, code: &Code) -> Run<Value> {
        match self.take_reason() {
            Reason::Return(value) => Ok(value),
            Reason::Error(error) => Err(self.raise(error.within(&code.source))),
            other => Err(self.unwind(other)),
        }
    }
}
