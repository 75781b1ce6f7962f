use super::*;

impl App {
    async fn briefing(&self) -> Briefing {
        self.engine.today().await.unwrap().unwrap().briefing
    }

    /// In the briefing's order, or else in order of id.
    async fn orders(&self, of_briefing: bool) -> Vec<String> {
        let records = self.engine.list_records().await.unwrap();
        let id = |it: &RecordSummary| it.facts.iter().find(|fact| fact.label == "Work order").unwrap().text.clone();
        if of_briefing {
            let jobs = self.briefing().await.jobs;
            return jobs.iter().map(|job| id(records.iter().find(|it| it.id == job.record).unwrap())).collect();
        }
        let mut pinned: Vec<String> = records.iter().filter(|it| it.pinned).map(id).collect();
        pinned.sort();
        pinned
    }
}

#[tokio::test]
async fn job_morning_briefing() {
    let (mut app, practice) = practise().await;
    app.edit_recipes("read = \"get_network_status\" }", "read = \"get_network_status\" }, { label = \"Weather\", read = \"get_network_status\", with = { area = \"Sky\" } }").await;
    let asked_at = Timestamp::now();
    let chat = app.ask(BRIEFING).await;
    let rows: Vec<_> = chat.answer().lines().filter_map(|it| it.strip_prefix("| WO-")).map(|row| &row[..3]).collect();
    assert_eq!(rows, ["001", "003", "002"]);
    for part in ["Weather. Area not found", "as live", "test the pole", "4 needed, stock is 3", "212 customers"] {
        assert!(chat.answer().contains(part), "{part} in {}", chat.answer());
    }

    practice.set_switch(PracticeSwitch::NoSignal, true).await.unwrap();
    app.reopen_practice().await;
    assert!(app.engine.refresh_today().await.unwrap_err().message.contains("Work orders"));
    let Today { briefing, also } = app.engine.today().await.unwrap().unwrap();
    assert_eq!(app.orders(true).await, ["WO-001", "WO-003", "WO-002", "WO-004", "WO-005"]);
    assert_eq!(briefing.jobs.iter().map(|job| job.later).collect::<Vec<_>>(), [false, false, false, true, true]);
    assert!(briefing.at >= asked_at);
    assert_eq!((&*briefing.gaps[0].source, briefing.gaps.len(), &*also[0].label), ("Weather", 1, "Network"));
    let short = briefing.shortages.iter().map(|it| (&*it.part, it.needed, it.in_stock));
    assert_eq!(short.collect::<Vec<_>>(), [("FIB-010", Some(4.0), Some(3.0))]);
    let first = &briefing.jobs[0];
    assert!(first.warnings[0].text.contains("as live") && first.parts.len() == 4);
    assert!(first.procedures.iter().any(|passage| passage.text.contains("0.10 dB")));
}

#[tokio::test]
async fn a_finished_job_makes_way_for_the_next_even_while_its_change_waits() {
    let (app, practice) = practise().await;
    app.ask(BRIEFING).await;
    assert_eq!(app.briefing().await.shortages.len(), 1);
    app.approved(&app.press("WO-001", "Complete", "").await).await;
    assert_eq!(app.orders(true).await, ["WO-003", "WO-002", "WO-001", "WO-004", "WO-005"]);
    assert_eq!(app.briefing().await.shortages, [], "no other job needs the part");

    practice.set_switch(PracticeSwitch::NoSignal, true).await.unwrap();
    app.queue("WO-003", "Complete", "").await;
    assert_eq!(app.orders(true).await, ["WO-002", "WO-001", "WO-003", "WO-004", "WO-005"]);
}

