//! An operator's day: how a recipe says to gather it, and what was gathered.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Arguments, Conditions, Passage, RecordId, Shown, Timestamp};

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BriefingPlan {
    /// A name as dispatch would spell it, shown where the person is asked for theirs.
    pub example: Option<String>,
    /// Lists the person's jobs. `{operator}` is their name.
    pub list: Lookup,
    /// The path to the jobs in that answer. `*` stands for every member of a list.
    pub each: String,
    /// For each argument of the recipe's `read`, the path to its value in a listed job.
    pub key: BTreeMap<String, String>,
    /// Which of them are still to do.
    pub when: Conditions,
    /// A path, and its values with the most urgent first.
    pub rank: Conditions,
    /// The path to a job's due time.
    pub due: Option<String>,
    pub parts: Option<PartsPlan>,
    /// Searches for one job. `{path}` is a value of its record.
    pub procedures: Option<Lookup>,
    /// Further reads, whose answers are kept as they are.
    pub also: Vec<Lookup>,
}

/// A read that a recipe spells out, such as one source of a briefing.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lookup {
    /// Its name for people.
    pub label: String,
    pub read: String,
    /// Its arguments, whose texts may have blanks.
    pub with: Arguments,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PartsPlan {
    /// In a job's record.
    pub needed: PartList,
    /// Checks all parts at once. `{parts}` is the list of their ids.
    pub stock: Lookup,
    /// In that answer.
    pub found: PartList,
}

/// The path to some parts, and the paths within each.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PartList {
    pub each: String,
    pub id: String,
    pub quantity: String,
    pub name: Option<String>,
}

/// The person, as dispatch knows them.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Operator {
    pub name: Option<String>,
    /// They have given a name, or chosen not to.
    pub asked: bool,
    pub example: Option<String>,
}

/// Part of the database's format. All its text is plain text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Briefing {
    pub operator: String,
    pub at: Timestamp,
    /// Those for today first. Then by rank, and then by due time.
    pub jobs: Vec<Job>,
    /// What today's jobs need between them, where the stock is less or unknown.
    pub shortages: Vec<Supply>,
    pub gaps: Vec<SourceGap>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Job {
    pub record: RecordId,
    pub due: Option<Timestamp>,
    /// It is due after today.
    pub later: bool,
    pub parts: Vec<Supply>,
    pub warnings: Vec<Passage>,
    pub procedures: Vec<Passage>,
}

/// A figure that the service did not give is `None`, and never zero.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Supply {
    pub part: String,
    pub name: Option<String>,
    pub needed: Option<f64>,
    pub in_stock: Option<f64>,
}

impl Supply {
    pub fn is_covered(&self) -> bool {
        self.needed.zip(self.in_stock).is_some_and(|(needed, in_stock)| needed <= in_stock)
    }
}

/// A source that a briefing lacks.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SourceGap {
    pub source: String,
    pub why: String,
}

/// A briefing as the window shows it.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Today {
    pub briefing: Briefing,
    /// The answers of its further reads.
    pub also: Vec<FurtherRead>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct FurtherRead {
    pub label: String,
    pub result: Vec<Shown>,
}
