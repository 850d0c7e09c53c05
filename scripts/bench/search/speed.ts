// How long served `show`, `outline` and `search` take on Django, against `git grep`.
import { join } from "node:path";
import { commitAll } from "../../../test/support/edits.ts";
import { NAMES } from "../answers/speed.ts";
import { inTurns, type Row, ratio, spread } from "../measure.ts";
import { lacking, withSandbox, withServer } from "../product.ts";
import { DJANGO } from "../projects.ts";

export const benchReadingTime = (report: (row: Row) => void) =>
  withSandbox(async (sandbox) => {
    const root = join(sandbox.folder, "django");
    await DJANGO.copyTo(root);
    commitAll(root);
    const grep = (name: string) => sandbox.exec("git", ["grep", "-nw", name], root);

    await withServer(sandbox, root, async (server) => {
      const files = new Map<string, string>();
      for (const symbol of NAMES) files.set(symbol, (await server.ask("symbol", { symbol })).definitions[0].file);
      const argumentsFor = {
        show: (name: string) => ({ symbol: name, file: files.get(name) }),
        outline: (name: string) => ({ file: files.get(name) }),
        search: (name: string) => ({ words: name.replaceAll("_", " ") }),
      };

      async function times(question: string): Promise<string> {
        async function ask(name: string): Promise<void> {
          const { definitions, text } = await server.ask(question, argumentsFor[question](name));
          if (definitions.length === 0) throw new Error(text);
        }
        const [first] = await inTurns(NAMES, ask);
        const [warm, git] = await inTurns(NAMES, ask, grep);
        return `${spread(warm)}: ${ratio(warm, git)} times \`git grep\`, ${spread(git)}; first askings ${spread(first)}`;
      }

      for (const question of Object.keys(argumentsFor)) {
        const result = server.has(question) ? await times(question) : lacking(question);
        report({ measure: `${DJANGO.name}: served \`${question}\``, result });
      }
    });
  });
