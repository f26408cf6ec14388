//! XML as a stream of tags, for documents that must be whole but need not be strictly valid.

use std::borrow::Cow;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::escape::unescape;
use quick_xml::events::attributes::AttrError;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::error::quoted;
use crate::input::Input;
use crate::limits::{self, DEPTH, OverLimit};
use crate::text::Text;
use crate::{Error, Result};

/// What is wrong with an element.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ElementError {
    #[error("a tag is malformed: {0}")]
    Malformed(AttrError),
    #[error("this is not {kind}: its root is {}", quoted(&format!("<{}>", .root)))]
    WrongRoot { kind: &'static str, root: String },
    #[error(transparent)]
    Limit(#[from] OverLimit),
}

/// What a reader of one kind of document does with its elements. `depth` is 1 for the root.
pub(crate) trait Visitor {
    /// What the document is, as in "this is not a JUnit report".
    const KIND: &str;
    /// The names that its root may have.
    const ROOTS: &[&str];

    fn open(&mut self, tag: &Tag, depth: usize) -> Result<(), ElementError>;

    /// `text` is what the element held, if the visitor wanted it.
    fn close(&mut self, depth: usize, text: &str) -> Result<(), ElementError>;

    /// Whether the element that was opened last has text that matters. Other text is never held.
    fn wants_text(&self) -> bool {
        false
    }
}

pub(crate) struct Tag<'a> {
    start: &'a BytesStart<'a>,
    pub(crate) line: u64,
}

impl Tag<'_> {
    pub(crate) fn name(&self) -> &str {
        self.start.local_name().into_inner()
    }

    pub(crate) fn has_attribute(&self, name: &str) -> bool {
        let mut attributes = self.start.attributes();
        attributes.with_checks(false).map_while(|it| it.ok()).any(|it| it.key.into_inner() == name)
    }

    /// The values of the attributes `names`, trimmed. One that is absent is empty.
    pub(crate) fn attributes<const N: usize>(
        &self,
        names: [&str; N],
    ) -> Result<[Cow<'_, str>; N], ElementError> {
        let mut values = [const { Cow::Borrowed("") }; N];
        for attribute in self.start.attributes().with_checks(false) {
            let attribute = attribute.map_err(ElementError::Malformed)?;
            let Some(at) = names.iter().position(|name| *name == attribute.key.into_inner()) else {
                continue;
            };
            // Reporters write references that XML forbids, such as `&#0;`. They stay as written.
            values[at] = match attribute
                .normalized_value(XmlVersion::Implicit1_0)
                .unwrap_or(attribute.value)
            {
                Cow::Borrowed(value) => value.trim().into(),
                Cow::Owned(value) => value.trim().to_owned().into(),
            };
        }
        Ok(values)
    }
}

/// Takes `visitor` through the document, or through several that stand one after another.
pub(crate) fn visit<V: Visitor>(input: Input, visitor: &mut V) -> Result<()> {
    let file = input.name.clone();
    let encoding = declared_encoding(&input);
    let mut reader = Reader::from_reader(input.into_text(Some(encoding)));
    let mut buffer = Vec::new();
    let mut held = String::new();
    let mut depth = 0;
    let mut has_root = false;
    loop {
        let text = reader.get_mut();
        if depth == 0 || !visitor.wants_text() {
            text.start_piece();
        }
        if depth == 0 {
            skip_space::<V>(text)?;
        } else if visitor.wants_text() {
            hold_text(text, &mut held)?;
        } else {
            skip_text(text)?;
        }
        let line = text.line();
        buffer.clear();
        let event =
            reader.read_event_into(&mut buffer).map_err(|cause| malformed(&file, line, cause))?;
        if let Event::Start(start) | Event::Empty(start) = &event {
            depth += 1;
            has_root = true;
            held.clear();
            open(visitor, &Tag { start, line }, depth)
                .map_err(|cause| Error::invalid(&file, Some(line), cause))?;
        }
        match event {
            Event::End(_) | Event::Empty(_) => {
                visitor
                    .close(depth, held.trim())
                    .map_err(|cause| Error::invalid(&file, Some(line), cause))?;
                held.clear();
                depth -= 1;
            }
            Event::CData(data) if visitor.wants_text() => held.push_str(&data),
            Event::Eof if depth > 0 => return Err(Error::invalid(file, Some(line), CUT_SHORT)),
            Event::Eof if has_root => return Ok(()),
            Event::Eof => {
                let cause = format!("this is not {}: it is empty", V::KIND);
                return Err(Error::invalid(file, Some(line), cause));
            }
            _ => {}
        }
    }
}

