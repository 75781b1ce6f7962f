//! Docket's window, with things found by the words that a person sees.

pub use docket_practice::testing::*;
use fantoccini::actions::{InputSource, KeyAction, KeyActions};
use fantoccini::elements::Element;
use fantoccini::key::Key;
use fantoccini::{Client, Locator};
pub use serde_json::{Value, json};

use crate::desktop::Program;
pub use crate::desktop::{Desktop, eventually};
use crate::driver::drive;

impl Desktop {
    /// Starts Docket as a double click does, and waits for it to hand over to the one that runs.
    pub async fn start_again(&self, folder: &str, arguments: &[&str]) {
        let mut docket = self.command(env!("CARGO_BIN_EXE_docket"));
        let mut second = Program::start(docket.current_dir(self.path(folder)).args(arguments));
        assert!(eventually(async || second.0.try_wait().unwrap()).await.expect("it kept running").success());
    }
}

/// WebDriver aims first and clicks later. This tells whether the target has come to rest, and in case it moves after all,
/// keeps the click from whatever took its place. `endAim` then tells whether the click missed. A menu opens on the press.
const AIM: &str = "const [it, done] = arguments, aim = new AbortController();
    let missed = false;
    window.endAim = () => { aim.abort(); return missed };
    const watch = (event) => {
        if (missed ||= !it.contains(event.target)) { event.preventDefault(); event.stopImmediatePropagation() }
        else if (event.type === 'click' || it.ariaHasPopup) aim.abort();
    };
    for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'])
        addEventListener(type, watch, {capture: true, signal: aim.signal});
    it.scrollIntoView({block: 'nearest'});
    const place = () => JSON.stringify(it.getBoundingClientRect()), before = place();
    requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(() => done(place() === before))))";

pub struct Window {
    pub page: Client,
    driver: Program,
}

impl Window {
    pub async fn open(desktop: &Desktop, arguments: &[&str]) -> Self {
        Self::of(desktop, env!("CARGO_BIN_EXE_docket"), arguments).await
    }

    pub async fn of(desktop: &Desktop, program: &str, arguments: &[&str]) -> Self {
        desktop.has_no_docket().await;
        let (page, driver) = drive(desktop, program, arguments).await;
        Self { page, driver }
    }

    /// Opens a workspace that has these connections and this `.env`.
    pub async fn with_workspace(desktop: &Desktop, connections: Value, env_file: String) -> Self {
        desktop.write("site/mcp.json", json!({"mcpServers": connections}));
        desktop.write("site/.env", env_file);
        Self::open(desktop, &["--workspace", "site"]).await
    }

    /// Opens a workspace whose model needs no key, and so no consent.
    pub async fn with_model(desktop: &Desktop, connections: Value, model: &StandInModel) -> Self {
        let env_file = format!("OPENAI_BASE_URL={}/v1\nOPENAI_MODEL={}\n", model.url(), StandInModel::DEPLOYMENT);
        Self::with_workspace(desktop, connections, env_file).await
    }

    pub fn kill(mut self) {
        self.driver.kill();
    }

    pub async fn script(&self, script: &str) -> Value {
        self.page.execute(script, vec![]).await.unwrap()
    }

    pub async fn text(&self) -> String {
        self.script("return document.body?.innerText ?? ''").await.as_str().unwrap().to_owned()
    }

    pub async fn until<T>(&self, what: &str, look: impl AsyncFnMut() -> Option<T>) -> T {
        match eventually(look).await {
            Some(found) => found,
            None => {
                self.screenshot("failure").await;
                panic!("gave up on {what}. The window shows:\n{}", self.text().await)
            }
        }
    }

    pub async fn sees(&self, words: &str) {
        self.until(words, async || self.text().await.contains(words).then_some(())).await;
    }

    pub async fn sees_no(&self, words: &str) {
        self.until(&format!("no {words}"), async || (!self.text().await.contains(words)).then_some(())).await;
    }

    /// The last one, which is the newest in a conversation and the topmost of dialogs.
    async fn last(&self, xpath: &str) -> Option<Element> {
        self.page.find(Locator::XPath(&format!("({xpath})[last()]"))).await.ok()
    }

    pub async fn find(&self, xpath: &str) -> Element {
        self.until(xpath, async || self.last(xpath).await).await
    }

    /// Clicks the button, link, tab or menu item that has this label, or holds these words on a line of their own.
    pub async fn click(&self, name: &str) {
        let xpath = format!(
            "//*[self::button or self::a or self::summary or @role='menuitem' or @role='menuitemradio' or @type='checkbox']\
             [not(@disabled)][@aria-label=\"{name}\" or .//text()[normalize-space()=\"{name}\"]]"
        );
        self.click_at(&xpath).await;
    }

    pub async fn click_at(&self, xpath: &str) {
        let click = async || {
            let target = self.last(xpath).await?;
            let rests = self.page.execute_async(AIM, vec![json!(target)]).await.is_ok_and(|rests| rests == true);
            let is_clicked = rests && target.click().await.is_ok();
            // The click may have closed the window.
            let missed = self.page.execute("return window.endAim?.()", vec![]).await.is_ok_and(|missed| missed == true);
            (is_clicked && !missed).then_some(())
        };
        self.until(xpath, click).await;
    }

