//! Why a form's values were turned down, by the labels that the form shows.

use docket_documents::label;
use docket_gate::{Listed, Misfit};
use docket_protocol::{Arguments, FormField, Input, Problem};

use super::inputs::form_of;
use crate::wording;

/// `why` is the gate's own reason, which is meant for a model where the schema is the cause.
pub(crate) fn refusal(listed: Option<&Listed>, values: &Arguments, why: &str) -> Problem {
    let Some(listed) = listed.filter(|it| it.is_offered()) else { return wording::form_refused(why) };
    let form = Input::Group { fields: form_of(listed) };
    let sentence = |Misfit { path, complaint }| format!("{} {complaint}.", name(&form, &path));
    match listed.misfits(values).into_iter().map(sentence).collect::<Vec<_>>().as_slice() {
        [] => wording::form_refused(why),
        sentences => Problem::setup(format!("{} Nothing was sent.", sentences.join(" ")), "Correct it and try again."),
    }
}

/// “Parts, no. 2, Count”.
fn name(form: &Input, path: &[String]) -> String {
    let (mut input, mut names) = (Some(form), Vec::new());
    for step in path {
        let field = |fields: &[FormField]| fields.iter().position(|field| field.name == *step);
        let (name, inner) = match (input, step.parse::<usize>()) {
            (Some(Input::List { item }), Ok(place)) => (format!("no. {}", place + 1), Some(&**item)),
            (Some(Input::Group { fields }), _) => {
                field(fields).map_or((label(step), None), |at| (fields[at].label.clone(), Some(&fields[at].input)))
            }
            _ => (label(step), None),
        };
        names.push(name);
        input = inner;
    }
    if names.is_empty() { "The form".to_owned() } else { format!("“{}”", names.join(", ")) }
}
