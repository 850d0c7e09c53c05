// The facts of Python's imports, and of `__all__`.
import type { Name } from "../../facts/builder.ts";
import type { Term } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { scopeFor, type Walk } from "./walk.ts";

/** `mayNotRun` for one under `if` or `try`. */
export function importStatement(walk: Walk, node: Node, mayNotRun: boolean): void {
  const { facts } = walk;
  const from = node.get("module_name")?.text.replace(/\s/g, "");
  const declare = (name: Name, value: Term) => {
    walk.frame.flow.set(name.text, undefined);
    facts.declare(name, "import", { scope: scopeFor(walk, name.text), value, ...(mayNotRun && { optional: true }) });
  };
  facts.skip(node.get("module_name"));
  if (from && node.first("wildcard_import")) declare({ text: "*", start: node.start }, ["import", from]);
  for (const each of node.all("name")) {
    const path = each.get("name") ?? each;
    const local = each.get("alias") ?? path.children[0] ?? path;
    if (!from) facts.skip(path);
    declare(
      local,
      from ? facts.use(path, "import", ["import", from]) : ["import", each.get("alias") ? path.text : local.text],
    );
  }
}

/** Reads `__all__ = […]` or `__all__ += […]`. If it is built in any other way, every name may be in it. */
export function readAll({ facts }: Walk, root: Node): void {
  const statements = root.children
    .map(({ children }) => children[0])
    .filter((each) => each?.get("left")?.text === "__all__");
  const items = statements.flatMap((statement) => {
    const list = statement?.get("right");
    return list && /^(?:list|tuple|expression_list)$/.test(list.type) ? list.children : [undefined];
  });
  const names = items.map((item) => (item?.type === "string" ? item.first("string_content") : undefined));
  for (const name of names) if (name) facts.use(name, "import");
  const isWhole = root.source.split(/\b__all__\b/).length - 1 === statements.length && names.every(Boolean);
  if (root.source.includes("__all__"))
    facts.outline.wildcardExports = isWhole ? names.map((name) => name?.text ?? "") : ["*"];
}
