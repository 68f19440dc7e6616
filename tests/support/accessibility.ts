import { expect } from '@playwright/test';
import { readFileSync } from 'node:fs';

const AXE = readFileSync(new URL(import.meta.resolve('axe-core/axe.min.js')), 'utf8');

/** The rules whose result depends on the theme. */
const COLOUR_RULES = ['color-contrast', 'link-in-text-block'];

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

/** axe is loaded once for each page, and does not list what passes. Either would take much of a run's time. */
async function violationsOn(page, runOnly) {
  if (!(await page.evaluate('Boolean(window.axe)'))) await page.evaluate(`${AXE}; undefined`);
  return page.evaluate(async (options) => {
    const { violations } = await window.axe.run({ ...options, resultTypes: ['violations'], preload: false });
    return violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
  }, runOnly && { runOnly });
}

async function expectAccessibleAs(page, colorScheme, width, rules = undefined) {
  await page.setViewportSize({ width, height: 800 });
  await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
  await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
  // Colours are judged at rest, and code blocks become focusable a frame after they start to scroll.
  await page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
  });

  const violations = await violationsOn(page, rules);
  const look = `${colorScheme}, ${width} px`;
  expect(violations, look).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth), look).toBeLessThanOrEqual(width);
  for (const diagram of await page.getByRole('figure').getByRole('img').all()) {
    expect(await diagram.evaluate(lowestContrast), look).toBeGreaterThanOrEqual(4.5);
  }
}

/** Every rule at 360 px, and the rules about colour in both themes. */
export async function expectAccessibleOnPhone(page) {
  await expectAccessibleAs(page, 'light', 360);
  await expectAccessibleAs(page, 'dark', 360, COLOUR_RULES);
}

/** Each theme at another width covers both themes and both layouts in two runs. */
export async function expectAccessibleInBothLayouts(page) {
  await expectAccessibleAs(page, 'light', 1280);
  await expectAccessibleAs(page, 'dark', 360);
}

/** The start of each table or block of code that has to be scrolled sideways. */
export const tooWide = (page, selector = 'table, pre') =>
  page
    .locator(selector)
    .evaluateAll((all) =>
      all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.innerText.slice(0, 80)),
    );
