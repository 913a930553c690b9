//! Arithmetic on variables, such as `n-k-1` or `r+2.d[1]`, as one node for as long as they are small integers.

use super::{Lowered, lowered};
use crate::compile::code::{Node, Op};
use crate::eval::Interpreter;
use crate::kernel::Side;
use crate::value::Value;

/// How far down an expression is looked at.
const DEEPEST: usize = 5;

/// It has at most one term of each kind, so its value needs no loop. All but the first have a coefficient.
#[derive(Default)]
pub struct Polynomial {
    constant: i64,
    first: Option<usize>,
    second: Option<(i64, usize)>,
    product: Option<(i64, [usize; 2])>,
    global: Option<(i64, u32)>,
    /// A local list, and a place in it from 0.
    item: Option<(i64, usize, usize)>,
    /// How many nodes it stands in for.
    pub nodes: usize,
}

/// Nothing, if it has such a term already.
fn fill<T>(place: &mut Option<T>, term: T) -> Option<()> {
    place.replace(term).is_none().then_some(())
}

impl Polynomial {
    /// Nothing, unless `node` is one.
    pub fn of(node: &Node) -> Option<Polynomial> {
        let mut sum = Polynomial::default();
        sum.add(node, 1, DEEPEST).map(|()| sum)
    }

    fn add(&mut self, node: &Node, times: i64, depth: usize) -> Option<()> {
        let depth = depth.checked_sub(1)?;
        self.nodes += usize::from(!matches!(node.op, Op::Local(_) | Op::Constant(_)));
        match &node.op {
            &Op::Constant(Value::Integer(n)) => {
                self.constant.checked_add(n.checked_mul(times)?).map(|constant| self.constant = constant)
            }
            Op::Add(side, pair) => {
                self.add(&pair[0], times, depth)?;
                self.add(&pair[1], if *side == Side::Left { times } else { times.checked_neg()? }, depth)
            }
            Op::Product(pair) => match (&pair[0].op, &pair[1].op) {
                (&Op::Local(a), &Op::Local(b)) => fill(&mut self.product, (times, [a, b])),
                (&Op::Constant(Value::Integer(n)), _) => self.add(&pair[1], times.checked_mul(n)?, depth),
                _ => None,
            },
            &Op::Local(slot) if times == 1 && self.first.is_none() => fill(&mut self.first, slot),
            &Op::Local(slot) => fill(&mut self.second, (times, slot)),
            &Op::Global(slot) => fill(&mut self.global, (times, slot)),
            Op::Index(list, indices) => match (&list.op, &indices[..]) {
                (&Op::Local(slot), &[Node { op: Op::Constant(Value::Integer(n @ 1..)), .. }]) => {
                    fill(&mut self.item, (times, slot, usize::try_from(n - 1).ok()?))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether it only adds multiples of locals. Code for such a one is shorter.
    pub fn is_plain(&self) -> bool {
        self.product.is_none() && self.global.is_none() && self.item.is_none()
    }

    /// Nothing, unless it and each variable in it are small integers.
    #[inline(always)]
    pub fn value<const PLAIN: bool>(&self, calc: &Interpreter, frame: &[Value]) -> Option<i64> {
        let integer = |value: Option<&Value>| if let Some(&Value::Integer(n)) = value { Some(n) } else { None };
        let mut sum = self.constant;
        let mut add = |times: i64, n: i64| sum.checked_add(times.checked_mul(n)?).map(|more| sum = more);
        if let Some(slot) = self.first {
            add(1, integer(frame.get(slot))?)?;
        }
        if let Some((times, slot)) = self.second {
            add(times, integer(frame.get(slot))?)?;
        }
        if let (Some((times, [a, b])), false) = (self.product, PLAIN) {
            add(times, integer(frame.get(a))?.checked_mul(integer(frame.get(b))?)?)?;
        }
        if let (Some((times, slot)), false) = (self.global, PLAIN) {
            add(times, integer(calc.globals.read_variable(slot))?)?;
        }
        if let (Some((times, slot, place)), false) = (self.item, PLAIN) {
            let Value::List(list) = frame.get(slot)? else { return None };
            add(times, list.integer_at(place)?)?;
        }
        Some(sum)
    }

    /// `general` is the same expression, for any other values and for a result that is not small.
    pub fn lower(self, general: Lowered<Value>) -> Lowered<Value> {
        if self.is_plain() { self.node::<true>(general) } else { self.node::<false>(general) }
    }

    fn node<const PLAIN: bool>(self, general: Lowered<Value>) -> Lowered<Value> {
        lowered(move |calc, frame| {
            self.value::<PLAIN>(calc, frame).map_or_else(|| general(calc, frame), |n| Ok(Value::Integer(n)))
        })
    }
}
