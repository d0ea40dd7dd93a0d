//! The one trait behind system parameters, query terms and filters.

use core::ptr::NonNull;

use super::select::Select;
use crate::access::Access;
use crate::rollback::value::{Contents, Restored, Rollback, Skipped, Undeclared};
use crate::storage::Batching;
use crate::storage::{Clock, Column, Core, Entities, Queue, Returned};
use crate::util::tuples::for_tuples;

/// Something that a system can take. [`#[derive(SystemParam)]`](macro@crate::SystemParam) bundles
/// several into a struct, and so does a tuple. Either holds more than 16 by nesting.
///
/// A system that takes a query term or a filter directly, such as `&mut Position`, is called once
/// for each entity that matches. Any other is called once.
///
/// ```
/// use ecs::prelude::*;
///
/// // A system can be generic, and its types need not be `Send`.
/// fn census<T: Component>(all: Query<&T>, mut total: ResMut<Total>) {
///     total.0 += all.count();
/// }
///
/// #[derive(Component)]
/// struct Texture(std::rc::Rc<[u8]>);
/// #[derive(Default)]
/// struct Total(usize);
///
/// world! { struct Game { components: [Texture, Name], resources: [Total] } }
/// schedule! { struct Frame for Game { census::<Texture>, census::<Name> } }
///
/// let mut game = Game::new();
/// game.spawn((Texture([0].into()), Name::new("wall")));
/// Frame::new().run(&mut game);
/// assert_eq!(game.resource::<Total>().0, 2);
/// ```
///
/// # Safety
///
/// Only this crate and its derives may implement this trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a system parameter nor a query term",
    label = "cannot be fetched from a world",
    note = "components are taken as `&T` or `&mut T`, and resources as `Res<T>` or `ResMut<T>`"
)]
pub unsafe trait SystemParam {
    /// This type, borrowing from the world for `'w`.
    type Item<'w>;

    /// What the system keeps for it from run to run.
    #[doc(hidden)]
    type State: State;

    #[doc(hidden)]
    type Fetch: Fetch;

    /// # Safety
    ///
    /// `slot` is in the mask that came with `block`, or in one that adjoins it. For `'w`, the declared access holds and no
    /// other item aliases this one.
    #[doc(hidden)]
    // By reference, because a debug build would copy the block at each call.
    unsafe fn item<'w>(block: &BlockOf<Self>, slot: usize) -> Self::Item<'w>;

    /// Whether the system can run, which it cannot without the entity of a `Single`.
    #[doc(hidden)]
    #[inline(always)]
    fn is_ready(_block: &BlockOf<Self>) -> bool {
        true
    }
}

/// What `P` needs to make the items of one block.
pub type BlockOf<P> = <<P as SystemParam>::Fetch as Fetch>::Block;

/// A parameter that the world `W`, run with a context `C`, can supply.
///
/// # Safety
///
/// Only this crate and its derives may implement this trait: `ACCESS` must cover all that the
/// items reach.
#[diagnostic::on_unimplemented(
    message = "the world `{W}` cannot supply `{Self}`",
    label = "cannot be fetched from `{W}`",
    note = "components are taken as `&T` or `&mut T`, and resources as `Res<T>` or `ResMut<T>`",
    note = "each is listed in `world!`; in generic code, ask for it with `where T: In<W>` or the like",
    note = "`Commands<W>` and `Exclusive<W>` name the world that the system runs on"
)]
pub unsafe trait SystemParamIn<W, C: ?Sized = ()>: SystemParam {
    #[doc(hidden)]
    const ACCESS: Access;

    /// # Safety
    ///
    /// `env` is of a `W` and a `C`, and `ACCESS` is granted while the result is used. `state` is
    /// valid for as long.
    #[doc(hidden)]
    unsafe fn fetch(env: &Env, state: *mut Self::State) -> Self::Fetch;

    /// Splits or merges the buffers that the batches of a parallel system write to.
    ///
    /// # Safety
    ///
    /// As for `fetch`, and no item is live.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn batch(_env: &Env, _phase: Batching) {}
}

/// Fetches parameters that are the same for every entity.
///
/// # Safety
///
/// As for [`SystemParamIn::fetch`], and `P` has no per-entity terms.
#[inline(always)]
pub unsafe fn fetch_once<W, C: ?Sized, P: SystemParamIn<W, C>>(
    env: &Env,
    state: *mut P::State,
) -> BlockOf<P> {
    // SAFETY: the access is granted. Such fetches do not look at the block's number.
    unsafe { P::fetch(env, state).block(0, false) }
}

/// A parameter's pointers into a world.
///
/// Its auto traits speak for the values behind it: `Send` if items may be made on another thread,
/// `Sync` if read-only items may be.
///
/// # Safety
///
/// Items can be made for the slots that it selects, and where blocks adjoin from the first one's
/// pointers. Callers, in turn, use a fetch only while its access is granted.
pub unsafe trait Fetch: Copy {
    /// The pointers for one block.
    type Block: Copy;

