//! The kernel's order, sums and canonical forms, against the definitions.

use crate::random::{Typed, all_small, game, seeded};
use crate::reference::{Form, Forms};
use proptest::array::{uniform2, uniform20};
use proptest::prelude::*;
use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};
use upstar::{Game, Kernel};

/// One game, held both ways.
type Both = (Game, Form);

#[derive(Default)]
struct Rivals {
    kernel: Kernel,
    forms: Forms,
    canonical: HashMap<Game, Form>,
}

impl Rivals {
    fn value(&mut self, typed: &Typed) -> Game {
        match *typed {
            Typed::Number(numerator, exponent) => self.kernel.dyadic(numerator, exponent),
            Typed::Nimber(n) => self.kernel.nimber(n).unwrap(),
            Typed::Ups(n) => {
                let [zero, star] = [0, 1].map(|n| self.kernel.nimber(n).unwrap());
                let up = self.kernel.make(&[zero], &[star]).unwrap();
                (0..n.abs()).fold(zero, |sum, _| self.kernel.add(sum, if n < 0 { -up } else { up }).unwrap())
            }
            Typed::Braces(ref sides) => {
                let [left, right] = sides.each_ref().map(|side| side.iter().map(|g| self.value(g)).collect::<Vec<_>>());
                self.kernel.make(&left, &right).unwrap()
            }
            Typed::Sum(ref terms) => {
                let [g, h] = terms.each_ref().map(|term| self.value(term));
                self.kernel.add(g, h).unwrap()
            }
        }
    }

    /// The form that the kernel calls canonical. Every follower must be reduced.
    fn canonical_form(&mut self, g: Game) -> Form {
        if let Some(&form) = self.canonical.get(&g) {
            return form;
        }
        let sides = [self.kernel.left_options(g).unwrap(), self.kernel.right_options(g).unwrap()];
        assert!(sides.iter().all(|side| side.windows(2).all(|pair| pair[0] != pair[1])));
        let sides = sides.map(|side| side.into_iter().map(|option| self.canonical_form(option)).collect());
        let form = self.forms.make(sides);
        assert!(self.forms.is_reduced(form), "{} is not reduced", self.kernel.text(g).unwrap());
        self.canonical.insert(g, form);
        form
    }

    /// A reduced form that equals `form` is its canonical form, as that is unique.
    fn checked(&mut self, (g, form): Both) -> Both {
        let canonical = self.canonical_form(g);
        assert!(self.forms.equal(canonical, form), "{} is the wrong value", self.kernel.text(g).unwrap());
        (g, canonical)
    }

    fn both(&mut self, typed: &Typed) -> Both {
        let both = (self.value(typed), self.forms.of(typed));
        self.checked(both)
    }

    fn check_order(&mut self, (g, a): Both, (h, b): Both) {
        let expected = match (self.forms.le(a, b), self.forms.le(b, a)) {
            (true, true) => Some(Ordering::Equal),
            (true, false) => Some(Ordering::Less),
            (false, true) => Some(Ordering::Greater),
            (false, false) => None,
        };
        assert_eq!(self.kernel.compare(g, h).unwrap(), expected);
        assert_eq!(g == h, expected == Some(Ordering::Equal));
    }

    fn check_sum(&mut self, (g, a): Both, (h, b): Both) -> Both {
        let sum = (self.kernel.add(g, h).unwrap(), self.forms.add(a, b));
        self.checked(sum)
    }

    fn check_braces(&mut self, sides: [Vec<Both>; 2]) -> Both {
        let [left, right]: [(Vec<Game>, Vec<Form>); 2] = sides.map(|side| side.into_iter().unzip());
        let both = (self.kernel.make(&left.0, &right.0).unwrap(), self.forms.make([left.1, right.1]));
        self.checked(both)
    }

    /// Every form whose options are among `games`, and one for each of their values.
    fn next_day(&mut self, games: &[Both]) -> Vec<Both> {
        let subset = |mask: usize| (0..games.len()).filter(|bit| mask >> bit & 1 == 1).map(|bit| games[bit]).collect();
        let masks = 0..1 << (2 * games.len());
        let born: HashSet<_> =
            masks.map(|mask| self.check_braces([subset(mask), subset(mask >> games.len())])).collect();
        born.into_iter().collect()
    }
}

