<script lang="ts">
  import { untrack } from "svelte";
  import { asProblem, engine } from "../backend";
  import { m } from "../messages";
  import Modal from "../parts/Modal.svelte";
  import PickerFoot from "../parts/PickerFoot.svelte";
  import PickLine from "../parts/PickLine.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import TextField from "../parts/TextField.svelte";
  import type { ConnectionView, Problem, Resource } from "../protocol.gen";
  import { matches, type Offered, offeredBy } from "./offers";

  const LISTED = 100;

  type Props = { connections: ConnectionView[]; onpick: (resource: Offered<Resource>) => void; onclose: () => void };
  const { connections, onpick, onclose }: Props = $props();

  // Each service answers in its own time, and one that fails hides nothing of the others.
  const asked = untrack(() => connections.map(offeredBy));
  let lists = $state.raw<(Offered<Resource>[] | null)[]>(asked.map(() => null));
  let problems = $state.raw<Problem[]>([]);
  for (const [place, from] of asked.entries()) list(place, from);

  async function list(place: number, from: Offered<object>) {
    const resources = await engine("list_resources", { connection: from.connection }).catch((error) => {
      problems = [...problems, asProblem(error)];
      return [];
    });
    lists = lists.with(
      place,
      resources.map((resource) => ({ ...resource, ...from })),
    );
  }

  let typed = $state("");
  const all = $derived(lists.flatMap((resources) => resources ?? []));
  const found = $derived(all.filter((it) => matches(typed, [it.title, it.description, it.uri, it.service])));
  const remark = $derived.by(() => {
    if (found.length > LISTED) return m.attachments.more(found.length - LISTED);
    if (found.length > 0 || problems.length > 0) return "";
    return all.length > 0 ? m.attachments.noMatch : m.attachments.none;
  });
</script>

<Modal title={m.attachments.attach} {onclose}>
  <TextField label={m.attachments.filter} bind:value={typed} />
  {#each problems as problem}
    <ProblemNote {problem} inSettings />
  {/each}
  <ul class="picks">
    {#each found.slice(0, LISTED) as resource}
      <li>
        <PickLine
          title={resource.title}
          description={resource.description}
          hint={resource.uri}
          onpick={() => onpick(resource)}
        >
          <span class="quiet">{resource.service}</span>
        </PickLine>
      </li>
    {/each}
  </ul>
  <PickerFoot busy={lists.includes(null)} {remark} {onclose} />
</Modal>
