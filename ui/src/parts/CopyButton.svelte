<script lang="ts">
  import type { LucideIcon } from "@lucide/svelte";
  import { Check, Copy } from "../icons";
  import { m } from "../messages";
  import IconButton from "./IconButton.svelte";

  /** Rich text is made only when it is copied. */
  type Props = { label: string; text: string | (() => ClipboardItem); icon?: LucideIcon };
  const { label, text, icon = Copy }: Props = $props();
  let copied = $state(false);

  async function copy() {
    await (typeof text === "string" ? navigator.clipboard.writeText(text) : navigator.clipboard.write([text()]));
    copied = true;
    setTimeout(() => (copied = false), 1500);
  }
</script>

<IconButton icon={copied ? Check : icon} label={copied ? m.common.copied : label} onclick={copy} />
