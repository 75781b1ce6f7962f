<script lang="ts">
  import { CircleCheck, CircleX } from "../icons";
  import { m } from "../messages";
  import Busy from "./Busy.svelte";
  import ProblemNote from "./ProblemNote.svelte";
  import type { Test } from "./test.svelte";

  const { test, onedit }: { test: Test; onedit?: () => void } = $props();

  const reveal = (element: HTMLElement) => element.scrollIntoView({ block: "nearest" });
</script>

{#if test.busy}
  <Busy text={m.common.testing} />
{:else if test.problem}
  <ProblemNote problem={test.problem} inSettings />
{:else if test.report}
  <div role="status" {@attach reveal}>
    <ol aria-label={m.test.steps}>
      {#each test.report.steps as step}
        <li data-tone={step.problem ? "wrong" : "good"}>
          <p class="row">
            <span class="mark">
              {#if step.problem}
                <CircleX />
              {:else}
                <CircleCheck />
              {/if}
            </span>
            <span>{step.name}</span>
            <span class="quiet grow clip" title={step.found}>{step.found}</span>
            <span class="mark word">{step.problem ? m.test.failed : m.test.passed}</span>
          </p>
          {#if step.problem}
            <ProblemNote problem={step.problem} inSettings {onedit} />
          {/if}
        </li>
      {/each}
    </ol>
  </div>
{/if}

<style>
  ol,
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
  }

  .mark {
    display: flex;
    color: var(--tone);
  }

  .word {
    font-size: 13px;
  }
</style>
