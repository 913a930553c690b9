//! Exact rational arithmetic, and the passage of numbers between values and the kernel.

use super::{Kind, Value};
use crate::kernel::{Dyadic, Game, Kernel, Shift};
use crate::limits::{Budget, Halt, Limited, MAX_BITS};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};
use std::rc::Rc;

impl Value {
    #[inline]
    pub fn from_game(g: Game, kernel: &Kernel) -> Value {
        if g.is_number() && !g.shift().is_inline() {
            kernel.dyadic(g.shift()).into()
        } else {
            Value::from_small_game(g)
        }
    }

    /// The reverse of [`Value::small_game`].
    #[inline(always)]
    pub fn from_small_game(g: Game) -> Value {
        if g.is_number()
            && let Some(n) = g.shift().as_small_integer()
        {
            Value::Integer(n)
        } else {
            Value::Game(g)
        }
    }

    /// The game that it is, if that needs no work.
    #[inline(always)]
    pub fn small_game(&self) -> Option<Game> {
        match *self {
            Value::Game(g) => Some(g),
            Value::Integer(n) => Shift::small_integer(n).map(Game::number),
            _ => None,
        }
    }

    pub fn is_number(&self) -> bool {
        self.kind() == Kind::Number
    }

    pub fn as_rational(&self) -> Option<BigRational> {
        match self {
            Value::Rational(x) => Some(BigRational::clone(x)),
            _ => self.as_dyadic().map(|x| rational(&x)),
        }
    }

    pub fn as_dyadic(&self) -> Option<Dyadic> {
        match self {
            Value::Integer(n) => Some((*n).into()),
            Value::Game(g) if g.is_number() => g.shift().as_small(),
            Value::Rational(x) => dyadic(x),
            _ => None,
        }
    }

    pub fn as_integer(&self) -> Option<BigInt> {
        self.as_rational().filter(BigRational::is_integer).map(|x| x.into_raw().0)
    }
}

pub fn rational(x: &Dyadic) -> BigRational {
    BigRational::new_raw(x.numerator(), BigInt::one() << x.exponent())
}

fn dyadic(x: &BigRational) -> Option<Dyadic> {
    let exponent = x.denom().bits() - 1;
    (x.denom().trailing_zeros() == Some(exponent)).then(|| Dyadic::new(x.numer().clone(), exponent))
}

pub fn bits(x: &BigRational) -> u64 {
    x.numer().bits().max(x.denom().bits())
}

impl From<BigRational> for Value {
    fn from(x: BigRational) -> Value {
        if let Some(n) = x.numer().to_i64().filter(|_| x.is_integer()) {
            return Value::Integer(n);
        }
        match (bits(&x) < 64).then(|| Shift::small(&dyadic(&x)?)).flatten() {
            Some(shift) => Value::Game(Game::number(shift)),
            None => Value::Rational(Rc::new(x)),
        }
    }
}

impl From<Dyadic> for Value {
    fn from(x: Dyadic) -> Value {
        rational(&x).into()
    }
}

impl From<BigInt> for Value {
    fn from(n: BigInt) -> Value {
        BigRational::from_integer(n).into()
    }
}

/// Lowest terms. The library's own reduction takes quadratic time even on integers and dyadics.
pub fn reduced(above: BigInt, below: BigInt) -> BigRational {
    let Some(zeros) = above.trailing_zeros().min(below.trailing_zeros()) else { return BigRational::zero() };
    let (above, below) =
        if below.is_negative() { (-above >> zeros, -below >> zeros) } else { (above >> zeros, below >> zeros) };
    let (mut a, mut b) = (&below >> below.trailing_zeros().unwrap_or(0), above.abs());
    while !b.is_zero() && !a.is_one() {
        (a, b) = (b.clone(), a % b);
    }
    if a.is_one() { BigRational::new_raw(above, below) } else { BigRational::new_raw(above / &a, below / &a) }
}

#[derive(Clone, Copy)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    /// The divisor must not be zero, here or for the two below.
    Divide,
    FloorOfQuotient,
    Modulo,
}

pub fn calculate(operation: Arithmetic, x: BigRational, y: BigRational, budget: &Budget) -> Limited<Value> {
    let size = bits(&x) + bits(&y);
    if x.is_integer() && y.is_integer() {
        // A sum of integers is quick at any size, and the size of a product is known beforehand.
        budget.reserve(size as usize / 8)?;
        match operation {
            Arithmetic::Add => return within_limit((x.numer() + y.numer()).into()),
            Arithmetic::Subtract => return within_limit((x.numer() - y.numer()).into()),
            Arithmetic::Multiply if size > MAX_BITS + 1 => return Err(Halt::Bits),
            _ => {}
        }
    }
    let ((a, b), (c, d)) = (x.into_raw(), y.into_raw());
    within_limit(budget.arithmetic(size, move || match operation {
        Arithmetic::Add => reduced(a * &d + c * &b, b * d),
        Arithmetic::Subtract => reduced(a * &d - c * &b, b * d),
        Arithmetic::Multiply => reduced(a * c, b * d),
        Arithmetic::Divide => reduced(a * d, b * c),
        Arithmetic::FloorOfQuotient => (a * d).div_floor(&(b * c)).into(),
        Arithmetic::Modulo => reduced((a * &d).mod_floor(&(c * &b)), b * d),
    })?)
}

/// `x` to the power `n`. It must not be zero if `n` is negative.
pub fn power(x: BigRational, n: &BigInt, budget: &Budget) -> Limited<Value> {
    let x = if n.is_negative() { x.recip() } else { x };
    let n =
        if bits(&x) <= 1 && !n.is_zero() { 2 - u32::from(n.is_odd()) } else { n.abs().to_u32().ok_or(Halt::Bits)? };
    let size = (bits(&x) - 1).saturating_mul(n.into());
    if size >= MAX_BITS {
        return Err(Halt::Bits);
    }
    let raise = move |base: BigInt| {
        let zeros = base.trailing_zeros().unwrap_or(0);
        (base >> zeros).pow(n) << (zeros * u64::from(n))
    };
    let (above, below) = x.into_raw();
    within_limit(budget.arithmetic(size, move || BigRational::new_raw(raise(above), raise(below)))?)
}

fn within_limit(x: BigRational) -> Limited<Value> {
    if bits(&x) > MAX_BITS { Err(Halt::Bits) } else { Ok(x.into()) }
}

/// Reads decimal or binary digits.
pub fn read_digits(digits: &str, radix: u32, budget: &Budget) -> Limited<BigInt> {
    let digits = digits.trim_start_matches('0').as_bytes().to_vec();
    let size = (digits.len().saturating_sub(1) as f64 * f64::from(radix).log2()) as u64;
    if size >= MAX_BITS {
        return Err(Halt::Bits);
    }
    budget.arithmetic(size, move || read_by_halves(&digits, radix).into())
}

/// The library reads a digit at a time, which is quadratic.
fn read_by_halves(digits: &[u8], radix: u32) -> BigUint {
    if digits.len() <= 2000 || radix == 2 {
        return BigUint::parse_bytes(digits, radix).unwrap_or_default();
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    read_by_halves(high, radix) * BigUint::from(radix).pow(low.len() as u32) + read_by_halves(low, radix)
}

pub fn write_digits(n: &BigInt, budget: &Budget) -> Limited<String> {
    let copy = n.clone();
    budget.arithmetic(n.bits(), move || copy.to_string())
}
