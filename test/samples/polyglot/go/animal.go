package zoo

type Speaker interface {
	Speak() string
}

type Animal struct {
	Name string
}

type Dog struct {
	Animal
}

func (d Dog) Speak() string {
	return Greet(d.Name)
}
