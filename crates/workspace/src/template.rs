//! `${env:NAME}` and `${secret:NAME}` inside a value. Any other `$` is ordinary text.

use std::ops::Range;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reference {
    Env(String),
    Secret(String),
}

pub fn references(template: &str) -> Vec<Reference> {
    find(template).map(|(_, reference)| reference).collect()
}

/// Fills in each reference once. A value is never searched for further references.
pub fn expand(template: &str, mut value: impl FnMut(&Reference) -> String) -> String {
    let mut expanded = String::new();
    let mut copied = 0;
    for (range, reference) in find(template) {
        expanded += &template[copied..range.start];
        expanded += &value(&reference);
        copied = range.end;
    }
    expanded + &template[copied..]
}

fn find(template: &str) -> impl Iterator<Item = (Range<usize>, Reference)> {
    template.match_indices("${").filter_map(|(start, _)| {
        let rest = &template[start + 2..];
        let length = rest.find(['}', '$']).filter(|&end| rest[end..].starts_with('}'))?;
        let (kind, name) = rest[..length].split_once(':')?;
        let name = Some(name.trim().to_owned()).filter(|name| !name.is_empty())?;
        let reference = match kind.trim().to_ascii_lowercase().as_str() {
            "env" => Reference::Env(name),
            "secret" => Reference::Secret(name),
            _ => return None,
        };
        Some((start..start + length + 3, reference))
    })
}
