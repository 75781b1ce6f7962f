<!-- "Connect my services": a model, then a service. -->
<script lang="ts">
  import { number } from "../format";
  import { Check } from "../icons";
  import { m } from "../messages";
  import Logo from "../parts/Logo.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import { useWorkspace } from "../shell/workspace.svelte";
  import Backdrop from "./Backdrop.svelte";
  import ModelStep from "./ModelStep.svelte";
  import ServiceStep from "./ServiceStep.svelte";

  const { onfinish }: { onfinish: () => void } = $props();
  const workspace = useWorkspace();
  let step = $state(0);
</script>

<Backdrop width={580} fromTop>
  <header class="row">
    <Logo size={26} />
    <ol class="row grow" aria-label={m.setup.steps}>
      {#each [m.setup.model, m.setup.service] as name, index}
        <li class="row" aria-current={index === step ? "step" : undefined}>
          <span class="place" data-tone={index <= step ? "good" : "plain"}>
            {#if index < step}
              <Check />
            {:else}
              {number(index + 1)}
            {/if}
          </span>
          {name}
        </li>
      {/each}
    </ol>
    <button type="button" class="button plain" onclick={onfinish}>{m.setup.later}</button>
  </header>
  {#each workspace.banners as problem}
    <ProblemNote {problem} tone="waiting" inSettings ondismiss={() => workspace.dismissed.add(problem.message)} />
  {/each}
  <div class="step card stack">
    {#if step === 0}
      <ModelStep ondone={() => (step = 1)} />
    {:else}
      <ServiceStep ondone={onfinish} />
    {/if}
  </div>
</Backdrop>

<style>
  ol {
    gap: 18px;
    margin-left: 12px;
  }

  li {
    color: var(--quiet);
  }

  li[aria-current] {
    color: var(--text);
    font-weight: 600;
  }

  .place {
    --icon: 13px;
    display: grid;
    place-items: center;
    width: 22px;
    height: 22px;
    border: 1px solid var(--tone);
    border-radius: 50%;
    background: var(--tint);
    color: var(--tone);
    font-size: 12px;
  }

  .step {
    gap: 16px;
    padding: 24px 26px;
  }
</style>
