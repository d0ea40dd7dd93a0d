//! A protocol's types, in the order that numbers them on the wire.

use std::any::TypeId;

use ecs::{Data, In, Includes, ResourceIn};

use super::column::{Column, Options};
use super::declare::Fits;
use super::events::{Inbound, Outbound};
use crate::limits::INPUT_BYTES;
use crate::value::Codec;
use crate::wire::Listing;
use crate::{Networking, Owner, Predicted};

/// The column that an entity has while it is disabled.
pub const DISABLED: u16 = 0;
pub const OWNER: u16 = 1;
pub const PREDICTED: u16 = 2;

/// One side's view of a protocol.
pub struct Tables<W> {
    pub(crate) columns: Vec<Column<W>>,
    /// The events that this side sends, and those that it gets.
    pub(crate) outbound: Vec<Outbound<W>>,
    pub(crate) inbound: Vec<Inbound<W>>,
    pub(crate) input: Codec,
    pub(crate) listings: Vec<Listing>,
    /// The types so far, by their role. Two libraries may both list one, such as `ChildOf`.
    listed: Vec<(&'static str, TypeId)>,
}

impl<W: Includes<Networking>> Tables<W> {
    pub(crate) fn of<P: Fits<W, IS_SERVER>, const IS_SERVER: bool>(world: &W) -> Self {
        let input = Codec::of::<P::Input>("input", None, INPUT_BYTES);
        let (outbound, inbound, listed) = Default::default();
        let listings = vec![Listing { name: "the input".into(), ..input.listing("", ()) }];
        let mut tables =
            Self { columns: vec![Column::disabled()], outbound, inbound, input, listings, listed };
        tables.component(Options::<Owner>::NONE.owner());
        tables.component(Options::<Predicted>::NONE.owner());
        P::declare(&mut tables);
        tables.listings.extend(tables.columns.iter().map(Column::listing));
        tables.pass_over_events(world);
        tables
    }

    /// Adds a component. Of two listings the first counts, but either can keep it to its owner.
    pub fn component<T: Data + In<W>>(&mut self, options: Options<T>) {
        let column = Column::component(options);
        match self.columns.iter_mut().find(|known| known.component == column.component) {
            Some(known) => known.is_private |= column.is_private,
            None => self.columns.push(column),
        }
    }

    /// Adds a resource.
    pub fn resource<T: Data + ResourceIn<W>>(&mut self) {
        if self.is_new::<T>("resource") {
            self.columns.push(Column::resource::<T>());
        }
    }
}

impl<W> Tables<W> {
    pub(super) fn is_new<T: 'static>(&mut self, role: &'static str) -> bool {
        let key = (role, TypeId::of::<T>());
        let is_new = !self.listed.contains(&key);
        self.listed.push(key);
        is_new
    }

    /// Each column with its number.
    pub(crate) fn numbered(&self) -> impl Iterator<Item = (u16, &Column<W>)> {
        (0..).zip(&self.columns)
    }
}
