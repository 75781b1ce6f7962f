//! Gathers the tool calls of a reply. In fragments, servers leave out `index` or `id`, repeat them, or number every call 0.

use std::collections::HashSet;

use serde::de::IgnoredAny;
use serde_json::Value;
use uuid::Uuid;

use crate::{
    Call, MAX_TOOLS,
    chat::CALL_EXTRA,
    error::{Failure, Fault},
    json::as_text,
    request::is_identifier,
};

const MAX_ID: usize = 40;

pub struct Fragment<'a> {
    index: Option<u64>,
    id: Option<&'a str>,
    name: Option<&'a str>,
    arguments: String,
    extra: &'a Value,
}

impl<'a> Fragment<'a> {
    pub fn read(fragment: &'a Value) -> Self {
        let text = |value: &'a Value| value.as_str().filter(|text| !text.is_empty());
        Self {
            index: fragment["index"].as_u64(),
            id: text(&fragment["id"]),
            name: text(&fragment["function"]["name"]),
            arguments: as_text(&fragment["function"]["arguments"]),
            extra: &fragment[CALL_EXTRA],
        }
    }

    /// For a call that came whole, and so continues no other.
    pub fn at(self, index: u64) -> Self {
        Self { index: Some(index), ..self }
    }
}

#[derive(Default)]
struct Draft {
    index: Option<u64>,
    id: Option<String>,
    name: String,
    arguments: String,
    extra: Value,
}

impl Draft {
    /// Whether `fragment` starts another call, though its index points here.
    fn is_followed_by(&self, fragment: &Fragment) -> bool {
        let Some(name) = fragment.name.filter(|_| !self.name.is_empty()) else { return false };
        let is_closed = self.arguments.ends_with('}');
        if fragment.id.is_some() {
            true
        } else if name == self.name {
            is_closed && fragment.arguments.starts_with('{')
        } else {
            is_closed || fragment.index.is_none()
        }
    }
}

#[derive(Default)]
pub struct Calls(Vec<Draft>);

impl Calls {
    /// Returns the number of bytes that were kept.
    pub fn add(&mut self, fragment: &Fragment) -> Result<usize, Failure> {
        let position = match self.continued_by(fragment) {
            Some(position) => position,
            None if self.0.len() == MAX_TOOLS => return Err(Fault::TooLarge.into()),
            None => {
                self.0.push(Draft { index: fragment.index, ..Draft::default() });
                self.0.len() - 1
            }
        };
        let draft = &mut self.0[position];
        let id = fragment.id.filter(|_| draft.id.is_none());
        let name = fragment.name.filter(|name| *name != draft.name).unwrap_or_default();
        if let Some(id) = id {
            draft.id = Some(id.to_owned());
        }
        draft.name.push_str(name);
        draft.arguments.push_str(&fragment.arguments);
        if !fragment.extra.is_null() {
            draft.extra = fragment.extra.clone();
        }
        Ok(id.map_or(0, str::len) + name.len() + fragment.arguments.len() + as_text(fragment.extra).len())
    }

    fn continued_by(&self, fragment: &Fragment) -> Option<usize> {
        let fits = |draft: &Draft| fragment.index.is_none() || draft.index == fragment.index;
        let has_its_id = |draft: &Draft| fragment.id.is_some() && draft.id.as_deref() == fragment.id;
        if let Some(position) = self.0.iter().rposition(|draft| has_its_id(draft) && fits(draft)) {
            return Some(position);
        }
        match self.0.iter().rposition(fits) {
            Some(position) => (!self.0[position].is_followed_by(fragment)).then_some(position),
            None if fragment.id.is_none() && fragment.name.is_none() => self.0.len().checked_sub(1),
            None => None,
        }
    }

    /// For a call that needs no joining. Its `id` and `name` may be anything.
    pub fn add_whole(&mut self, id: &Value, name: &Value, arguments: String) -> Result<(), Failure> {
        if self.0.len() == MAX_TOOLS {
            return Err(Fault::TooLarge.into());
        }
        let (id, name) = (id.as_str().map(str::to_owned), name.as_str().unwrap_or_default().to_owned());
        self.0.push(Draft { id, name, arguments, ..Draft::default() });
        Ok(())
    }

    /// What came beside each call, if anything came beside any.
    pub fn extras(&self) -> Option<Value> {
        let extras = || self.0.iter().map(|draft| &draft.extra);
        extras().any(|extra| !extra.is_null()).then(|| extras().cloned().collect())
    }

    pub fn look_complete(&self) -> bool {
        self.0.iter().all(|draft| serde_json::from_str::<IgnoredAny>(&draft.arguments).is_ok())
    }

    pub fn finish(&mut self) -> Result<Vec<Call>, Failure> {
        let mut ids = HashSet::new();
        let finish = |Draft { id, name, arguments, .. }| {
            if name.is_empty() {
                return Err(Fault::Unreadable.because("A tool call has no name."));
            }
            let id = id.filter(|id| is_identifier(id, MAX_ID) && ids.insert(id.clone()));
            Ok(Call {
                id: id.unwrap_or_else(|| format!("call_{}", Uuid::new_v4().simple())),
                name,
                arguments: if matches!(arguments.trim(), "" | "null") { "{}".to_owned() } else { arguments },
            })
        };
        self.0.drain(..).map(finish).collect()
    }
}
