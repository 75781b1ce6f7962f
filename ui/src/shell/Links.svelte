<!-- Every link opens outside the window, and says where it leads before it is followed. -->
<script lang="ts">
  import { shell } from "../backend";
  import { m } from "../messages";
  import { isAboutText } from "./contextMenu";

  let pointedAt = $state<string>();

  const linkOf = ({ target }: Event) =>
    target instanceof Element ? target.closest<HTMLAnchorElement>("a[href]") : null;

  function open(event: MouseEvent) {
    const link = linkOf(event);
    if (!link) return;
    event.preventDefault();
    if (event.button <= 1) shell("open_link", { url: link.href });
  }

  /** A link that is dropped back on the window would load in it. */
  function hold(event: Event) {
    if (linkOf(event)) event.preventDefault();
  }

  /** The web view's own menu would load a link in the window, or reload the page and lose what was typed. */
  function holdMenu(event: MouseEvent) {
    if (linkOf(event) || !isAboutText(event)) event.preventDefault();
  }

  /** A name and password before the host could pass for the host. */
  function point(event: Event) {
    pointedAt = linkOf(event)?.href.replace(/^(https?:\/\/)[^/]*@/, "$1");
  }
</script>

<svelte:document
  onclick={open}
  onauxclick={open}
  oncontextmenu={holdMenu}
  ondragstart={hold}
  onpointerover={point}
  onfocusin={point}
/>

{#if pointedAt}
  <p class="quiet clip">{m.conversation.linkTo(pointedAt)}</p>
{/if}

<style>
  p {
    position: fixed;
    bottom: 0;
    left: 0;
    z-index: 20;
    max-width: 90vw;
    padding: 4px 12px;
    border: solid var(--line);
    border-width: 1px 1px 0 0;
    border-start-end-radius: var(--radius);
    background: var(--card);
    pointer-events: none;
  }
</style>
