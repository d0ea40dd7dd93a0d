//! XML. An element is its text if it has nothing else, or a map of attributes and children.

use std::borrow::ToOwned;
use std::error::Error;
use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{Source, offset_in};
use crate::value::{Excerpt, Kind, Syntax, TEXT_KEY, Value, ValueError};

/// An element whose end has not been reached.
#[derive(Default)]
struct Open {
    name: String,
    offset: usize,
    entries: Vec<(String, Value)>,
    text: String,
    /// The part of `text` that is not mere layout, and where in the file it starts.
    content: Option<(std::ops::Range<usize>, usize)>,
}

/// Returns the document as a map of its top-level elements.
pub(super) fn parse(source: &Source) -> Result<Value, ValueError> {
    let mut reader = Reader::from_str(&source.text);
    reader.config_mut().expand_empty_elements = true;
    let mut current = Open::default();
    let mut parents = Vec::new();
    loop {
        let offset = reader.buffer_position() as usize;
        let event = reader.read_event();
        match event
            .map_err(|error| source.error(reader.error_position() as usize, cause(&error)))?
        {
            Event::Start(tag) | Event::Empty(tag) => {
                source.check_depth(offset, parents.len())?;
                parents.push(std::mem::replace(&mut current, Open::new(source, offset, &tag)?));
            }
            Event::End(_) => {
                let parent =
                    parents.pop().ok_or_else(|| source.error(offset, "nothing is open"))?;
                let child = std::mem::replace(&mut current, parent).close(source);
                current.entries.push(child);
            }
            Event::Text(text) => current.push_text(offset, &text),
            Event::CData(text) => current.push_exact(offset, &text),
            Event::GeneralRef(name) => {
                let text = resolve(&name).map_err(|message| source.error(offset, message))?;
                current.push_exact(offset, &text);
            }
            Event::Eof => break,
            Event::Comment(_) | Event::Decl(_) | Event::PI(_) | Event::DocType(_) => {}
        }
    }
    if !parents.is_empty() {
        let name = Excerpt(&current.name);
        return Err(source.error(current.offset, format_args!("`<{name}>` is never closed")));
    }
    match current.content {
        Some((_, offset)) => Err(source.error(offset, "text outside any element")),
        None => Ok(source.value(0, Syntax::Element, Kind::Map(current.entries))),
    }
}

/// quick-xml's outer errors name only a category, and its positions are within a tag.
fn cause(error: &dyn Error) -> String {
    let message = error.source().map_or_else(|| error.to_string(), cause);
    match message.split_once(": ") {
        Some((start, rest)) if start.starts_with("position ") => rest.to_owned(),
        _ => message,
    }
}

/// Resolves what XML itself defines. A document's own entities could read files or explode.
fn resolve(reference: &BytesRef<'_>) -> Result<String, String> {
    match reference.resolve_char_ref().map_err(|error| cause(&error))? {
        Some(character) => Ok(character.into()),
        None => resolve_xml_entity(reference).map(str::to_owned).ok_or_else(|| {
            format!("unknown entity `&{};`; write the character itself", Excerpt(reference))
        }),
    }
}

impl Open {
    fn new(source: &Source, offset: usize, tag: &BytesStart<'_>) -> Result<Self, ValueError> {
        let mut entries = Vec::new();
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(|error| source.error(offset, cause(&error)))?;
            let key: &str = attribute.key.into_inner();
            if key == "xmlns" || ["xmlns:", "xsi:", "xml:"].iter().any(|p| key.starts_with(p)) {
                continue;
            }
            let offset = offset + offset_in(tag, key);
            let text = attribute.normalized_value(XmlVersion::Implicit1_0);
            let text = text.map_err(|error| source.error(offset, cause(&error)))?;
            // A value of nothing but spaces means them, as in `glyph=" "`.
            let text = Some(text.trim()).filter(|text| !text.is_empty()).unwrap_or(&text);
            let value = source.value(offset, Syntax::Attribute, Kind::Text(text.to_owned()));
            entries.push((key.to_owned(), value));
        }
        Ok(Self {
            name: tag.local_name().into_inner().to_owned(),
            offset,
            entries,
            ..Self::default()
        })
    }

    /// Adds text whose outer white space may be layout.
    fn push_text(&mut self, offset: usize, text: &str) {
        let (start, end) = (text.len() - text.trim_start().len(), text.trim_end().len());
        if start < end {
            self.text.push_str(&text[..start]);
            self.push_exact(offset + start, &text[start..end]);
        }
        self.text.push_str(&text[end..]);
    }

    fn push_exact(&mut self, offset: usize, text: &str) {
        let start = self.text.len();
        self.text.push_str(text);
        self.content.get_or_insert((start..start, offset)).0.end = self.text.len();
    }

    fn close(mut self, source: &Source) -> (String, Value) {
        let text = self.content.map(|(range, offset)| (self.text[range].to_owned(), offset));
        let kind = match text {
            _ if self.entries.is_empty() => Kind::Text(text.unwrap_or_default().0),
            None => Kind::Map(self.entries),
            Some((text, offset)) => {
                let text = source.value(offset, Syntax::Attribute, Kind::Text(text));
                self.entries.push((TEXT_KEY.to_owned(), text));
                Kind::Map(self.entries)
            }
        };
        (self.name, source.value(self.offset, Syntax::Element, kind))
    }
}
