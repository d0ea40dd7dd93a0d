//! Where events and commands wait: a channel for each event type, a queue for each system, and a
//! part of either for each batch of a parallel loop.

mod channel;
mod per_batch;
#[expect(unsafe_code)]
mod queue;

pub use channel::Channel;
pub(crate) use channel::Outbox;
pub use per_batch::Batching;
pub(crate) use per_batch::Buffer;
pub(crate) use queue::{CommandStack, Queue};
