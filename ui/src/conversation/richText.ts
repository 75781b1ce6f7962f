/** An answer for a mail or a document, with its bare words for a place that takes no formatting. */
export function richText(blocks: string[]): ClipboardItem {
  const html = blocks.map((block) => `<div dir="auto">${block}</div>`).join("");
  const page = document.body.appendChild(Object.assign(document.createElement("div"), { className: "unseen" }));
  page.innerHTML = html;
  // biome-ignore lint/performance/useDomNodeTextContent: only laid-out text has its line breaks and tabs
  const plain = page.innerText.trim();
  page.remove();
  const part = (type: string, text: string) => [type, new Blob([text], { type })];
  return new ClipboardItem(Object.fromEntries([part("text/html", html), part("text/plain", plain)]));
}