    /// Whether the button with this label can be pressed where it is, with no scrolling.
    pub async fn has_in_sight(&self, name: &str) -> bool {
        let button = self.find(&format!("//button[normalize-space()=\"{name}\"]")).await;
        let on_top = "const [it] = arguments, { x, y, width, height } = it.getBoundingClientRect();
            return it.contains(document.elementFromPoint(x + width / 2, y + height / 2))";
        self.page.execute(on_top, vec![json!(button)]).await.unwrap() == true
    }

    pub async fn field(&self, label: &str) -> Element {
        let labelled = format!("@aria-label=\"{label}\" or @id=//label[normalize-space()=\"{label}\"]/@for");
        self.find(&format!("//*[self::input or self::textarea or self::select][{labelled}]")).await
    }

    pub async fn value(&self, label: &str) -> String {
        self.field(label).await.prop("value").await.unwrap().unwrap()
    }

    pub async fn fill(&self, label: &str, text: &str) {
        let field = self.field(label).await;
        field.send_keys(&format!("{}a{}", Key::Control, Key::Null)).await.unwrap();
        field.send_keys(text).await.unwrap();
    }

    /// Types wherever the focus is.
    pub async fn type_keys(&self, text: &str) {
        let press = |keys: KeyActions, value| keys.then(KeyAction::Down { value }).then(KeyAction::Up { value });
        self.page.perform_actions(text.chars().fold(KeyActions::new("keyboard".into()), press)).await.unwrap();
    }

    pub async fn press_together(&self, keys: &[Key]) {
        let down = keys.iter().map(|&key| KeyAction::Down { value: key.into() });
        let up = keys.iter().rev().map(|&key| KeyAction::Up { value: key.into() });
        self.page
            .perform_actions(down.chain(up).fold(KeyActions::new("keyboard".into()), KeyActions::then))
            .await
            .unwrap();
    }

    pub async fn ask(&self, text: &str) {
        self.find("//button[@aria-label='Send']").await;
        self.fill("Message", &format!("{text}{}", Key::Enter)).await;
    }

    /// Makes the window so narrow that its side panels become drawers.
    pub async fn narrow(&self, desktop: &Desktop) {
        desktop.resize_window(620, 800);
        self.find("//button[@aria-label='Show conversations']").await;
    }

    /// Marks a screen. In both themes axe must find nothing serious on it, and `SCREENSHOTS` gets a picture.
    pub async fn check_screen(&self, name: &str) {
        let settled = "Promise.allSettled(document.getAnimations().filter((it) => it.effect.getTiming().iterations === 1)\
            .map((it) => it.finished)).then(() => requestAnimationFrame(() => requestAnimationFrame(arguments[0])))";
        let before = self.script("return document.documentElement.dataset.theme ?? 'light'").await;
        let mut faults = Vec::new();
        // A theme changes only colours, so the second needs only the rules about them.
        let colours = json!({"runOnly": ["color-contrast", "link-in-text-block"]});
        for (theme, rules) in [("light", json!({})), ("dark", colours)] {
            let screen = format!("{name}-{theme}");
            self.script(&format!("document.documentElement.dataset.theme = '{theme}'")).await;
            self.page.execute_async(settled, vec![]).await.unwrap();
            self.screenshot(&screen).await;
            faults.extend(self.violations(rules).await.iter().map(|fault| format!("axe: {screen}: {fault}\n")));
        }
        self.script(&format!("document.documentElement.dataset.theme = {before}")).await;
        if std::env::var_os("AXE_ONLY_LOGS").is_some() {
            eprint!("{}", faults.concat());
        } else {
            assert!(faults.is_empty(), "{}", faults.concat());
        }
    }

    /// What axe rates serious or critical, a line for each element.
    pub async fn violations(&self, options: Value) -> Vec<String> {
        if self.script("return !window.axe").await == true {
            let axe = concat!(env!("CARGO_MANIFEST_DIR"), "/../ui/node_modules/axe-core/axe.min.js");
            self.script(&std::fs::read_to_string(axe).expect("run `npm --prefix ui ci` first")).await;
        }
        let run = "const [options, done] = arguments;
            axe.run({ ...options, resultTypes: ['violations'], preload: false, selectors: false }).then(({ violations }) => violations
                .flatMap(({ id, nodes }) => nodes.filter(({ impact }) => impact === 'serious' || impact === 'critical')
                .map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`.replace(/\\s+/g, ' '))))
                .then(done, (error) => done([String(error)]))";
        serde_json::from_value(self.page.execute_async(run, vec![options]).await.unwrap()).unwrap()
    }

    async fn screenshot(&self, name: &str) {
        let Some(folder) = std::env::var_os("SCREENSHOTS") else { return };
        let path = std::path::Path::new(&folder).join(format!("{name}.png"));
        std::fs::write(path, self.page.screenshot().await.unwrap()).unwrap();
    }
}
