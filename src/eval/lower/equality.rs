//! `==` and `!=`. Where a side is a piece of a variable, as in `L[i+1]`, `g[r,c]` or `Substring(s,i,i+2)`, it is compared
//! where it lies, and no value is made of it.

use super::calls::is_hidden;
use super::indices::place;
use super::operand::{binary, operator};
use super::polynomials::{ANY, Polynomial, Terms, by_terms};
use super::{Lowered, Lowerer, lowered};
use crate::compile::code::{Node, Op, Target};
use crate::eval::Interpreter;
use crate::syntax::Span;
use crate::value::{Text, Value};

/// A small integer or a short string, in a word. Two are equal exactly when their values are.
#[derive(Clone, Copy, PartialEq)]
struct Scalar(u64);

impl Scalar {
    /// The low byte of a string's word is its length plus one, so it is never zero, as it is here for an integer.
    #[inline(always)]
    fn of(value: &Value) -> Option<Scalar> {
        match value {
            Value::Text(text) => text.word().map(Scalar),
            &Value::Integer(n) => (n << 8 >> 8 == n).then_some(Scalar((n << 8) as u64)),
            _ => None,
        }
    }
}

struct Item {
    container: Target,
    first: Polynomial,
    second: Option<Polynomial>,
    spelling: Spelling,
}

/// What two indices mean.
#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    Joined,
    /// `B[r][c]`, which a grid does not allow.
    Chained,
    /// The ends of a stretch of letters, for as long as the built-in in this slot is not hidden.
    Substring(u32),
}

impl Item {
    fn of(node: &Node, lowerer: &Lowerer) -> Option<Item> {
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
                let (slot, _) = lowerer.builtin_of(site).filter(|(_, builtin)| builtin.name() == "Substring")?;
                (text, first, Some(last), Spelling::Substring(slot))
            }
            _ => return None,
        };
        let second = if let Some(second) = second { Some(Polynomial::of(second)?) } else { None };
        Some(Item { container: container.variable()?, first: Polynomial::of(first)?, second, spelling })
    }

    #[inline(always)]
    fn scalar<const TERMS: Terms, const INDICES: usize>(&self, calc: &Interpreter, frame: &[Value]) -> Option<Scalar> {
        let (container, first) = (calc.known_variable(frame, self.container)?, self.first.value::<TERMS>(calc, frame)?);
        if INDICES == 1 {
            return item_of(container, first);
        }
        let second = self.second.as_ref()?.value::<TERMS>(calc, frame)?;
        match (container, self.spelling) {
            (Value::Grid(grid), Spelling::Joined) => {
                Text::word_of_letter(grid.cell(first, second).map(|cell| grid.letter(cell))).map(Scalar)
            }
            (Value::Text(text), Spelling::Substring(slot)) if !is_hidden(calc, slot) => {
                text.word_of_stretch(place(first)?..usize::try_from(second).ok()?).map(Scalar)
            }
            (Value::List(rows), Spelling::Joined | Spelling::Chained) => {
                item_of(rows.peek().get(place(first)?)?, second)
            }
            _ => None,
        }
    }
}

#[inline(always)]
fn item_of(container: &Value, index: i64) -> Option<Scalar> {
    match container {
        Value::List(list) => Scalar::of(list.peek().get(place(index)?)?),
        Value::Text(text) => Text::word_of_letter(Some(text.ascii_letter(place(index)?)?)).map(Scalar),
        _ => None,
    }
}

/// `general` is the whole test, for when either side is no scalar.
fn in_place(
    item: Item,
    other: impl Fn(&Interpreter, &[Value]) -> Option<Scalar> + 'static,
    wanted: bool,
    general: Lowered<bool>,
) -> Lowered<bool> {
    let is_alike = item.second.as_ref().is_none_or(|second| second.terms == item.first.terms);
    by_terms!(if is_alike { item.first.terms } else { ANY }, TERMS => match item.second {
        None => node::<TERMS, 1>(item, other, wanted, general),
        Some(_) => node::<TERMS, 2>(item, other, wanted, general),
    })
}

fn node<const TERMS: Terms, const INDICES: usize>(
    item: Item,
    other: impl Fn(&Interpreter, &[Value]) -> Option<Scalar> + 'static,
    wanted: bool,
    general: Lowered<bool>,
) -> Lowered<bool> {
    lowered(move |calc, frame| match item.scalar::<TERMS, INDICES>(calc, frame) {
        Some(a) if let Some(b) = other(calc, frame) => Ok((a == b) == wanted),
        _ => general(calc, frame),
    })
}

impl Lowerer<'_> {
    /// Whether the two are equal, or else whether they are not.
    pub(super) fn equality(&mut self, [a, b]: &[Node; 2], wanted: bool, span: Span) -> Lowered<bool> {
        let inline = move |_: &Interpreter, _: &[Value], a: &Value, b: &Value| match (a, b) {
            (Value::Integer(a), Value::Integer(b)) => Some((a == b) == wanted),
            (Value::Text(a), Value::Text(b)) => Some(a.short_eq(b)? == wanted),
            _ => None,
        };
        let general = operator(span, move |calc, a, b| Ok(calc.equal(a, b)? == wanted));
        let general = binary(self.pair([a, b]), false, inline, general);
        let Some((item, other)) = Item::of(a, self).map(|item| (item, b)).or_else(|| Some((Item::of(b, self)?, a)))
        else {
            return general;
        };
        if let Op::Constant(value) = &other.op
            && let Some(scalar) = Scalar::of(value)
        {
            in_place(item, move |_, _| Some(scalar), wanted, general)
        } else if let Some(target) = other.variable() {
            in_place(item, move |calc, frame| Scalar::of(calc.known_variable(frame, target)?), wanted, general)
        } else if let Some(other) = Item::of(other, self) {
            in_place(
                item,
                move |calc, frame| {
                    if other.second.is_some() {
                        other.scalar::<ANY, 2>(calc, frame)
                    } else {
                        other.scalar::<ANY, 1>(calc, frame)
                    }
                },
                wanted,
                general,
            )
        } else {
            general
        }
    }
}
