//! Changing states, one exit or entry at a time.

use alloc::vec::Vec;

use super::value::{DespawnOnExit, Focus, Passage, Phase, State};
use crate::entity::Entity;
use crate::query::IncludeDisabled;
use crate::schema::{ResourceIn, StateIn, refuse};
use crate::system::{Exclusive, Turn};
use crate::world::{Store, World};

/// So many exits and entries of one state in a frame are taken to be endless.
const MAX_PASSAGES: usize = 1000;

/// So many from earlier frames are kept, for a schedule that runs less often.
const KEPT_PASSAGES: usize = 32;

/// One state of the world `W`.
pub struct StateRow<W> {
    /// Its index among the resources.
    index: usize,
    within: Option<Within<W>>,
    /// Its phase, and whether a change is asked for.
    status: fn(&W) -> (Phase, bool),
    /// Takes it to its next phase. The flag says whether it is to exist afterwards.
    advance: fn(&mut W, bool),
    set_focus: fn(&mut W, Focus),
    /// Whether it still has the focus, which before the first turn means that a step has failed.
    has_focus: fn(&W) -> bool,
}

/// The state that another lies within.
pub struct Within<W> {
    index: usize,
    matches: fn(&W) -> bool,
}

impl<W: World> Within<W> {
    /// `matches` calls [`test`](Self::test) with the same pattern.
    pub const fn new<S: StateIn<W>>(
        _pattern: fn(&S) -> bool,
        matches: fn(&W) -> bool,
    ) -> Option<Self> {
        Some(Self { index: <State<S> as ResourceIn<W>>::PLACE.index, matches })
    }

    /// Whether the state exists, and matches.
    pub fn test<S: StateIn<W>>(world: &W, pattern: fn(&S) -> bool) -> bool {
        world.resource::<State<S>>().get().is_some_and(pattern)
    }
}

impl<W: World> StateRow<W> {
    /// The row of `S`.
    pub const fn new<S: StateIn<W>>(within: Option<Within<W>>) -> Self {
        let status = |world: &W| {
            let state = world.resource::<State<S>>();
            (state.phase, state.next.is_some())
        };
        Self {
            index: <State<S> as ResourceIn<W>>::PLACE.index,
            within,
            status,
            advance: advance::<W, S>,
            set_focus: set_focus::<W, S>,
            has_focus: |world| world.resource::<State<S>>().focus == Focus::This,
        }
    }

    fn all() -> impl DoubleEndedIterator<Item = &'static Self> + Clone {
        W::STATES.iter().copied().flatten()
    }

    fn outer(&self) -> Option<&'static Self> {
        let index = self.within.as_ref()?.index;
        Self::all().find(|row| row.index == index)
    }

    fn depth(&self) -> usize {
        self.outer().map_or(0, |outer| 1 + outer.depth())
    }

    /// Whether it has a place in the states around it, once those have changed as they are asked to.
    fn may_exist(&self, world: &W) -> bool {
        let stays = |outer: &Self| {
            (outer.status)(world) == (Phase::Active, false) && outer.may_exist(world)
        };
        self.within.as_ref().is_none_or(|within| (within.matches)(world))
            && self.outer().is_none_or(stays)
    }
}

impl<S> State<S> {
    #[doc(hidden)]
    pub fn __start(value: S, is_inner: bool) -> Self {
        Self::new(value, None, if is_inner { Phase::Absent } else { Phase::Due })
    }
}

