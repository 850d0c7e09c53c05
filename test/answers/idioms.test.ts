// The ways in which applications use a name without calling it, and the definitions that are no function or class.
import { testCallers } from "./examples.ts";

testCallers({
  "a component that is exported through wrappers, and loaded lazily": `
    --- Gauge.tsx
    function Gauge() { return <p />; } // <- target Gauge
    export default connect(mapState)(memo(Gauge)); // <- sure
    --- a.tsx
    import Dial from "./Gauge";
    const Later = dynamic(() => import("./Gauge")); // <- possible
    const one = <Dial />; // <- possible
    const two = <Later />; // <- possible`,

  "a wrapped component and a plain alias that are exported by name": `
    --- Gauge.tsx
    function Gauge() { return <p />; } // <- target Gauge
    export const Dial = compose(withTheme)(Gauge); // <- sure
    export const Meter = Gauge; // <- sure
    --- a.tsx
    import { Dial, Meter } from "./Gauge";
    const one = <Dial />; // <- possible
    const two = <Meter />; // <- sure`,

  "an alias in a function, which is exported by no one": `
    --- gauge.py
    def gauge(): pass  # <- target gauge
    def f():
        dial = gauge  # <- sure
        dial()  # <- sure
    --- a.py
    def g(dial): dial()`,

  "CommonJS fills its exports through a variable": `
    --- tide.js
    var Tide = module.exports;
    Tide.rise = function () {}; // <- target rise
    Tide.twice = function () { Tide.rise(); }; // <- sure
    --- a.js
    var Sea = require("./tide");
    Sea.rise(); // <- sure`,

  "a class whose name is an ordinary word, in strings": `
    --- models.py
    class Subject(Model): pass  # <- target Subject
    class Mail(Model):
        subject = ForeignKey("Subject")  # <- possible
        header = message["Subject"]
        field = CharField(label="Subject")
        found = globals()["Subject"]  # <- possible`,

  "CommonJS calls its own exports": `
    --- tide.js
    exports.rise = function () {}; // <- target rise
    exports.twice = () => exports.rise(); // <- sure
    module.exports.rise(); // <- sure
    --- a.js
    require("./tide").rise(); // <- sure`,

  "CommonJS calls a whole module": `
    --- tide.js
    module.exports = function rise(app) {}; // <- target rise
    --- a.js
    require("./tide")(app); // <- sure
    require("./other")(app);
    --- other.js
    module.exports = function (app) {};`,

  "a fixture is requested by its name=, and not by a parameter that @patch fills": `
    --- conftest.py
    import pytest
    @pytest.fixture(name="harbour")
    def make_harbour(): pass  # <- target make_harbour
    --- test_a.py
    from unittest.mock import patch
    def test_one(harbour): pass  # <- sure
    @patch("os.getcwd")
    def test_two(harbour): pass
    @pytest.mark.usefixtures("harbour")  # <- sure
    def test_three(): pass`,

  "a string for mock.patch": `
    --- sea/tide.py
    def rise(): pass  # <- target rise
    --- test_a.py
    mock.patch("sea.tide.rise")  # <- possible
    print("the tide will rise soon")`,

  "a field that is set by keyword, and matched in a pattern": `
    --- a.py
    @dataclass
    class Boat:
        draught: int  # <- target draught
    def draught(): pass
    boat = Boat(draught=2)  # <- sure
    match boat:
        case Boat(draught=3): pass  # <- sure
    boat.draught  # <- sure
    draught()`,

  "a class before a dot": `
    --- a.py
    class Berth(Model): pass  # <- target Berth
    Berth.objects.all()  # <- sure`,

  "a constant": `
    --- a.go
    package a
    const Depth = 3 // <- target Depth
    func f() int { return Depth } // <- sure
    func g(Depth int) int { return Depth }`,

  "Angular's templates and inject": `
    --- tide.service.ts
    export class Tide { rise() {} } // <- target rise
    --- a.component.ts
    import { Tide } from "./tide.service";
    @Component({ template: '<b (click)="tide.rise()">rise</b>' }) // <- possible
    export class A {
      tide = inject(Tide);
      go() { this.tide.rise(); } // <- sure
    }
    --- b.component.html
    <p>We rise early.</p>
    <b (click)="tide.rise()"></b> <!-- <- possible -->`,

  "a Vue component's tag in either spelling": `
    --- TideChart.vue
    <script setup></script> <!-- <- target TideChart -->
    --- A.vue
    <script setup>import TideChart from "./TideChart.vue";</script>
    <template>
      <TideChart /> <!-- <- sure -->
      <tide-chart /> <!-- <- sure -->
    </template>`,

  "an enum's member": `
    --- a.ts
    enum Tide { High, Low } // <- target Low
    enum Price { Low }
    const a = Tide.Low; // <- sure
    const b = Price.Low;`,

  "an enum's label in a Java switch": `
    --- A.java
    enum Tide { HIGH, LOW } // <- target LOW
    enum Price { LOW }
    class A {
      void one(Tide tide) { switch (tide) { case LOW: break; } } // <- sure
      void two(Price price) { switch (price) { case LOW -> {} } } // <- possible
    }`,

  "Lombok's accessors": `
    --- A.java
    @Data class Boat { private boolean moored; } // <- target moored
    class A {
      boolean one(Boat boat) { return boat.isMoored(); } // <- sure
      void two(Boat boat) { boat.setMoored(true); } // <- sure
    }`,

  "a word that is a keyword only in some places, inside a Rust macro": `
    --- src/lib.rs
    struct Tide;
    impl Tide { fn default() -> Tide { Tide } } // <- target default
    fn one() { assert!(Tide::default()); } // <- sure
    fn two() { assert!(Other::default(), union(1)); }
    struct Other; impl Other { fn default() {} }`,

  "a name that a Rust format string captures": `
    --- src/lib.rs
    const DEPTH: u8 = 3; // <- target DEPTH
    fn one() { println!("{DEPTH:>4} m"); } // <- sure
    fn two() { println!("its DEPTH is a word"); }`,
});
