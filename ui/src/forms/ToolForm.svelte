<script lang="ts">
  import type { SvelteMap } from "svelte/reactivity";
  import { engine } from "../backend";
  import { ArrowLeft } from "../icons";
  import { m } from "../messages";
  import Busy from "../parts/Busy.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import { Task } from "../parts/task.svelte";
  import type { FormField, RunnableTool } from "../protocol.gen";
  import { useWorkspace } from "../shell/workspace.svelte";
  import type { Entry } from "./entries";
  import Faults from "./Faults.svelte";
  import FormFields from "./FormFields.svelte";
  import { focusFirstField, pointsOutHalfTyped } from "./focus";
  import { faults, toValues } from "./values";

  type Props = { tool: RunnableTool; entries: SvelteMap<string, Entry>; onback: () => void; onclose: () => void };
  const { tool, entries, onback, onclose }: Props = $props();
  const workspace = useWorkspace();

  let fields = $state.raw<FormField[] | null>(null);
  const [loading, running] = [new Task(), new Task()];
  /** Nothing is called missing before the person has tried to go on. */
  let tried = $state(false);
  const wrong = $derived(tried && fields ? faults(fields, entries, "tool") : []);

  const load = () =>
    loading.run(async () => {
      const all = await engine("tool_form", { connection: tool.connection, tool: tool.name });
      fields = all.toSorted((a, b) => Number(b.required) - Number(a.required));
    });
  load();

  function run(event: SubmitEvent & { currentTarget: HTMLFormElement }) {
    event.preventDefault();
    tried = true;
    if (!fields || pointsOutHalfTyped(event.currentTarget) || wrong.length > 0) return;
    const values = toValues(fields, entries, "tool");
    // In a conversation that is at work it would be refused, and in one that waits it would cancel the review.
    const conversation = workspace.turn.type === "idle" ? (workspace.conversation?.id ?? null) : null;
    running.run(async () => {
      const input = { conversation, connection: tool.connection, tool: tool.name, values };
      workspace.showEnd(await engine("run_tool", input));
      onclose();
    });
  }
</script>

<p class="quiet about" dir="auto">{tool.service}{tool.description && ` · ${tool.description}`}</p>
{#key fields}
  <form class="stack" novalidate onsubmit={run} {@attach focusFirstField}>
    {#if loading.problem}
      <ProblemNote problem={loading.problem} onretry={load} />
    {:else if !fields}
      <Busy />
    {:else if fields.length === 0}
      <p>{m.runTool.noFields}</p>
    {:else}
      <FormFields {fields} {entries} purpose="tool" onenter={({ name }, entry) => entries.set(name, entry)} />
    {/if}
    <Faults faults={wrong} />
    {#if running.problem}
      <ProblemNote problem={running.problem} />
    {/if}
    <div class="actions">
      <button type="button" class="button plain back" onclick={onback}><ArrowLeft />{m.common.back}</button>
      <button type="button" class="button" onclick={onclose}>{m.common.cancel}</button>
      <button type="submit" class="button primary" disabled={!fields || running.busy}>
        {tool.writes ? m.runTool.review : m.runTool.run}
      </button>
    </div>
  </form>
{/key}

<style>
  /* Written for a model, it can run to pages. */
  .about {
    max-height: 7.25em;
    margin-top: -8px;
    overflow-y: auto;
  }

  .back {
    margin: 0 auto 0 -10px;
    padding-inline: 10px;
  }
</style>
