//! The laws of temperature and of infinitesimals, on random games.

use crate::laws::with_games;
use crate::random::{all_small, game, hot, hot_within, seeded};
use crate::support::{Sheet, piped};
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::Value;

/// A corner of a wall, as its temperature and its value. Both are dyadic and small, so a float holds them exactly.
fn corner(json: &Value) -> [f64; 2] {
    let part = |number: &Value, name| number[name].as_str().unwrap().parse::<f64>().unwrap();
    [&json[0], &json[1]].map(|number| part(number, "numerator") / part(number, "denominator"))
}

fn fraction(x: f64) -> String {
    format!("({}/Power(2,40))", x * 2f64.powi(40))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn cooling_is_additive_and_keeps_order(games in [hot(), game()], s in 0..12, t in 0..12) {
        let mut sheet = with_games(&games);
        sheet.run(&format!("s := {s}/4; t := {t}/8;"));
        sheet.check("Cool(G+H,t) == Cool(G,t) + Cool(H,t) and Cool(Cool(G,s),t) == Cool(G,s+t)");
        sheet.check("let more := G + {Abs(Mean(H))+1|1} in more >= G and Cool(more,t) >= Cool(G,t)");
        sheet.check("not G >= H or Cool(G,t) >= Cool(H,t)");
    }

    #[test]
    fn a_game_cooled_past_its_temperature_is_its_mean(g in game()) {
        let mut sheet = with_games(&[g]);
        sheet.check("Cool(G, Max(0,Temperature(G)) + 1/Power(2,30)) == Mean(G)");
        sheet.check("IsNumber(G) or Freeze(G) != Mean(G) and IsInfinitesimal(Freeze(G) - Mean(G))");
    }

    #[test]
    fn heating_is_additive(games in [all_small(), all_small()], t in 1..6) {
        with_games(&games).check(&format!("let t := {t}/2 in Heat(G+H,t) == Heat(G,t) + Heat(H,t)"));
    }

    #[test]
    fn atomic_weight_is_additive_and_follows_its_definition(games in [all_small(), all_small()]) {
        let mut sheet = with_games(&games);
        sheet.check("AtomicWeight(G+H) == AtomicWeight(G) + AtomicWeight(H)");
        sheet.check("let rest := G - AtomicWeight(G).^ in v + *32 < rest and rest < ^ + *32");
    }

    #[test]
    fn the_reduced_form_is_infinitesimally_close(games in [game(), all_small()]) {
        with_games(&games).check("IsInfinitesimal(Rcf(G) - G) and Rcf(G+H) == Rcf(G) and Rcf(Rcf(G)) == Rcf(G)");
    }

    /// The terms of a game with more stops can be vast.
    #[test]
    fn the_dissociation_sums_back(g in hot_within(2)) {
        with_games(&[g]).check("StopCount(G) > 4 or Sum(Dissociate(G)) == G and Dissociate(G)[1] == Mean(G)");
    }

    #[test]
    fn the_dissociation_finds_the_particles_that_were_heated(hottest in 0..22, cooler in 0..22, g in all_small()) {
        let mut sheet = with_games(&[g]);
        sheet.run(&format!("P := seq(if IsInfinitesimal(p) then p else * fi, p=Day(2));
            D := seq(term, term=[Heat(P[{hottest}+1],2), Heat(P[{cooler}+1],3/4), G], term != 0);"));
        sheet.check("Dissociate(Sum(D) + 1/2) == Concat([1/2], D)");
    }

    #[test]
    fn structure_follows_its_definitions(games in [game(), all_small()]) {
        let mut sheet = with_games(&games);
        sheet.run("options(g_) := Concat(LeftOptions(g), RightOptions(g));
            age(g_) := Max(Concat([0], seq(age(x)+1, x=options(g))));
            leaves(g_) := if IsNumber(g) then 1 else Sum(seq(leaves(x), x=options(g))) fi;
            below(g_) := if g == 0 then [0] else Distinct(Concat([g], seq(y, x=options(g), y=below(x)))) fi;");
        sheet.check("Birthday(G) == age(G) and StopCount(G) == leaves(G)");
        sheet.check("FollowerCount(G) == Length(below(G)) and Length(Followers(G)) == FollowerCount(G)");
        sheet.check("OrdinalSum(G,H) == {LeftOptions(G), seq(OrdinalSum(G,x), x=LeftOptions(H))
            | RightOptions(G), seq(OrdinalSum(G,x), x=RightOptions(H))}");
    }

    #[test]
    fn a_period_is_found_where_one_was_planted(start in vec(-9..9, 0..5), cycle in vec(-9..9, 1..5), saltus in hot()) {
        let mut sheet = Sheet::new(&format!("A := {start:?}; B := {cycle:?}; s := {saltus}; a := Length(A); b := Length(B);
            e(n_) := if n < a then A[n+1] else B[Mod(n-a,b)+1] + Floor((n-a)/b).Mean(s) fi; P := Period(e(n), n=0..40);"));
        sheet.check("P[1] <= b and P[2] <= a and seq(n, n=P[2]..40-P[1], e(n+P[1]) != e(n) + P[3]) == []");
        sheet.check("P[2] == 0 or e(P[2]-1+P[1]) != e(P[2]-1) + P[3]");
    }
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn the_walls_are_the_stops_of_the_cooled_game(games in vec(hot(), 100)) {
        let script: String = games.iter().map(|g| format!("Thermograph({g})\n")).collect();
        let printed = piped(&["--format", "json"], script);
        prop_assert_eq!(printed.lines().count(), games.len());
        for (g, line) in games.into_iter().zip(printed.lines()) {
            let (mut sheet, json) = (with_games(&[g]), serde_json::from_str::<Value>(line).unwrap());
            for (stop, wall) in [("LeftStop", "left_wall"), ("RightStop", "right_wall")] {
                let corners: Vec<_> = json[wall].as_array().unwrap().iter().map(corner).collect();
                let middles = corners.windows(2).map(|ends| [0, 1].map(|axis| (ends[0][axis] + ends[1][axis]) / 2.0));
                let mast = corners.last().map(|&[t, x]| [t + 1.0, x]);
                for [t, x] in corners.iter().copied().chain(middles).chain(mast).filter(|point| point[0] >= 0.0) {
                    sheet.check(&format!("{stop}(Cool(G,{})) == {}", fraction(t), fraction(x)));
                }
            }
        }
    }
}

/// Conway's On Numbers and Games gives the counts of days 0 to 2, and Hickerson and Li that of day 3.
#[test]
fn the_days_have_their_known_sizes() {
    assert_eq!(Sheet::new("").run("seq(Length(Day(n)), n=0..3)"), "[1,4,22,1474]");
}
