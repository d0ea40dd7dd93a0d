//! Scalars in postcard's wire format. Its own reader and writer need the type at compile time.

use std::borrow::Cow;
use std::vec::Vec;

use super::{Tag, Token};
use crate::Entity;

#[inline]
pub(crate) fn put_varint(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

fn put_wide(out: &mut Vec<u8>, mut number: u128) {
    while number > u64::MAX.into() {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    put_varint(out, number as u64);
}

pub(crate) fn put_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
    put_varint(out, bytes.len() as u64);
    out.extend_from_slice(bytes);
}

/// Appends what a token holds, if it is a scalar.
pub(crate) fn put_scalar(out: &mut Vec<u8>, token: &Token<'_>) {
    match *token {
        Token::Bool(flag) => out.push(flag.into()),
        Token::Unsigned(Tag::U8, number) => out.push(number as u8),
        Token::Signed(Tag::I8, number) => out.push(number as u8),
        Token::Unsigned(_, number) => put_wide(out, number),
        Token::Signed(_, number) => put_wide(out, ((number << 1) ^ (number >> 127)) as u128),
        Token::F32(number) => out.extend(number.to_le_bytes()),
        Token::F64(number) => out.extend(number.to_le_bytes()),
        Token::Char(letter) => put_bytes(out, letter.encode_utf8(&mut [0; 4]).as_bytes()),
        Token::Text(ref text) => put_bytes(out, text.as_bytes()),
        Token::Bytes(ref bytes) => put_bytes(out, bytes),
        Token::Handle(entity) => put_varint(out, entity.to_bits()),
        _ => {}
    }
}

/// The bytes that are left. Each method gives `None` if they do not hold what it reads.
#[derive(Clone, Copy, Default)]
pub(crate) struct Input<'a>(pub(crate) &'a [u8]);

impl<'a> Input<'a> {
    #[inline]
    pub(crate) fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (first, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*first)
    }

    #[inline]
    pub(crate) fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    #[inline]
    pub(crate) fn flag(&mut self) -> Option<bool> {
        self.byte().filter(|&byte| byte <= 1).map(|byte| byte == 1)
    }

    #[inline]
    pub(crate) fn varint<T: TryFrom<u128>>(&mut self) -> Option<T> {
        let mut number = 0;
        // Nearly every number ends within these nine bytes, which need no wide arithmetic.
        for shift in (0..63).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return T::try_from(number.into()).ok();
            }
        }
        T::try_from(self.high_bits()? | u128::from(number)).ok()
    }

    /// The rest of a varint, from bit 63.
    fn high_bits(&mut self) -> Option<u128> {
        let mut number = 0;
        for shift in (63..128).step_by(7) {
            let byte = self.byte()?;
            number |= u128::from(byte & 0x7f).checked_mul(1 << shift)?;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    #[inline]
    pub(crate) fn signed<T: TryFrom<i128>>(&mut self) -> Option<T> {
        let number: u128 = self.varint()?;
        T::try_from((number >> 1) as i128 ^ -((number & 1) as i128)).ok()
    }

    /// The length of a collection whose items take a byte or more each.
    pub(crate) fn count(&mut self) -> Option<usize> {
        self.varint().filter(|&count| count <= self.0.len())
    }

    pub(crate) fn bytes(&mut self) -> Option<&'a [u8]> {
        let count = self.count()?;
        self.0.split_off(..count)
    }

    pub(crate) fn text(&mut self) -> Option<&'a str> {
        str::from_utf8(self.bytes()?).ok()
    }

    pub(crate) fn scalar(&mut self, tag: Tag) -> Option<Token<'a>> {
        Some(match tag {
            Tag::Unit => Token::Unit,
            Tag::Bool => Token::Bool(self.flag()?),
            Tag::U8 => Token::Unsigned(tag, self.byte()?.into()),
            Tag::I8 => Token::Signed(tag, self.byte()?.cast_signed().into()),
            Tag::U16 | Tag::U32 | Tag::U64 | Tag::U128 => Token::Unsigned(tag, self.varint()?),
            Tag::I16 | Tag::I32 | Tag::I64 | Tag::I128 => Token::Signed(tag, self.signed()?),
            Tag::F32 => Token::F32(f32::from_le_bytes(self.array()?)),
            Tag::F64 => Token::F64(f64::from_le_bytes(self.array()?)),
            Tag::Char => Token::Char(self.text()?.parse().ok()?),
            Tag::Text => Token::text(self.text()?),
            Tag::Bytes => Token::Bytes(Cow::Borrowed(self.bytes()?)),
            Tag::Handle => Token::Handle(Entity::from_bits(self.varint()?)?),
            _ => return None,
        })
    }
}
