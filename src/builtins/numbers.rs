//! Arithmetic, ordinary and nim.

use super::{builtin, taking};
use crate::eval::{Arguments, Builtin, Interpreter, Result, Takes, fail};
use crate::kernel::Side;
use crate::theory::nim_product;
use crate::value::number::{Arithmetic, calculate, power};
use crate::value::{Position, Value};
use hashbrown::HashSet;
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};
use std::cmp::Ordering;

pub static BUILTINS: &[Builtin] = &[
    taking(Takes::Terms, builtin("Sum(x…)", "The sum of a list, or of the arguments.", ("Sum([1,*,^])", "1^*"), sum)),
    builtin("Min(x…)", "The least of a list, or of the arguments.", ("Min(1/2,^,3)", "^"), |calc, args| {
        extreme(calc, args, Ordering::Less)
    }),
    builtin("Max(x…)", "The greatest of a list, or of the arguments.", ("Max([1,5,2])", "5"), |calc, args| {
        extreme(calc, args, Ordering::Greater)
    }),
    builtin("Abs(x)", "The absolute value of a number.", ("Abs(-5/2)", "5/2"), |calc, args| {
        Ok(args.number(calc, 0)?.abs().into())
    }),
    builtin("Floor(x)", "The greatest integer that is at most x.", ("Floor(-5/2)", "-3"), |calc, args| {
        rounded(calc, args, Side::Left)
    }),
    builtin("Ceiling(x)", "The least integer that is at least x.", ("Ceiling(-5/2)", "-2"), |calc, args| {
        rounded(calc, args, Side::Right)
    }),
    builtin(
        "Mod(x, m)",
        "x - m.Floor(x/m), which is never negative for a positive m.",
        ("Mod(-7,3)", "2"),
        |calc, args| {
            if let [Value::Integer(x), Value::Integer(m @ 1..)] = args[..] {
                return Ok(Value::Integer(x.rem_euclid(m)));
            }
            let (x, m) = (args.number(calc, 0)?, args.number(calc, 1)?);
            if m.is_zero() {
                fail("the modulus cannot be zero")
            } else {
                Ok(calculate(Arithmetic::Modulo, x, m, calc.budget())?)
            }
        },
    ),
    builtin("Power(x, n)", "The number x to the integer power n.", ("Power(2,-3)", "1/8"), |calc, args| {
        let (x, n) = (args.number(calc, 0)?, args.integer(calc, 1)?);
        if x.is_zero() && n.is_negative() {
            fail("a negative power of 0 is a division by zero")
        } else {
            Ok(power(x, &n, calc.budget())?)
        }
    }),
    builtin(
        "Mex(n…)",
        "The least of 0, 1, 2, … that is not in a list of integers, or among the arguments.",
        ("Mex([0,1,3])", "2"),
        |calc, args| {
            let seen = args
                .spread(calc)?
                .iter()
                .map(|n| calc.offset(n, "each item given to Mex"))
                .collect::<Result<HashSet<_>>>()?;
            Ok((0..).take_while(|n| seen.contains(n)).count().into())
        },
    ),
    builtin(
        "NimSum(n…)",
        "The sum in binary without carrying, of a list or of the arguments.",
        ("NimSum(11,3)", "8"),
        |calc, args| {
            let terms = args.spread(calc)?;
            let add = |total: BigInt, n: &Value| match calc.integer(n, "each term of NimSum")? {
                term if term.is_negative() => calc.wrong(n, "each term of NimSum", "at least 0"),
                term => Ok(total ^ term),
            };
            Ok(terms.iter().try_fold(BigInt::ZERO, add)?.into())
        },
    ),
    builtin(
        "NimProduct(m, n)",
        "The product in Conway's field of nimbers, for m and n below 2^64.",
        ("NimProduct(8,8)", "13"),
        |calc, args| {
            Ok(BigInt::from(nim_product(
                calc.nim_size(&args[0], args.parameter(0))?,
                calc.nim_size(&args[1], args.parameter(1))?,
            ))
            .into())
        },
    ),
    builtin("NimValue(G)", "The n for which G is *n.", ("NimValue(*5+*)", "4"), |calc, args| {
        let g = args.game(calc, 0)?;
        calc.kernel()
            .as_nimber(g)
            .map_or_else(|| args.wrong(calc, 0, "equal to a nimber"), |n| Ok(BigInt::from(n).into()))
    }),
];

fn sum(calc: &mut Interpreter, args: &Arguments) -> Result<Value> {
    const ROLE: &str = "each term of Sum";
    let listed = args[0].small_game().is_none().then(|| args.spread(calc)).transpose()?;
    let terms: &[Value] = listed.as_ref().map_or(args, |items| items);
    if terms.iter().any(|term| matches!(term, Value::Position(_))) {
        let positions = terms.iter().map(|term| calc.position(term, ROLE)).collect::<Result<Vec<_>>>()?;
        calc.budget().reserve_items::<[u64; 8]>(positions.iter().map(|position| position.terms().len()).sum())?;
        return Ok(Position::sum(positions.iter().flat_map(|position| position.oriented(Side::Left))).into());
    }
    terms.iter().try_fold(Value::Integer(0), |total, term| {
        calc.budget().step()?;
        if term.small_game().is_some() || term.is_number() {
            calc.add(&total, Side::Left, term)
        } else {
            calc.wrong(term, ROLE, "a game")
        }
    })
}

fn extreme(calc: &mut Interpreter, args: &Arguments, wanted: Ordering) -> Result<Value> {
    let items = args.spread(calc)?;
    let Some(mut best) = items.first() else {
        return fail(format!("{} needs at least one value, and the list is empty", args.builtin.name()));
    };
    for item in items.iter() {
        calc.budget().step()?;
        if calc.compare(item, best)? == Some(wanted) {
            best = item;
        }
    }
    // Games are only partly ordered, so the survivor has yet to be checked against the others.
    for item in items.iter() {
        calc.budget().step()?;
        if calc.compare(item, best)?.is_none() {
            return fail(format!(
                "{} has no answer here: {} is confused with {}",
                args.builtin.name(),
                calc.quote(item),
                calc.quote(best)
            ));
        }
    }
    Ok(best.clone())
}

/// Rounds against `side`.
fn rounded(calc: &mut Interpreter, args: &Arguments, side: Side) -> Result<Value> {
    let x = side.orient(args.number(calc, 0)?);
    let floor = calculate(Arithmetic::FloorOfQuotient, x, BigRational::one(), calc.budget())?;
    calc.add(&Value::Integer(0), side, &floor)
}
