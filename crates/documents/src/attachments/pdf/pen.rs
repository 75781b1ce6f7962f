//! Follows a page's drawing operators as far as they place text.

use std::collections::HashMap;
use std::rc::Rc;

use lopdf::content::{Content, Operation};
use lopdf::{Dictionary, Document, Object, ObjectId, Stream};

use super::font::Font;
use super::lines::{Glyph, Lines, Point};
use super::{STREAM_BYTES, dictionary, numbers};
use crate::attachments::{Result, TEXT_MEGABYTES, UNPACKED_MEGABYTES, Unreadable};

const DEEPEST_DRAWING: usize = 12;
const MOST_SAVED: usize = 100_000;
/// What a drawing counts for, however short it is.
const LEAST_COST: usize = 1024;

type Matrix = [f32; 6];

const IDENTITY: Matrix = [1.0, 0.0, 0.0, 1.0, 0.0, 0.0];

fn times([a, b, c, d, e, f]: Matrix, [g, h, i, j, k, l]: Matrix) -> Matrix {
    [a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + l]
}

fn moved(matrix: Matrix, x: f32, y: f32) -> Matrix {
    times([1.0, 0.0, 0.0, 1.0, x, y], matrix)
}

#[derive(Clone)]
struct State<'a> {
    to_page: Matrix,
    line_start: Matrix,
    place: Matrix,
    font: Option<Rc<Font<'a>>>,
    size: f32,
    stretch: f32,
    letter_spacing: f32,
    word_spacing: f32,
    leading: f32,
}

impl State<'_> {
    fn start_line(&mut self, at: Matrix) {
        (self.line_start, self.place) = (at, at);
    }

    fn next_line(&mut self) {
        self.start_line(moved(self.line_start, 0.0, -self.leading));
    }

    fn advance(&mut self, by: f32) {
        self.place = moved(self.place, by * self.stretch, 0.0);
    }

    fn origin(&self) -> Point {
        let [.., x, y] = times(self.place, self.to_page);
        [x, y]
    }
}

pub struct Pen<'a> {
    document: &'a Document,
    /// By where their dictionaries are.
    fonts: HashMap<*const Dictionary, Rc<Font<'a>>>,
    /// The drawings that are being drawn. One may hold itself.
    open: Vec<&'a Stream>,
    lines: Lines,
    /// How many more bytes may be unpacked, and how many more letters drawn.
    bytes_left: usize,
    letters_left: usize,
}

impl<'a> Pen<'a> {
    pub fn new(document: &'a Document) -> Self {
        let (bytes_left, letters_left) = (UNPACKED_MEGABYTES << 20, TEXT_MEGABYTES << 20);
        Self { document, fonts: HashMap::new(), open: Vec::new(), lines: Lines::default(), bytes_left, letters_left }
    }

    pub fn page(&mut self, page: ObjectId) -> Result<String> {
        let document = self.document;
        let (own, inherited) = document.get_page_resources(page)?;
        let resources: Vec<_> =
            own.into_iter().chain(inherited.iter().flat_map(|&id| document.get_dictionary(id))).collect();
        let state = State {
            to_page: IDENTITY,
            line_start: IDENTITY,
            place: IDENTITY,
            font: None,
            size: 1.0,
            stretch: 1.0,
            letter_spacing: 0.0,
            word_spacing: 0.0,
            leading: 0.0,
        };
        let drawn = self.draw(&document.get_page_content_with_limit(page, STREAM_BYTES)?, &resources, state);
        let lines = std::mem::take(&mut self.lines);
        drawn.map(|()| lines.finish())
    }

