package main

import (
	"fmt"
	"strings"
)

// cName is what cgo calls a type.
func cName(ctype string) string {
	if element, ok := strings.CutSuffix(ctype, "*"); ok {
		return "*" + cName(element)
	}
	return "C." + ctype
}

// inVariable is the expression that checks a C variable and copies it to Go.
func (e exporter) inVariable(v variable, from, count string) string {
	switch {
	case v.ctype == "void*":
		return fmt.Sprintf("bytesIn(%q, unsafe.Pointer(%s), %s)", v.name, from, count)
	case v.count != "":
		return fmt.Sprintf("sliceIn(%q, unsafe.Pointer(%s), %s, func(x %s) %s { return %s })",
			v.name, from, count, cName(v.element()), e.goType(v.element(), "api."), e.in(v.element(), v.name, "x"))
	}
	return e.in(v.ctype, v.name, from)
}

func (e exporter) in(ctype, name, from string) string {
	element, pointer := strings.CutSuffix(ctype, "*")
	switch s := e.structure(element); {
	case ctype == "char*":
		return fmt.Sprintf("textIn(%q, unsafe.Pointer(%s))", name, from)
	case ctype == "tandem_seconds":
		return fmt.Sprintf("must(api.Duration(%q, float64(%s)))", name, from)
	case s == nil:
		return fmt.Sprintf("%s(%s)", e.goType(ctype, "api."), from)
	case pointer && s.grows:
		return fmt.Sprintf("%s(loadSized[C.%s](%q, unsafe.Pointer(%s)))", e.inStruct(s), s.name, name, from)
	case pointer:
		return fmt.Sprintf("%s(load[C.%s](unsafe.Pointer(%s)))", e.inStruct(s), s.name, from)
	default:
		return fmt.Sprintf("%s(%s)", e.inStruct(s), from)
	}
}

func (e exporter) inStruct(s *structure) string {
	var t text
	name := "in" + goName(s.name)
	t.line("func %s(v C.%s) api.%s {\nreturn api.%[3]s{", name, s.name, goName(s.name))
	for _, f := range s.fields {
		t.line("%s: %s,", goName(f.name), e.inVariable(f, "v."+identifier(f.name), "v."+f.count))
	}
	t.line("}\n}")
	e.converters[name] = t.String()
	return name
}

// out is the expression that copies a Go value to C, in memory that the call lends.
func (e exporter) out(ctype, from string) string {
	element, pointer := strings.CutSuffix(ctype, "*")
	switch s := e.structure(element); {
	case ctype == "char*":
		return fmt.Sprintf("c.lendText(%s)", from)
	case ctype == "tandem_seconds":
		return fmt.Sprintf("C.tandem_seconds(%s.Seconds())", from)
	case s == nil:
		return fmt.Sprintf("C.%s(%s)", ctype, from)
	case pointer:
		return fmt.Sprintf("lendOne(c, c.%s(%s))", e.outStruct(s), from)
	default:
		return fmt.Sprintf("c.%s(%s)", e.outStruct(s), from)
	}
}

func (e exporter) outStruct(s *structure) string {
	var t text
	name := "out" + goName(s.name)
	t.line("func (c *call) %s(v api.%s) C.%s {\nreturn C.%[3]s{", name, goName(s.name), s.name)
	if s.grows {
		t.line("size: C.sizeof_%s,", s.name)
	}
	for _, f := range s.fields {
		from := "v." + goName(f.name)
		switch {
		case f.ctype == "void*":
			t.line("%s: c.lendBytes(%s),", f.name, from)
		case f.count != "":
			t.line("%s: lendSlice(c, %s, func(x %s) %s { return %s }),", f.name, from, e.goType(f.element(), "api."), cName(f.element()), e.out(f.element(), "x"))
		default:
			t.line("%s: %s,", identifier(f.name), e.out(f.ctype, from))
		}
		if f.count != "" {
			t.line("%s: C.size_t(len(%s)),", f.count, from)
		}
	}
	t.line("}\n}")
	e.converters[name] = t.String()
	return name
}
