appId: app.codemux.desktop
directories:
  output: release
  buildResources: assets
publish: null
extraMetadata:
  # The deb target insists on this field, and the project has no address yet.
  homepage: ""

files:
  - dist
  - assets/icon.png
  - "!node_modules/node-addon-api"
  - "!node_modules/node-pty/{src,scripts,third_party,typings}"
# node-pty ships binaries that load in Node and Electron alike, and they cannot run from inside an archive.
npmRebuild: false
asarUnpack: node_modules/node-pty/**

linux:
  # No AppImage: its files vanish when the app quits, while the keeper and the command still need them.
  target: [deb, tar.gz]
  # `codemux` is the command.
  executableName: codemux-desktop
  syncDesktopName: true
  icon: assets/icon.png
  category: Development
  maintainer: The Codemux contributors
  extraFiles:
    - from: scripts/package/codemux
      to: codemux
deb:
  # A file of the package, so that the stock install scripts, which set up Chromium's sandbox, can stay.
  fpm: [scripts/package/codemux-deb=/usr/bin/codemux]

mac:
  target: dmg
  # An ad hoc signature, since macOS shows no notifications of an unsigned app. The hardened runtime would refuse to
  # load Electron's libraries under it, and only notarizing needs that.
  identity: "-"
  hardenedRuntime: false
  icon: assets/icon.icns
  category: public.app-category.developer-tools
  extraResources:
    - from: scripts/package/codemux
      to: codemux

win:
  target: nsis
  icon: assets/icon.ico
  # In a folder of its own, or Codemux.exe would answer to `codemux` first.
  extraFiles:
    - from: scripts/package/codemux.cmd
      to: bin/codemux.cmd
