//! Finding out whether two programs have the same protocol.

use super::reader::{Reader, put, put_bytes};
use crate::Error;
use crate::error::Fault;

/// The version of the format of messages.
const VERSION: u32 = 1;

/// One type of a protocol.
pub struct Listing {
    /// Such as "the component `Health`".
    pub name: String,
    /// A hash of its fields, version and attributes.
    pub shape: u32,
}

pub fn hello(listings: &[Listing], out: &mut Vec<u8>) {
    put(out, VERSION);
    for listing in listings {
        put_bytes(out, listing.name.as_bytes());
        out.extend(listing.shape.to_le_bytes());
    }
}

/// Checks a client's [`hello`] against the server's types.
pub fn compare(ours: &[Listing], mut hello: Reader<'_>) -> Result<(), Error> {
    let differ = |text: String| Err(Error::Mismatch(Fault::new(text).to_string()));
    let version: u32 = hello.number()?;
    if version != VERSION {
        return differ(format!(
            "the client's messages are of version {version}, and the server's of {VERSION}"
        ));
    }
    let mut theirs = Vec::new();
    while !hello.is_empty() {
        let (name, shape) = (hello.text()?, u32::from_le_bytes(hello.array()?));
        if !ours.iter().any(|ours| ours.name == name) {
            return differ(format!("only the client has {name}"));
        }
        if theirs.len() > ours.len() {
            break;
        }
        theirs.push((name, shape));
    }
    if let Some(Listing { name, .. }) =
        ours.iter().find(|ours| theirs.iter().all(|theirs| theirs.0 != ours.name))
    {
        return differ(format!("only the server has {name}"));
    }
    for position in 0..ours.len().max(theirs.len()) {
        match (ours.get(position), theirs.get(position)) {
            (Some(ours), Some(&(name, shape))) if ours.name == name && ours.shape == shape => {}
            (Some(ours), Some(&(name, _))) if ours.name == name => {
                return differ(format!("{name} has other fields, attributes or another version"));
            }
            (ours, theirs) => {
                let name = ours.map(|ours| &*ours.name).or(theirs.map(|theirs| theirs.0));
                return differ(format!("{} is listed in another place", name.unwrap_or_default()));
            }
        }
    }
    Ok(())
}
