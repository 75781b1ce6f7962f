//! Field work on a fibre network: work orders, inventory, procedures and network status.

mod inventory;
mod network;
mod orders;
mod procedures;
mod source;

use jiff::{ToSpan, ZonedDateTime};
use serde::{Deserialize, Serialize};

use crate::service::Sample;
use crate::tool::{Arguments, Tool, records};
pub use orders::{PartNeeded, WorkOrder};
pub use source::{SOURCE_PATH, source};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FieldWork {
    pub work_orders: Vec<WorkOrder>,
    parts: Vec<inventory::Part>,
    passages: Vec<procedures::Passage>,
    network: Vec<network::Area>,
}

impl FieldWork {
    pub(crate) fn sample(now: &ZonedDateTime) -> Self {
        let orders: Vec<orders::SampleOrder> = records(include_str!("../../data/field/work-orders.toml"));
        Self {
            work_orders: orders.into_iter().map(|order| order.dated(now)).collect(),
            parts: records(include_str!("../../data/field/parts.toml")),
            passages: records(include_str!("../../data/field/procedures.toml")),
            network: records(include_str!("../../data/field/network.toml")),
        }
    }

    pub fn work_order(&self, id: &str) -> Option<&WorkOrder> {
        self.work_orders.iter().find(|order| order.id.eq_ignore_ascii_case(id))
    }
}

impl Sample for FieldWork {
    const NAME: &str = "practice-field-work";
    const ANNOTATED: bool = true;

    fn tools() -> Vec<Tool<Self>> {
        [orders::tools(), inventory::tools(), procedures::tools(), network::tools()].into_iter().flatten().collect()
    }

    fn record(_: &str, arguments: &Arguments) -> Option<String> {
        arguments.optional("work_order_id").map(str::to_uppercase)
    }

    fn edit_as_colleague(&mut self, arguments: &Arguments) -> Result<(), String> {
        orders::reassign(self, arguments)
    }
}

/// An hour on the crew's clock, in UTC as the service keeps all its times.
fn local_time(now: &ZonedDateTime, days_ahead: i32, hour: i8) -> String {
    let time = (now.date() + days_ahead.days()).at(hour, 0, 0, 0).to_zoned_datetime(now.time_zone().clone());
    time.expect("a date close to today").timestamp().to_string()
}