    /// Whether a system that takes it is sure to be called [`Once`].
    type Calls: Calls;

    /// Which slots it has items for.
    type Select<'a>: Select;

    /// # Safety
    ///
    /// Its access is granted for `'a`.
    unsafe fn select<'a>(&self) -> Self::Select<'a>;

    /// # Safety
    ///
    /// Its access is granted. If `has_matches`, it selects some slot of the block, which saves checks.
    unsafe fn block(&self, block: usize, has_matches: bool) -> Self::Block;

    /// Records that items are made for `slots`.
    ///
    /// # Safety
    ///
    /// `slots` is a non-empty part of the block's mask, and no other thread visits the block.
    #[inline(always)]
    unsafe fn visit(_block: &Self::Block, _slots: u64) {}

    /// Makes change filters look back to `since` if it is given, and equally far for all entities.
    #[inline(always)]
    fn look_back(&mut self, _since: Option<u64>) {}
}

/// How often a system is called in one run.
pub trait Calls {
    /// That for a system which also takes a parameter with `Other`.
    type And<Other: Calls>: Calls;
}

/// Exactly once.
pub struct Once;

/// Any number of times.
pub struct Varying;

impl Calls for Once {
    type And<Other: Calls> = Other;
}

impl Calls for Varying {
    type And<Other: Calls> = Self;
}

/// The fetch of a parameter that is the same for every entity.
#[derive(Clone, Copy)]
pub struct Constant<T>(pub T);

// SAFETY: it has the same item everywhere.
unsafe impl<T: Copy> Fetch for Constant<T> {
    type Block = T;
    type Calls = Once;
    type Select<'a> = ();

    #[inline(always)]
    unsafe fn select<'a>(&self) -> Self::Select<'a> {}

    #[inline(always)]
    unsafe fn block(&self, _block: usize, _: bool) -> T {
        self.0
    }
}

/// What a parameter keeps between runs.
///
/// # Safety
///
/// `CONTENTS` describes this type.
pub unsafe trait State: Send + 'static {
    /// What of it is rolled back.
    const CONTENTS: Contents;

    /// The state before the first run.
    fn new() -> Self;
}

/// What rollback does with a [`Local`](crate::Local): [`Restored`], [`Skipped`] or [`Undeclared`].
///
/// # Safety
///
/// Only this crate may implement this trait.
#[diagnostic::on_unimplemented(
    message = "a `Local` of `{T}` cannot be `{Self}`",
    note = "the second parameter of `Local` is `Skipped`, or `Restored` if `{T}` implements `Rollback`"
)]
pub unsafe trait LocalPolicy<T>: 'static {
    #[doc(hidden)]
    const CONTENTS: Contents;
}

// SAFETY: it describes a `T`.
unsafe impl<T: Rollback + 'static> LocalPolicy<T> for Restored {
    const CONTENTS: Contents = Contents::value::<T>();
}

// SAFETY: it leads to no value.
unsafe impl<T> LocalPolicy<T> for Skipped {
    const CONTENTS: Contents = Contents::Parts(&[]);
}

// SAFETY: it leads to no value.
unsafe impl<T> LocalPolicy<T> for Undeclared {
    const CONTENTS: Contents = Contents::Undeclared;
}

/// Where one run of a system finds what it asks for.
#[derive(Clone, Copy)]
pub struct Env {
    pub(crate) core: NonNull<Core>,
    pub(crate) shared: NonNull<u8>,
    /// The system's command queue.
    pub(crate) queue: *mut Queue,
    /// Points at a `&mut C`.
    pub(crate) context: *mut u8,
    /// What the system's writes are marked with.
    pub(crate) tick: u64,
    /// Changes up to this tick are old news to it.
    pub(crate) since: u64,
    /// The entities for which it looks further back.
    pub(crate) returned: *const Returned,
    /// Which batch of a parallel system this is.
    pub(crate) batch: Option<usize>,
    /// Whether the parameters are fetched only to be told that the system has had its chance.
    pub(crate) is_skipped: bool,
    /// How many turns the loop around the system has finished.
    pub(crate) turn: u32,
}

/// These borrow single fields, never the whole core, since other systems hold the rest.
impl Env {
    /// For use outside any system.
    #[inline(always)]
    pub(crate) fn new(core: NonNull<Core>, shared: NonNull<u8>, tick: u64) -> Self {
        let (queue, context) = (core::ptr::null_mut(), core::ptr::null_mut());
        Self {
            core,
            shared,
            queue,
            context,
            tick,
            since: 0,
            returned: Returned::NONE,
            batch: None,
            is_skipped: false,
            turn: 0,
        }
    }

