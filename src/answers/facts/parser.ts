// The client of src/bridge/facts/trees.py: one process, which parses one file at a time.
import { WorkFailure } from "../../../machines/report.ts";
import { bridgeFile } from "../../cgc/bridge-files.ts";
import { type Child, startChild } from "../../cgc/child.ts";
import type { Interpreter } from "../../cgc/launcher.ts";
import { buildTree, Source, type Tree, type Vocabulary } from "./tree.ts";

const FILE_BUDGET_MS = 20_000;

interface Header {
  bytes: number;
  vocabulary?: Vocabulary;
  error?: string;
}

/** Why there is no tree. It is `lasting` if the content is to blame, so that another try would end the same. */
export interface NoTree {
  why: string;
  lasting: boolean;
}

export class Parser {
  readonly #interpreter: Interpreter;
  readonly #cwd: string;
  readonly #vocabularies = new Map<string, Vocabulary>();
  readonly #missingGrammars = new Set<string>();
  #child: Child | undefined;
  #stderr = "";
  #hasReplied = false;

  /** `cwd` must be outside the workspace, whose code Python would otherwise import. */
  constructor(interpreter: Interpreter, cwd: string) {
    this.#interpreter = interpreter;
    this.#cwd = cwd;
  }

  #start(): Child {
    const { command, args, env } = this.#interpreter;
    const script = [bridgeFile("start.py"), "facts.trees"];
    const child = startChild({ command, args: [...args, ...script], env, cwd: this.#cwd, stopBy: "stdin" });
    child.process.stderr.on("data", (chunk: Buffer) => {
      this.#stderr = (this.#stderr + chunk).slice(-2000);
    });
    return child;
  }

  /** Undefined if the process ended first. */
  #reply({ process }: Child): Promise<{ header: Header; body: Buffer } | undefined> {
    return new Promise((resolve) => {
      const chunks: Buffer[] = [];
      let header: Header | undefined;
      let received = 0;
      const finish = (reply?: { header: Header; body: Buffer }) => {
        process.stdout.off("data", onData).off("close", onEnd);
        resolve(reply);
      };
      const onEnd = () => finish();
      const onData = (chunk: Buffer) => {
        chunks.push(chunk);
        received += chunk.length;
        if (!header) {
          const all = Buffer.concat(chunks.splice(0));
          // A `sitecustomize` of the user's may print before the first reply.
          const line = /^\{.*"bytes": \d+\}\n/m.exec(all.toString("latin1"));
          header = line ? JSON.parse(line[0]) : undefined;
          chunks.push(all.subarray(line ? line.index + line[0].length : 0));
          received = chunks[0]?.length ?? 0;
        }
        if (header && received >= header.bytes) finish({ header, body: Buffer.concat(chunks) });
      };
      process.stdout.on("data", onData).on("close", onEnd);
    });
  }

  async parse(grammar: string, bytes: Buffer): Promise<Tree | NoTree> {
    const noGrammar = { why: `cgc has no grammar for ${grammar}`, lasting: false };
    if (this.#missingGrammars.has(grammar)) return noGrammar;
    this.#child ??= this.#start();
    const child = this.#child;
    let timedOut = false;
    const timer = setTimeout(() => {
      timedOut = true;
      child.process.kill("SIGKILL");
    }, FILE_BUDGET_MS);
    child.process.stdin.write(`${grammar} ${bytes.length}\n`);
    child.process.stdin.write(bytes);
    const reply = await Promise.race([this.#reply(child), child.ended.then(() => undefined)]);
    clearTimeout(timer);

    if (!reply) {
      this.#child = undefined;
      const { failure, code } = await child.ended;
      if (failure) throw failure;
      if (code !== null && !this.#hasReplied) {
        const said = this.#stderr.trim().split("\n").at(-1);
        throw new WorkFailure("grammars", `${this.#interpreter.command} cannot load tree-sitter: ${said}`);
      }
      // The first file of a grammar may have waited for its download.
      if (timedOut) return { why: "too slow to parse", lasting: this.#vocabularies.has(grammar) };
      return { why: "the parser failed", lasting: false };
    }
    this.#hasReplied = true;
    const { header, body } = reply;
    if (header.vocabulary) this.#vocabularies.set(grammar, header.vocabulary);
    const vocabulary = this.#vocabularies.get(grammar);
    if (header.error !== undefined || !vocabulary) {
      this.#missingGrammars.add(grammar);
      return noGrammar;
    }
    // A copy, since a typed array needs an aligned start.
    return buildTree(new Source(bytes), new Int32Array(new Uint8Array(body).buffer), vocabulary);
  }

  /** It writes nothing, so it can be killed at any time. */
  async close(): Promise<void> {
    this.#child?.process.kill("SIGKILL");
    await this.#child?.ended;
  }
}
