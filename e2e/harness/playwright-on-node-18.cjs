// Preloaded into the browser's driver in tests of the desktop app. The stand-in for Electron has Node 18, and Playwright
// needs Node 20. On the official Electron this does nothing.
if (process.versions.node.startsWith('18.')) {
  Object.defineProperty(process.versions, 'node', { value: '20.0.0' });
  require('node:net').getDefaultAutoSelectFamilyAttemptTimeout = () => 250;
}