fn advance<W: World, S: StateIn<W>>(world: &mut W, may_exist: bool) {
    let clock = Store::of(world).core().clock;
    let state = world.resource_mut::<State<S>>();
    match state.phase {
        Phase::Exiting => {
            let left = state.current.clone();
            state.phase = if may_exist { Phase::Due } else { Phase::Absent };
            // A request is for this time in the outer state, and not for the next.
            state.current = state.next.take().filter(|_| may_exist).unwrap_or_else(S::first);
            return despawn_scoped(world, &left);
        }
        Phase::Due if !may_exist => return state.phase = Phase::Absent,
        Phase::Absent => {
            (state.phase, state.current) =
                (Phase::Active, state.next.take().unwrap_or_else(S::first))
        }
        Phase::Due => state.phase = Phase::Active,
        Phase::Active => state.phase = Phase::Exiting,
    }
    let old = state.passages.partition_point(|passage| passage.frame != clock.frame);
    let count = state.passages.len() - old;
    state.passages.drain(..old.saturating_sub(KEPT_PASSAGES));
    let name = W::INFO.shared[<State<S> as ResourceIn<W>>::PLACE.index].name;
    assert!(
        count < MAX_PASSAGES,
        "`{name}` keeps changing: its entry asks for another change each time"
    );
    let (is_entry, value) = (state.phase == Phase::Active, state.current.clone());
    state.passages.push(Passage { frame: clock.frame, tick: clock.tick, is_entry, value });
}

fn set_focus<W: World, S: StateIn<W>>(world: &mut W, focus: Focus) {
    let state = Store::of_mut(world).resource_unmarked::<State<S>>();
    state.focus = focus;
    if focus == Focus::Nobody && state.phase == Phase::Absent {
        state.next = None;
    }
}

fn despawn_scoped<W: World, S: StateIn<W>>(world: &mut W, left: &S) {
    let scoped = world.query_filtered_ref::<(Entity, &DespawnOnExit<S>), IncludeDisabled>();
    let doomed: Vec<_> =
        scoped.iter().filter(|(_, scope)| scope.0 == *left).map(|(entity, _)| entity).collect();
    Store::of_mut(world).raw().despawn_all(&doomed);
}

/// Goes on to the next exit or entry, and says whether there is one.
pub fn transition<W: World>(turn: Turn, mut world: Exclusive<'_, W>) -> bool {
    let (world, rows) = (&mut *world, StateRow::<W>::all());
    if turn.0 == 0 && rows.clone().any(|row| (row.has_focus)(world)) {
        return true;
    }
    for row in rows.clone() {
        let may_exist = row.may_exist(world);
        if matches!(((row.status)(world).0, may_exist), (Phase::Exiting, _) | (Phase::Due, false)) {
            (row.advance)(world, may_exist);
        }
    }
    let leaving = rows.clone().filter(|row| match (row.status)(world) {
        (Phase::Active, is_asked) => is_asked || !row.may_exist(world),
        _ => false,
    });
    let coming =
        rows.clone().filter(|row| (row.status)(world).0 != Phase::Active && row.may_exist(world));
    let next =
        leaving.max_by_key(|row| row.depth()).or_else(|| coming.min_by_key(|row| row.depth()));
    for row in rows {
        let focus =
            next.map(|next| if next.index == row.index { Focus::This } else { Focus::Another });
        (row.set_focus)(world, focus.unwrap_or(Focus::Nobody));
    }
    next.inspect(|row| (row.advance)(world, true)).is_some()
}

/// Refuses states that lie within each other.
#[track_caller]
pub const fn check_states<W: World>() {
    const fn find<W: World>(index: usize) -> Option<&'static StateRow<W>> {
        let mut lists = W::STATES;
        while let [list, later @ ..] = lists {
            let mut rows = *list;
            while let [row, rest @ ..] = rows {
                if row.index == index {
                    return Some(row);
                }
                rows = rest;
            }
            lists = later;
        }
        None
    }
    let mut index = 0;
    while index < W::INFO.shared.len() {
        let (mut outer, mut depth) = (index, 0);
        while let Some(StateRow { within: Some(within), .. }) = find::<W>(outer) {
            (outer, depth) = (within.index, depth + 1);
            if depth > W::INFO.shared.len() {
                refuse(&[&[
                    "`",
                    W::INFO.shared[outer].name,
                    "` lies within itself: remove a `#[within]`",
                ]]);
            }
        }
        index += 1;
    }
}
