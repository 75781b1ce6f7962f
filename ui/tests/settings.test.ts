import { render, screen } from "@testing-library/svelte";
import { expect, test, vi } from "vitest";
import Import from "../src/import/Import.svelte";
import ModelCard from "../src/models/ModelCard.svelte";
import ModelEditor from "../src/models/ModelEditor.svelte";
import type { ModelForm, ModelView } from "../src/protocol.gen";
import Access from "../src/services/Access.svelte";
import ConnectionCard from "../src/services/ConnectionCard.svelte";
import ConnectionEditor from "../src/services/ConnectionEditor.svelte";
import { remedyFor } from "../src/shell/remedies";
import InWorkspace from "./InWorkspace.svelte";
import { backend, click, connection, fill, later, newWorkspace, problem, settle } from "./support";

const entra = { tenant_id: "contoso", client_id: "app", managed_identity: false, scope: "api://x/.default" };
const plain: ModelForm = {
  provider: "openai",
  endpoint: "http://localhost:11434/v1",
  model: "llama",
  api_version: null,
  api: null,
  entra: null,
  context: null,
};
const azure: ModelView = {
  name: "team",
  form: {
    provider: "azure",
    endpoint: "https://a.example",
    model: "team",
    api_version: "v1",
    api: "responses",
    entra,
    context: 32000,
  },
  source: "workspace",
  has_key: false,
  scripted: false,
};

function editModel(previous?: ModelView) {
  return render(InWorkspace, { workspace: newWorkspace(), Inner: ModelEditor, inner: { previous, onsaved: vi.fn() } });
}

test("local models are looked for only on a click, and one that is picked gets no key typed for another", async () => {
  const received = backend({ find_local_models: () => [{ server: "Ollama", form: plain }] });
  editModel();
  await fill("API key", "for-azure");
  expect(received).toEqual([]);
  await click("Find models on this computer");
  await settle();
  await click(/llama.*Ollama/);
  await click("Save");
  expect(received.at(-1)).toEqual({ name: "save_model", input: { previous: null, form: plain, key: null } });
});

test("finding no local model says what to start", async () => {
  backend({ find_local_models: () => [] });
  editModel();
  await click("Find models on this computer");
  await settle();
  expect(screen.getByRole("status").textContent).toContain("Start Ollama");
});

test("a model that is saved untouched keeps every setting", async () => {
  const received = backend();
  editModel(azure);
  await click("Save");
  expect(received).toEqual([{ name: "save_model", input: { previous: "team", form: azure.form, key: null } }]);
});

test("a connection that is saved untouched keeps its Microsoft sign-in", async () => {
  const received = backend();
  const form = {
    ...connection().form,
    address: { type: "url", url: "https://a.example" },
    auth: "azure",
    entra,
  } as const;
  const inner = { form, previous: "depot", onsaved: vi.fn(), children: vi.fn() };
  render(InWorkspace, { workspace: newWorkspace(), Inner: ConnectionEditor, inner });
  await click("Save");
  expect(received).toEqual([{ name: "save_connection", input: { previous: "depot", form } }]);
});

test("leaving the form ends its wait for the browser", async () => {
  const received = backend({ try_model: () => later().promise });
  const { unmount } = editModel(azure);
  await click("Test");
  unmount();
  expect(received.map(({ name }) => name)).toEqual(["try_model", "cancel_model_sign_in"]);
});

test("a model's sign-in that the person cancels is no problem, and can be started again", async () => {
  const signIn = later();
  backend({ sign_in_model: () => signIn.promise, cancel_model_sign_in: () => signIn.reject(problem) });
  render(InWorkspace, {
    workspace: newWorkspace(),
    Inner: ModelCard,
    inner: { model: azure, active: true, onedit: vi.fn() },
  });
  await click("Sign in with Microsoft");
  await click("Cancel sign-in");
  await settle();
  expect(screen.queryByRole("alert")).toBeNull();
  expect(screen.queryByRole("button", { name: "Sign in with Microsoft" })).not.toBeNull();
});

test("consent opens its page, and then offers to try again", async () => {
  const received = backend();
  const state = { type: "needs_consent", url: "https://login.example/a", host: "login.example" } as const;
  render(InWorkspace, { workspace: newWorkspace(), Inner: Access, inner: { connection: connection({ state }) } });
  await click("Allow access for Depot");
  await settle();
  await click("Try again");
  expect(received).toEqual([
    { name: "open_link", input: { url: state.url } },
    { name: "test_connection", input: { connection: "depot" } },
  ]);
});

test("a remedy that opens a page names its real host", () => {
  const button = remedyFor({ type: "open_link", url: "https://bank.example@other.example/a" }, false);
  expect(button?.label).toBe("Open other.example");
});

test("pasted text is previewed with where its variables go, and only what is ticked is imported", async () => {
  const one = (name: string) => ({
    name,
    address: { type: "url", url: `https://${name}.example/mcp` },
    variables: ["KEY"],
    secrets: [],
    notes: [],
  });
  const received = backend({
    importable_apps: () => [],
    preview_import: () => ({ connections: [one("a"), one("b")], problems: [] }),
  });
  render(InWorkspace, {
    workspace: newWorkspace(),
    Inner: Import,
    inner: { finish: "Done", onback: vi.fn(), ondone: vi.fn() },
  });
  await fill("Paste the text of an mcp.json", "{}");
  await click("Preview");
  await settle();
  expect(screen.queryByText("The variable KEY would go to b.example.")).not.toBeNull();
  await click("Import a", "checkbox");
  await click("Import 1 connection");
  expect(received.at(-1)).toEqual({
    name: "import_connections",
    input: { from: { type: "text", text: "{}" }, names: ["b"] },
  });
});

test("a connection that failed is edited from beside its problem", async () => {
  const inner = { view: connection({ state: { type: "failed", problem } }), wanted: false, onedit: vi.fn() };
  render(InWorkspace, { workspace: newWorkspace(), Inner: ConnectionCard, inner });
  await click("Edit");
  expect(inner.onedit).toHaveBeenCalledOnce();
});

test("a second key is asked for by a readable name, once the first is said to be saved", async () => {
  backend();
  const workspace = newWorkspace();
  const asking = (name: string) => ({
    connection: connection({ state: { type: "needs_secret", name, problem: null } }),
  });
  const { rerender } = render(InWorkspace, { workspace, Inner: Access, inner: asking("X_API_KEY") });
  await fill("API key for Depot", "one");
  await click("Connect");
  await settle();
  expect(screen.queryByRole("status")).toBeNull();
  await rerender({ inner: asking("TENANT_ID") });
  expect(screen.getByRole("status").textContent).toContain("That key was saved");
  expect(screen.queryByLabelText("Tenant ID for Depot")).not.toBeNull();
});
