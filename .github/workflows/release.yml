name: Release

# Obsidian looks for a tag that is exactly the manifest's version, with no "v".
on:
  push:
    tags: ['[0-9]+.[0-9]+.[0-9]+']

permissions:
  contents: read

jobs:
  check:
    uses: ./.github/workflows/ci.yml

  plugin:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Check that the tag is the version in all three files
        run: |
          jq -e '.version == env.GITHUB_REF_NAME' manifest.json
          jq -e '.version == env.GITHUB_REF_NAME' package.json
          jq -e 'has(env.GITHUB_REF_NAME)' versions.json
      - run: npm ci --no-audit --no-fund
      - run: npm run build
      - uses: actions/upload-artifact@v4
        with:
          name: plugin
          path: |
            main.js
            manifest.json
            styles.css
          if-no-files-found: error

  helper:
    strategy:
      matrix:
        include:
          - { system: linux-x64, runner: ubuntu-22.04 }
          - { system: windows-x64, runner: windows-2022 }
          - { system: macos-arm64, runner: macos-15 }
          - { system: macos-x64, runner: macos-15-intel }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm ci --no-audit --no-fund
      - name: Build the helper, and pack it under the name that the plugin's settings ask for
        env:
          SYSTEM: ${{ matrix.system }}
        run: |
          built=$(npm run -s build:helper)
          gzip < "$built" > "consilience-helper-$GITHUB_REF_NAME-$SYSTEM.gz"
      - uses: actions/upload-artifact@v4
        with:
          name: helper-${{ matrix.system }}
          path: consilience-helper-*.gz
          if-no-files-found: error

  release:
    needs: [check, plugin, helper]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: files
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          (cd files && sha256sum -- *) > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" files/* SHA256SUMS --draft --verify-tag --generate-notes
