import { testCallers } from "./examples.ts";

const MODULE = `
    --- go.mod
    module example.com/sea`;

testCallers({
  "a package's function is told from a method and from another package's": `${MODULE}
    --- tide/tide.go
    package tide
    func Rise() {} // <- target Rise
    type Moon struct{}
    func (Moon) Rise() {}
    --- tide/more.go
    package tide
    func again(m Moon) {
      Rise() // <- sure
      m.Rise()
    }
    --- tide/tide_test.go
    package tide_test
    import . "example.com/sea/tide"
    var f = Rise // <- sure
    --- bread/bread.go
    package bread
    func Rise() { Rise() }
    --- main.go
    package main
    import (
      "example.com/sea/bread"
      water "example.com/sea/tide"
      "example.org/other/tide"
    )
    func main() {
      go water.Rise() // <- sure
      bread.Rise()
      tide.Rise()
      water := water.Moon{}
      water.Rise()
    }`,

  "a package that is not named like its folder, in a nested module": `
    --- lib/go.mod
    module example.com/lib/v2
    --- lib/go-tides/a.go
    package water
    func Rise[T any](x T) {} // <- target Rise
    --- app/go.mod
    module example.com/app
    --- app/main.go
    package main
    import "example.com/lib/v2/go-tides"
    func main() {
      water.Rise(1) // <- sure
      water.Rise[int](1) // <- sure
    }`,

  "a local name shadows only after its declaration": `${MODULE}
    --- a.go
    package sea
    func rise() func() { return nil } // <- target rise
    func use() {
      rise := rise() // <- sure
      rise()
    }`,

  "receivers that are declared, constructed, returned or embedded": `${MODULE}
    --- a.go
    package sea
    type Boat struct{}
    func (b *Boat) Sail() {} // <- target Sail
    func (b *Boat) Go() { b.Sail() } // <- sure
    type Kite struct{}
    func (Kite) Sail() {}
    type Yawl struct{ *Boat }
    type Ketch struct{ Boat }
    func (Ketch) Sail() {}
    type Dock struct{ boats map[string]*Boat }
    func Hire() (*Boat, error) { return nil, nil }
    func use(y Yawl, k Ketch, d Dock, x any) {
      (&Boat{}).Sail() // <- sure
      b, _ := Hire()
      defer b.Sail() // <- sure
      y.Sail() // <- sure
      k.Sail()
      k.Boat.Sail() // <- sure
      for _, each := range d.boats {
        each.Sail() // <- sure
      }
      x.(*Boat).Sail() // <- sure
      switch v := x.(type) {
      case *Boat:
        v.Sail() // <- sure
      case Kite:
        v.Sail()
      }
      _ = (*Boat).Sail // <- sure
    }`,

  "a call through an interface that the type fits is possible": `${MODULE}
    --- a.go
    package sea
    import ("bytes"; "io"; "example.org/other")
    type Boat struct{}
    func (Boat) Write(p []byte) (int, error) { return 0, nil } // <- target Write
    type Fits interface{ Write([]byte) (int, error) }
    type Wider interface { Fits; Fly() }
    func use(a Fits, b Wider, w io.Writer, buffer *bytes.Buffer) {
      a.Write(nil) // <- possible
      b.Write(nil)
      w.Write(nil) // <- possible
      buffer.Write(nil)
      other.Get().Write(nil) // <- possible
    }`,

  "files for different systems each may have the function": `${MODULE}
    --- a_linux.go
    package sea
    func rise() {} // <- target rise
    --- a_windows.go
    package sea
    func rise() {}
    --- b.go
    package sea
    func use() { rise() } // <- possible`,

  "a variable may come to hold another function": `${MODULE}
    --- a.go
    package sea
    func rise() {} // <- target rise
    var Hook = rise // <- sure
    func use() { Hook() } // <- possible`,

  "a command's external test imports it": `${MODULE}
    --- cmd/tide/main.go
    package main
    func Rise() {} // <- target Rise
    --- cmd/tide/main_test.go
    package main_test
    import main "example.com/sea/cmd/tide"
    func use() { main.Rise() } // <- sure`,

  "a struct is constructed and embedded": `${MODULE}
    --- a.go
    package sea
    type Boat struct{} // <- target Boat
    type Yawl struct{ Boat } // <- sure
    var a = Boat{} // <- sure
    var b = new(Boat) // <- sure
    func use(b Boat) {}`,

  "a value that the standard library hands back may be the project's": `${MODULE}
    --- a.go
    package sea
    import ("context"; "sync")
    type Boat struct{}
    func (Boat) Sail() {} // <- target Sail
    func use(ctx context.Context, pool sync.Pool) {
      ctx.Value(1).(Boat).Sail() // <- sure
      pool.Get().(*Boat).Sail() // <- sure
    }`,
});
