name: Toolchain
description: Rust and Node. `cargo xtask` installs the rest.

runs:
  using: composite
  steps:
    # A fixed version, so that a new lint in Clippy fails no pull request.
    - shell: bash
      run: |
        rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt --no-self-update
        rustup default 1.95.0
    - uses: actions/setup-node@v6
      with:
        node-version: 22
        package-manager-cache: false
