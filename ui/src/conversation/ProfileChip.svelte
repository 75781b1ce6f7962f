<!-- Says how much the model may do, and changes that for each service. -->
<script lang="ts">
  import { Popover, Tabs } from "bits-ui";
  import { ShieldAlert, ShieldCheck } from "../icons";
  import { m } from "../messages";
  import AllowedTools from "../services/AllowedTools.svelte";
  import ProfileChoice from "../services/ProfileChoice.svelte";
  import { MOST_FIRST } from "../services/profiles";
  import { useWorkspace } from "../shell/workspace.svelte";

  let { open = $bindable() }: { open: boolean } = $props();
  const workspace = useWorkspace();

  const connections = $derived(workspace.view.connections.filter(({ state }) => state.type !== "disabled"));
  const inUse = $derived(MOST_FIRST.filter((profile) => connections.some((other) => other.profile === profile)));
  let picked = $state("");
  const shown = $derived(connections.find(({ form }) => form.name === picked) ?? connections[0]);
</script>

{#if shown && inUse[0]}
  {const name = $derived(m.profile.names[inUse[0]])}
  {const label = $derived(inUse.length > 1 ? m.profile.upTo(name) : name)}
  {const Icon = $derived(inUse[0] === "full" ? ShieldAlert : ShieldCheck)}
  <Popover.Root bind:open>
    <Popover.Trigger aria-label={m.profile.chip(label)}>
      {#snippet child({ props })}
        <button type="button" {...props} class="pill-button">
          <span class="pill" data-tone={inUse[0] === "full" ? "waiting" : "good"}><Icon />{label}</span>
        </button>
      {/snippet}
    </Popover.Trigger>
    <Popover.Portal>
      <Popover.Content
        class="popover stack"
        role="dialog"
        aria-label={m.profile.question(shown.title)}
        align="end"
        sideOffset={6}
        collisionPadding={12}
      >
        {#if connections.length > 1}
          <Tabs.Root class="stack" bind:value={() => shown.form.name, (name) => (picked = name)}>
            <Tabs.List class="tabs" aria-label={m.sidebar.services}>
              {#each connections as { form, title } (form.name)}
                <Tabs.Trigger value={form.name}>{title}</Tabs.Trigger>
              {/each}
            </Tabs.List>
            <Tabs.Content value={shown.form.name} tabindex={-1}><ProfileChoice connection={shown} /></Tabs.Content>
          </Tabs.Root>
        {:else}
          <ProfileChoice connection={shown} />
        {/if}
        <AllowedTools connection={shown} />
      </Popover.Content>
    </Popover.Portal>
  </Popover.Root>
{/if}
