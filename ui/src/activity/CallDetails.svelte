<script lang="ts">
  import { asProblem, engine } from "../backend";
  import { m } from "../messages";
  import Busy from "../parts/Busy.svelte";
  import CopyButton from "../parts/CopyButton.svelte";
  import Disclosure from "../parts/Disclosure.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import Raw from "../parts/Raw.svelte";
  import Value from "../parts/Value.svelte";
  import type { CallView, ConversationId, Shown } from "../protocol.gen";
  import OpenTable from "../tables/OpenTable.svelte";

  const { conversation, call }: { conversation: ConversationId; call: CallView } = $props();

  const id = $derived(call.id);
  const state = $derived(call.state);
  const detail = $derived.by(() => {
    // Each state may have brought a result.
    void state;
    return engine("call_detail", { conversation, call: id });
  });
</script>

{#snippet raw(part: string, text: string)}
  <div class="row">
    <h3 class="caption grow">{part}</h3>
    <CopyButton label={m.activity.copyRaw(part)} {text} />
  </div>
  <Raw {text} />
{/snippet}

{#snippet values(result: Shown[])}
  {#each result as value}
    <div><Value {value} /></div>
  {/each}
{/snippet}

<div class="details card stack">
  {#await detail}
    <Busy />
  {:then { arguments: fields, scrubbed, result, raw_arguments, raw_result }}
    {#if fields.length > 0}
      <h3 class="caption">{m.activity.details}</h3>
      <Value value={{ type: "fields", fields }} />
    {/if}
    {#if scrubbed.length > 0}
      <p class="quiet">{m.value.scrubbed(scrubbed)}</p>
    {/if}
    {#if result.length > 0}
      <h3 class="caption result">{m.activity.result}</h3>
      {#if call.table}
        <OpenTable {conversation} {call} />
        <Disclosure label={m.table.asFields}>{@render values(result)}</Disclosure>
      {:else}
        {@render values(result)}
      {/if}
    {/if}
    <Disclosure label={m.activity.raw}>
      <code>{call.tool}</code>
      {@render raw(m.activity.details, raw_arguments)}
      {#if raw_result !== null}
        {@render raw(m.activity.result, raw_result)}
      {/if}
    </Disclosure>
  {:catch error}
    <ProblemNote problem={asProblem(error)} />
  {/await}
</div>

<style>
  .details {
    --gap: 5px;
    --icon: 14px;
    container: values / inline-size;
    position: relative;
    margin: 6px 0;
    padding: 10px 12px 6px;
    font-size: 13px;
  }

  h3 {
    color: var(--text);
    font-weight: 600;
  }

  .result:not(:first-child) {
    margin-top: 8px;
  }

  code {
    font-size: 12px;
  }
</style>
