//! Making and removing many-to-many links.

use core::mem;

use super::store::Store;
use super::world::World;
use crate::component::{Link, Links};
use crate::entity::Entity;
use crate::error::Rejected;
use crate::schema::{LinkIn, Schema};
use crate::storage::Backlinks;
use crate::system::Linked;

/// The methods of every world for the types that it lists under `links`. The prelude has them.
///
/// An entity can link to any number of others, itself included, once for each type. A link goes when
/// either end is despawned. Each operation takes logarithmic time at most.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Debug, PartialEq)]
/// struct Likes(u8);
///
/// world! { struct Game { links: [Likes] } }
///
/// let mut game = Game::new();
/// let [cat, fish, cream] = [(); 3].map(|()| game.spawn(()));
/// game.link(cat, fish, Likes(9))?;
/// game.link(cat, cream, Likes(7))?;
/// game.despawn(fish)?;
/// assert!(game.linked::<Likes>().targets(cat).eq([(cream, &Likes(7))]));
/// assert_eq!(game.unlink(cat, cream), Some(Likes(7)));
/// # Ok::<(), ecs::Error>(())
/// ```
pub trait Linking: World {
    /// Links `source` to `target`. If it did already, the link keeps its place, and its old data
    /// is returned.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchEntity`](crate::Error::NoSuchEntity), with the data.
    #[inline]
    fn link<T: LinkIn<Self>>(
        &mut self,
        source: Entity,
        target: Entity,
        data: T,
    ) -> Result<Option<T>, Rejected<T>> {
        Store::of_mut(self).link(source, target, data)
    }

    /// Removes the link from `source` to `target`, and returns its data.
    #[inline]
    fn unlink<T: LinkIn<Self>>(&mut self, source: Entity, target: Entity) -> Option<T> {
        Store::of_mut(self).unlink(source, target)
    }

    /// The links of one type, to be followed both ways.
    #[inline]
    fn linked<T: LinkIn<Self>>(&self) -> Linked<'_, T> {
        let core = Store::of(self).core();
        Linked::new(&core.columns[T::INDEX], &core.entities)
    }
}

impl<W: World> Linking for W {}

impl<W: Schema> Store<W> {
    pub(crate) fn link<T: LinkIn<W>>(
        &mut self,
        source: Entity,
        target: Entity,
        data: T,
    ) -> Result<Option<T>, Rejected<T>> {
        let core = self.core();
        if let Err(error) = core.check_alive(source).and(core.check_alive(target)) {
            return Err(Rejected { error, value: data });
        }
        if self.find::<Links<T>>(source).is_none() {
            let mut links = Links::new();
            links.push(Link { target, order: 0, data });
            self.insert_if_alive(source, links);
            return Ok(None);
        }
        Ok(self.edit_links(source, |store| {
            if let Some(link) = store.get_mut::<Links<T>>(source)?.find_mut(target) {
                return Some(mem::replace(&mut link.data, data));
            }
            let order = store.backlinks::<T>().to(target).push(source);
            store.get_mut::<Links<T>>(source)?.push(Link { target, order, data });
            None
        }))
    }

    pub(crate) fn unlink<T: LinkIn<W>>(&mut self, source: Entity, target: Entity) -> Option<T> {
        let links = self.get::<Links<T>>(source).filter(|links| links.get(target).is_some())?;
        if links.len() == 1 {
            return Some(self.remove::<Links<T>>(source)?.remove(target)?.data);
        }
        self.edit_links(source, |store| {
            let link = store.get_mut::<Links<T>>(source)?.remove(target)?;
            store.backlinks::<T>().to(target).remove(link.order);
            Some(link.data)
        })
    }

    /// Whether a command may change the entity's links. If it is dead, that is reported.
    pub(crate) fn may_link<T: LinkIn<W>>(&mut self, command: &'static str, source: Entity) -> bool {
        let found = self
            .core()
            .check_alive(source)
            .inspect_err(|&error| self.raw().report(command, source, error));
        found.is_ok_and(|at| !self.core().is_covered(T::INDEX, at))
    }

    #[inline]
    fn backlinks<T: LinkIn<W>>(&mut self) -> &mut Backlinks {
        self.core_mut().columns[T::INDEX].index_mut()
    }

    /// Changes an entity's links in place. To observers, that replaces the component.
    #[inline(always)]
    fn edit_links<T: LinkIn<W>>(
        &mut self,
        source: Entity,
        edit: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        if const { !W::INFO.components[T::INDEX].is_watched() } {
            return edit(self);
        }
        let at = self.core().entities.find(source)?;
        self.raw().guarded(|world| world.replace_in_place(T::INDEX, at));
        let data = edit(self);
        self.raw().finish_edit();
        data
    }
}
