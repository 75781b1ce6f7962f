//! Working the window with keys alone. Each control must show a ring, in sight, when it has the focus.

use fantoccini::key::Key;

use crate::window::*;

pub const TAB: &[Key] = &[Key::Tab];
pub const BACK: &[Key] = &[Key::Shift, Key::Tab];

/// Presses these keys until the focus is on an element that passes this XPath test, such as `*[@role='checkbox']`.
pub async fn move_to(window: &Window, keys: &[Key], element: &str) {
    window.find(&format!("//{element}")).await;
    let has_focus =
        "return document.evaluate(arguments[0], document.activeElement, null, XPathResult.BOOLEAN_TYPE).booleanValue";
    let arrive = async || {
        if window.page.execute(has_focus, vec![json!(format!("self::{element}"))]).await.unwrap() == true {
            return Some(());
        }
        window.press_together(keys).await;
        None
    };
    window.until(&format!("the focus on {element}"), arrive).await;
}

/// Moves to the button or tick box whose name starts so.
pub async fn reach(window: &Window, keys: &[Key], name: &str) {
    let named =
        format!("starts-with(@aria-label, \"{name}\") or .//text()[starts-with(normalize-space(), \"{name}\")]");
    move_to(window, keys, &format!("button[not(@disabled)][{named}]")).await;
    let is_seen = "const it = document.activeElement, { x, y, width, height } = it.getBoundingClientRect();
        return it.contains(document.elementFromPoint(x + width / 2, y + height / 2)) && getComputedStyle(it).outlineStyle !== 'none'";
    window.until(&format!("a ring around {name}"), async || (window.script(is_seen).await == true).then_some(())).await;
}

/// Moves to the button whose name starts so, and presses Enter.
pub async fn choose(window: &Window, keys: &[Key], name: &str) {
    reach(window, keys, name).await;
    window.press_together(&[Key::Enter]).await;
}

/// Moves to the box with this label, and types.
pub async fn type_into(window: &Window, keys: &[Key], label: &str, text: &str) {
    let labelled = format!("@aria-label=\"{label}\" or @id=//label[normalize-space()=\"{label}\"]/@for");
    move_to(window, keys, &format!("*[self::input or self::textarea][{labelled}]")).await;
    window.type_keys(text).await;
}

/// Opens the practice workspace.
pub async fn practise(desktop: &Desktop) -> Window {
    let window = Window::open(desktop, &[]).await;
    window.sees("Try the practice workspace").await;
    // With no window manager, nothing else gives the window the keyboard.
    desktop.press(&["shift"]);
    choose(&window, TAB, "Try the practice workspace").await;
    window.find("//button[@title='Practice field work: Connected']").await;
    window
}
