// CodeMirror, in a module of its own so that it is loaded only when the Instructions tab opens.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { defineLanguageFacet, HighlightStyle, Language, syntaxHighlighting } from "@codemirror/language";
import { Transaction } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { parser } from "@lezer/markdown";
import { m } from "../messages";

const markdown = new Language(defineLanguageFacet(), parser);

const highlights = HighlightStyle.define([
  { tag: [tags.heading, tags.strong], fontWeight: "600" },
  { tag: tags.emphasis, fontStyle: "italic" },
  { tag: tags.monospace, fontFamily: "var(--mono)", fontSize: "0.92em" },
  { tag: [tags.link, tags.url], color: "var(--good)" },
  { tag: [tags.processingInstruction, tags.comment], color: "var(--quiet)" },
]);

const theme = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "inherit", lineHeight: "1.55", scrollbarWidth: "thin" },
  ".cm-content": { padding: "10px 0", caretColor: "var(--text)" },
  ".cm-line": { padding: "0 12px" },
  ".cm-placeholder": { color: "var(--quiet)" },
});

export function createEditor(host: HTMLElement, doc: string, onedit: (text: string) => void) {
  // In a shadow root CodeMirror adopts its style sheets. Elsewhere it adds a <style>, which the security policy blocks.
  const root = host.shadowRoot ?? host.attachShadow({ mode: "open", delegatesFocus: true });
  const view = new EditorView({
    doc,
    root,
    parent: root,
    extensions: [
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      markdown,
      syntaxHighlighting(highlights),
      theme,
      placeholder(m.instructions.placeholder),
      EditorView.lineWrapping,
      EditorView.perLineTextDirection.of(true),
      EditorView.contentAttributes.of({ "aria-label": m.instructions.title, spellcheck: "true", tabindex: "0" }),
      EditorView.updateListener.of(({ transactions, state }) => {
        const typed = transactions.some((step) => step.docChanged && !step.annotation(Transaction.remote));
        if (typed) onedit(state.doc.toString());
      }),
    ],
  });

  return {
    /** Shows a text that came from elsewhere. */
    show(text: string) {
      if (text === view.state.doc.toString()) return;
      const insert = view.state.toText(text);
      view.dispatch({
        changes: { from: 0, to: view.state.doc.length, insert },
        selection: { anchor: Math.min(view.state.selection.main.head, insert.length) },
        annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
      });
    },
    destroy: () => view.destroy(),
  };
}