    fn draw(&mut self, content: &[u8], resources: &[&'a Dictionary], mut state: State<'a>) -> Result<()> {
        self.bytes_left =
            self.bytes_left.checked_sub(content.len().max(LEAST_COST)).ok_or(Unreadable::UnpacksTooLarge)?;
        let mut saved = Vec::new();
        // One at a time, since a site plan has a million.
        for operation in Content::decode_iter(content) {
            let Operation { operator, operands } = operation?;
            match (operator.as_str(), numbers(&operands).as_slice()) {
                ("q", _) if saved.len() == MOST_SAVED => return Err(Unreadable::UnpacksTooLarge),
                ("q", _) => saved.push(state.clone()),
                ("Q", _) => state = saved.pop().unwrap_or(state),
                ("cm", &[a, b, c, d, e, f]) => state.to_page = times([a, b, c, d, e, f], state.to_page),
                ("BT", _) => state.start_line(IDENTITY),
                ("Tm", &[a, b, c, d, e, f]) => state.start_line([a, b, c, d, e, f]),
                ("Td", &[x, y]) => state.start_line(moved(state.line_start, x, y)),
                ("TD", &[x, y]) => {
                    state.leading = -y;
                    state.start_line(moved(state.line_start, x, y));
                }
                ("T*", _) => state.next_line(),
                ("TL", &[leading]) => state.leading = leading,
                ("Tc", &[spacing]) => state.letter_spacing = spacing,
                ("Tw", &[spacing]) => state.word_spacing = spacing,
                ("Tz", &[percent]) => state.stretch = percent / 100.0,
                ("Tf", &[size]) => (state.font, state.size) = (self.font(resources, &operands)?, size),
                ("Tj", _) => self.show(&operands, &mut state)?,
                ("TJ", _) => self
                    .show(operands.first().and_then(|it| it.as_array().ok()).map_or(&[], Vec::as_slice), &mut state)?,
                ("'" | "\"", spacings) => {
                    if let &[word, letter] = spacings {
                        (state.word_spacing, state.letter_spacing) = (word, letter);
                    }
                    state.next_line();
                    self.show(&operands[spacings.len()..], &mut state)?;
                }
                ("Do", _) => self.draw_nested(resources, &operands, state.clone())?,
                _ => {}
            }
        }
        Ok(())
    }

    /// The resource that an operator names first.
    fn named(&self, resources: &[&'a Dictionary], kind: &[u8], operands: &[Object]) -> Option<&'a Object> {
        let (document, name) = (self.document, operands.first()?.as_name().ok()?);
        resources.iter().find_map(|all| dictionary(document, all, kind)?.get_deref(name, document).ok())
    }

    fn font(&mut self, resources: &[&'a Dictionary], operands: &[Object]) -> Result<Option<Rc<Font<'a>>>> {
        let Some(Object::Dictionary(font)) = self.named(resources, b"Font", operands) else { return Ok(None) };
        let key = std::ptr::from_ref(font);
        if !self.fonts.contains_key(&key) {
            self.fonts.insert(key, Rc::new(Font::new(self.document, font)?));
        }
        Ok(self.fonts.get(&key).cloned())
    }

    fn draw_nested(&mut self, outer: &[&'a Dictionary], operands: &[Object], mut state: State<'a>) -> Result<()> {
        let Some(Object::Stream(drawing)) = self.named(outer, b"XObject", operands) else { return Ok(()) };
        let is_form = drawing.dict.get(b"Subtype").and_then(Object::as_name).ok() == Some(b"Form");
        if !is_form || self.open.len() == DEEPEST_DRAWING || self.open.iter().any(|&it| std::ptr::eq(it, drawing)) {
            return Ok(());
        }
        let matrix = drawing.dict.get(b"Matrix").and_then(Object::as_array).map(|it| numbers(it)).unwrap_or_default();
        state.to_page = times(matrix.try_into().unwrap_or(IDENTITY), state.to_page);
        let own = dictionary(self.document, &drawing.dict, b"Resources");
        let resources: Vec<_> = own.into_iter().chain(outer.iter().copied()).collect();
        let content = drawing.get_plain_content_with_limit(STREAM_BYTES)?;
        self.open.push(drawing);
        let drawn = self.draw(&content, &resources, state);
        self.open.pop();
        drawn
    }

    /// Each piece is a string of codes, or a step back in thousandths of the font's size.
    fn show(&mut self, pieces: &[Object], state: &mut State<'a>) -> Result<()> {
        let Some(font) = state.font.clone() else { return Ok(()) };
        for piece in pieces {
            state.advance(piece.as_float().unwrap_or(0.0) / -1000.0 * state.size);
            for code in piece.as_str().unwrap_or_default().chunks(font.code_bytes) {
                let (letters, start, [x, y, ..]) =
                    (font.letters(code), state.origin(), times(state.place, state.to_page));
                self.letters_left = self.letters_left.checked_sub(letters.len()).ok_or(Unreadable::TooMuchText)?;
                let spacing = state.letter_spacing + if code == b" " { state.word_spacing } else { 0.0 };
                state.advance(font.width(code) * state.size + spacing);
                let (end, stride) = (state.origin(), [x * state.size, y * state.size]);
                self.lines.add(Glyph { letters, start, end, stride, is_estimate: !font.has_widths() });
            }
        }
        Ok(())
    }
}
