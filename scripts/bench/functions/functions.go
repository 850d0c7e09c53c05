// Prints the functions of functions.ts for the Go files below the current folder.
package main

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"
)

type record = map[string]any

// parameterAt is false for unnamed parameters, among which a named one may not stand.
func parameterAt(parameters *ast.FieldList) (token.Pos, bool) {
	at := parameters.Opening + 1
	for _, field := range parameters.List {
		if len(field.Names) == 0 {
			return at, false
		}
		if _, isVariadic := field.Type.(*ast.Ellipsis); !isVariadic {
			at = field.End()
		}
	}
	return at, true
}

func functionsIn(file string) (functions []record) {
	source, _ := os.ReadFile(file)
	fset := token.NewFileSet()
	tree, err := parser.ParseFile(fset, file, source, parser.ParseComments)
	if err != nil {
		return nil
	}
	line := func(at token.Pos) int { return fset.Position(at).Line }
	// Counts as a JavaScript string does.
	offset := func(at token.Pos) int { return len(utf16.Encode([]rune(string(source[:fset.Position(at).Offset])))) }
	rangeOf := func(node ast.Node) record { return record{"start": offset(node.Pos()), "end": offset(node.End())} }
	for _, declaration := range tree.Decls {
		node, isFunction := declaration.(*ast.FuncDecl)
		if !isFunction {
			continue
		}
		found := record{
			"name": node.Name.Name, "file": file, "line": line(node.Name.Pos()),
			"whole": rangeOf(node), "lines": []int{line(node.Pos()), line(node.End())}, "nameAt": offset(node.Name.Pos()),
		}
		if at, fits := parameterAt(node.Type.Params); fits {
			found["parameterAt"] = offset(at)
		}
		if node.Doc != nil {
			found["doc"] = rangeOf(node.Doc)
		}
		functions = append(functions, found)
	}
	return functions
}

func main() {
	var functions []record
	filepath.WalkDir(".", func(file string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(file, ".go") {
			functions = append(functions, functionsIn(file)...)
		}
		return err
	})
	json.NewEncoder(os.Stdout).Encode(functions)
}
