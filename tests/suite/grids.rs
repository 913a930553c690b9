//! The operations on grids against their definitions. A grid is stored one way up to 8 by 8, another up to 64 cells,
//! and a third beyond that, beyond eight letters or beyond ASCII. The sizes and letters here cross all those lines.

use crate::letters::{Board, Cell, DIAGONAL, ORTHOGONAL, beyond};
use crate::random::seeded;
use crate::support::Sheet;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use std::collections::BTreeSet;

const LETTERS: &str = ".oé~X#1234";

fn grid() -> impl Strategy<Value = Board> {
    let long = (1..=8usize).prop_flat_map(|short| (Just(short), 1..=66 / short));
    let size = prop_oneof![(1..=10usize, 1..=10usize), long.clone(), long.prop_map(|(rows, columns)| (columns, rows))];
    (size, select(vec!["..X", ".oXX~", "......X#", ".oéX", ".oXX~#", ".oXXX~#123", ".oXXX~#1234"]))
        .prop_flat_map(|((rows, columns), letters)| vec(vec(select(Vec::from_iter(letters.chars())), columns), rows))
        .prop_map(Board)
}

fn components(board: &Board, walls: &str, diagonals: bool) -> Vec<String> {
    let ways: Vec<Cell> = ORTHOGONAL.into_iter().chain(DIAGONAL.into_iter().filter(|_| diagonals)).collect();
    let mut open = BTreeSet::from_iter(board.cells(&LETTERS.replace(|letter| walls.contains(letter), "")));
    let mut parts = Vec::new();
    while let Some(seed) = open.pop_first() {
        let mut part = vec![seed];
        while let Some(&next) = open.iter().find(|&&cell| ways.iter().any(|&way| part.contains(&beyond(cell, way, 1))))
        {
            open.remove(&next);
            part.push(next);
        }
        let span = |of: fn(&Cell) -> i32| part.iter().map(of).min().unwrap()..=part.iter().map(of).max().unwrap();
        let letter = |cell| if part.contains(&cell) { board.at(cell) } else { walls.chars().next().unwrap() };
        let line = |row| span(|cell| cell.1).map(|column| letter((row, column))).collect();
        parts.push(Board(span(|cell| cell.0).map(line).collect()).typed("Grid"));
    }
    parts
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn components_are_the_connected_parts(board in grid(), walls in select(vec!["X", "X#", "é"]), diagonals: bool) {
        let listed = Sheet::new("").items(&format!("Components({},\"{walls}\",{diagonals})", board.typed("Grid")));
        prop_assert_eq!(listed, components(&board, walls, diagonals));
    }

    /// A part may have fewer letters than its grid, and another layout.
    #[test]
    fn a_part_is_the_same_as_one_that_is_typed(board in grid(), walls in select(vec!["X", "z."])) {
        let typed = components(&board, walls, false).join(",");
        let mut sheet = Sheet::new(&format!("parts := Components({},\"{walls}\"); for g in [{typed}] do known(g) := true; od;", board.typed("Grid")));
        sheet.check(&format!("parts == [{typed}] and Set(parts) == Set([{typed}]) and All(parts, g -> known(g))"));
        sheet.check(&format!("seq(LeastFlip(g), g=parts) == seq(LeastFlip(g), g=[{typed}])"));
    }

    #[test]
    fn cells_are_listed_in_reading_order(board in grid(), letters in select(vec![".", "Xo", "é4", "z", ""])) {
        let expected = board.cells(letters).into_iter().map(|cell| format!("[{},{}]", cell.0 + 1, cell.1 + 1));
        let listed = Sheet::new("").items(&format!("Cells({},\"{letters}\")", board.typed("Grid")));
        prop_assert_eq!(listed, expected.collect::<Vec<_>>());
    }

    #[test]
    fn the_least_flip_is_the_first_mirror_image(board in grid()) {
        let mirrored: Vec<Vec<char>> = board.0.iter().map(|row| row.iter().rev().copied().collect()).collect();
        let upside_down = |rows: &[Vec<char>]| rows.iter().rev().cloned().collect();
        let images = [upside_down(&board.0), upside_down(&mirrored), board.0.clone(), mirrored];
        let (least, mut sheet) = (Board(images.iter().min().unwrap().clone()).typed("Grid"), Sheet::new(""));
        for image in images {
            sheet.check(&format!("LeastFlip({}) == {least}", Board(image).typed("Grid")));
        }
    }

    /// A base case is found only if equal grids are stored and hashed alike.
    #[test]
    fn a_grid_is_the_same_however_it_was_made(board in grid(), place: Index, letter in select(vec!['.', 'é', 'z'])) {
        let cell = *place.get(&board.cells(LETTERS));
        let (grid, changed) = (board.typed("Grid"), board.with(&[(cell, letter)]).typed("Grid"));
        let put = |grid: &str, letter| format!("Put({grid},{},{},\"{letter}\")", cell.0 + 1, cell.1 + 1);
        let mut sheet = Sheet::new(&format!("known({changed}) := true; known({grid}) := true;"));
        sheet.check(&format!("{} == {changed} and known({})", put(&grid, letter), put(&grid, letter)));
        sheet.check(&format!("known(Transpose(Transpose({})))", put(&changed, board.at(cell))));
    }

    /// Grids of up to four letters are remembered by their bits.
    #[test]
    fn grids_that_differ_in_one_cell_are_remembered_apart(board in grid(), place: Index, scale in select(vec![1, 1i64 << 40])) {
        let cell = *place.get(&board.cells(LETTERS));
        let changed = ['.', 'o', 'X', '~', '#', 'z', 'é'].map(|letter| board.with(&[(cell, letter)]));
        let mut sheet = Sheet::new(&format!(r#"f(g_) := {scale}.Length(Cells(g,".o~")) + Length(Cells(g,"oX"))/2;"#));
        let mut cases = Vec::new();
        for board in changed.iter().chain(&changed) {
            let value = format!("{scale}.({}) + {}/2", board.cells(".o~").len(), board.cells("oX").len());
            sheet.check(&format!("f({}) == {value}", board.typed("Grid")));
            cases.push(format!("[[{}],{value}]", board.typed("Grid")));
        }
        sheet.check("Length(Computed(f)) == 7");
        for case in cases {
            sheet.check(&format!("Length(seq(1, c=Computed(f), c == {case})) == 1"));
        }
    }

    #[test]
    fn conditions_on_cells_see_nothing_off_the_board(board in grid(), down in -2..=2, across in -2..=2i32) {
        let mut sheet = Sheet::new(
            r#"found(g_,i_,j_) := seq([r,c], r=0..Rows(g)+1, c=0..Columns(g)+1, g[r,c] == "." and g[r+i,c-j] != "X" and g[r-1,c] != "");"#,
        );
        let fits = |&cell: &Cell| board.at(beyond(cell, (down, -across), 1)) != 'X' && cell.0 > 0;
        let expected = board.cells(".").into_iter().filter(fits).map(|cell| format!("[{},{}]", cell.0 + 1, cell.1 + 1));
        let found = sheet.items(&format!("found({},{down},{across})", board.typed("Grid")));
        prop_assert_eq!(found, expected.collect::<Vec<_>>());
    }
}

#[test]
fn grids_are_listed_in_the_order_that_they_were_computed() {
    let grids = r#"[Grid("ba"),Grid("a"),Grid("b","a"),Grid("ab"),Grid("aa"),Grid("abcd"),Grid("b")]"#;
    let mut sheet = Sheet::new(&format!("f(g_) := Rows(g); seq(f(g), g={grids});"));
    assert_eq!(sheet.run("seq(c[1][1], c=Computed(f))").trim_end(), grids);
}

#[test]
fn an_empty_grid_is_its_own_flip_and_has_no_parts() {
    let mut sheet = Sheet::new(r#"g := Grid("");"#);
    sheet.check(r#"LeastFlip(g) == g and Transpose(g) == g and Components(g,"X") == [] and Cells(g,"X") == []"#);
}
