//! Letters with their places become words and lines. A PDF need not draw a space or a line break.

/// Gaps, as shares of the font's size.
const NEW_WORD: f32 = 0.15;
const NEW_COLUMN: f32 = 1.5;
const NEW_LINE: f32 = 0.6;
const NEW_PARAGRAPH: f32 = 1.7;
/// A search on the website would not find a word that was copied with one of these.
const LIGATURES: [(char, &str); 5] = [('ﬀ', "ff"), ('ﬁ', "fi"), ('ﬂ', "fl"), ('ﬃ', "ffi"), ('ﬄ', "ffl")];

pub type Point = [f32; 2];

/// What one code draws.
pub struct Glyph {
    pub letters: String,
    pub start: Point,
    pub end: Point,
    /// A step of one font size along the line.
    pub stride: Point,
    /// Its width is a guess, so any jump after it counts as a gap.
    pub is_estimate: bool,
}

impl Glyph {
    /// From its end to this point, along its line and across it, in font sizes.
    fn distance_to(&self, point: Point) -> Point {
        let ([x, y], jump) = (self.stride, [point[0] - self.end[0], point[1] - self.end[1]]);
        [jump[0] * x + jump[1] * y, (jump[1] * x - jump[0] * y).abs()].map(|part| part / (x * x + y * y))
    }

    fn gap_to(&self, next: &Self) -> &'static str {
        let [along, _] = self.distance_to(next.start);
        match if self.is_estimate || along < -NEW_COLUMN { along.abs() } else { along } {
            gap if gap > NEW_COLUMN => "\t",
            gap if gap > NEW_WORD && self.letters != " " && next.letters != " " => " ",
            _ => "",
        }
    }
}

#[derive(Default)]
pub struct Lines {
    text: String,
    line: Vec<Glyph>,
}

impl Lines {
    pub fn add(&mut self, glyph: Glyph) {
        let [_, across] = self.line.last().map(|last| last.distance_to(glyph.start)).unwrap_or_default();
        if across > NEW_LINE {
            self.end_line();
            self.text += if across > NEW_PARAGRAPH { "\n\n" } else { "\n" };
        }
        self.line.push(glyph);
    }

    pub fn finish(mut self) -> String {
        self.end_line();
        LIGATURES.iter().fold(self.text, |text, (ligature, letters)| text.replace(*ligature, letters))
    }

    fn end_line(&mut self) {
        let mut line = std::mem::take(&mut self.line);
        // Programs draw Hebrew and Arabic from either end, so only the places tell the order.
        if let Some([x, y]) = line.iter().find(|glyph| is_backwards(&glyph.letters)).map(|glyph| glyph.stride) {
            let place = |glyph: &Glyph| glyph.start[0] * x + glyph.start[1] * y;
            line.sort_by(|one, other| place(one).total_cmp(&place(other)));
        }
        let gaps = line.windows(2).map(|pair| pair[0].gap_to(&pair[1])).chain([""]);
        let mut pieces: Vec<&str> = line.iter().zip(gaps).flat_map(|(glyph, gap)| [&glyph.letters, gap]).collect();

        let count = |is_kind: fn(&str) -> bool| pieces.iter().filter(|piece| is_kind(piece)).count();
        let words = || pieces.iter().filter(|piece| piece.starts_with(char::is_alphabetic));
        let is_quoted = [words().next(), words().next_back()].into_iter().flatten().all(|end| is_forwards(end));
        if count(is_backwards) > count(is_forwards) && !is_quoted {
            pieces.reverse();
            turn_runs(&mut pieces, is_forwards, is_backwards);
        } else {
            turn_runs(&mut pieces, is_backwards, is_forwards);
        }
        self.text += pieces.concat().trim();
    }
}

fn is_backwards(piece: &str) -> bool {
    piece.starts_with(is_right_to_left)
}

fn is_forwards(piece: &str) -> bool {
    !is_backwards(piece) && piece.starts_with(char::is_alphanumeric)
}

fn is_right_to_left(letter: char) -> bool {
    matches!(letter, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}') && !letter.is_numeric()
}

/// Reverses each stretch from one glyph that `turns` to the last one before a glyph that `stays`.
fn turn_runs(line: &mut [&str], turns: impl Fn(&str) -> bool, stays: impl Fn(&str) -> bool) {
    for run in line.split_mut(|glyph| stays(glyph)) {
        let (first, last) = (run.iter().position(|it| turns(it)), run.iter().rposition(|it| turns(it)));
        if let (Some(first), Some(last)) = (first, last) {
            run[first..=last].reverse();
        }
    }
}
