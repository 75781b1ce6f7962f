use docket_protocol::{ImportCommands, ImportFrom, ImportPreview, ImportedConnection, Problem};
use docket_workspace::import::{self, FoundSecret};

use crate::{Engine, wording};

impl Engine {
    fn found_in(&self, from: &ImportFrom) -> Result<ImportPreview, Problem> {
        import::preview(&self.0.settings.workspace().root, from, &self.0.settings.environment)
    }

    fn check_import(&self, connection: &ImportedConnection) -> Result<(), Problem> {
        self.check_address(&connection.address).map_err(|why| wording::not_importable(&connection.name, why))
    }
}

impl ImportCommands for Engine {
    async fn importable_apps(&self) -> Result<Vec<String>, Problem> {
        Ok(import::apps(&self.0.settings.environment))
    }

    async fn preview_import(&self, from: ImportFrom) -> Result<ImportPreview, Problem> {
        let mut preview = self.found_in(&from)?;
        preview.connections.retain(|it| self.check_import(it).map_err(|why| preview.problems.push(why)).is_ok());
        Ok(preview)
    }

    async fn import_connections(&self, from: ImportFrom, names: Vec<String>) -> Result<(), Problem> {
        let found = self.found_in(&from)?.connections;
        found.iter().filter(|it| names.contains(&it.name)).try_for_each(|it| self.check_import(it))?;
        let secrets = self.edit(|root| import::add(root, &from, &names, &self.0.settings.environment))?;
        for FoundSecret { connection, name, value } in secrets {
            self.0.connections.store_secret(&connection, &name, value).await?;
        }
        Ok(())
    }
}
