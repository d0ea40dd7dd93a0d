//! Input that would make the macros' `unsafe` implementations untrue.

use ecs::prelude::*;

#[derive(Component)]
struct Position(f32);

world! { struct Game { components: [Position] } }

fn idle<T>() {}
fn always<T>() -> bool { true }

// A macro need not expand to the same type twice.
macro_rules! any { ($ty:ty) => { $ty }; }
macro_rules! list { ($ty:ty) => { world! { struct Passed { resources: [$ty] } } }; }

// expect: a macro here would be expanded several times
world! { struct Listed { components: [any!(Position)] } }
// expect: a macro here would be expanded several times
world! { struct Sized { resources: [[u8; line!() as usize] = [0; _]] } }
// expect: a macro here would be expanded several times
world! { struct Attributed { events: [[u8; { #[rewrite::to(const N: usize = 1;)] const N: usize = 0; N }]] } }
// expect: a macro here would be expanded several times
list!(Option<any!(u8)>);
// expect: a macro here would be expanded several times
schedule! { struct ForWorld for any!(Game) {} }
// expect: a macro here would be expanded several times
schedule! { struct WithContext for Game with any!(u8) {} }
// expect: a macro here would be expanded several times
schedule! { struct InStep for Game { { idle::<any!(u8)> } } }
// expect: a macro here would be expanded several times
systems! { struct InCondition for W { flush.run_if(always::<any!(u8)>) } }
// expect: a macro here would be expanded several times
#[derive(Bundle)] struct Packed(any!(Position));
// expect: a macro here would be expanded several times
#[derive(QueryData)] struct Term<'w>(&'w any!(Position));
// expect: a macro here would be expanded several times
#[derive(SystemParam)] struct Parameter<'w>(Query<'w, any!(Entity)>);
// expect: a macro here would be expanded several times
#[derive(Rollback)] struct Copied(any!(u8));
// expect: a macro here would be expanded several times
#[derive(Component)] #[component(soa)] struct Split { x: any!(u8) }
// expect: a macro here would be expanded several times
#[derive(Component)] #[component(soa)] struct Bounded<T: std::ops::Add<any!(u8)>> { sum: T::Output }

// Inside the output, `__W` is the world and `Self` may be another struct.
struct __W;
struct Boxed<T>(Option<Box<T>>);
struct Escaped<T>(Option<Box<T>>);

// expect: `__W` could be taken for a generated name
group! { struct Captured { resources: [Boxed<__W> = Boxed(None)] } }
group! { struct Safe { resources: [Escaped<self::__W> = Escaped(None)] } }
// expect: `__Context` could be taken for a generated name
systems! { struct ByContext for W { idle::<__Context> } }
// expect: this field's type cannot say `Self`: write `Own`
#[derive(SystemParam)] struct Own<'w, T: 'static>(Res<'w, (T, Box<Self>)>);

// Without its own struct, a set would give its unchecked steps to a schedule of the same name.
fn aliased(_: &mut Position, _: &mut Position) {}

// expect: put `#[cfg]` on the macro call
systems! { #[cfg_attr(true, cfg(false))] struct Hijack for W with u16 where Position: In<W> { aliased } }
// expect: put `#[cfg]` on the macro call
world! { #[cfg_attr(true, allow(unused), cfg_attr(true, cfg(false)))] struct Gone {} }
// expect: `rewrite::to` cannot be put on this struct
world! { #[rewrite::to()] struct Replaced {} }
// expect: `repr` cannot be put on this struct
world! { #[repr(packed)] struct Unaligned {} }

// The arrays of an `soa` component hold every field, aligned, as the type that it really has.
// expect: `soa` needs aligned fields
#[derive(Component)] #[component(soa)] #[cfg_attr(true, repr(packed(2)))] struct Tight { x: u64 }
// expect: reference to field of packed struct is unaligned
#[derive(Component)] #[component(soa)] #[rewrite::to(#[repr(packed)] struct Later { x: u64 })] struct Later { x: u64 }
// expect: pattern requires `..`
#[derive(Component)] #[component(soa)] #[rewrite::to(struct Grown { x: u8, text: String })] struct Grown { x: u8 }
// expect: mismatched types
#[derive(Component)] #[component(soa)] #[rewrite::to(struct Retyped { x: Box<u64> })] struct Retyped { x: u64 }

// A queued bundle holds nothing but components, so it is `Send` if its world is.
// expect: pattern requires `..`
// expect: missing field `text`
#[derive(Bundle)] #[rewrite::to(struct Laden { at: Position, text: std::rc::Rc<str> })] struct Laden { at: Position }

// Uses of the mistaken structs add no errors.
fn uses(_: Term, _: Parameter) {}

schedule! { struct Uses for Listed { uses } }

fn main() {
    Listed::new().spawn(Packed(Position(0.0)));
}
