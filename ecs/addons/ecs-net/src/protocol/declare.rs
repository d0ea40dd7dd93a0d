//! The macro, and the traits that it implements.

use ecs::Includes;

use super::tables::Tables;
use crate::value::Payload;
use crate::{Inputs, Networking};

/// Declares what a server and its clients send each other.
///
/// ```
/// use ecs::prelude::*;
/// use ecs_net::{Client, Networking, Server, protocol};
/// use serde::{Deserialize, Serialize};
///
/// #[derive(Component, Data, Serialize, Deserialize)]
/// struct Position(f32, f32);
///
/// protocol! { struct Net { components: [#[quantise(0.01)] Position, Name] } }
/// world! { struct Game { components: [Position, Name], groups: [Networking] } }
///
/// let server = Server::<Game, Net>::new(&Game::new());
/// let client = Client::<Game, Net>::new(&Game::new());
/// ```
///
/// Each list can be left out, and they come in this order. Every type derives `Data`.
///
/// | List | What it holds |
/// |---|---|
/// | `components: [..]` | Components of both worlds. For links, write `Links<T>`. |
/// | `resources: [..]` | Resources of both worlds. |
/// | `server_events: [..]` | Events of both worlds, or [`ToClient<E>`](crate::ToClient) for one that is addressed. |
/// | `client_events: [..]` | Events of the client's world. The server's lists [`FromClient<E>`](crate::FromClient). |
/// | `protocols: [..]` | Those of libraries, which have no input. |
/// | `input: Type` | What a client sends in each tick. Both worlds list the resource [`Inputs<Type>`](crate::Inputs). |
///
/// | On a component | What it does |
/// |---|---|
/// | `#[owner]` | Sends it only to the entity's [`Owner`](crate::Owner). |
/// | `#[quantise(step)]` | Rounds its floats to multiples of `step`, unless the entity has an owner. |
/// | `#[interpolate(function)]` | Makes it glide on a client, by a `fn(&T, &T, f32) -> T`. |
#[macro_export]
macro_rules! protocol {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident {
            $(components: [$($(#[$option:ident $(($argument:expr))?])* $component:ty),* $(,)?] $(,)?)?
            $(resources: [$($resource:ty),* $(,)?] $(,)?)?
            $(server_events: [$($down:ty),* $(,)?] $(,)?)?
            $(client_events: [$($up:ty),* $(,)?] $(,)?)?
            $(protocols: [$($library:ty),* $(,)?] $(,)?)?
            $(input: $input:ty $(,)?)?
        }
    ) => {
        $(#[$meta])*
        $visibility struct $name;

        const _: () = {
            use $crate::__private as __Private;

            #[allow(dead_code)]
            trait ListedOnce<T> {}
            $($(impl ListedOnce<$component> for $name {})*)?
            $($(impl ListedOnce<$resource> for [$name; 0] {})*)?
            $($(impl ListedOnce<$down> for [$name; 1] {})*)?
            $($(impl ListedOnce<$up> for [$name; 2] {})*)?

            impl $crate::Protocol for $name {
                #[allow(unused_parens)]
                type Input = ($($input)?);
            }

            impl<__W: __Private::Includes<$crate::Networking>, const __IS_SERVER: bool> __Private::Fits<__W, __IS_SERVER> for $name
            where
                $($($component: __Private::Data + __Private::In<__W>,)*)?
                $($($resource: __Private::Data + __Private::ResourceIn<__W>,)*)?
                $($($down: __Private::ServerEvent<__W, __IS_SERVER>,)*)?
                $($($up: __Private::ClientEvent<__W, __IS_SERVER>,)*)?
                $($crate::Inputs<$input>: __Private::ResourceIn<__W>,)?
                $($($library: __Private::Fits<__W, __IS_SERVER, Input = ()>,)*)?
            {
                $(const INPUTS: ::core::option::Option<fn(&mut __W) -> &mut $crate::Inputs<$input>> =
                    ::core::option::Option::Some(|world| __Private::World::resource_mut::<$crate::Inputs<$input>>(world));)?

                fn declare(_tables: &mut __Private::Tables<__W>) {
                    $($(_tables.component(const { __Private::Options::<$component>::NONE $(.$option($($argument)?))* });)*)?
                    $($(_tables.resource::<$resource>();)*)?
                    $($(<$down as __Private::ServerEvent<__W, __IS_SERVER>>::declare(_tables);)*)?
                    $($(<$up as __Private::ClientEvent<__W, __IS_SERVER>>::declare(_tables);)*)?
                    $($(<$library as __Private::Fits<__W, __IS_SERVER>>::declare(_tables);)*)?
                }
            }
        };
    };
}

/// What [`protocol!`] declares.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a protocol",
    note = "declare one with `protocol! {{ .. }}`"
)]
pub trait Protocol: 'static {
    /// What a client sends in each tick, or `()`.
    type Input: Payload;
}

/// A protocol of which the world `W` has all that one side needs.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a protocol",
    note = "declare one with `protocol! {{ .. }}`"
)]
pub trait Fits<W, const IS_SERVER: bool>: Protocol {
    /// The way to the resource, if there is an input.
    const INPUTS: Option<InputsIn<W, Self::Input>> = None;

    /// Adds its types.
    fn declare(tables: &mut Tables<W>);
}

type InputsIn<W, I> = fn(&mut W) -> &mut Inputs<I>;

/// A protocol for which `W` can be the server's world. It is for bounds.
pub trait ServerOf<W>: Fits<W, true> {}

impl<W: Includes<Networking>, P: Fits<W, true>> ServerOf<W> for P {}

/// A protocol for which `W` can be a client's world. It is for bounds.
pub trait ClientOf<W>: Fits<W, false> {}

impl<W: Includes<Networking>, P: Fits<W, false>> ClientOf<W> for P {}
