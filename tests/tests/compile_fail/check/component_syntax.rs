use ecs::prelude::*;

// expect: unknown component attribute `spares`
#[derive(Component)] #[component(spares)] struct Unknown;
// expect: `track` is given twice
#[derive(Component)] #[component(track, track)] struct Twice;
// expect: `sparse` takes no value
#[derive(Component)] #[component(sparse = true)] struct Valued;
// expect: expected attribute arguments in parentheses
#[derive(Component)] #[component] struct Bare;
// expect: expected `requires(Component, ..)`
#[derive(Component)] #[component(requires = Bare)] struct Unlisted;
// expect: a component owns its data
#[derive(Component)] struct Borrowed<'a>(&'a str);
// expect: a field takes only `#[component(target)]`
#[derive(Component)] struct OnField(#[component(track)] u32);
// expect: on the type itself
#[derive(Component)] enum OnVariant { #[component(track)] One }
// expect: unknown `ecs` attribute
#[derive(Component)] #[ecs(krate = ecs)] struct Renamed;
// expect: `soa` needs a struct with named fields
#[derive(Component)] #[component(soa)] struct Unnamed(f32, f32);
// expect: `soa` needs aligned fields
#[derive(Component)] #[component(soa)] #[repr(C, packed)] struct Packed { x: f32 }
// expect: `sparse` needs the value in one piece
#[derive(Component)] #[component(soa, sparse)] struct Split { x: f32 }
// expect: a relation is a struct with one `Entity` field
#[derive(Component)] #[component(relation)] struct Between(Entity, Entity);
// expect: expected `Entity`, found `u32`
#[derive(Component)] #[component(relation)] struct Numbered(u32);
// expect: `cascade` applies to a relation
#[derive(Component)] #[component(cascade)] struct Cascading(Entity);
// expect: only a relation has a target
#[derive(Component)] struct Aimed(#[component(target)] Entity);
// expect: `Unordered: Ord`
#[derive(Component, Clone)] #[component(index)] struct Unordered(u32);
// expect: needs the feature `hash-index`
#[derive(Component, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)] #[component(index(hash))] struct Hashed(u32);
// expect: expected `index` or `index(hash)`
#[derive(Component)] #[component(index(tree))] struct Wooden(u32);

// A mistaken attribute does not stop the type from being a component.
world! { struct Game { components: [Unknown, Twice, Split, Between] } }

fn main() {}
