import AxeBuilder from '@axe-core/playwright';
import { expect, test } from '@playwright/test';

const parts = ['plan', 'implement', 'validate', 'rpi', 'memory'];
const illustrated = ['outcomes', 'repair', 'components', 'ports', 'repository-boundary', 'one-pass'];
const others = ['optional-surfaces', 'later-changes', 'glossary'];

const addressOf = (slug) => `/architecture/${slug}/`;
const withDiagram = ['/', '/architecture/', ...illustrated.map(addressOf)];
const everyPage = [...withDiagram, ...[...parts, ...others].map(addressOf)];

const phone = { width: 360, height: 740 };
const desktop = { width: 1280, height: 800 };

test('the first screen of the home page leads to the three uses and credits upstream', async ({ page }) => {
  await page.setViewportSize(desktop);
  await page.goto('/');
  const uses = { 'Verify a verdict': '/verify/', 'Read the contracts': '/contracts/', 'Link an ADR': '/adr/' };
  for (const [name, address] of Object.entries(uses)) {
    const link = page.getByRole('main').getByRole('link', { name, exact: true });
    await expect(link).toBeInViewport();
    await expect(link).toHaveAttribute('href', address);
  }
  const credit = page.getByText('This site is an independent companion');
  await expect(credit).toBeInViewport();
  await expect(credit).toContainText(/boshu2\/agentops.*Apache-2\.0.*e1fae0dae6/);
  await expect(page.getByRole('link', { name: 'command line tutorial' })).toHaveAttribute('href', '/guides/tutorial/');
});

test('the second link on a home page card is not covered by the first', async ({ page }) => {
  await page.goto('/');
  const request = page.waitForRequest((request) => request.isNavigationRequest());
  await page.getByRole('link', { name: 'Start with verdict.v2' }).click();
  expect(new URL((await request).url()).pathname).toBe('/contracts/verdict/');
});

for (const part of parts) {
  test(`${part} says what it takes, yields and may not do`, async ({ page }) => {
    await page.goto(addressOf(part));
    for (const id of ['takes', 'yields', 'may-not', 'steps']) await expect(page.locator(`h2#${id}`)).toBeVisible();
  });
}

test('a link to a term lands on its definition', async ({ page }) => {
  await page.goto('/architecture/plan/');
  await page.getByRole('link', { name: 'bead', exact: true }).click();
  await expect(page.getByRole('heading', { name: 'Bead', exact: true })).toBeInViewport();
  await expect(page.getByText('One work item in Beads')).toBeInViewport();
});

function measureLabels(svg) {
  return [...svg.querySelectorAll('text')].map((text) => {
    const label = text.getBoundingClientRect();
    const frame = (text.closest('.node')?.querySelector('path') ?? svg).getBoundingClientRect();
    return {
      text: text.textContent,
      pixels: parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a,
      fits: label.left >= frame.left && label.right <= frame.right,
    };
  });
}

for (const address of withDiagram) {
  test(`the diagram on ${address} is described, and legible at every width`, async ({ page }) => {
    await page.goto(address);
    for (const width of [phone.width, 740, desktop.width, 1600]) {
      await page.setViewportSize({ width, height: desktop.height });
      const diagram = page.getByRole('figure').getByRole('img');
      await expect(diagram).toHaveCount(1);
      await expect(diagram).toHaveAccessibleName(/.{100}/);
      const labels = await diagram.evaluate(measureLabels);
      expect(labels.length).toBeGreaterThan(5);
      expect(labels.filter(({ pixels, fits }) => pixels < 11 || !fits)).toEqual([]);
    }
  });
}

// axe does not judge the contrast of text inside an image.
function lowestContrast(svg) {
  const pen = new OffscreenCanvas(1, 1).getContext('2d');
  const luminance = (colour) => {
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    const [red, green, blue] = [...pen.getImageData(0, 0, 1, 1).data]
      .map((byte) => byte / 255)
      .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const ratios = [...svg.querySelectorAll('text')].map((text) => {
    const box = text.closest('.node')?.querySelector('path');
    const behind = box ? getComputedStyle(box).fill : getComputedStyle(document.body).backgroundColor;
    const ratio = (luminance(getComputedStyle(text).fill) + 0.05) / (luminance(behind) + 0.05);
    return Math.max(ratio, 1 / ratio);
  });
  return Math.min(...ratios);
}

for (const colorScheme of ['light', 'dark'] as const) {
  test.describe(`on a phone, ${colorScheme}`, () => {
    test.use({ colorScheme, viewport: phone });

    for (const address of everyPage) {
      test(`${address} is accessible and fits the screen`, async ({ page }) => {
        await page.goto(address);
        await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
        const tooWide = await page
          .locator('html, table, pre')
          .evaluateAll((all) => all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.innerText));
        expect(tooWide).toEqual([]);
        for (const diagram of await page.getByRole('figure').getByRole('img').all()) {
          expect(await diagram.evaluate(lowestContrast)).toBeGreaterThanOrEqual(4.5);
        }
        expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
      });
    }
  });
}
