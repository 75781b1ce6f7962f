//! How a write is checked and undone. A change keeps its recipe, so these types are part of the database's format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Arguments, BriefingPlan, Lookup, Timestamp};

/// Paths into a record, each with the values that it may hold.
pub type Conditions = BTreeMap<String, Vec<String>>;

/// A path into a record is its keys with dots between them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    /// The write tools that it is for.
    pub tools: Vec<String>,
    pub kind: RecipeKind,
    /// The tool that returns the record.
    pub read: String,
    /// For each argument of `read`, the write's argument that gives its value.
    pub key: BTreeMap<String, String>,
    /// For a create: for each further argument of `read`, the path in the write's answer that gives its value.
    pub made: BTreeMap<String, String>,
    /// The write's argument that holds the new values. Without it, they are the arguments that `key` does not use.
    pub values: Option<String>,
    /// The path to the record's fields. Without it, they are at its top.
    pub fields: Option<String>,
    /// Paths to the record's name. The first that holds text is used.
    pub name: Vec<String>,
    /// Labels, and the paths of what is shown under them beside the name.
    pub show: BTreeMap<String, String>,
    /// Labels, and the paths of what must not have changed between the review and the write.
    pub watch: BTreeMap<String, String>,
    /// The value that empties a field. Without it, a field that was absent cannot be restored.
    pub clear: Option<Value>,
    /// For a create: the tool that deletes the record, given the arguments of `read`.
    pub delete: Option<String>,
    /// For an update: the arguments of `read` that give the text from which the record is translated.
    pub source: BTreeMap<String, String>,
    /// For a create: the record that the new one goes under.
    pub parent: Option<Parent>,
    /// For each of the write's arguments that is only an id, the read whose answer has its `name`. A change does not
    /// keep them.
    #[serde(skip_serializing)]
    pub ids: BTreeMap<String, Lookup>,
    /// Said in the review and on the receipt.
    pub note: Option<String>,
    /// For an update: the reads that find every record. A change does not keep them.
    #[serde(skip_serializing)]
    pub everywhere: Vec<Listing>,
    /// The path to the record's web address, or an address with `{path}` where its values go.
    pub link: Option<String>,
    /// For an update: paths to the facts that the record's card has besides `show`.
    pub card: Vec<String>,
    /// For an update: the buttons of the record's card.
    pub actions: Vec<Action>,
    /// For an update: how to gather an operator's day. A change does not keep it.
    #[serde(skip_serializing)]
    pub briefing: Option<Box<BriefingPlan>>,
}

impl Recipe {
    /// Whether it names this tool as one that deletes a record.
    pub fn deletes_with(&self, tool: &str) -> bool {
        self.delete.as_deref() == Some(tool)
            || self.kind == RecipeKind::Delete && self.tools.iter().any(|it| it == tool)
    }
}

/// A change that one press draws up. It has `set`, `append` or both.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Action {
    pub label: String,
    /// Fields, and the values that they get.
    pub set: Arguments,
    /// The field at whose end the person's note goes.
    pub append: Option<String>,
    /// It is offered only for such records.
    pub when: Conditions,
    /// Said in the review and on the receipt of any change that writes what `set` does.
    pub note: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Parent {
    /// For each argument of `read`, the write's argument that gives its value.
    pub key: BTreeMap<String, String>,
    /// The path to what the review shows of it. Without it, its name is shown.
    pub show: Option<String>,
    /// The path to the list of records under it. The paths of `made` apply to each of those.
    pub children: Option<String>,
    /// The write's argument that tells the new record from its siblings, which hold it under the same name.
    pub named_by: Option<String>,
    /// For a new record with no name of its own: the read that lists the keys of those under the parent. Its `with`
    /// names the write's arguments, and it `gives` an argument of the recipe's `read`.
    pub siblings: Option<Listing>,
}

/// One read on the way to every record. It runs once for each set of values that those before it gave.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Listing {
    pub read: String,
    /// For each argument of `read`, the name of an earlier value.
    pub with: BTreeMap<String, String>,
    /// The path to its values in the answer. `*` stands for every member of a list.
    pub each: String,
    /// Their name, which is also the argument of the write that takes them.
    pub gives: String,
    /// They come on top of the earlier values of that name, and not in their place.
    pub also: bool,
    /// The values are reported as covered, under this label.
    pub label: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RecipeKind {
    #[default]
    Update,
    Create,
    Delete,
}

/// What is known of the record that a change writes to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tracking {
    pub recipe: Recipe,
    /// The arguments that read the record. Those of a create are whole once it has been answered.
    pub key: Arguments,
    /// What the review compares with, and what an undo restores. `None` for a create, and where it could not be read.
    pub before: Option<Snapshot>,
    /// What `before` was until the change went stale.
    pub outdated: Option<Snapshot>,
    /// As read back.
    pub after: Option<Snapshot>,
    #[serde(default)]
    pub related: Option<Related>,
    /// For each argument in the recipe's `ids` that could be looked up, its label and the name that it stands for.
    #[serde(default)]
    pub names: BTreeMap<String, (String, String)>,
}

/// Another record that helps to judge a change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Related {
    /// What a translation is made from, by the fields that it writes.
    Source(Arguments),
    /// Where a new record goes. It can be found again by a name that was free, or as the one new sibling.
    Parent { shown: String, is_name_taken: bool, siblings: Option<Vec<Value>> },
}

/// The part of a record that one change is about.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub at: Timestamp,
    pub name: Option<String>,
    /// As the recipe gives it, and not yet checked to be a web address.
    pub link: Option<String>,
    /// By label.
    pub shown: Arguments,
    /// By label.
    pub watched: Arguments,
    /// Under the names that the write uses. A field that the record lacks is not here.
    pub values: Arguments,
}
