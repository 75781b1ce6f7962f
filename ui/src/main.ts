import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/inter/wght-italic.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/layers.css";
import "./styles/opening.css";
import "./styles/prose.css";
import { drawn } from "./parts/drawn";
import { beginOpening } from "./shell/opening";

// The window has the chosen theme already, and gives it to the page as the system's.
document.documentElement.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
beginOpening();
drawn().then(() => {
  if (document.activeElement instanceof HTMLTextAreaElement) performance.mark("ready");
  return import("./shell/start");
});
