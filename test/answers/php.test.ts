import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { commitAll } from "../support/edits.ts";
import { testCallers, useProjects } from "./examples.ts";

const example = String.raw;

testCallers({
  "a class is told from its twin by namespace, import and alias": example`
    --- src/Sea/Tide.php
    <?php
    namespace Sea;
    class Tide { // <- target Tide
      static function make() { return new self; } // <- sure
    }
    --- src/Oven/Tide.php
    <?php
    namespace Oven;
    class Tide {}
    new Tide;
    --- app/a.php
    <?php
    namespace App;
    use Sea\{Tide as Flood, Wave};
    use Oven\Tide;
    use Sea as Water;
    new Flood; // <- sure
    new flood; // <- sure
    new Tide;
    new \Sea\Tide; // <- sure
    new Water\Tide; // <- sure
    new Sea\Tide;
    class Surge extends Flood {} // <- sure
    $kind = Flood::class; // <- sure
    $text = 'Sea\Tide'; // <- possible
    #[Flood] // <- sure
    function go(Flood $tide) {}
    --- app/b.php
    <?php
    namespace Sea { new Tide; } // <- sure
    namespace Oven { new Tide; }`,

  "an unqualified function is that of its namespace, or else the global one": example`
    --- helpers.php
    <?php
    if (!function_exists('knead')) { // <- possible
      function knead() {} // <- target knead
    }
    --- a.php
    <?php
    namespace Mill;
    function knead() {}
    knead();
    \knead(); // <- sure
    --- b.php
    <?php
    namespace Shop;
    use function knead as fold;
    class Baker { function knead() { knead(); } } // <- sure
    fold(); // <- sure
    $later = knead(...); // <- sure
    $baker->knead();
    --- c.php
    <?php
    use function Mill\knead;
    knead();`,

  "a function that two files declare is possible, except in those files": example`
    --- a.php
    <?php function knead() {} // <- target knead
    knead(); // <- sure
    --- b.php
    <?php function knead() {}
    knead();
    --- c.php
    <?php knead(); // <- possible`,

  "self, static, parent and $this": example`
    --- a.php
    <?php
    class Boat {
      static function launch() {} // <- target launch
      function go() {
        self::launch(); // <- sure
        static::launch(); // <- sure
        $this->launch(); // <- sure
      }
    }
    class Yawl extends Boat {
      static function launch() { parent::launch(); } // <- sure
      function go() { self::launch(); }
    }
    Yawl::launch();
    $class::launch(); // <- possible`,

  "an override is possible through its base, but not through self, parent or an exact type": example`
    --- a.php
    <?php
    interface Craft { function sail(); }
    class Boat implements Craft {
      function sail() {}
      function go() {
        $this->sail(); // <- possible
        self::sail();
      }
    }
    class Yawl extends Boat {
      function sail() { parent::sail(); } // <- target sail
    }
    function go(Craft $craft, \Psr\Log\LoggerInterface $log) {
      $craft->sail(); // <- possible
      (new Boat)->sail();
      $log->sail();
    }`,

  "a class with an outside base may be behind any outside type": example`
    --- a.php
    <?php
    class Diary extends \Psr\Log\AbstractLogger { function log() {} } // <- target log
    function go(\Psr\Log\LoggerInterface $to) { $to->log(); } // <- possible
    function make() { (new \Monolog\Logger)->log(); }`,

  "receivers that are typed, promoted, assigned or returned": example`
    --- a.php
    <?php
    class Boat {
      function sail() {} // <- target sail
      static function make(): static {}
      function rig() { return $this; }
    }
    class Kite { function sail() {} }
    class Dock {
      private ?Boat $typed;
      private $assigned;
      private $fleet = [];
      protected $open;
      static Boat $first;
      function __construct(private readonly Boat $promoted, Kite $kite) {
        $this->assigned = new Boat;
        $this->open = $kite;
        $this->fleet[] = $promoted;
      }
      function go(Boat|Kite $either, Kite $kite, $any, Boat ...$all) {
        $this->typed?->sail(); // <- sure
        $this->promoted->sail(); // <- sure
        $this->assigned->sail(); // <- sure
        $this->open->sail(); // <- possible
        self::$first->sail(); // <- sure
        foreach ($this->fleet as $each) $each->sail(); // <- sure
        $all[0]->sail(); // <- sure
        Boat::make()->rig()->sail(); // <- sure
        echo "at {$this->typed->sail()}"; // <- sure
        $either->sail(); // <- possible
        $any->sail(); // <- possible
        $kite->sail();
        $kite->sail;
      }
    }`,

  "types from doc comments": example`
    --- a.php
    <?php
    namespace Sea;
    class Boat { function sail() {} } // <- target sail
    class Kite { function sail() {} }
    /** @template T */
    class Crate {
      /** @return T */
      function get() {}
    }
    /** @extends Crate<Boat> */
    class Berth extends Crate {}
    /** @phpstan-type Craft Boat|null */
    class Dock {
      /** @var Boat[] */
      public $boats;
      /**
       * @template U
       * @param array<string, Kite> $kites
       * @param Crate<Boat> $crate
       * @param U $open
       * @param Craft $craft
       * @return Boat|null
       */
      function go(array $kites, Crate $crate, Berth $berth, $open, $craft) {
        $this->boats[0]->sail(); // <- sure
        foreach ($kites as $name => $kite) $kite->sail();
        $crate->get()->sail(); // <- sure
        $berth->get()->sail(); // <- sure
        $this->go()->sail(); // <- sure
        $open->sail(); // <- possible
        $craft->sail(); // <- possible
        /** @var Boat $found */
        $found = find();
        $found->sail(); // <- sure
      }
    }`,

  "a variable holds what was last assigned or tested": example`
    --- a.php
    <?php
    class Boat { function sail() {} } // <- target sail
    class Kite { function sail() {} }
    function go($any, Kite $craft) {
      $craft->sail();
      $craft = new Boat;
      $craft->sail(); // <- sure
      $run = fn() => $craft->sail(); // <- sure
      $run = function () use ($craft) { $craft->sail(); }; // <- sure
      $run = function () { $craft->sail(); }; // <- possible
      if ($any instanceof Kite) $any->sail();
      elseif ($any instanceof Boat && $any->sail()) {} // <- sure
      $any->sail(); // <- possible
      if (!$any instanceof Boat) return;
      $any->sail(); // <- sure
    }
    function again() {
      $craft = new Kite;
      while (more()) {
        $craft->sail(); // <- possible
        $craft = new Boat;
      }
      $shared = new Kite;
      later(function () use (&$shared) { $shared = new Boat; });
      $shared->sail(); // <- possible
      $all = [new Kite];
      array_push($all, new Boat);
      $all[1]->sail(); // <- possible
    }`,

  "traits lend their methods, also under other names": example`
    --- Rigged.php
    <?php
    trait Rigged { private function hoist() {} } // <- target hoist
    trait Oared {
      function hoist() {}
    }
    trait Crewed { function go() { $this->hoist(); } } // <- possible
    --- a.php
    <?php
    class Hull { function hoist() {} }
    class Boat extends Hull {
      use Rigged, Crewed;
      function start() {
        $this->hoist(); // <- sure
        parent::hoist();
      }
    }
    class Yawl {
      use Oared, Rigged { Rigged::hoist insteadof Oared; Rigged::hoist as public raise; }
      function start() { $this->hoist(); } // <- sure
    }
    --- b.php
    <?php (new Yawl)->raise(); // <- sure`,

  "a trait's abstract method does not hide an inherited one": example`
    --- a.php
    <?php
    class Hull { function float() {} } // <- target float
    trait Crewed { abstract function float(); }
    class Boat extends Hull { use Crewed; }
    function go(Boat $boat) { $boat->float(); } // <- possible`,

  "a private method is not overridden, nor called from another file": example`
    --- a.php
    <?php
    class Boat { private function bail() {} function go() { $this->bail(); } }
    class Yawl extends Boat { private function bail() {} } // <- target bail
    --- b.php
    <?php $any->bail();`,

  "__call and facades may hand a call on": example`
    --- a.php
    <?php
    namespace App;
    class Boat { function sail($to) {} } // <- target sail
    class Proxy { function __call($name, $args) {} }
    class Fleet extends \Illuminate\Support\Facades\Facade {}
    class Wreck extends \RuntimeException {}
    (new Proxy)->sail(1); // <- possible
    Fleet::sail(1, 'ignored'); // <- possible
    Fleet::sail();
    (new Wreck)->sail(1);`,

  "a method in an array callable or a string is possible": example`
    --- a.php
    <?php
    class Boat {
      function sailAway() {} // <- target sailAway
      function go() { later([$this, 'sailAway']); } // <- possible
    }
    class Kite { function sailAway() {} }
    route([Boat::class, "sailAway"]); // <- possible
    route([Kite::class, 'sailAway']);
    route([$any, 'sailAway']); // <- possible
    route('Boat@sailAway'); // <- possible
    route([new Kite, 'sailAway']);
    echo 'Time to sailAway now';`,

  "a call in another case": example`
    --- a.php
    <?php class Boat { function homeUrl() {} } // <- target homeUrl
    --- b.php
    <?php (new Boat)->homeURL(); // <- sure
    --- c.php
    <?php $any->homeurl(); // <- possible
    $any->homeurl;`,

  "a constructor's callers are the places that construct": example`
    --- Boat.php
    <?php
    class Boat {
      function __construct(int $oars) {} // <- target __construct
      static function make() { return new static(2); } // <- sure
    }
    --- a.php
    <?php
    class Yawl extends Boat {}
    class Ketch extends Boat { function __construct() { parent::__construct(4); } } // <- sure
    new Boat(1); // <- sure
    new Ketch;
    new class(3) extends Boat {}; // <- sure
    --- b.php
    <?php new Yawl(2); // <- sure`,

  "new static may run a subclass's constructor": example`
    --- a.php
    <?php
    class Boat {
      function __construct() {}
      static function make() { return new static; } // <- possible
      static function plain() { return new self; }
    }
    class Yawl extends Boat { function __construct() {} } // <- target __construct`,

  "a promoted property is read, written and set by name": example`
    --- a.php
    <?php
    class Boat {
      function __construct(
        public int $oars, // <- target oars
      ) { echo $oars; }
      function oars() { return $this->oars; } // <- sure
    }
    class Galley { function __construct(int $oars) {} }
    function go(Boat $boat, $any) {
      $boat->oars = 2; // <- sure
      $boat->oars();
      new Boat(oars: 2); // <- sure
      new Galley(oars: 40);
      echo "$any->oars"; // <- possible
    }`,

  "enum cases": example`
    --- a.php
    <?php
    enum Wind: string {
      case Calm = 'calm'; // <- target Calm
      function isCalm() { return $this === self::Calm; } // <- sure
    }
    class Sea { const Calm = 0; }
    echo Wind::Calm->value; // <- sure
    echo Sea::Calm, Calm;`,

  "a constant that define() makes is global": example`
    --- config.php
    <?php
    namespace Setup;
    define('DEEPEST', 9); // <- target DEEPEST
    --- a.php
    <?php
    namespace Sea;
    echo DEEPEST; // <- sure
    echo Boat::DEEPEST, $DEEPEST;`,

  "a global variable": example`
    --- config.php
    <?php
    $harbour = 'Hull'; // <- target harbour
    echo $harbour; // <- sure
    --- a.php
    <?php
    echo $harbour; // <- possible
    function near() { global $harbour; } // <- possible
    function far($harbour) { return $harbour; }`,

  "HTML is prose, and a Blade view a template": example`
    --- Boat.php
    <?php class Boat { function sail() {} } // <- target sail
    --- page.php
    <?php /** @var Boat $boat */ ?>
    <p>We sail at dawn.</p>
    <b><?= $boat->sail() ?></b> <!-- <- sure -->
    --- page.blade.php
    <p>We sail at dawn.</p>
    {{-- $boat->sail() --}}
    {{ $boat->sail() }} <!-- <- possible -->
    @php
      $boat->sail(); // <- possible
    @endphp
    @include('log', [
      'entry' => $boat->sail(), // <- possible
    ])
    <p>Then we sail home.</p>`,

  "a data provider is used by the tests that name it": example`
    --- tests/BoatTest.php
    <?php
    class BoatTest extends \PHPUnit\Framework\TestCase {
      static function winds() {} // <- target winds
      /**
       * @dataProvider winds <- sure
       */
      function testSails() {}
      #[DataProvider('winds')] // <- possible
      function testDrifts() {}
    }`,
});

