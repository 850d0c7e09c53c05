// `changes` and `tests` in C and C++.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { commitAll, replaceIn } from "../support/edits.ts";
import { useProjects } from "./examples.ts";

const { project } = useProjects();

const OF_C = `
  --- oar.h
  int row(int strokes);
  extern int pace;
  --- oar.c
  #include "oar.h"
  int row(int strokes) { return strokes; }
  --- pace.c
  int pace = 3;
  --- crew.c
  #include <stdio.h>
  #include "oar.h"
  int race(void) { return row(30); }
  --- tests/unity_oar.c
  #include "../oar.h"
  void test_rows(void) { TEST_ASSERT_EQUAL(1, row(1)); }
  int main(void) { RUN_TEST(test_rows); }
  --- check/crew.c
  int race(void);
  static void races(void **state) { assert_int_equal(race(), 30); }
  int main(void) { const struct CMUnitTest all[] = { cmocka_unit_test(races) }; }
  --- tests/pace.c
  #include "../oar.h"
  int main(void) { return pace != 3; }
  --- tests/helpers.c
  #include "../oar.h"
  int helps(void) { return row(0); }
`;

const OF_CPP = `
  --- sail.h
  struct Rig { virtual int area(int reefs) const; };
  struct Sail : Rig {
    explicit Sail(int size);
    ~Sail();
    int area(int reefs) const override;
    int trim(int by, bool hard = false);
  };
  bool operator<(const Sail& a, const Sail& b);
  --- sail.cpp
  #include "sail.h"
  int Rig::area(int reefs) const { return 0; }
  Sail::Sail(int size) {}
  Sail::~Sail() { furl(); }
  int Sail::area(int reefs) const { return 9; }
  int Sail::trim(int by, bool hard) { return by; }
  --- order.cpp
  #include "sail.h"
  bool operator<(const Sail& a, const Sail& b) { return true; }
  --- google.cpp
  #include "sail.h"
  TEST(Sail, Trims) { Sail sail(1); EXPECT_EQ(sail.trim(2), 2); }
  --- catch.cpp
  #include "sail.h"
  TEST_CASE("has an area") { Sail sail(1); Rig& rig = sail; SECTION("reefed") { REQUIRE(rig.area(1) == 9); } }
  --- doctest.cpp
  TEST_SUITE("apart") { TEST_CASE("adds") { CHECK(1 + 1 == 2); } }
`;

async function changesAfter(files: string, ...edits: [paths: string | string[], from: string, to: string][]) {
  const { root, ask } = project(files);
  commitAll(root);
  for (const edit of edits) replaceIn(root, ...edit);
  const { broken = [], tests = [] } = await ask({ question: "changes" });
  return {
    broken: broken.map(({ file, line, certainty }) => `${file}:${line} ${certainty}`).sort(),
    tests: tests.map(({ file }) => file).sort(),
  };
}

const CALLERS_OF_ROW = ["crew.c:3 sure", "tests/helpers.c:2 sure", "tests/unity_oar.c:2 sure"];

describe("in C", () => {
  test("a new parameter breaks each call", async () => {
    const { broken, tests } = await changesAfter(OF_C, [["oar.h", "oar.c"], "int strokes", "int strokes, int side"]);
    expect(broken).toEqual(CALLERS_OF_ROW);
    expect(tests).toEqual(["check/crew.c", "tests/unity_oar.c"]);
  });

  test("so does a new name", async () => {
    expect((await changesAfter(OF_C, [["oar.h", "oar.c"], "row(", "pull("])).broken).toEqual(CALLERS_OF_ROW);
  });

  test("so does a prototype that has lost its definition", async () => {
    const { broken } = await changesAfter(OF_C, ["oar.c", "int row(int strokes) { return strokes; }", ""]);
    expect(broken).toEqual(CALLERS_OF_ROW);
  });

  test("a header that is deleted breaks its includes", async () => {
    const { root, ask } = project(OF_C);
    commitAll(root);
    rmSync(join(root, "oar.h"));
    const { broken } = await ask({ question: "changes" });
    expect(broken).toContainEqual(expect.objectContaining({ file: "crew.c", line: 2, name: "oar.h" }));
  });

  test("a variable's value concerns the tests that read it", async () => {
    expect(await changesAfter(OF_C, ["pace.c", "3", "4"])).toEqual({ broken: [], tests: ["tests/pace.c"] });
  });

  test("a test that calls through a prototype is sure", async () => {
    const { tests } = await project(OF_C).ask({ question: "tests", symbol: "row" });
    expect(tests?.[0]).toMatchObject({ file: "tests/unity_oar.c", certainty: "sure" });
  });
});

describe("in C++", () => {
  test("a parameter with a default breaks nothing", async () => {
    const answer = await changesAfter(
      OF_CPP,
      ["sail.h", "hard = false", "hard = false, int again = 0"],
      ["sail.cpp", "bool hard", "bool hard, int again"],
    );
    expect(answer).toEqual({ broken: [], tests: ["google.cpp"] });
  });

  test("a default that is taken away breaks the call", async () => {
    expect((await changesAfter(OF_CPP, ["sail.h", " = false", ""])).broken).toEqual(["google.cpp:2 sure"]);
  });

  test("a constructor's new parameter breaks each construction", async () => {
    const { broken } = await changesAfter(OF_CPP, [["sail.h", "sail.cpp"], "int size", "int size, int cut"]);
    expect(broken.map((row) => row.split(" ")[0])).toEqual(["catch.cpp:2", "google.cpp:2"]);
  });

  test("a base's new signature leaves an override with nothing to override", async () => {
    const { broken } = await changesAfter(
      OF_CPP,
      ["sail.h", "virtual int area(int", "virtual int area(double"],
      ["sail.cpp", "Rig::area(int", "Rig::area(double"],
    );
    expect(broken).toContain("sail.h:5 sure");
  });

  test.each([
    ["an override", "sail.cpp", "return 9", "return 8", ["catch.cpp"]],
    ["a destructor", "sail.cpp", "furl()", "stow()", ["catch.cpp", "google.cpp"]],
    ["an operator", "order.cpp", "true", "false", ["catch.cpp", "google.cpp"]],
    ["a test", "doctest.cpp", "1 + 1", "2", ["doctest.cpp"]],
  ])("the tests of %s", async (_, path, from, to, tests) => {
    expect(await changesAfter(OF_CPP, [path, from, to])).toEqual({ broken: [], tests });
  });
});
