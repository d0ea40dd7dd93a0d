//! What a peer may send. One that goes beyond a limit is dropped.

/// The bytes of one component, resource or event of the server.
pub const VALUE_BYTES: usize = 64 << 10;

/// The bytes of one message of the server, and so of one entity, or of all resources.
pub const MESSAGE_BYTES: usize = 256 << 10;

/// The bytes of one event of a client.
pub const CLIENT_EVENT_BYTES: usize = 1024;

/// The bytes of one input.
pub const INPUT_BYTES: usize = 128;

/// How many inputs a client may be ahead of the server. An honest one then waits.
pub const INPUTS_AHEAD: usize = 64;

/// The messages of a client in one tick of the server, on average. Each event is one, and an honest
/// client keeps those waiting that would take more than half.
pub const MESSAGES_PER_TICK: u32 = 32;

/// How many of those a client can save up.
pub const MESSAGE_BURST: u32 = 1024;

/// About how much memory a server can make a client hold, apart from its world.
pub const CLIENT_MEMORY: usize = 512 << 20;

/// How deeply a value may nest.
pub const DEPTH: usize = 96;

/// For so many ticks the server waits for a packet to be acknowledged. A round trip must be shorter.
pub const HISTORY_TICKS: u32 = 128;
