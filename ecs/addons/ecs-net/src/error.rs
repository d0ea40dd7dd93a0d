//! What can go wrong.

use std::fmt;

/// Why a connection has ended, or a value was not sent.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The two sides have different protocols. The text names the type.
    Mismatch(String),
    /// The peer sent what no honest one does, or went beyond a [limit](crate::limits).
    BadMessage(String),
    /// The server has dropped this client, and gives this reason.
    Dropped(String),
    /// The connection was closed or lost.
    Disconnected(String),
    /// A value of this side's own cannot be sent. The connection goes on without it.
    Unsendable {
        /// Its type.
        name: &'static str,
        /// Why not.
        cause: String,
    },
    /// The client's world, being of fixed capacity, has no room for an entity.
    WorldFull,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mismatch(what) => write!(f, "the protocols differ: {what}"),
            Self::BadMessage(what) => write!(f, "the peer sent a bad message: {what}"),
            Self::Dropped(why) => write!(f, "the server dropped this client: {why}"),
            Self::Disconnected(why) => write!(f, "the connection has ended: {why}"),
            Self::Unsendable { name, cause } => write!(f, "a `{name}` cannot be sent: {cause}"),
            Self::WorldFull => f.write_str("the world has no room for the server's entities"),
        }
    }
}

impl std::error::Error for Error {}

/// What is wrong with some bytes, or with a value that is to become bytes.
#[derive(Debug)]
pub struct Fault(Box<str>);

impl Fault {
    #[cold]
    pub(crate) fn new(text: impl fmt::Display) -> Self {
        // It may quote a peer, and end up in a log.
        let text = text.to_string();
        Self(text.chars().filter(|letter| !letter.is_control()).take(300).collect())
    }

    pub(crate) fn unsendable(self, name: &'static str) -> Error {
        Error::Unsendable { name, cause: self.0.into() }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::BadMessage(fault.0.into())
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Fault {}

impl serde::ser::Error for Fault {
    fn custom<T: fmt::Display>(text: T) -> Self {
        Self::new(text)
    }
}

impl serde::de::Error for Fault {
    fn custom<T: fmt::Display>(text: T) -> Self {
        Self::new(text)
    }
}

/// Returns a [`Fault`] with this text unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($text:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::Fault::new(format_args!($($text)+)).into());
        }
    };
}

pub(crate) use ensure;
