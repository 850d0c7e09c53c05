// In cgc's other languages, and in source that is not parsed, every use is possible.
import { expect, test } from "@jest/globals";
import { testCallers, useProjects } from "./examples.ts";

const one = (path: string, definition: string, use: string, comment = "//") =>
  `--- ${path}\n${definition} ${comment} <- target rise\n${use} ${comment} <- possible\n${comment} rise()\n`;

testCallers({
  C: one("a.c", "int rise(void) { return 1; }", "int go(void) { return rise(); }"),
  "C++": one("a.cpp", "void Tide::rise() {}", "void go(Tide* t) { t->rise(); }"),
  Dart: one("a.dart", "void rise() {}", "void go() { rise(); }"),
  Elixir: one("a.ex", "def rise(x), do: x", "def go(), do: rise(1)", "#"),
  Haskell: one("a.hs", "rise x = x", "go y = rise y", "--"),
  Lua: one("a.lua", "function rise() end", "rise()", "--"),
  Perl: one("a.pl", "sub rise { 1 }", "rise();", "#"),
  Ruby: one("a.rb", "def rise; end", "tide.rise", "#"),
  Scala: one("a.scala", "object A { def rise(): Int = 1 }", "object B { val x = A.rise() }"),
  Swift: one("a.swift", "func rise() {}", "func go() { rise() }"),
});

