<script lang="ts">
  import { DropdownMenu } from "bits-ui";
  import { engine } from "../backend";
  import { Check, LogOut, Pencil, Trash } from "../icons";
  import { m } from "../messages";
  import { confirm } from "../parts/Confirm.svelte";
  import Locked from "../parts/Locked.svelte";
  import Menu from "../parts/Menu.svelte";
  import Pill from "../parts/Pill.svelte";
  import ProblemNote from "../parts/ProblemNote.svelte";
  import TestSteps from "../parts/TestSteps.svelte";
  import { Task } from "../parts/task.svelte";
  import { Test } from "../parts/test.svelte";
  import type { ModelView } from "../protocol.gen";
  import { usesBrowser } from "../services/entra";
  import { useWorkspace } from "../shell/workspace.svelte";
  import AgentNote from "./AgentNote.svelte";
  import BrowserWait from "./BrowserWait.svelte";
  import { isRemoteAgent } from "./kinds";

  const { model, active, onedit }: { model: ModelView; active: boolean; onedit: () => void } = $props();
  const { name, form, source, scripted } = $derived(model);
  const workspace = useWorkspace();
  const { access } = workspace;
  const forbidden = $derived(workspace.view.policy?.forbidden_models.includes(name));
  const test = new Test();
  const account = new Task();

  function edit() {
    test.clear();
    onedit();
  }

  async function remove() {
    if (await confirm({ title: m.models.removeTitle(name), text: m.models.removeText, action: m.common.remove })) {
      await engine("remove_model", { name });
    }
  }
</script>

<li class="stack" aria-label={name}>
  <div class="row">
    <div class="grow">
      <div class="row">
        <h2 class="clip">{name}</h2>
        {#if active && !forbidden}
          <Pill icon={Check} tone="good" word={m.models.inUse} />
        {/if}
      </div>
      <p class="quiet">
        {scripted ? m.conversation.scripted : `${m.models.providers[form.provider]} · ${form.endpoint}`}
      </p>
      {#if source !== "workspace"}
        <p class="quiet">{m.models[source]}</p>
      {/if}
    </div>
    {#if !active && !forbidden}
      <button
        type="button"
        class="button"
        aria-label={m.models.useNamed(name)}
        onclick={() => engine("choose_model", { name })}
      >
        {m.models.use}
      </button>
    {/if}
    <button
      type="button"
      class="button"
      aria-label={m.test.of(name)}
      onclick={() => test.check(() => engine("test_model", { name }))}
    >
      {m.common.test}
    </button>
    {#if source === "workspace" && !scripted}
      <Menu label={m.common.optionsFor(name)}>
        <DropdownMenu.Item onSelect={edit}><Pencil />{m.common.edit}</DropdownMenu.Item>
        <DropdownMenu.Item data-tone="wrong" onSelect={remove}><Trash />{m.common.remove}</DropdownMenu.Item>
      </Menu>
    {/if}
  </div>
  {#if forbidden}
    <Locked text={m.policy.model} />
  {:else if isRemoteAgent(form.provider)}
    <AgentNote />
  {/if}
  <TestSteps {test} />
  {#if account.problem}
    <ProblemNote problem={account.problem} inSettings />
  {/if}
  {#if usesBrowser(form.entra) && !forbidden}
    {#if access.modelSigningIn === name || test.busy}
      <BrowserWait />
    {:else if model.has_key}
      <div class="row">
        <p class="quiet">{m.models.signedIn}</p>
        <button
          type="button"
          class="button small"
          onclick={() => account.run(() => engine("sign_out_model", { name }))}
        >
          <LogOut />{m.services.signOut}
        </button>
      </div>
    {:else}
      <div class="row">
        <button type="button" class="button primary" onclick={() => account.run(() => access.signInModel(name))}>
          {m.models.signIn}
        </button>
        <p class="quiet">{m.services.signInText}</p>
      </div>
    {/if}
  {/if}
</li>

<style>
  li {
    padding: 13px 16px;
  }
</style>
