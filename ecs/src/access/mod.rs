//! What a query, bundle or system touches, as a tree that const code can walk.

mod conflict;

pub(crate) use conflict::{Clash, clash_between, clash_within};

use crate::component::{Component, Misuse, Need};

/// One way of touching a world.
#[derive(Clone, Copy)]
pub(crate) enum Use {
    /// Some aspect of the component with this index.
    Component(usize, Mode),
    /// Reads the resource or event channel with this index.
    ReadShared(usize),
    WriteResource(usize),
    /// Reads a resource and its change mark.
    SharedMarks(usize),
    /// Takes events out of their channel.
    Take(usize),
    /// Appends to an event channel, which batches of a parallel loop can do side by side.
    Send(usize),
    /// Nothing but the visited entity's handle.
    Entity,
    /// State that lives in the system.
    Local,
    /// The system's own command queue.
    Queue,
    /// The slot allocator.
    Ids,
    Context,
    World,
    /// What an observer is called for.
    Trigger(Subject),
}

/// What an observer watches.
#[derive(Clone, Copy)]
pub(crate) enum Subject {
    /// The event with this index.
    Event(usize),
    Component(usize, Phases),
}

/// Some of the things that can happen to an entity's value.
#[derive(Clone, Copy)]
pub(crate) struct Phases(u8);

impl Phases {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ADD: Self = Self(1);
    pub(crate) const INSERT: Self = Self(2);
    pub(crate) const REPLACE: Self = Self(4);
    pub(crate) const REMOVE: Self = Self(8);
    /// A value has come where there was none.
    pub(crate) const GAIN: Self = Self(Self::ADD.0 | Self::INSERT.0);
    /// A value is about to go, and none takes its place.
    pub(crate) const LOSS: Self = Self(Self::REPLACE.0 | Self::REMOVE.0);

    pub(crate) const fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }
}

/// How a component is used.
#[derive(Clone, Copy)]
pub(crate) enum Mode {
    Read,
    Write,
    With,
    Without,
    /// Filters by change marks.
    Marks,
    /// Reads what only insertion and removal change: an index, links or removals.
    Structure,
    /// Inserts and removes at once.
    Restructure,
}

/// Something that systems contend for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    /// A component's values and change ticks.
    Values(usize),
    /// Which entities have a component, and its index, links and removals.
    Masks(usize),
    /// A resource or an event channel.
    Shared(usize),
    /// The slot allocator.
    Ids,
    Context,
}

/// What a [`Use`] does to one target.
#[derive(Clone, Copy)]
pub(crate) struct Effect {
    pub(crate) target: Target,
    pub(crate) writes: bool,
}

