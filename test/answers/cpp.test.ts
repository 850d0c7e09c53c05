// C++: namespaces, classes, overloads and virtual calls. What it shares with C is in c.test.ts.
import { expect, test } from "@jest/globals";
import { testCallers, useProjects } from "./examples.ts";

testCallers({
  "namespaces, and the ways to shorten them": `
    --- mill.h
    namespace farm { namespace mill { inline namespace v2 { int grind(int n); } } }
    namespace cafe { int grind(int n); }
    --- mill.cpp
    #include "mill.h"
    int farm::mill::grind(int n) { return n; } // <- target grind
    int cafe::grind(int n) { return n; }
    --- a.cpp
    #include "mill.h"
    namespace farm::mill { int a() { return grind(1); } } // <- sure
    namespace farm { int b() { return mill::grind(1); } } // <- sure
    namespace m = farm::mill;
    int c() { return m::grind(1); } // <- sure
    int d() { using farm::mill::grind; return grind(1); } // <- sure
    namespace cafe { int e() { return grind(1); } }
    int f() { return std::grind(1); }
    --- open.h
    #include "mill.h"
    using namespace farm;
    using namespace mill;
    --- b.cpp
    #include "open.h"
    int g() { return grind(1); } // <- sure
  `,
  "a definition whose qualifier depends on a using": `
    --- mill.h
    namespace farm { namespace mill { int grind(int n); } }
    --- mill.cpp
    #include "mill.h"
    using namespace farm;
    int mill::grind(int n) { return n; } // <- target grind
    --- a.cpp
    #include "mill.h"
    int a() { return farm::mill::grind(1); } // <- sure
  `,
  "a definition whose qualifier a macro hides": `
    --- mill.h
    FARM_BEGIN
    struct Mill { int grind(int n); };
    FARM_END
    --- mill.cpp
    #include "mill.h"
    int farm::Mill::grind(int n) { return n; } // <- target grind
    --- a.cpp
    #include "mill.h"
    using namespace farm;
    int a(Mill mill) { return mill.grind(1); } // <- sure
  `,
  "a namespace with no name is its file's": `
    --- a.cpp
    namespace { int sift() { return 1; } } // <- target sift
    int a() { return sift(); } // <- sure
    --- b.cpp
    namespace { int sift() { return 2; } }
    int b() { return sift(); }
  `,
  "a namespace that a macro opens, and a function that its argument finds": `
    --- ink.h
    INK_BEGIN_NAMESPACE
    namespace pen { struct Nib {}; inline void dip(Nib nib) {} } // <- target dip
    INK_END_NAMESPACE
    --- a.cpp
    #include "ink.h"
    void a(ink::pen::Nib nib) { ink::pen::dip(nib); } // <- possible
    void b(pen::Nib nib) { dip(nib); } // <- possible
  `,
  "a method outside its class, which has an export macro and default arguments": `
    --- loom.h
    namespace shop {
    class SHOP_API Loom final : public Frame {
      Q_OBJECT
     public:
      SHOP_INLINE Loom() : rows_(0) {}
      int weave(int rows, bool tight = true) const LOCKS_EXCLUDED(mutex_);
      int twice() { return weave(2); } // <- sure
     private:
      struct Shuttle;
      int rows_ GUARDED_BY(mutex_);
    };
    struct Spider { int weave(int rows); };
    }
    --- loom.cpp
    #include "loom.h"
    using namespace shop;
    int Loom::weave(const int n, bool) const { return n; } // <- target Loom::weave
    struct Loom::Shuttle { Loom* owner; int pass() { return owner->weave(1); } }; // <- sure
    int a(Loom& loom, Spider* spider) {
      spider->weave(1);
      auto bound = &Loom::weave; // <- sure
      return [&] { return loom.weave(1); }(); // <- sure
    }
    template <class T> int b(T any) { return any.weave(1); } // <- possible
  `,
  "smart pointers and containers": `
    --- a.cpp
    #include <memory>
    struct Lamp { void light(); }; // <- target light
    struct Fire { void light(); };
    template <class T> struct Ref { T* operator->() const; };
    using Lamps = std::map<int, std::shared_ptr<Lamp>>;
    void a(std::unique_ptr<Lamp> one, std::vector<Lamp*> many, Lamps byId, Ref<Lamp> own, Ref<Fire> other) {
      one->light(); // <- sure
      one.get()->light(); // <- sure
      many[0]->light(); // <- sure
      for (auto* lamp : many) lamp->light(); // <- sure
      for (const auto& [id, lamp] : byId) lamp->light(); // <- sure
      Lamps::iterator it = byId.begin();
      it->second->light(); // <- sure
      std::make_unique<Lamp>()->light(); // <- sure
      own->light(); // <- sure
      other->light();
      std::decay_t<Lamp> worked;
      worked.light(); // <- possible
    }
  `,
  "a virtual call may run an override, and any other call may not": `
    --- a.cpp
    struct Boat { virtual void steer(int by) = 0; virtual void steer(const char* to); };
    struct Yawl : Boat { void steer(int by) override; };
    struct Punt : Boat { void steer(int by) override {} };
    void Yawl::steer(int by) {} // <- target steer
    void a(Boat* boat, Yawl& yawl, Punt punt) {
      boat->steer(1); // <- possible
      boat->steer("home");
      boat->Boat::steer(1);
      yawl.steer(1); // <- sure
      punt.steer(1);
    }
  `,
  "a method that is not virtual hides that of its base": `
    --- a.cpp
    struct Cart { void roll(int n) {} }; // <- target roll
    struct Wain : Cart { void roll(double n) {} };
    struct Dray : Cart { using Cart::roll; void roll(const char* to) {} };
    struct Gig : Cart {};
    void a(Wain* wain, Dray* dray, Gig* gig) {
      wain->roll(1);
      dray->roll(1); // <- sure
      gig->roll(1); // <- sure
    }
  `,
  "overloads, by the number and the types of the arguments": `
    --- pour.h
    struct Jug {};
    struct Ewer : Jug {};
    void pour(int cups);
    void pour(double litres);
    void pour(const std::string& what);
    void pour(const Jug& jug);
    void pour(int cups, int more);
    --- pour.cpp
    #include "pour.h"
    void pour(int cups) {} // <- target pour
    void pour(double litres) {}
    --- a.cpp
    #include "pour.h"
    void a(short few, Ewer ewer, float some) {
      pour(1); // <- sure
      pour(few); // <- sure
      pour(1.5);
      pour(some);
      pour("tea");
      pour(ewer);
      pour(1, 2);
      pour(unseen()); // <- possible
    }
  `,
  "overloads for integers of several sizes": `
    --- a.cpp
    void put(int n) {}
    void put(int64_t n) {} // <- target put
    void a(int64_t wide, size_t other) {
      put(wide); // <- sure
      put(1);
      put(other); // <- possible
    }
  `,
  "overloads that differ in const": `
    --- a.cpp
    struct Link {
      const Link* next() const { return this; } // <- target next
      Link* next() { return this; }
      bool isLast() const { return !next(); } // <- sure
      void cut() { next(); }
    };
    struct Chain { Link first; };
    void a(const Link& fixed, Link* loose, Chain chain, bool which) {
      fixed.next(); // <- sure
      loose->next()->next();
      auto copy = fixed;
      copy.next();
      const auto* seen = loose;
      seen->next(); // <- sure
      (which ? *loose : fixed).next(); // <- possible
      chain.first.next(); // <- possible
    }
  `,
  "a constructor's callers are the places that construct": `
    --- vat.h
    class Vat { public: Vat(); explicit Vat(int size); };
    --- vat.cpp
    #include "vat.h"
    Vat::Vat() : Vat(1) {} // <- sure
    Vat::Vat(int size) {} // <- target Vat::Vat
    --- a.cpp
    #include "vat.h"
    struct Tun : Vat { Tun() : Vat(9) {} }; // <- sure
    struct Cellar { Vat vat; }; // <- possible
    void a(int size, Vat* given, Vat& other) {
      Vat named(size); // <- sure
      Vat braced{2}; // <- sure
      auto* made = new Vat(3); // <- sure
      auto owned = std::make_shared<Vat>(4); // <- sure
      fill(Vat(5)); // <- sure
      Vat empty;
      Vat copy(other);
      EXPECT_THROW(Vat bad(-1), Error); // <- possible
    }
  `,
  "a declaration that looks like a prototype": `
    --- a.cpp
    int depth() { return 1; } // <- target depth
    struct Well { Well(int n); };
    void a() { Well well(depth()); } // <- sure
    void b() { std::array<int, depth()> all; } // <- sure
  `,
  "a class that is only declared ahead": `
    --- yard.h
    namespace farm { class Hen; struct Yard { Hen* hen; }; }
    --- hen.h
    namespace farm { class Hen { public: void lay() {} }; } // <- target lay
    --- a.cpp
    #include "yard.h"
    #include "hen.h"
    void a(farm::Yard yard) { yard.hen->lay(); } // <- sure
  `,
  "a field, and its initializer": `
    --- a.h
    struct Keg { Keg(int n); int pints; }; // <- target pints
    --- a.cpp
    #include "a.h"
    Keg::Keg(int pints) : pints(1) {} // <- sure
    int left(const Keg& keg) { return keg.pints; } // <- sure
  `,
  "a test sees its fixture, and a mock's expectation calls a method": `
    --- a_test.cc
    struct Tap { virtual void turn(int by); }; // <- target turn
    struct MockTap : Tap { MOCK_METHOD1(other, void(int)); };
    struct TapTest : testing::Test { MockTap tap; };
    TEST_F(TapTest, Turns) {
      EXPECT_CALL(tap, turn(_)); // <- sure
      tap.turn(1); // <- sure
    }
    TEST(Tap, turn) {}
  `,
});

