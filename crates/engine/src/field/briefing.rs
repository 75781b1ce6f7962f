//! Gathering an operator's day by a recipe, and keeping it for when there is no signal. No model has a part in it.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;

use docket_documents::passages;
use docket_gate::record::{Editor, READS_AT_ONCE, Unread, WEAK_SIGNAL, at, data_in, each, identity, meets};
use docket_mcp::{Caller, Connection};
use docket_protocol::*;
use docket_store::{KeptBriefing, SavedRecord};
use futures::StreamExt;
use serde_json::{Value, json};
use tokio::time::timeout;

use super::day::Day;
use super::operator::briefing_recipe;
use super::supplies::{Part, parts, stock, supplies};
use super::wording;
use crate::change_view::described;
use crate::{Engine, lock};

const MOST_JOBS: usize = 50;
const PASSAGES_PER_JOB: usize = 5;
const WARNING_WORDS: [&str; 3] = ["warning", "caution", "danger"];

fn is_warning(passage: &Passage) -> bool {
    let opens_with_one = |text: &str| {
        let first = text.split(|it: char| !it.is_alphabetic()).find(|word| !word.is_empty()).unwrap_or_default();
        WARNING_WORDS.iter().any(|word| first.eq_ignore_ascii_case(word))
    };
    opens_with_one(&passage.title) || passage.text.lines().any(opens_with_one)
}

struct Gathering<'a> {
    engine: &'a Engine,
    connection: &'a Connection,
    recipe: &'a Recipe,
    plan: &'a BriefingPlan,
    caller: &'a Caller,
    /// The jobs of the last briefing.
    last: Vec<Job>,
    gaps: Mutex<Vec<SourceGap>>,
}

impl Gathering<'_> {
    fn lacks(&self, source: String, why: String) {
        lock(&self.gaps).push(SourceGap { source, why });
    }

    async fn consult(&self, lookup: &Lookup, values: &Value) -> Result<ToolOutput, Unread> {
        self.engine.0.gate.consult(self.connection, lookup, values, self.caller).await
    }

    /// The keys of the jobs that are still to do. A list may lack fields, so their records are tested again.
    async fn keys(&self, operator: &str) -> Result<Vec<Arguments>, String> {
        let plan = self.plan;
        let answer = data_in(&self.consult(&plan.list, &json!({ "operator": operator })).await.map_err(|it| it.why())?);
        let list = plan.each.split('*').next().unwrap_or_default();
        if !each(&answer, list).iter().any(|it| it.is_array()) {
            return Err(wording::NO_LIST.to_owned());
        }
        let mut jobs = each(&answer, &plan.each);
        if is_one_page(&answer, jobs.len()) {
            self.lacks(plan.list.label.clone(), wording::ONE_PAGE.to_owned());
        }
        jobs.retain(|job| plan.when.keys().any(|path| at(job, path).is_none()) || meets(job, &plan.when));
        let day = Day::now(plan);
        jobs.sort_by_cached_key(|job| day.order(job));
        let key = |job: &Value| -> Option<Arguments> {
            plan.key.iter().map(|(name, path)| Some((name.clone(), at(job, path)?.clone()))).collect()
        };
        let mut keys: Vec<Arguments> = jobs.into_iter().map(key).collect::<Option<_>>().ok_or(wording::NO_KEY)?;
        let mut seen = HashSet::new();
        keys.retain(|key| seen.insert(key.clone()));
        if keys.len() > MOST_JOBS {
            self.lacks(plan.list.label.clone(), wording::too_many_jobs(keys.len(), MOST_JOBS));
            keys.truncate(MOST_JOBS);
        }
        Ok(keys)
    }

    async fn record(&self, key: Arguments) -> Option<SavedRecord> {
        let (parts, read) = (&self.engine.0, &self.recipe.read);
        let unread = parts.gate.fetch_to_keep(self.connection, read, &key, self.caller).await.err();
        let saved = parts.store.record_known_as(&identity(&self.connection.config.name, read, &key)).ok().flatten();
        let why = match (unread.map(|it| it.why()), &saved) {
            (None, Some(_)) => return saved,
            (Some(why), Some(_)) => wording::older_copy(&why),
            (why, None) => why.unwrap_or_else(|| wording::NOT_SAVED.to_owned()),
        };
        self.lacks(described(None, &key), why);
        saved
    }

    async fn stock(&self, needs: &[Vec<Part>]) -> HashMap<String, Part> {
        let mut seen = HashSet::new();
        let ids: Vec<&Value> = needs.iter().flatten().filter(|it| seen.insert(it.key())).map(|it| &it.id).collect();
        let Some(plan) = self.plan.parts.as_ref().filter(|_| !ids.is_empty()) else { return HashMap::new() };
        let answer = self.consult(&plan.stock, &json!({ "parts": ids })).await;
        let answer = answer.map_err(|unread| self.lacks(plan.stock.label.clone(), unread.why()));
        answer.map(|it| stock(&plan.found, &data_in(&it))).unwrap_or_default()
    }

    /// The warnings, and the rest. A signal that goes midway does not take the saved ones away.
    async fn passages(&self, job: &SavedRecord) -> (Vec<Passage>, Vec<Passage>) {
        let Some(lookup) = &self.plan.procedures else { return Default::default() };
        let answer = match self.consult(lookup, &job.reading.record).await {
            Ok(answer) => answer,
            Err(unread) => {
                let last = self.last.iter().find(|last| last.record == job.id);
                let last = last.filter(|it| !it.warnings.is_empty() || !it.procedures.is_empty());
                let why = last.map_or_else(|| unread.why(), |_| wording::older_copy(&unread.why()));
                self.lacks(format!("{} ({})", lookup.label, described(None, &job.reading.key)), why);
                return last.map(|it| (it.warnings.clone(), it.procedures.clone())).unwrap_or_default();
            }
        };
        let (warnings, mut others): (Vec<_>, Vec<_>) = passages(&answer).into_iter().partition(is_warning);
        others.truncate(PASSAGES_PER_JOB);
        (warnings, others)
    }

    async fn also(&self, operator: &str) -> Vec<(String, ToolOutput)> {
        let mut answers = Vec::new();
        for lookup in &self.plan.also {
            match self.consult(lookup, &json!({ "operator": operator })).await {
                Ok(output) => answers.push((lookup.label.clone(), output)),
                Err(unread) => self.lacks(lookup.label.clone(), unread.why()),
            }
        }
        answers
    }

    async fn gather(&self, operator: &str, keys: Vec<Arguments>) -> KeptBriefing {
        let reads: Vec<_> = keys.into_iter().map(|key| self.record(key)).collect();
        let saved: Vec<_> = futures::stream::iter(reads).buffered(READS_AT_ONCE).collect().await;
        let mut saved: Vec<SavedRecord> = saved.into_iter().flatten().collect();
        saved.retain(|job| meets(&job.reading.record, &self.plan.when));

        let needed = |job: &SavedRecord| self.plan.parts.as_ref().map(|it| parts(&it.needed, &job.reading.record));
        let needs: Vec<Vec<Part>> = saved.iter().map(|job| needed(job).unwrap_or_default()).collect();
        let searches: Vec<_> = saved.iter().map(|job| self.passages(job)).collect();
        let found = futures::stream::iter(searches).buffered(READS_AT_ONCE).collect::<Vec<_>>();
        let (stock, found, also) = futures::future::join3(self.stock(&needs), found, self.also(operator)).await;

        let job =
            |((SavedRecord { id, reading, .. }, needs), (warnings, procedures)): ((SavedRecord, &Vec<Part>), _)| {
                let parts = supplies(needs, &stock);
                (Job { record: id, due: None, later: false, parts, warnings, procedures }, reading.record)
            };
        let (jobs, shortages) =
            Day::now(self.plan).arrange(saved.into_iter().zip(&needs).zip(found).map(job).collect());
        let mut gaps = std::mem::take(&mut *lock(&self.gaps));
        gaps.sort_by(|one, other| one.source.cmp(&other.source));
        let briefing = Briefing { operator: operator.to_owned(), at: Timestamp::now(), jobs, shortages, gaps };
        KeptBriefing { connection: self.connection.config.name.clone(), briefing, also }
    }
}

