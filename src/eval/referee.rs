//! The user's own rules, as the rules of a position.

use super::globals::HEAPS;
use super::literally::Shape;
use super::{Error, Interpreter, Result, fail};
use crate::kernel::{Game, Side};
use crate::play::{self, Referee, Tables};
use crate::value::{Call, Maker, Name, Part, Position, Value};
use hashbrown::HashSet;
use std::rc::Rc;

impl Referee for Interpreter {
    type Call = Rc<Call>;
    type Error = Error;

    fn tables(&mut self) -> &mut Tables {
        &mut self.tables
    }

    fn call_value(&mut self, call: &Rc<Call>) -> Result<Game> {
        let value = match self.rules_of(call)? {
            Rules::Heap(rules, size) => {
                return self.nim_value(rules, size).and_then(|nim| Ok(self.kernel().nimber(nim.into())?));
            }
            Rules::Function(_) => self.apply(&call.callee, &call.arguments)?,
        };
        self.game(&value, "a part of a position")
    }

    fn call_options(&mut self, call: &Rc<Call>, side: Side) -> Result<Vec<Position>> {
        match self.rules_of(call)? {
            Rules::Heap(rules, size) => {
                let moves = self.heap_moves(rules, size)?;
                let option = |sizes: &Vec<Value>| {
                    sizes
                        .iter()
                        .map(|size| self.heap_part(rules, size))
                        .collect::<Result<Vec<_>>>()
                        .map(Position::of_parts)
                };
                moves.iter().map(option).collect()
            }
            // One level more for the options too, as a body may be a sum that holds the call again.
            Rules::Function(name) => self.with_values(&call.arguments, |this, start| {
                let body =
                    this.follow(name.slot, start).and_then(|body| this.position(&body, "a part of a position"))?;
                this.nested(name, start, |this| play::options(this, &body, side))
            }),
        }
    }

    fn call_summands(&mut self, call: &Rc<Call>) -> Result<Option<Position>> {
        let Rules::Function(name) = self.rules_of(call)? else { return Ok(None) };
        self.with_values(&call.arguments, |this, start| match this.shape_of_body(name.slot, start)? {
            Shape::Sum => {
                this.follow(name.slot, start).and_then(|body| this.position(&body, "a part of a position")).map(Some)
            }
            _ => Ok(None),
        })
    }
}

enum Rules<'a> {
    Function(&'a Rc<Name>),
    /// What `HeapRules` made, and a size.
    Heap(&'a Value, &'a Value),
}

impl Interpreter {
    fn rules_of<'a>(&mut self, call: &'a Call) -> Result<Rules<'a>> {
        if let Some((slot, generation)) = call.generation {
            self.note_read(slot)?;
            if self.globals[slot].generation != generation {
                return fail(format!(
                    "this position was made before the rules of `{}` changed; make it again",
                    self.globals[slot].name.text
                ));
            }
        }
        Ok(match &call.callee {
            Value::Function(name) => Rules::Function(name),
            _ => Rules::Heap(&call.arguments[0], &call.arguments[1]),
        })
    }

    /// A heap of a game that `HeapRules` made.
    pub fn heap_part(&mut self, rules: &Value, size: &Value) -> Result<Part> {
        let generation = if let Value::Function(name) = heap_function(rules) {
            Some((name.slot, self.globals[name.slot].generation))
        } else {
            None
        };
        let callee = Value::Builtin(self.globals[HEAPS].name.clone());
        Ok(Part::Call(Call::new(callee, &[rules.clone(), size.clone()], generation, self.budget())?))
    }

    /// The sizes of the heaps that each move leaves.
    fn heap_moves(&mut self, rules: &Value, size: &Value) -> Result<Vec<Vec<Value>>> {
        let moves = self.apply(heap_function(rules), std::slice::from_ref(size))?;
        let mut checked = Vec::new();
        for heaps in self.items(&moves, "the result of a function of HeapRules")?.iter() {
            let heaps = self.items(heaps, "each move of a function of HeapRules")?;
            self.budget().steps(1 + heaps.len())?;
            checked.push(
                heaps
                    .iter()
                    .map(|size| self.nim_size(size, "the size of a heap").map(|size| Value::from(size as usize)))
                    .collect::<Result<_>>()?,
            );
        }
        Ok(checked)
    }

    /// The nim value of a heap of a game that `HeapRules` made.
    pub fn nim_value(&mut self, rules: &Value, size: &Value) -> Result<u32> {
        self.note_read(HEAPS)?;
        let mex = |this: &mut Self| {
            let mut seen = HashSet::new();
            for heaps in this.heap_moves(rules, size)? {
                seen.insert(heaps.iter().try_fold(0, |sum, size| this.nim_value(rules, size).map(|nim| sum ^ nim))?);
            }
            Ok((0..).take_while(|nim| seen.contains(nim)).count().into())
        };
        let value =
            self.with_values(&[rules.clone(), size.clone()], |this, start| this.remembered(HEAPS, start, mex))?;
        self.offset(&value, "a nim value").map(|nim| nim as u32)
    }
}

fn heap_function(rules: &Value) -> &Value {
    rules.made_by(Maker::HeapRules).map_or(rules, |made| &made.arguments[0])
}
