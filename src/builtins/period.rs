//! Periods observed in a sequence of games.

use super::{builtin, taking};
use crate::eval::{Arguments, Builtin, Interpreter, Result, Takes, fail};
use crate::kernel::Side;
use crate::value::Value;

pub static BUILTINS: &[Builtin] = &[taking(
    Takes::Range,
    builtin(
        "Period(e, n=a..b)",
        "[period, start, saltus]: the least period p, then the least start, for which e(n+p) = e(n) + saltus from the start to the end of the range. The pattern must fill three periods and half the range; otherwise the result is []. It is observed, not proved.",
        ("Period(Floor(n/3) + Mod(n,3).*, n=0..30)", "[3,0,1]"),
        period,
    ),
)];

fn period(calc: &mut Interpreter, args: &Arguments) -> Result<Value> {
    let (values, places) = (args.full_items(calc, 0)?, args.full_items(calc, 1)?);
    let is_consecutive = places.len() == values.len()
        && places
            .windows(2)
            .all(|pair| matches!(pair, [Value::Integer(a), Value::Integer(b)] if a.checked_add(1) == Some(*b)));
    if !is_consecutive {
        return fail("Period needs one range of consecutive integers, as in Period(f(n), n=0..60)");
    }
    let values = values.iter().map(|value| calc.settled(value)).collect::<Result<Vec<_>>>()?;
    let (length, are_games) = (values.len(), values.iter().all(|value| matches!(value.kind(), "number" | "game")));
    for period in 1..=length / 3 {
        let least_start = length - (3 * period).max(length.div_ceil(2));
        if are_games && !means_agree(calc, &values[least_start..], period)? {
            continue;
        }
        let saltus = if are_games {
            calc.add(&values[length - 1], Side::Right, &values[length - 1 - period])?
        } else {
            Value::Integer(0)
        };
        let mut start = length - period;
        while let Some(earlier) = start.checked_sub(1) {
            calc.budget().step()?;
            let expected =
                if are_games { calc.add(&values[earlier], Side::Left, &saltus)? } else { values[earlier].clone() };
            if !calc.equal(&expected, &values[earlier + period])? {
                break;
            }
            start = earlier;
        }
        if start <= least_start {
            return Ok(Value::list([period.into(), places[start].clone(), saltus]));
        }
    }
    Ok(Value::list([]))
}

/// Means add, so they must show the period too. They rule most periods out without a costly difference of games.
fn means_agree(calc: &mut Interpreter, values: &[Value], period: usize) -> Result<bool> {
    let mean = |calc: &mut Interpreter, value: &Value| -> Result<Value> {
        calc.budget().step()?;
        if let Value::Game(g) = *value { Ok(calc.theory().mean(g)?.into()) } else { Ok(value.clone()) }
    };
    let mut saltus = None;
    for (earlier, later) in values.iter().zip(&values[period..]) {
        let (earlier, later) = (mean(calc, earlier)?, mean(calc, later)?);
        let rise = calc.add(&later, Side::Right, &earlier)?;
        if !rise.same(saltus.get_or_insert_with(|| rise.clone())) {
            return Ok(false);
        }
    }
    Ok(true)
}
