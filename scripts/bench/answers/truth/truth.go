// Prints the truth from go/types for the module in the current folder, with its tests.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

type listed struct {
	ImportPath, Dir, Export string
	GoFiles                 []string
	ImportMap               map[string]string
}

type record = map[string]any

func main() {
	root, _ := os.Getwd()
	out, err := exec.Command("go", "list", "-e", "-json", "-deps", "-test", "-export", "./...").Output()
	if err != nil {
		panic(err)
	}
	exports := map[string]string{}
	var own []listed
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var each listed
		if err := decoder.Decode(&each); err != nil {
			panic(err)
		}
		exports[each.ImportPath] = each.Export
		if strings.HasPrefix(each.Dir+"/", root+"/") && !strings.HasSuffix(each.ImportPath, ".test") {
			own = append(own, each)
		}
	}

	fset := token.NewFileSet()
	place := func(at token.Pos) (string, int) {
		position := fset.Position(at)
		file, _ := filepath.Rel(root, position.Filename)
		return file, position.Line
	}
	files, targets, sites := []string{}, []record{}, []record{}
	seen := map[string]bool{}
	for _, each := range own {
		var trees []*ast.File
		for _, name := range each.GoFiles {
			tree, _ := parser.ParseFile(fset, filepath.Join(each.Dir, name), nil, 0)
			trees = append(trees, tree)
		}
		lookup := func(path string) (io.ReadCloser, error) {
			if mapped, ok := each.ImportMap[path]; ok {
				path = mapped
			}
			return os.Open(exports[path])
		}
		info := &types.Info{Uses: map[*ast.Ident]types.Object{}, Defs: map[*ast.Ident]types.Object{}}
		config := types.Config{Importer: importer.ForCompiler(fset, "gc", lookup), Error: func(error) {}}
		config.Check(strings.Fields(each.ImportPath)[0], fset, trees, info)

		for _, tree := range trees {
			file, _ := place(tree.Pos())
			if seen[file] {
				continue
			}
			seen[file] = true
			files = append(files, file)
			called := map[ast.Node]bool{}
			ast.Inspect(tree, func(node ast.Node) bool {
				switch node := node.(type) {
				case *ast.FuncDecl:
					_, line := place(node.Name.Pos())
					targets = append(targets, record{"name": node.Name.Name, "file": file, "line": line})
				case *ast.CallExpr:
					called[node.Fun] = true
				case *ast.IndexExpr:
					called[node.X] = called[node]
				case *ast.SelectorExpr:
					called[node.Sel] = called[node]
				case *ast.Ident:
					if _, declares := info.Defs[node]; declares {
						break
					}
					var means []string
					if object := info.Uses[node]; object != nil {
						at, line := place(object.Pos())
						means = []string{fmt.Sprintf("%s:%d:%s", at, line, object.Name())}
					}
					_, line := place(node.Pos())
					sites = append(sites, record{"name": node.Name, "file": file, "line": line, "isCall": called[node], "means": means})
				}
				return true
			})
		}
	}
	json.NewEncoder(os.Stdout).Encode(record{"files": files, "targets": targets, "sites": sites})
}
