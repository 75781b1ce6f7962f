// What the benchmark does inside the window. Times are in milliseconds, and moments count from 1970.

const GIVE_UP = 30_000;

const now = () => Date.now();
/** Resolves once the next frame has been drawn. */
const drawn = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
const button = (name) =>
  [...document.querySelectorAll("button:enabled")].findLast((it) => (it.ariaLabel ?? it.textContent).trim() === name);
const shows = (text) => [...document.querySelectorAll(".prose")].at(-1)?.textContent.includes(text);

function until(look) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`Gave up on ${look}:\n${document.body.textContent}`)), GIVE_UP);
    const check = () => {
      const found = look();
      if (!found) return;
      observer.disconnect();
      clearTimeout(timer);
      resolve(found);
    };
    const observer = new MutationObserver(check);
    observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
    check();
  });
}

async function ask(text) {
  const box = await until(() => document.querySelector("textarea[aria-label=Message]"));
  box.value = text;
  box.dispatchEvent(new Event("input", { bubbles: true }));
  // A script can be back before the page has finished with its last click, which makes this one a double click.
  while (box.value) {
    button("Send")?.click();
    await new Promise((resolve) => setTimeout(resolve));
  }
}

/** When the page made this mark: "ready" once it takes typing, and Docket's "complete" once its whole screen is drawn. */
export async function markedAt(name) {
  const mark = await new Promise((resolve) => {
    const look = (entries) => entries.getEntriesByName(name).forEach(resolve);
    new PerformanceObserver(look).observe({ type: "mark", buffered: true });
  });
  if (document.activeElement?.tagName !== "TEXTAREA") throw new Error("Typing would go nowhere.");
  return now() - performance.now() + mark.startTime;
}

export async function startAfresh() {
  (await until(() => button("New conversation"))).click();
  await until(() => !document.querySelector("[role=log]"));
  await drawn();
}

/** From the click until the conversation's last words are drawn. */
export async function timeOpening(title, lastWords) {
  await startAfresh();
  const [entry, start] = [await until(() => button(title)), performance.now()];
  entry.click();
  await until(() => shows(lastWords));
  await drawn();
  return performance.now() - start;
}

export async function watchStream(lastWord) {
  await ask("Go ahead.");
  const frames = [];
  for (let before = performance.now(), isLast = false; !isLast; before = performance.now()) {
    await new Promise(requestAnimationFrame);
    frames.push(performance.now() - before);
    isLast = shows(lastWord);
  }
  await new Promise((resolve) => setTimeout(resolve));
  const drawnAt = now();
  await until(() => !button("Stop"));
  return { frames, drawnAt };
}

/** Each turn says whether it has a review, and what its answer ends on. */
export async function work(turns) {
  await startAfresh();
  for (const [hasReview, lastWord] of turns) {
    await ask("Go ahead.");
    if (hasReview) (await until(() => button("Send 1 change"))).click();
    await until(() => shows(lastWord) && !button("Stop"));
  }
}

/** Ends the connection's program and starts it again. */
export async function reconnect(connection) {
  const command = { name: "test_connection", input: { connection } };
  const { steps } = await window.__TAURI_INTERNALS__.invoke("engine", { command });
  if (steps.some(({ problem }) => problem)) throw new Error(JSON.stringify(steps));
}
