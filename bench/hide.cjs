// Loaded before the app. On SIGUSR2 it hides the window, and writes what the page does in three seconds to hidden.json.
// Playwright cannot test this: it keeps its pages visible whatever happens to their windows.
const { writeFileSync } = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');
const { BrowserWindow } = require('electron');

function watch() {
  let changes = 0;
  const observer = new MutationObserver((records) => {
    changes += records.length;
  });
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  return new Promise((resolve) => setTimeout(resolve, 3000)).then(() => {
    observer.disconnect();
    const animations = document.getAnimations().filter(({ playState }) => playState === 'running').length;
    return { visibility: document.visibilityState, changes, animations };
  });
}

process.on('SIGUSR2', async () => {
  const [window] = BrowserWindow.getAllWindows();
  window.hide();
  await sleep(2000);
  writeFileSync('hidden.json', JSON.stringify(await window.webContents.executeJavaScript(`(${watch})()`)));
});
