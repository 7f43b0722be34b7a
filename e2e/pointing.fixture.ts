// A page with elements that are hard to point at, and a way to have it open in a workspace's browser.
import { attachToBrowser, serveSite } from './harness/browser';

const SHOP = `<!doctype html><title>Shop</title>
<style>body { margin: 0; height: 3000px; font: 16px sans-serif } :disabled { pointer-events: none } main { padding: 40px }</style>
<main>
  <h1>Shop</h1>
  <button id="buy" style="width: 200px; height: 60px; border: 0; background: #00ff00" onclick="this.textContent = 'Bought'">Buy</button>
  <ul><li class="item md:flex"><a href="/a">Tea</a></li><li class="item md:flex"><a href="/b">Coffee</a></li></ul>
  <p><button disabled>Sold out</button> <svg width="20" height="20"><rect width="20" height="20" /></svg></p>
  <form style="padding: 20px"><input name="id"><input name="children"><input type="password" value="hunter2"><script>/* bulk */</script></form>
  <p><b id="twin">One</b> <b id="twin">Two</b> <b id="1 odd&quot;id">Three</b></p>
  <div id="host"><template shadowrootmode="open"><p><i>In a shadow</i></p></template></div>
  <iframe style="border: 10px solid; padding: 15px" srcdoc="<em>In a frame</em>"></iframe>
  <div id="far" style="margin-top: 1500px; height: 50px; width: 100px; background: #0000ff"></div>
</main>
<script>
  console.log('just a log');
  console.error('Cart is undefined');
  Document.prototype.elementFromPoint = Element.prototype.getBoundingClientRect = () => null;
</script>`;

/** Returns Playwright's own handle on the page, which it has through the endpoint. */
export async function openPage(codemux, workspace_id, html = SHOP) {
  const site = await serveSite(codemux, { '/shop': html });
  const { browser, page } = await attachToBrowser(codemux, workspace_id);
  codemux.cleanUps.push(() => browser.close());
  await page.goto(`${site.url}/shop`);
  return page;
}

export async function middleOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}
