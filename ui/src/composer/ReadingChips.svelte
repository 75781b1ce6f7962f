<!-- The files that are still being read. -->
<script lang="ts">
  import { Spinner, X } from "../icons";
  import { m } from "../messages";
  import IconButton from "../parts/IconButton.svelte";
  import Meter from "../parts/Meter.svelte";
  import type { FileId } from "../protocol.gen";
  import type { Reading } from "./readings.svelte";

  const { readings, onstop }: { readings: Reading[]; onstop: (file: FileId) => void } = $props();
</script>

{#if readings.length > 0}
  <ul class="chips">
    {#each readings as { file, name, fraction } (file)}
      <li class="chip">
        <Spinner />
        <Meter title={name} progress={{ fraction, message: m.files.reading(name) }} />
        <IconButton icon={X} label={m.files.stop(name)} onclick={() => onstop(file)} />
      </li>
    {/each}
  </ul>
{/if}

<style>
  li {
    max-width: min(100%, 360px);
    padding-inline-end: 0;
  }
</style>
