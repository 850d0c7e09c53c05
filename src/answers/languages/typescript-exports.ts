// The facts of a file's imports and exports, as an ES module and in CommonJS.
import { type Builder, described, type Name } from "../facts/builder.ts";
import { type Declaration, type Kind, type Role, type Term, UNKNOWN } from "../facts/facts.ts";
import type { Node } from "../facts/tree.ts";
import { FUNCTIONS, importedBy, keyName, stringIn, unwrapped } from "./typescript-syntax.ts";

/** How a function or class is declared that takes its name from what is around it. */
export interface Naming {
  name: Name;
  kind?: Kind;
  /** The node whose start is that of the signature. */
  from?: Node;
  self?: Term;
  holder?: number;
  details?: Partial<Declaration>;
}

/** What reading an export needs from the walk of the whole file. */
export interface ExportContext {
  facts: Builder;
  /** The scope that other files see. */
  exports: number;
  visit(node: Node | undefined, role?: Role, wanted?: boolean): Term;
  defineNamed(value: Node | undefined, naming: Naming): number | undefined;
  defineFunction(node: Node, naming: Naming): number;
}

export function exportReader({ facts, exports, visit, defineNamed, defineFunction }: ExportContext) {
  const exportAs = (name: Name, value: Term, details?: Partial<Declaration>) =>
    facts.declare(name, "import", { scope: exports, value, ...details });

  /** The value of an export. Giving a name another name is no use of it. */
  function exported(node: Node | undefined, name: Name, from: Node, details?: Partial<Declaration>): Term {
    const inner = unwrapped(node);
    const own = inner && (FUNCTIONS.has(inner.type) || inner.type === "class") ? inner.get("name") : undefined;
    const defined = defineNamed(node, {
      name: name.text === "default" ? (own ?? name) : name,
      from,
      details: { scope: facts.open(-1) },
    });
    if (defined !== undefined || inner?.type === "identifier") {
      const value: Term = defined === undefined ? ["name", inner?.text ?? "", facts.scope] : ["declared", defined];
      exportAs(name, value, details);
      return value;
    }
    const value = visit(node, "reference", true);
    const isAlias = value && (value[0] === "member" || value[0] === "import");
    facts.declare(name, isAlias && value[0] === "member" ? "import" : "variable", {
      scope: exports,
      value,
      ...(isAlias ? {} : described(from, node)),
      ...details,
    });
    return value;
  }

  function commonJsExports(right: Node, statement: Node): Term {
    const specifier = importedBy(right);
    if (specifier !== undefined) exportAs({ text: "*", line: right.line }, ["import", specifier]);
    if (right.type !== "object" || right.children.length === 0) {
      // `static` marks a default export that is the module itself.
      return exported(right, { text: "default", line: right.line }, statement, { static: true });
    }
    for (const member of right.children) {
      const name = keyName(member.get("key") ?? member.get("name") ?? member) as Name;
      if (member.type === "spread_element") exportAs({ text: "*", line: member.line }, visit(member.children[0]));
      else if (member.type === "shorthand_property_identifier") exportAs(name, ["name", name.text, facts.scope]);
      else if (member.type === "pair") exported(member.get("value"), name, member);
      else defineFunction(member, { name, details: { scope: exports } });
    }
    return UNKNOWN;
  }

  function importStatement(node: Node): void {
    const required = node.first("import_require_clause");
    const module: Term = ["import", stringIn((required ?? node).get("source")) ?? ""];
    if (required?.children[0]) facts.declare(required.children[0], "variable", { value: module });
    for (const clause of node.first("import_clause")?.children ?? []) {
      if (clause.type === "identifier") facts.declare(clause, "import", { value: ["member", module, "default"] });
      else if (clause.type === "namespace_import")
        facts.declare(clause.children[0] ?? clause, "import", { value: module });
      else {
        for (const each of clause.children) {
          facts.declare(each.get("alias") ?? each.get("name") ?? each, "import", {
            value: ["member", module, keyName(each.get("name"))?.text ?? ""],
          });
        }
      }
    }
  }

  function exportStatement(node: Node): void {
    const source = stringIn(node.get("source"));
    const module: Term | undefined = source === undefined ? undefined : ["import", source];
    const declaration = node.get("declaration");
    const clause = node.first("export_clause");
    const isOfFile = facts.scope === 0;
    if (declaration) {
      const first = facts.outline.declarations.length;
      visit(declaration);
      facts.within(facts.open(node.all("decorator").length > 0 ? first : facts.owner), () =>
        node.all("decorator").map((each) => visit(each)),
      );
      for (const { name, line, scope } of isOfFile ? facts.outline.declarations.slice(first) : []) {
        if (scope === 0 && name) exportAs({ text: node.has("default") ? "default" : name, line }, ["name", name, 0]);
      }
    } else if (clause) {
      for (const each of isOfFile ? clause.children : []) {
        const name = keyName(each.get("name")) as Name;
        exportAs(keyName(each.get("alias")) ?? name, module ? ["member", module, name.text] : ["name", name.text, 0]);
      }
    } else if (module)
      exportAs(keyName(node.first("namespace_export")?.children[0]) ?? { text: "*", line: node.line }, module);
    else if (!node.has("namespace")) {
      exported(
        node.get("value") ?? node.children.at(-1),
        { text: "default", line: node.line },
        node,
        node.has("=") ? { static: true } : {},
      );
    }
  }

  return { exported, commonJsExports, importStatement, exportStatement };
}
