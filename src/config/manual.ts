// The text of docs/settings.md.
import { environmentName, FOREIGN_KEYS, KEYS, type Key, SETTINGS, type Setting } from "./table.ts";

const code = (text: unknown) => `\`${text}\``;
const keysThat = (holds: (setting: Setting) => unknown) => KEYS.filter((key) => holds(SETTINGS[key])).map(code);

function row(key: Key): string {
  const setting = SETTINGS[key];
  const meaning =
    setting.kind === "choice" ? `${setting.choices.map(code).join(", ")}. ${setting.about}` : setting.about;
  return `| ${code(key)} | ${setting.otherwise ?? code(setting.default)} | ${meaning} | ${code(environmentName(key))} |`;
}

export function settingsManual(): string {
  return `<!-- Generated from src/config/table.ts by \`npm run settings\`. -->
# Settings

Run \`/cgc config\` to change a setting. It opens on the common ones, and its last line leads to all of them. Or write a \`cgc.json\`:

\`\`\`jsonc
{
  "lifecycle": { "autoCreate": true },
  "hud.preset": "full" // nested and dotted keys both work
}
\`\`\`

| Key | Default | Meaning | Environment |
|---|---|---|---|
${KEYS.map(row).join("\n")}

Times are in milliseconds.

## Where they come from

The last one wins:

1. The defaults.
2. Your file: \`~/.pi/agent/cgc.json\`, or \`cgc.json\` in \`PI_CODING_AGENT_DIR\`.
3. The project's file: \`.pi/cgc.json\` in the session's directory, else at the git root.
4. The environment. An empty variable counts as unset.

A project's file comes with the repository, so it cannot name a program or turn on what needs your consent: ${keysThat((setting) => setting.userOnly).join(", ")}. It can turn those switches off.

A program is a name on \`PATH\`, an absolute path or a path from \`~\`. A relative path in your file is relative to that file. In a variable it is refused, since it would name another program in every project.

## When a change applies

\`/cgc config\` applies these at once: ${keysThat((setting) => setting.live).join(", ")}. The others need \`/reload\`. After editing a file by hand, run \`/reload\` or open \`/cgc config\`.

A save replaces the file atomically, as UTF-8, and keeps its other keys, comments and permissions.

## What a file may look like

- JSON in UTF-8, with comments and trailing commas if you like. UTF-16 with a byte order mark is read too.
- Values in quotes, such as \`"true"\` and \`"30000"\`; \`yes\`, \`no\`, \`on\`, \`off\`, \`1\` and \`0\` for a switch. \`null\` and \`""\` count as unset.
- Keys that begin with \`$\`, \`_\`, \`#\` or \`//\` are ignored, so they can hold comments.

| Mistake | Result |
|---|---|
| A bad value | One warning with key, file and fix. The value from the source before it, or the default, applies. |
| An unknown key | One warning with the nearest right key. |
| A key that is set twice | One warning. The later one applies. |
| Invalid JSON | One warning with line and column. Nothing in that file applies. |
| Another encoding | One warning that says to save the file as UTF-8. Nothing in it applies, and a save leaves it alone. |

Another npm package is also called pi-codegraphcontext, and these keys are its own. They raise no warning, and \`/cgc doctor\` lists them as unused: ${FOREIGN_KEYS.map(code).join(", ")}.

For completion in an editor, point \`"$schema"\` at the package's [\`cgc.schema.json\`](../cgc.schema.json).
`;
}
