<!-- What the services ask. A question belongs to no conversation, so it shows under each. -->
<script lang="ts">
  import { useWorkspace } from "../shell/workspace.svelte";
  import QuestionCard from "./QuestionCard.svelte";

  const { onanswered }: { onanswered?: () => void } = $props();
  const workspace = useWorkspace();
</script>

<div class="stack" aria-live="polite">
  {#each workspace.view.connections as { form, title, questions } (form.name)}
    {#each questions as question (question.id)}
      <QuestionCard connection={form.name} service={title} {question} {onanswered} />
    {/each}
  {/each}
</div>

<style>
  div {
    flex: none;
    gap: 6px;
    width: min(100% - 2 * var(--gutter), var(--column));
    max-height: min(62vh, 100vh - 230px);
    margin: 0 auto 2px;
    overflow-y: auto;
    scroll-padding: 50px 0 64px;
  }
</style>