testCallers({
  "Ruby: an attribute is read, set, and kept in its variable": `
    --- a.rb
    class Kiln
      attr_accessor :heat, :door # <- target heat
      def cool; @heat = 0; end # <- possible
      def fire(heat) = heat + 1
    end
    kiln.heat # <- possible
    kiln.heat = 2 # <- possible
    kiln.heat?`,

  "Ruby: a setter is called by assignment": `
    --- a.rb
    class Kiln
      def heat=(to); end # <- target heat=
    end
    kiln.heat = 1 # <- possible
    kiln.heat += 1 # <- possible
    kiln.heat, other = 1, 2 # <- possible
    kiln.send(:heat=, 1) # <- possible
    kiln.heat`,

  "Ruby: symbols, interpolation and super": `
    --- a.rb
    class Kiln
      before_action :vent!, only: :fire # <- possible
      after_action(*%i[seal vent!]) # <- possible
      def vent!; end # <- target vent!
      def fire
        kilns.each(&:vent!) # <- possible
        puts "now #{vent!}" # <- possible
        puts "now vent! it"
        vent
      end
    end
    class Pit < Kiln
      def vent!
        super # <- possible
      end
    end`,

  "Ruby: a local variable hides a method only in its block": `
    --- a.rb
    def glaze; end # <- target glaze
    def paint(pots)
      glaze # <- possible
      pots.each { |glaze| puts glaze }
      puts glaze # <- possible
      glaze = mix
      puts glaze
      pots.glaze # <- possible
    end`,

  "Ruby: new calls initialize, also an inherited one": `
    --- kiln.rb
    class Kiln
      def initialize(heat); end # <- target initialize
      def self.cold = new(0) # <- possible
    end
    --- pit.rb
    class Pit < Kiln; end
    class Oven < Kiln
      def initialize
        super(1) # <- possible
      end
    end
    class Pot
      def initialize
        super()
      end
      def self.make = new()
    end
    --- a.rb
    Works::Kiln.new(1) # <- possible
    Pot.new
    --- b.rb
    Pit.new(1) # <- possible
    --- c.rb
    maker.new(1) # <- possible`,

  "Swift: init is called by its type, a subclass, and .init": `
    --- Kiln.swift
    class Kiln {
      init(heat: Int) {} // <- target init
      convenience init() { self.init(heat: 0) } // <- possible
    }
    class Pit: Kiln {}
    class Oven: Kiln { init() { super.init(heat: 1) } } // <- possible
    class Pot: NSObject { override init() { super.init() } }
    --- a.swift
    #if os(macOS)
    let a = Kiln(heat: 1) // <- possible
    #endif
    let b: Kiln = .init(heat: 1) // <- possible
    let c = Kiln.init(heat: 1) // <- possible
    let d = Pot.init()
    let e = Pit(heat: 1) // <- possible
    var f: Kiln?`,

  "Swift: an init in an extension": `
    --- a.swift
    extension String { init(kiln: Kiln) {} } // <- target init
    let text = String(kiln: kiln) // <- possible`,

  "Swift: a computed property, but not a parameter of its name": String.raw`
    --- a.swift
    extension Kiln { var isHot: Bool { heat > 9 } } // <- target isHot
    func tell(_ kiln: Kiln) { print("so \(kiln.isHot)") } // <- possible
    func mark(isHot: Bool) { print(isHot) }
    let all = kilns.map(\.isHot) // <- possible`,

  "Scala: apply is called by its object's name, also an imported one": `
    --- Kiln.scala
    object Kiln { def apply(heat: Int) = 1 } // <- target apply
    --- a.scala
    import works.{Kiln => Oven}
    object A { val a = Oven(1) } // <- possible`,

  "Dart: a constructor is called by its class and by a subclass": `
    --- a.dart
    class Kiln {
      Kiln(this.heat); // <- target Kiln
    }
    class Pit extends Kiln {} // <- possible
    final a = Kiln(1); // <- possible`,

  "Solidity: a constructor is called by new and by inheritance": `
    --- a.sol
    contract Kiln {
      constructor(uint heat) {} // <- target constructor
    }
    contract Pit is Kiln(1) {} // <- possible
    contract Works {
      Kiln kiln;
      function make() public { kiln = new Kiln(2); } // <- possible
    }`,

  "Elixir: atoms and pipes, but not a later clause or a spec": `
    --- a.ex
    defmodule Kiln do
      @spec fire(integer) :: atom
      def fire(0), do: :cold # <- target fire
      def fire(_), do: :hot
      def go(x), do: x |> fire # <- possible
      def run(x), do: apply(Kiln, :fire, [x]) # <- possible
    end`,

  "Perl: a qualified call, and a list of names": `
    --- a.pm
    package Works::Kiln;
    our @EXPORT = qw(cool fire); # <- possible
    sub fire { my $fire = 1; $fire } # <- target fire
    Works::Kiln::fire(); # <- possible`,

  "Emacs Lisp: a name ends only at a space or a bracket": `
    --- a.el
    (defun kiln-fire () "Calls (kiln-fire) never.") ; <- target kiln-fire
    (add-hook 'x #'kiln-fire) ; <- possible
    (kiln-fire-all)`,
});

