//! Parameters for a many-to-many relation.

use core::fmt;
use core::marker::PhantomData;

use super::params::LinkView;
use crate::access::{Access, Mode};
use crate::component::Links;
use crate::entity::Entity;
use crate::query::{Constant, Env, SystemParam, SystemParamIn};
use crate::schema::LinkIn;
use crate::storage::{Column, Entities};

/// Follows the links of the type `T` both ways. Disabled entities are found too.
///
/// ```
/// use ecs::prelude::*;
/// use ecs::relation::Linked;
///
/// struct Sees;
///
/// world! { struct Game { links: [Sees] } }
///
/// let mut game = Game::new();
/// let [owl, fox, mouse] = [(); 3].map(|()| game.spawn(()));
/// game.link(owl, mouse, Sees)?;
/// game.link(fox, mouse, Sees)?;
/// game.run(|sight: Linked<Sees>| {
///     assert!(sight.sources(mouse).eq([owl, fox]));
///     assert!(sight.contains(fox, mouse) && !sight.contains(mouse, fox));
/// });
/// # Ok::<(), ecs::Error>(())
/// ```
pub struct Linked<'w, T> {
    view: LinkView<'w>,
    data: PhantomData<&'w T>,
}

/// Like [`Linked`], and can change the data of links.
///
/// ```
/// use ecs::prelude::*;
/// use ecs::relation::LinkedMut;
///
/// struct Owes(u32);
///
/// world! { struct Game { links: [Owes] } }
///
/// let mut game = Game::new();
/// let [knight, smith] = [(); 2].map(|()| game.spawn(()));
/// game.link(knight, smith, Owes(30))?;
/// game.run(|mut debts: LinkedMut<Owes>| debts.get_mut(knight, smith).unwrap().0 += 3);
/// assert_eq!(game.linked::<Owes>().get(knight, smith).unwrap().0, 33);
/// # Ok::<(), ecs::Error>(())
/// ```
pub struct LinkedMut<'w, T> {
    view: LinkView<'w>,
    tick: u64,
    data: PhantomData<(&'w mut T, *const ())>,
}

impl<'w, T: 'static> Linked<'w, T> {
    #[inline]
    pub(crate) fn new(column: &'w Column, entities: &'w Entities) -> Self {
        Self { view: LinkView { column, entities }, data: PhantomData }
    }

    #[inline]
    fn of(&self, source: Entity) -> Option<&'w Links<T>> {
        self.view.column.get(self.view.entities.locate(source)?.slot)
    }

    /// The data of the link from `source` to `target`, if there is one.
    #[inline]
    pub fn get(&self, source: Entity, target: Entity) -> Option<&'w T> {
        self.of(source)?.get(target)
    }

    /// Whether `source` links to `target`.
    #[inline]
    pub fn contains(&self, source: Entity, target: Entity) -> bool {
        self.get(source, target).is_some()
    }

    /// What `source` links to, with each link's data, in the order they were made.
    #[inline]
    pub fn targets(
        &self,
        source: Entity,
    ) -> impl DoubleEndedIterator<Item = (Entity, &'w T)> + Clone + use<'w, T> {
        self.of(source).into_iter().flat_map(Links::iter)
    }

    /// The entities that link to `target`, in the order they did.
    #[inline]
    pub fn sources(
        &self,
        target: Entity,
    ) -> impl DoubleEndedIterator<Item = Entity> + Clone + use<'w, T> {
        // No index of a live entity is as high.
        let is_alive = self.view.entities.contains(target);
        self.view.column.sources(if is_alive { target } else { Entity::PLACEHOLDER })
    }
}

impl<T: 'static> LinkedMut<'_, T> {
    /// The same links, to be read.
    pub fn as_readonly(&self) -> Linked<'_, T> {
        Linked::new(self.view.column, self.view.entities)
    }

    fn of(&mut self, source: Entity) -> Option<&mut Links<T>> {
        let links =
            self.view.column.value_to_write(self.view.entities.locate(source)?.slot, self.tick)?;
        // SAFETY: the column's values are this parameter's alone, and it stays borrowed.
        Some(unsafe { &mut *links })
    }

    /// The data of the link from `source` to `target`, to be changed.
    pub fn get_mut(&mut self, source: Entity, target: Entity) -> Option<&mut T> {
        self.as_readonly().get(source, target)?;
        Some(&mut self.of(source)?.find_mut(target)?.data)
    }

    /// What `source` links to, with each link's data to be changed.
    pub fn targets_mut(
        &mut self,
        source: Entity,
    ) -> impl DoubleEndedIterator<Item = (Entity, &mut T)> {
        self.of(source)
            .into_iter()
            .flat_map(Links::entries_mut)
            .map(|link| (link.target, &mut link.data))
    }
}

/// A column of links, the entities that they name, and the system's tick.
#[derive(Clone, Copy)]
pub struct LinksAt(*const Column, *const Entities, u64);

macro_rules! parameters {
    ($($name:ident $mode:ident { $($tick:ident)? })+) => {$(
        // SAFETY: the item is the column that was fetched.
        unsafe impl<T: 'static> SystemParam for $name<'_, T> {
            type Item<'w> = $name<'w, T>;
            type State = ();
            type Fetch = Constant<LinksAt>;

            #[inline(always)]
            unsafe fn item<'w>(source: &LinksAt, _: usize) -> Self::Item<'w> {
                // SAFETY: no system changes which links there are, or the entities.
                let view = unsafe { LinkView { column: &*source.0, entities: &*source.1 } };
                $name { view, $($tick: source.2,)? data: PhantomData }
            }
        }

        // SAFETY: it reaches the values of this column alone, for any entity.
        unsafe impl<W, C: ?Sized, T: LinkIn<W>> SystemParamIn<W, C> for $name<'_, T> {
            const ACCESS: Access = Access::query(&Access::maybe(&Access::component(T::INDEX, Mode::$mode)));

            #[inline(always)]
            unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
                // SAFETY: the world is a live `W`.
                Constant(unsafe { LinksAt(env.column(T::INDEX), env.entities(), env.tick) })
            }
        }

        impl<T> fmt::Debug for $name<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )+};
}

parameters!(Linked Read {} LinkedMut Write { tick });
