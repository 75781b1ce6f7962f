# Plays Tauri's command line. Like the real one, it writes into the app that it bundles.
shift 4
for last; do :; done
case $1 in
  bundle)
    cd "$CARGO_TARGET_DIR"/release 2> /dev/null || cd "$CARGO_TARGET_DIR"/debug || exit
    echo "patched for $4" >> docket
    mkdir -p "bundle/$4"
    echo "with gzip" > "bundle/$4/docket-desktop.$4"
    cp "$last" "$CHECKOUT/$4-config"
    env > "$CHECKOUT/bundler-variables" ;;
  signer) echo "signed $(cat "$last")" > "$last.sig" ;;
esac
