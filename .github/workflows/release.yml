# A tag such as v0.1.0 makes a draft release. A run started by hand only keeps the installers as artifacts.
# Every secret is optional: docs/releasing.md lists them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  version:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Check that the tag is the version in Cargo.toml
        if: github.event_name == 'push'
        run: grep --fixed-strings --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml

  test:
    needs: version
    if: github.event_name == 'push'
    uses: ./.github/workflows/test.yml

  package:
    name: ${{ matrix.name }}
    needs: version
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest system that has WebKitGTK 4.1, since a program runs on no older one than it was built on.
          - { name: linux-x86_64, runner: ubuntu-22.04, kinds: deb rpm appimage }
          - { name: windows-x86_64, runner: windows-2025, kinds: nsis msi }
          - { name: macos-aarch64, runner: macos-15, kinds: dmg }
          - { name: macos-x86_64, runner: macos-15-intel, kinds: dmg }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/toolchain

      - name: Import the Authenticode certificate, if there is one
        id: authenticode
        if: runner.os == 'Windows'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          if (-not $env:CERTIFICATE) { exit 0 }
          $file = Join-Path $env:RUNNER_TEMP certificate.pfx
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $imported = Import-PfxCertificate $file -CertStoreLocation Cert:\CurrentUser\My -Password $password
          Remove-Item $file
          $own = $imported | Where-Object HasPrivateKey | Select-Object -First 1
          Add-Content $env:GITHUB_OUTPUT "thumbprint=$($own.Thumbprint)"

      - run: cargo xtask package ${{ matrix.kinds }}
        env:
          DOCKET_UPDATE_KEY: ${{ vars.DOCKET_UPDATE_KEY }}
          DOCKET_UPDATE_FEED: ${{ vars.DOCKET_UPDATE_KEY && format('{0}/{1}/releases/latest/download/latest.json', github.server_url, github.repository) || '' }}
          DOCKET_UPDATE_DOWNLOADS: ${{ github.server_url }}/${{ github.repository }}/releases/download/${{ github.ref_name }}
          TAURI_SIGNING_PRIVATE_KEY: ${{ secrets.TAURI_SIGNING_PRIVATE_KEY }}
          TAURI_SIGNING_PRIVATE_KEY_PASSWORD: ${{ secrets.TAURI_SIGNING_PRIVATE_KEY_PASSWORD }}
          WINDOWS_CERTIFICATE_THUMBPRINT: ${{ steps.authenticode.outputs.thumbprint }}
          APPLE_CERTIFICATE: ${{ runner.os == 'macOS' && secrets.APPLE_CERTIFICATE || '' }}
          APPLE_CERTIFICATE_PASSWORD: ${{ runner.os == 'macOS' && secrets.APPLE_CERTIFICATE_PASSWORD || '' }}
          APPLE_ID: ${{ runner.os == 'macOS' && secrets.APPLE_ID || '' }}
          APPLE_PASSWORD: ${{ runner.os == 'macOS' && secrets.APPLE_PASSWORD || '' }}
          APPLE_TEAM_ID: ${{ runner.os == 'macOS' && secrets.APPLE_TEAM_ID || '' }}

      - name: Install the .deb, which may be 15 MB at most
        if: runner.os == 'Linux'
        working-directory: target/release/installers
        run: |
          test "$(stat --format=%s ./*.deb)" -le 15000000
          sudo apt-get install --yes ./*.deb
          docket-cli --version
          docket-practice --version
      - name: Install both Windows installers silently
        if: runner.os == 'Windows'
        working-directory: target/release/installers
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          Start-Process (Get-Item *-setup.exe).FullName /S -Wait
          Start-Process msiexec "/i `"$((Get-Item *.msi).FullName)`" /qn /norestart" -Wait
          foreach ($folder in $env:LOCALAPPDATA, $env:ProgramFiles) {
            & "$folder\Docket\docket-cli.exe" --version
            & "$folder\Docket\docket-practice.exe" --version
          }
      - name: Open the disk image
        if: runner.os == 'macOS'
        working-directory: target/release/installers
        run: |
          hdiutil attach ./*.dmg -nobrowse -mountpoint "$RUNNER_TEMP/image"
          app="$RUNNER_TEMP/image/Docket.app"
          codesign --verify --deep --strict "$app"
          "$app/Contents/MacOS/docket-cli" --version
          "$app/Contents/MacOS/docket-practice" --version

      - uses: actions/upload-artifact@v7
        with:
          name: installers-${{ matrix.name }}
          path: target/release/installers
          if-no-files-found: error

  draft:
    needs: [test, package]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    # The only job that may write, and it runs none of the project's code.
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: installers-*
      - name: Gather the files, and join the systems' feeds into one
        run: |
          shopt -s nullglob
          mkdir release
          find installers-* -type f ! -name latest.json -exec cp --target-directory=release {} +
          feeds=(installers-*/latest.json)
          if (( ${#feeds[@]} )); then
            jq --slurp 'reduce .[] as $feed ({}; . * $feed)' "${feeds[@]}" > release/latest.json
          fi
          (cd release && sha256sum -- *) > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes release/* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
