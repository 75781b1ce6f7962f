<!-- The form for a new model, or for the `previous` one. With `mustPass`, it is kept only once its test has passed. -->
<script lang="ts">
  import { onDestroy, type Snippet, untrack } from "svelte";
  import { engine } from "../backend";
  import { m } from "../messages";
  import Choice from "../parts/Choice.svelte";
  import Disclosure from "../parts/Disclosure.svelte";
  import Locked from "../parts/Locked.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import TestSteps from "../parts/TestSteps.svelte";
  import TextField from "../parts/TextField.svelte";
  import { Task } from "../parts/task.svelte";
  import { Test } from "../parts/test.svelte";
  import type { ModelApi, ModelForm, ModelView, ProviderKind } from "../protocol.gen";
  import EntraFields from "../services/EntraFields.svelte";
  import EntraOptions from "../services/EntraOptions.svelte";
  import { hasOptions, toDraft, toEntra, usesBrowser } from "../services/entra";
  import { useWorkspace } from "../shell/workspace.svelte";
  import AgentNote from "./AgentNote.svelte";
  import BrowserWait from "./BrowserWait.svelte";
  import { isInAzure, isRemoteAgent } from "./kinds";
  import LocalModels from "./LocalModels.svelte";

  /** `children` are further buttons. */
  type Props = { previous?: ModelView; mustPass?: boolean; onsaved: () => void; children?: Snippet };
  const { previous, mustPass = false, onsaved, children }: Props = $props();

  const { policy } = useWorkspace().view;
  const offers = (kind: ProviderKind) => policy?.remote_agents !== false || !isRemoteAgent(kind);

  const start = untrack(() => previous?.form);
  let provider = $state(start?.provider ?? "azure");
  let endpoint = $state(start?.endpoint ?? "");
  let model = $state(start?.model ?? "");
  let apiVersion = $state(start?.api_version ?? "");
  let context = $state(String(start?.context ?? ""));
  let api = $state<ModelApi | "automatic">(start?.api ?? "automatic");
  let method = $state<"azure" | "key">(start?.entra ? "azure" : "key");
  let entra = $state(toDraft(start?.entra));
  let key = $state("");

  const hasApis = $derived(provider === "azure" || provider === "openai");
  const takesMicrosoft = $derived(isInAzure(provider) || (provider === start?.provider && start.entra !== null));
  const withMicrosoft = $derived(takesMicrosoft && method === "azure");

  const input = $derived({
    previous: previous?.name ?? null,
    form: {
      provider,
      endpoint: endpoint.trim(),
      model: model.trim(),
      api_version: (isInAzure(provider) && apiVersion.trim()) || null,
      api: hasApis && api !== "automatic" ? api : null,
      entra: withMicrosoft ? toEntra(entra) : null,
      context: (!isRemoteAgent(provider) && Number(context.replace(/\D/g, ""))) || null,
    },
    key: (!withMicrosoft && key.trim()) || null,
  });

  const test = new Test();
  const saving = new Task();
  const mayWaitForBrowser = $derived(test.busy && usesBrowser(input.form.entra));
  const keyHint = $derived(previous?.has_key && !start?.entra ? m.models.keyKept : m.models.keyHint[provider]);

  let left = false;
  onDestroy(() => {
    left = true;
    if (test.busy && withMicrosoft) engine("cancel_model_sign_in");
  });

  // A result says nothing once what was tested has changed.
  $effect(() => {
    void input;
    test.clear();
  });

  function choose(kind: ProviderKind) {
    const usual = m.models.endpointExample.anthropic;
    if (endpoint === "" || endpoint === usual) endpoint = kind === "anthropic" ? usual : "";
    if (kind === "hosted-agent" && key === "") method = "azure";
    provider = kind;
  }

  function takeLocal(form: ModelForm) {
    ({ provider, endpoint, model } = form);
    // A key that was typed for another provider must not go along.
    [api, key] = [form.api ?? "automatic", ""];
  }

  function save(event: SubmitEvent) {
    event.preventDefault();
    const tested = input;
    saving.run(async () => {
      if (mustPass && !(await test.check(() => engine("try_model", tested)))) return;
      if (left) return;
      await engine("save_model", tested);
      onsaved();
    });
  }
</script>

<form class="stack" onsubmit={save}>
  <Choice label={m.models.provider} names={m.models.providers} {offers} bind:value={() => provider, choose} />
  {#if policy?.remote_agents === false}
    <Locked text={m.policy.remoteAgents} />
  {/if}
  {#if isRemoteAgent(provider)}
    <AgentNote />
  {:else if !previous && policy?.local_models !== false}
    <LocalModels onpick={takeLocal} />
  {/if}
  <TextField
    label={m.models.endpoint}
    placeholder={m.models.endpointExample[provider]}
    inputmode="url"
    required
    bind:value={endpoint}
  />
  <TextField label={m.models.model[provider]} hint={m.models.modelHint[provider]} bind:value={model} />
  {#if takesMicrosoft}
    <Choice label={m.services.auth} names={m.entra.methods} bind:value={method} />
  {/if}
  {#if withMicrosoft}
    <EntraFields bind:entra />
  {:else}
    <TextField label={m.models.key} hint={keyHint} type="password" bind:value={key} />
  {/if}
  {#if !isRemoteAgent(provider) || takesMicrosoft}
    <Disclosure
      label={m.common.advanced}
      open={Boolean(start?.api_version ?? start?.api ?? start?.context) || hasOptions(start?.entra)}
    >
      {#if hasApis}
        <div class="in-pairs"><Choice label={m.models.api} names={m.models.apis} bind:value={api} /></div>
      {/if}
      {#if isInAzure(provider)}
        <TextField label={m.models.apiVersion} hint={m.models.apiVersionHint} bind:value={apiVersion} />
      {/if}
      {#if !isRemoteAgent(provider)}
        <TextField
          label={m.memory.field}
          hint={m.memory.fieldHint}
          inputmode="numeric"
          pattern="[0-9 ,.]*"
          maxlength={9}
          bind:value={context}
        />
      {/if}
      {#if withMicrosoft}
        <EntraOptions bind:entra />
      {/if}
    </Disclosure>
  {/if}
  <TestSteps {test} />
  {#if mayWaitForBrowser}
    <BrowserWait />
  {/if}
  {#if saving.problem}
    <ProblemNote problem={saving.problem} inSettings />
  {/if}
  <div class="actions">
    {#if !mustPass}
      <button type="button" class="button test" onclick={() => test.check(() => engine("try_model", input))}>
        {m.common.test}
      </button>
    {/if}
    {@render children?.()}
    <button type="submit" class="button primary">{mustPass ? m.setup.testAndContinue : m.common.save}</button>
  </div>
</form>

<style>
  .in-pairs {
    --option: 40%;
  }

  .test {
    margin-right: auto;
  }
</style>
