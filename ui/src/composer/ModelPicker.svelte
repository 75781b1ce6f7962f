<script lang="ts">
  import { DropdownMenu } from "bits-ui";
  import { engine } from "../backend";
  import { Check, ChevronDown, Settings } from "../icons";
  import { m } from "../messages";
  import { isRemoteAgent } from "../models/kinds";
  import Menu from "../parts/Menu.svelte";
  import { useWorkspace } from "../shell/workspace.svelte";

  const workspace = useWorkspace();
  const active = $derived(workspace.model?.name ?? m.composer.noModel);
  const { models, policy } = $derived(workspace.view);
  const offered = $derived(models.filter(({ name }) => !policy?.forbidden_models.includes(name)));
</script>

<Menu label={m.composer.model(active)} class="button plain small">
  {#snippet face()}
    <span class="clip active">{active}</span><ChevronDown />
  {/snippet}
  {#if offered.length > 0}
    <DropdownMenu.RadioGroup bind:value={() => active, (name) => engine("choose_model", { name })}>
      {#each offered as { name, scripted, form } (name)}
        <DropdownMenu.RadioItem value={name}>
          <span class="grow names">
            <span class="clip">{name}</span>
            {#if scripted}
              <span class="quiet">{m.composer.notAi}</span>
            {:else if isRemoteAgent(form.provider)}
              <span class="quiet remote">{m.remote.kind}. {m.remote.unreviewed}.</span>
            {/if}
          </span>
          {#if name === active}
            <Check />
          {/if}
        </DropdownMenu.RadioItem>
      {/each}
    </DropdownMenu.RadioGroup>
    <hr>
  {/if}
  <DropdownMenu.Item onSelect={() => workspace.showSettings({ section: "models" })}>
    <Settings />{m.composer.manageModels}
  </DropdownMenu.Item>
</Menu>

<style>
  .names {
    display: grid;
    padding-block: 5px;
  }

  .remote {
    color: var(--waiting);
  }

  .active {
    max-width: 160px;
  }
</style>
