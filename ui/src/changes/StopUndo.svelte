<script lang="ts">
  import { deliberately } from "../conversation/keys";
  import { m } from "../messages";
  import { stopUndo } from "./actions";

  const { small = false }: { small?: boolean } = $props();
</script>

<button type="button" class={["button", { small }]} aria-label={m.rest.stopUndo} {...deliberately(stopUndo)}>
  {m.composer.stop}
</button>