    /// # Safety
    ///
    /// The world is live and has this component.
    #[inline(always)]
    pub(crate) unsafe fn column(&self, component: usize) -> *mut Column {
        // SAFETY: the core is live, and its array of columns reaches this one.
        unsafe { (&raw mut (*self.core.as_ptr()).columns).cast::<Column>().add(component) }
    }

    /// # Safety
    ///
    /// The world is live, and nothing holds it exclusively.
    #[inline(always)]
    pub(crate) unsafe fn entities(&self) -> &Entities {
        // SAFETY: the core is live, and only exclusive access changes the entities.
        unsafe { &(*self.core.as_ptr()).entities }
    }

    /// The world's clock, at this system's tick.
    ///
    /// # Safety
    ///
    /// As for [`entities`](Self::entities).
    #[inline(always)]
    pub(crate) unsafe fn clock(&self) -> Clock {
        // SAFETY: the core is live, and only exclusive access changes the clock.
        Clock { tick: self.tick, ..unsafe { (*self.core.as_ptr()).clock } }
    }

    /// # Safety
    ///
    /// The world is live, and `offset` is that of one of its resources or channels.
    #[inline(always)]
    pub(crate) unsafe fn shared<T>(&self, offset: usize) -> NonNull<T> {
        // SAFETY: the offset lies within the world's live `Shared`.
        unsafe { self.shared.add(offset).cast() }
    }
}

macro_rules! calls {
    () => { Once };
    ($first:ident $($rest:ident)*) => { <$first::Calls as Calls>::And<calls!($($rest)*)> };
}

macro_rules! tuple {
    ($($name:ident $field:tt)*) => {
        #[allow(unused_variables, unused_unsafe, clippy::unused_unit, reason = "the empty tuple")]
        const _: () = {
            // SAFETY: each member is described at its offset.
            unsafe impl<$($name: State),*> State for ($($name,)*) {
                const CONTENTS: Contents =
                    Contents::Parts(&[$((core::mem::offset_of!(Self, $field), $name::CONTENTS)),*]);

                fn new() -> Self {
                    ($($name::new(),)*)
                }
            }

            // SAFETY: a match is a match of every member, so each member's promises carry over.
            unsafe impl<$($name: Fetch),*> Fetch for ($($name,)*) {
                type Block = ($($name::Block,)*);
                type Calls = calls!($($name)*);
                type Select<'a> = ($($name::Select<'a>,)*);

                #[inline(always)]
                unsafe fn select<'a>(&self) -> Self::Select<'a> {
                    // SAFETY: each member's access is granted.
                    unsafe { ($(self.$field.select(),)*) }
                }

                #[inline(always)]
                unsafe fn block(&self, block: usize, has_matches: bool) -> Self::Block {
                    // SAFETY: each member's access is granted, and a match is one of them all.
                    unsafe { ($(self.$field.block(block, has_matches),)*) }
                }

                #[inline(always)]
                unsafe fn visit(block: &Self::Block, slots: u64) {
                    // SAFETY: as above.
                    unsafe { $($name::visit(&block.$field, slots);)* }
                }

                #[inline(always)]
                fn look_back(&mut self, since: Option<u64>) {
                    $(self.$field.look_back(since);)*
                }
            }

            // SAFETY: each member gets its own part of the block.
            unsafe impl<$($name: SystemParam),*> SystemParam for ($($name,)*) {
                type Item<'w> = ($($name::Item<'w>,)*);
                type State = ($($name::State,)*);
                type Fetch = ($($name::Fetch,)*);

                #[inline(always)]
                unsafe fn item<'w>(block: &BlockOf<Self>, slot: usize) -> Self::Item<'w> {
                    // SAFETY: a slot that matches the tuple matches each member.
                    unsafe { ($($name::item(&block.$field, slot),)*) }
                }

                #[inline(always)]
                fn is_ready(block: &BlockOf<Self>) -> bool {
                    true $(&& $name::is_ready(&block.$field))*
                }
            }

            // SAFETY: the access is that of all members.
            unsafe impl<W, C: ?Sized, $($name: SystemParamIn<W, C>),*> SystemParamIn<W, C> for ($($name,)*) {
                const ACCESS: Access = Access::all(&[$($name::ACCESS),*]);

                #[cfg_attr(not(debug_assertions), inline(always))]
                unsafe fn fetch(env: &Env, state: *mut Self::State) -> Self::Fetch {
                    // SAFETY: the tuple's access and state are those of its members.
                    unsafe { ($($name::fetch(env, &raw mut (*state).$field),)*) }
                }

                unsafe fn batch(env: &Env, phase: Batching) {
                    // SAFETY: as above.
                    unsafe { $($name::batch(env, phase);)* }
                }
            }
        };
    };
}

for_tuples!(tuple);