/// Hands `visitor` an element, if it may stand at `depth`.
fn open<V: Visitor>(visitor: &mut V, tag: &Tag, depth: usize) -> Result<(), ElementError> {
    if depth == 1 && !V::ROOTS.contains(&tag.name()) {
        return Err(ElementError::WrongRoot { kind: V::KIND, root: tag.name().into() });
    }
    limits::ensure(depth, DEPTH, "levels of nesting")?;
    visitor.open(tag, depth)
}

/// The name of the first element, if the file's head shows it.
pub(crate) fn root_name(input: &Input) -> Option<String> {
    let mut reader = Reader::from_reader(input.preview());
    let mut buffer = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer).ok()? {
            Event::Start(start) | Event::Empty(start) => {
                return Some(start.local_name().into_inner().to_owned());
            }
            Event::Eof => return None,
            _ => {}
        }
    }
}

const CUT_SHORT: &str = "the file is cut short: it ends before its last element does";

/// The encoding in the XML declaration, or else UTF-8. Bytes that do not fit it, as in a test's
/// captured output, become U+FFFD.
fn declared_encoding(input: &Input) -> &'static Encoding {
    let label = match Reader::from_reader(input.head()).read_event() {
        Ok(Event::Decl(declaration)) => {
            declaration.encoding().and_then(Result::ok).map(Cow::into_owned)
        }
        _ => None,
    };
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    label
        .and_then(|label| Encoding::for_label(label.as_bytes()))
        .map_or(UTF_8, Encoding::output_encoding)
}

fn skip_space<V: Visitor>(text: &mut Text) -> Result<()> {
    match text.skip_to(|bytes| bytes.iter().position(|byte| !byte.is_ascii_whitespace()))? {
        None | Some(b'<') => Ok(()),
        Some(_) => {
            let cause = format!("this is not {}: it has text outside any XML element", V::KIND);
            Err(text.invalid(text.line(), cause))
        }
    }
}

/// Passes over text and CDATA sections, however long, without holding them.
fn skip_text(text: &mut Text) -> Result<()> {
    loop {
        text.skip_to(|bytes| memchr::memchr(b'<', bytes))?;
        if !text.take_prefix(b"<![CDATA[") {
            return Ok(());
        }
        skip_cdata(text)?;
    }
}

/// Passes over the rest of a CDATA section, and its `]]>`.
fn skip_cdata(text: &mut Text) -> Result<()> {
    let line = text.line();
    let mut brackets = 0;
    loop {
        text.start_piece();
        // After a bracket the very next byte matters.
        let next = if brackets > 0 {
            text.skip_to(|bytes| bytes.first().map(|_| 0))?
        } else {
            text.skip_to(|bytes| memchr::memchr(b']', bytes))?
        };
        let byte = next.ok_or_else(|| text.invalid(line, CUT_SHORT))?;
        text.take_prefix(&[byte]);
        match byte {
            b'>' if brackets >= 2 => return Ok(()),
            b']' => brackets += 1,
            _ => brackets = 0,
        }
    }
}

fn hold_text(text: &mut Text, held: &mut String) -> Result<()> {
    let mut bytes = Vec::new();
    text.read_to(b'<', &mut bytes)?;
    let raw = String::from_utf8_lossy(&bytes);
    held.push_str(&unescape(&raw).unwrap_or(Cow::Borrowed(&raw)));
    Ok(())
}

fn malformed(file: &Path, line: u64, cause: quick_xml::Error) -> Error {
    match cause {
        quick_xml::Error::Io(cause) => Error::io(file, &cause),
        quick_xml::Error::Syntax(cause)
            if cause != quick_xml::errors::SyntaxError::InvalidBangMarkup =>
        {
            Error::invalid(file, Some(line), format!("{CUT_SHORT} ({cause})"))
        }
        cause => Error::invalid(file, Some(line), cause),
    }
}
