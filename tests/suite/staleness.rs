//! No stale value: after any run of changes, a call gives what it would in a fresh worksheet.

use crate::random::seeded;
use crate::support::Sheet;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use upstar::Session;

const START: &str = "x := 1; y := *; L := [1,2]; M := L; N := [[0],L]; p := n -> n; apply(q_,n_) := q(n);
    f(n_) := n; g(n_) := ^; h(n_) := {n|};";

#[derive(Clone, Debug)]
enum Action {
    Change(String),
    Ask(String),
}

fn function() -> impl Strategy<Value = &'static str> + Clone {
    select(vec!["f", "g", "h"])
}

/// A body that reads a little of everything. Every call is at `n-1`, so it ends.
fn body() -> impl Strategy<Value = String> {
    let reads = ["x", "y", "L[1]", "Length(M)", "N[2][1]", "Sum(L)", "Abs(n-2)", "if defined(z) then z else 0 fi"];
    let calls = ["F(n-1)", "apply(F,n-1)", "apply(k -> F(k)+x,n-1)", "p(n-1)", "Sum(seq(F(k), k=0..n-1))"];
    let term = prop_oneof![
        select(reads.to_vec()).prop_map(String::from),
        (select(calls.to_vec()), function()).prop_map(|(call, name)| call.replace('F', name)),
    ];
    [term.clone(), term.clone(), term].prop_map(|[a, b, c]| format!("if n <= 0 then 0 else {{{a} + {b} | {c}}} fi"))
}

fn action() -> impl Strategy<Value = Action> {
    let changes = "x := K,y := K*,z := K,clear(z),L[1] := K,M[1] := K,Add(M;K),N[2][1] := K,N[2] := [K],L := [K],M := L,\
        Sort(L),Abs(n_) := K,clear(Abs),Sum(L_) := K,clear(Sum),p := n -> K.y,apply(q_;n_) := q(n)+K";
    let change = prop_oneof![
        (function(), body()).prop_map(|(name, body)| format!("{name}(n_) := {body}")),
        (function(), 0..3, -2..3).prop_map(|(name, n, value)| format!("{name}({n}) := {value}")),
        body().prop_map(|body| format!("p := proc(n) option remember; {body} end")),
        function().prop_map(|name| format!("clear({name}); {name}(n_) := y")),
        (select(changes.split(',').collect::<Vec<_>>()), -2..3)
            .prop_map(|(change, k)| change.replace('K', &format!("{k}")).replace(';', ",")),
    ];
    let ask = (select(vec!["f", "g", "h", "p"]), 0..4).prop_map(|(name, n)| Action::Ask(format!("{name}({n})")));
    prop_oneof![change.prop_map(Action::Change), ask]
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_call_gives_what_a_fresh_worksheet_would(bodies in [body(), body(), body()], actions in vec(action(), 30)) {
        let [f, g, h] = bodies;
        let mut changes = format!("{START} f(n_) := {f}; g(n_) := {g}; h(n_) := {h};");
        let mut used = Sheet::new(&changes);
        for action in actions {
            match action {
                Action::Change(change) => {
                    used.run(&format!("{change};"));
                    changes += &format!("{change};");
                }
                Action::Ask(call) => {
                    prop_assert_eq!(used.run(&call), Session::new().run(&format!("{changes}{call}")).unwrap());
                }
            }
        }
    }
}

#[test]
fn a_change_spares_the_functions_that_did_not_use_it() {
    let mut sheet = Sheet::new("x := 1; user(n_) := n + x; other(n_) := n; user(1); other(1); x := 2;");
    assert_eq!(sheet.run("[Computed(user), Computed(other)]"), "[[],[[[1],1]]]");
}
