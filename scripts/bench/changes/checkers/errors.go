// Prints the type errors of the module in the current folder, with its tests, as "file:line:column: message".
// They are those of `go vet`, which however stops at a package's first and skips the packages that import it.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

type listed struct {
	ImportPath, Dir string
	GoFiles         []string
	ImportMap       map[string]string
}

type importer func(path string) (*types.Package, error)

func (find importer) Import(path string) (*types.Package, error) { return find(path) }

func main() {
	root, _ := os.Getwd()
	os.Setenv("CGO_ENABLED", "0")
	out, err := exec.Command("go", "list", "-e", "-json", "-deps", "-test", "./...").Output()
	if err != nil {
		panic(err)
	}
	fset := token.NewFileSet()
	checked := map[string]*types.Package{"unsafe": types.Unsafe}
	// A package is listed after those that it imports.
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var each listed
		if err := decoder.Decode(&each); err != nil {
			panic(err)
		}
		if each.ImportPath == "unsafe" || strings.HasSuffix(each.ImportPath, ".test") {
			continue
		}
		var trees []*ast.File
		for _, name := range each.GoFiles {
			tree, _ := parser.ParseFile(fset, filepath.Join(each.Dir, name), nil, parser.SkipObjectResolution)
			trees = append(trees, tree)
		}
		isOwn := strings.HasPrefix(each.Dir+"/", root+"/")
		config := types.Config{
			IgnoreFuncBodies: !isOwn,
			Importer: importer(func(path string) (*types.Package, error) {
				if mapped, ok := each.ImportMap[path]; ok {
					path = mapped
				}
				if checked[path] == nil {
					return nil, os.ErrNotExist
				}
				return checked[path], nil
			}),
			Error: func(err error) {
				// An import that only a removed function used is no broken use of it.
				if isOwn && !strings.HasSuffix(err.Error(), "and not used") {
					fmt.Println(strings.TrimPrefix(err.Error(), root+"/"))
				}
			},
		}
		checked[each.ImportPath], _ = config.Check(strings.Fields(each.ImportPath)[0], fset, trees, nil)
	}
}
