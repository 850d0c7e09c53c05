// A file's bytes as text.
import { isUtf8 } from "node:buffer";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";

/** Git looks this far for a zero byte, to tell a binary file. */
const GIT_SNIFF_BYTES = 8000;
/** Source may have a zero byte in a string, but hardly in its first line. */
const SOURCE_SNIFF_BYTES = 64;

/** UTF-8, unless a byte order mark says UTF-16. What is not valid becomes U+FFFD. */
export const decode = (bytes: Uint8Array): string => new TextDecoder(getBOMEncoding(bytes) ?? "utf-8").decode(bytes);

/** The bytes to take a file's words from, or undefined for a binary file. `isUtf8` is false if `decode` garbles it. */
export function searchable(bytes: Buffer, isSource: boolean): { bytes: Buffer; isUtf8: boolean } | undefined {
  if (getBOMEncoding(bytes)?.startsWith("utf-16")) return { bytes: Buffer.from(decode(bytes)), isUtf8: true };
  const isBinary = bytes.subarray(0, isSource ? SOURCE_SNIFF_BYTES : GIT_SNIFF_BYTES).includes(0);
  return isBinary ? undefined : { bytes, isUtf8: isUtf8(bytes) };
}
