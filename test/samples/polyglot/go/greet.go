package zoo

import "fmt"

type Parrot struct {
	Animal
}

func (p Parrot) Speak() string {
	return Greet("pirate")
}

func Greet(name string) string {
	return fmt.Sprintf("hello %s", name)
}
