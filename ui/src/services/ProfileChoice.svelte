<script lang="ts">
  import { engine } from "../backend";
  import { m } from "../messages";
  import Choice from "../parts/Choice.svelte";
  import { confirm } from "../parts/Confirm.svelte";
  import Locked from "../parts/Locked.svelte";
  import type { ConnectionView, Profile } from "../protocol.gen";
  import { useWorkspace } from "../shell/workspace.svelte";
  import { isAllowed } from "./profiles";

  const { connection }: { connection: ConnectionView } = $props();
  const workspace = useWorkspace();
  const { policy } = $derived(workspace.view);

  async function choose(profile: Profile) {
    const { form, title } = connection;
    if (profile === connection.profile) return;
    const { fullTitle, fullText: text, fullAction: action } = m.profile;
    if (profile === "full" && !(await confirm({ title: fullTitle(title), text, action }))) return;
    await engine("set_profile", { connection: form.name, profile });
  }
</script>

<div class="stack">
  <Choice
    label={m.profile.question(connection.title)}
    names={m.profile.names}
    texts={m.profile.texts}
    offers={(profile) => isAllowed(profile, policy)}
    bind:value={() => connection.profile, choose}
  />
  {#if policy && policy.max_profile !== "full"}
    <Locked text={m.policy.profile(m.profile.names[policy.max_profile])} />
  {/if}
</div>
