// Writes the files that follow from the table of settings.
import { writeFileSync } from "node:fs";
import { settingsManual } from "../src/config/manual.ts";
import { settingsSchema } from "../src/config/schema.ts";

writeFileSync(new URL("../docs/settings.md", import.meta.url), settingsManual());
writeFileSync(new URL("../cgc.schema.json", import.meta.url), `${JSON.stringify(settingsSchema(), null, 2)}\n`);
