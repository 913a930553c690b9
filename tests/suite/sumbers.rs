//! Kao's sumbers: the outcome rule, recognition, and the inequalities of his paper.

use crate::random::{all_small, seeded};
use crate::support::Sheet;
use proptest::collection::btree_map;
use proptest::prelude::*;
use std::collections::BTreeMap;
use std::fmt;

/// The ups from their definition, so that nothing marks them as sumbers.
const UPS: &str = "up(d_) := {seq(up(x), x=LeftOptions(d)), * | seq(up(x), x=RightOptions(d)), *};";

/// How many copies of the up of each number of quarters.
#[derive(Clone, Debug)]
pub struct Terms(BTreeMap<u8, i8>);

impl fmt::Display for Terms {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "0")?;
        self.0.iter().try_for_each(|(quarters, copies)| write!(out, " + ({copies}).^({quarters}/4)"))
    }
}

pub fn terms() -> impl Strategy<Value = Terms> {
    btree_map(1u8..=12, prop_oneof![-2i8..=-1, 1i8..=2], 0..=3).prop_map(Terms)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_outcome_rule_agrees_with_the_kernel(terms in terms(), nim in 0..4) {
        let built = terms.to_string().replace('^', "up");
        Sheet::new(UPS).check(&format!("Outcome({terms} + *{nim}) == Outcome(C({built} + *{nim}))"));
    }

    #[test]
    fn a_sumber_is_recognised_however_it_was_built(terms in terms(), star in 0..2) {
        let mut sheet = Sheet::new(&format!("{UPS} G := {} + *{star};", terms.to_string().replace('^', "up")));
        let expected: Vec<_> = terms.0.iter().map(|(quarters, copies)| format!("[{copies},{quarters}/4]")).collect();
        sheet.check(&format!("IsSumber(G) and Sumber(G) == [[{}],{star}]", expected.join(",")));
        sheet.check("not (IsSumber(G + *2) or IsSumber(G + 1) or IsSumber(G + Tiny(1)))");
    }

    #[test]
    fn what_is_recognised_adds_up_to_the_game(g in all_small()) {
        let claim = "not IsSumber(G) or Sum(seq(t[1].up(t[2]), t=Sumber(G)[1])) + *(Sumber(G)[2]) == G";
        Sheet::new(&format!("{UPS} G := {g};")).check(claim);
    }

    #[test]
    fn the_inequalities_15_to_17_hold(quarters in prop::sample::subsequence((1..=16).collect::<Vec<_>>(), 3)) {
        let mut sheet = Sheet::new(&format!("U := seq(^(d/4), d={quarters:?});"));
        sheet.check("0 < U[1] and U[1] < U[2]");
        sheet.check("0 < U[3] - U[2] and 3.(U[3] - U[2]) < U[2] - U[1]");
        sheet.check("U[2] + U[2] - U[1] > *");
    }
}