#[tokio::test]
async fn a_job_that_falls_due_after_the_briefing_takes_its_place_and_its_share_of_the_stock() {
    let (app, practice) = practise().await;
    let parts = json!([{"part_id": "FIB-004", "quantity": 6}]);
    app.dispatch_sets("WO-005", json!({"parts_needed": parts, "priority": "critical"})).await;
    app.ask(BRIEFING).await;
    assert_eq!(app.briefing().await.shortages.len(), 1);

    app.dispatch_sets("WO-005", json!({"due_date": order(&practice, "WO-002").due_date})).await;
    app.engine.refresh_record(app.card("WO-005").await.id).await.unwrap();
    assert_eq!(app.orders(true).await[..2], ["WO-001", "WO-005"]);
    let Briefing { jobs, shortages, .. } = app.briefing().await;
    assert_eq!((jobs[1].later, &*shortages[0].part, shortages[0].in_stock), (false, "FIB-004", Some(6.0)));
}

#[tokio::test]
async fn a_new_briefing_frees_the_pins_of_the_last_and_leaves_the_persons_own() {
    let (app, _practice) = practise().await;
    app.ask(BRIEFING).await;
    app.engine.pin_record(app.card("WO-002").await.id, true).await.unwrap();
    app.engine.set_operator_name(" South crew 1 ".into()).await.unwrap();
    app.ask(BRIEFING).await;
    assert_eq!(app.orders(false).await, ["WO-002", "WO-007", "WO-008"]);

    app.engine.set_operator_name("south crew".into()).await.unwrap();
    app.engine.refresh_today().await.unwrap();
    assert_eq!((app.briefing().await.jobs, app.orders(false).await), (vec![], vec!["WO-002".to_owned()]));
    app.engine.sign_out("field".into()).await.unwrap();
    assert_eq!(app.engine.today().await.unwrap(), None);
}

#[tokio::test]
async fn sources_that_fail_leave_stock_unknown_and_the_saved_warnings_in_place() {
    let (mut app, _practice) = practise().await;
    app.ask(BRIEFING).await;
    app.edit_recipes("read = \"check_stock_batch\"", "read = \"update_work_order\"").await;
    app.edit_recipes("queries = [\"{title}\"]", "queries = [\"{nothing}\"]").await;
    app.engine.refresh_today().await.unwrap();
    let Briefing { jobs, shortages, gaps, .. } = app.briefing().await;
    assert!(shortages.len() > 4 && shortages.iter().all(|it| it.in_stock.is_none()), "{shortages:#?}");
    assert!(jobs[0].warnings[0].text.contains("as live"));
    assert!(gaps[0].source == "Procedures (WO-001)" && gaps[0].why.contains("saved earlier"), "{gaps:#?}");
    assert_eq!(gaps.last().unwrap().source, "Stock");
}

#[tokio::test]
async fn any_model_is_told_the_name_and_can_prepare_the_briefing() {
    let (mut app, _practice) = practise().await;
    std::fs::write(app.folder.path().join("practice/.env"), app.model.env_file()).unwrap();
    app.reopen_practice().await;
    let workspace = app.engine.workspace().await.unwrap();
    let model = workspace.models.iter().find(|it| !it.scripted).unwrap();
    app.engine.choose_model(model.name.clone()).await.unwrap();
    assert_eq!(workspace.operator.map(|it| (it.name, it.asked)), Some((None, false)));

    app.model.push([ModelReply::calls("a", "prepare_briefing", "{}"), says("Who are you?")]);
    app.ask("What's on today?").await;
    assert!(app.told("a").contains("Ask the person for their name"));

    assert!(app.engine.set_operator_name("South\ncrew".into()).await.is_err());
    app.engine.set_operator_name("South crew 1".into()).await.unwrap();
    app.model.push([ModelReply::calls("b", "prepare_briefing", "{}"), says("One job [1].")]);
    let chat = app.ask("What's on today?").await;
    assert!(format!("{:?}", app.last_request()).contains("Dispatch knows the person as"));
    assert!(app.told("b").contains("WO-007") && !app.told("b").contains("WO-003"));
    assert!(sources(&chat)[0].passage.text.contains("test for gas"));
    assert_eq!(app.orders(true).await, ["WO-007", "WO-008"]);
}

