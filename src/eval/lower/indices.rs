//! Items of lists, and cells of grids.

use super::arguments::{ANY_PLACES, Few, Operands};
use super::loops::is_inert;
use super::operand::{NODES_SEARCHED, binary, unary};
use super::polynomials::{ANY, Polynomial, Terms, by_terms};
use super::{Lowered, Lowerer, lowered};
use crate::compile::code::{Node, Op, Target};
use crate::eval::unwind::Run;
use crate::eval::{Interpreter, Takes};
use crate::kernel::Side;
use crate::syntax::Span;
use crate::value::{Grid, Value};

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

/// A piece of a variable, at indices that need no nodes of their own.
pub struct Piece {
    pub container: Target,
    pub first: Polynomial,
    pub second: Option<Polynomial>,
    pub spelling: Spelling,
}

/// What two indices mean.
#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    Joined,
    /// `B[r][c]`, which a grid does not allow.
    Chained,
    /// The ends of a stretch of letters, for as long as the built-in in this slot is not hidden.
    Substring(u32),
}

impl Piece {
    pub fn of(node: &Node, lowerer: &Lowerer) -> Option<Piece> {
        let (container, first, second, spelling) = match &node.op {
            Op::Index(container, indices) => match (&container.op, &indices[..]) {
                (Op::Index(outer, firsts), [second]) if let [first] = &firsts[..] => {
                    (&**outer, first, Some(second), Spelling::Chained)
                }
                (_, [first]) => (&**container, first, None, Spelling::Joined),
                (_, [first, second]) => (&**container, first, Some(second), Spelling::Joined),
                _ => return None,
            },
            Op::Call(site) if let [text, first, last] = &site.arguments[..] => {
                let (slot, _) = lowerer.builtin_of(site).filter(|(_, builtin)| builtin.takes == Takes::Stretch)?;
                (text, first, Some(last), Spelling::Substring(slot))
            }
            _ => return None,
        };
        let second = if let Some(second) = second { Some(Polynomial::of(second)?) } else { None };
        let mut piece = Piece { container: container.variable()?, first: Polynomial::of(first)?, second, spelling };
        piece.second.iter_mut().for_each(|second| piece.first.make_alike(second));
        Some(piece)
    }

    /// Those of each index.
    pub fn terms(&self) -> Terms {
        if self.second.as_ref().is_none_or(|second| second.terms == self.first.terms) { self.first.terms } else { ANY }
    }

    /// `general` is the same expression, for all but a plain item or cell.
    fn value(self, general: Lowered<Value>) -> Lowered<Value> {
        self.lower(general, Interpreter::known_item, Interpreter::known_cell)
    }

    /// Likewise, for whether it is true, or whether it is false.
    pub fn truth(self, wanted: bool, general: Lowered<bool>) -> Lowered<bool> {
        self.lower(
            general,
            #[inline(always)]
            move |_, list, place| match list {
                Value::List(list) => list.truth_at(place).map(|truth| truth == wanted),
                _ => None,
            },
            |_, _, _, _| None,
        )
    }

    fn lower<T: 'static>(
        self,
        general: Lowered<T>,
        item: impl Fn(&Interpreter, &Value, usize) -> Option<T> + 'static,
        cell: impl Fn(&Interpreter, &Grid, i64, i64) -> Option<T> + 'static,
    ) -> Lowered<T> {
        let terms = self.terms();
        let Piece { container, first, second, spelling } = self;
        by_terms!(terms, TERMS => match second {
            None => or_else(general, #[inline(always)] move |calc, frame| {
                item(calc, calc.known_variable(frame, container)?, place(first.value::<TERMS>(calc, frame)?)?)
            }),
            Some(second) => or_else(general, #[inline(always)] move |calc, frame| {
                let (row, column) = (first.value::<TERMS>(calc, frame)?, second.value::<TERMS>(calc, frame)?);
                match calc.known_variable(frame, container)? {
                    Value::List(rows) => item(calc, rows.try_peek()?.get(place(row)?)?, place(column)?),
                    Value::Grid(grid) if spelling == Spelling::Joined => cell(calc, grid, row, column),
                    _ => None,
                }
            }),
        })
    }
}

fn or_else<T: 'static>(
    general: Lowered<T>,
    known: impl Fn(&Interpreter, &[Value]) -> Option<T> + 'static,
) -> Lowered<T> {
    lowered(move |calc, frame| known(calc, frame).map_or_else(|| general(calc, frame), Ok))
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

    pub(super) fn index(&mut self, node: &Node, container: &Node, indices: &[Node]) -> Lowered<Value> {
        let (general, needs_nodes) = match indices {
            [index] => {
                let is_at_hand = matches!(Offset::split(index).0.op, Op::Local(_) | Op::Constant(_));
                (self.item(container, index, node.span), !is_at_hand || container.variable().is_none())
            }
            _ => (self.inner_item(container, indices, node.span), true),
        };
        match Piece::of(node, self) {
            Some(piece) if needs_nodes => piece.value(general),
            _ => general,
        }
    }

    fn inner_item(&mut self, container: &Node, indices: &[Node], span: Span) -> Lowered<Value> {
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
        match <[_; 3]>::try_from(self.operands([container].into_iter().chain(indices))) {
            Ok(three) => indexed(Few::<3, ANY_PLACES>::new(three.into()), span),
            Err(more) => indexed(more, span),
        }
    }
}
