//! How much a model can hold: as it is set, as its provider has stated, or as refusals have shown.

use std::collections::BTreeMap;

use docket_protocol::{Answer, ContextUse, ConversationId, EntryBody, Load, MemoryCommands, Problem};
use docket_store::{Log, Setting};
use docket_workspace::ModelConfig;

use crate::Engine;
use crate::history::{Budget, size};

const USUAL: u64 = 128_000;
/// A script holds whatever it is sent, and a remote agent minds its own window.
const UNBOUNDED: u64 = 4_000_000;
const SMALLEST: u64 = 2_000;
/// The rest is for the answer, and for what the estimate misses.
const FULL_PERCENT: u64 = 80;
/// In a smaller request, what the provider adds by itself outweighs the estimate's error.
const LEAST_TO_COMPARE: u64 = 2_000;
/// How far back the model's last answer is looked for. The calls of a large review do not count.
const ENTRIES_SEARCHED: usize = 50;

/// In tokens, as the provider counts them.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    assumed: u64,
    is_known: bool,
    pub size: u64,
    /// The provider's last count, over Docket's estimate of that request.
    correction: f64,
}

pub(crate) fn has_window(model: &ModelConfig) -> bool {
    !model.scripted && !model.form.provider.is_remote_agent()
}

impl Window {
    pub fn corrected(&self, estimate: u64) -> u64 {
        (estimate as f64 * self.correction) as u64
    }

    /// The estimate at which room is made.
    pub fn full(&self) -> u64 {
        ((self.size * FULL_PERCENT / 100) as f64 / self.correction) as u64
    }

    /// `None` if it cannot be any smaller. A request of `tokens` was refused, so a stated size above that is no guide.
    pub fn after_refusal(self, tokens: u64, stated: Option<u64>) -> Option<u64> {
        let size = stated.filter(|stated| *stated < tokens.min(self.size)).unwrap_or(tokens.min(self.size) * 3 / 4);
        Some(size.max(SMALLEST)).filter(|size| *size < self.size)
    }

    pub fn load(&self, estimate: u64) -> Load {
        Load { estimate, assumed: self.assumed, window: self.size }
    }

    /// With this answer, and the request that led to it.
    pub fn use_by(&self, answer: &Answer) -> Option<ContextUse> {
        let estimate = answer.load?.estimate;
        let asked = answer.usage.map(|usage| usage.input).filter(|counted| is_credible(*counted, estimate));
        let used = asked.unwrap_or(estimate) + size::of_text(&answer.text);
        Some(ContextUse { used, window: self.size, is_guess: !self.is_known || self.size < self.assumed })
    }
}

/// Some servers count only what their cache lacked, or report nothing as 0.
fn is_credible(counted: u64, estimate: u64) -> bool {
    counted >= estimate / 3
}

fn address(model: &ModelConfig) -> String {
    format!("{} {}", model.shown_form().endpoint, model.form.model)
}

impl Engine {
    pub(crate) fn window(&self, model: &ModelConfig, log: &Log) -> Result<Window, Problem> {
        if !has_window(model) {
            return Ok(Window { assumed: UNBOUNDED, is_known: true, size: UNBOUNDED, correction: 1.0 });
        }
        let known = model.form.context.map(u64::from).or(self.stated_windows()?.remove(&address(model)));
        let assumed = known.unwrap_or(USUAL);
        let own = log.answers().rev().map(|(_, answer)| answer).filter(|answer| answer.model == model.name);
        let last = own.into_iter().find_map(|answer| Some((answer.load?, answer.usage)));
        // What refusals showed holds until the setting changes.
        let size = last.filter(|(load, _)| load.assumed == assumed).map_or(assumed, |(load, _)| load.window);
        let correction = match last {
            Some((Load { estimate, .. }, Some(usage)))
                if estimate >= LEAST_TO_COMPARE && is_credible(usage.input, estimate) =>
            {
                (usage.input as f64 / estimate as f64).clamp(0.6, 3.0)
            }
            _ => 1.0,
        };
        Ok(Window { assumed, is_known: known.is_some(), size, correction })
    }

    pub(super) fn budget(&self, model: &ModelConfig, window: &Window) -> Budget {
        let result_characters = self.0.settings.workspace().limits.result_characters;
        Budget { result_characters, window: window.size, reads_on: has_window(model) }
    }

    fn stated_windows(&self) -> Result<BTreeMap<String, u64>, Problem> {
        let stored = self.0.store.setting(Setting::StatedWindows)?;
        Ok(stored.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default())
    }

    pub(super) fn keep_stated_window(&self, model: &ModelConfig, tokens: u64) -> Result<(), Problem> {
        let mut all = self.stated_windows()?;
        all.insert(address(model), tokens.clamp(SMALLEST, UNBOUNDED));
        Ok(self.0.store.set_setting(Setting::StatedWindows, &serde_json::json!(all).to_string())?)
    }
}

impl MemoryCommands for Engine {
    async fn context_use(&self, conversation: ConversationId) -> Result<Option<ContextUse>, Problem> {
        let Some(model) = self.active_model().ok().map(|model| model.config).filter(has_window) else {
            return Ok(None);
        };
        let mut count = 0;
        let log = self.0.store.log_back_to(conversation, None, |entry| {
            count += usize::from(!matches!(entry.body, EntryBody::Call { .. }));
            count >= ENTRIES_SEARCHED || matches!(&entry.body, EntryBody::Answer(answer) if answer.load.is_some())
        })?;
        let window = self.window(&model, &log)?;
        Ok(log.answers().next().and_then(|(_, answer)| window.use_by(answer)))
    }
}
