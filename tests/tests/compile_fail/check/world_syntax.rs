use ecs::prelude::*;

#[derive(Component)]
struct Position(f32);
#[derive(Default)]
struct Score(u32);
struct Hit;

// expect: expected `struct Name { components: [..], .. }`
world! {}
// expect: expected `struct Name { components: [..], .. }`
world! { Position, Velocity }
// expect: there can be no generics here
world! { struct Generic<T> { components: [T] } }
// expect: unknown list `component`
world! { struct UnknownList { component: [Position] } }
// expect: `components` is given twice
world! { struct ListTwice { components: [Position], components: [] } }
// expect: expected `components: [..]`
world! { struct NoBrackets { components: Position } }
// expect: expected `,`
world! { struct NoComma { components: [Position Name] } }
// expect: expected a type
world! { struct NoType { components: [Position, 3] } }
// expect: only a resource has a starting value
world! { struct Valued { components: [Position = Position(0.0)] } }
// expect: only a resource can be passed to `new`
world! { struct Named { components: [position: Position] } }
// expect: remove either its name or its value
world! { struct Both { resources: [score: Score = Score(0)] } }
// expect: unknown attribute `keep` on this component
world! { struct Kept { components: [#[keep(3)] Position] } }
// expect: expected attribute arguments in parentheses
world! { struct KeptHowLong { events: [#[keep] Hit] } }
// expect: put `#[cfg]` on the macro call
world! { #[cfg(all())] struct Conditional {} }
// expect: one declaration
world! { struct First {} struct Second {} }

// Uses of the mistaken structs add no errors.
fn main() {
    UnknownList::new();
    NoComma::new().spawn(Position(0.0));
    Valued::new().spawn(Position(0.0));
}
