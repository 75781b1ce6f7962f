<script lang="ts">
  import { ArrowLeft, CalendarCheck } from "../icons";
  import { m } from "../messages";
  import type { RecordId } from "../protocol.gen";
  import Questions from "../questions/Questions.svelte";
  import PaneHeader from "../shell/PaneHeader.svelte";
  import { useWorkspace } from "../shell/workspace.svelte";
  import RecordList from "./RecordList.svelte";
  import RecordPage from "./RecordPage.svelte";

  const { record }: { record: RecordId | null } = $props();
  const workspace = useWorkspace();
</script>

<PaneHeader title={m.records.title}>
  {#if record !== null}
    {#if workspace.records.jobOf(record)}
      <button type="button" class="button" onclick={() => workspace.showRecords("today")}>
        <CalendarCheck />{m.today.title}
      </button>
    {/if}
    <button type="button" class="button" onclick={() => workspace.showRecords()}><ArrowLeft />{m.records.all}</button>
  {/if}
</PaneHeader>

{#if record === null}
  <RecordList />
{:else}
  {#key record}
    <RecordPage id={record} />
  {/key}
{/if}

<div class="questions"><Questions /></div>

<style>
  .questions:has(:global(section)) {
    padding-bottom: 14px;
  }
</style>
