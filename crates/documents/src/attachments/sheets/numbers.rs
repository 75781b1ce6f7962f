//! A cell's number as text. Its format is followed only where the bare number would mean something else: a
//! percentage, or a code with leading zeros.

/// Excel takes 255 characters. A longer format would be read again for every cell.
const LONGEST_FORMAT_BYTES: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
enum Sign<'a> {
    /// One that has a meaning in a format, such as `0` or `%`.
    Bare(char),
    Literal(&'a str),
    /// A colour, a language, a currency or a condition.
    Bracketed(&'a str),
}

pub fn number(value: f64, format: &str) -> String {
    // Excel shows 15 digits, which hides what binary fractions leave over. A whole number may be a longer id.
    let rounded =
        |value: f64| if value.fract() == 0.0 { value } else { format!("{value:.14e}").parse().unwrap_or(value) };
    let signs = signs(if format.len() > LONGEST_FORMAT_BYTES { "" } else { format });
    // For numbers above zero, below it, and zero. The first stands in for any that is missing.
    let sections: Vec<_> = signs.split(|sign| *sign == Sign::Bare(';')).collect();
    let has_own_section = value < 0.0 && sections.len() > 1 && sections[1] != [Sign::Bare('@')]
        || value == 0.0 && sections.len() > 2 && sections[2] != sections[0];
    if sections[0].contains(&Sign::Bare('%')) {
        format!("{}%", rounded(value * 100.0))
    } else if value.fract() == 0.0 && !has_own_section && is_code(sections[0]) {
        format!("{}{}", if value < 0.0 { "-" } else { "" }, filled(sections[0], value.abs().to_string()))
    } else {
        rounded(value).to_string()
    }
}

fn signs(mut rest: &str) -> Vec<Sign<'_>> {
    fn first(text: &str) -> (&str, &str) {
        text.split_at(text.chars().next().map_or(0, char::len_utf8))
    }
    let mut signs = Vec::new();
    while let Some(sign) = rest.chars().next() {
        let (own, after) = first(rest);
        let (text, after) = match sign {
            '"' => after.split_once('"').unwrap_or((after, "")),
            '[' => after.split_once(']').unwrap_or((after, "")),
            '\\' => first(after),
            // Padding
            '_' | '*' => ("", first(after).1),
            _ => (own, after),
        };
        signs.push(match sign {
            '[' => Sign::Bracketed(text),
            '"' | '\\' | '_' | '*' | ' ' | '-' | '+' | '(' | ')' | ':' | '\u{80}'.. => Sign::Literal(text),
            _ => Sign::Bare(sign),
        });
        rest = after;
    }
    signs
}

/// It can give a leading zero, and has nothing of an amount: no decimals, thousands or currency.
fn is_code(section: &[Sign]) -> bool {
    // A letter that could not be read may be a currency too.
    let is_currency = |it| matches!(it, '$' | '¢'..='¥' | '฿' | '\u{20a0}'..='\u{20cf}' | char::REPLACEMENT_CHARACTER);
    let fits = |sign: &Sign| match sign {
        Sign::Bare(place) => matches!(place, '0' | '#'),
        Sign::Literal(text) => !text.contains(is_currency),
        Sign::Bracketed(text) => text.starts_with("$-") || text.starts_with(char::is_alphabetic),
    };
    let places = section.iter().filter(|sign| matches!(sign, Sign::Bare(_)));
    section.iter().all(fits) && places.rev().skip(1).any(|place| *place == Sign::Bare('0'))
}

/// From the right. The first place takes all the digits that are left.
fn filled(section: &[Sign], mut digits: String) -> String {
    let first = section.iter().position(|sign| matches!(sign, Sign::Bare(_)));
    let mut pieces = Vec::new();
    for (at, sign) in section.iter().enumerate().rev() {
        pieces.push(match sign {
            Sign::Bare('0') if digits.is_empty() => "0".to_owned(),
            Sign::Bare(_) => digits.split_off(if Some(at) == first { 0 } else { digits.len().saturating_sub(1) }),
            Sign::Literal(text) => (*text).to_owned(),
            Sign::Bracketed(_) => continue,
        });
    }
    pieces.into_iter().rev().collect::<String>().trim().to_owned()
}
