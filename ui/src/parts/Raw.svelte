<!-- Text with its own line ends, in a frame that scrolls once it is long. -->
<script lang="ts">
  import type { HTMLAttributes } from "svelte/elements";

  const { text, ...rest }: { text: string } & HTMLAttributes<HTMLPreElement> = $props();
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, also from the keyboard) -->
<!-- biome-ignore lint/a11y/noNoninteractiveTabindex: as above -->
<pre class="raw grow" tabindex="0" {...rest}>{text}</pre>
