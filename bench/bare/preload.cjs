const { contextBridge, ipcRenderer } = require('electron');

contextBridge.exposeInMainWorld('pty', {
  open(size, onOutput) {
    ipcRenderer.on('output', (_event, data) => onOutput(data)).send('open', size);
  },
  write: (data) => ipcRenderer.send('input', data),
});