/** A source, and for some names in it `KIND QUALIFIED-NAME LINE-END: SIGNATURE`. */
const DEFINITIONS: Record<string, [source: string, expected: Record<string, string>]> = {
  "a.rb": [
    "module Works\n  HOTTEST = 9\n  class Kiln < Base\n    def cool?\n      @door = 1\n    end\n  end\nend\n",
    {
      Works: "module Works 1-8: module Works",
      HOTTEST: "constant Works.HOTTEST 2-2: HOTTEST = 9",
      "cool?": "method Works.Kiln.cool? 4-6: def cool?",
      "@door": "field Works.Kiln.@door 5-5: @door = 1",
    },
  ],
  "a.swift": [
    "enum Glaze { case matt, gloss(Int) }\nextension Kiln {\n  @discardableResult\n  func fire(\n    at heat: Int\n  ) -> Bool {\n  }\n}\n",
    {
      gloss: "enum member Glaze.gloss 1-1: case matt, gloss(Int)",
      fire: "method Kiln.fire 4-7: func fire(at heat: Int) -> Bool",
    },
  ],
  "a.scala": [
    "class Kiln(val heat: Int) {\n  val (door, vent) = parts\n}\nenum Glaze { case Matt }\n",
    {
      heat: "field Kiln.heat 1-1: val heat: Int",
      vent: "field Kiln.vent 2-2: val (door, vent) = parts",
      Matt: "enum member Glaze.Matt 4-4: Matt",
    },
  ],
  "a.dart": [
    "const hottest = 9;\nclass Kiln {\n  Kiln.cold() {\n  }\n  @override\n  bool get isHot {\n  }\n}\n",
    {
      hottest: "constant hottest 1-1: const hottest = 9",
      cold: "method Kiln.cold 3-4: Kiln.cold()",
      isHot: "property Kiln.isHot 6-7: bool get isHot",
    },
  ],
  "a.ex": [
    "defmodule Works.Kiln do\n  defstruct [:heat]\n  def fire(0) do\n  end\n  def fire(_), do: 1\nend\n",
    {
      "Works.Kiln": "module Works.Kiln 1-6: defmodule Works.Kiln",
      heat: "field Works.Kiln.heat 2-2: :heat",
      fire: "function Works.Kiln.fire 3-5: def fire(0)",
    },
  ],
  "a.hs": [
    "data Kiln = Cold | Hot { heat :: Int }\nfire :: Kiln -> Int\nfire Cold = 0\nfire k = heat k\n\n-- | Next.\ncool = 1\n",
    {
      Cold: "enum member Kiln.Cold 1-1: Cold",
      heat: "field Kiln.heat 1-1: heat :: Int",
      fire: "function fire 3-4: fire :: Kiln -> Int",
    },
  ],
  "a.lua": [
    "local Kiln = { hottest = 9 }\nfunction Kiln:fire(heat)\nend\n",
    { hottest: "field Kiln.hottest 1-1: hottest = 9", "Kiln.fire": "method Kiln.fire 2-3: function Kiln:fire(heat)" },
  ],
  "a.pm": [
    "package Works::Kiln;\nuse constant { HOTTEST => 9 };\nhas 'door';\nsub fire {\n}\npackage Pot;\n",
    {
      "Works::Kiln": "class Works.Kiln 1-5: package Works::Kiln",
      HOTTEST: "constant Works.Kiln.HOTTEST 2-2: HOTTEST => 9",
      door: "property Works.Kiln.door 3-3: has 'door'",
      fire: "method Works.Kiln.fire 4-5: sub fire",
    },
  ],
  "a.el": [
    "(defconst kiln-hottest 9)\n(cl-defmethod kiln-fire (kiln)\n  1)\n",
    {
      "kiln-hottest": "constant kiln-hottest 1-1: (defconst kiln-hottest 9)",
      "kiln-fire": "function kiln-fire 2-3: (cl-defmethod kiln-fire (kiln)",
    },
  ],
  "a.sol": [
    "contract Kiln {\n  uint constant HOTTEST = 9;\n  enum Glaze { Matt }\n}\n",
    { HOTTEST: "constant Kiln.HOTTEST 2-2: uint constant HOTTEST = 9", Matt: "enum member Kiln.Glaze.Matt 3-3: Matt" },
  ],
};

const { project } = useProjects();

test.each(Object.entries(DEFINITIONS))("the definitions in %s", async (path, [source, expected]) => {
  const { ask } = project({ [path]: source });
  for (const [symbol, row] of Object.entries(expected)) {
    const { definitions } = await ask({ question: "symbol", symbol });
    expect(definitions.map((d) => `${d.kind} ${d.name} ${d.line}-${d.endLine}: ${d.signature}`)).toEqual([row]);
  }
});

test("a row names the property or the clause that it is in", async () => {
  const { ask } = project({
    "a.swift": "func rise() {}\nstruct Tide {\n  var height: Int { rise() }\n}\n",
    "a.hs": "fall x = x\nebb 0 = 0\nebb x = fall x\n",
  });
  const usersOf = async (symbol: string) => (await ask({ question: "callers", symbol })).uses.map((use) => use.in);
  expect([await usersOf("rise"), await usersOf("fall")]).toEqual([["Tide.height"], ["ebb"]]);
});
