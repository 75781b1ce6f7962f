//! `.docket` files: what goes into one, and what one may do to the computer that opens it.

use std::fs;
use std::path::PathBuf;

use docket_protocol::Problem;
use docket_workspace::handover::{Offer, Standing, export, last_unpacked};
use docket_workspace::{Auth, DataFolder, Workspace};
use serde_json::{Value, json};

use crate::{Folder, assert_says, variables};

const RECIPE: &str = "connection = 'cms'\n[[recipes]]\ntools = ['set']\nkey = { id = 'id' }\nread = 'get'\n";

/// Another person's computer.
struct Colleague {
    home: Folder,
    data: DataFolder,
}

impl Colleague {
    fn new() -> Self {
        let home = Folder::empty();
        Self { data: DataFolder::at(&home.path().join("data")).unwrap(), home }
    }

    fn file(&self) -> PathBuf {
        self.home.path().join("team.docket")
    }

    fn gets(&self, admin: &Folder) -> Offer {
        export(&admin.load(), &self.file()).unwrap();
        Offer::read(&self.file(), &self.data).unwrap()
    }

    /// A file that somebody wrote by hand.
    fn reads(&self, members: Value) -> Result<Offer, Problem> {
        let mut file = json!({"docket": 1, "id": "team", "name": "Team"});
        file.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
        self.home.write("team.docket", file.to_string());
        Offer::read(&self.file(), &self.data)
    }
}

#[track_caller]
fn accepted(offer: &Offer) -> Workspace {
    offer.accept().unwrap();
    let workspace = Workspace::load(offer.folder(), &variables(&[])).unwrap();
    assert_eq!(workspace.problems, []);
    workspace
}

fn admin(connections: Value) -> Folder {
    Folder::with("mcp.json", json!({"mcpServers": connections}).to_string())
}

#[test]
fn a_workspace_without_keys_arrives_whole_and_under_an_id_of_its_own() {
    let admin = admin(json!({
        "cms": {"url": "https://cms.example/mcp?site=7", "title": "Website", "profile": "execute", "readOnly": ["get"],
            "scrub": ["force"], "timeout": 2.5, "auth": {"type": "oauth", "clientId": "c", "scopes": ["a"], "resource": false}},
        "notes": {"command": "notes", "args": ["${workspaceFolder}"], "env": {"LEVEL": "debug"}, "disabled": true}}));
    admin.write(
        "docket.toml",
        "id = 'web'\nname = 'Web “team”'\n[[starters]]\ntitle = 'T'\nprompt = 'P'\n[limits]\nsteps = 40\n\
         [models.'gpt-4.1']\nprovider = 'azure'\nendpoint = 'https://a.example'\nmodel = 'm'\napi = 'responses'\n\
         auth = 'azure'\ntenant_id = 't'\nclient_id = 'c'",
    );
    admin.write("instructions.md", "Be brief.\n\nSay “please”.\n");
    admin.write("skills/a/SKILL.md", "---\nname: 'Stock: \"check\"'\ndescription: When asked.\n---\n1. Look.");
    admin.write("recipes/cms.toml", RECIPE);

    let (sent, got) = (admin.load(), accepted(&Colleague::new().gets(&admin)));
    assert_eq!((&got.connections, &got.models, &got.skills), (&sent.connections, &sent.models, &sent.skills));
    assert_eq!((&got.name, &got.instructions, &got.starters), (&sent.name, &sent.instructions, &sent.starters));
    assert_eq!((got.limits, got.connections[0].recipes.len()), (sent.limits, 1));
    assert_ne!(got.id, sent.id);
}

