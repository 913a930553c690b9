//! A calculator for combinatorial game theory.

#![allow(dead_code, unused_imports)]

mod kernel;
mod play;
mod render;
mod syntax;
mod theory;
mod value;
