#!/bin/sh
# Plays whichever program it is linked as. Questions are answered; anything else is noted in $CHECKOUT/ran.
PATH=/usr/bin:/bin
name=${0##*/}

case "$name $*" in
  "node --require "*) exec sh "$(dirname "$(readlink -f "$0")")/suite.sh" "$@" ;;
esac

case "$name $*" in
  "rustc "* | "node "* | "id "*) exec cat "$CHECKOUT/answers/$name" ;;
  *--version | "pkg-config "* | "python3 -c "*) exit ;;
esac

echo "$name $* $OPENAI_API_KEY" >> "$CHECKOUT/ran"
[ -e "$CHECKOUT/fails/$name" ] && exit 1

case "$name $*" in
  *"apt-get install"*xvfb*) ln -s "$0" "$CHECKOUT/bin/Xvfb" ;;
  "npm ci"*) mkdir -p node_modules ;;
  "python3 -m venv"*) mkdir -p "$4/bin" && ln -sf "$0" "$4/bin/python" ;;
  "npm run --silent tauri -- "*) exec sh "$(dirname "$(readlink -f "$0")")/tauri.sh" "$@" ;;
  "cargo build "*) echo "$TAURI_CONFIG" > "$CHECKOUT/app-config" ;;
  "dpkg-shlibdeps "*) echo "shlibs:Depends=libc6 (>= 2.34), libgtk-3-0" ;;
  "dpkg-deb "*--build*) for package; do :; done; echo "with xz" > "$package" ;;
  "docket-practice "*) echo Ready && cat ;;
esac
