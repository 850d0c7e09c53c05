// Which files a runner takes, where tests are the marked methods of a class: JUnit, TestNG, xUnit, NUnit and MSTest.
import { isTopLevel } from "../../binding/entity.ts";
import type { Testing } from "../../binding/language.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import type { Value } from "../../binding/values.ts";
import type { Builder } from "../../facts/builder.ts";
import { escaped } from "./words.ts";

const hasTests = ({ entities }: SourceFile) => entities.some(({ test }) => test);
/** JUnit 3 goes by a base class. */
const bringsTests = (base: Value) =>
  base.is === "instance" ? hasTests(base.type.file) : base.is === "external" && base.name === "TestCase";

export const hasTestClass: Testing["isTestFile"] = (file, { hierarchy }) => {
  const types = file.entities.filter((each) => each.kind === "class" && isTopLevel(each));
  const isAbstract = (name: string) =>
    new RegExp(String.raw`\babstract\s+(?:\w+\s+)*class\s+${escaped(name)}\b`).test(file.text);
  return types.some(
    (type) => !isAbstract(type.name) && (hasTests(file) || hierarchy.ancestors(type).some(bringsTests)),
  );
};

/** A class that holds a test is one too, since its constructor and its fields are that test's set-up. */
export function markTestClass(facts: Builder, index: number): void {
  const { declarations } = facts.outline;
  if (declarations.findLastIndex(({ test }, at) => test || at === index) > index) facts.at(index).test = true;
}
