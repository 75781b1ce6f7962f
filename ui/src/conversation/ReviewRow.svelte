<script lang="ts">
  import Actions from "../changes/Actions.svelte";
  import Cautions from "../changes/Cautions.svelte";
  import { factsOf, nameOf } from "../changes/describe";
  import Edits from "../changes/Edits.svelte";
  import Outcome from "../changes/Outcome.svelte";
  import Sent from "../changes/Sent.svelte";
  import { Info, Zap } from "../icons";
  import { m } from "../messages";
  import IconButton from "../parts/IconButton.svelte";
  import Pill from "../parts/Pill.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import { callStatus } from "../parts/status";
  import Tick from "../parts/Tick.svelte";
  import { Task } from "../parts/task.svelte";
  import type { ConversationId } from "../protocol.gen";
  import SourceLink from "../records/SourceLink.svelte";
  import type { Write } from "./rows";

  type Props = {
    conversation: ConversationId;
    write: Write;
    place: number;
    /** `null` where it has no box. */
    ticked: boolean | null;
    ontick: (ticked: boolean) => void;
    /** What the review does not say once for all its rows. */
    names: "tool" | "service" | "nothing";
    /** The part of its path that all rows share. */
    folder: string;
    /** The rows differ in whether they can be undone. */
    assure: boolean;
    /** Its review is being sent, so its state may not be its last. */
    underWay: boolean;
  };
  const { conversation, write, place, ticked, ontick, names, folder, assure, underWay }: Props = $props();

  const { change } = $derived(write);
  const name = $derived(nameOf(write));
  const waiting = $derived(change.state === "proposed");
  const facts = $derived([
    ...factsOf(change, folder),
    names === "tool" && write.title,
    names !== "nothing" && write.service,
  ]);
  const task = new Task();
  let showsAll = $state(false);
</script>

{#snippet actions()}
  {#if !underWay}
    <Actions {write} {task} from={conversation} small />
  {/if}
{/snippet}

<li tabindex="-1">
  {#if ticked !== null}
    <Tick label={m.review.include(name, place)} checked={ticked} onchange={ontick} />
  {/if}
  <div class="grow stack">
    <div class="heading">
      <div class="name">
        <h3><bdi>{name}</bdi></h3>
        <span class="quiet">{facts.filter((fact) => fact && fact !== name).join(" · ")}</span>
      </div>
      <div class="row end">
        {#if change.automatic && !waiting}
          <Pill icon={Zap} tone="waiting" word={m.review.automatic} />
        {/if}
        {#if !waiting}
          <Pill {...callStatus(write)} />
        {/if}
        {#if change.state === "verified" || change.state === "sent"}
          {@render actions()}
        {/if}
        {#if change.record?.link}
          <SourceLink link={change.record.link} {name} service={write.service ?? ""} />
        {/if}
        {#if change.record}
          <IconButton
            icon={Info}
            label={m.change.everything(name)}
            aria-expanded={showsAll}
            onclick={() => (showsAll = !showsAll)}
          />
        {/if}
      </div>
    </div>
    <Outcome {change} />
    {#if waiting}
      <Cautions {change} {assure} />
    {/if}
    <Edits {write} />
    {#if change.scrubbed.length > 0}
      <p class="quiet">{m.value.scrubbed(change.scrubbed)}</p>
    {/if}
    {#if showsAll}
      <Sent {write} />
    {/if}
    {#if change.state !== "verified" && change.state !== "sent"}
      {@render actions()}
    {/if}
    {#if task.problem}
      <ProblemNote problem={task.problem} ondismiss={() => (task.problem = null)} />
    {/if}
  </div>
</li>

<style>
  li {
    display: flex;
    gap: 9px;
    padding: 11px 16px;
    outline-offset: -2px;
  }

  li > :global(.checkbox) {
    margin-top: 1px;
  }

  .stack {
    gap: 5px;
  }

  .heading {
    display: flex;
    flex-wrap: wrap;
    align-items: flex-start;
    gap: 6px 8px;
  }

  .name {
    display: flex;
    flex: 1 1 220px;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0 8px;
    min-width: 0;
    overflow-wrap: anywhere;
  }

  .end {
    --icon: 14px;
    gap: 6px;
    min-height: 28px;
    margin-block: -4px;
  }

  .end > :global(.icon-button) {
    margin-inline-end: -6px;
  }
</style>
