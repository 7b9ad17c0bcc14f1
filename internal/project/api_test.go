package project

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/baseline"
)

func TestTheGoAPIKeepsToTheBaseline(t *testing.T) {
	var public []string
	for _, path := range goList(t, "-f", `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}`, "./...") {
		if path != "" && !regexp.MustCompile(`/(internal|examples|sdk|bench)(/|$)`).MatchString(path) {
			public = append(public, path)
		}
	}
	exports := map[string]string{}
	for _, line := range goList(t, append([]string{"-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}"}, public...)...) {
		path, export, _ := strings.Cut(line, " ")
		exports[path] = export
	}
	from := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	var objects []types.Object
	for _, path := range public {
		pkg, err := from.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			if token.IsExported(name) {
				objects = append(objects, pkg.Scope().Lookup(name))
			}
		}
	}
	baseline.Check(t, "go", listAPI(objects))
}

// An api is a line for each thing that a program can rely on.
type api struct {
	lines []string
	// aliases names hidden types as programs do, so that they can move.
	aliases map[*types.TypeName]string
	listed  map[*types.TypeName]bool
}

func listAPI(objects []types.Object) []string {
	a := api{aliases: map[*types.TypeName]string{}, listed: map[*types.TypeName]bool{}}
	for _, o := range objects {
		if alias, ok := o.Type().(*types.Alias); ok && alias.Obj() == o {
			if named, ok := types.Unalias(alias).(*types.Named); ok && isHidden(named.Obj()) && a.aliases[named.Obj()] == "" {
				a.aliases[named.Obj()] = qualified(o)
			}
		}
	}
	for _, o := range objects {
		text := a.spell(o.Type())
		switch o := o.(type) {
		case *types.Const:
			a.add("%s const %s = %s", qualified(o), text, o.Val().ExactString())
		case *types.Var:
			a.add("%s var %s", qualified(o), text)
		case *types.Func:
			a.add("%s %s", qualified(o), text)
		case *types.TypeName:
			if o.IsAlias() && text != qualified(o) {
				a.add("%s = %s", qualified(o), text)
			}
		}
	}
	return a.lines
}

func isOurs(o types.Object) bool { return o.Pkg() != nil && strings.HasPrefix(o.Pkg().Path(), module) }

func isHidden(o types.Object) bool {
	return isOurs(o) && (!o.Exported() || strings.Contains(o.Pkg().Path(), "/internal/"))
}

func qualified(o types.Object) string {
	if o.Pkg() == nil {
		return o.Name()
	}
	return strings.TrimPrefix(strings.TrimPrefix(o.Pkg().Path(), module+"/"), strings.TrimSuffix(module, "tandem")) + "." + o.Name()
}

func (a *api) add(format string, args ...any) {
	a.lines = append(a.lines, fmt.Sprintf(format, args...))
}

// spell writes a type without the names of parameters, and lists each type of ours that it meets.
func (a *api) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		name, aliased := a.aliases[t.Obj()]
		if !aliased {
			name = qualified(t.Obj())
		}
		if isOurs(t.Obj()) && !a.listed[t.Obj()] {
			a.listed[t.Obj()] = true
			a.listType(name, t.Origin())
		}
		return name + bracketed(t.TypeArgs().Len(), func(i int) string { return a.spell(t.TypeArgs().At(i)) })
	case *types.TypeParam:
		return fmt.Sprint("$", t.Index())
	case *types.Pointer:
		return "*" + a.spell(t.Elem())
	case *types.Slice:
		return "[]" + a.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), a.spell(t.Elem()))
	case *types.Map:
		return "map[" + a.spell(t.Key()) + "]" + a.spell(t.Elem())
	case *types.Chan:
		return [...]string{"chan ", "chan<- ", "<-chan "}[t.Dir()] + a.spell(t.Elem())
	case *types.Signature:
		return "func" + a.constraints(t.TypeParams()) + a.tuple(t.Params(), t.Variadic()) + " " + a.tuple(t.Results(), false)
	default:
		return types.TypeString(t, (*types.Package).Name)
	}
}

func bracketed(n int, item func(int) string) string {
	if n == 0 {
		return ""
	}
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func (a *api) constraints(list *types.TypeParamList) string {
	return bracketed(list.Len(), func(i int) string { return a.spell(list.At(i).Constraint()) })
}

func (a *api) tuple(t *types.Tuple, variadic bool) string {
	var items []string
	for v := range t.Variables() {
		items = append(items, a.spell(v.Type()))
	}
	if last := len(items) - 1; variadic {
		items[last] = "..." + strings.TrimPrefix(items[last], "[]")
	}
	return "(" + strings.Join(items, ", ") + ")"
}

func (a *api) listType(name string, t *types.Named) {
	var kind string
	switch under := t.Underlying().(type) {
	case *types.Struct:
		kind = "struct"
		a.listFields(name, under)
		if types.Comparable(t) {
			a.add("%s is comparable", name)
		}
	case *types.Interface:
		kind = interfaceKind(under)
	default:
		kind = a.spell(under)
	}
	a.add("%s type%s %s", name, a.constraints(t.TypeParams()), kind)
	onValue := types.NewMethodSet(t)
	for _, set := range []*types.MethodSet{onValue, types.NewMethodSet(types.NewPointer(t))} {
		for method := range set.Methods() {
			if m := method.Obj(); m.Exported() && set == onValue {
				a.add("%s.%s method %s", name, m.Name(), a.spell(m.Type()))
			} else if m.Exported() && onValue.Lookup(nil, m.Name()) == nil {
				a.add("%s.%s pointer method %s", name, m.Name(), a.spell(m.Type()))
			}
		}
	}
}

// interfaceKind names all the methods of one that programs can implement, since one more breaks them.
func interfaceKind(t *types.Interface) string {
	if !t.IsMethodSet() {
		return types.TypeString(t, (*types.Package).Name)
	}
	var names []string
	for m := range t.Methods() {
		if !m.Exported() {
			return "sealed interface"
		}
		names = append(names, m.Name())
	}
	return "interface of exactly " + strings.Join(names, ", ")
}

func (a *api) listFields(name string, t *types.Struct) {
	for i := range t.NumFields() {
		field := t.Field(i)
		if field.Exported() {
			a.add("%s", strings.TrimSpace(fmt.Sprintf("%s.%s field %s %s", name, field.Name(), a.spell(field.Type()), t.Tag(i))))
		}
		if inner, ok := field.Type().Underlying().(*types.Struct); ok && field.Embedded() {
			a.listFields(name, inner)
		}
	}
}
