//! Random games, as they might be typed.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::fmt;

/// The same cases on every run. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` ask for others.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

#[derive(Clone)]
pub enum Typed {
    /// A numerator, and the exponent of the denominator.
    Number(i64, u16),
    Nimber(u64),
    Ups(i64),
    Braces([Vec<Typed>; 2]),
    Sum(Box<[Typed; 2]>),
}

impl fmt::Display for Typed {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Typed::Number(numerator, exponent) => write!(out, "({numerator}/{})", 1u64 << exponent),
            Typed::Nimber(n) => write!(out, "(*{n})"),
            Typed::Ups(n) => write!(out, "(({n}).^)"),
            Typed::Braces(sides) => {
                let [left, right] = sides.each_ref().map(|side| side.iter().map(Typed::to_string).collect::<Vec<_>>());
                write!(out, "{{{}|{}}}", left.join(","), right.join(","))
            }
            Typed::Sum(terms) => write!(out, "({}+{})", terms[0], terms[1]),
        }
    }
}

impl fmt::Debug for Typed {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

fn sum(g: Typed, h: Typed) -> Typed {
    Typed::Sum(Box::new([g, h]))
}

fn number() -> impl Strategy<Value = Typed> {
    prop_oneof![
        8 => (-3i64..=3).prop_map(|n| Typed::Number(n, 0)),
        4 => (-9i64..=9, 1u16..=2).prop_map(|(n, exponent)| Typed::Number(n, exponent)),
        // The kernel holds these two ways, on either side of 1/4096.
        1 => (-3i64..=3, 11u16..=14).prop_map(|(n, exponent)| Typed::Number(n, exponent)),
    ]
}

fn up_star() -> impl Strategy<Value = Typed> {
    prop_oneof![
        6 => (0u64..=2).prop_map(Typed::Nimber),
        3 => (-2i64..=2, 0u64..=1).prop_map(|(ups, nim)| sum(Typed::Ups(ups), Typed::Nimber(nim))),
        // Enough for the kernel's shortcuts for many ups and for remote stars.
        1 => (-10i64..=10, 0u64..=6).prop_map(|(ups, nim)| sum(Typed::Ups(ups), Typed::Nimber(nim))),
    ]
}

fn braces(option: BoxedStrategy<Typed>, least: usize) -> impl Strategy<Value = Typed> {
    [vec(option.clone(), least..=3), vec(option, least..=3)].prop_map(Typed::Braces)
}

pub fn all_small() -> BoxedStrategy<Typed> {
    up_star().prop_recursive(3, 16, 2, |option| braces(option, 1)).boxed()
}

/// Left's options are moved up and Right's down, so that it seldom falls to a number.
pub fn hot() -> BoxedStrategy<Typed> {
    hot_within(3)
}

pub fn hot_within(depth: u32) -> BoxedStrategy<Typed> {
    let leaf = prop_oneof![3 => number(), 1 => (number(), up_star()).prop_map(|(x, g)| sum(x, g))];
    leaf.prop_recursive(depth, 16, 2, |option| {
        ([vec(option.clone(), 1..=2), vec(option, 1..=2)], 0i64..=2).prop_map(|([left, right], gain)| {
            let moved = |side: Vec<Typed>, by| side.into_iter().map(|g| sum(g, Typed::Number(by, 0))).collect();
            Typed::Braces([moved(left, gain), moved(right, -gain)])
        })
    })
    .boxed()
}

pub fn game() -> BoxedStrategy<Typed> {
    let mixed = prop_oneof![number(), up_star()].prop_recursive(3, 16, 2, |option| braces(option, 0));
    prop_oneof![mixed, hot(), all_small()].boxed()
}
