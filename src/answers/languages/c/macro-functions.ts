// Lowers a body that follows a macro's call, such as `TEST(Oven, Bakes) {` or `SYSCALL_DEFINE1(close, int, fd) {`.
// It becomes a function named after an argument, inside a declaration that qualifies it: `Oven.Bakes`.
import type { Name } from "../../facts/builder.ts";
import type { Node } from "../../syntax/tree.ts";
import type { MacroCall } from "./hidden-words.ts";
import { statement } from "./lowering.ts";
import { IS_SUITE } from "./plain-code.ts";
import { C_KEYWORDS, type Token } from "./tokens.ts";
import type { Walk } from "./walk.ts";

const IS_TEST = /(?:^|_)(?:TESTS?|SCENARIO|UTEST|CTEST2?)(?:_|$)|^Test$/;
/** Its first argument is a class, whose members the body can use. */
const HAS_FIXTURE = /^(?:TYPED_TEST(?:_P)?|TEST_[FP])$|_(?:METHOD|FIXTURE)$/;

const wordIn = (tokens: Token[] | undefined) =>
  tokens?.length === 1 && tokens[0]?.kind === "word" ? tokens[0] : undefined;

interface Naming {
  name: Name;
  qualifier?: Token;
  fixture?: Token;
}

function namingOf({ name: macro, args }: MacroCall): Naming {
  const [first, second] = args.map(wordIn);
  const isTest = IS_TEST.test(macro.text);
  const fixture = isTest && HAS_FIXTURE.test(macro.text) && args.length > 1 ? first : undefined;
  const title = isTest ? args.find(([token]) => token?.kind === "string")?.[0] : undefined;
  if (title) return { name: { text: title.text.slice(1, -1), start: title.start }, fixture };
  if (macro.text === "BOOST_FIXTURE_TEST_CASE" && first) return { name: first, qualifier: macro, fixture: second };
  if (isTest && first && second) return { name: second, qualifier: first, fixture };
  return first ? { name: first, qualifier: macro } : { name: { text: macro.text, start: macro.end } };
}

export function macroFunction(node: Node, walk: Walk): void {
  const { facts, hidden, position } = walk;
  const [call, body] = [hidden.callAt(node.start), node.get("body")];
  facts.skip(node.get("declarator"));
  if (!call || !body || IS_SUITE.test(call.name.text)) {
    for (const child of body?.children ?? []) statement(child, walk);
    return;
  }
  const { name, qualifier, fixture } = namingOf(call);
  const outside = facts.scope;
  let [scope, holder] = [outside, position.holder];
  if (fixture) {
    const value = facts.use(fixture, "extend");
    holder = facts.declare({ text: fixture.text, start: call.name.end }, "extension", { value: ["path", value] });
    scope = facts.openMembers(holder);
  }
  // No name is looked up among the qualifier's own, since the macro may give the function any other name.
  const around = qualifier === call.name ? { text: qualifier.text, start: qualifier.end } : qualifier;
  const home = facts.open(facts.declare(around ?? { text: "", start: node.start }, "module"));
  const index = facts.declare(name, "function", {
    scope: home,
    range: [node.start, node.end],
    header: [node.start, body.start],
    registered: true,
    ...(IS_TEST.test(call.name.text) && { test: true }),
  });
  walk.inside(facts.open(index, scope), node.end, { holder, level: "function" }, () => {
    // What follows a type among its arguments is a parameter, as `fd` is in `SYSCALL_DEFINE1(close, int, fd)`.
    for (const last of call.args
      .slice(1)
      .map((tokens, at) => (tokens.length > 1 || at % 2 === 1 ? tokens.at(-1) : undefined)))
      if (last?.kind === "word" && /^[a-z]/.test(last.text) && !C_KEYWORDS.has(last.text) && last !== name)
        facts.declare(last, "parameter");
    statement(body, walk);
  });
}
