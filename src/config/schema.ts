// The JSON Schema of cgc.json, for editors. It describes the tidy spellings; the loader takes more.
import { FOREIGN_KEYS, KEYS, SETTINGS, type Setting } from "./table.ts";

function typeOf(setting: Setting): object {
  switch (setting.kind) {
    case "switch":
      return { type: "boolean" };
    case "number":
      return { type: "integer", minimum: setting.min, maximum: setting.max };
    case "choice":
      return { enum: setting.choices };
    case "program":
    case "name":
      return { type: "string", minLength: 1 };
  }
}

/** An object that holds the keys below `prefix`, and tolerates the other extension's. */
function objectOf(prefix: string, more: object = {}): object {
  const below = (keys: string[]) => keys.flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : []));
  const own = below(KEYS).map((key) => [key, { $ref: `#/definitions/${prefix}${key}` }]);
  const foreign = below(FOREIGN_KEYS).map((key) => key.replace(/\.\*$/, "").replaceAll(".", "\\."));
  return {
    type: "object",
    properties: { ...more, ...Object.fromEntries(own) },
    patternProperties: { [`^(${["[$_#]|//", ...foreign.map((key) => `${key}($|\\.)`)].join("|")})`]: {} },
    additionalProperties: false,
  };
}

export function settingsSchema(): object {
  const sections = [...new Set(KEYS.map((key) => key.slice(0, key.indexOf("."))))];
  const definitions = KEYS.map((key) => {
    const setting = SETTINGS[key];
    const description = setting.userOnly ? `${setting.about} A project's file cannot set it.` : setting.about;
    return [key, { description, ...typeOf(setting), default: setting.default }];
  });
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "pi-codegraphcontext settings (cgc.json)",
    allowComments: true,
    allowTrailingCommas: true,
    ...objectOf("", Object.fromEntries(sections.map((section) => [section, objectOf(`${section}.`)]))),
    definitions: Object.fromEntries(definitions),
  };
}
