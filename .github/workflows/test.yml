name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
        with:
          # The upgrade test builds the released commit.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
          cache-dependency-path: "**/package-lock.json"

      - name: Install what the tests run (Linux)
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y xvfb xauth fonts-noto-color-emoji vim htop tmux less zsh fish tcsh direnv jq bubblewrap socat \
            dunst dbus libnotify4
          # Ubuntu keeps user namespaces from unknown programs, and the sandboxes of Electron and Claude Code need them.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install what the tests run (macOS)
        if: runner.os == 'macOS'
        run: brew install htop tmux

      - run: npm ci
      # `npm test` would skip the Electron tests if this download failed.
      - run: npx install-electron
      - run: npm run lint
      - run: npm run typecheck
      # Some Electron tests are for Linux alone, so only there is a skip a failure.
      - run: npm test ${{ runner.os == 'Linux' && '-- --strict' || '' }}

      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: test-results-${{ matrix.os }}
          path: test-results
          if-no-files-found: ignore
