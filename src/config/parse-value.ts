// Turns a value as somebody typed it into the value of a setting, or says what was wanted instead.
import type { Setting, Value } from "./table.ts";

const YES = ["true", "1", "yes", "on"];
const NO = ["false", "0", "no", "off"];

/** Undefined when `raw` is no value of this setting. */
export function parseValue(setting: Setting, raw: unknown): Value {
  if (typeof raw !== "string" && typeof raw !== "number" && typeof raw !== "boolean") return undefined;
  const text = String(raw).trim();
  const word = text.toLowerCase();
  switch (setting.kind) {
    case "switch":
      return YES.includes(word) ? true : NO.includes(word) ? false : undefined;
    case "number":
      // Digits only: "30.000" and "30,000" mean different numbers in different countries.
      return /^\d+$/.test(text) && Number(text) >= setting.min && Number(text) <= setting.max
        ? Number(text)
        : undefined;
    case "choice":
      return setting.choices.find((choice) => choice === (raw === false ? "off" : word));
    case "program":
      return typeof raw === "string" && text !== "" && !text.includes("\0") ? text : undefined;
    case "name":
      // cgc makes a folder of it, and takes it as an argument.
      return typeof raw === "string" && /^[^.\-/\\\0][^/\\\0]*$/.test(text) ? text : undefined;
  }
}

export function wanted(setting: Setting): string {
  switch (setting.kind) {
    case "switch":
      return "true or false";
    case "number":
      return `a whole number from ${setting.min} to ${setting.max}`;
    case "choice":
      return `one of ${setting.choices.join(", ")}`;
    case "program":
      return "a program's name or path";
    case "name":
      return "a name with no slash, and no dot or dash in front";
  }
}
