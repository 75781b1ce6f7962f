//! Work in the field: who the person is, their day, and the cards of their records.

pub(crate) mod briefing;
pub(crate) mod cards;
mod day;
pub(crate) mod operator;
mod subjects;
mod supplies;
mod wording;

use docket_documents::show_output;
use docket_protocol::*;
use docket_store::KeptBriefing;

use crate::Engine;

impl FieldCommands for Engine {
    async fn records_of_turn(&self, conversation: ConversationId, answer: EntryId) -> Result<Vec<RecordId>, Problem> {
        let is_start = |entry: &Entry| matches!(entry.body, EntryBody::Message { .. });
        self.subjects(&self.0.store.log_back_to(conversation, Some(answer), is_start)?)
    }

    async fn act_on_record(
        &self,
        conversation: Option<ConversationId>,
        record: RecordId,
        action: String,
        note: String,
    ) -> Result<ConversationId, Problem> {
        self.look_again(record, &action).await?;
        self.draw_up(conversation, self.action_step(record, &action, &note)?).await
    }

    async fn today(&self) -> Result<Option<Today>, Problem> {
        let Some(KeptBriefing { connection, mut briefing, also }) = self.0.store.briefing()? else { return Ok(None) };
        let Some(connection) = self.service_of_records(&connection)? else { return Ok(None) };
        self.arrange_for_today(&mut briefing, &connection)?;
        let also = also.into_iter().map(|(label, output)| FurtherRead { label, result: show_output(&output) });
        Ok(Some(Today { briefing, also: also.collect() }))
    }

    async fn refresh_today(&self) -> Result<(), Problem> {
        let last = self.0.store.briefing()?.map(|kept| kept.briefing.operator);
        let name = operator::name(&self.0.store)?.or(last).ok_or_else(wording::name_needed)?;
        self.gather_briefing(&name, &self.background_caller()).await.map(drop)
    }

    async fn set_operator_name(&self, name: String) -> Result<(), Problem> {
        operator::keep_name(&self.0.store, &name)?;
        self.announce_workspace();
        Ok(())
    }
}
