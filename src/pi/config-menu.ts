// /cgc config and /cgc hud: show the settings, and change one.
import type { LoadedSettings, Scope } from "../config/load.ts";
import { parseValue, wanted } from "../config/parse-value.ts";
import { saveSetting } from "../config/save.ts";
import { environmentName, KEYS, type Key, SETTINGS, type Value } from "../config/table.ts";
import { plain } from "../hud/text.ts";
import type { Call } from "./call.ts";
import { modeOf } from "./mode.ts";

const UNSET = "(remove it from the file)";
const ALL = "All settings...";

function row(key: Key, { values, sources }: LoadedSettings): string {
  return plain(`${key} = ${values[key] ?? SETTINGS[key].otherwise} (${sources[key]})`);
}

/** Reads the files again, so that what is shown is what they say. */
function reloaded(call: Call): LoadedSettings | undefined {
  call.current()?.reloadSettings();
  return call.current()?.configuration.settings;
}

function change(call: Call, scope: Scope, key: Key, value: Value): void {
  const files = call.current()?.configuration.settings.files;
  if (!files) return;
  saveSetting(files, scope, key, value);
  const settings = reloaded(call);
  if (!settings) return;

  const saved = `cgc: ${value === undefined ? `removed ${key} from` : `saved ${key} = ${value} in`} ${files[scope]}.`;
  const source = settings.sources[key];
  if (source === "environment" || (source === "project" && scope === "user")) {
    const winner = source === "environment" ? environmentName(key) : files.project;
    call.say(plain(`${saved} But ${winner} overrides it with ${settings.values[key]}.`), "warning");
  } else {
    call.say(plain(SETTINGS[key].live ? saved : `${saved} Run /reload to apply it.`));
  }
}

async function choose<Item>(call: Call, title: string, items: Item[], label: (item: Item) => string) {
  const labels = items.map(label);
  const chosen = call.current() && (await call.ctx.ui.select(title, labels));
  return chosen === undefined ? undefined : items[labels.indexOf(chosen)];
}

/** The text of the new value, UNSET, or undefined when the user backs out. */
async function askValue(call: Call, key: Key, settings: LoadedSettings): Promise<string | undefined> {
  const setting = SETTINGS[key];
  const title = `${row(key, settings)}\n${setting.about}`;
  if (setting.kind === "switch") return choose(call, title, ["true", "false", UNSET], String);
  if (setting.kind === "choice") return choose(call, title, [...setting.choices, UNSET], String);
  const prompt = `${title}\nType ${wanted(setting)}, or nothing to remove it.`;
  const typed = call.current() && (await call.ctx.ui.input(prompt));
  return typed?.trim() === "" ? UNSET : typed;
}

/** Opens on the common settings, and goes on to all of them if asked. */
async function chooseKey(call: Call, settings: LoadedSettings): Promise<Key | undefined> {
  const described = (key: Key) => `${row(key, settings)}\n    ${SETTINGS[key].about}`;
  const common = [...KEYS.filter((key) => SETTINGS[key].common), null];
  const title = "cgc settings: choose one to change";
  const key = await choose(call, title, common, (each) => (each ? described(each) : ALL));
  return key === null ? choose(call, title, KEYS, (each) => row(each, settings)) : key;
}

export async function configure(call: Call): Promise<void> {
  const settings = reloaded(call);
  if (!settings) return;
  if (modeOf(call.ctx) === "headless") return call.say(KEYS.map((key) => row(key, settings)).join("\n"));

  const key = await chooseKey(call, settings);
  const answer = key && (await askValue(call, key, settings));
  if (!key || answer === undefined) return;
  const setting = SETTINGS[key];
  const value = answer === UNSET ? undefined : parseValue(setting, answer);
  if (value === undefined && answer !== UNSET) {
    return call.say(`cgc: ${key} must be ${wanted(setting)}. Nothing was saved.`, "warning");
  }

  const scopes: Scope[] = setting.userOnly && value ? ["user"] : ["user", "project"];
  const label = (scope: Scope) =>
    plain(`${scope === "user" ? "For me" : "For this project"}: ${settings.files[scope]}`);
  const scope = await choose(call, `Save ${key} where?`, scopes, label);
  if (scope) change(call, scope, key, value);
}

/** With no preset, opens or closes the panel. */
export function choosePreset(call: Call, preset: string | undefined): void {
  const toggled = call.active.configuration.settings.values["hud.preset"] === "full" ? "compact" : "full";
  change(call, "user", "hud.preset", preset ?? toggled);
}
