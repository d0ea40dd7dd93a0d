//! Entity templates, from the bytes of a file to the entities in a world.

mod as_typed;
mod catalogue;
mod encodings;
mod expansion;
mod inheritance;
mod mistakes;
mod reload;
mod serde_shapes;
mod spawning;
mod values;
mod world;
