<script lang="ts">
  import { ExternalLink } from "../icons";
  import { m } from "../messages";

  const { link, name, service }: { link: string; name: string; service: string } = $props();
</script>

<a class="icon-button" href={link} aria-label={m.card.openIn(name, service)} title={m.card.open}><ExternalLink /></a>
