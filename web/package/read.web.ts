export const read = async (url: URL): Promise<BufferSource> => (await fetch(url)).arrayBuffer();
