const withoutText = [
  "button",
  "checkbox",
  "color",
  "date",
  "datetime-local",
  "file",
  "radio",
  "range",
  "submit",
  "time",
];

function isInTextBox({ target }: Event) {
  const box = target instanceof Element && target.closest("input, textarea, [contenteditable=true]");
  return box && !withoutText.includes(box.getAttribute("type") ?? "");
}

function isOnSelection({ button, clientX: x, clientY: y }: MouseEvent) {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return false;
  // The menu key and a long press are about the selection, wherever it is.
  if (button !== 2) return true;
  const lines = [...selection.getRangeAt(0).getClientRects()];
  return lines.some(({ left, right, top, bottom }) => left <= x && x <= right && top <= y && y <= bottom);
}

/** There the web view's own menu is about the text. Anywhere else it offers to reload the page. */
export const isAboutText = (event: MouseEvent) => isInTextBox(event) || isOnSelection(event);
