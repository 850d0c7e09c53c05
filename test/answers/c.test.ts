// C: linkage, includes, macros and `#if`.
import { expect, test } from "@jest/globals";
import { testCallers, useProjects } from "./examples.ts";

testCallers({
  "a prototype and its definition are one, and a static namesake is another": `
    --- pump.h
    int prime(int strokes);
    --- pump.c
    #include "pump.h"
    int prime(int strokes) { return strokes; } // <- target prime
    --- well.c
    #include <stdio.h>
    #include "pump.h"
    int draw(void) { return prime(2); } // <- sure
    int skip(int prime) { return prime; }
    --- sieve.c
    static int prime(int n);
    int sift(void) { return prime(7); }
    int prime(int n) { return n; }
    --- old.c
    #include <stdio.h>
    int pull(void) { extern int prime(); return prime(1); } // <- sure
    --- undeclared.c
    #include <elsewhere.h>
    int push(void) { return prime(1); } // <- possible
  `,
  "a static function is used by its file, and by one that includes that": `
    --- reel.c
    static int wind(void) { return 1; } // <- target wind
    int cast(void) { return wind(); } // <- sure
    --- test_reel.c
    #include "reel.c"
    int main(void) { return wind(); } // <- sure
    --- all.c
    #include "reel.c"
    #include "rod.c"
    --- rod.c
    int bend(void) { return wind(); } // <- sure
    --- kite.c
    #include <weather.h>
    int fly(void) { return wind(); }
  `,
  "an inline function is that of the header that is included": `
    --- north/include/gate.h
    static inline int latch(void) { return 1; } // <- target latch
    --- south/include/gate.h
    static inline int latch(void) { return 2; }
    --- north/src/fence.c
    #include <gate.h>
    int shut(void) { return latch(); } // <- sure
    --- south/src/fence.c
    #include <gate.h>
    int close_up(void) { return latch(); }
    --- app/main.c
    #include <gate.h>
    int main(void) { return latch(); } // <- possible
  `,
  "compile_commands.json says which header is meant": `
    --- .gitignore
    build
    --- build/compile_commands.json
    [{"directory": "build", "file": "../app/a.c", "command": "cc -I ../north -c ../app/a.c"},
     {"directory": "build", "file": "../app/b.c", "arguments": ["cc", "-I../south", "-I../north"]}]
    --- north/gate.h
    static inline int latch(void) { return 1; } // <- target latch
    --- south/gate.h
    static inline int latch(void) { return 2; }
    --- app/a.c
    #include <gate.h>
    int a(void) { return latch(); } // <- sure
    --- app/b.c
    #include <gate.h>
    int b(void) { return latch(); }
  `,
  "a definition for each platform is one of several": `
    --- clock.h
    long tick(void);
    --- unix/clock.c
    #include "../clock.h"
    long tick(void) { return 1; } // <- target tick
    long tock(void) { return tick(); } // <- sure
    --- windows/clock.c
    #include "../clock.h"
    long tick(void) { return 2; }
    long tock(void) { return tick(); }
    --- main.c
    #include "clock.h"
    int main(void) { return tick(); } // <- possible
  `,
  "a stand-in under #else is one of several": `
    --- trace.h
    #ifdef TRACING
    void trace(int n);
    #else
    static inline void trace(int n) {}
    #endif
    --- trace.c
    #include "trace.h"
    void trace(int n) {} // <- target trace
    --- main.c
    #include "trace.h"
    int main(void) { trace(1); } // <- possible
  `,
  "every branch of an #if is searched": `
    --- a.c
    int vent(int n) { return n; } // <- target vent
    #ifdef WIDE
    int open_up(long n) {
    #else
    int open_up(int n) { vent(0); // <- possible
    #endif
    #if FAST
      vent(1); // <- sure
    #elif SLOW
      vent(2); // <- sure
    #endif
    #if 0
      it's off: vent(3); // <- possible
    #endif
      return vent(4); // <- sure
    }
  `,
  "the body of a macro": `
    --- bell.h
    void ring(int times);
    #define PEAL(n) do { \\
        ring(n); /* <- sure */ \\
      } while (0)
    #define APPLY(ring) ring(1)
    #define PASTE(x) ring ## x // <- possible
    #define SAY "do not ring now"
    --- bell.c
    #include "bell.h"
    void ring(int times) {} // <- target ring
  `,
  "a macro is a definition": `
    --- bell.h
    #define TOLL(n) ((n) + 1) // <- target TOLL
    --- a.c
    #include "bell.h"
    #ifdef TOLL // <- sure
    int x = TOLL(1); // <- sure
    #endif
    --- b.c
    #define TOLL(n) 0
    int y = TOLL(1);
  `,
  "macros that the grammar would misread": `
    --- hive.h
    #ifdef __cplusplus
    extern "C" {
    #endif
    HIVE_API(int) swarm(struct bee __user *new, int class) MUST_CHECK NONNULL(1);
    #ifdef __cplusplus
    }
    #endif
    --- hive.c
    #include "hive.h"
    HIVE_API int __cold WINAPI swarm(struct bee *b, int n) { return n; } // <- target swarm
    DEFINE_EVENT(hive, swarm); // <- possible
    static DEFINE_LOCK(hive_lock);
    static int __init start(void)
    {
      struct bee *b __maybe_unused = container_of(0, struct bee, node);
      for_each_bee(b, &hive, node) {
        swarm(b, max_t(unsigned int, 1, 2)); // <- sure
      }
      for_each_bee(b, &hive, node)
        swarm(b, 0); // <- sure
      BEGIN_SECTION
      swarm(b, 1); // <- sure
      printk(KERN_ERR "%" PRIu64 "", swarm(b, 2)); // <- sure
      asm volatile("nop" : : "r"(swarm(b, 3))); // <- sure
    }
    module_init(start)
    UNUSED(static int spare(void)) { return swarm(0, 4); } // <- sure
    int old(a) int a; { return swarm(0, a); } // <- sure
  `,
  "a table of function pointers": `
    --- ops.h
    typedef int (*step_fn)(int);
    struct ops { int (*start)(int); step_fn stop; };
    struct other { int (*start)(int); };
    --- disk.c
    #include "ops.h"
    static int spin(int n) { return n; } // <- target spin
    const struct ops disk = { .start = spin }; // <- sure
    step_fn steps[] = { spin }; // <- sure
    void mend(struct ops *o) { o->stop = &spin; } // <- sure
    int direct(void) {
      int (*run)(int) = spin; // <- sure
      return (*run)(1); // <- possible
    }
    --- bus.c
    #include "ops.h"
    int up(struct ops *o) { return o->start(1); } // <- possible
    int down(struct ops *o) { return (*o->stop)(1); } // <- possible
    int apart(struct other *o) { return o->start(1); }
  `,
  "a field, through pointers, arrays, typedefs and unions": `
    --- crate.h
    typedef struct crate {
      union { int weight; }; // <- target weight
      struct crate *next;
    } crate, *crate_ref;
    typedef struct { int weight; } sack;
    crate *first(void);
    --- a.c
    #include "crate.h"
    crate spare = { .weight = 1 }; // <- sure
    int a(crate_ref c) { return c->next[1].weight; } // <- sure
    int b(void *p) { return ((struct crate *)p)->weight; } // <- sure
    int c(void) { return first()->weight; } // <- sure
    int d(sack s) { return s.weight; }
    int e(void) { return unseen()->weight; } // <- possible
    int f(int weight) { return offsetof(struct crate, weight); } // <- possible
  `,
  "an enum member": `
    --- tide.h
    struct sea { enum { EBB, FLOOD } state; }; // <- target FLOOD
    --- a.c
    #include "tide.h"
    int high(int t) { switch (t) { case FLOOD: return 1; } } // <- sure
    --- b.c
    enum disaster { FLOOD };
    int bad = FLOOD;
  `,
  "a variable that is declared extern": `
    --- depth.h
    extern int depth;
    --- depth.c
    int shoal, depth = 3; // <- target depth
    --- a.c
    #include "depth.h"
    int sound(void) { return depth; } // <- sure
    int own(void) { int depth = 1; return depth; }
  `,
  "a function of C is called from C++": `
    --- salt.h
    int brine(int n);
    --- salt.c
    int brine(int n) { return n; } // <- target brine
    --- a.cpp
    extern "C" {
    #include "salt.h"
    }
    namespace sea { int taste() { return ::brine(1) + brine(2); } } // <- sure
  `,
});

