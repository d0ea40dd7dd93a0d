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
pub(crate) struct Traits(u8);

impl Traits {
    const NONE: Self = Self(0);
    /// Has a term outside any query, so the system is called for each entity.
    pub(crate) const PER_ENTITY: Self = Self(1);
    pub(crate) const QUEUES: Self = Self(2);
    pub(crate) const EXCLUSIVE: Self = Self(4);
    pub(crate) const READS_MARKS: Self = Self(8);
    pub(crate) const STATEFUL: Self = Self(16);
    /// Two of its uses may conflict. Without this, none do.
    const SUSPECT: Self = Self(32);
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
        let (touches, writes, traits) = match what {
            Use::Component(index, mode) => match mode {
                Mode::Read | Mode::With | Mode::Without => (bit(index), false, Traits::PER_ENTITY),
                Mode::Write => (bit(index), true, Traits::PER_ENTITY),
                Mode::Marks => {
                    (bit(index), false, Traits(Traits::PER_ENTITY.0 | Traits::READS_MARKS.0))
                }
                Mode::Structure => (bit(index), false, Traits::NONE),
                Mode::Restructure => (bit(index), true, Traits::NONE),
            },
            Use::ReadShared(index) => (bit(index + 32), false, Traits::NONE),
            Use::WriteResource(index) | Use::Send(index) => (bit(index + 32), true, Traits::NONE),
            Use::Entity => (1, false, Traits::PER_ENTITY),
            Use::Local => (0, false, Traits::STATEFUL),
            Use::Queue | Use::Ids => (1, false, Traits::QUEUES),
            Use::Context => (CONTEXT, true, Traits::NONE),
            Use::World => (!CONTEXT, true, Traits::EXCLUSIVE),
        };
        let writes = if writes { touches } else { 0 };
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
