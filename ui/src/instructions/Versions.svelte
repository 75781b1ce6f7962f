<script lang="ts">
  import { asProblem, engine } from "../backend";
  import { moment } from "../format";
  import { m } from "../messages";
  import Busy from "../parts/Busy.svelte";
  import Disclosure from "../parts/Disclosure.svelte";
  import Modal from "../parts/Modal.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import Raw from "../parts/Raw.svelte";
  import { useWorkspace } from "../shell/workspace.svelte";

  const { onclose }: { onclose: () => void } = $props();
  const { instructions } = useWorkspace();

  const versions = instructions
    .flush()
    .then(() => engine("instruction_versions"))
    .then((all) => all.filter(({ text }) => text !== instructions.text));

  function restore(text: string) {
    instructions.restore(text);
    onclose();
  }
</script>

<Modal title={m.instructions.versions} {onclose}>
  {#await versions}
    <Busy />
  {:then versions}
    <ol class="divided">
      {#each versions as { at, text }, index}
        <li>
          <Disclosure label={moment(at)} open={index === 0}>
            <Raw text={text || m.instructions.emptyVersion} dir="auto" />
            <p>
              <button type="button" class="button small" onclick={() => restore(text)}>{m.instructions.restore}</button>
            </p>
          </Disclosure>
        </li>
      {:else}
        <li class="quiet">{m.instructions.noVersions}</li>
      {/each}
    </ol>
  {:catch error}
    <ProblemNote problem={asProblem(error)} />
  {/await}
  <div class="actions"><button type="button" class="button" onclick={onclose}>{m.common.close}</button></div>
</Modal>

<style>
  li {
    padding: 4px 0;
  }

  li :global(pre) {
    font: inherit;
    font-size: 13px;
  }
</style>
