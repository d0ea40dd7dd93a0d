// Plays the arena in Chromium. Arguments: the browser, the page's folder, and the native checksum.
import assert from "node:assert/strict";
import { chromium } from "playwright-core";

const [executablePath, folder, native] = process.argv.slice(2);
const args = ["--enable-unsafe-swiftshader", "--disable-background-networking"];
const browser = await chromium.launch({ executablePath, args });
try {
  const page = await browser.newPage({ viewport: { width: 960, height: 600 } });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  page.on("console", (message) => message.type() == "error" && errors.push(message.text()));
  await page.route("**", (route) =>
    route.fulfill({ path: folder + new URL(route.request().url()).pathname }),
  );
  await page.goto("http://localhost/index.html");

  // Waits until the game's description of itself matches.
  const until = async (pattern) => {
    const matches = (source) => document.querySelector("canvas").ariaLabel.match(source)?.input;
    const text = await (await page.waitForFunction(matches, pattern.source)).jsonValue();
    console.log(text);
    return text;
  };
  await until(/^ARENA/);
  await page.keyboard.press("Enter");
  await until(/^PLAYING, 0 kills, hull 1000, at 2048 2048$/);
  await page.keyboard.down("d");
  await until(/at 2[1-9]\d\d 2048$/);
  await page.keyboard.up("d");
  await page.keyboard.down("Space");
  await until(/^PLAYING, [1-9]\d+ kills/);
  await page.screenshot({ path: `${folder}.png` });

  await page.keyboard.press("p");
  const paused = await until(/^PAUSED/);
  await page.keyboard.down("w");
  await page.keyboard.press("F1");
  await page.waitForTimeout(1500);
  assert.equal(await until(/^PAUSED/), paused);
  await page.keyboard.press("Enter");
  await until(/^ARENA/);

  const checksum = await page.evaluate(async () => (await import("./arena.js")).checksum(7, 600));
  console.log(checksum);
  assert.equal(checksum, native);
  assert.deepEqual(errors, []);
} finally {
  await browser.close();
}
