package main

import (
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strings"
)

// An exporter writes the cgo file.
type exporter struct {
	*header
	// pointers names each pointer type, since cgo cannot say const. With them the C
	// compiler holds every export to its prototype.
	pointers map[string]string
	// converters are the functions for structs, by name.
	converters map[string]string
}

func (h *header) exports() string {
	e := exporter{h, map[string]string{}, map[string]string{}}
	var body, t text
	for _, f := range h.functions {
		if f.inGo() {
			e.function(&body, f)
		}
	}
	t.line("%spackage main\n\n/*\n#include \"tandem.h\"", generated)
	for _, name := range slices.Sorted(maps.Keys(e.pointers)) {
		t.line("typedef %s%s;", e.pointers[name], name)
	}
	t.line("*/\nimport \"C\"\n\nimport (\n\"unsafe\"\n\n\"github.com/tandem/tandem/sdk/c/internal/api\"\n)\n\n%s", body.String())
	for _, name := range slices.Sorted(maps.Keys(e.converters)) {
		t.line("%s", e.converters[name])
	}
	return t.String()
}

func (e exporter) cgoType(declared string) string {
	if !strings.Contains(declared, "*") {
		return "C." + strings.TrimSpace(declared)
	}
	name := strings.Join(strings.Fields(strings.ReplaceAll(declared, "*", " p ")), "_")
	e.pointers[name] = declared
	return "C." + name
}

func identifier(name string) string {
	if token.IsKeyword(name) {
		return "_" + name
	}
	return name
}

// A plan is the parts of one exported function.
type plan struct{ params, before, args, results, after []string }

func add(list *[]string, format string, args ...any) {
	*list = append(*list, fmt.Sprintf(format, args...))
}

func (e exporter) function(t *text, f function) {
	var p plan
	for i, v := range f.params {
		add(&p.params, "%s %s", identifier(v.name), e.cgoType(v.declared))
		if v.count != "" {
			add(&p.params, "%s C.size_t", v.count)
		}
		switch {
		case v.ctype == "char*" && !v.isConst():
			add(&p.before, "clearText(%q, unsafe.Pointer(%[1]s), %s)", v.name, v.count)
			add(&p.results, "text")
			add(&p.after, "c.copyText(text, unsafe.Pointer(%s), %s, unsafe.Pointer(%s))", v.name, v.count, f.params[i+1].name)
		case i > 0 && f.params[i-1].declared == "char *":
		case v.element() != "" && !v.isConst() && !v.isBuffer():
			e.result(&p, v)
		default:
			p.args = append(p.args, e.argument(v))
		}
	}
	end := "end"
	if f.isFlat() {
		end = map[string]string{"double": "endNumber", "const char *": "endText"}[f.result]
		p.results = []string{"flat"}
		add(&p.after, "result = %s(%s)", e.cgoType(f.result), map[string]string{"double": "flat", "const char *": "flatText(flat)"}[f.result])
	}
	t.line("//export %s\nfunc %[1]s(%s) (result %s) {", f.name, strings.Join(p.params, ", "), e.cgoType(f.result))
	t.line("var c call\ndefer c.%s((*%s)(unsafe.Pointer(&result)))", end, map[string]string{"end": "C.tandem_status", "endNumber": "C.double", "endText": "*C.char"}[end])
	for _, line := range p.before {
		t.line("%s", line)
	}
	t.line("%s := api.%s(%s)\nc.err = err", strings.Join(append(p.results, "err"), ", "), goName(f.name), strings.Join(p.args, ", "))
	for _, line := range p.after {
		t.line("%s", line)
	}
	t.line("return\n}\n")
}

func (e exporter) argument(v variable) string {
	name := identifier(v.name)
	switch {
	case e.isHandle(v.ctype):
		return fmt.Sprintf("use[*api.%s](&c, api.Handle(%s))", goName(v.ctype), name)
	case v.isBuffer():
		return fmt.Sprintf("view[byte](%q, unsafe.Pointer(%s), %s)", v.name, name, v.count)
	case v.count == "" && v.element() != "" && !v.optional:
		name = fmt.Sprintf("required(%q, unsafe.Pointer(%s))", v.name, name)
	}
	return e.inVariable(v, name, v.count)
}

func (e exporter) result(p *plan, v variable) {
	name, element := identifier(v.name), v.element()
	pointer := fmt.Sprintf("unsafe.Pointer(%s)", name)
	if !v.optional {
		pointer = fmt.Sprintf("required(%q, %s)", v.name, pointer)
	}
	store, start := "store", "startResult"
	if s := e.structure(element); s != nil && s.grows {
		store, start = "storeSized", "startSized"
	}
	// Results are cleared first, so that they are zero whatever goes wrong.
	add(&p.before, "%s[%s](%q, %s)", start, cName(element), v.name, pointer)
	add(&p.results, "%sResult", v.name)
	add(&p.after, "%s(unsafe.Pointer(%s), %s)", store, name, e.out(element, v.name+"Result"))
}
