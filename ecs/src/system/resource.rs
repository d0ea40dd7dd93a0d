//! Parameters for single values: the world's resources, and a system's own state.

use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};
use core::ptr::NonNull;

use crate::access::{Access, Use};
use crate::param::{Constant, Env, State, SystemParam, SystemParamIn};
use crate::rewindable::{Contents, LocalPolicy, Undeclared};
use crate::schema::ResourceIn;

/// Read access to the resource `T`.
pub struct Res<'w, T>(&'w T);

/// Write access to the resource `T`.
pub struct ResMut<'w, T>(&'w mut T);

/// A `T` that one system keeps from run to run. It starts as `T::default()`.
///
/// A system that is listed twice has two. [`World::run`](crate::World::run) makes a new one each
/// time.
///
/// In a `#[rollback]` schedule it says what a restore does with it: `Local<T, Restored>` or
/// `Local<T, Skipped>`. See [`LocalPolicy`].
pub struct Local<'w, T, Policy = Undeclared>(&'w mut T, PhantomData<fn() -> Policy>);

/// Makes a wrapper of a reference behave like the reference.
macro_rules! reference_like {
    ($wrapper:ident) => {
        impl<T> core::ops::Deref for $wrapper<'_, T> {
            type Target = T;

            #[inline(always)]
            fn deref(&self) -> &T {
                self.0
            }
        }

        impl<T: core::fmt::Debug> core::fmt::Debug for $wrapper<'_, T> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                self.0.fmt(f)
            }
        }
    };
    (&mut $wrapper:ident) => {
        reference_like!($wrapper);

        impl<T> core::ops::DerefMut for $wrapper<'_, T> {
            #[inline(always)]
            fn deref_mut(&mut self) -> &mut T {
                self.0
            }
        }

        /// For a test that calls a system directly.
        impl<'w, T> From<&'w mut T> for $wrapper<'w, T> {
            fn from(value: &'w mut T) -> Self {
                Self(value)
            }
        }
    };
}

pub(super) use reference_like;

reference_like!(Res);
reference_like!(&mut ResMut);

impl<T, P> Deref for Local<'_, T, P> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.0
    }
}

impl<T, P> DerefMut for Local<'_, T, P> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        self.0
    }
}

impl<T: core::fmt::Debug, P> core::fmt::Debug for Local<'_, T, P> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.0.fmt(f)
    }
}

/// For a test that calls a system directly.
impl<'w, T, P> From<&'w mut T> for Local<'w, T, P> {
    fn from(value: &'w mut T) -> Self {
        Self(value, PhantomData)
    }
}

/// For a test that calls a system directly.
impl<'w, T> From<&'w T> for Res<'w, T> {
    fn from(value: &'w T) -> Self {
        Self(value)
    }
}

// SAFETY: the item is the resource that was fetched.
unsafe impl<T: 'static> SystemParam for Res<'_, T> {
    type Item<'w> = Res<'w, T>;
    type State = ();
    type Fetch = Constant<NonNull<T>>;

    #[inline(always)]
    unsafe fn item<'w>(resource: NonNull<T>, _: usize) -> Res<'w, T> {
        // SAFETY: read access is granted.
        Res(unsafe { resource.as_ref() })
    }
}

// SAFETY: it reads this resource alone.
unsafe impl<W, C: ?Sized, T: ResourceIn<W>> SystemParamIn<W, C> for Res<'_, T> {
    const ACCESS: Access = Access::of(Use::ReadShared(T::PLACE.index));

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        // SAFETY: the world is a `W`, which has the resource there.
        Constant(unsafe { env.shared(T::PLACE.offset) })
    }
}

// SAFETY: the item is the resource that was fetched.
unsafe impl<T: 'static> SystemParam for ResMut<'_, T> {
    type Item<'w> = ResMut<'w, T>;
    type State = ();
    type Fetch = Constant<NonNull<T>>;

    #[inline(always)]
    unsafe fn item<'w>(mut resource: NonNull<T>, _: usize) -> ResMut<'w, T> {
        // SAFETY: write access is granted.
        ResMut(unsafe { resource.as_mut() })
    }
}

// SAFETY: it writes this resource alone.
unsafe impl<W, C: ?Sized, T: ResourceIn<W>> SystemParamIn<W, C> for ResMut<'_, T> {
    const ACCESS: Access = Access::of(Use::WriteResource(T::PLACE.index));

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        // SAFETY: the world is a `W`, which has the resource there.
        Constant(unsafe { env.shared(T::PLACE.offset) })
    }
}

/// The value behind a [`Local`].
#[repr(transparent)]
pub struct LocalState<T, P>(T, PhantomData<fn() -> P>);

// SAFETY: it is a `T`, which the policy describes.
unsafe impl<T: Default + Send + 'static, P: LocalPolicy<T>> State for LocalState<T, P> {
    const CONTENTS: Contents = P::CONTENTS;

    fn new() -> Self {
        Self(T::default(), PhantomData)
    }
}

// SAFETY: the item is the system's own state.
unsafe impl<T: Default + Send + 'static, P: LocalPolicy<T>> SystemParam for Local<'_, T, P> {
    type Item<'w> = Local<'w, T, P>;
    type State = LocalState<T, P>;
    type Fetch = Constant<*mut LocalState<T, P>>;

    #[inline(always)]
    unsafe fn item<'w>(state: *mut LocalState<T, P>, _: usize) -> Local<'w, T, P> {
        // SAFETY: the state belongs to this parameter alone.
        Local(unsafe { &mut (*state).0 }, PhantomData)
    }
}

// SAFETY: it touches nothing of the world.
unsafe impl<W, C: ?Sized, T: Default + Send + 'static, P: LocalPolicy<T>> SystemParamIn<W, C>
    for Local<'_, T, P>
{
    const ACCESS: Access = Access::of(Use::Local);

    #[inline(always)]
    unsafe fn fetch(_: &Env, state: *mut LocalState<T, P>) -> Self::Fetch {
        Constant(state)
    }
}
