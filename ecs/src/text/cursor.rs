//! Splits JSON or RON that has been [checked](Notation::check) into tokens.
//!
//! It looks for where things end, and judges nothing: to it a comma or colon is white space.

use std::string::{String, ToString};
use std::vec::Vec;

use super::{Notation, SyntaxError};
use crate::codec::{MAX_DEPTH, Token};

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'t> {
    text: &'t str,
    at: usize,
    notation: Notation,
}

/// The tokens of a value and, if they are wanted, the offset of each.
struct Output<'o, 't> {
    tokens: &'o mut Vec<Token<'t>>,
    offsets: Option<&'o mut Vec<usize>>,
    max_depth: usize,
}

impl<'t> Cursor<'t> {
    pub(crate) fn new(text: &'t str, notation: Notation) -> Self {
        Self { text, at: 0, notation }
    }

    /// The first thing in a text that has not been checked, comments aside.
    pub(crate) fn first_bracket(text: &'t str) -> Option<u8> {
        let notation = cfg_select! { feature = "json" => Notation::Json, _ => Notation::Ron };
        Self::new(text, notation).peek()
    }

    pub(crate) fn line(&self) -> usize {
        self.text.as_bytes()[..self.at].split(|&byte| byte == b'\n').count()
    }

    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    /// Passes what means nothing, and gives the next byte.
    pub(crate) fn peek(&mut self) -> Option<u8> {
        loop {
            let rest = self.rest();
            self.at += match rest.as_bytes() {
                [b' ' | b'\t'..=b'\r' | b',' | b':', ..] => 1,
                [b'/', b'*', ..] => block_comment(rest.as_bytes()),
                // RON's attributes.
                [b'#', b'!', ..] => rest.find(']').map_or(rest.len(), |end| end + 1),
                [b'/' | b'#', ..] => rest.find('\n').unwrap_or(rest.len()),
                [0x80..=0xff, ..]
                    if let Some(space) = rest.chars().next().filter(|&c| is_space(c)) =>
                {
                    space.len_utf8()
                }
                bytes => return bytes.first().copied(),
            };
        }
    }

    /// Enters a bracket, after the name that RON allows, and says which it is.
    pub(crate) fn open(&mut self) -> Option<u8> {
        if self.notation.is_ron() && self.peek()?.is_ascii_alphabetic() {
            self.word();
        }
        self.peek().filter(|byte| matches!(byte, b'(' | b'[' | b'{')).inspect(|_| self.at += 1)
    }

    /// Whether another item follows. If none does, this leaves the bracket.
    pub(crate) fn has_item(&mut self) -> bool {
        let next = self.peek();
        let is_closing = matches!(next, Some(b')' | b']' | b'}'));
        self.at += usize::from(is_closing);
        next.is_some() && !is_closing
    }

