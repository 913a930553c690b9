//! Items of lists, and cells of grids.

use super::arguments::{ANY_PLACES, Few, Operands};
use super::loops::is_inert;
use super::operand::{Local, NODES_SEARCHED, Operand, binary, unary};
use super::polynomials::{Polynomial, by_terms};
use super::{Lowered, Lowerer, lowered};
use crate::compile::code::{Node, Op, Target};
use crate::eval::Interpreter;
use crate::eval::unwind::Run;
use crate::kernel::Side;
use crate::syntax::Span;
use crate::value::Value;

/// The constant that is added to an index. Lists count from 1, so many an index has one, and it needs no node of its own.
#[derive(Clone, Copy)]
pub struct Offset(i64, Span);

impl Offset {
    pub const NONE: Offset = Offset(0, Span { start: 0, end: 0 });

    /// The rest of the index, and its offset.
    pub fn split(index: &Node) -> (&Node, Offset) {
        match &index.op {
            Op::Add(Side::Left, pair) if let Op::Constant(Value::Integer(n @ 1..)) = pair[1].op => {
                (&pair[0], Offset(n, index.span))
            }
            _ => (index, Offset::NONE),
        }
    }

    /// The place from 0, if the index is a small integer. One that wraps round is in no list.
    #[inline(always)]
    pub fn place(self, rest: &Value) -> Option<usize> {
        if let Value::Integer(n) = *rest { Some(n.wrapping_add(self.0 - 1) as usize) } else { None }
    }

    #[inline(always)]
    pub fn index(self, calc: &mut Interpreter, rest: &Value) -> Run<Value> {
        if self.0 == 0 {
            Ok(rest.copied())
        } else {
            calc.at(self.1, |calc| calc.add(rest, Side::Left, &Value::Integer(self.0)))
        }
    }
}

/// The place from 0 of an index.
#[inline(always)]
pub fn place(index: i64) -> Option<usize> {
    usize::try_from(index).ok()?.checked_sub(1)
}

/// `general` is the same expression, for all but a plain item.
fn at_polynomial(list: Target, index: Polynomial, general: Lowered<Value>) -> Lowered<Value> {
    by_terms!(index.terms, TERMS => {
        let item = move |calc: &Interpreter, frame: &[Value]| {
            calc.known_item(calc.known_variable(frame, list)?, place(index.value::<TERMS>(calc, frame)?)?)
        };
        lowered(move |calc, frame| item(calc, frame).map_or_else(|| general(calc, frame), Ok))
    })
}

impl Lowerer<'_> {
    fn item(&mut self, container: &Node, index: &Node, span: Span) -> Lowered<Value> {
        let ((rest, offset), place) = (Offset::split(index), container.span);
        let general = move |calc: &mut Interpreter, list: &Value, rest: &Value| {
            offset.index(calc, rest).and_then(|index| calc.at(span, |calc| calc.item(list, &index)))
        };
        match container.op {
            // A table that the index cannot change is read where it lies.
            Op::Global(slot)
                if rest.descendants().zip(0..).all(|(node, count)| count < NODES_SEARCHED && is_inert(node, None)) =>
            {
                unary(
                    self.operand(rest),
                    move |calc: &Interpreter, _: &[Value], rest: &Value, _: &Value| {
                        calc.known_item(calc.globals.read_variable(slot)?, offset.place(rest)?)
                    },
                    move |calc: &mut Interpreter, _: &[Value], rest: &Value, _: &Value| {
                        calc.at(place, |calc| calc.global(slot)).and_then(|list| general(calc, &list, rest))
                    },
                )
            }
            _ => binary(
                self.pair([container, rest]),
                false,
                move |calc: &Interpreter, _: &[Value], list: &Value, rest: &Value| {
                    calc.known_item(list, offset.place(rest)?)
                },
                move |calc: &mut Interpreter, _: &[Value], list: &Value, rest: &Value| general(calc, list, rest),
            ),
        }
    }

    pub(super) fn index(&mut self, container: &Node, indices: &[Node], span: Span) -> Lowered<Value> {
        if let [index] = indices {
            let general = self.item(container, index, span);
            // An index that is more than a local and its offset would need a node of its own.
            let needs_node = !matches!(Offset::split(index).0.op, Op::Local(_) | Op::Constant(_));
            return match container.variable().zip(Polynomial::of(index)) {
                Some((list, index)) if needs_node => at_polynomial(list, index, general),
                _ => general,
            };
        }
        fn indexed(operands: impl Operands, span: Span) -> Lowered<Value> {
            lowered(move |calc, frame| {
                operands.with(
                    calc,
                    frame,
                    #[inline(always)]
                    |calc, all| {
                        calc.at(
                            span,
                            #[inline(always)]
                            |calc| calc.inner_item(all[0], &all[1..]),
                        )
                    },
                )
            })
        }
        let place = container.span;
        match <[_; 3]>::try_from(self.operands([container].into_iter().chain(indices))) {
            Ok([Operand::Local(Local(slot, ..)), row, column]) => binary(
                [row, column],
                true,
                move |calc: &Interpreter, frame: &[Value], row: &Value, column: &Value| {
                    calc.known_cell(&frame[slot], row, column)
                },
                move |calc: &mut Interpreter, frame: &[Value], row: &Value, column: &Value| match &frame[slot] {
                    Value::Nothing => Err(calc.refuse(super::UNSET, place)),
                    container => calc.at(span, |calc| calc.inner_item(container, &[row, column])),
                },
            ),
            Ok(three) => indexed(Few::<3, ANY_PLACES>::new(three.into()), span),
            Err(more) => indexed(more, span),
        }
    }
}
