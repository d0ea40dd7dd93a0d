//! Finding out whether a type has an `on_replace` of its own.
//!
//! The default one is a removal and an insertion, and the edit belongs between the two. Rust cannot
//! tell whether a method is overridden, and the method has no argument to answer through. So a call
//! is entered in a table, by the address of its parameter, where the default leaves a mark. Without
//! `std` there are no thread-locals to do that with.

use core::ptr;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::util::guard::Guard;

const FREE: usize = 0;
const MARK: usize = 1;

static CALLS: [AtomicUsize; 64] = [const { AtomicUsize::new(FREE) }; 64];

/// Gives a parameter of any size an even address of its own.
#[repr(C, align(2))]
struct Placed<P>(P, u8);

/// All cells, from one that depends on the key.
#[inline]
fn cells(key: usize) -> impl Iterator<Item = &'static AtomicUsize> + Clone {
    let (before, after) = CALLS.split_at((key >> 6 ^ key >> 20) % CALLS.len());
    after.iter().chain(before)
}

/// Runs `on_replace`, and says whether it has left `on_insert` to the caller.
#[inline]
pub(super) fn replace<P>(param: P, on_replace: impl FnOnce(&mut P)) -> bool {
    let Placed(param, _) = &mut Placed(param, 0);
    let key = ptr::from_mut(param).addr();
    let cell =
        cells(key).cycle().find(|cell| cell.compare_exchange(FREE, key, Relaxed, Relaxed).is_ok());
    let cell = Guard::new(cell.expect("the search goes round"), |cell| cell.store(FREE, Relaxed));
    on_replace(param);
    cell.load(Relaxed) != key
}

/// Leaves `on_insert` to [`replace`], unless the call comes from elsewhere.
#[inline]
pub(super) fn defer_insertion<P>(param: &mut P) -> bool {
    let key = ptr::from_mut(param).addr();
    let cell = cells(key).find(|cell| cell.load(Relaxed) == key);
    cell.inspect(|cell| cell.store(key | MARK, Relaxed)).is_some()
}
