// What the parts of Rust's lowering share.
import type { Builder } from "../../facts/builder.ts";
import type { Role } from "../../facts/facts.ts";
import type { Term } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";

export interface Walk {
  facts: Builder;
  /** The inline modules around this point. */
  modules: number[];
  /** The `impl` or trait whose body this is. */
  holder: number | undefined;
  visit(node: Node | undefined, role?: Role, args?: number): Term;
}

export const lastName = (type: Node | undefined) =>
  /(\w+)\s*$/.exec(type?.text.split("<")[0] ?? "")?.[1] ?? type?.text ?? "";
