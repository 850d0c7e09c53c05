import { expect, test } from "@jest/globals";
import { afterEdit } from "./edits.ts";
import { testCallers, useProjects } from "./examples.ts";

testCallers({
  "a class is told from its twin by namespace, using and alias": `
    --- Sea/Tide.cs
    namespace Sea.Deep;
    public static class Tide { public static void Rise() {} } // <- target Rise
    --- Oven/Tide.cs
    namespace Oven { public static class Tide { public static void Rise() { Tide.Rise(); } } }
    --- Near.cs
    namespace Sea { namespace Deep.Trench {
      class A { void Go() { Tide.Rise(); } } // <- sure
    }
      class B { void Go() { Deep.Tide.Rise(); } } // <- sure
    }
    --- Far.cs
    using Oven;
    using Swell = Sea.Deep.Tide;
    using static Sea.Deep.Tide;
    class C {
      void Go() {
        Tide.Rise();
        Swell.Rise(); // <- sure
        Rise(); // <- sure
        global::Sea.Deep.Tide.Rise(); // <- sure
      }
    }`,

  "a global using holds in its own project, and perhaps in another": `
    --- Lib/Kiln.cs
    namespace Pottery;
    public class Kiln {} // <- target Kiln
    --- Shop/Shop.csproj
    <Project />
    --- Shop/Usings.cs
    global using Pottery;
    global using Furnace = Pottery.Kiln;
    --- Shop/Day.cs
    class Day {
      object a = new Kiln(); // <- sure
      object b = new Furnace(); // <- sure
    }
    --- Fair/Fair.csproj
    <Project><ItemGroup><Using Include="Pottery" /></ItemGroup></Project>
    --- Fair/Stall.cs
    class Stall { object a = new Kiln(); } // <- sure
    --- Other/Other.csproj
    <Project />
    --- Other/Yard.cs
    class Yard { object a = new Kiln(); } // <- possible`,

  "a partial class has the members and bases of all its parts": `
    --- Loom.Threads.cs
    namespace Mill;
    partial class Loom { void Weave() {} } // <- target Weave
    --- Loom.cs
    namespace Mill;
    partial class Loom : IMachine {
      void Run() { Weave(); } // <- sure
      static void Run(Loom other) { other.Weave(); } // <- sure
    }
    class Basket { void Weave() { Weave(); } }
    interface IMachine {}`,

  "a property is read, written, initialised and matched": `
    --- Cask.cs
    record Cask(int Age) { public Cask Next { get; set; } public int Pints { get; set; } } // <- target Pints
    class Jug { public int Pints => 1; }
    class Cellar {
      void Go(Cask cask, Jug jug) {
        cask.Pints = 2; // <- sure
        var a = cask?.Next!.Pints; // <- sure
        var b = new Cask(1) { Pints = 3 }; // <- sure
        var c = cask with { Pints = 4 }; // <- sure
        var d = cask is { Next.Pints: > 1 }; // <- sure
        var e = $"{cask.Pints} left"; // <- sure
        var f = nameof(Cask.Pints); // <- sure
        var g = new { Pints = jug.Pints };
      }
    }`,

  "an extension method needs its namespace and its receiver's type": `
    --- Text.cs
    namespace Tools;
    public static class Text {
      public static string Shout(this string words) => words; // <- target Shout
      public static string Shout(this Crier crier) => "";
    }
    public class Crier {}
    public class Coach { public void Shout() {} }
    --- A.cs
    using Tools;
    class A {
      void Go(string s, Crier crier, Coach coach) {
        s.Trim().Shout(); // <- sure
        crier.Shout().Shout(); // <- sure
        Text.Shout("a"); // <- sure
        crier.Shout();
        coach.Shout();
        Elsewhere.Find().Shout(); // <- possible
      }
    }
    --- B.cs
    using Library;
    class B { void Go(string s) { s.Shout(); } }`,

  "overloads are chosen by type, keyword, default and type argument": `
    --- Till.cs
    class Till {
      public void Ring(long pence, string note = "") {} // <- target Ring
      public void Ring(string item) {}
      public void Ring(int? pence) {}
      public void Ring<T>(long pence) {}
      public void Ring(params object[] all) {}
      void Go(long big, int? maybe, dynamic any) {
        Ring(big); // <- sure
        Ring(note: "a", pence: 1); // <- sure
        Ring("a");
        Ring(maybe);
        Ring<int>(big);
        Ring(1, 2, 3);
        Ring(any); // <- possible
      }
    }`,

  "overloads are chosen by `out`, and by the type arguments that are written": `
    --- Bins.cs
    class Bins {
      static void Fill<T>(IEnumerable<T> all, int count) {} // <- target Fill
      static void Fill<T>(T one, int count) {}
      static void Fill<T>(IEnumerable<T> all, out int count) { count = 0; }
      void Go(List<string> list, IEnumerable<string> all) {
        Fill<string>(list, 1); // <- sure
        Fill(all, 1); // <- sure
        Fill(list, 1);
        Fill(all, out var count);
      }
    }`,

  "types follow generics, lambdas, queries, awaits and patterns": `
    --- Hive.cs
    using System.Linq;
    class Bee { public void Buzz() {} } // <- target Buzz
    class Fly { public void Buzz() {} }
    class Box<T> { public T Item; public T this[int at] => Item; public void Each(Action<T> visit) {} }
    class Box { public Fly Item; }
    class Hive {
      T Make<T>() => default;
      T Same<T>(T given) => given;
      async Task Go(Box<Bee> box, Box plain, List<Bee> bees, Dictionary<string, Bee> named, Task<Bee> later, object any) {
        box.Item.Buzz(); // <- sure
        plain.Item.Buzz();
        box[0].Buzz(); // <- sure
        box.Each(bee => bee.Buzz()); // <- sure
        Make<Bee>().Buzz(); // <- sure
        Same(new Fly()).Buzz();
        bees.Where(each => each != null).First().Buzz(); // <- sure
        bees.Select(each => new Fly()).First().Buzz();
        foreach (var (name, one) in named) one.Buzz(); // <- sure
        if (named.TryGetValue("a", out var found)) found.Buzz(); // <- sure
        (from bee in bees select bee).First().Buzz(); // <- sure
        (await later.ConfigureAwait(false)).Buzz(); // <- sure
        if (any is Bee matched) matched.Buzz(); // <- sure
        ((dynamic)any).Buzz(); // <- possible
      }
    }`,

  "a call may run an override, but not a method that only hides": `
    --- Bell.cs
    interface IBell { void Toll(); }
    class Bell : IBell { public virtual void Toll() {} }
    class Gong : Bell { public override void Toll() { base.Toll(); } } // <- target Toll
    class Chime : Gong { public new void Toll() { base.Toll(); } } // <- sure
    class Tower {
      void Go(IBell any, Bell bell, Gong gong, Chime chime) {
        any.Toll(); // <- possible
        bell.Toll(); // <- possible
        gong.Toll(); // <- sure
        chime.Toll();
      }
    }`,

  "an explicit implementation is reached only through its interface": `
    --- Gate.cs
    interface IGate { void Shut(); }
    class Gate : IGate {
      void IGate.Shut() {} // <- target Shut
      public void Shut() {}
      void Go(IGate any) {
        Shut();
        any.Shut(); // <- possible
      }
    }`,

  "a constructor's callers are the places that construct": `
    --- Raft.cs
    class Raft {
      public Raft(int logs) {} // <- target Raft
      public Raft(string name) : this(1) {} // <- sure
    }
    class Barge() : Raft(2) {} // <- sure
    class Punt : Raft { Punt() : base(3) {} } // <- sure
    class Yard {
      Raft a = new Raft(1); // <- sure
      Raft b = new(2); // <- sure
      Raft c = new("Kon");
      Raft Make() { return new(4); } // <- sure
      void Launch(Raft raft) { Launch(new(5)); } // <- sure
    }`,

  "an attribute is applied with or without its suffix": `
    --- Marks.cs
    class RetiredAttribute : System.Attribute {} // <- target RetiredAttribute
    class Retired {}
    class Horse {
      [Retired] void A() {} // <- sure
      [Obsolete, RetiredAttribute()] void B() {} // <- sure
      void C([param: Retired] int age) {} // <- sure
      object[] d = [new Retired(), new Retired()];
    }`,

  "an enum's member, also where a property is named like the enum": `
    --- Suit.cs
    enum Suit { Clubs, Spades } // <- target Spades
    enum Tool { Spades }
    class Card {
      Suit Suit { get; }
      bool A() => Suit == Suit.Spades; // <- sure
      int B(Tool tool) => tool switch { Tool.Spades => 1, _ => 0 };
    }`,

  "every branch of a conditional is read": `
    --- Lamp.cs
    class Lamp
    #if MODERN
      : IAsyncDisposable
    #endif
    {
      static bool Lit() => true; // <- target Lit
      void Go() {
    #if MODERN
        Lit(); // <- sure
    #else
        Lit(); // <- sure
    #endif
    #if MODERN
        if (Lit()) { // <- sure
    #else
        if (!Lit()) { // <- possible
    #endif
        }
      }
    }`,

  "a Razor view may use what its code declares": `
    --- Pages/Quiz.razor.cs
    public partial class Quiz { void Reveal() {} } // <- target Reveal
    --- Pages/Quiz.razor
    <button @onclick="Reveal">Go</button> <!-- <- possible -->
    <p>Reveal the answer</p>
    @* Reveal() *@
    <Hint OnDone="Reveal" /> <!-- <- possible -->
    @code {
      Action again = () =>
        Reveal(); // <- possible
    }
    --- Views/Quiz.cshtml
    @if (Model.Done) {
      Model.Reveal(); // <- possible
    }`,

  "locals, labels and top-level statements": `
    --- Program.cs
    var pump = new Pump();
    pump.Prime(); // <- sure
    Action later = pump.Prime; // <- sure
    Run(Prime: 1);
    void Run(int Prime) { Prime++; }
    class Pump { public void Prime() {} } // <- target Prime`,
});

