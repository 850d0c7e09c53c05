// Reads the syntax of git's configuration files (`git help config`). Their `include` sections are not followed.

/** A section's header, a key with or without a value, or a comment. A value goes on after a backslash at a line's end. */
const ITEM =
  /\[((?:"(?:\\.|[^"\\\n])*"|[^\]"\n])*)\]|([a-z][a-z\d-]*)[ \t]*(?:=((?:"(?:\\[\s\S]|[^"\\\n])*"|\\[\s\S]|[^"\\#;\n])*))?|[#;].*/gi;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", b: "\b", "\n": "" };

const unquoted = (value: string) =>
  value.trim().replace(/\\([\s\S])|"/g, (_, escaped = "") => ESCAPES[escaped] ?? escaped);

/** Each setting in order, under a name in lower case such as `core.ignorecase`. A key with no value is "true". */
export function parseGitConfig(text: string): [name: string, value: string][] {
  const settings: [string, string][] = [];
  let section = "";
  for (const [, header, key, value] of text.replaceAll("\r\n", "\n").matchAll(ITEM)) {
    section = header ?? section;
    if (key) settings.push([`${section}.${key}`.toLowerCase(), value === undefined ? "true" : unquoted(value)]);
  }
  return settings;
}

/** git takes these words for true, and every whole number but zero. */
export function isTrue(value = ""): boolean {
  return /^(true|yes|on)$/i.test(value) || Boolean(Number(value.replace(/[kmg]$/i, "")));
}
