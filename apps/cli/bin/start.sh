# Usage: sh start.sh NODE ARGUMENTS...
# `zaxy init` copies this for clients to start Zaxy with. It runs NODE if that is still there. A
# version manager may have removed it since, and then this finds another.
gone=$1
shift
[ -x "$gone" ] && exec "$gone" "$@"

# The versions beside it are BEFORE/*/AFTER, as in ~/.nvm/versions/node/*/bin/node.
before=$gone after=
while [ "$before" != "${before%/*}" ]; do
  name=${before##*/} before=${before%/*}
  case $name in [0-9]* | v[0-9]* | node-v[0-9]*) break ;; esac
  after=/$name$after
done

# A global Zaxy goes with its Node, so one that has it installed comes first.
for needs in zaxy nothing; do
  for node in "$(command -v node)" "$before"/[0-9]*"$after" "$before"/v[0-9]*"$after" \
    "$before"/node-v[0-9]*"$after" /opt/homebrew/bin/node /usr/local/bin/node /usr/bin/node; do
    [ -x "$node" ] || continue
    global=${node%/bin/node}/lib/node_modules/@zaxy/cli/bin/zaxy.js
    [ $needs = nothing ] || [ -f "$global" ] || continue
    case $("$node" --version </dev/null 2>/dev/null) in
      v20.[2-9]?.* | v2[2-9].* | v[3-9]?.*) ;;
      *) continue ;;
    esac
    case $1 in
      */bin/zaxy.js)
        if [ ! -f "$1" ]; then
          [ -f "$global" ] || continue
          shift
          set -- "$global" "$@"
        fi
        ;;
    esac
    exec "$node" "$@"
  done
done

echo "Zaxy did not start: $gone is gone. Install Node 20.20 or newer and Zaxy, then run \`zaxy init\`." >&2
# Any other status of a hook disturbs the agent.
case " $* " in *" hook --client "*) exit 0 ;; esac
exit 1
