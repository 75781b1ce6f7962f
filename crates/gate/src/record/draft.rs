//! Writes that Docket draws up itself. They pass the same checks as the model's.

use docket_mcp::Connection;
use docket_protocol::*;
use serde_json::{Value, json};

use super::pairs::required;
use super::snapshot::{fields, key, rewritten, snapshot};
use super::{Editor, values_of};
use crate::admit::admit;
use crate::{Admission, Gate, Listed};

pub struct Draft {
    pub write: Write,
    pub tracking: Option<Tracking>,
    pub undoes: Option<Undoes>,
    pub repeats: Option<ChangeId>,
    pub replacement: Option<Replacement>,
}

/// Each error here says why the gate would not take it.
fn admit_write(connection: &Connection, tool: &str, arguments: Arguments) -> Result<Write, String> {
    match admit(connection, tool, &Value::from(arguments).to_string())? {
        Admission::Write(write) => Ok(write),
        _ => Err(format!("{tool} is marked as a tool that only reads.")),
    }
}

/// A tool may insist on a field that does not change, which then goes as the record holds it. Since it is written, a
/// colleague's edit to it makes the change stale.
pub(super) fn with_required(
    tool: Option<&Tool>,
    recipe: &Recipe,
    mut values: Arguments,
    held: Option<&Arguments>,
) -> Arguments {
    let names = tool.filter(|_| recipe.values.is_none()).into_iter().flat_map(required);
    for name in names.filter(|name| !recipe.key.values().any(|key| key == name)) {
        if let Some(held) = held.and_then(|held| held.get(name)) {
            values.entry(name).or_insert_with(|| held.clone());
        }
    }
    values
}

impl Draft {
    /// A write to a record that is expected to be as given.
    pub(super) fn new(
        connection: &Connection,
        tool: &str,
        recipe: Recipe,
        arguments: Arguments,
        (record, at): (&Value, Timestamp),
    ) -> Result<Self, String> {
        let write = admit_write(connection, tool, arguments)?;
        let (key, before) = (key(&recipe, &write.arguments), Some(snapshot(&recipe, &write.arguments, record, at)));
        let tracking = Some(Tracking {
            recipe,
            key,
            before,
            outdated: None,
            after: None,
            related: None,
            names: Default::default(),
        });
        Ok(Self { write, tracking, undoes: None, repeats: None, replacement: None })
    }
}

impl Editor<'_> {
    /// `which` holds the write's arguments that name the record. Those that the tool does not take are left out.
    pub fn arguments(&self, mut which: Arguments, values: Arguments) -> Arguments {
        let properties = &self.listed.tool.input_schema["properties"];
        which.retain(|name, _| properties.get(name).is_some());
        if let Some(holder) = self.recipe.values.as_ref().filter(|holder| properties[holder]["type"] == "array") {
            let takes_pairs = properties[holder]["items"]["properties"].get("value").is_some();
            which.insert(holder.clone(), if takes_pairs { json!([{ "name": "", "value": "" }]) } else { json!([]) });
        }
        rewritten(&self.recipe, &which, values)
    }

    pub fn draft(&self, which: Arguments, values: Arguments, record: (&Value, Timestamp)) -> Result<Draft, String> {
        let values = with_required(Some(self.listed.tool), &self.recipe, values, fields(&self.recipe, record.0));
        let arguments = self.arguments(which, values);
        Draft::new(self.listed.connection, &self.listed.tool.name, self.recipe.clone(), arguments, record)
    }
}

impl Gate {
    /// The change's arguments with these values in place of its own.
    pub fn with_values(&self, change: &Change, values: Arguments) -> Result<Arguments, String> {
        let Change { write, tracking, .. } = change;
        let Tracking { recipe, before, .. } =
            tracking.as_ref().ok_or("This change has no fields that Docket knows.")?;
        let connection = self.connection(&write.connection)?;
        let tool = Listed::find(&connection, &write.tool).map(|it| it.tool);
        let values = with_required(tool, recipe, values, before.as_ref().map(|it| &it.values));
        let arguments = rewritten(recipe, &write.arguments, values);
        Ok(admit_write(&connection, &write.tool, arguments)?.arguments)
    }

    /// The change's arguments with one text replaced.
    pub(crate) fn with_text(&self, change: &Change, field: &str, text: String) -> Result<Arguments, String> {
        let Change { write, tracking, .. } = change;
        let mut values = values_of(change);
        *values.get_mut(field).filter(|value| value.is_string()).ok_or("Only a text can be corrected.")? = text.into();
        match tracking {
            Some(_) => self.with_values(change, values),
            None => Ok(admit_write(&self.connection(&write.connection)?, &write.tool, values)?.arguments),
        }
    }
}
