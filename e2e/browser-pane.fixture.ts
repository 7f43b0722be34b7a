// A page with one control in each row, which logs what happens to them, and ways to use it through the browser pane.
import { expect } from './harness';
import { serveSite } from './harness/browser';

const ROW_PX = 40;
const ROWS = {
  name: '<input id="name" title="Your name">',
  size: '<select id="size"><option>Small<option disabled>Medium<optgroup label="Big"><option>Large</optgroup></select>',
  file: '<input id="file" type="file" multiple>',
  ask: `<button onclick="console.log('answered', prompt('Your <b>age</b>?', '30'))">Ask</button>`,
  copy: `<button onclick="navigator.clipboard.writeText('SAVE10')">Copy code</button>`,
  fail: '<button onclick="missing()">Fail</button>',
  next: '<a href="/next">Next</a>',
  popup: `<button onclick="window.open('/next', 'next', 'width=400,height=300')">Pop-up</button>`,
  menu: `<div oncontextmenu="console.log('own menu'); return false">Own menu</div>`,
  drag: `<div draggable="true" ondragstart="event.dataTransfer.setData('text', 'parcel')">Drag</div>`,
  drop: `<div ondragover="return false" ondrop="console.log('dropped', event.dataTransfer.getData('text'))">Drop</div>`,
  date: '<input id="date" type="date" value="2030-01-02">',
  colour: '<input id="colour" type="color" value="#102030">',
  // It is filled only when used, so that the other tests need not wait for it.
  many: `<select id="many" onpointerdown="this.innerHTML = Array.from({ length: 2500 }, (_, n) => '<option>Town ' + n).join(''); this.selectedIndex = 1000"></select>`,
  freeze: `<button onclick="console.log('freezing'); for (;;);">Freeze</button>`,
  // To a browser, localhost is another site than 127.0.0.1, so this frame has a process of its own.
  frame: `<iframe></iframe><script>document.querySelector('iframe').src = '//localhost:' + location.port + '/frame'</script>`,
};

const COMMON = `<!doctype html><style>
  body { margin: 0; font: 16px sans-serif }
  body > * { display: block; box-sizing: border-box; width: 240px; height: ${ROW_PX}px; margin: 0 }
  script { display: none }
  iframe { border: 0 }
</style><script>
  const size = () => console.log('size', innerWidth, innerHeight, devicePixelRatio);
  addEventListener('resize', size);
  addEventListener('pageshow', () => window === top ? size() : console.log('frame ready'));
  addEventListener('scroll', () => console.log('scrolled', scrollY));
  addEventListener('dblclick', () => console.log('double click'));
  addEventListener('compositionupdate', ({ data }) => console.log('composing', data));
  addEventListener('input', async ({ target: { id, value, files } }) => {
    if (!files) return console.log(id, value);
    for (const file of files) console.log(file.name, file.size, (await file.text()).slice(-3));
  });
</script>`;

const PAGES = {
  '/': `${COMMON}<title>Shop</title><body style="min-height: 3000px">${Object.values(ROWS).join('')}`,
  '/frame': `${COMMON}<body style="overflow: hidden"><select id="framed"><option>One<option>Two</select>`,
  '/next': `${COMMON}<title>Next page</title><body style="background: #00c800">`,
};

/** The colour of the middle of the page's picture, as the nearest of white and the next page's green. */
export const colourOf = (page) =>
  page.getByTestId('page').evaluate((canvas) => {
    const context = new OffscreenCanvas(1, 1).getContext('2d');
    context.drawImage(canvas, canvas.width * 0.9, canvas.height / 2, 1, 1, 0, 0, 1, 1);
    const [red, green] = context.getImageData(0, 0, 1, 1).data;
    return green < 150 ? 'none' : red < 100 ? 'green' : 'white';
  });

/** Opens the page in the browser pane of a new workspace. `core` is the instance whose workspace the window shows. */
export async function openShop(
  page,
  core,
  open = () => page.getByRole('button', { name: 'Browser', exact: true }).click(),
) {
  const site = await serveSite(core, PAGES);
  const terminal = await core.workspace();
  const [workspace_id] = terminal.split(':');
  await core.call('workspace.activate', { workspace_id });
  await expect(page.locator(`[data-pane-id="${terminal}"]`)).toBeVisible();
  await open();
  const address = page.getByRole('textbox', { name: 'Address' });
  await expect(address).toBeFocused();
  await page.keyboard.type(`127.0.0.1:${site.port}\n`);

  const logged = async () => (await core.call('browser_view.console', { workspace_id })).map(({ text }) => text);
  const logs = (text) => expect.poll(logged).toContain(text);
  const input = page.getByTestId('page-input');
  const at = (row) => ({ position: { x: 30, y: (Object.keys(ROWS).indexOf(row) + 0.3) * ROW_PX } });
  await logs('frame ready');
  await expect.poll(() => colourOf(page)).toBe('white');
  const click = (row, options?) => input.click({ ...at(row), ...options });
  return { site, workspace_id, terminal, address, logged, logs, input, at, click };
}