const { project } = useProjects();

test("a first question parses only the files that it needs", async () => {
  const others = Array.from({ length: 30 }, (_, at) => [
    `Other${at}.cs`,
    `using System; namespace Farm; class Other${at} { string Name(List<string> all, Barn barn) => all.First(); }`,
  ]);
  const { callers, parsed } = project({
    ...Object.fromEntries(others),
    "Barn.cs": "namespace Farm; class Barn { public void Sweep(string name) {} public void Sweep(int times) {} }",
    "Day.cs": "using System; namespace Farm; class Day { void Go(Barn b, List<string> all) { b.Sweep(all.First()); } }",
  });
  expect(await callers("Sweep")).toEqual(["Day.cs:1 sure"]);
  expect(parsed()).toBe(2);
});

const BAKERY = `
  --- Bakery/Oven.cs
  namespace Bakery;
  public class Oven {
    public Oven(int racks) {}
    public int Heat { get; set; } = Dial.Start();
    public void Bake(string loaf, int minutes = 20) {}
    public virtual void Cool() {}
    public static Oven operator +(Oven a, Oven b) => new(7);
  }
  public static class Dial { public static int Start() => 180; }
  public static class Text { public static string Slice(this string loaf) => loaf; }
  --- Bakery/Day.cs
  namespace Bakery;
  public class Day {
    public static void Run() { new Oven(1).Bake("rye", minutes: 5); }
    public static string Cut() => "rye".Slice();
  }
  class Clay() : Oven(2) { public override void Cool() {} }
  --- Bakery.Specs/Mornings.cs
  using Bakery;
  public class Mornings { public Mornings() { Day.Run(); } [Fact] public void Starts() {} }
  --- Bakery.Specs/Slicing.cs
  namespace Bakery.Specs;
  public abstract class Cutting { [TestCase(1)] public void Cuts(int n) { Day.Cut(); } }
  --- Bakery.Specs/SlicingTests.cs
  namespace Bakery.Specs;
  public class SlicingTests : Cutting {}
  --- Bakery.Specs/Heating.cs
  [TestClass] public class Heating { [TestMethod] public void Heats() { Bakery.Dial.Start(); } }`;