const HARBOUR = example`
  --- composer.json
  { "autoload": { "psr-4": { "Sea\\": "src/" }, "files": ["src/helpers.php"] } }
  --- phpunit.xml
  <phpunit bootstrap="tests/start.php"/>
  --- src/helpers.php
  <?php
  function knots($miles) { return $miles; }
  function tune() {}
  --- src/Craft.php
  <?php
  namespace Sea;
  interface Craft { function sail(int $miles); }
  --- src/Boat.php
  <?php
  namespace Sea;
  class Boat implements Craft {
    function __construct(public int $oars = 2) {}
    #[\Override]
    function sail(int $miles) { return knots($miles); }
    public function moor(string $at, bool $tight = true) {}
    function __toString() { return 'boat'; }
  }
  --- src/Port/Dock.php
  <?php
  namespace Sea\Port;
  use Sea\Boat;
  class Dock {
    function take($any) {
      $boat = new Boat(oars: 4);
      $boat->moor('quay', tight: false);
      $any->moor('buoy');
    }
    function berths() {}
  }
  --- routes/web.php
  <?php Route::get('/berths', [\Sea\Port\Dock::class, 'berths']);
  --- tests/start.php
  <?php tune();
  --- tests/SailingTestCase.php
  <?php
  abstract class SailingTestCase extends \PHPUnit\Framework\TestCase {
    function setUp(): void { (new \Sea\Boat)->sail(1); }
  }
  --- tests/BoatTest.php
  <?php
  class BoatTest extends SailingTestCase { function testFloats() {} }
  --- tests/docking.php
  <?php
  it('takes a boat', function () { (new Sea\Port\Dock)->take(null); });
  --- tests/PageTest.php
  <?php
  class PageTest extends \Tests\TestCase { function testLists() { $this->get('/berths'); } }`;

