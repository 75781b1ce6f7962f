//! The parts that jobs need, against the stock. No I/O.

use std::collections::{BTreeMap, HashMap};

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

pub(super) fn parts(list: &PartList, within: &Value) -> Vec<Part> {
    let number = |value: &Value| as_text(value).trim().parse().ok().filter(|it: &f64| it.is_finite());
    let part = |item: &Value| {
        Some(Part {
            id: at(item, &list.id).filter(|id| !id.is_null())?.clone(),
            name: list.name.as_ref().and_then(|path| at(item, path)?.as_str()).map(Into::into),
            quantity: at(item, &list.quantity).and_then(number),
        })
    };
    each(within, &list.each).into_iter().filter_map(part).collect()
}

/// A part that is needed twice comes once, with the sum.
pub(super) fn supplies<'a>(needs: impl IntoIterator<Item = &'a Part>, stock: &HashMap<String, Part>) -> Vec<Supply> {
    let mut supplies = BTreeMap::new();
    for need in needs {
        let found = stock.get(&need.key());
        let supply = supplies.entry(need.key()).or_insert_with(|| Supply {
            part: as_text(&need.id),
            name: found.and_then(|it| it.name.clone()).or_else(|| need.name.clone()),
            needed: Some(0.0),
            in_stock: found.and_then(|it| it.quantity),
        });
        supply.needed = supply.needed.zip(need.quantity).map(|(sum, more)| sum + more);
    }
    supplies.into_values().collect()
}
