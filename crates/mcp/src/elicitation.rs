//! Reads what a server wants of the person: from a request, or from the error with which it refused a call.

use docket_auth::is_private;
use docket_workspace::has_user;
use serde_json::Value;
use url::Url;

use crate::fault::Fault;
use crate::form::Form;
use crate::wording;

pub const CREATE: &str = "elicitation/create";
pub const COMPLETE: &str = "notifications/elicitation/complete";
/// In one round, and open at once on one connection.
pub const MAX_QUESTIONS: usize = 16;
const URL_ELICITATION_REQUIRED: i32 = -32042;
const MAX_MESSAGE_BYTES: usize = 32 * 1024;
const MAX_URL_BYTES: usize = 16 * 1024;

pub enum Elicitation {
    Form { message: String, form: Form },
    Visit(Page),
}

#[derive(Debug, Clone)]
pub struct Page {
    pub message: String,
    pub url: Url,
    /// What a notice of completion calls it.
    pub id: Option<String>,
}

impl Elicitation {
    /// The error says why it cannot be shown.
    pub fn read(params: &Value) -> Result<Self, String> {
        let message = params["message"].as_str().unwrap_or_default().to_owned();
        if message.len() > MAX_MESSAGE_BYTES {
            return Err(format!("the message is over {MAX_MESSAGE_BYTES} bytes"));
        }
        match params["mode"].as_str() {
            None | Some("form") => Ok(Self::Form { message, form: Form::read(&params["requestedSchema"])? }),
            Some("url") => {
                let url = safe_url(params["url"].as_str().unwrap_or_default())?;
                Ok(Self::Visit(Page { message, url, id: params["elicitationId"].as_str().map(str::to_owned) }))
            }
            Some(_) => Err("the mode is neither `form` nor `url`".to_owned()),
        }
    }

    /// The questions of an `input_required` result, by their keys.
    pub fn of_round(result: &Value) -> Result<Vec<(String, Self)>, String> {
        let requests = result["inputRequests"].as_object().into_iter().flatten();
        at_most(requests.map(|(key, request)| match request["method"].as_str() {
            Some(CREATE) => Ok((key.clone(), Self::read(&request["params"])?)),
            other => Err(format!("it asks for `{}`, which Docket does not offer", other.unwrap_or_default())),
        }))
    }
}

/// Tells an error that only asks for visits to pages from any other.
pub fn recognise(fault: Fault, consent_codes: &[i32]) -> Fault {
    let pages = match &fault {
        Fault::Rpc { code: URL_ELICITATION_REQUIRED, data: Some(data), .. } => {
            at_most(data["elicitations"].as_array().into_iter().flatten().map(|it| match Elicitation::read(it)? {
                Elicitation::Visit(page) => Ok(page),
                Elicitation::Form { .. } => Err("the error asks for a form".to_owned()),
            }))
        }
        Fault::Rpc { code, message, .. } if consent_codes.contains(code) => {
            let page = |url| Page { message: wording::CONSENT_QUESTION.to_owned(), url, id: None };
            at_most(consent_links(message).iter().map(|link| safe_url(link).map(page)))
        }
        _ => return fault,
    };
    match pages {
        Ok(pages) if pages.is_empty() => fault,
        Ok(pages) => Fault::NeedsVisits(pages),
        Err(reason) => Fault::Unaskable(reason),
    }
}

/// The message is prose, often followed by one error for each source of tools. Not each of those is about consent.
fn consent_links(message: &str) -> Vec<String> {
    let nested = |at| serde_json::Deserializer::from_str(&message[at..]).into_iter::<Value>().next()?.ok();
    if let Some(nested) = message.find('{').and_then(nested) {
        let errors = nested["errors"].as_array().into_iter().flatten().map(|source| &source["error"]);
        let consents = errors.filter(|error| error["code"] == "CONSENT_REQUIRED");
        return consents.map(|error| link_in(error["message"].as_str().unwrap_or_default()).to_owned()).collect();
    }
    let link = link_in(message);
    let is_about_consent = link == message.trim() || message.replace(link, "").to_lowercase().contains("consent");
    if link.contains("://") && is_about_consent { vec![link.to_owned()] } else { Vec::new() }
}

fn link_in(text: &str) -> &str {
    text.split_whitespace().find(|word| word.contains("://")).unwrap_or_default()
}

/// A user name in it could make another host pass for a known one.
fn safe_url(text: &str) -> Result<Url, String> {
    let url = Url::parse(text).ok().filter(|_| text.len() <= MAX_URL_BYTES);
    url.filter(|url| is_private(url) && !has_user(url))
        .ok_or_else(|| "the page is not at a plain https address".to_owned())
}

fn at_most<T>(questions: impl Iterator<Item = Result<T, String>>) -> Result<Vec<T>, String> {
    let questions: Vec<T> = questions.take(MAX_QUESTIONS + 1).collect::<Result<_, _>>()?;
    if questions.len() > MAX_QUESTIONS { Err(format!("over {MAX_QUESTIONS} questions at once")) } else { Ok(questions) }
}
