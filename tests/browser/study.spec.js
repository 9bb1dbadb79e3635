import { expect, panes, test } from "./playground.js";

test("the reference is searched by name, words and number, and leads to the playground", async ({ page, ui }) => {
  await ui.open("sm_52", "NOP");
  await page.getByRole("link", { name: "Reference", exact: true }).click();
  const found = page.getByTestId("index").getByRole("link");
  for (const [query, first] of [["xma", "XMAD"], ["set bits counts", "POPC"], ["0x5c58", "FADD"], ["5c5b", "FADD"]]) {
    await page.getByLabel("Search").fill(query);
    await expect(found.first()).toHaveText(first);
  }
  await found.first().click();
  await page.reload();
  await expect(page.getByTestId("form")).toHaveCount(3);
  await expect(page.getByTestId("form").first()).toContainText(".RZ toward zero");
  await expect(page.getByText("Targets:")).toContainText("sm_50 sm_52 sm_53 sm_60 sm_61 sm_62");
  await page.getByRole("link", { name: "Try it" }).first().click();
  await expect(ui.fields).toContainText("FADD, register form");
  await page.goBack();
  await page.goBack();
  await expect(page.getByLabel("Search")).toHaveValue("5c5b");
});

test("the opcode map shows its gaps", async ({ page }) => {
  await page.goto("./#v=1&page=reference&arch=sm_52&map=1");
  const map = page.getByTestId("map").filter({ has: page.getByRole("heading", { name: "Group 0x5c" }) });
  await expect(map.getByRole("listitem").filter({ hasText: "0x5c58" })).toContainText("FADD");
  await expect(map.locator(".gap").first()).toContainText("unused");
});

test("every lesson has snippets that are live", async ({ page }) => {
  await page.goto("./#v=1&page=lessons");
  const lessons = page.getByRole("navigation", { name: "Lessons" }).getByRole("link");
  await expect(lessons).toHaveCount(9);
  for (const lesson of (await lessons.all()).toReversed()) {
    await lesson.click();
    await expect(page.getByRole("heading", { level: 2 })).toHaveText(await lesson.textContent());
    await expect(page.frameLocator("iframe >> nth=0").getByRole("status")).toContainText("no problems");
  }
  const snippet = panes(page.frameLocator("iframe"));
  await snippet.bit(49).click();
  await expect(snippet.editor).toHaveText("IADD R1, -R2, R3");
});

test("a lecturer's lesson opens, travels in its link, and its HTML stays text", async ({ page }) => {
  await page.goto("./#v=1&page=lessons");
  const text = "# Mine\r\n\r\n<img src=x onerror=alert(1)>\r\n\r\n[go](javascript:alert(1))\r\n\r\n```sm_52\r\nEXIT\r\n```\r\n";
  const file = { name: "mine.md", mimeType: "text/markdown", buffer: Buffer.from(`\ufeff${text}`) };
  await page.getByLabel("Open your own lesson").setInputFiles(file);
  await expect(page.getByRole("heading", { name: "Mine" })).toBeVisible();
  await page.reload();
  const lesson = page.getByTestId("lesson");
  await expect(lesson).toContainText("<img src=x onerror=alert(1)>");
  await expect(lesson.locator("img, a[href]")).toHaveCount(0);
  await expect(panes(page.frameLocator("iframe")).fields).toContainText("Ends the thread.");
});

test("practice gives feedback field by field, and a seed gives the same questions", async ({ page, browser }) => {
  await page.goto("./#v=1&page=practice&arch=sm_52&ops=FADD,IADD&seed=7&count=4");
  const questions = page.getByTestId("question");
  await expect(questions).toHaveCount(4);
  const titles = await questions.getByRole("heading").allTextContents();
  expect(titles.map((title) => title.split(" ")[1])).toEqual(["Encode", "Decode", "Encode", "Decode"]);

  const answers = await page.getByTestId("answers").locator("p code").allTextContents();
  const answer = async (number, text) => {
    await page.getByLabel(`Answer ${number}`).fill(text);
    await page.keyboard.press("Enter");
  };
  await answer(1, `0x${(BigInt(answers[1]) ^ 0x100n).toString(16)}`);
  await expect(questions.first().locator(".wrong")).toHaveText([/^✗ Ra \(bits 15:8\)/]);
  await answer(1, answers[1]);
  await expect(questions.first()).toContainText("Every field is right");
  await answer(2, answers[2].toLowerCase());
  await expect(questions.nth(1)).toContainText("Every field is right");

  const classmate = await (await browser.newContext()).newPage();
  await classmate.goto(page.url());
  await expect(classmate.getByTestId("question").getByRole("heading")).toHaveText(titles);
  await classmate.getByRole("button", { name: "New questions" }).click();
  await expect(classmate.getByTestId("question").getByRole("heading")).not.toHaveText(titles);
});

test("a printed worksheet has its answers and no controls", async ({ page }) => {
  await page.goto("./#v=1&page=practice&arch=sm_52");
  await expect(page.getByTestId("question")).toHaveCount(6);
  await expect(page.getByTestId("answers")).toBeHidden();
  await page.emulateMedia({ media: "print" });
  await expect(page.getByTestId("answers").getByRole("heading", { level: 3 })).toHaveCount(6);
  await expect(page.getByRole("button")).toHaveCount(0);
});
