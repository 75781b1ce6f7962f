import { expect, onTestFinished, test } from "vitest";
import { passOnShortcuts } from "../src/shell/shortcuts";
import { backend } from "./support";

const onWindows = ["Ctrl+N", "Ctrl+O", "Ctrl+Shift+O", "Ctrl+,", "Ctrl+Q", "Ctrl+=", "Ctrl+-", "Ctrl+0"];

/** Presses a key with Ctrl, in a part that keeps its keys to itself. */
async function press(key: KeyboardEventInit, shortcuts = onWindows) {
  const received = backend({ page_shortcuts: () => shortcuts });
  onTestFinished(await passOnShortcuts());
  const box = document.body.appendChild(document.createElement("textarea"));
  onTestFinished(() => box.remove());
  box.addEventListener("keydown", (event) => event.stopPropagation());
  const event = new KeyboardEvent("keydown", { ctrlKey: true, bubbles: true, cancelable: true, ...key });
  box.dispatchEvent(event);
  const passedOn = received.flatMap(({ name, input }) => (name === "press_shortcut" ? [input.keys] : []));
  return { passedOn, taken: event.defaultPrevented };
}

test.each([
  [{ key: "n", keyCode: 78 }, "Ctrl+N"],
  [{ key: "O", keyCode: 79 }, "Ctrl+O"],
  [{ key: "O", keyCode: 79, shiftKey: true }, "Ctrl+Shift+O"],
  [{ key: "т", keyCode: 78 }, "Ctrl+N"],
  [{ key: "б", keyCode: 188 }, "Ctrl+,"],
  [{ key: "à", keyCode: 48 }, "Ctrl+0"],
  [{ key: "-", keyCode: 54 }, "Ctrl+-"],
  [{ key: "+", keyCode: 187, shiftKey: true }, "Ctrl+="],
])("%o is passed on once, as %s", async (key, keys) => {
  expect(await press(key)).toEqual({ passedOn: [keys], taken: true });
});

test.each([
  { key: "n", keyCode: 78, ctrlKey: false },
  { key: "c", keyCode: 67 },
  { key: "Insert", keyCode: 45 },
  { key: "@", keyCode: 81, altKey: true },
])("%o is left to the page", async (key) => {
  expect(await press(key)).toEqual({ passedOn: [], taken: false });
});

test("a key that is held down does not act again", async () => {
  expect(await press({ key: "o", keyCode: 79, repeat: true })).toEqual({ passedOn: [], taken: true });
});

test("where the menu gets the keys, the page leaves them alone", async () => {
  expect(await press({ key: "n", keyCode: 78 }, [])).toEqual({ passedOn: [], taken: false });
});
