<!-- One change on the Changes screen. One that has come back to review is approved right here. -->
<script lang="ts">
  import { engine } from "../backend";
  import { deliberately } from "../conversation/keys";
  import { m } from "../messages";
  import Disclosure from "../parts/Disclosure.svelte";
  import { callStatus } from "../parts/status";
  import { Task } from "../parts/task.svelte";
  import Actions from "./Actions.svelte";
  import Assurances from "./Assurances.svelte";
  import Cautions from "./Cautions.svelte";
  import { stamp, when } from "./dates";
  import { factsOf, marksOf, nameOf, type Recorded, timeOf } from "./describe";
  import Edits from "./Edits.svelte";
  import Line from "./Line.svelte";
  import NoSignal from "./NoSignal.svelte";
  import Origin from "./Origin.svelte";
  import Outcome from "./Outcome.svelte";
  import Sent from "./Sent.svelte";

  /** `inGroup`: the line of its review has said where it came from. */
  const { recorded, inGroup = false }: { recorded: Recorded; inGroup?: boolean } = $props();

  const write = $derived(recorded.call);
  const { change } = $derived(write);
  const inReview = $derived(change.state === "proposed");
  /** There is nothing to decide about these without their values. */
  const staysOpen = $derived(inReview || change.state === "stale" || change.state === "queued");
  let opened = $state(false);
  const task = new Task();

  const fields = $derived(change.record?.edits.map(({ label }) => label).join(", ") ?? write.summary);
  const facts = $derived([
    ...(staysOpen ? [] : [...marksOf(change), fields]),
    change.destructive && write.title !== nameOf(write) && write.title,
    change.automatic && m.review.automatic,
    ...(inGroup ? [] : [change.undoes !== null && m.change.isUndo, write.service]),
    change.state !== "queued" && stamp(timeOf(recorded), recorded.needs_person ? Date.now() : timeOf(recorded)),
    change.state === "undone" && m.changes.undoneAt(when(recorded.updated_at, timeOf(recorded))),
  ]);
  const status = $derived({ ...callStatus(write), ...(inReview && { word: m.changes.inReview }) });
  const decide = (command: "approve_change" | "drop_change") => task.run(() => engine(command, { change: change.id }));
</script>

<Line
  {status}
  name={nameOf(write)}
  {task}
  bind:open={() => (staysOpen ? undefined : opened), (open) => (opened = open ?? false)}
>
  {#snippet about()}
    {#if change.state !== "unknown"}
      <Outcome {change} />
    {/if}
    <Origin {facts} conversation={inGroup ? undefined : recorded.conversation} />
  {/snippet}
  {#snippet buttons()}
    <Actions {write} {task} from={null} />
  {/snippet}
  <!-- Its three buttons leave too little room beside them. -->
  {#if change.state === "unknown"}
    <Outcome {change} />
  {/if}
  {#if staysOpen || opened}
    {#if factsOf(change).length > 0}
      <p class="quiet" dir="auto">{factsOf(change).join(" · ")}</p>
    {/if}
    {#if inReview}
      <Cautions {change} assure={false} />
    {/if}
    <Edits {write} />
    {#if change.record}
      <Disclosure label={m.change.allValues}><Sent {write} /></Disclosure>
    {/if}
  {/if}
  {#if inReview}
    <!-- Away from where "Review again" was, so that no second click lands on it. -->
    <div class="actions">
      <div class="grow quiet">
        <NoSignal writes={[write]} />
        <Assurances changes={[change]} />
        {#if change.record?.note}
          <p>{change.record.note}</p>
        {/if}
      </div>
      <button type="button" class="button" {...deliberately(() => decide("drop_change"))}>{m.change.drop}</button>
      <button type="button" class="button primary" {...deliberately(() => decide("approve_change"))}>
        {m.review.send(1)}
      </button>
    </div>
  {/if}
</Line>
