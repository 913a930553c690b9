//! A calculator for combinatorial game theory.

#![allow(dead_code, unused_imports)]

mod eval;
mod kernel;
mod play;
mod render;
mod syntax;
mod theory;
mod value;
