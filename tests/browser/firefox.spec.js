import { expect, test } from "@playwright/test";
import { launch } from "puppeteer-core";

// Playwright needs its own build of Firefox. Puppeteer drives an ordinary one, through WebDriver BiDi.
test("Firefox assembles, flips a bit, runs a kernel and shows the reference", async ({ baseURL }) => {
  test.slow();
  const browser = await launch({ browser: "firefox", executablePath: process.env.FIREFOX, timeout: 90_000 });
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  const shows = (selector, text) => expect.poll(() => page.evaluate((each) => document.querySelector(each)?.textContent, selector)).toContain(text);

  await page.goto(`${baseURL}#v=1&arch=sm_52&src=FADD%20R9,%20R9,%20-24`);
  await page.locator('[data-bit="56"]').click();
  await shows(".cm-content", "FADD R9, R9, 24");
  await page.locator(".cm-content").click();
  await page.keyboard.type("\nEXIT");
  await shows(".hex", "e30000000007000f");

  await page.locator("button::-p-text(Python)").click();
  await shows("td.output", "12");
  await page.locator("a::-p-text(Reference)").click();
  await shows("[data-testid=index]", "send");
  await browser.close();
  expect(errors).toEqual([]);
});
