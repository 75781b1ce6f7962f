<!-- Stands where the policy has taken a choice away, and says so. -->
<script lang="ts">
  import { Lock } from "../icons";

  const { text }: { text: string } = $props();
</script>

<p class="row quiet"><Lock />{text}</p>

<style>
  p {
    --icon: 14px;
    align-items: flex-start;
    gap: 7px;
  }

  p :global(.lucide) {
    margin-top: 2px;
  }
</style>
