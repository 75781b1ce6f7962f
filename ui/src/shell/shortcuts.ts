import { shell } from "../backend";

/** Windows' codes for the signs in shortcuts. Those of letters and digits are their own. */
const signs: Record<number, string> = { 187: "=", 188: ",", 189: "-" };

/** By what the key types, and then by its code, which is Latin in a Greek or Russian layout too. */
function spellings({ key, keyCode, shiftKey }: KeyboardEvent): string[] {
  if (key === "+") return ["Ctrl+="];
  const byCode = keyCode >= 48 && keyCode <= 90 ? String.fromCharCode(keyCode) : signs[keyCode];
  return [key.toUpperCase(), byCode].map((name) => `Ctrl+${shiftKey ? "Shift+" : ""}${name}`);
}

/** Passes on the menu's shortcuts where the menu cannot get them itself. The window says which those are. */
export async function passOnShortcuts() {
  const shortcuts = await shell("page_shortcuts");
  const onkeydown = (event: KeyboardEvent) => {
    // AltGr may arrive as Ctrl with Alt.
    if (!event.ctrlKey || event.altKey || event.metaKey) return;
    const keys = spellings(event).find((spelling) => shortcuts.includes(spelling));
    if (!keys) return;
    event.preventDefault();
    if (!event.repeat) shell("press_shortcut", { keys });
  };
  addEventListener("keydown", onkeydown, { capture: true });
  return () => removeEventListener("keydown", onkeydown, { capture: true });
}
