import { expect, test } from '@playwright/test';
import { readingOptions } from '../support/browser.ts';
import { builtPage } from '../support/site.ts';

test.use(readingOptions);

const parts = ['plan', 'implement', 'validate', 'rpi'];
const illustrated = ['outcomes', 'rpi', 'components', 'ports', 'repository-boundary', 'one-pass'];

const addressOf = (slug) => `/architecture/${slug}/`;
const withDiagram = ['/', '/architecture/', ...illustrated.map(addressOf)];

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

test('each part says what it takes, yields and may not do', () => {
  for (const part of parts) {
    const headings = [...builtPage(addressOf(part)).querySelectorAll('main h2')].map(({ id }) => id);
    expect(headings, part).toEqual(expect.arrayContaining(['takes', 'yields', 'may-not', 'steps']));
  }
});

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
