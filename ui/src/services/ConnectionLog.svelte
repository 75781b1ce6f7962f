<script lang="ts">
  import { asProblem, engine } from "../backend";
  import { time } from "../format";
  import { m } from "../messages";
  import Busy from "../parts/Busy.svelte";
  import CopyButton from "../parts/CopyButton.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import Raw from "../parts/Raw.svelte";

  const { connection }: { connection: string } = $props();

  async function read() {
    const lines = await engine("connection_log", { connection });
    return lines.map(({ at, text }) => `${time(at)}  ${text}`).join("\n");
  }

  let log = $state(read());
</script>

{#await log}
  <Busy />
{:then text}
  <Raw text={text || m.services.noLog} {@attach (view: HTMLElement) => view.scrollTo(0, view.scrollHeight)} />
  <div class="actions">
    <CopyButton label={m.services.copyLog} {text} />
    <button type="button" class="button small" onclick={() => (log = read())}>{m.services.refreshLog}</button>
  </div>
{:catch error}
  <ProblemNote problem={asProblem(error)} inSettings />
{/await}
