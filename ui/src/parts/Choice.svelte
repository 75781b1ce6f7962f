<!-- One of a few options: side by side, or one under the other where each has a text. -->
<script lang="ts" generics="Value extends string">
  import { RadioGroup } from "bits-ui";

  type Props = {
    label: string;
    names: Record<Value, string>;
    texts?: Record<Value, string>;
    offers?: (option: Value) => boolean;
    value: Value;
  };
  let { label, names, texts, offers = () => true, value = $bindable() }: Props = $props();
  const options = $derived((Object.keys(names) as Value[]).filter(offers));
  const id = $props.id();
</script>

<div class="choice">
  <p class="label" {id}>{label}</p>
  <RadioGroup.Root aria-labelledby={id} bind:value={() => value, (chosen) => (value = chosen as Value)}>
    <div class={["options", { listed: texts }]}>
      {#each options as option (option)}
        <RadioGroup.Item value={option} aria-label={names[option]} aria-describedby={texts && `${id}-${option}`}>
          {#snippet child({ props })}
            <button type="button" {...props}>
              <span class="dot"></span>
              <span>
                {names[option]}
                {#if texts}
                  <span class="quiet" id="{id}-{option}">{texts[option]}</span>
                {/if}
              </span>
            </button>
          {/snippet}
        </RadioGroup.Item>
      {/each}
    </div>
  </RadioGroup.Root>
</div>

<style>
  .label {
    margin-bottom: 6px;
    font-weight: 500;
  }

  .options {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
  }

  .listed {
    display: grid;
  }

  button {
    display: flex;
    /* Equally wide, as far as their names allow. */
    flex: 1 1 var(--option, 0);
    gap: 9px;
    min-width: fit-content;
    padding: calc((var(--target) - 20px) / 2) 12px;
    border: 1px solid var(--rim);
    border-radius: var(--radius);
    font-weight: 500;
  }

  button:hover {
    background: var(--hover);
  }

  button[aria-checked="true"] {
    border-color: var(--good);
    background: var(--good-tint);
  }

  .dot {
    flex: none;
    width: 16px;
    height: 16px;
    margin-top: 2px;
    border: 1px solid var(--edge);
    border-radius: 50%;
  }

  [aria-checked="true"] .dot {
    border: 5px solid var(--good);
  }

  .quiet {
    display: block;
    font-weight: 400;
  }
</style>
