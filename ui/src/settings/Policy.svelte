<script lang="ts">
  import { Lock } from "../icons";
  import { m } from "../messages";
  import type { PolicyView } from "../protocol.gen";

  const { policy }: { policy: PolicyView } = $props();
</script>

<p class="quiet">{m.policy.about}</p>
<ul class="card divided">
  {#each policy.locks as { subject, rule } (subject)}
    <li>
      <span class="quiet icon"><Lock /></span>
      <div class="grow">
        <h2>{subject}</h2>
        <p class="quiet">{rule}</p>
      </div>
    </li>
  {:else}
    <li class="quiet">{m.policy.noLocks}</li>
  {/each}
</ul>
<p class="quiet">{m.policy.file} <code>{policy.file}</code></p>

<style>
  li {
    display: flex;
    gap: 12px;
    padding: 13px 16px;
  }

  p {
    overflow-wrap: anywhere;
  }

  .icon {
    padding-top: 2px;
  }

  code {
    font-size: 12px;
  }
</style>