#[test]
fn no_key_goes_in_wherever_it_is_kept() {
    let admin = Folder::with(
        "mcp.json",
        r#"{"mcpServers": {
            // hidden-in-a-comment
            "cms": {"url": "https://cms.example/mcp?token=hidden-1", "note": "hidden-2",
                "headers": {"Authorization": "Bearer hidden-3", "X-Site": "${env:SITE}", "X-Pair": "pwd=hidden-4;user=${env:SITE}"},
                "auth": {"clientId": "c", "clientSecret": "hidden-5"}},
            "notes": {"command": "notes", "args": ["--api-key", "hidden-6", "${NOTES_TOKEN:-hidden-7}"],
                "env": {"PASSWORD": "hidden-8"}}}}"#,
    );
    admin.write(
        "docket.toml",
        "[models.gate]\nprovider = 'openai'\nendpoint = 'https://g.example/v1?k=hidden-9'\nmodel = 'm'",
    );
    admin.write(
        ".env",
        "SITE=hidden-10\nAZURE_OPENAI_ENDPOINT=https://a.example\nAZURE_OPENAI_DEPLOYMENT=chat\n\
         AZURE_OPENAI_API_KEY=hidden-11\nTOOLBOX_MCP_URL=https://t.example/mcp?s=hidden-12\nTOOLBOX_API_KEY=hidden-13",
    );
    let colleague = Colleague::new();
    let left_out = export(&admin.load(), &colleague.file()).unwrap().left_out.join("\n");
    let text = colleague.home.read("team.docket");
    assert!(!text.contains("hidden") && !text.contains("${env:") && !left_out.contains("hidden"), "{text}");
    assert!(!text.contains(admin.path().to_str().unwrap()));
    for name in [".env", "AUTHORIZATION", "CLIENT_SECRET", "SITE", "NOTES_TOKEN", "TOOLBOX_API_KEY", "“chat”", "“gate”"]
    {
        assert!(left_out.contains(name), "{name} is not in {left_out}");
    }

    let offer = Offer::read(&colleague.file(), &colleague.data).unwrap();
    let (listing, got) = (offer.listing().join("\n"), accepted(&offer));
    assert!(listing.contains("https://a.example") && listing.contains("https://t.example"), "{listing}");
    assert_eq!((got.models.len(), got.connections.len()), (2, 3));
    assert!(got.models.iter().all(|model| model.key_variable.is_none()));
}

#[test]
fn a_key_that_is_repeated_in_the_instructions_or_a_broken_entry_stops_the_export() {
    let admin = Folder::with(".env", "CMS_TOKEN=open-sesame");
    admin.write("instructions.md", "The token is open-sesame.");
    let file = admin.path().join("team.docket");
    assert_says(&export(&admin.load(), &file).unwrap_err(), "CMS_TOKEN");
    assert_says(&export(&Folder::with_connection("").load(), &file).unwrap_err(), "cms");
    assert!(!file.exists());
}

#[test]
fn a_password_from_a_connection_or_the_environment_that_is_repeated_stops_the_export() {
    for password in ["open-sesame", "${env:DB_PASSWORD}"] {
        let admin = admin(json!({"db": {"command": "db", "args": ["open-sesame"], "env": {"DB_PASSWORD": password}}}));
        let workspace = Workspace::load(admin.path(), &variables(&[("DB_PASSWORD", "open-sesame")])).unwrap();
        assert_says(&export(&workspace, &admin.path().join("team.docket")).unwrap_err(), "DB_PASSWORD");
    }
}

#[test]
fn a_short_key_under_an_ordinary_name_stays_behind_and_the_export_shows_what_it_carries() {
    let admin = admin(json!({
        "cms": {"url": "https://cms.example/a1b2?site=7", "headers": {"X-Login": "c3d4:${secret:REST}"}},
        "db": {"command": "db", "args": ["-p", "4711", "--login=g7h8", "-uMe1", "me:mine", "db://host?x=i9"],
            "env": {"LOGIN": "e5f6", "WORD": "swordfish", "TOKEN": "hidden"}}}));
    let expected = [
        "Service “cms”: https://cms.example/a1b2?site=7",
        "Service “cms”: X-Login=${secret:X_LOGIN}",
        "Service “db”: db -p '${secret:P}' '--login=${secret:LOGIN_2}' '${secret:ARGUMENT}' '${secret:ARGUMENT_3}' \
         '${secret:ARGUMENT_4}'",
        "Service “db”: LOGIN=${secret:LOGIN}",
        "Service “db”: TOKEN=${secret:TOKEN}",
        "Service “db”: WORD=${secret:WORD}",
    ];
    let exported = export(&admin.load(), &admin.path().join("team.docket")).unwrap();
    assert_eq!(exported.carried, expected);
    assert!(exported.left_out.concat().contains("notSecret"));
}

#[test]
fn a_word_after_an_option_could_be_a_password_and_stays_behind() {
    let admin = admin(json!({"db": {"command": "npx", "args": ["-y", "db", "serve", "-p", "swordfish", "--as=me"]}}));
    let exported = export(&admin.load(), &admin.path().join("team.docket")).unwrap();
    assert_eq!(exported.carried, ["Service “db”: npx -y db serve -p '${secret:P}' '--as=${secret:AS}'"]);
}

