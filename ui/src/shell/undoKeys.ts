/** WebKitGTK binds no keys to a text box's history, and the menu has no Undo on Linux. */
export function bindUndoKeys() {
  if (!navigator.userAgent.includes("Linux")) return;
  addEventListener("keydown", (event) => {
    const isInBox = event.target instanceof HTMLTextAreaElement || event.target instanceof HTMLInputElement;
    if (!isInBox || !event.ctrlKey || event.altKey || event.key.toLowerCase() !== "z") return;
    event.preventDefault();
    document.execCommand(event.shiftKey ? "redo" : "undo");
  });
}
