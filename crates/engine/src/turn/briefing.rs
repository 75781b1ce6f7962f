//! The briefing as the model meets it: a built-in tool, and a word on who the person is.

use docket_gate::record::data_in;
use docket_model::ToolSpec;
use docket_protocol::*;
use docket_store::KeptBriefing;
use serde_json::{Value, json};

use super::Run;
use super::built_in::{PREPARE_BRIEFING, answer, spec, text_argument};
use super::sources::Numbers;
use super::step::Place;
use crate::field::operator;

pub(super) fn tool() -> ToolSpec {
    let description = "Gathers the person's open jobs, ranked, with their parts, stock, warnings and procedures, and \
        saves it all on the Today screen for work with no signal. Call it for a briefing, or when they ask what is on \
        today. Keep its order, put warnings first, and name everything under `could_not_read`. A stock of null is \
        unknown, not zero. It reserves nothing.";
    let name = "Their name as dispatch spells it. It is used only while Docket does not know it.";
    spec(PREPARE_BRIEFING, description, json!({ "name": { "type": "string", "description": name } }), &[])
}

pub(super) fn about(Operator { name, .. }: &Operator) -> String {
    let who = match name {
        Some(name) => {
            format!("Dispatch knows the person as {name:?}. “My” jobs are those assigned to exactly that name.")
        }
        None => "Docket does not know the name under which dispatch assigns the person's jobs. Ask, and do not guess."
            .into(),
    };
    format!(
        "{who} If you cannot read a number in their photo or note for certain, ask before you propose a change. Take \
         figures only from passages that you cite, with warnings first, and say so if you found none."
    )
}

impl Run {
    pub(super) async fn prepare_briefing(&self, place: &Place) -> Result<(), Problem> {
        let (engine, started_at) = (&self.engine, Timestamp::now());
        let name = operator::name(&engine.0.store)?.unwrap_or_else(|| text_argument(&place.call, "name"));
        let Some(name) = operator::checked(&name).ok().filter(|name| !name.is_empty()) else {
            let reason = "Ask the person for their name as dispatch spells it, and give it as `name`.".to_owned();
            return engine.record(place, Fate::Refused { reason });
        };
        let fate = match (engine.gather_briefing(name, &self.own_caller(None)).await, self.denied()) {
            _ if self.cancel.is_cancelled() => return Ok(()),
            (_, Some(denied)) => denied,
            (Err(problem), _) => Fate::Unanswered { problem, started_at },
            (Ok(kept), _) => {
                let (report, sources) = self.report(&kept)?;
                Fate::Answered { output: answer(report.to_string()), scrubbed: Vec::new(), sources, started_at }
            }
        };
        engine.record(place, fate)
    }

    /// Only today's warnings come with their text. What failed comes first, where no cut can reach it.
    fn report(&self, KeptBriefing { briefing, also, .. }: &KeptBriefing) -> Result<(Value, Vec<Source>), Problem> {
        let store = &self.engine.0.store;
        let mut numbers = Numbers::of(&store.log(self.conversation)?);
        let (mut today, mut later, mut sources) = (Vec::new(), Vec::new(), Vec::<Source>::new());
        for job in &briefing.jobs {
            let record = store.record(job.record)?.map(|saved| saved.reading.record);
            if job.later {
                later.push(json!({ "record": record }));
                continue;
            }
            let mut warnings = Vec::new();
            for source in job.warnings.iter().map(|passage| numbers.give(passage.clone())) {
                warnings.push(json!({ "number": source.number, "content": source.passage.text }));
                if !sources.contains(&source) {
                    sources.push(source);
                }
            }
            let procedures: Vec<&String> = job.procedures.iter().map(|passage| &passage.title).collect();
            today.push(json!({ "record": record, "warnings": warnings, "parts": job.parts, "procedures": procedures }));
        }
        let told = |output: &ToolOutput| {
            Some(data_in(output)).filter(|it| !it.is_null()).unwrap_or_else(|| output.text().into())
        };
        let also: Arguments = also.iter().map(|(label, output)| (label.clone(), told(output))).collect();
        let report = json!({
            "for": briefing.operator,
            "as_of": jiff::ZonedDateTime::now().strftime("%Y-%m-%d %H:%M %:z").to_string(),
            "could_not_read": briefing.gaps,
            "short_or_unknown_today": briefing.shortages,
            "today": today,
            "later": later,
            "also": also,
        });
        Ok((report, sources))
    }
}
