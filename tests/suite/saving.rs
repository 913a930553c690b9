//! Saved worksheets. Those in `tests/stored` were written by a release, and must open in every later one.

use crate::support::{BLOCKBUSTING, LL_20, Sheet, in_project, quoted};

const DEFINITIONS: &str = r#"
    choose(n_,0) := 1; choose(0,k_) := 0; choose(0,0) := 1; choose(n_,k_) := choose(n-1,k-1) + choose(n-1,k);
    by_game(*) := "star"; by_game([1,^]) := "list";
    G := {3||2|1}; third := 1/3; vast := Heat(*40,1); text := "a \"b\"\n\\é"; truth := false;
    A := [1,2]; B := A; nested := [A,[A]]; holes[3] := 1;
    adder := k -> n -> n + k; plus2 := adder(2); held := [LL, Mean];
    fib := proc(n) option remember; if n < 2 then n else fib(n-1) + fib(n-2) fi end;
    let c := 5 in offset(n_) := n + c;
    P := literally(LL(3) - LR(2) + 2^(2)); board := Clobber("LR","RL"); g := Grid("ab","cd");
    T := tabulate(n, n.^, n=1..2); S := GrundySequence("0.77", 10); Abs(x_) := "mine";
"#;

fn check_restored(file: &str) {
    let mut sheet = Sheet::new(&format!("RunScript({file})"));
    for (question, answer) in [
        ("LL(20)", LL_20),
        ("[choose(5,2), by_game({0|0}), by_game([1,^])]", r#"[10,"star","list"]"#),
        ("[G, third, vast == Heat(*40,1), text, truth]", r#"[{3||2|1},1/3,true,"a \"b\"\n\\é",false]"#),
        ("Add(A,3); [B, nested, IsBound(holes,1), holes[3]]", "[[1,2,3],[[1,2,3],[[1,2,3]]],false,1]"),
        ("[plus2(1), adder(5)(1), held[1](2), held[2](+-1), fib(30), offset(1)]", "[3,6,1,0,832040,6]"),
        ("[P, board, g[2,1]]", r#"[LL(3)-LR(2)+2^(2),Clobber("LR","RL"),"c"]"#),
        ("[T[2], S[4], Abs(-1)]", r#"[[2,^^],1,"mine"]"#),
    ] {
        assert_eq!(sheet.run(question), answer);
    }
}

#[test]
fn save_restores_every_kind_of_definition() {
    let folder = tempfile::tempdir().unwrap();
    let file = quoted(&folder.path().join("saved.cgs"));
    Sheet::new(&format!("{BLOCKBUSTING}{DEFINITIONS}")).run(&format!("Save({file})"));
    check_restored(&file);
}

#[test]
fn format_1_opens_whole() {
    check_restored(&quoted(&in_project("tests/stored/format-1.cgs")));
}

#[test]
fn a_list_nested_past_the_limit_on_source_text_is_restored() {
    let folder = tempfile::tempdir().unwrap();
    let (file, build) = (quoted(&folder.path().join("deep.cgs")), "X := [*]; for k to 10500 do X := [X]; od;");
    Sheet::new(&format!("{build} L := X; clear(X); Save({file})"));
    Sheet::new(&format!("RunScript({file}); {build}")).check("L == X");
}
