//! The parts that jobs need, against the stock. No I/O.

use std::collections::{BTreeMap, HashMap, HashSet};

use docket_gate::record::{as_text, at, each};
use docket_protocol::{PartList, Supply};
use serde_json::Value;

/// A part as a job or the store lists it.
pub(super) struct Part {
    pub id: Value,
    name: Option<String>,
    quantity: Option<f64>,
}

impl Part {
    /// A job and the store may differ in letter case.
    pub fn key(&self) -> String {
        as_text(&self.id).to_uppercase()
    }
}

fn part(list: &PartList, item: &Value) -> Option<Part> {
    let number = |value: &Value| as_text(value).trim().parse().ok().filter(|it: &f64| it.is_finite());
    Some(Part {
        id: at(item, &list.id).filter(|id| !id.is_null())?.clone(),
        name: list.name.as_ref().and_then(|path| at(item, path)?.as_str()).map(Into::into),
        quantity: at(item, &list.quantity).and_then(number),
    })
}

/// Unknown unless both are known.
fn sum(one: Option<f64>, other: Option<f64>) -> Option<f64> {
    Some(one? + other?)
}

pub(super) fn parts(list: &PartList, job: &Value) -> Vec<Part> {
    each(job, &list.each).into_iter().filter_map(|item| part(list, item)).collect()
}

/// By key. Lines for one part, such as one for each depot, are added up, unless one only repeats another.
pub(super) fn stock(list: &PartList, answer: &Value) -> HashMap<String, Part> {
    let (mut stock, mut seen) = (HashMap::<String, Part>::new(), HashSet::new());
    for line in each(answer, &list.each).into_iter().filter(|it| seen.insert(*it)).filter_map(|it| part(list, it)) {
        let more = line.quantity;
        stock.entry(line.key()).and_modify(|all| all.quantity = sum(all.quantity, more)).or_insert(line);
    }
    stock
}

pub(super) fn supplies(needs: &[Part], stock: &HashMap<String, Part>) -> Vec<Supply> {
    added_up(needs.iter().map(|need| {
        let found = stock.get(&need.key());
        Supply {
            part: as_text(&need.id),
            name: found.and_then(|it| it.name.clone()).or_else(|| need.name.clone()),
            needed: need.quantity,
            in_stock: found.and_then(|it| it.quantity),
        }
    }))
}

/// A part that is needed twice comes once, with the sum.
pub(super) fn added_up(supplies: impl Iterator<Item = Supply>) -> Vec<Supply> {
    let mut by_part = BTreeMap::<String, Supply>::new();
    for supply in supplies {
        let more = supply.needed;
        by_part
            .entry(supply.part.to_uppercase())
            .and_modify(|all| all.needed = sum(all.needed, more))
            .or_insert(supply);
    }
    by_part.into_values().collect()
}
