// Pasting files and pictures. Text is left to the text box.

import { engine, shell } from "../backend";
import { m } from "../messages";
import type { Problem } from "../protocol.gen";

/** The engine's own limit. A larger file is not worth copying there. */
const MEGABYTES = 50;

function base64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(";base64,")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

export async function attachPasted(event: ClipboardEvent, refuse: (problem: Problem) => void) {
  const data = event.clipboardData;
  if (!data) return;
  const files = [...data.files];
  const hasText = data.getData("text/plain") !== "";
  // Word and Excel offer a picture of what was copied beside its text. A file manager offers no rich text.
  if (files.length > 0 && !(hasText && data.types.includes("text/html"))) {
    event.preventDefault();
    const fits = ({ size }: File) => size <= MEGABYTES * 2 ** 20;
    for (const { name } of files.filter((file) => !fits(file)))
      refuse({ kind: "setup", ...m.files.tooLarge(name, MEGABYTES), remedy: null, detail: null });
    // All at once, or a message that waits for its files would leave after the first.
    const encoded = files.filter(fits).map(async (file) => ({ name: file.name, data: await base64(file) }));
    await engine("attach_pasted", { files: await Promise.all(encoded) });
  } else if (!hasText) {
    // WebKitGTK keeps files and pictures from the page. With files, the box would get their paths as text.
    if (data.types.includes("text/uri-list")) event.preventDefault();
    await shell("attach_clipboard");
  }
}