const { project } = useProjects();

test("outline has everything with a name", async () => {
  const { ask } = project(`
    --- a.cpp
    #define LIMIT 3
    namespace dock {
    enum class Side { port };
    constexpr int kBerths = 2;
    class DOCK_API Pier { int length; public: Pier(); ~Pier(); bool operator==(const Pier&) const; };
    Pier::Pier() {}
    using Quay = Pier;
    }
    TEST(Pier, Stands) {}
    TEST_CASE("a pier stands", "[pier]") {}
  `);
  const { definitions } = await ask({ question: "outline", symbol: "a.cpp" });
  expect(definitions.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    "macro LIMIT",
    "enum dock.Side",
    "enum member dock.Side.port",
    "constant dock.kBerths",
    "class dock.Pier",
    "field dock.Pier.length",
    "constructor dock.Pier.Pier",
    "method dock.Pier.~Pier",
    "method dock.Pier.operator==",
    "constructor dock.Pier.Pier",
    "alias dock.Quay",
    "function Pier.Stands",
    "function a pier stands",
  ]);
});

test("an operator that is never named is not said to be unused", async () => {
  const { ask } = project("--- a.cpp\nstruct Pier { bool operator==(const Pier&) const { return true; } };\n");
  const { notes } = await ask({ question: "callers", symbol: "operator==" });
  expect(notes.join()).toContain("may call it without naming it");
});
