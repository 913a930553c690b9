//! Short cuts for the small expressions that inner loops are made of.
//!
//! Each gives the answer that `eval` would, or `None` if anything unusual turns up. They have no effects, so the caller
//! can then start again the long way. A guard is never passed, which bounds their depth and the work done twice.

use super::code::{Affine, CellTests, Node, Op, Terms};
use super::memo::{Memo, Row};
use super::operators::holds;
use super::{Binding, Interpreter};
use crate::kernel::Game;

use crate::value::Value;

#[inline(always)]
fn integer(value: Option<&Value>) -> Option<i64> {
    if let Some(&Value::Integer(n)) = value { Some(n) } else { None }
}

#[inline(always)]
fn total(terms: &Terms, locals: &[Value]) -> Option<i64> {
    let mut total = terms.constant;
    for term in &terms.variables {
        let n = match (locals.get(term.slot)?, term.index) {
            (&Value::Integer(n), None) => n,
            (Value::List(list), Some(index)) => {
                integer(list.peek().get(usize::try_from(integer(locals.get(index))?).ok()?.checked_sub(1)?))?
            }
            _ => return None,
        };
        total = if term.is_added { total.checked_add(n)? } else { total.checked_sub(n)? };
    }
    Some(total)
}

impl Interpreter {
    #[inline(always)]
    fn local(&self, node: &Node) -> Option<&Value> {
        self.stack.get(self.base + node.slot()?)
    }

    #[inline(always)]
    pub(super) fn quick_integer(&self, node: &Node) -> Option<i64> {
        match &node.op {
            Op::Local(slot) | Op::Bound(slot) => integer(self.stack.get(self.base + slot)),
            &Op::Integer(n) => Some(n),
            Op::Affine(affine) => self.affine(affine),
            Op::Subtract(_) | Op::Add(_) | Op::Product(_) | Op::CallGlobal(..) => self.compound_integer(node),
            _ => None,
        }
    }

    pub(super) fn affine(&self, affine: &Affine) -> Option<i64> {
        total(&affine.terms, self.stack.get(self.base..)?)
    }

    #[inline(never)]
    fn compound_integer(&self, node: &Node) -> Option<i64> {
        let (Op::Subtract(pair) | Op::Add(pair) | Op::Product(pair)) = &node.op else { return self.quick_size(node) };
        let (a, b) = (self.quick_integer(&pair[0])?, self.quick_integer(&pair[1])?);
        match node.op {
            Op::Subtract(_) => a.checked_sub(b),
            Op::Add(_) => a.checked_add(b),
            _ => a.checked_mul(b),
        }
    }

    /// A call such as `Length(L)`.
    #[inline(always)]
    fn quick_size(&self, node: &Node) -> Option<i64> {
        let Op::CallGlobal(slot, arguments) = &node.op else { return None };
        match (&self.globals[*slot].binding, &self.globals[*slot].builtin, &arguments[..]) {
            (Binding::Unbound, Some((builtin, _)), [only]) if self.globals.is_read(*slot) => {
                builtin.size?(self.local(only)?)?.try_into().ok()
            }
            _ => None,
        }
    }

    #[inline(never)]
    pub(super) fn cell_tests(&self, tests: &CellTests) -> Option<bool> {
        let locals = self.stack.get(self.base..)?;
        for test in &tests.all {
            let grid = locals.get(test.grid)?.as_grid()?;
            let cell = grid.cell(total(&test.place[0], locals)?, total(&test.place[1], locals)?);
            if (cell.map(|cell| grid.letter(cell)) == test.letter) != test.is_equal {
                return Some(false);
            }
        }
        Some(true)
    }

    #[inline(always)]
    pub(super) fn quick_condition(&self, node: &Node) -> Option<bool> {
        if let Op::CellTests(tests) = &node.op { self.cell_tests(tests) } else { self.compound_condition(node) }
    }

    fn compound_condition(&self, node: &Node) -> Option<bool> {
        match &node.op {
            Op::Relation(relation, pair) => {
                Some(holds(*relation, Some(self.quick_integer(&pair[0])?.cmp(&self.quick_integer(&pair[1])?))))
            }
            Op::And(pair) => Some(self.quick_condition(&pair[0])? && self.quick_condition(&pair[1])?),
            Op::Or(pair) => Some(self.quick_condition(&pair[0])? || self.quick_condition(&pair[1])?),
            _ => None,
        }
    }

    /// A remembered call, or a local or constant.
    #[inline(always)]
    pub(super) fn quick_game(&self, node: &Node) -> Option<Game> {
        match &node.op {
            Op::CallGlobal(slot, arguments) if self.globals.is_read(*slot) => {
                let (memo, (last, first)) = (&self.globals[*slot].memo, arguments.split_last()?);
                let row = if first.is_empty() { &memo.single } else { self.quick_row(memo, first)? };
                row.values.get(usize::try_from(self.quick_integer(last)?).ok()?)?.small_game()
            }
            Op::Constant(value) => value.small_game(),
            &Op::Integer(n) => Value::Integer(n).small_game(),
            _ => self.local(node)?.small_game(),
        }
    }

    /// The latest row, if it is the one for these first arguments.
    #[inline(never)]
    fn quick_row<'a>(&self, memo: &'a Memo, first: &[Node]) -> Option<&'a Row> {
        let row = memo.latest_row().filter(|row| row.first.len() == first.len())?;
        for (known, node) in row.first.iter().zip(first) {
            let is_same = match (known, self.local(node)) {
                (_, Some(value)) => known.same(value),
                (&Value::Integer(n), None) => self.quick_integer(node) == Some(n),
                _ => false,
            };
            is_same.then_some(())?;
        }
        Some(row)
    }
}
