//! What [`Hostile`](crate::Hostile) values obey and report to.
//!
//! `Default` and `Deserialize` take no arguments, and a zero-sized value has no room for a pointer,
//! so each thread has a current rig.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use crate::{Ledger, Token};

/// The counts and settings of one test. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct Rig(Arc<Mutex<State>>);

#[derive(Debug, Default)]
struct State {
    ledger: Ledger,
    /// The tokens of zero-sized values, which cannot hold their own.
    deposits: Vec<Token>,
    /// The calls of `burn` that are left before one panics.
    fuse: Option<usize>,
    /// The source of lies, while they are wanted.
    noise: Option<u32>,
}

thread_local!(static CURRENT: RefCell<Rig> = RefCell::default());

impl Rig {
    /// This thread's rig.
    pub fn current() -> Self {
        CURRENT.with_borrow(Self::clone)
    }

    /// Makes this the rig of this thread too.
    pub fn install(&self) {
        CURRENT.set(self.clone());
    }

    /// Forgets the counts and settings of this thread's rig, as a failed test has left them.
    pub fn reset() {
        with_state(|state| *state = State::default());
    }
}

fn with_state<R>(action: impl FnOnce(&mut State) -> R) -> R {
    CURRENT.with_borrow(|rig| action(&mut rig.0.lock().unwrap_or_else(PoisonError::into_inner)))
}

/// The payload of a panic in `burn`.
struct Blown(&'static str);

/// Marks a point at which user code may panic. `site` says what kind of code it is.
pub fn burn(site: &'static str) {
    let is_spent = with_state(|state| {
        let left = state.fuse;
        state.fuse = left.and_then(|left| left.checked_sub(1));
        left == Some(0)
    });
    if is_spent {
        // Unlike `panic!`, this prints nothing.
        resume_unwind(Box::new(Blown(site)));
    }
}

/// Runs `action`, in which the call of [`burn`] with this number panics. Returns its site, or
/// `None` if there were fewer calls.
///
/// # Panics
/// If anything else does, or if the panic does not reach the caller.
pub fn blow_at(point: usize, action: impl FnOnce()) -> Option<&'static str> {
    with_state(|state| state.fuse = Some(point));
    let outcome = catch_unwind(AssertUnwindSafe(action));
    let is_spent = with_state(|state| state.fuse.take().is_none());
    let site = outcome.err().map(|payload| match payload.downcast::<Blown>() {
        Ok(blown) => blown.0,
        Err(other) => resume_unwind(other),
    });
    assert_eq!(site.is_some(), is_spent, "the panic was swallowed");
    site
}

/// Runs `action` without lies, and without counting its calls of [`burn`].
pub fn spared<R>(action: impl FnOnce() -> R) -> R {
    let (fuse, noise) = with_state(|state| (state.fuse.take(), state.noise.take()));
    let result = action();
    with_state(|state| (state.fuse, state.noise) = (fuse, noise));
    result
}

/// Runs `action` while comparisons, copies and hashes give arbitrary answers.
pub fn lying<R>(seed: u32, action: impl FnOnce() -> R) -> R {
    with_state(|state| state.noise = Some(seed));
    let result = action();
    with_state(|state| state.noise = None);
    result
}

/// An arbitrary number, if lies are wanted.
pub(crate) fn lie() -> Option<u32> {
    with_state(|state| {
        state.noise = state.noise.map(|noise| noise.wrapping_mul(1_664_525).wrapping_add(12_345));
        state.noise.map(|noise| noise >> 16)
    })
}

pub(crate) fn ledger() -> Ledger {
    with_state(|state| state.ledger.clone())
}

pub(crate) fn deposit(token: Token) {
    with_state(|state| state.deposits.push(token));
}

pub(crate) fn withdraw() -> Option<Token> {
    with_state(|state| state.deposits.pop())
}

/// The number of hostile values that have not been dropped.
///
/// # Panics
/// If any has been dropped twice.
#[track_caller]
pub fn live() -> usize {
    ledger().live()
}

/// Checks that every hostile value has been dropped exactly once, and starts the counts afresh.
#[track_caller]
pub fn assert_all_dropped() {
    assert_eq!(live(), 0, "values were leaked");
    with_state(|state| state.ledger = Ledger::new());
}
