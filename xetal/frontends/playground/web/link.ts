// A program in a link's fragment. Links are kept for years: a new format needs a new prefix,
// and this one must still be read.

const PREFIX = "#v1=";
const MAX_BYTES = 2 ** 20;
const TOO_LONG = new Error("A link holds at most 1 MiB of program.");

export const isLink = (fragment: string) => /^#v\d+=/.test(fragment);

export async function toLink(text: string): Promise<string> {
  const program = new Blob([text]);
  if (program.size > MAX_BYTES) throw TOO_LONG;
  const packed = program.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function fromLink(fragment: string): Promise<string> {
  if (!fragment.startsWith(PREFIX)) throw new Error("This link needs a newer playground.");
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > MAX_BYTES) throw TOO_LONG;
      stream.enqueue(chunk);
    },
  });
  try {
    const base64 = fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
    const packed = new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]);
    const program = packed.stream().pipeThrough(new DecompressionStream("deflate"));
    return await new Response(program.pipeThrough(limit)).text();
  } catch {
    throw size > MAX_BYTES ? TOO_LONG : new Error("This link is damaged, or was cut short.");
  }
}
