//! The laws that games obey, on random games.

use crate::random::{Typed, game, hot, seeded};
use crate::support::{Sheet, errors, piped};
use proptest::collection::vec;
use proptest::prelude::*;

/// A sheet in which G, H and J are these games.
pub fn with_games(games: &[Typed]) -> Sheet {
    Sheet::new(&["G", "H", "J"].iter().zip(games).map(|(name, g)| format!("{name} := {g};")).collect::<String>())
}

/// Numbers on both sides of each size at which they are held another way.
fn large_number() -> impl Strategy<Value = String> {
    let bits = || prop::sample::select(vec![0, 12, 13, 17, 18, 19, 31, 32, 33, 62, 63, 64, 200]);
    (prop::sample::select(vec![-1, 1]), bits(), -2..=2, bits())
        .prop_map(|(sign, whole, near, fraction)| format!("(({sign}).Power(2,{whole})+({near})/Power(2,{fraction}))"))
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn games_form_an_abelian_group(games in [game(), game(), game()]) {
        let mut sheet = with_games(&games);
        for law in ["G+H == H+G", "(G+H)+J == G+(H+J)", "G+0 == G", "G-G == 0", "(G+H)-H == G", "-(G+H) == -G-H"] {
            sheet.check(law);
        }
        sheet.check("3.G == G+G+G and (-2).G == -G-G");
    }

    #[test]
    fn addition_respects_the_order(games in [game(), game(), game()]) {
        with_games(&games).check("Compare(G,H) == Compare(G+J,H+J) and Compare(G,H) == Compare(-H,-G)");
    }

    #[test]
    fn stops_follow_their_definition_and_bound_the_game(games in [game(), game()]) {
        let mut sheet = with_games(&games);
        sheet.check("IsNumber(G) or LeftStop(G) == Max(seq(RightStop(x), x=LeftOptions(G)))");
        sheet.check("RightStop(G) == -LeftStop(-G) and RightStop(G) <= Mean(G) and Mean(G) <= LeftStop(G)");
        sheet.check("G < LeftStop(G) + 1/Power(2,40) and G |> LeftStop(G) - 1/Power(2,40)");
        sheet.check("RightStop(G) + LeftStop(H) <= LeftStop(G+H) and LeftStop(G+H) <= LeftStop(G) + LeftStop(H)");
    }

    #[test]
    fn means_add(games in [hot(), game()]) {
        let mut sheet = with_games(&games);
        sheet.check("Mean(G+H) == Mean(G) + Mean(H)");
        sheet.check("Temperature(G+H) <= Max(Temperature(G), Temperature(H))");
    }

    #[test]
    fn a_number_of_any_size_only_moves_a_game(games in [game(), game()], x in large_number(), y in large_number()) {
        let mut sheet = with_games(&games);
        sheet.run(&format!("x := {x}; y := {y}; moved(L_) := seq(g+x, g=L);"));
        sheet.check("IsNumber(G) or {moved(LeftOptions(G)) | moved(RightOptions(G))} == G+x");
        sheet.check("Compare(G+x,H+x) == Compare(G,H) and (G+x)+(H+y)-x-y == G+H and Mean(G+x) == Mean(G)+x");
        sheet.check("x <= y or Mean({x|y}) == (x+y)/2 and Temperature({x|y}) == (x-y)/2 and {x|y} <> x");
        sheet.check("x >= y or x < {x|y} and {x|y} < y and Birthday({x|y}) <= Birthday((x+y)/2)");
    }

    #[test]
    fn what_prints_reads_back(games in [game(), game()]) {
        let mut sheet = with_games(&games);
        for value in ["G", "G+H", "+-(G,H)", "Tiny(G)+1", "[G,[H],\"a\\\"\\\\\\n\",true]", "literally({G|H}-G)"] {
            let printed = sheet.run(value);
            sheet.check(&format!("({printed}) == ({value})"));
        }
    }
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn every_notation_reads_back(games in vec(game(), 100), sumbers in vec(crate::sumbers::terms(), 30), x in -40..40) {
        let sumbers = sumbers.iter().zip(0..).map(|(terms, nim)| format!("{x}/8 + *{} + {terms}", nim % 4));
        let values: Vec<String> = games.iter().map(Typed::to_string).chain(sumbers).collect();
        for notation in ["classic", "g", "unicode"] {
            let printed = piped(&["--notation", notation], values.join("\n"));
            assert_eq!((errors(&printed), printed.lines().count()), (vec![], values.len()));
            let mut sheet = Sheet::new("");
            printed.lines().zip(&values).for_each(|(printed, value)| sheet.check(&format!("({printed}) == ({value})")));
        }
    }
}

#[test]
fn a_vast_tree_prints_with_its_parts_named_and_reads_back() {
    let mut sheet = Sheet::new("deep(0) := 0; deep(n_) := {n|deep(n-1)-1};");
    for value in ["Heat(*60,1)", "Heat(*12,1)+1/2", "deep(3000)", "[Heat(*20,1),-Heat(*20+^,2)]"] {
        let printed = sheet.run(value);
        assert!(printed.contains("let g1 := ") && printed.len() < 200_000, "{value}");
        sheet.check(&format!("({printed}) == {value}"));
    }
}
