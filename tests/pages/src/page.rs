//! The parts of a Markdown page that are checked.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

#[derive(Default)]
pub struct Page {
    /// One for each heading, as GitHub names them.
    pub anchors: Vec<String>,
    pub blocks: Vec<Block>,
    pub links: Vec<Link>,
}

pub struct Block {
    pub line: usize,
    /// What follows the opening fence, such as `rust,no_run`.
    pub label: String,
    pub code: String,
}

pub struct Link {
    pub line: usize,
    pub target: String,
}

impl Page {
    pub fn parse(markdown: &str) -> Self {
        let mut page = Self::default();
        // The text since the start of the last heading or code block.
        let (mut text, mut label) = (String::new(), String::new());
        for (event, span) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
            let line = || markdown[..span.start].matches('\n').count() + 1;
            match event {
                Event::Text(part) | Event::Code(part) => text.push_str(&part),
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::End(TagEnd::Heading(_)) => page.add_anchor(&text),
                Event::Start(Tag::CodeBlock(kind)) => {
                    text.clear();
                    label = match kind {
                        CodeBlockKind::Fenced(label) => label.into_string(),
                        CodeBlockKind::Indented => String::new(),
                    };
                }
                Event::End(TagEnd::CodeBlock) => page.blocks.push(Block {
                    line: line(),
                    label: label.clone(),
                    code: text.clone(),
                }),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(Link { line: line(), target: dest_url.into_string() });
                }
                _ => {}
            }
        }
        page
    }

    fn add_anchor(&mut self, heading: &str) {
        let mut name = heading.to_lowercase().replace(' ', "-");
        name.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));
        let (mut anchor, mut repeats) = (name.clone(), 0);
        while self.anchors.contains(&anchor) {
            repeats += 1;
            anchor = format!("{name}-{repeats}");
        }
        self.anchors.push(anchor);
    }
}

impl Block {
    pub fn language(&self) -> &str {
        self.label.split(',').next().unwrap_or_default()
    }
}

#[test]
fn anchors_are_named_as_on_github() {
    let page = Page::parse("# Hooks, and `on_insert`\ntext\n## Limits\n## Limits");
    assert_eq!(page.anchors, ["hooks-and-on_insert", "limits", "limits-1"]);
}