const { project } = useProjects();

function harbour() {
  const { root, ask } = project(HARBOUR);
  commitAll(root);
  const edit = (path: string, from: string, to: string) =>
    writeFileSync(join(root, path), readFileSync(join(root, path), "utf8").replace(from, to));
  return { ask, edit };
}

test("references has imports, types in doc comments, and overrides", async () => {
  const { ask, edit } = harbour();
  edit("src/Port/Dock.php", "function berths", "/** @return Boat[] */ function berths");
  const kindsOf = async (symbol: string) =>
    (await ask({ question: "references", symbol })).uses.map(({ file, line, kind }) => `${file}:${line} ${kind}`);
  expect(await kindsOf("Boat")).toEqual([
    "src/Port/Dock.php:3 import",
    "src/Port/Dock.php:6 call",
    "src/Port/Dock.php:10 type",
    "tests/SailingTestCase.php:3 call",
  ]);
  expect(await kindsOf("Craft::sail")).toEqual(["src/Boat.php:6 override"]);
});

test.each(["Sea\\Boat", "\\Sea\\Boat::moor", "Boat->moor", "Boat::$oars"])("%s is a name", async (symbol) => {
  expect((await harbour().ask({ question: "symbol", symbol })).definitions).toHaveLength(1);
});

describe("changes", () => {
  const [BOAT, DOCK] = ["src/Boat.php", "src/Port/Dock.php"];
  test.each([
    ["a renamed method", BOAT, "function moor", "function tie", [`${DOCK}:7 sure`, `${DOCK}:8 possible`]],
    [
      "a required parameter more",
      BOAT,
      "bool $tight = true",
      "bool $tight, $by",
      [`${DOCK}:7 sure`, `${DOCK}:8 possible`],
    ],
    ["a renamed parameter", BOAT, "$tight", "$fast", [`${DOCK}:7 sure`]],
    ["an optional parameter more", BOAT, "= true", "= true, $by = 1", []],
    ["a method made private", BOAT, "public function moor", "private function moor", [`${DOCK}:7 sure`]],
    ["a constructor that needs more", BOAT, "$oars = 2", "$oars", ["tests/SailingTestCase.php:3 sure"]],
    ["a lost import", DOCK, "use Sea\\Boat;", "", [`${DOCK}:6 sure`]],
    [
      "a class in another namespace",
      BOAT,
      "namespace Sea;",
      "namespace Lake; use Sea\\Craft;",
      [`${DOCK}:3 sure`, `${DOCK}:6 sure`, "tests/SailingTestCase.php:3 sure"],
    ],
    ["a removed function", "src/helpers.php", "function knots", "function speed", [`${BOAT}:6 sure`]],
    ["an override of nothing", "src/Craft.php", "function sail(int $miles);", "", [`${BOAT}:6 sure`]],
  ])("%s", async (_, path, from, to, expected) => {
    const { ask, edit } = harbour();
    edit(path, from, to);
    const { broken = [] } = await ask({ question: "changes" });
    expect(broken.map(({ file, line, certainty }) => `${file}:${line} ${certainty}`)).toEqual(expected);
  });
});

describe("tests", () => {
  test.each([
    ["through an inherited set-up", "knots", ["tests/BoatTest.php"]],
    ["of Pest", "moor", ["tests/docking.php"]],
    ["of a magic method", "Boat::__toString", ["tests/BoatTest.php", "tests/docking.php"]],
    ["through a route", "berths", ["tests/PageTest.php"]],
    ["through the bootstrap file", "tune", ["tests/BoatTest.php", "tests/PageTest.php", "tests/docking.php"]],
  ])("%s", async (_, symbol, expected) => {
    const { tests = [] } = await harbour().ask({ question: "tests", symbol });
    expect(tests.map(({ file }) => file).sort()).toEqual(expected);
  });
});
