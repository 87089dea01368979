// A program in a link's fragment. Links are kept for years: a new format needs a new prefix,
// and this one must still be read.

const PREFIX = "#v1=";
const MAX_BYTES = 2 ** 20;
const TOO_LONG = new Error("A link holds at most 1 MiB of program.");
const DAMAGED = new Error("This link is damaged, or was cut short.");

export const isLink = (fragment: string) => /^#v(\d|$)/.test(fragment);

/** A link as Share wrote it, without what mail programs and other encoders add. */
export const tidied = (fragment: string) =>
  fragment
    .replace(/%([0-7][0-9a-f])/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/(?<=.{5})=+$/, "");

export async function toLink(text: string): Promise<string> {
  const program = new Blob([text]);
  if (program.size > MAX_BYTES) throw TOO_LONG;
  const packed = program.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function fromLink(fragment: string): Promise<string> {
  if (/^#v(?!1=)\d+=/.test(fragment)) throw new Error("This link needs a newer playground.");
  if (!fragment.startsWith(PREFIX)) throw DAMAGED;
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
    throw size > MAX_BYTES ? TOO_LONG : DAMAGED;
  }
}
