import { readFileSync, readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "./playground.js";

const [FIRST_VIEW, WHOLE_SITE] = [600_000, 2_000_000];

// The service worker fetches the rest of the site later, for use offline.
test.use({ serviceWorkers: "block" });

test("the first view is at most 600 KB gzipped, all from its own origin", async ({ page, context, baseURL, ui }) => {
  const urls = new Set();
  context.on("request", (request) => urls.add(request.url()));
  await page.goto("./", { waitUntil: "networkidle" });
  await expect(ui.bit(0)).toBeVisible();
  const fetched = [...urls].filter((url) => !url.startsWith("data:"));
  expect(fetched.filter((url) => !url.startsWith(baseURL))).toEqual([]);
  expect(fetched.filter((url) => url.endsWith(".wasm"))).toHaveLength(3);
  const bodies = await Promise.all(fetched.map(async (url) => (await context.request.get(url)).body()));
  const total = bodies.reduce((sum, body) => sum + gzipSync(body).length, 0);
  console.log(`first view: ${total} bytes gzipped`);
  expect(total).toBeLessThanOrEqual(FIRST_VIEW);
});

test("the whole site is at most 2 MB gzipped", () => {
  const total = readdirSync("dist").reduce((sum, file) => sum + gzipSync(readFileSync(`dist/${file}`)).length, 0);
  console.log(`whole site: ${total} bytes gzipped`);
  expect(total).toBeLessThanOrEqual(WHOLE_SITE);
});

test("the policy refuses another origin", async ({ page, baseURL }) => {
  await page.goto("./");
  // The test's own server, under another name.
  const other = baseURL.replace("127.0.0.1", "localhost");
  const refused = await page.evaluate(
    (url) =>
      new Promise((resolve) => {
        document.addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        fetch(url, { mode: "no-cors" }).then(() => resolve("allowed"), () => {});
      }),
    other,
  );
  expect(refused).toBe("connect-src");
});

for (const width of [390, 800, 1440]) {
  test(`no names overlap in the diagram at ${width} pixels`, async ({ page, ui }) => {
    await page.setViewportSize({ width, height: 900 });
    await ui.open("sm_52", "VADD.UD.S8.U8.SAT.ACC R13.CC, R181.B2, R120, R84");
    await expect(ui.bit(0)).toBeVisible();
    const boxes = await ui.bits.locator(".labels span").evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
    const overlap = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom - 1 && b.top < a.bottom - 1;
    expect(boxes.length).toBeGreaterThan(20);
    expect(boxes.filter((a) => boxes.some((b) => overlap(a, b)))).toEqual([]);
  });
}
