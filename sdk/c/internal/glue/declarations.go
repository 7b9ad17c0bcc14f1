package main

import (
	"slices"
	"strings"
)

var scalars = map[string]string{
	"bool": "bool", "double": "float64", "int32_t": "int", "int64_t": "int64", "size_t": "int",
	"uint32_t": "uint32", "uint64_t": "uint64", "tandem_id": "uint64", "tandem_request": "uint64",
	"tandem_status": "Status", "tandem_seconds": "time.Duration", "char*": "string",
}

// goType is what a C type is in package api, whose own names get the prefix.
func (h *header) goType(ctype, prefix string) string {
	switch scalar, ok := scalars[ctype]; {
	case ctype == "tandem_status":
		return prefix + scalar
	case ok:
		return scalar
	case h.isHandle(ctype), ctype == "tandem_handle":
		return prefix + "Handle"
	}
	return prefix + goName(strings.TrimSuffix(ctype, "*"))
}

func (h *header) fieldType(v variable) string {
	switch {
	case v.ctype == "void*":
		return "[]byte"
	case v.count != "":
		return "[]" + h.goType(v.element(), "")
	}
	return h.goType(v.ctype, "")
}

func (h *header) declarations() string {
	var t text
	t.line("%spackage api\n\nimport \"time\"\n\nconst (", generated)
	for _, c := range h.constants {
		if c.status {
			t.line("Status%s Status = %s", goName(c.name), c.value)
		} else {
			t.line("%s = %s", goName(c.name), c.value)
		}
	}
	t.line(")\n\nvar statusNames = map[Status]string{")
	for _, c := range h.constants {
		if c.status {
			t.line("%s: %q,", c.value, c.spelling())
		}
	}
	t.line("}")
	for _, s := range h.structs {
		t.line("\ntype %s struct {", goName(s.name))
		for _, f := range s.fields {
			t.line("%s %s `c:%q`", goName(f.name), h.fieldType(f), f.name)
		}
		t.line("}")
	}
	t.line("\n// functions lists what FlatCall can call: all that take no buffer.\nfunc functions() map[string]any {\nreturn map[string]any{")
	for _, f := range h.functions {
		if f.result == "tandem_status" && !slices.ContainsFunc(f.params, variable.isBuffer) {
			t.line("%q: %s,", strings.TrimPrefix(f.name, "tandem_"), goName(f.name))
		}
	}
	t.line("}\n}")
	return t.String()
}

func (v variable) isBuffer() bool { return v.ctype == "void*" && !v.isConst() }

func (c constant) spelling() string { return strings.ToLower(strings.TrimPrefix(c.name, "TANDEM_")) }

func (h *header) statusNames() string {
	var t text
	t.line("//go:build cgo\n\n%s#include \"tandem.h\"\n#include \"thread.h\"\n", generated)
	t.line("EXPORTED const char *tandem_status_name(tandem_status status) {\n    switch (status) {")
	for _, c := range h.constants {
		if c.status {
			t.line("    case %s: return %q;", c.name, c.spelling())
		}
	}
	t.line("    }\n    return \"unknown\";\n}")
	return t.String()
}
