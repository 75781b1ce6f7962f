<script lang="ts">
  import { engine } from "../backend";
  import { matches } from "../composer/offers";
  import { Pencil } from "../icons";
  import { m } from "../messages";
  import PickerFoot from "../parts/PickerFoot.svelte";
  import PickLine from "../parts/PickLine.svelte";
  import Pill from "../parts/Pill.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import TextField from "../parts/TextField.svelte";
  import { Task } from "../parts/task.svelte";
  import type { RunnableTool } from "../protocol.gen";
  import { focusFirstField } from "./focus";

  const LISTED = 100;

  type Props = { typed: string; onpick: (tool: RunnableTool) => void; onclose: () => void };
  let { typed = $bindable(), onpick, onclose }: Props = $props();

  let tools = $state.raw<RunnableTool[]>([]);
  const loading = new Task();
  const load = () => loading.run(async () => (tools = await engine("runnable_tools")));
  load();

  const found = $derived(tools.filter((it) => matches(typed, [it.title, it.name, it.description, it.service])));
  const remark = $derived.by(() => {
    if (found.length > LISTED) return m.runTool.more(found.length - LISTED);
    if (found.length > 0 || loading.problem) return "";
    return tools.length > 0 ? m.runTool.noMatch : m.runTool.none;
  });

  function pickTheOnly(event: KeyboardEvent) {
    const [only, another] = found;
    if (event.key !== "Enter" || event.isComposing || !only || another) return;
    // The same press would otherwise submit the form that opens.
    event.preventDefault();
    onpick(only);
  }
</script>

<p class="quiet">{m.runTool.about}</p>
<div {@attach focusFirstField}><TextField label={m.runTool.filter} bind:value={typed} onkeydown={pickTheOnly} /></div>
{#if loading.problem}
  <ProblemNote problem={loading.problem} onretry={load} />
{/if}
<ul class="picks">
  {#each found.slice(0, LISTED) as tool, place}
    <li>
      {#if tool.connection !== found[place - 1]?.connection}
        <h3 class="caption">{tool.service}</h3>
      {/if}
      <PickLine title={tool.title} description={tool.description} onpick={() => onpick(tool)}>
        {#if tool.writes}
          <Pill icon={Pencil} tone="plain" word={m.runTool.writes} />
        {/if}
      </PickLine>
    </li>
  {/each}
</ul>
<PickerFoot busy={loading.busy} {remark} {onclose} />

<style>
  h3 {
    padding: 12px 11px 2px;
  }

  li:first-child h3 {
    padding-top: 0;
  }
</style>
