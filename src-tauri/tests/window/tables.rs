use crate::practice::practising;
use crate::window::*;

/// The text of each cell of the table that is on top.
async fn rows(window: &Window) -> Vec<Vec<String>> {
    let cells = "return [...[...document.querySelectorAll('table')].at(-1).tBodies[0].rows]
        .map((row) => [...row.cells].map((cell) => cell.textContent.trim()))";
    serde_json::from_value(window.script(cells).await).unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn an_audit_is_sorted_filtered_and_saved_as_it_is_shown() {
    let desktop = Desktop::start().await;
    let window = practising(&desktop, "Audit the pages").await;
    window.sees("Nothing was changed.").await;
    window.sees("0 could not be read.").await;
    window.check_screen("audit").await;
    assert!(window.has_in_sight("Export").await);

    window.click("Open larger").await;
    window.find("//*[@role='dialog']//table").await;
    window.click("Page").await;
    window.check_screen("audit-larger").await;
    window.fill("Filter the rows", "alt text").await;
    window.sees("2 of ").await;
    window.click("Export").await;
    desktop.answer_dialog("Export the table", &["Return"]).await;
    window.sees("Saved as").await;
    let file = desktop.read("Pages that lack a description or alt text.csv");
    let shown: Vec<String> = rows(&window).await.iter().map(|row| format!("\"{}\"", row.join("\",\""))).collect();
    assert_eq!(file.lines().skip(1).take(2).collect::<Vec<_>>(), shown);
    window.click("Close").await;

    window.click("New conversation").await;
    window.click("Check parts for a job").await;
    window.sees("Nothing has been reserved.").await;
    window.find("//tr[td[1]/div='FIB-010'][td[3]/div='4'][td[4]/div='3'][td[5]/div='1']").await;
    window.check_screen("parts-check").await;
    window.narrow(&desktop).await;
    window.check_screen("parts-check-narrow").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn of_thousands_of_rows_only_those_in_sight_are_drawn() {
    let desktop = Desktop::start().await;
    let part = |id: u32| {
        let name =
            if id % 3 == 1 { "كابل الألياف الضوئية".to_owned() } else { format!("Splice tray {id}") };
        json!({"id": id, "name": name, "stock": (id != 2).then_some(id % 97), "counted": "2030-01-02T10:00:00Z"})
    };
    let parts = json!({"parts": (0..5_000).map(part).collect::<Value>(), "has_more": true});
    let service = StandInService::builder().tools([StandInTool::reads("list_parts").json(parts)]).start().await;
    let model =
        StandInModel::start([ModelReply::calls("a", "store__list_parts", "{}"), ModelReply::says("Here they are.")])
            .without_key();
    let window = Window::with_model(&desktop, json!({"store": {"url": service.url()}}), &model).await;
    window.ask("List the parts").await;
    window.sees("Show all 5").await;
    assert_eq!(rows(&window).await[2][2], "Unknown");

    window.click("List parts").await;
    window.sees("Open as a table").await;
    window.check_screen("table").await;
    window.click_at("//button[contains(., 'Open as a table')]").await;
    window.find("//*[@role='dialog']//tbody/tr").await;
    window.check_screen("table-long").await;
    let to_the_end = "const frame = document.querySelector('[role=dialog] table').parentElement;
        frame.scrollTop = frame.scrollHeight";
    let last = async || {
        window.script(to_the_end).await;
        Some(rows(&window).await).filter(|rows| rows.last().is_some_and(|row| row[0] == "4999"))
    };
    assert!(window.until("the last row", last).await.len() < 100);
}
