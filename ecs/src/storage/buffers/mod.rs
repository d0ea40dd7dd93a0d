//! Where events and commands wait: a channel for each event type, a queue for each system, and a
//! part of either for each batch of a parallel loop.

mod channel;
mod per_batch;
#[expect(unsafe_code)]
mod queue;

pub use channel::Channel;
pub(crate) use channel::Outbox;
pub(crate) use queue::Queue;
