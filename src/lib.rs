//! A calculator for combinatorial game theory.

#![allow(dead_code, unused_imports)]

mod kernel;
mod play;
mod syntax;
mod theory;
