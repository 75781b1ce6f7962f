#!/bin/sh
# A stdio server of the older era, unless it is told `stateless`. It notes what it receives in the folder that it runs in.
echo started >> starts
echo "a banner that is not JSON"
reply() { printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$1"; }
text() { reply "\"result\":{\"content\":[{\"type\":\"text\",\"text\":\"$1\"}]}"; }

while read -r line; do
  printf '%s\n' "$line" >> received
  id=${line#*'"id":'}
  id=${id%%,*}
  case $line in
    *'"server/discover"'*)
      [ "$1" = brittle ] && exit 1
      if [ "$1" = stateless ]; then
        reply '"result":{"resultType":"complete","supportedVersions":["2026-07-28"],"capabilities":{},"ttlMs":0,"cacheScope":"private"}'
        continue
      fi
      reply '"error":{"code":-32601,"message":"Method not found"}' ;;
    *'"initialize"'*)
      reply '"result":{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"sh","version":"1"}}' ;;
    *'"tools/list"'*)
      reply '"result":{"tools":[{"name":"arguments"}]}' ;;
    *'"name":"arguments"'*)
      text "$*" ;;
    *'"name":"environment"'*)
      env > environment
      text Done. ;;
    *'"name":"crash"'*)
      echo "out of disk, with $TOKEN" >&2
      exit 3 ;;
    *'"name":"answer_and_exit"'*)
      text Goodbye.
      exit ;;
    *'"name":"chatter"'*)
      yes "a line of chatter that fills the pipe" | head -n 5000 >&2
      text Done. ;;
    *'"name":"cite"'*)
      reply '"result":{"content":[{"type":"resource","resource":{"uri":null,"text":"Splice","_meta":{"title":"Guide"}}}]}' ;;
    *'"name":"garble"'*)
      reply '"result":{"score":NaN}' ;;
    *'"name":"garble_with_id_last"'*)
      printf '{"result":{"id":999,"score":NaN},"jsonrpc":"2.0","id":%s}\n' "$id" ;;
    *'"name":"flood"'*)
      printf '{"result":{"text":"'
      head -c 17000000 /dev/zero | tr '\0' x
      printf '"},"jsonrpc":"2.0","id":%s}\n' "$id" ;;
    *'"name":"in_pieces"'*)
      sed "s/@ID@/$id/" template > stream
      { for size in $(cat sizes); do dd bs="$size" count=1 2> /dev/null; done; cat; } < stream ;;
    *'"name":"sample"'*)
      echo '{"jsonrpc":"2.0","id":"s","method":"sampling/createMessage","params":{"messages":[],"maxTokens":1}}'
      read -r answer
      case $answer in *-32601*) text Refused. ;; *) text Sampled. ;; esac ;;
    *'"name":"elicit"'*)
      echo '{"jsonrpc":"2.0","id":"q","method":"elicitation/create","params":{"message":"Sure?","requestedSchema":{"type":"object","properties":{}}}}'
      read -r answer
      case $answer in *'"error"'* | *'"decline"'*) text Declined. ;; *) text Accepted. ;; esac ;;
  esac
done