#[test]
fn a_password_in_an_address_stays_behind_whatever_signs_it_has() {
    let carried = |address: &str| {
        let admin = admin(json!({"db": {"command": "db", "args": [address], "env": {"DB_URL": address}}}));
        export(&admin.load(), &admin.path().join("team.docket")).unwrap().carried
    };
    for password in ["Tr0ub/4dor", "Tr0ub?4dor", "12/4dor", "12?4dor", "/4dor", "Tr@ub/4dor", "Tr?ub=4dor", "4dor/=="] {
        let carried = carried(&format!("postgresql://app:{password}@db/stock"));
        let is_asked_for = |line: &String| line.contains("postgresql://app:${secret:") && line.contains("}@db/stock");
        assert!(carried.len() == 2 && carried.iter().all(is_asked_for), "{carried:?}");
    }
    // This reads as a port and a path too, so all of it is asked for.
    assert!(!carried("https://app:12/4dor@db/stock").concat().contains("4dor"));
}

#[test]
fn ordinary_commands_and_what_is_listed_as_no_secret_arrive_as_they_are() {
    let image = format!("ghcr.io/team/server@sha256:{}", "a1".repeat(32));
    let admin = admin(json!({
        "npx": {"command": "npx", "args": ["-y", "@team/s3-server@1.2.3", "--port", "8080", "--readOnly", "C:\\Data 2"]},
        "uvx": {"command": "uvx", "args": ["--from", "notes-server==0.4", "server2.py", "--transport=stdio", "../docs"]},
        "box": {"command": "docker", "args": ["run", "-i", "--rm", "-e", "SITE_URL", image, "notes:latest"],
            "env": {"SITE_URL": "https://cms.example/api", "DEBUG": "true", "DATA": "${workspaceFolder}/data"}},
        "own": {"command": "own", "args": ["--zone", "B2", "--floor=C3"], "env": {"KEYBOARD": "de", "REGION": "emea"},
            "notSecret": ["B2", "C3", "KEYBOARD", "REGION"]},
        "site": {"command": "site", "args": ["--country-code", "DE", "--sort-key=LONDON01"], "notSecret": ["DE", "LONDON01"]},
        "web": {"url": "https://cms.example", "headers": {"Accept": "text/x", "X-Auth": "ApiKey ${secret:KEY}"}}}));
    assert_eq!(accepted(&Colleague::new().gets(&admin)).connections, admin.load().connections);
}

#[test]
fn this_computers_azure_sign_in_is_not_passed_on() {
    let variables =
        "AZURE_OPENAI_ENDPOINT=https://a.example\nAZURE_OPENAI_DEPLOYMENT=chat\nTOOLBOX_MCP_URL=https://t.example";
    let got = accepted(&Colleague::new().gets(&Folder::with(".env", variables)));
    assert_eq!((&got.models[0].form.entra, &got.connections[0].auth), (&None, &Auth::Key { header: None }));
}

#[test]
fn a_file_that_would_use_what_is_on_the_computer_or_hides_a_host_is_refused() {
    let url = "https://new.example/mcp";
    let service = |entry: Value| json!({"connections": {"cms": entry}});
    let model = |key: &str, value: &str| json!({"models": {"chat": {"provider": "azure", "endpoint": url, "model": "m", key: value}}});
    let colleague = Colleague::new();
    for (members, words) in [
        (service(json!({"url": url, "headers": {"X": "${env:OPENAI_API_KEY}"}})), "OPENAI_API_KEY"),
        (service(json!({"serverUrl": "https://new.example/${ ENV : TOKEN }"})), "TOKEN"),
        (service(json!({"url": url, "auth": {"clientSecret": "${TOKEN:-x}"}})), "TOKEN"),
        (service(json!({"command": "notes", "env": {"A": "${TOKEN}"}})), "TOKEN"),
        (service(json!({"url": "https://known.example${secret:REST}"})), "which host"),
        (service(json!({"url": url, "auth": "azure"})), "Azure sign-in"),
        (service(json!({"url": url, "preset": "foundry"})), "Azure sign-in"),
        (
            service(json!({"url": url, "auth": {"type": "azure", "clientId": "c", "managedIdentity": true}})),
            "Azure sign-in",
        ),
        (service(json!({"url": url, "envFile": ".env"})), "cms"),
        (model("keyVariable", "OPENAI_API_KEY"), "OPENAI_API_KEY"),
        (model("auth", "azure"), "Azure sign-in"),
        (json!({"approvals": []}), "damaged"),
        (json!({"docket": 2}), "newer Docket"),
        (json!({"docket": "1"}), "must be the number 1"),
        (json!({"docket": 1.0}), "must be the number 1"),
        (json!({"docket": null}), "not a Docket workspace file"),
        (json!({"name": "Team\nAll is well"}), "one line"),
        (json!({"instructions": ["x".repeat(300_000)]}), "256 KB"),
        (json!({"instructions": ["x".repeat(9_000_000)]}), "8192 KB"),
        (json!({"recipes": vec![[""]; 101]}), "at most 100"),
    ] {
        assert_says(&colleague.reads(members).err().unwrap_or_else(|| panic!("accepted: {words}")), words);
    }
    assert!(!colleague.data.received_workspaces().exists());
}

