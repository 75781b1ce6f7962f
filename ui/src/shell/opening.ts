// The outline in index.html. It takes typing from the first frame, while the rest of the page is still loading.

const outline = document.querySelector("#opening");
const box = outline?.querySelector("textarea");

export function beginOpening() {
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
