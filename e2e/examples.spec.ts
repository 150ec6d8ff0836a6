import { expect, test } from './support/fixtures.ts';

test('each example opens with its card and its link, and its control makes an edit', async ({
  app,
  page,
}) => {
  await page.goto(`${app.url}?example=tread`);
  await app.opened('Tread.glb');
  const links = await page
    .locator('#examples-menu a')
    .evaluateAll((all) => all.map(({ text, href }) => [text, href]));
  expect(links).toHaveLength(9);
  for (const [title, href] of links) {
    await app.openExample(title);
    await app.button('Pause').or(app.button('Play')).dispatchEvent('click');
    expect(page.url()).toBe(href);
    await expect(page.locator('.example')).toContainText('Try:');
    const control = page.locator('.example').locator('input, select').first();
    if ((await control.count()) === 0) continue;
    await control.focus();
    await page.keyboard.press((await control.getAttribute('type')) === 'checkbox' ? 'Space' : 'ArrowDown');
    await control.blur();
    await app.click('Undo');
  }
  await expect(page.getByRole('alert')).toHaveCount(0);
});
