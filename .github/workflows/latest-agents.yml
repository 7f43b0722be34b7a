# The other tests pin their agents, and users do not. This finds out what a new release has broken.
name: Latest agents

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  scenarios:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          # Releases that nobody has reviewed run here.
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24

      - name: Install what the agents run
        run: |
          sudo apt-get update
          sudo apt-get install -y xvfb xauth bubblewrap socat
          # Ubuntu keeps user namespaces from unknown programs, and the agents' sandboxes need them.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci
      - run: npm run test:agents -- --latest

      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: test-results
          path: test-results
          if-no-files-found: ignore
