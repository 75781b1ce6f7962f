//! The form that a server asks the person to fill: its fields from a schema, and whether a reply fits them.

mod schema;
mod tool;

use std::collections::HashSet;

use docket_protocol::{Arguments, FormField, Input};
use serde_json::{Value, json};

pub use self::schema::has_fixed_form;
use self::schema::{kind, list, options, plain};
pub use self::tool::tool_fields;

const MAX_FIELDS: usize = 100;
const MAX_SCHEMA_BYTES: usize = 256 * 1024;
const FORMATS: [&str; 4] = ["email", "uri", "date", "date-time"];
/// The largest whole number that JSON carries exactly everywhere.
const MAX_WHOLE: f64 = 9_007_199_254_740_991.0;

pub struct Form(Vec<Field>);

struct Field {
    shown: FormField,
    schema: Value,
}

/// The field's label, and the rule that its value breaks.
pub struct Misfit(pub String, pub Rule);

pub enum Rule {
    Required,
    NoSuchField,
    Text,
    Format(String),
    Pattern,
    Length(Bounds),
    Number { whole: bool },
    Range(Bounds),
    Flag,
    Choice,
    Count(Bounds),
}

pub struct Bounds(pub Option<f64>, pub Option<f64>);

fn shown(name: &str, schema: &Value, required: bool, input: Input) -> FormField {
    FormField {
        name: name.to_owned(),
        label: schema["title"].as_str().filter(|title| !title.is_empty()).unwrap_or(name).to_owned(),
        description: schema["description"].as_str().unwrap_or_default().to_owned(),
        required,
        default: None,
        input,
    }
}

impl Form {
    /// The error says why it cannot be shown. An optional field of an unknown kind is left out.
    pub fn read(schema: &Value) -> Result<Self, String> {
        let properties = schema["properties"].as_object().into_iter().flatten();
        if properties.clone().count() > MAX_FIELDS || schema.to_string().len() > MAX_SCHEMA_BYTES {
            return Err(format!("the form has over {MAX_FIELDS} fields or {MAX_SCHEMA_BYTES} bytes"));
        }
        let required: HashSet<&str> = list(&schema["required"]).iter().filter_map(Value::as_str).collect();
        let mut fields = Vec::new();
        for (name, property) in properties {
            let required = required.contains(name.as_str());
            match Field::read(name, plain(property, schema), required) {
                None if required => {
                    return Err(format!("the field `{name}` is not of a kind that a form can hold"));
                }
                field => fields.extend(field),
            }
        }
        Ok(Self(fields))
    }

    pub fn fields(&self) -> Vec<FormField> {
        self.0.iter().map(|field| field.shown.clone()).collect()
    }

    /// What to send, with defaults for the fields that were left out.
    pub fn fill(&self, mut values: Arguments) -> Result<Arguments, Misfit> {
        let mut content = Arguments::new();
        for field @ Field { shown, .. } in &self.0 {
            let misfit = |rule| Misfit(shown.label.clone(), rule);
            match values.remove(&shown.name).filter(|value| !value.is_null()).or_else(|| shown.default.clone()) {
                Some(value) => _ = content.insert(shown.name.clone(), field.check(value).map_err(misfit)?),
                None if shown.required => return Err(misfit(Rule::Required)),
                None => {}
            }
        }
        values.into_iter().next().map_or(Ok(content), |(name, _)| Err(Misfit(name, Rule::NoSuchField)))
    }
}

impl Field {
    fn read(name: &str, schema: Value, required: bool) -> Option<Self> {
        let choice = |holder: &Value, several| Some(Input::Choice { options: options(holder)?, several });
        let input = match kind(&schema) {
            Some("array") => choice(&schema["items"], true)?,
            Some("boolean") => Input::Flag,
            Some(kind @ ("number" | "integer")) => Input::Number {
                whole: kind == "integer",
                minimum: schema["minimum"].as_f64(),
                maximum: schema["maximum"].as_f64(),
            },
            Some("string") => choice(&schema, false).unwrap_or_else(|| Input::Text {
                format: schema["format"].as_str().filter(|format| FORMATS.contains(format)).map(str::to_owned),
            }),
            Some(_) => return None,
            None => choice(&schema, false)?,
        };
        let mut field = Self { shown: shown(name, &schema, required, input), schema };
        field.shown.default = field.check(field.schema["default"].clone()).ok();
        Some(field)
    }

    fn check(&self, value: Value) -> Result<Value, Rule> {
        let bounds = |least: &str, most: &str, actual: f64, rule: fn(Bounds) -> Rule| {
            let (least, most) = (self.schema[least].as_f64(), self.schema[most].as_f64());
            let fits = least.is_none_or(|least| actual >= least) && most.is_none_or(|most| actual <= most);
            fits.then_some(()).ok_or_else(|| rule(Bounds(least, most)))
        };
        match &self.shown.input {
            Input::List { .. } | Input::Group { .. } | Input::Pairs => {}
            Input::Flag => require(value.is_boolean(), Rule::Flag)?,
            Input::Text { format } => {
                let text = value.as_str().ok_or(Rule::Text)?;
                bounds("minLength", "maxLength", text.chars().count() as f64, Rule::Length)?;
                if let Some(format) = format {
                    require(passes(&json!({ "format": format }), &value), Rule::Format(format.clone()))?;
                }
                if let Some(pattern) = self.schema["pattern"].as_str() {
                    require(passes(&json!({ "pattern": pattern }), &value), Rule::Pattern)?;
                }
            }
            &Input::Number { whole, .. } => {
                let number = value.as_f64().filter(|it| !whole || it.fract() == 0.0 && it.abs() <= MAX_WHOLE);
                let number = number.ok_or(Rule::Number { whole })?;
                bounds("minimum", "maximum", number, Rule::Range)?;
                if let Some(allowed) = self.schema["enum"].as_array() {
                    require(allowed.iter().any(|it| it.as_f64() == Some(number)), Rule::Choice)?;
                }
                if whole {
                    return Ok((number as i64).into());
                }
            }
            Input::Choice { options, several } => {
                let picks = if *several { value.as_array().ok_or(Rule::Choice)? } else { std::slice::from_ref(&value) };
                let mut left: HashSet<&str> = options.iter().map(|option| option.value.as_str()).collect();
                require(picks.iter().all(|pick| pick.as_str().is_some_and(|pick| left.remove(pick))), Rule::Choice)?;
                bounds("minItems", "maxItems", picks.len() as f64, Rule::Count)?;
            }
        }
        Ok(value)
    }
}

fn require(holds: bool, rule: Rule) -> Result<(), Rule> {
    holds.then_some(()).ok_or(rule)
}

/// A pattern that cannot be compiled is left to the server.
fn passes(schema: &Value, value: &Value) -> bool {
    jsonschema::options().should_validate_formats(true).build(schema).map_or(true, |rule| rule.is_valid(value))
}
