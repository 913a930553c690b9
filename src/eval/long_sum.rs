//! A sum written with many terms, in time and memory that are in step with their number.

use super::calls::Run;
use super::code::{Node, Type};
use super::{Interpreter, Result};
use crate::kernel::Side;
use crate::play::Term;
use crate::value::{Call, Position, Value};
use std::rc::Rc;

impl Interpreter {
    /// Adds from left to right. Terms that only lengthen a position are gathered, as each `add` would copy it.
    pub(super) fn long_sum(
        &mut self,
        first: &Node,
        terms: &[(Side, Node)],
        run: Run,
        add: fn(&mut Self, &Value, Side, &Value) -> Result<Value>,
    ) -> Result<Value> {
        let (mut total, mut gathered) = (run(self, first)?, Vec::new());
        for (side, node) in terms {
            self.budget().step()?;
            let term = run(self, node)?;
            if matches!(total, Value::Position(_)) && Type::Game.includes(&term) {
                self.position(&term, "")?
                    .oriented(*side)
                    .try_for_each(|term| self.budget().push(&mut gathered, term))?;
            } else {
                total = self.lengthened(total, &mut gathered)?;
                total = add(self, &total, *side, &term).map_err(|error| error.at(node.span))?;
            }
        }
        self.lengthened(total, &mut gathered)
    }

    fn lengthened(&mut self, total: Value, more: &mut Vec<Term<Rc<Call>>>) -> Result<Value> {
        let Value::Position(start) = &total else { return Ok(total) };
        self.budget().reserve_items::<Term<Rc<Call>>>(start.terms().len() + more.len())?;
        Ok(Position::sum(start.oriented(Side::Left).chain(more.drain(..))).into())
    }
}
