// The outline in index.html. It takes typing from the first frame, while the rest of the page is still loading.

const outline = document.querySelector<HTMLElement>("body > .outline");
const box = outline?.querySelector("textarea");

export function beginOpening() {
  // The window adds this if a workspace is on its way. An element with that id would make WebKit take the focus away.
  if (!outline || location.hash !== "#opening") return;
  outline.hidden = false;
  // Nothing can be sent yet, and an Enter that was meant to send must not become a line break.
  box?.addEventListener("keydown", (event) => event.key === "Enter" && !event.shiftKey && event.preventDefault());
  if (!matchMedia("(pointer: coarse)").matches) box?.focus();
}

/** Takes the outline away. The first time, it gives what was typed into it. */
export function endOpening(): string {
  const typed = (outline?.isConnected && box?.value) || "";
  outline?.remove();
  return typed;
}
