import { mount } from "svelte";
import App from "./App.svelte";
import { bindUndoKeys } from "./undoKeys";

bindUndoKeys();
mount(App, { target: document.body });
