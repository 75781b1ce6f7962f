<!-- The form for a new connection, or for the one named `previous`. -->
<script lang="ts">
  import { type Snippet, untrack } from "svelte";
  import { engine } from "../backend";
  import { m } from "../messages";
  import Choice from "../parts/Choice.svelte";
  import Disclosure from "../parts/Disclosure.svelte";
  import Locked from "../parts/Locked.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import TextField from "../parts/TextField.svelte";
  import { Task } from "../parts/task.svelte";
  import type { ConnectionForm } from "../protocol.gen";
  import { useWorkspace } from "../shell/workspace.svelte";
  import EntraFields from "./EntraFields.svelte";
  import EntraOptions from "./EntraOptions.svelte";
  import { hasOptions, toDraft, toEntra } from "./entra";
  import { addressText } from "./forms";

  /** `children` are further buttons. */
  type Props = { form: ConnectionForm; previous: string | null; onsaved: (name: string) => void; children: Snippet };
  const { form, previous, onsaved, children }: Props = $props();

  const start = untrack(() => form);
  let name = $state(start.name);
  let kind = $state(start.address.type);
  const addresses = $state({ url: "", command: "", [start.address.type]: addressText(start.address) });
  let auth = $state(start.auth);
  let keyHeader = $state(start.key_header ?? "");
  let clientId = $state(start.client_id ?? "");
  let redirectUri = $state(start.redirect_uri ?? "");
  let entra = $state(toDraft(start.entra));

  const { services, policy } = useWorkspace().view;
  const service = services.find(({ preset }) => preset === start.preset);
  /** Such a service takes a Microsoft sign-in or a key, and nothing else. */
  const inAzure = service?.form.auth === "azure" && (start.auth === "azure" || start.auth === "key");
  const isTuned = Boolean(start.key_header ?? start.client_id ?? start.redirect_uri) || hasOptions(start.entra);

  const signsIn = $derived(kind === "url" && (auth === "automatic" || auth === "oauth"));
  const saving = new Task();

  function save(event: SubmitEvent) {
    event.preventDefault();
    const address = addresses[kind].trim();
    const form: ConnectionForm = {
      name: name.trim(),
      address: kind === "url" ? { type: kind, url: address } : { type: kind, command_line: address },
      preset: start.preset,
      auth: kind === "url" ? auth : "automatic",
      key_header: (kind === "url" && auth === "key" && keyHeader.trim()) || null,
      client_id: (signsIn && clientId.trim()) || null,
      redirect_uri: (signsIn && redirectUri.trim()) || null,
      entra: kind === "url" && auth === "azure" ? toEntra(entra) : null,
    };
    saving.run(async () => {
      await engine("save_connection", { previous, form });
      onsaved(form.name);
    });
  }
</script>

<form class="stack" onsubmit={save}>
  <TextField label={m.services.name} hint={m.services.nameHint} required bind:value={name} />
  {#if !service || start.address.type === "command"}
    {#if policy?.commands !== false || start.address.type === "command"}
      <Choice label={m.services.kind} names={m.services.kinds} bind:value={kind} />
    {/if}
    {#if policy?.commands === false}
      <Locked text={m.policy.commands} />
    {/if}
  {/if}
  {#if kind === "url"}
    <TextField
      label={m.services.url}
      placeholder={service ? undefined : m.services.urlExample}
      hint={service && addresses.url !== service.example_address ? m.services.like(service.example_address) : undefined}
      inputmode="url"
      required
      bind:value={addresses.url}
    />
    {#if inAzure}
      <Choice
        label={m.services.auth}
        names={m.entra.methods}
        bind:value={() => (auth === "key" ? "key" : "azure"), (chosen) => (auth = chosen)}
      />
      {#if auth === "azure"}
        <EntraFields bind:entra />
      {/if}
    {/if}
    {#if service && auth === "key" && previous === null}
      <p class="quiet">{m.services.keyLater}</p>
    {/if}
    <Disclosure label={m.common.advanced} open={isTuned || (!inAzure && start.auth === "azure")}>
      {#if !inAzure}
        <Choice label={m.services.auth} names={m.services.auths} bind:value={auth} />
      {/if}
      {#if signsIn}
        <TextField label={m.services.clientId} hint={m.services.clientIdHint} bind:value={clientId} />
        <TextField label={m.services.redirectUri} placeholder={m.services.redirectExample} bind:value={redirectUri} />
      {:else if auth === "azure"}
        {#if !inAzure}
          <EntraFields bind:entra />
        {/if}
        <EntraOptions bind:entra />
      {:else if auth === "key"}
        <TextField label={m.services.keyHeader} hint={m.services.keyHeaderHint} bind:value={keyHeader} />
      {/if}
    </Disclosure>
  {:else}
    <TextField label={m.services.command} hint={m.services.commandHint} required bind:value={addresses.command} />
  {/if}
  {#if saving.problem}
    <ProblemNote problem={saving.problem} inSettings />
  {/if}
  <div class="actions">
    {@render children()}
    <button type="submit" class="button primary">{previous === null ? m.services.connect : m.common.save}</button>
  </div>
</form>
