import { mount } from "svelte";
import App from "./App.svelte";
import { passOnShortcuts } from "./shortcuts";
import { bindUndoKeys } from "./undoKeys";

bindUndoKeys();
mount(App, { target: document.body });
passOnShortcuts();
