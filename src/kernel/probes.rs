//! Bounds for all-small games, about which the stops say nothing.
//!
//! Each all-small shape records how it compares with a few fixed games, the probes: n·↑ and n·↑ + * for small n, and *2.
//! That brackets its atomic weight, and by transitivity settles most comparisons with a few bit operations.

use super::UpStar;

const MOST_UPS: i64 = 7;

/// The probes, each after its options. The options of a probe, and its negative, are probes.
const PROBES: [UpStar; 31] = {
    let mut probes = [UpStar { ups: 0, nim: 0 }; 31];
    (probes[1].nim, probes[2].nim) = (1, 2);
    let mut index = 3;
    while index < probes.len() {
        let (size, rest) = ((index as i64 + 1) / 4, (index + 1) % 4);
        probes[index] = UpStar { ups: if rest % 2 == 0 { size } else { -size }, nim: rest as u64 / 2 };
        index += 1;
    }
    probes
};

const fn bit(ups: i64, nim: u64) -> u32 {
    1 << if ups == 0 { nim } else { 4 * ups.unsigned_abs() - 1 + 2 * nim + (ups < 0) as u64 }
}

/// Left's options of a probe.
const fn left_options(ups: i64, nim: u64) -> u32 {
    match (ups, nim) {
        (0, _) => bit(0, nim) - 1,
        (1, 1) => bit(0, 0) | bit(0, 1),
        (1.., _) => bit(0, 0),
        _ => bit(ups + 1, nim ^ 1),
    }
}

/// The probes P for which S + P >= 0, and those for which S - P >= 0. Both are empty where nothing is known.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    plus: u32,
    minus: u32,
}

impl Marks {
    fn note(&mut self, probe: UpStar, holds: bool) {
        self.plus |= bit(probe.ups, probe.nim) * u32::from(holds);
        self.minus |= bit(-probe.ups, probe.nim) * u32::from(holds);
    }

    /// The marks of a closed form and of its negative.
    pub fn of_closed(form: UpStar) -> [Marks; 2] {
        [form, -form].map(|form| {
            let (mut marks, ups) = (Marks::default(), form.ups.clamp(-2 * MOST_UPS, 2 * MOST_UPS));
            PROBES.into_iter().for_each(|probe| {
                marks.note(probe, UpStar { ups: ups + probe.ups, nim: form.nim ^ probe.nim }.is_nonnegative())
            });
            marks
        })
    }

    /// The marks of an all-small shape and of its negative, from those of their Left options: by the definition of >=.
    pub fn of_options(sides: [impl Iterator<Item = Marks>; 2]) -> [Marks; 2] {
        let (wins, mut marks) =
            (sides.map(|options| options.fold(0, |all, option| all | option.minus)), [Marks::default(); 2]);
        for probe in PROBES {
            for (own, other) in [(0, 1), (1, 0)] {
                let refuted =
                    wins[other] & bit(probe.ups, probe.nim) | marks[other].plus & left_options(-probe.ups, probe.nim);
                marks[own].note(probe, refuted == 0);
            }
        }
        marks
    }

    /// What the marks say about `a + b >= 0`. Each is given for the shape and for its negative.
    #[inline(always)]
    pub fn verdict(a: [Marks; 2], b: [Marks; 2]) -> Option<bool> {
        if a[0].plus | a[1].plus == 0 || b[0].plus | b[1].plus == 0 {
            None
        } else if a[1].plus & !b[0].plus | b[1].plus & !a[0].plus != 0 {
            Some(false)
        } else {
            (a[0].plus & b[0].minus != 0).then_some(true)
        }
    }
}
