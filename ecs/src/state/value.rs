//! The resource and the component that go with a state, and the conditions on it.

use alloc::vec::Vec;

use ecs_derive::Component;

use crate::rollback::value::{Digest, Rollback};
use crate::system::{Asked, Res, ResRef};

/// The resource that holds a world's state `S`, and the request to change it.
#[derive(Clone, Debug)]
pub struct State<S> {
    pub(crate) current: S,
    pub(crate) next: Option<S>,
    pub(crate) phase: Phase,
    /// The latest exits and entries.
    pub(super) passages: Vec<Passage<S>>,
    pub(super) focus: Focus,
}

/// Whose exit or entry the steps of `transitions` are running for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Focus {
    Nobody,
    Another,
    This,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// The state that it lies within has another value.
    Absent,
    /// It has yet to be entered.
    Due,
    Active,
    /// The steps for its exit are running.
    Exiting,
}

#[derive(Clone, Debug)]
pub(crate) struct Passage<S> {
    pub(super) frame: u64,
    pub(super) tick: u64,
    pub(super) is_entry: bool,
    pub(super) value: S,
}

impl<S> State<S> {
    pub(crate) fn new(current: S, next: Option<S>, phase: Phase) -> Self {
        Self { current, next, phase, passages: Vec::new(), focus: Focus::Nobody }
    }

    /// The value, unless it exists only within another state, and the world is not in that.
    pub fn get(&self) -> Option<&S> {
        (self.phase != Phase::Absent).then_some(&self.current)
    }

    /// Whether it has this value.
    pub fn is(&self, value: &S) -> bool
    where
        S: PartialEq,
    {
        self.get() == Some(value)
    }

    /// Asks for a change at the next `transitions`, in place of any earlier request. Asking for the
    /// present value leaves it and enters it again. A state that does not exist starts with it,
    /// if it comes to exist then.
    pub fn set(&mut self, next: S) {
        self.next = Some(next);
    }
}

impl<S: Rollback> Rollback for State<S> {
    fn duplicate(&self) -> Self {
        let passages =
            self.passages.iter().map(|it| Passage { value: it.value.duplicate(), ..*it });
        Self {
            current: self.current.duplicate(),
            next: self.next.duplicate(),
            passages: passages.collect(),
            ..*self
        }
    }

    fn assign(&mut self, source: &Self) {
        self.current.assign(&source.current);
        self.next.assign(&source.next);
        self.passages.clear();
        self.passages.extend(
            source.passages.iter().map(|it| Passage { value: it.value.duplicate(), ..*it }),
        );
        (self.phase, self.focus) = (source.phase, source.focus);
    }

    fn digest(&self, digest: &mut Digest<'_>) {
        self.current.digest(digest);
        self.next.digest(digest);
        digest.write_u64(self.phase as u64);
    }
}

/// Despawns its entity when the world leaves this value of the state `S`.
#[derive(Component, ecs_derive::Rollback, Clone, Copy, Debug, PartialEq, Eq)]
pub struct DespawnOnExit<S>(pub S);

/// The condition that the state has this value.
pub fn in_state<S: PartialEq + 'static>(value: S) -> impl Fn(Res<'_, State<S>>) -> bool {
    move |state| state.is(&value)
}

/// The condition that the world is entering this value. Outside `transitions`: that it has entered it
/// since this was last asked or skipped.
pub fn on_enter<S: PartialEq + 'static>(value: S) -> impl Fn(ResRef<'_, State<S>>, Asked) -> bool {
    move |state, _| has_passed(&state, true, &value)
}

/// The same for leaving it.
pub fn on_exit<S: PartialEq + 'static>(value: S) -> impl Fn(ResRef<'_, State<S>>, Asked) -> bool {
    move |state, _| has_passed(&state, false, &value)
}

fn has_passed<S: PartialEq>(state: &ResRef<'_, State<S>>, is_entry: bool, value: &S) -> bool {
    let newest = state.passages.last().map(|passage| passage.frame);
    let count = match state.focus {
        Focus::Another => 0,
        Focus::This => 1,
        Focus::Nobody => usize::MAX,
    };
    // A new schedule hears only how the present came about.
    let is_unseen = |passage: &&Passage<S>| match state.since() {
        0 => Some(passage.frame) == newest,
        since => passage.tick > since,
    };
    let mut unseen = state.passages.iter().rev().take(count).take_while(is_unseen);
    unseen.any(|passage| passage.is_entry == is_entry && passage.value == *value)
}