const { project } = useProjects();

test("a row names the function around it, also where a macro defines that", async () => {
  const { ask } = project(`
    --- a.c
    int lift(void);
    static int __init plain(void) { struct item *it; each_item(it) { int n = lift(); } }
    SYSCALL_DEFINE1(hoist, int __user *, lift_to) { return lift(); }
    struct ops table = { .up = lift };
    #define RAISE() lift()
  `);
  const { uses } = await ask({ question: "callers", symbol: "lift" });
  expect(uses.map((use) => use.in)).toEqual(["plain", "SYSCALL_DEFINE1.hoist", "table", "RAISE"]);
});

test("a header is parsed only if it is included and may declare the name", async () => {
  const others = Array.from({ length: 20 }, (_, at) => [`other${at}.h`, "int use(struct crate *c);\n"]);
  const { callers, parsed } = project({
    ...Object.fromEntries(others),
    "crate.h": "struct crate { int (*seal)(void); };\n",
    "all.h": ["crate.h", ...others.map(([path]) => path)].map((path) => `#include "${path}"\n`).join(""),
    "a.c": '#include "all.h"\nint pack(struct crate *c) { return c->seal(); }\n',
  });
  expect(await callers("seal")).toEqual(["a.c:2 sure"]);
  expect(parsed()).toBe(2);
});

test("references lists a prototype, and every other hit with --all", async () => {
  const { ask } = project(`
    --- moor.h
    void moor(void);
    --- moor.c
    #include "moor.h"
    void moor(void) { moor: goto moor; }
    /* moor */
    #pragma weak moor
  `);
  const { definitions, uses } = await ask({ question: "references", symbol: "moor", all: true });
  const lines = new Set([...definitions, ...uses].map(({ file, line }) => `${file}:${line}`));
  expect([...lines].sort()).toEqual(["moor.c:1", "moor.c:2", "moor.c:3", "moor.c:4", "moor.h:1"]);
  expect(uses.find(({ file }) => file === "moor.h")).toMatchObject({ certainty: "sure" });
});

test("a file that is nested too deeply is searched as text", async () => {
  const { callers } = project({
    "a.c": "int dig(void) { return 1; }\n",
    "b.c": `int deep = ${"(".repeat(20_000)}dig()${")".repeat(20_000)};\n`,
  });
  expect(await callers("dig")).toEqual(["b.c:1 possible"]);
});
