//! What a tool's schema has against the values of a form, in words for the person who filled it in.

use docket_protocol::Arguments;
use jsonschema::error::ValidationErrorKind as Kind;
use serde_json::Value;

use crate::Listed;
use crate::admit::validator;
use crate::record::as_text;

const MISFITS_NAMED: usize = 5;
const OPTIONS_NAMED: usize = 10;

pub struct Misfit {
    /// The names and places that lead to the value. Empty where it is about the whole form.
    pub path: Vec<String>,
    /// Follows the value's name: "must be at most 5".
    pub complaint: String,
}

impl Listed<'_> {
    pub fn misfits(&self, arguments: &Arguments) -> Vec<Misfit> {
        let Some(validator) = validator(&self.schema()) else { return Vec::new() };
        let arguments = Value::from(arguments.clone());
        let misfit = |fault: jsonschema::ValidationError| {
            // An optional value is often "this or null", and the first says what was wanted.
            let fault = match fault.kind() {
                Kind::AnyOf { context } if context.len() == 2 => context[0].first().unwrap_or(&fault),
                _ => &fault,
            };
            let steps = fault.instance_path().as_str().split('/').skip(1);
            let mut path: Vec<String> = steps.map(|step| step.replace("~1", "/").replace("~0", "~")).collect();
            if let Kind::Required { property } = fault.kind() {
                path.push(as_text(property));
            }
            Misfit { path, complaint: complaint(fault.kind()) }
        };
        validator.iter_errors(&arguments).take(MISFITS_NAMED).map(misfit).collect()
    }
}

fn complaint(kind: &Kind) -> String {
    let count = |count: &u64, one: &str, other: &str| format!("{count} {}", if *count == 1 { one } else { other });
    match kind {
        Kind::Required { .. } | Kind::MinLength { limit: 1 } => "must be filled in".to_owned(),
        Kind::MinLength { limit } => format!("must have at least {limit} characters"),
        Kind::MaxLength { limit } => format!("can have at most {}", count(limit, "character", "characters")),
        Kind::MinItems { limit } => format!("must have at least {}", count(limit, "entry", "entries")),
        Kind::MaxItems { limit } => format!("can have at most {}", count(limit, "entry", "entries")),
        Kind::UniqueItems => "has the same entry twice".to_owned(),
        Kind::Minimum { limit } => format!("must be at least {limit}"),
        Kind::Maximum { limit } => format!("must be at most {limit}"),
        Kind::ExclusiveMinimum { limit } => format!("must be more than {limit}"),
        Kind::ExclusiveMaximum { limit } => format!("must be less than {limit}"),
        Kind::MultipleOf { multiple_of } => format!("must be a multiple of {multiple_of}"),
        Kind::Constant { expected_value } => format!("must be “{}”", as_text(expected_value)),
        Kind::Enum { options } => match options.as_array().filter(|it| it.len() <= OPTIONS_NAMED) {
            Some(options) => format!("must be one of: {}", options.iter().map(as_text).collect::<Vec<_>>().join(", ")),
            None => "is not one of the choices".to_owned(),
        },
        Kind::Pattern { .. } | Kind::Format { .. } => "is not written the way the service expects".to_owned(),
        Kind::AdditionalProperties { unexpected } => format!("cannot have “{}”", unexpected.join("”, “")),
        _ => "holds something that the service does not take".to_owned(),
    }
}