#[test]
fn the_games_born_by_day_2_follow_the_definitions() {
    let mut rivals = Rivals::default();
    let games = (0..3).fold(Vec::new(), |games, _| rivals.next_day(&games));
    assert_eq!(games.len(), 22);
    for (&g, &h) in games.iter().flat_map(|g| games.iter().map(move |h| (g, h))) {
        rivals.check_order(g, h);
        let sum = rivals.check_sum(g, h);
        games.iter().for_each(|&third| rivals.check_order(sum, third));
    }
}

/// The mex rule, for every two sets of small nimbers, and on sides whose numbers agree or differ.
#[test]
fn forms_of_nimbers_follow_the_definitions() {
    let mut rivals = Rivals::default();
    for shifts in [[0, 0], [1, 1], [1, -1], [-1, 1]] {
        let pools = shifts.map(|shift| {
            let sum = |nim| Typed::Sum(Box::new([Typed::Number(shift, 1), Typed::Nimber(nim)]));
            [0, 1, 2, 3, 5].map(|nim| rivals.both(&sum(nim)))
        });
        for mask in 0..1 << 10 {
            let side = |side: usize| {
                (0..5).filter(move |bit| mask >> (5 * side + bit) & 1 == 1).map(move |bit| pools[side][bit])
            };
            rivals.check_braces([side(0).collect(), side(1).collect()]);
            rivals.check_braces([side(0).chain(side(0)).collect(), side(1).rev().collect()]);
        }
    }
}

#[test]
fn a_game_of_another_kernel_is_refused() {
    let (mut first, mut second) = (Kernel::new(), Kernel::new());
    let (ours, theirs) = (first.integer(1), second.integer(1));
    assert!(first.add(ours, theirs).unwrap_err().message().contains("another kernel"));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn order_sums_and_canonical_forms_follow_the_definitions(typed in [game(), game(), game()]) {
        let mut rivals = Rivals::default();
        let [g, h, third] = typed.each_ref().map(|typed| rivals.both(typed));
        rivals.check_order(g, h);
        let sum = rivals.check_sum(g, h);
        rivals.check_order(sum, third);
    }

    /// A form of many options is reduced once for all orders of them, and once with its negative.
    #[test]
    fn forms_that_share_their_options_are_told_apart(typed in proptest::collection::vec(prop_oneof![game(), all_small()], 5)) {
        let mut rivals = Rivals::default();
        let mut options = Vec::from_iter(typed.iter().map(|typed| rivals.both(typed)));
        options.extend_from_within(..3);
        let negatives = Vec::from_iter(options.iter().map(|&(g, _)| (-g, rivals.canonical_form(-g))));
        for cut in 0..=options.len() {
            for (left, right) in [options.split_at(cut), negatives.split_at(cut)] {
                rivals.check_braces([left.to_vec(), right.to_vec()]);
                rivals.check_braces([right.iter().rev().copied().collect(), left.to_vec()]);
            }
        }
    }

    /// The lawnmower and remote star theorems, and the probes, settle these without play.
    #[test]
    fn closed_forms_compare_as_their_trees_do(typed in prop_oneof![game(), all_small()], nim in 0u64..10) {
        let mut rivals = Rivals::default();
        let g = rivals.both(&typed);
        for step in [1, -1] {
            let (mut closed, step) = (rivals.both(&Typed::Nimber(nim)), rivals.both(&Typed::Ups(step)));
            for _ in 0..14 {
                rivals.check_order(g, closed);
                closed = rivals.check_sum(closed, step);
            }
        }
    }

    /// Past 16 options, only the best translate of each shape is kept.
    #[test]
    fn many_options_reduce_as_few_do(typed in [game(), game(), game()], shifts in uniform2(uniform20(-3i64..=3))) {
        let mut rivals = Rivals::default();
        let shapes = typed.each_ref().map(|typed| rivals.both(typed));
        let mut translate = |(&shape, shift)| {
            let number = rivals.both(&Typed::Number(shift, 1));
            rivals.check_sum(shape, number)
        };
        let sides = shifts.map(|side| shapes.iter().cycle().zip(side).map(&mut translate).collect());
        rivals.check_braces(sides);
    }
}
