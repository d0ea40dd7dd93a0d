//! Numbers and runs of bytes.

use ecs::Entity;

use crate::error::{Fault, ensure};

/// Appends a number, seven bits to a byte.
#[inline]
pub fn put(out: &mut Vec<u8>, number: impl Into<u64>) {
    let mut number = number.into();
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

/// Appends bytes after their length.
pub fn put_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
    put(out, bytes.len() as u64);
    out.extend_from_slice(bytes);
}

/// The untrusted bytes that have yet to be read.
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    #[inline]
    pub fn take(&mut self, count: usize) -> Result<&'a [u8], Fault> {
        self.0.split_off(..count).ok_or_else(|| Fault::new("it ends too soon"))
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        Ok(self.take(N)?.try_into().expect("so many were taken"))
    }

    #[inline]
    pub fn byte(&mut self) -> Result<u8, Fault> {
        self.array().map(|[byte]| byte)
    }

    /// Reads what [`put`] wrote.
    #[inline]
    pub fn number<T: TryFrom<u64>>(&mut self) -> Result<T, Fault> {
        let mut number = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return T::try_from(number).map_err(|_| Fault::new("a number is out of range"));
            }
        }
        Err(Fault::new("a number is too long"))
    }

    /// Reads what [`put_bytes`] wrote.
    pub fn bytes(&mut self) -> Result<&'a [u8], Fault> {
        let count = self.number()?;
        self.take(count)
    }

    pub fn text(&mut self) -> Result<&'a str, Fault> {
        str::from_utf8(self.bytes()?).map_err(Fault::new)
    }

    pub fn entity(&mut self) -> Result<Entity, Fault> {
        Entity::from_bits(self.number()?).ok_or_else(|| Fault::new("a handle has no generation"))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn finish(self) -> Result<(), Fault> {
        ensure!(self.is_empty(), "{} bytes are left over", self.0.len());
        Ok(())
    }
}