    /// Takes a name, a number or a quoted literal.
    fn word(&mut self) -> &'t str {
        let rest = self.rest();
        let bytes = rest.as_bytes();
        let prefix = match bytes {
            [b'b', b'r', ..] => 2,
            [b'b' | b'r', ..] => 1,
            _ => 0,
        };
        let hashes = bytes[prefix..].iter().take_while(|&&byte| byte == b'#').count();
        let start = prefix + hashes;
        let length = match bytes.get(start) {
            Some(b'"') if bytes[..prefix].ends_with(b"r") => {
                let end = String::from('"') + &rest[prefix..start];
                rest[start + 1..].find(&end).map_or(rest.len(), |at| start + 1 + at + end.len())
            }
            Some(&quote @ (b'"' | b'\'')) => {
                let mut at = start + 1;
                while let Some(&byte) = bytes.get(at).filter(|&&byte| byte != quote) {
                    at += if byte == b'\\' { 2 } else { 1 };
                }
                rest.len().min(at + 1)
            }
            _ => {
                let is_end = |c| {
                    matches!(c, ',' | ':' | '(' | ')' | '[' | ']' | '{' | '}' | '/') || is_space(c)
                };
                // Most words are digits or letters alone, which need no decoding.
                let is_plain = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'.';
                let start = start + bytes[start..].iter().take_while(is_plain).count();
                rest[start..].find(is_end).map_or(rest.len(), |end| start + end)
            }
        };
        self.at += length;
        &rest[..length]
    }

    /// Passes a value.
    pub(crate) fn skip(&mut self) {
        let mut depth = 0_usize;
        while let Some(byte) = self.peek() {
            match byte {
                b'(' | b'[' | b'{' => (depth, self.at) = (depth + 1, self.at + 1),
                b')' | b']' | b'}' if depth == 0 => return,
                b')' | b']' | b'}' => (depth, self.at) = (depth - 1, self.at + 1),
                _ if self.word().is_empty() => return,
                _ if depth == 0 && self.is_at_contents() => continue,
                _ => {}
            }
            if depth == 0 {
                return;
            }
        }
    }

    /// Whether the `(` of a RON name's contents is next, with no comma or colon before it.
    fn is_at_contents(&self) -> bool {
        self.next_mark() == Some(b'(')
    }

    /// The next byte that is not white space or a comment.
    fn next_mark(&self) -> Option<u8> {
        let mut rest = self.rest();
        loop {
            rest = rest.trim_start_matches(is_space);
            rest = match rest.as_bytes() {
                [b'/', b'*', ..] => &rest[block_comment(rest.as_bytes())..],
                [b'/', ..] => &rest[rest.find('\n')?..],
                bytes => return bytes.first().copied(),
            };
        }
    }

    /// Replaces `tokens` by those of the next value. A bare name is text, and RON's `(x)` is a
    /// newtype without a name.
    pub(crate) fn value(&mut self, tokens: &mut Vec<Token<'t>>) -> Result<(), SyntaxError> {
        tokens.clear();
        self.append(&mut Output { tokens, offsets: None, max_depth: 2 * MAX_DEPTH }, 0)
    }

    /// The same with the offset of each token, and a limit on nesting.
    pub(crate) fn located_value(
        &mut self,
        max_depth: usize,
    ) -> Result<Vec<(Token<'t>, usize)>, SyntaxError> {
        let (mut tokens, mut offsets) = (Vec::new(), Vec::new());
        self.append(
            &mut Output { tokens: &mut tokens, offsets: Some(&mut offsets), max_depth },
            0,
        )?;
        Ok(tokens.into_iter().zip(offsets).collect())
    }

    fn error(&self, message: impl ToString) -> SyntaxError {
        SyntaxError { line: self.line(), message: message.to_string() }
    }

    fn append(&mut self, out: &mut Output<'_, 't>, depth: usize) -> Result<(), SyntaxError> {
        let first = self.peek();
        if depth > out.max_depth {
            return Err(self.error(format_args!("nested more than {} deep", out.max_depth)));
        }
        let (offset, position) = (self.at, out.tokens.len());
        let Some(bracket @ (b'(' | b'[' | b'{')) = first else {
            self.append_word(out.tokens)?;
            out.locate(offset);
            return match out.tokens[position] {
                Token::Variant(..) => self.append(out, depth),
                Token::Some => {
                    self.open();
                    self.append(out, depth + 1).map(|()| _ = self.has_item())
                }
                _ => Ok(()),
            };
        };
        self.at += 1;
        let is_struct = bracket == b'(' && self.is_at_field();
        out.tokens.push(match bracket {
            b'[' => Token::List,
            b'{' => Token::Map,
            _ if is_struct => Token::Struct(""),
            _ => Token::Tuple,
        });
        out.locate(offset);
        let mut count = 0;
        while self.has_item() {
            if is_struct {
                let (offset, name) = (self.at, self.word());
                out.tokens.push(Token::Field(name.strip_prefix("r#").unwrap_or(name)));
                out.locate(offset);
            }
            self.append(out, depth + 1)?;
            count += 1;
        }
        match out.tokens[position] {
            Token::Tuple if count == 1 => out.tokens[position] = Token::Newtype(""),
            _ => out.tokens.push(Token::End),
        }
        out.locate(offset);
        Ok(())
    }

    fn is_at_field(mut self) -> bool {
        self.peek();
        !self.word().is_empty() && self.next_mark() == Some(b':')
    }

    fn append_word(&mut self, tokens: &mut Vec<Token<'t>>) -> Result<(), SyntaxError> {
        const NUMBERS: [&str; 6] = ["inf", "inff32", "inff64", "NaN", "NaNf32", "NaNf64"];
        let (word, is_ron) = (self.word(), self.notation.is_ron());
        let is_digits =
            || word.bytes().all(|b| matches!(b, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E'));
        let is_name = || {
            word.starts_with(|c: char| !c.is_ascii() || c.is_alphabetic() || c == '_')
                && !word.ends_with(['"', '\'', '#'])
                && !NUMBERS.contains(&word)
        };
        tokens.push(match word {
            "" => return Err(self.error("a value is missing")),
            "true" | "false" => Token::Bool(word == "true"),
            "null" if !is_ron => Token::Unit,
            "None" => Token::None,
            "Some" => Token::Some,
            _ if word.starts_with('"') && word.len() > 1 && !word.contains('\\') => {
                Token::text(&word[1..word.len() - 1])
            }
            _ if is_name() => match word.strip_prefix("r#").unwrap_or(word) {
                name if self.is_at_contents() => Token::Variant(name, 0),
                name => Token::text(name),
            },
            _ if is_digits() && !word.as_bytes().array_windows().any(|pair| pair == b"..") => {
                Token::Number(word)
            }
            _ => return self.notation.literal(word, tokens).map_err(|message| self.error(message)),
        });
        Ok(())
    }
}

impl Output<'_, '_> {
    /// Gives the tokens that have no offset this one.
    fn locate(&mut self, offset: usize) {
        if let Some(offsets) = &mut self.offsets {
            offsets.resize(self.tokens.len(), offset);
        }
    }
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200e}' | '\u{200f}')
}

/// The length of the comment that `text` starts with. In RON they nest.
fn block_comment(text: &[u8]) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < text.len() {
        (at, depth) = match text[at..] {
            [b'/', b'*', ..] => (at + 2, depth + 1),
            [b'*', b'/', ..] => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    at
}
