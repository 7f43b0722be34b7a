// Runs in each frame of a page that the user watches, in a world of its own that the page's scripts cannot see. It
// reports what a picture of the page leaves out. The value of this script is the object that helpers.ts calls.
(() => {
  /** @typedef {{ name: string, mimeType: string, parts: string[] }} StagedFile */
  const MAX_OPTIONS = 10_000;
  const MAX_LABEL_CHARS = 500;
  const PICKERS = /** @type {const} */ (['date', 'datetime-local', 'month', 'week', 'time', 'color']);
  const PICKER_ICON_PX = 24;
  const TEXT_FIELD = 'textarea, input:read-write:not([type^=date], [type=time], [type=month], [type=week])';

  /** @param {import('../../../protocol/browser-view').PageReport} what */
  const report = (what) => Reflect.get(globalThis, 'codemuxReport')?.(JSON.stringify(what));

  // A page that returns from the back-forward cache still has the helper of an earlier visit.
  const stop = () => window.dispatchEvent(new Event('codemux-stop'));
  stop();
  const listening = new AbortController();
  const options = { capture: true, passive: false, signal: listening.signal };
  window.addEventListener('codemux-stop', () => listening.abort(), options);

  /**
   * @template {keyof WindowEventMap} Type
   * @param {Type} type
   * @param {(event: WindowEventMap[Type], target: Element) => void} listener
   */
  function on(type, listener) {
    /** @param {WindowEventMap[Type]} event */
    function withTarget(event) {
      const target = event.composedPath().find((node) => node instanceof Element);
      if (event.isTrusted && target) listener(event, target);
    }
    window.addEventListener(type, withTarget, options);
  }

  /** Runs `listener` after the page's own listeners, wherever the event stops. @param {Event} event @param {() => void} listener */
  function afterPage(event, listener) {
    const done = new AbortController();
    for (const node of event.composedPath()) {
      const ifLast = () => (event.cancelBubble || node === window) && listener();
      node.addEventListener(event.type, (other) => other === event && ifLast(), { signal: done.signal });
    }
    setTimeout(() => done.abort());
  }

  /** @param {Element} element */
  function rectOf(element) {
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x, y, width, height };
  }

  function focusedElement() {
    let element = document.activeElement;
    while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
    return element;
  }

  /** @param {Element} element @param {MouseEvent} pointer */
  function isOverText(element, { clientX: x, clientY: y }) {
    const range = document.createRange();
    return [...element.childNodes].some((node) => {
      if (!(node instanceof Text)) return false;
      range.selectNodeContents(node);
      return [...range.getClientRects()].some(
        (box) => x >= box.left && x < box.right && y >= box.top && y < box.bottom,
      );
    });
  }

  /** @param {Element} element @param {MouseEvent} pointer */
  function cursorOf(element, pointer) {
    const { cursor, userSelect } = getComputedStyle(element);
    // A list of pictures ends with the keyword to use in their place.
    const keyword = cursor.split(/[\s,]/).at(-1) ?? 'auto';
    if (keyword !== 'auto') return keyword;
    const isEditable = element.matches(TEXT_FIELD) || (element instanceof HTMLElement && element.isContentEditable);
    return isEditable || (userSelect !== 'none' && isOverText(element, pointer)) ? 'text' : 'default';
  }

  let lastPointer = '';
  for (const type of /** @type {const} */ (['mouseover', 'mousemove'])) {
    on(type, (event, target) => {
      const cursor = cursorOf(target, event);
      const tooltip = target.closest('[title]')?.getAttribute('title')?.slice(0, MAX_LABEL_CHARS) ?? '';
      // The pointer may have been in another frame since the last report.
      if (type === 'mouseover' || lastPointer !== cursor + tooltip) report({ type: 'pointer', cursor, tooltip });
      lastPointer = cursor + tooltip;
    });
  }

  on('focusin', (_event, target) => report({ type: 'focus', rect: rectOf(target) }));

  /** Does `instead` in place of the browser's own action, unless the page prevents that. @param {Event} event @param {() => void} instead */
  const replaceDefault = (event, instead) =>
    afterPage(event, () => {
      if (event.defaultPrevented) return;
      event.preventDefault();
      instead();
    });

  on('contextmenu', (event) => replaceDefault(event, () => report({ type: 'context_menu' })));

  for (const type of /** @type {const} */ (['copy', 'cut'])) {
    on(type, (event, target) =>
      afterPage(event, () => {
        const selected = target.matches('input[type=password]') ? '' : getSelection()?.toString();
        const text = event.defaultPrevented ? event.clipboardData?.getData('text/plain') : selected;
        if (text) report({ type: 'copy', text });
      }),
    );
  }
  // clipboard.page.js sends this from the page's own world.
  window.addEventListener(
    'codemux-copied',
    (event) => event instanceof CustomEvent && report({ type: 'copy', text: String(event.detail) }),
    options,
  );

  /** The field that the window shows a chooser for. @type {Element | undefined} */
  let choosing;

  /** @param {Event} event @param {Element} select */
  function openMenu(event, select) {
    if (!(select instanceof HTMLSelectElement) || select.multiple || select.size > 1 || select.matches(':disabled'))
      return;
    // A customized select draws its menu in the page.
    if (getComputedStyle(select).appearance === 'base-select') return;
    replaceDefault(event, () => {
      choosing = select;
      select.focus();
      // An option's own `index` is counted anew each time.
      const shown = [...[...select.options].entries()].filter(
        ([, option]) => getComputedStyle(option).display !== 'none',
      );
      const listed = shown.slice(0, MAX_OPTIONS).map(([index, option]) => ({
        index,
        label: option.label.slice(0, MAX_LABEL_CHARS),
        group: option.closest('optgroup')?.label.slice(0, MAX_LABEL_CHARS) ?? '',
        disabled: option.matches(':disabled'),
      }));
      report({ type: 'select', rect: rectOf(select), selected: select.selectedIndex, options: listed });
    });
  }

  /** @param {Event} event @param {Element} input */
  function openPicker(event, input) {
    const type = PICKERS.find((one) => input.matches(`input[type=${one}]:enabled:not([readonly])`));
    if (!type || !(input instanceof HTMLInputElement)) return;
    replaceDefault(event, () => {
      choosing = input;
      const { value, min, max, step } = input;
      report({ type: 'picker', rect: rectOf(input), field: { type, value, min, max, step } });
    });
  }

  /** @param {Element} input @param {MouseEvent} pointer */
  function isOverIcon(input, { clientX }) {
    const { paddingRight, borderRightWidth } = getComputedStyle(input);
    const iconEnd =
      input.getBoundingClientRect().right - Number.parseFloat(paddingRight) - Number.parseFloat(borderRightWidth);
    return clientX >= iconEnd - PICKER_ICON_PX;
  }

  on('mousedown', (event, target) => event.button === 0 && openMenu(event, target));
  // A click on the text of a date, or on its label, only puts the caret there.
  on('click', (event, target) => {
    if (target.matches('input') && (target.matches('[type=color]') || isOverIcon(target, event)))
      openPicker(event, target);
  });
  on('keydown', (event, target) => {
    const { key, altKey } = event;
    const isArrow = key === 'ArrowUp' || key === 'ArrowDown';
    const opensEither = key === ' ' || key === 'F4' || (isArrow && altKey);
    if (opensEither) openPicker(event, target);
    if (opensEither || key === 'Enter' || (isArrow && navigator.platform.startsWith('Mac'))) openMenu(event, target);
  });

  /** @param {Element} field */
  function announceChange(field) {
    field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
    field.dispatchEvent(new Event('change', { bubbles: true }));
  }

  /** @param {StagedFile[]} files */
  function transferOf(files) {
    const transfer = new DataTransfer();
    for (const { name, mimeType, parts } of files) {
      const bytes = parts.map(atob).map((text) => new Uint8Array(text.length).map((_, at) => text.charCodeAt(at)));
      transfer.items.add(new File(bytes, name, { type: mimeType }));
    }
    return transfer;
  }

  return {
    stop,

    /** @param {number} index */
    select(index) {
      if (!(choosing instanceof HTMLSelectElement) || choosing.selectedIndex === index) return;
      if (!choosing.options[index]?.matches(':enabled')) return;
      choosing.selectedIndex = index;
      announceChange(choosing);
    },

    /** @param {string} value */
    pick(value) {
      if (!(choosing instanceof HTMLInputElement)) return;
      choosing.value = value;
      announceChange(choosing);
    },

    /** @param {HTMLInputElement} input */
    askForFiles(input) {
      choosing = input;
      report({ type: 'files', accept: input.accept, multiple: input.multiple });
    },

    /** @param {StagedFile[]} files */
    giveFiles(files) {
      if (!(choosing instanceof HTMLInputElement)) return;
      if (files.length === 0) choosing.dispatchEvent(new Event('cancel', { bubbles: true }));
      else {
        choosing.files = transferOf(files).files;
        announceChange(choosing);
      }
    },

    /** Does nothing unless this frame has the focus. @param {string} text @param {StagedFile[]} files */
    paste(text, files) {
      const target = focusedElement();
      if (!document.hasFocus() || !target || target.matches('iframe, frame')) return;
      const clipboardData = transferOf(files);
      if (text) clipboardData.setData('text/plain', text);
      const event = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true });
      if (target.dispatchEvent(event) && text) document.execCommand('insertText', false, text);
    },
  };
})();