#[test]
fn no_name_in_a_file_becomes_a_path() {
    let colleague = Colleague::new();
    let skills =
        ["../../../out", "C:\\out", "nul"].map(|name| json!({"name": name, "description": "D", "text": ["T"]}));
    let got = accepted(&colleague.reads(json!({"id": "../../out", "skills": skills})).unwrap());
    assert_eq!(got.root.parent(), Some(&*colleague.data.received_workspaces()));
    assert_eq!((got.skills.len(), fs::read_dir(got.root.join("skills")).unwrap().count()), (3, 3));
}

#[test]
fn a_newer_file_says_what_differs_and_loses_no_edit() {
    let admin = admin(json!({"cms": {"url": "https://one.example"}, "old": {"command": "old"}}));
    admin.write("instructions.md", "First.\n");
    admin.write("skills/a/SKILL.md", "Look.");
    let colleague = Colleague::new();
    let first = accepted(&colleague.gets(&admin));
    fs::write(first.root.join("instructions.md"), "Mine.").unwrap();
    assert!(colleague.gets(&admin).is_accepted());

    admin.write("mcp.json", r#"{"mcpServers": {"cms": {"url": "https://two.example"}, "new": {"command": "a\nb"}}}"#);
    fs::remove_dir_all(admin.path().join("skills")).unwrap();
    let offer = colleague.gets(&admin);
    let expected = [
        "Changed: Service “cms”\nhttps://two.example\nAccess: Look only\nMoved from https://one.example",
        "New: Service “new”\nRuns 'a\\nb'\nAccess: Look only",
        "Removed: Service “old”",
        "Skills or recipes change.",
    ];
    assert_eq!(offer.differences(), expected);
    let second = accepted(&offer);
    assert_eq!((&second.id, second.instructions.as_str(), second.skills.len()), (&first.id, "Mine.", 0));

    admin.write("instructions.md", "Second.\n");
    let offer = colleague.gets(&admin);
    assert!(offer.differences().concat().contains("replaces your edits to instructions.md"));
    assert_eq!(accepted(&offer).instructions, "Second.\n");
    assert_eq!(fs::read_to_string(first.root.join("your-edits/1/instructions.md")).unwrap(), "Mine.");
}

#[test]
fn what_the_colleague_deleted_stays_deleted_until_the_sender_changes_it() {
    let admin = admin(json!({"cms": {"url": "https://one.example"}}));
    admin.write("skills/a/SKILL.md", "Look.");
    admin.write("recipes/cms.toml", RECIPE);
    let colleague = Colleague::new();
    let first = accepted(&colleague.gets(&admin));
    for part in ["skills", "recipes"] {
        fs::remove_dir_all(first.root.join(part)).unwrap();
    }
    assert!(colleague.gets(&admin).is_accepted());

    admin.write("instructions.md", "Second.\n");
    assert_eq!(accepted(&colleague.gets(&admin)).skills, []);

    admin.write("skills/a/SKILL.md", "Look twice.");
    fs::remove_file(first.root.join("docket.toml")).unwrap();
    let got = accepted(&colleague.gets(&admin));
    assert_eq!((&got.id, got.skills.len(), got.connections[0].recipes.len()), (&first.id, 1, 0));
}

#[test]
fn a_policys_file_that_is_out_of_reach_stands_for_what_was_accepted() {
    let colleague = Colleague::new();
    let on_share = colleague.home.path().join("on-share.docket");
    let look_up = || Standing::look_up(&on_share, &colleague.data);
    let offer = colleague.reads(json!({})).unwrap();
    assert_says(&look_up().err().unwrap(), "There is no file");

    fs::copy(colleague.file(), &on_share).unwrap();
    assert!(matches!(look_up(), Ok(Standing::File(_))) && !colleague.data.received_workspaces().exists());
    // It is a copy from elsewhere that gets the yes.
    offer.accept().unwrap();
    assert!(matches!(look_up(), Ok(Standing::File(found)) if found.is_accepted()));

    fs::write(&on_share, "{}").unwrap();
    assert_says(&look_up().err().unwrap(), "not a Docket workspace file");
    fs::remove_file(&on_share).unwrap();
    assert!(matches!(look_up(), Ok(Standing::Folder(folder)) if folder == offer.folder()));

    fs::remove_dir_all(offer.folder()).unwrap();
    assert_eq!(last_unpacked(&on_share, &colleague.data), None);
}
