// The bare window: the smallest Electron app with one xterm on one node-pty.
const path = require('node:path');
const { app, BrowserWindow, ipcMain } = require('electron');
const pty = require('node-pty');

app.whenReady().then(() => {
  const webPreferences = { preload: path.join(__dirname, 'preload.cjs'), spellcheck: false };
  const window = new BrowserWindow({ width: 1440, height: 900, webPreferences });
  ipcMain.once('open', (_event, size) => {
    const shell = pty.spawn(process.env.SHELL, ['-l'], { name: 'xterm-256color', ...size });
    shell.onData((data) => window.isDestroyed() || window.webContents.send('output', data));
    ipcMain.on('input', (_event, data) => shell.write(data));
  });
  window.loadFile(path.join(__dirname, 'index.html'));
});
