// Browser services that are promises, as callbacks for Rust.

/** Slides are shown larger than a page. */
const PICTURE_SCALE = 2;

export function copyText(text: string, done: (succeeded: boolean) => void): void {
  // Outside a secure context there is no clipboard at all.
  (navigator.clipboard?.writeText(text) ?? Promise.reject()).then(
    () => done(true),
    () => done(false),
  );
}

async function render(svg: string): Promise<Uint8Array> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PICTURE_SCALE, image.height * PICTURE_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
}

/** Gives a PNG of an SVG picture, or nothing if the browser cannot draw it. */
export function pictureOf(svg: string, done: (png?: Uint8Array) => void): void {
  render(svg).then(done, () => done());
}
