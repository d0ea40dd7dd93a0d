//! XML. An element is its text if it has nothing else, or a map of attributes and children.

use std::borrow::ToOwned;
use std::error::Error;
use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::attributes::Attribute;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::name::{Namespace, NamespaceResolver, ResolveResult};
use quick_xml::{NsReader, XmlVersion};

use super::Source;
use crate::value::{Excerpt, Kind, Syntax, TEXT_KEY, Value, ValueError, XML_SPACE};

/// The attributes of this namespace speak to validators, and not to the game.
const SCHEMA_INSTANCE: Namespace<'_> = Namespace("http://www.w3.org/2001/XMLSchema-instance");

/// An element whose end has not been reached.
#[derive(Default)]
struct Open {
    name: String,
    offset: usize,
    entries: Vec<(String, Value)>,
    text: String,
    /// The part of `text` that is not mere layout, and where in the file it starts.
    content: Option<(std::ops::Range<usize>, usize)>,
    /// Whether `xml:space` says that no white space is layout.
    keeps_space: bool,
    is_verbatim: bool,
}

/// Returns the document as a map of its top-level elements.
pub(super) fn parse(source: &Source) -> Result<Value, ValueError> {
    let mut reader = NsReader::from_str(&source.text);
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
                let child = current.child(source, offset, &tag, reader.resolver())?;
                parents.push(std::mem::replace(&mut current, child));
            }
            Event::End(_) => {
                let parent =
                    parents.pop().ok_or_else(|| source.error(offset, "nothing is open"))?;
                let child = std::mem::replace(&mut current, parent).close(source);
                current.entries.push(child);
            }
            Event::Text(text) => current.push_text(offset, &text),
            Event::CData(text) => {
                current.is_verbatim = true;
                current.push_exact(offset, &text);
            }
            Event::GeneralRef(name) => {
                let text = resolve(&name).map_err(|message| source.error(offset, message))?;
                current.is_verbatim |= text == ",";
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
    fn child(
        &self,
        source: &Source,
        offset: usize,
        tag: &BytesStart<'_>,
        namespaces: &NamespaceResolver,
    ) -> Result<Self, ValueError> {
        let name = tag.local_name().into_inner().to_owned();
        let mut child = Self { name, offset, keeps_space: self.keeps_space, ..Self::default() };
        for attribute in tag.attributes() {
            let Attribute { key, value } =
                attribute.map_err(|error| source.error(offset, cause(&error)))?;
            let (written, (namespace, name)) =
                (key.into_inner(), namespaces.resolve_attribute(key));
            if written == "xml:space" {
                child.keeps_space = value == "preserve";
            }
            let is_for_tools =
                written.starts_with("xsi:") || namespace == ResolveResult::Bound(SCHEMA_INSTANCE);
            if is_for_tools || written.starts_with("xml:") || key.as_namespace_binding().is_some() {
                continue;
            }
            let offset = offset + written.as_ptr().addr().saturating_sub(tag.as_ptr().addr());
            // Spaces that are references stay, and so do those that are all there is: `glyph=" "`.
            let trimmed = Some(value.trim_matches(XML_SPACE)).filter(|text| !text.is_empty());
            let value = trimmed.unwrap_or(&value).into();
            let text = Attribute { key, value }.normalized_value(XmlVersion::Implicit1_0);
            let text = text.map_err(|error| source.error(offset, cause(&error)))?;
            let value = source.value(offset, Syntax::Attribute, Kind::Text(text.into()));
            child.entries.push((name.into_inner().to_owned(), value));
        }
        Ok(child)
    }

    /// Adds text whose outer white space may be layout.
    fn push_text(&mut self, offset: usize, text: &str) {
        let start = text.len() - text.trim_start_matches(XML_SPACE).len();
        let end = text.trim_end_matches(XML_SPACE).len();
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
        let has_children = self.entries.iter().any(|(_, value)| value.syntax() == Syntax::Element);
        if self.keeps_space && !has_children && !self.text.is_empty() {
            self.content = Some((0..self.text.len(), self.offset));
        }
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
        let mut value = source.value(self.offset, Syntax::Element, kind);
        value.origin.iter_mut().for_each(|origin| origin.is_verbatim = self.is_verbatim);
        (self.name, value)
    }
}
