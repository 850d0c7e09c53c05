"""Small random files in several languages. They draw on a few names, so that most names are defined more than once."""

FUNCTIONS = ["load", "save", "run", "apply", "build"]
CLASSES = ["Base", "Store", "Job", "Cache"]
STEMS = ["a", "b", "store", "pkg/job", "pkg/load"]


def _some(random, make, most=3):
    return "".join(make() for _ in range(random.randint(0, most)))


def _call(random, this):
    function, other, owner = random.choice(FUNCTIONS), random.choice(FUNCTIONS), random.choice(CLASSES)
    receiver = random.choice(["", "", f"{this}.", f"{owner}.", f"{owner.lower()}.", "item.", "item.next()."])
    called = random.choice([function, function, owner, "then"])
    return f"{receiver}{called}({random.choice(['', other, '1', f'1, {other}'])})"


def python(random):
    def function(indent="", this=""):
        decorator = random.choice(["", "", f"{indent}@{random.choice(FUNCTIONS)}\n"])
        parameters = ", ".join(filter(None, [this, random.choice(["", "then", "item, then"])]))
        calls = [_call(random, "self"), _call(random, "super()"), "then()"]
        body = _some(random, lambda: f"{indent}    {random.choice(calls)}\n")
        return f"{decorator}{indent}def {random.choice(FUNCTIONS)}({parameters}):\n{body}{indent}    pass\n"

    def a_class():
        base = random.choice(["", *CLASSES, f"metaclass={random.choice(CLASSES)}"])
        return f"class {random.choice(CLASSES)}({base}):\n{_some(random, lambda: function('    ', 'self'))}    pass\n"

    def an_import():
        module = random.choice(STEMS).replace("/", ".")
        return random.choice([f"import {module}\n", f"from {module} import {random.choice(FUNCTIONS + CLASSES)}\n"])

    variable = _some(random, lambda: f"{random.choice(CLASSES)} = {_call(random, 'self')}\n", 1)
    return _some(random, an_import) + _some(random, function) + _some(random, a_class, 2) + variable


def typescript(random):
    def body():
        calls = [_call(random, "this"), "then()", f"import('./{random.choice(STEMS)}')"]
        return "{\n" + _some(random, lambda: f"  {random.choice(calls)};\n") + "}\n"

    def a_class():
        methods = _some(random, lambda: f"{random.choice(FUNCTIONS)}({random.choice(['', 'then'])}) {body()}")
        return f"class {random.choice(CLASSES)} extends {random.choice(CLASSES)} {{\n{methods}}}\n"

    imports = _some(random, lambda: f"import {{ {random.choice(FUNCTIONS + CLASSES)} }} from './a';\n")
    return (
        imports
        + _some(random, lambda: f"function {random.choice(FUNCTIONS)}(then) {body()}")
        + _some(random, a_class, 2)
    )


def java(random):
    def method():
        parameters = random.choice(["", f"{random.choice(CLASSES)} item", "int count"])
        body = _some(random, lambda: f"    {_call(random, 'this')};\n")
        return f"  void {random.choice(FUNCTIONS)}({parameters}) {{\n{body}  }}\n"

    def a_class():
        head = random.choice(["class {} implements {}", "class {} extends {}", "interface {} extends {}"])
        return f"{head.format(*random.sample(CLASSES, 2))} {{\n{_some(random, method)}}}\n"

    imports = _some(random, lambda: f"import {random.choice(['app', 'lib'])}.{random.choice([*CLASSES, '*'])};\n", 2)
    return f"package {random.choice(['app', 'lib'])};\n{imports}{a_class()}{_some(random, a_class, 1)}"


def kotlin(random):
    def function():
        annotation = random.choice(["", "", "@Composable\n", "@Preview\n", "@Binds\n"])
        receiver = random.choice(["", "", f"{random.choice(CLASSES)}."])
        name = random.choice([*FUNCTIONS, "next"])
        body = _some(random, lambda: f"  {random.choice(['', 'val found = '])}{_call(random, 'this')}\n")
        return (
            f"{annotation}fun {receiver}{name}(item: {random.choice(CLASSES)}): {random.choice(CLASSES)} {{\n{body}}}\n"
        )

    def a_class():
        name, base = random.sample(CLASSES, 2)
        return f"{random.choice(['', '@Module '])}class {name} : {base}() {{\n{_some(random, function)}}}\n"

    alias = _some(random, lambda: "typealias {} = {}\n".format(*random.sample(CLASSES, 2)), 1)
    return f"package app\n{alias}{_some(random, function, 2)}{_some(random, a_class, 2)}"


def go(random):
    def function():
        receiver = random.choice(["", f"(item *{random.choice(CLASSES)}) "])
        body = _some(random, lambda: _call(random, "item") + "\n")
        return f"func {receiver}{random.choice(FUNCTIONS)}() {{\n{body}}}\n"

    types = _some(random, lambda: f"type {random.choice(CLASSES)} struct {{}}\n")
    return f"package app\n{types}{_some(random, function)}"


def csharp(random):
    def a_class():
        method = f"void {random.choice(FUNCTIONS)}() {{ {_call(random, 'this')}; }}"
        return "partial class {} : {} {{\n{}\n}}\n".format(*random.sample(CLASSES, 2), method)

    return _some(random, a_class)


WRITERS = {".py": python, ".ts": typescript, ".js": typescript, ".java": java, ".kt": kotlin, ".go": go, ".cs": csharp}