const [MORNINGS, SLICING, HEATING] = ["Mornings", "SlicingTests", "Heating"].map((name) => `Bakery.Specs/${name}.cs`);

test.each([
  ["a keyword is renamed", "int minutes", "int time", ["Bakery/Day.cs:3 sure has no parameter minutes"], [MORNINGS]],
  ["a default is added", "= 20", "= 20, int rack = 1", [], [MORNINGS]],
  ["a method is renamed", "Bake(", "Roast(", ["Bakery/Day.cs:3 sure is gone"], [MORNINGS]],
  ["an extension is renamed", "Slice(", "Chop(", ["Bakery/Day.cs:4 sure is gone"], [SLICING]],
  [
    "an extension needs more",
    "string loaf) =>",
    "string loaf, int n) =>",
    ["Bakery/Day.cs:4 possible needs the argument n"],
    [SLICING],
  ],
  ["what an initialiser calls is changed", "180", "200", [], [HEATING, MORNINGS]],
  ["an operator is changed", "new(7)", "new(8)", [], [MORNINGS]],
  [
    "a virtual method is renamed",
    "Cool",
    "Chill",
    ["Bakery/Day.cs:6 sure is gone, so Clay.Cool overrides nothing"],
    [],
  ],
  [
    "a constructor needs more",
    "int racks",
    "int racks, int trays",
    ["Bakery/Day.cs:3", "Bakery/Day.cs:6", "Bakery/Oven.cs:7"].map((place) => `${place} sure needs the argument trays`),
    [MORNINGS],
  ],
])("changes, when %s", async (_, from, to, broken, tests) => {
  expect(await afterEdit(project(BAKERY), ["Bakery/Oven.cs", from, to])).toEqual({ broken, tests });
});