#[derive(Clone, Copy)]
enum Shape {
    Use(Use),
    All(&'static [Access]),
    /// Counts as access, but requires and excludes nothing.
    Maybe(&'static Access),
    /// Terms that select entities of their own.
    Query(&'static Access),
}

/// Facts about a whole tree, gathered as it is built so that nothing has to walk it.
#[derive(Clone, Copy)]
pub(crate) struct Traits(u16);

impl Traits {
    const NONE: Self = Self(0);
    /// Has a term outside any query, so the system is called for each entity.
    pub(crate) const PER_ENTITY: Self = Self(1);
    pub(crate) const QUEUES: Self = Self(2);
    pub(crate) const EXCLUSIVE: Self = Self(4);
    pub(crate) const READS_MARKS: Self = Self(8);
    /// Needs to know what it has seen.
    pub(crate) const LOOKS_BACK: Self = Self(Self::EXCLUSIVE.0 | Self::READS_MARKS.0);
    pub(crate) const STATEFUL: Self = Self(16);
    /// Two of its uses may conflict. Without this, none do.
    const SUSPECT: Self = Self(32);
    pub(crate) const TRIGGERED: Self = Self(64);
    pub(crate) const VIEWS: Self = Self(128);
    /// Wants to be told when its step is skipped.
    pub(crate) const HEEDS_SKIPS: Self = Self(256);
    /// Runs only if it finds the entity of a `Single`.
    pub(crate) const SINGLE: Self = Self(512);
    /// Is called even when its step is skipped.
    pub(crate) const ALWAYS_CALLED: Self = Self(1024);
    pub(crate) const COUNTS_TURNS: Self = Self(2048);
}

/// The uses of a parameter, a query term or a bundle.
#[derive(Clone, Copy)]
pub struct Access {
    shape: Shape,
    len: usize,
    traits: Traits,
    /// Bloom filters of the targets, which spare most trees the pairwise check.
    touches: u64,
    writes: u64,
    /// The first mistake in the tree.
    misuse: Option<Misuse>,
}

/// A use, and where in its tree it stands.
#[derive(Clone, Copy)]
pub(crate) struct Placed {
    pub(crate) what: Use,
    /// The query that it belongs to, and the position of that query's first use.
    pub(crate) query: Option<(&'static Access, usize)>,
    /// False inside `Option` or `Or`.
    pub(crate) certain: bool,
}

impl Access {
    pub(crate) const NONE: Self = Self::all(&[]);

    pub(crate) const fn of(what: Use) -> Self {
        const CONTEXT: u64 = 1 << 63;
        const fn bit(index: usize) -> u64 {
            1 << (index % 63)
        }
        let touches = match (what, what.effects()[0]) {
            (Use::World, _) => !CONTEXT,
            (Use::Local | Use::Trigger(_), _) => 0,
            (_, Some(Effect { target, .. })) => match target {
                Target::Values(index) | Target::Masks(index) => bit(index),
                Target::Shared(index) => bit(index + 32),
                Target::Context => CONTEXT,
                Target::Ids => 1,
            },
            (_, None) => 1,
        };
        // Two handles to the allocator do not alias.
        let writes = match (what, what.written()) {
            (Use::World, _)
            | (_, Some(Target::Values(_) | Target::Shared(_) | Target::Context)) => touches,
            _ => 0,
        };
        let traits = match what {
            Use::Component(_, Mode::Marks) => Traits(Traits::PER_ENTITY.0 | Traits::READS_MARKS.0),
            Use::Component(_, Mode::Structure) => Traits::NONE,
            Use::Component(_, Mode::Restructure) => Traits::VIEWS,
            Use::Component(..) | Use::Entity => Traits::PER_ENTITY,
            Use::Local => Traits::STATEFUL,
            Use::Queue | Use::Ids => Traits::QUEUES,
            Use::World => Traits::EXCLUSIVE,
            Use::SharedMarks(_) => Traits::READS_MARKS,
            Use::Trigger(_) => Traits::TRIGGERED,
            Use::ReadShared(_)
            | Use::WriteResource(_)
            | Use::Send(_)
            | Use::Take(_)
            | Use::Context => Traits::NONE,
        };
        Self { shape: Shape::Use(what), len: 1, traits, touches, writes, misuse: None }
    }

    pub(crate) const fn component(index: usize, mode: Mode) -> Self {
        Self::of(Use::Component(index, mode))
    }

    /// The uses of all `parts` together.
    pub const fn all(parts: &'static [Self]) -> Self {
        let shape = Shape::All(parts);
        let mut all =
            Self { shape, len: 0, traits: Traits::NONE, touches: 0, writes: 0, misuse: None };
        let mut rest = parts;
        while let [part, tail @ ..] = rest {
            if all.writes & part.touches != 0 || all.touches & part.writes != 0 {
                all.traits.0 |= Traits::SUSPECT.0;
            }
            if all.misuse.is_none() {
                all.misuse = part.misuse;
            }
            all.len += part.len;
            all.traits.0 |= part.traits.0;
            all.touches |= part.touches;
            all.writes |= part.writes;
            rest = tail;
        }
        all
    }

    pub(crate) const fn maybe(inner: &'static Self) -> Self {
        Self { shape: Shape::Maybe(inner), ..*inner }
    }

    pub(crate) const fn query(terms: &'static Self) -> Self {
        // Even without terms, a query reads which entities are alive.
        let terms = if terms.len == 0 { const { &Self::of(Use::Entity) } } else { terms };
        let traits = Traits(terms.traits.0 & !Traits::PER_ENTITY.0);
        Self { shape: Shape::Query(terms), traits, ..*terms }
    }

    pub(crate) const fn with(self, traits: Traits) -> Self {
        Self { traits: Traits(self.traits.0 | traits.0), ..self }
    }

    /// Records a mistake if `T` does not meet `need`.
    pub(crate) const fn needing<T: Component>(self, need: Need) -> Self {
        Self { misuse: need.unmet_by::<T>(), ..self }
    }

    /// The access of the derived parameter `name`, which has these fields.
    pub const fn of_struct(name: &'static str, fields: Self) -> Self {
        if !fields.has(Traits::PER_ENTITY) {
            return fields;
        }
        let advice = "`, which has a component or filter as a field: put that in a `Query`, or \
                      derive `QueryData` instead";
        Self { misuse: Some(Misuse(["takes `", name, advice])), ..fields }
    }

    pub(crate) const fn misuse(&self) -> Option<Misuse> {
        self.misuse
    }

    /// The number of uses.
    pub(crate) const fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(crate) const fn has(&self, traits: Traits) -> bool {
        self.traits.0 & traits.0 != 0
    }

    /// The use at `position`, in written order.
    pub(crate) const fn get(&self, position: usize) -> Placed {
        let (mut node, mut offset) = (self, position);
        let (mut query, mut certain) = (None, true);
        loop {
            node = match node.shape {
                Shape::Use(what) => return Placed { what, query, certain },
                Shape::All(parts) => {
                    let mut part = 0;
                    while offset >= parts[part].len {
                        offset -= parts[part].len;
                        part += 1;
                    }
                    &parts[part]
                }
                Shape::Maybe(inner) => {
                    certain = false;
                    inner
                }
                Shape::Query(terms) => {
                    query = Some((terms, position - offset));
                    terms
                }
            };
        }
    }

    /// What its first trigger watches, and how many triggers it has.
    pub(crate) const fn triggers(&self) -> (Option<Subject>, usize) {
        let (mut first, mut count, mut position) = (None, 0, self.len);
        while self.has(Traits::TRIGGERED) && position > 0 {
            position -= 1;
            if let Use::Trigger(subject) = self.get(position).what {
                (first, count) = (Some(subject), count + 1);
            }
        }
        (first, count)
    }

    /// Every use, in written order.
    #[inline]
    pub(crate) fn uses(&self) -> impl Iterator<Item = Use> + Clone {
        (0..self.len).map(|position| self.get(position).what)
    }

    /// The components that it names, in written order.
    #[inline]
    pub(crate) fn components(&self) -> impl Iterator<Item = usize> + Clone {
        self.uses()
            .filter_map(|what| if let Use::Component(index, _) = what { Some(index) } else { None })
    }

    /// What the terms outside any query say of `component`, whichever entity they match.
    pub(crate) const fn demands(&self, component: usize, presence: Presence) -> bool {
        match self.shape {
            Shape::Use(what) => match what.presence() {
                Some((index, own)) => index == component && own as u8 == presence as u8,
                None => false,
            },
            Shape::All(mut parts) => {
                while let [part, rest @ ..] = parts {
                    if part.demands(component, presence) {
                        return true;
                    }
                    parts = rest;
                }
                false
            }
            Shape::Maybe(_) | Shape::Query(_) => false,
        }
    }
}

/// What a term asks of an entity.
#[derive(Clone, Copy)]
pub(crate) enum Presence {
    Required,
    Excluded,
}

impl Use {
    /// What it reads and writes. `World` has no entry: it is a barrier, and may do anything.
    pub(crate) const fn effects(self) -> [Option<Effect>; 2] {
        const fn reads(target: Target) -> Option<Effect> {
            Some(Effect { target, writes: false })
        }
        const fn writes(target: Target) -> Option<Effect> {
            Some(Effect { target, writes: true })
        }
        match self {
            Self::Component(index, mode) => match mode {
                Mode::Read | Mode::Marks => [reads(Target::Values(index)), None],
                Mode::With | Mode::Without | Mode::Structure => [reads(Target::Masks(index)), None],
                Mode::Write => [writes(Target::Values(index)), None],
                Mode::Restructure => [writes(Target::Values(index)), writes(Target::Masks(index))],
            },
            Self::ReadShared(index) | Self::SharedMarks(index) => {
                [reads(Target::Shared(index)), None]
            }
            Self::WriteResource(index) | Self::Send(index) | Self::Take(index) => {
                [writes(Target::Shared(index)), None]
            }
            Self::Ids => [writes(Target::Ids), None],
            Self::Context => [writes(Target::Context), None],
            Self::Entity | Self::Local | Self::Queue | Self::World | Self::Trigger(_) => {
                [None, None]
            }
        }
    }

    /// The values, resource or other target that it writes, if any.
    pub(crate) const fn written(self) -> Option<Target> {
        match self.effects() {
            [Some(Effect { target, writes: true }), _] => Some(target),
            _ => None,
        }
    }

    pub(crate) const fn presence(self) -> Option<(usize, Presence)> {
        match self {
            Self::Component(index, Mode::Read | Mode::Write | Mode::With | Mode::Marks) => {
                Some((index, Presence::Required))
            }
            Self::Component(index, Mode::Without) => Some((index, Presence::Excluded)),
            _ => None,
        }
    }
}
