import { fireEvent, render, screen } from "@testing-library/svelte";
import { expect, onTestFinished, test } from "vitest";
import Links from "../src/shell/Links.svelte";
import { backend } from "./support";

function linkTo(href: string) {
  render(Links);
  const link = document.body.appendChild(Object.assign(document.createElement("a"), { href }));
  onTestFinished(() => link.remove());
  return link;
}

test.each([
  ["click", 0],
  ["auxclick", 1],
])("a %s opens the link outside, and not in the window", (type, button) => {
  const received = backend();
  const event = new MouseEvent(type, { button, bubbles: true, cancelable: true });
  linkTo("https://example.com/a").dispatchEvent(event);
  expect(event.defaultPrevented).toBe(true);
  expect(received).toEqual([{ name: "open_link", input: { url: "https://example.com/a" } }]);
});

test("a link shows the host that it really leads to", async () => {
  await fireEvent.focusIn(linkTo("https://bank.example@other.example/a"));
  expect(screen.getByText(/Opens outside/).textContent).toBe("Opens outside Docket: https://other.example/a");
});

test("the web view's own menu opens only in a text box or on selected text", () => {
  linkTo("https://example.com/a");
  const part = document.body.appendChild(document.createElement("div"));
  onTestFinished(() => part.remove());
  part.innerHTML = `<p>Words</p><textarea></textarea><input id="name"><input type="checkbox">
    <div contenteditable="true"><i>Draft</i></div>`;
  const find = (selector: string) => document.querySelector(selector) as Element;
  const opens = (selector: string, clientX = 5) =>
    find(selector).dispatchEvent(
      new MouseEvent("contextmenu", { button: 2, clientX, clientY: 5, bubbles: true, cancelable: true }),
    );
  const places = ["p", "a", "[type=checkbox]", "textarea", "#name", "i"];
  expect(places.filter((place) => opens(place))).toEqual(["textarea", "#name", "i"]);

  // jsdom lays nothing out.
  const range = Object.assign(new Range(), { getClientRects: () => [{ left: 0, right: 40, top: 0, bottom: 20 }] });
  range.selectNodeContents(find("p"));
  getSelection()?.addRange(range);
  expect([opens("p"), opens("p", 300), opens("a")]).toEqual([true, false, false]);
});
