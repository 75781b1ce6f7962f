<script lang="ts">
  import { engine } from "../backend";
  import { m } from "../messages";
  import { confirm } from "../parts/Confirm.svelte";
  import type { Tone } from "../parts/status";
  import Tick from "../parts/Tick.svelte";
  import type { ConnectionView, ToolClass, ToolView } from "../protocol.gen";
  import { useWorkspace } from "../shell/workspace.svelte";

  const TONES: Record<ToolClass, Tone> = {
    read: "good",
    likely_read: "plain",
    planning: "waiting",
    write: "waiting",
    delete: "wrong",
  };

  const { connection }: { connection: ConnectionView } = $props();
  const workspace = useWorkspace();

  function mayMark(tool: ToolView): boolean {
    if (tool.class === "read" || tool.class === "delete") return false;
    return tool.class === "likely_read" || workspace.view.policy?.any_read_mark !== false;
  }

  async function mark(tool: ToolView, only_reads: boolean) {
    const { markTitle, markText: text, markAction: action } = m.tools;
    const skipsReview = only_reads && tool.class !== "likely_read";
    if (skipsReview && !(await confirm({ title: markTitle(tool.title), text, action }))) return;
    await engine("mark_as_reads", { connection: connection.form.name, tools: [tool.name], only_reads });
  }
</script>

<ul class="divided">
  {#each connection.tools as tool}
    <li>
      <div class="grow">
        <p class="heading">
          <span title={tool.name}>{tool.title}</span>
          <span class="pill" data-tone={TONES[tool.class]}>{m.tools.classes[tool.class]}</span>
          {#if tool.needs_approval}
            <span class="pill" data-tone="plain">{m.tools.needsApproval}</span>
          {:else if tool.always_allowed}
            <span class="pill" data-tone="waiting">{m.tools.alwaysAllowed}</span>
          {/if}
          {#if !tool.offered}
            <span class="quiet">{m.tools.hidden}</span>
          {/if}
        </p>
        <p class="quiet clip" title={tool.description}>{tool.description}</p>
      </div>
      {#if mayMark(tool) || tool.marked_as_read}
        <label class="row quiet">
          <Tick
            label={m.tools.onlyReadsNamed(tool.title)}
            checked={tool.marked_as_read}
            onchange={(checked) => mark(tool, checked)}
          />
          {m.tools.onlyReads}
        </label>
      {/if}
    </li>
  {/each}
</ul>

<style>
  li {
    display: flex;
    align-items: center;
    gap: 16px;
    padding: 8px 0;
  }

  .heading {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 2px 8px;
    overflow-wrap: anywhere;
  }

  label {
    flex: none;
  }
</style>
