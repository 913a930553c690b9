//! Canonical forms of short games.
//!
//! A game is a number plus a shape: by the number translation theorem, moving a non-number by a number moves its
//! canonical options and nothing else. Only shapes are stored, each once for itself and its negative, so an algorithm
//! is written for Left and serves Right through negation.

mod canonical;
mod closed;
mod collect;
mod dyadic;
mod game;
mod listing;
mod order;
mod order_cache;
mod probes;
mod recent;
mod repeated;
mod shift;
mod store;
mod sum;

pub use closed::UpStar;
pub use dyadic::Dyadic;
pub use game::{Game, Options, Shape, Side};
pub use shift::Shift;

use crate::limits::{Budget, FlatMap};
use hashbrown::HashMap;

/// The owner of every [`Game`]. It records only finished results, so a halted operation leaves it sound.
#[derive(Default)]
pub struct Kernel {
    pub budget: Budget,
    numbers: shift::Numbers,
    store: store::Store,
    order: order_cache::OrderCache,
    draft_order: HashMap<(Game, Side), bool>,
    sums: FlatMap<u64, Game>,
    recent: recent::Recent,
    repeated: repeated::Repeated,
    listing: HashMap<(Game, Game), std::cmp::Ordering>,
}
