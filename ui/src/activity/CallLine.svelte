<!-- One tool call in a timeline. It opens to show what was sent and what came back. -->
<script lang="ts">
  import { titleOf } from "../conversation/rows";
  import { m } from "../messages";
  import { clock } from "../parts/clock";
  import { callStatus } from "../parts/status";
  import type { CallView, ConversationId } from "../protocol.gen";
  import CallDetails from "./CallDetails.svelte";
  import Step from "./Step.svelte";
  import { type Bar, isRoutine, span } from "./timeline";

  const { conversation, call, bar }: { conversation: ConversationId; call: CallView; bar?: Bar } = $props();
  const now = clock(200);
  /** Its summary is then the reason, which names the service. */
  const isRefused = $derived(call.state === "refused");
</script>

<Step
  title={titleOf(call)}
  about={[
    call.change?.automatic ? m.tools.alwaysAllowed : null,
    call.change?.record?.name ?? call.summary,
    isRefused ? null : call.service,
  ]}
  progress={call.progress}
  status={callStatus(call)}
  routine={isRoutine(call)}
  whole={isRefused}
  ran={span([call], now)}
  {bar}
>
  <CallDetails {conversation} {call} />
</Step>
