//! Games straight from Conway's definitions: no canonical form, no arithmetic, no theorem. It only remembers answers.

use crate::random::Typed;
use hashbrown::HashMap;
use std::rc::Rc;

/// A game form, with every option that it was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Form(usize);

#[derive(Default)]
pub struct Forms {
    options: Vec<Rc<[Vec<Form>; 2]>>,
    by_options: HashMap<[Vec<Form>; 2], Form>,
    order: HashMap<(Form, Form), bool>,
    sums: HashMap<(Form, Form), Form>,
}

impl Forms {
    pub fn make(&mut self, mut options: [Vec<Form>; 2]) -> Form {
        // Each side is a set.
        for side in &mut options {
            side.sort();
            side.dedup();
        }
        *self.by_options.entry(options).or_insert_with_key(|options| {
            self.options.push(Rc::new(options.clone()));
            Form(self.options.len() - 1)
        })
    }

    fn options(&self, g: Form) -> Rc<[Vec<Form>; 2]> {
        self.options[g.0].clone()
    }

    /// G <= H unless H <= some G^L, or some H^R <= G.
    pub fn le(&mut self, g: Form, h: Form) -> bool {
        if let Some(&known) = self.order.get(&(g, h)) {
            return known;
        }
        let (lefts, rights) = (&self.options(g)[0], &self.options(h)[1]);
        let answer = !lefts.iter().any(|&left| self.le(h, left)) && !rights.iter().any(|&right| self.le(right, g));
        self.order.insert((g, h), answer);
        answer
    }

    pub fn equal(&mut self, g: Form, h: Form) -> bool {
        self.le(g, h) && self.le(h, g)
    }

    pub fn add(&mut self, g: Form, h: Form) -> Form {
        if let Some(&known) = self.sums.get(&(g, h)) {
            return known;
        }
        let mut sides =
            self.options(g).each_ref().map(|side| side.iter().map(|&option| self.add(option, h)).collect::<Vec<_>>());
        for (side, options) in sides.iter_mut().zip(self.options(h).iter()) {
            side.extend(options.iter().map(|&option| self.add(g, option)));
        }
        let sum = self.make(sides);
        self.sums.insert((g, h), sum);
        sum
    }

    /// Whether `g` has no dominated option and no reversible one.
    pub fn is_reduced(&mut self, g: Form) -> bool {
        self.options(g).iter().enumerate().all(|(side, options)| {
            options.iter().enumerate().all(|(index, &option)| {
                let replies = self.options(option)[1 - side].clone();
                let mut is_no_better = |a, b| if side == 0 { self.le(a, b) } else { self.le(b, a) };
                !replies.iter().any(|&reply| is_no_better(reply, g))
                    && !options.iter().enumerate().any(|(other, &rival)| other != index && is_no_better(option, rival))
            })
        })
    }

    pub fn of(&mut self, typed: &Typed) -> Form {
        let sides = match *typed {
            Typed::Sum(ref terms) => {
                let [g, h] = terms.each_ref().map(|term| self.of(term));
                return self.add(g, h);
            }
            Typed::Braces(ref sides) => sides.clone(),
            Typed::Number(0, _) | Typed::Nimber(0) | Typed::Ups(0) => [vec![], vec![]],
            Typed::Number(n @ 1.., 0) => [vec![Typed::Number(n - 1, 0)], vec![]],
            Typed::Number(n, 0) => [vec![], vec![Typed::Number(n + 1, 0)]],
            Typed::Number(n, exponent) if n % 2 == 0 => return self.of(&Typed::Number(n / 2, exponent - 1)),
            Typed::Number(n, exponent) => [n - 1, n + 1].map(|n| vec![Typed::Number(n, exponent)]),
            Typed::Nimber(n) => [(); 2].map(|()| (0..n).map(Typed::Nimber).collect()),
            Typed::Ups(1) => [vec![Typed::Nimber(0)], vec![Typed::Nimber(1)]],
            Typed::Ups(-1) => [vec![Typed::Nimber(1)], vec![Typed::Nimber(0)]],
            Typed::Ups(n) => return self.of(&Typed::Sum(Box::new([n.signum(), n - n.signum()].map(Typed::Ups)))),
        };
        let sides = sides.map(|side| side.iter().map(|option| self.of(option)).collect());
        self.make(sides)
    }
}
