//! Deciding what may happen to a call.

use docket_mcp::{Caller, Connection};
use docket_protocol::{Arguments, ToolClass, Write};
use serde_json::Value;

use crate::catalogue::scrubbed_names;
use crate::conceal::holds_redaction;
use crate::record::{named_twice, recipe_for};
use crate::{Gate, Listed, scrub_arguments, search};

/// Above what tools take, and low enough that whatever is stored can be read and drawn again.
pub(crate) const DEEPEST: usize = 32;
const FAULTS_NAMED: usize = 5;

pub enum Admission {
    Read(Read),
    /// Goes to review.
    Write(Write),
    /// Why not, in words for the model and the person alike.
    Refused(String),
}

/// A call that needs no review. Only the gate makes one.
pub struct Read {
    /// Only its name says that it reads, so it runs once the person has confirmed that.
    pub needs_confirming: bool,
    /// It runs once the person has approved this very call.
    pub needs_approval: bool,
    pub(crate) connection: Box<Connection>,
    pub(crate) tool: String,
    pub(crate) arguments: Arguments,
    pub(crate) scrubbed: Vec<String>,
}

impl Gate {
    /// `arguments` is JSON text as the model wrote it. At most a search for the tool's definition is sent.
    pub async fn admit(&self, connection: &str, tool: &str, arguments: &str, caller: &Caller) -> Admission {
        self.look_up(connection, tool, caller).await;
        self.connection(connection)
            .and_then(|connection| admit(&connection, tool, arguments))
            .unwrap_or_else(Admission::Refused)
    }

    pub(crate) fn connection(&self, name: &str) -> Result<Connection, String> {
        self.known(name).ok_or_else(|| format!("The service “{name}” is no longer in this workspace."))
    }
}

pub(crate) fn admit(live: &Connection, tool: &str, text: &str) -> Result<Admission, String> {
    if search::is_carrier(live, tool) {
        return Err(format!("{tool} needs the `name` of another tool, and that tool's `arguments`."));
    }
    let listed = offered(live, tool)?;
    let mut arguments = parse(text)?;
    let scrubbed = scrub_arguments(&mut arguments, &scrubbed_names(live));
    validate(&listed.schema(), &arguments)?;

    let tool = tool.to_owned();
    if listed.reads() {
        let (needs_confirming, needs_approval) = (listed.class == ToolClass::LikelyRead, listed.tool.needs_approval);
        let connection = Box::new(live.clone());
        return Ok(Admission::Read(Read { needs_confirming, needs_approval, connection, tool, arguments, scrubbed }));
    }
    if holds_redaction(live.preset(), &arguments) {
        return Err(
            "A value holds an address whose secret Docket has hidden. Saving it would break the address.".into()
        );
    }
    if let Some(field) = recipe_for(live, &tool).and_then(|recipe| named_twice(&recipe, &arguments)) {
        return Err(format!("The field {field} is given twice."));
    }
    Ok(Admission::Write(Write {
        connection: live.config.name.clone(),
        destination: live.destination.clone(),
        account: live.account.clone(),
        destructive: listed.is_destructive(),
        confirmations: listed.confirmations(),
        allowable: listed.allowable(),
        tool,
        arguments,
        scrubbed,
    }))
}

pub(crate) fn offered<'a>(connection: &'a Connection, tool: &str) -> Result<Listed<'a>, String> {
    let service = connection.title();
    let listed = Listed::find(connection, tool).ok_or_else(|| format!("{service} does not offer {tool} now."))?;
    if !listed.is_offered() {
        connection.policy.check_profile(listed.needs).map_err(|forbidden| forbidden.message)?;
        let (profile, needed) = (connection.profile().label(), listed.needs.label());
        return Err(format!("{service} is set to “{profile}”, and this needs “{needed}”."));
    }
    Ok(listed)
}

fn parse(arguments: &str) -> Result<Arguments, String> {
    match serde_json::from_str(arguments) {
        Ok(value) if depth(&value) > DEEPEST => Err(format!("The arguments are nested more than {DEEPEST} deep.")),
        Ok(Value::Object(arguments)) => Ok(arguments),
        Ok(_) => Err("The arguments must be a JSON object.".to_owned()),
        Err(error) => Err(format!("The arguments are not valid JSON: {error}.")),
    }
}

pub(crate) fn depth(value: &Value) -> usize {
    match value {
        Value::Object(object) => 1 + object.values().map(depth).max().unwrap_or(0),
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// A schema that does not compile, such as one with a remote `$ref`, leaves the checking to its server.
pub(crate) fn validator(schema: &Value) -> Option<jsonschema::Validator> {
    jsonschema::options().should_validate_formats(false).build(schema).ok()
}

fn validate(schema: &Value, arguments: &Arguments) -> Result<(), String> {
    let Some(validator) = validator(schema) else { return Ok(()) };
    let arguments = Value::Object(arguments.clone());
    let faults: Vec<String> = validator
        .iter_errors(&arguments)
        .take(FAULTS_NAMED)
        .map(|fault| match fault.instance_path().as_str() {
            "" => fault.masked().to_string(),
            path => format!("{path}: {}", fault.masked()),
        })
        .collect();
    if faults.is_empty() { Ok(()) } else { Err(format!("The arguments do not fit the tool: {}.", faults.join("; "))) }
}
