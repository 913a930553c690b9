//! Recognises the expressions that have a flat form, which `quick` evaluates in one loop.

use super::code::{Affine, CellTest, CellTests, Node, Op, Term, Terms};
use crate::syntax::ast::Relation;
use crate::value::Value;

/// The longest sum or conjunction that is flattened.
const MOST_TERMS: usize = 8;

/// An operation in its flat form, if it has one.
pub(super) fn flattened(written: Node) -> Op {
    if let Some(terms) = sum(&written).filter(|terms| (1..=MOST_TERMS).contains(&terms.variables.len())) {
        Op::Affine(Box::new(Affine { terms, written }))
    } else if let Some(all) = cell_tests(&written).filter(|all| all.len() <= MOST_TERMS) {
        Op::CellTests(Box::new(CellTests { all, written }))
    } else {
        written.into_op()
    }
}

fn variable(slot: usize, index: Option<usize>) -> Terms {
    Terms { constant: 0, variables: [Term { slot, index, is_added: true }].into() }
}

fn operand(node: &Node) -> Option<Terms> {
    match &node.op {
        &Op::Integer(constant) => Some(Terms { constant, variables: [].into() }),
        Op::Affine(affine) => Some(affine.terms.clone()),
        _ => Some(variable(node.slot()?, None)),
    }
}

fn sum(node: &Node) -> Option<Terms> {
    match &node.op {
        Op::Index(list, indices) if let [index] = &indices[..] => Some(variable(list.slot()?, Some(index.slot()?))),
        Op::Add(pair) | Op::Subtract(pair) => {
            let (a, b, adds) = (operand(&pair[0])?, operand(&pair[1])?, matches!(node.op, Op::Add(_)));
            let constant =
                if adds { a.constant.checked_add(b.constant)? } else { a.constant.checked_sub(b.constant)? };
            let signed = b.variables.into_iter().map(|term| Term { is_added: term.is_added == adds, ..term });
            Some(Terms { constant, variables: a.variables.into_iter().chain(signed).collect() })
        }
        _ => None,
    }
}

fn cell_tests(node: &Node) -> Option<Box<[CellTest]>> {
    match &node.op {
        Op::And(pair) if let (Op::CellTests(a), Op::CellTests(b)) = (&pair[0].op, &pair[1].op) => {
            Some([&a.all[..], &b.all].concat().into())
        }
        Op::Relation(relation @ (Relation::Equal | Relation::Unequal), pair)
            if let (Op::Index(grid, indices), Op::Constant(Value::Text(text))) = (&pair[0].op, &pair[1].op)
                && let [row, column] = &indices[..]
                && text.letter_count() <= 1 =>
        {
            let (grid, place) = (grid.slot()?, [operand(row)?, operand(column)?]);
            Some([CellTest { grid, place, letter: text.sole_letter(), is_equal: *relation == Relation::Equal }].into())
        }
        _ => None,
    }
}