impl Engine {
    /// The last briefing stays unless the jobs could be listed: a try with no signal must not cost the person their day.
    pub(crate) async fn gather_briefing(&self, operator: &str, caller: &Caller) -> Result<KeptBriefing, Problem> {
        let (gate, connections) = (&self.0.gate, self.known_connections());
        let found = connections.iter().find_map(|it| Some((it, briefing_recipe(it)?)));
        let (known, recipe) = found.ok_or_else(wording::no_briefing_plan)?;
        let (name, plan) = (&known.config.name, recipe.briefing.as_deref().ok_or_else(wording::no_briefing_plan)?);
        let unread = |why: &str| wording::jobs_unread(&plan.list.label, &known.title(), why);

        let revived = caller.cancel.run_until_cancelled(timeout(WEAK_SIGNAL, self.0.connections.revive(name))).await;
        let revived = revived.ok_or_else(wording::stopped)?.map_err(|_| unread(&Unread::Unanswered.why()))?;
        revived.map_err(|problem| unread(&problem.message))?;
        for tool in recipe.tools.iter().chain([&recipe.read]) {
            gate.look_up(name, tool, caller).await;
        }
        let connection = gate.known(name).filter(|it| Editor::of_read(it, &recipe.read).is_some());
        let connection = &connection.ok_or_else(wording::no_briefing_plan)?;

        let last = self.0.store.briefing()?.map(|kept| kept.briefing.jobs).unwrap_or_default();
        let gathering = Gathering { engine: self, connection, recipe, plan, caller, last, gaps: Mutex::default() };
        let keys = gathering.keys(operator).await.map_err(|why| unread(&why))?;
        let listed = keys.len();
        let kept = gathering.gather(operator, keys).await;
        let is_denied = caller.denial.as_ref().is_some_and(|denial| denial.get().is_some());
        if caller.cancel.is_cancelled() || is_denied {
            return Err(wording::stopped());
        }
        if let Some(gap) = kept.briefing.gaps.first().filter(|_| listed > 0 && kept.briefing.jobs.is_empty()) {
            return Err(unread(&gap.why));
        }
        // The person may have signed out, or switched, meanwhile.
        let now = gate
            .known(name)
            .filter(|now| (&now.destination, &now.account) == (&connection.destination, &connection.account));
        gate.keep_service(&now.ok_or_else(wording::stopped)?)?;
        self.0.store.keep_briefing(&kept)?;
        self.announce_workspace();
        Ok(kept)
    }
}
