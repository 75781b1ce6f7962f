<!-- Where older messages gave way to notes. It opens on what the model has in their place. -->
<script lang="ts">
  import { m } from "../messages";
  import Disclosure from "../parts/Disclosure.svelte";

  const { text, complete }: { text: string; complete: boolean } = $props();
</script>

<Disclosure label={complete ? m.summarised.line : m.summarised.partly}>
  <div class="card">
    <p class="quiet">{complete ? m.summarised.about : m.summarised.notAll}</p>
    <p class="notes" dir="auto">{text}</p>
  </div>
</Disclosure>

<style>
  .card {
    padding: 10px 14px 12px;
  }

  .notes {
    margin-top: 6px;
    white-space: pre-wrap;
    unicode-bidi: plaintext;
  }
</style>
