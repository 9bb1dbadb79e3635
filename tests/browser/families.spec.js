import { readFileSync } from "node:fs";
import { expect, test } from "./playground.js";

test("a .hsaco opens, and its instructions and its descriptor are explained", async ({ page, ui }) => {
  await page.goto("./");
  await page.getByLabel("Examples").selectOption({ label: "A kernel and its descriptor: saxpy" });
  const hsaco = await ui.download(() => page.getByRole("button", { name: "Download hsaco" }).click());
  expect(hsaco.subarray(1, 4).toString()).toBe("ELF");

  await ui.open("sm_52", "NOP");
  await ui.pick("saxpy.hsaco", hsaco);
  await expect(page.getByLabel("Target", { exact: true })).toHaveValue(/^gfx900/);
  await expect(ui.container).toContainText("saxpy.kd");
  await ui.hex.getByText("s_endpgm").first().click();
  await expect(ui.field("op")).toContainText("s_endpgm");
  await expect(ui.bits.locator("[data-bit]")).toHaveCount(32);
  await ui.hex.getByText("kernel descriptor").click();
  await expect(ui.bits.locator("[data-bit]")).toHaveCount(512);
});

test("a compacted instruction shows its 64 bits above the 128, joined by table rows", async ({ page, ui }) => {
  await ui.open("gen9", "add (8|M0) r10.0<1>:f r2.0<8;8,1>:f r3.0<8;8,1>:f");
  await expect(ui.bits.locator("[data-bit]")).toHaveCount(128);
  await page.getByLabel("Compact all").check();
  await expect(ui.bits.locator("[data-bit]")).toHaveCount(64);
  await expect(ui.bits.locator("[data-layout-bit]")).toHaveCount(128);
  const joins = page.getByTestId("joins").getByRole("listitem");
  await expect(joins).toHaveCount(5);
  await joins.first().hover();
  await expect(ui.bits.locator("[data-bit].lit")).toHaveCount(5);
  expect(await ui.bits.locator("[data-layout-bit].lit").count()).toBeGreaterThan(5);
});

test("a region is drawn over its register, and a send descriptor has parts", async ({ page, ui }) => {
  await ui.open("gen9", "mov (8|M0) r10.0<1>:w r2.0<8;4,2>:w");
  const cells = page.getByTestId("grid").last().locator("span");
  await expect(cells).toHaveText(["0", "", "1", "", "2", "", "3", "", "4", "", "5", "", "6", "", "7", ""]);
  await page.getByLabel("Examples").selectOption({ label: "Memory by message: send" });
  await ui.hex.getByText("send").first().click();
  await expect(ui.fields.locator(".child").first()).toBeVisible();
});

test("a text cubin is opened, edited and downloaded", async ({ page, ui }) => {
  const cubin = readFileSync("tests/corpus/tesla/saxpy.cubin");
  await ui.open("sm_52", "NOP");
  await ui.pick("saxpy.cubin", cubin);
  await expect(ui.container).toContainText("saxpy");
  await ui.hex.getByText("add").first().click();
  await expect(page.getByTestId("layout")).toContainText("Paired with");
  await ui.editor.locator(".selected").getByText("0x0010").dblclick();
  await page.keyboard.insertText("0x0014");
  await expect(ui.hex).toContainText("2100ea04");
  const edited = await ui.download(() => page.getByRole("button", { name: "Download cubin" }).click());
  const words = (text) => String(text).replaceAll("0000000000", "0x00000000").trim().split(/\s+/);
  expect(words(edited)).toEqual(words(String(cubin).replace("0x2100e804", "0x2100ea04")));
});

test("Tesla's split immediate is shown as one field", async ({ ui }) => {
  await ui.open("g80", "mov.b32 $r0, 0x12345678");
  await ui.bit(16).hover();
  await expect(ui.field("imm")).toContainText("59:34, 21:16");
  await expect(ui.bits.locator(".lit")).toHaveCount(32);
});

test("a PlayStation 4 shader is offered its length, and the wrong generation is pointed out", async ({ page, ui }) => {
  const block = Buffer.from("OrbShdr\x07\x00\x08\x00\x00".padEnd(28, "\0")).toString("hex");
  await ui.open("gfx700", `01050006000081bf${block}`, "hex");
  await page.getByRole("button", { name: "Take the code alone" }).click();
  await expect(page.getByRole("status")).toContainText("2 instructions");
  await page.getByText("These bytes differ").click();
  await expect(page.getByTestId("elsewhere")).toContainText("v_subrev_f32");
});

test("pasted text that names another family's target switches to it", async ({ page, ui }) => {
  await ui.open("sm_52", "NOP");
  await ui.paste(readFileSync("static/examples/gcn/saxpy.s", "utf8"));
  await expect(page.getByLabel("Target", { exact: true })).toHaveValue(/^gfx900/);
  await expect(page.getByRole("status")).toContainText("no problems");
  await ui.paste(readFileSync("tests/corpus/tesla/saxpy.cubin", "utf8"));
  await page.getByRole("button", { name: "Open as a container" }).click();
  await expect(ui.editor).toContainText(".entry saxpy");
});