#[tokio::test]
async fn a_workspace_with_no_briefing_asks_for_no_name() {
    let service = serve([StandInTool::reads("get_page")]).await;
    let app = App::start(json!({"cms": {"url": service.url(), "preset": "sitecore"}}), [says("Hello.")]).await;
    app.ask("Hello").await;
    assert_eq!(app.engine.workspace().await.unwrap().operator, None);
    assert!(!format!("{:?}", app.last_request()).contains("prepare_briefing"));
}

#[tokio::test]
async fn a_preset_gives_a_briefing_to_a_service_that_has_its_tools() {
    let answers =
        |name: &str, answer: Value| StandInTool::reads(name).handler(move |_| ToolAnswer::Json(answer.clone()));
    let job = json!({
        "id": "WO-1", "title": "Splice", "status": "open", "description": "", "due_date": "2020-01-01T09:00:00",
        "parts_needed": [{"part_id": "fib-1", "quantity": 2}, {"part_id": "FIB-2", "quantity": 1}],
    });
    let depot = |name: &str, count: u32| json!({"id": "FIB-1", "location": name, "stock_quantity": count});
    let stock = json!({"results": [depot("North", 1), depot("South", 0), depot("North", 1), {"id": "FIB-2", "error": "Not found"}]});
    let service = serve([
        answers("work_orders___list_work_orders_work_orders_get", json!([job])),
        answers("work_orders___get_work_order_work_orders__work_order_id__get", job),
        answers("inventory___check_stock_batch", stock),
        StandInTool::writes("work_orders___update_work_order_work_orders__work_order_id__patch"),
    ])
    .await;
    let toolbox = json!({"url": service.url(), "preset": "foundry", "auth": "none", "profile": "execute"});
    let app = App::start(json!({"toolbox": toolbox}), []).await;
    assert!(app.engine.workspace().await.unwrap().operator.is_some());
    app.engine.set_operator_name("Crew 9".into()).await.unwrap();
    app.engine.refresh_today().await.unwrap();

    let listed = service.calls_to("work_orders___list_work_orders_work_orders_get").remove(0);
    assert_eq!(listed.arguments, json!({"assigned_technician": "Crew 9"}));
    let Briefing { jobs, shortages, gaps, .. } = app.briefing().await;
    assert_eq!(shortages.iter().map(|it| it.in_stock).collect::<Vec<_>>(), [Some(1.0), None]);
    assert_eq!((jobs[0].due.is_some(), jobs[0].later, &*gaps[0].source), (true, false, "Procedures (WO-1)"));
    assert_eq!(app.buttons("WO-1").await, ["Start", "Complete", "Add note"]);
}

#[tokio::test]
async fn a_briefing_says_when_the_list_of_jobs_was_only_one_page() {
    let list = StandInTool::reads("list").json(json!({"jobs": [{"id": 1}], "has_more": true}));
    let service = serve([list, StandInTool::reads("get").json(json!({"id": 1})), StandInTool::writes("save")]).await;
    let recipe = "connection = 'cms'\n[[recipes]]\ntools = ['save']\nread = 'get'\nkey = { id = 'id' }\n\
        briefing = { list = { label = 'Jobs', read = 'list' }, each = 'jobs.*', key = { id = 'id' } }";
    let mcp = json!({"mcpServers": cms(&service, "observe")}).to_string();
    let app = App::with_files(StandInModel::start([]), &[("mcp.json", mcp), ("recipes/cms.toml", recipe.into())]).await;
    app.engine.set_operator_name("North".into()).await.unwrap();
    app.engine.refresh_today().await.unwrap();

    let Briefing { jobs, gaps, .. } = app.briefing().await;
    assert!(jobs.len() == 1 && gaps[0].source == "Jobs" && gaps[0].why.contains("more jobs"), "{gaps:#?}");
}
