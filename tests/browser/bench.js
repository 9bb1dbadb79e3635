// Times the page in dist/: from a keystroke to updated panes, and opening and scrolling a 5 MB container.

import { chromium } from "@playwright/test";
import { readFileSync } from "node:fs";
import { largeContainer } from "./large.js";
import { serve } from "./site.js";

const KEYSTROKES = 40;
/** A line whose last digit is typed over, and a file of real instructions to put round it. */
const SOURCES = {
  sm_52: ["MOV R0, R1", "maxwell/sm_52.tsv"],
  gfx900: ["v_mov_b32 v0, v1", "gcn/gfx900.tsv"],
  gen9: ["mov (8|M0) r10.0<1>:d 1:d", "gen9/gen9.tsv", ":d".length],
};

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function open(fragment) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
  page.setDefaultTimeout(300_000);
  await page.goto(`${site.url}#${fragment}`);
  await page.locator("[data-bit]").first().waitFor();
  return page;
}

/** Resolves once the hex, the fields and the bits have all changed and the page is laid out again. */
function timeNextKey() {
  const read = () => [".hex .selected .digits", ".fields header code", ".bits .orders"].map((pane) => document.querySelector(pane)?.textContent);
  const before = read();
  window.timed = new Promise((resolve) => {
    addEventListener("keydown", ({ timeStamp }) => {
      const observer = new MutationObserver(() => {
        if (read().some((text, index) => text === before[index])) return;
        observer.disconnect();
        document.body.getBoundingClientRect();
        resolve(performance.now() - timeStamp);
      });
      observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    }, { once: true, capture: true });
  });
}

async function timeTyping(arch, count) {
  const [typed, corpus, tail = 0] = SOURCES[arch];
  const rows = readFileSync(`tests/corpus/${corpus}`, "utf8").split("\n").filter((row) => /^[\da-f]+\t/.test(row));
  // A branch's number would be out of place anywhere but at address 0.
  const lines = rows.map((row) => row.split("\t")[1]).filter((line) => !/^(@\S+ )?(BRA|CAL|SSY|PBK|PCNT|PRET|PEXIT|PLONGJMP)|\{/.test(line));
  const text = Array.from({ length: count }, (_, index) => (index === count >> 1 ? `here: ${typed}` : lines[(index * 7) % lines.length]));
  const page = await open(`v=1&arch=${arch}&src=${encodeURIComponent(typed)}`);
  await page.getByLabel("Open file").setInputFiles({ name: "a.s", mimeType: "text/plain", buffer: Buffer.from(text.join("\n")) });
  await page.locator("datalist option").waitFor({ state: "attached" });
  await page.getByLabel("Go to").fill("here");
  await page.keyboard.press("Enter");
  await page.locator(".cm-line.selected").click({ position: { x: 5, y: 5 } });
  for (const key of ["End", ...Array(tail).fill("ArrowLeft")]) await page.keyboard.press(key);
  const times = [];
  for (let index = 0; index < KEYSTROKES; index++) {
    await page.keyboard.press("Shift+ArrowLeft");
    await page.waitForTimeout(100);
    await page.evaluate(timeNextKey);
    await page.keyboard.press(String(2 + (index % 8)));
    times.push(await page.evaluate(() => window.timed));
  }
  console.log(`${arch}, ${count} lines: ${median(times).toFixed(1)} ms from a keystroke to updated panes (${await page.getByRole("status").textContent()})`);
  await page.close();
}

async function timeContainer() {
  const buffer = largeContainer(5_000_000);
  const page = await open("v=1&arch=gfx900&src=s_endpgm");
  await page.getByLabel("Open file").setInputFiles({ name: "large.hsaco", mimeType: "application/octet-stream", buffer });
  const start = performance.now();
  await page.getByRole("progressbar").waitFor();
  await page.getByRole("progressbar").waitFor({ state: "detached" });
  const seconds = (performance.now() - start) / 1000;
  await page.getByTestId("container").waitFor();
  const frames = await page.locator(".hex .scroll").evaluate(async (list) => {
    const times = [];
    while (times.length <= 240) {
      list.scrollTop += 60;
      times.push(await new Promise(requestAnimationFrame));
    }
    return times.slice(1).map((time, index) => time - times[index]);
  });
  const scrolling = `a frame of scrolling takes ${median(frames).toFixed(1)} ms, and at most ${Math.max(...frames).toFixed(1)} ms`;
  console.log(`a container of ${(buffer.length / 1e6).toFixed(1)} MB opens in ${seconds.toFixed(1)} s; ${scrolling}`);
}

const site = await serve(0);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const wanted = (name) => process.argv.length === 2 || process.argv.includes(name);
for (const arch of Object.keys(SOURCES).filter(wanted)) {
  for (const count of [1000, 20_000]) await timeTyping(arch, count);
}
if (wanted("container")) await timeContainer();
await browser.close();
site.close();
