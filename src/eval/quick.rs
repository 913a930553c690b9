//! Short cuts for the small expressions that inner loops are made of.
//!
//! Each gives the answer that `eval` would, or `None` if anything unusual turns up. They have no effects, so the caller
//! can then start again the long way. A guard is never passed, which bounds their depth and the work done twice.

use super::Interpreter;
use super::code::{Node, Op};
use super::memo::{Memo, Row};
use super::operators::holds;
use crate::kernel::Game;
use crate::syntax::ast::Relation;
use crate::value::Value;

impl Interpreter {
    #[inline(always)]
    fn local(&self, node: &Node) -> Option<&Value> {
        if let Op::Local(slot) | Op::Bound(slot) = node.op { self.stack.get(self.base + slot) } else { None }
    }

    #[inline(always)]
    fn leaf_integer(&self, node: &Node) -> Option<i64> {
        match (&node.op, self.local(node)) {
            (&Op::Integer(n), _) | (_, Some(&Value::Integer(n))) => Some(n),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn quick_integer(&self, node: &Node) -> Option<i64> {
        match &node.op {
            Op::Affine(affine) => affine.terms.iter().try_fold(affine.constant, |total, &(slot, is_added)| match self
                .stack
                .get(self.base + slot as usize)?
            {
                &Value::Integer(n) if is_added => total.checked_add(n),
                &Value::Integer(n) => total.checked_sub(n),
                _ => None,
            }),
            _ => self.leaf_integer(node).or_else(|| self.compound_integer(node)),
        }
    }

    fn compound_integer(&self, node: &Node) -> Option<i64> {
        match &node.op {
            Op::Subtract(pair) => self.quick_integer(&pair[0])?.checked_sub(self.quick_integer(&pair[1])?),
            Op::Add(pair) => self.quick_integer(&pair[0])?.checked_add(self.quick_integer(&pair[1])?),
            Op::Product(pair) => self.quick_integer(&pair[0])?.checked_mul(self.quick_integer(&pair[1])?),
            Op::Index(list, indices) => match (self.local(list)?, &indices[..]) {
                (Value::List(list), [index]) => {
                    match list.peek().get(usize::try_from(self.quick_integer(index)?).ok()?.checked_sub(1)?)? {
                        &Value::Integer(n) => Some(n),
                        _ => None,
                    }
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// A string of one letter, or of none.
    #[inline(always)]
    fn quick_letter(&self, node: &Node) -> Option<Option<char>> {
        match &node.op {
            Op::Constant(Value::Text(text)) if text.as_str().len() <= 1 => Some(text.letter(0)),
            Op::Index(grid, indices) => match (self.local(grid)?, &indices[..]) {
                (Value::Grid(grid), [row, column]) => Some(
                    grid.index(self.quick_integer(row)?, self.quick_integer(column)?).map(|index| grid.letter(index)),
                ),
                _ => None,
            },
            _ => None,
        }
    }

    pub(super) fn quick_condition(&self, node: &Node) -> Option<bool> {
        match &node.op {
            Op::Relation(relation @ (Relation::Equal | Relation::Unequal), pair)
                if let Some(letter) = self.quick_letter(&pair[1]) =>
            {
                Some((self.quick_letter(&pair[0])? == letter) == (*relation == Relation::Equal))
            }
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
        let is_same = |(known, node): (&Value, &Node)| match (known, self.local(node)) {
            (_, Some(value)) => known.same(value),
            (&Value::Integer(n), None) => self.quick_integer(node) == Some(n),
            _ => false,
        };
        memo.latest_row().filter(|row| row.first.len() == first.len() && row.first.iter().zip(first).all(is_same))
    }
}
