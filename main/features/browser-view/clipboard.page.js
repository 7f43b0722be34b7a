// Runs in the page's own world. What a page's Copy button writes would otherwise stay in the headless browser's clipboard.
(() => {
  const { clipboard } = navigator;
  const MARK = Symbol.for('codemux');
  // A page that is served without TLS, and not from loopback, has no clipboard.
  if (!clipboard || MARK in clipboard) return;

  /** @param {string} text */
  const copied = (text) => void window.dispatchEvent(new CustomEvent('codemux-copied', { detail: text }));
  const write = clipboard.write.bind(clipboard);
  const writeText = clipboard.writeText.bind(clipboard);

  Object.assign(clipboard, {
    [MARK]: true,
    /** @param {string} text */
    writeText: (text) => writeText(text).then(() => copied(`${text}`)),
    /** @param {ClipboardItems} items */
    async write(items) {
      await write(items);
      const plain = await items.find(({ types }) => types.includes('text/plain'))?.getType('text/plain');
      if (plain) copied(await plain.text());
    },
  });
})();
