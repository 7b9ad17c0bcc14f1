// Package schema turns a plain tagged struct into a fixed number of integers and
// back. It reflects once, in [Of]; after that it follows offsets and allocates nothing.
//
// A field's tag, such as `net:"step=0.01,min=0,max=5"`, also holds for all that
// is nested in the field:
//
//	step=0.01   a float's precision; 0.001 by default
//	min=, max=  a number's limits
//	blend=      line (floats' default), none (the rest's), angle or rotation
//	host        only the host sees it
//	-           not sent, and never written
package schema

import (
	"hash/fnv"
	"io"
	"reflect"
	"slices"
	"strconv"

	"github.com/tandem/tandem/internal/fault"
)

// mostFields bounds the leaves of a type.
const mostFields = 1024

// A Type is the layout of a Go type. Its methods take a pointer to a value of that
// type, and slices of at least len(Fields) integers.
type Type struct {
	Name string
	// Size is that of the Go value, in bytes.
	Size   uintptr
	Fields []Field
	// Description has a line for each field, with all that matters on the wire. It
	// is the same on every platform, and Hash is its 64-bit FNV-1a.
	Description string
	Hash        uint64
}

// Of lays out a struct, an array or a lone number.
func Of(of reflect.Type) (*Type, error) {
	t := &Type{Name: of.Name(), Size: of.Size()}
	if t.Name == "" {
		t.Name = of.String()
	}
	if err := t.add(of, "", 0, tag{}); err != nil {
		return nil, err
	}
	t.Description = t.describe()
	hash := fnv.New64a()
	_, _ = io.WriteString(hash, t.Description) // a hash takes all
	t.Hash = hash.Sum64()
	return t, nil
}

func (t *Type) add(of reflect.Type, path string, offset uintptr, tag tag) error {
	switch of.Kind() {
	case reflect.Struct:
		return t.addStruct(of, path, offset, tag)
	case reflect.Array:
		for i := range of.Len() {
			before := len(t.Fields)
			err := t.add(of.Elem(), path+"["+strconv.Itoa(i)+"]", offset+uintptr(i)*of.Elem().Size(), tag)
			if err != nil || len(t.Fields) == before {
				return err
			}
		}
		return nil
	}
	if len(t.Fields) == mostFields {
		return t.refuse(path, "is past the limit of "+strconv.Itoa(mostFields)+" numbers; split the type, or shorten its arrays")
	}
	field, problem := newField(of, tag)
	if problem != "" {
		return t.refuse(path, problem)
	}
	field.Path, field.offset = path, offset
	t.Fields = append(t.Fields, field)
	return nil
}

func (t *Type) addStruct(of reflect.Type, path string, offset uintptr, outer tag) error {
	if outer.blend == "rotation" || outer.blend == "" && isQuat(of) {
		if !hasQuatFields(of) {
			return t.refuse(path, "has blend=rotation, which needs a struct of the untagged floats X, Y, Z and W, in that order")
		}
		outer.blend, outer.inRotation = "rotation", true
	}
	for i := range of.NumField() {
		member := of.Field(i)
		text, inner := member.Tag.Get("net"), member.Name
		if path != "" {
			inner = path + "." + member.Name
		}
		if text == "-" || member.Name == "_" {
			continue
		}
		if !member.IsExported() && (!member.Anonymous || member.Type.Kind() != reflect.Struct) {
			return t.refuse(inner, "is not exported; give it a capital letter"+orLeaveOut)
		}
		own, problem := parseTag(member.Tag)
		if problem != "" {
			return t.refuse(inner, problem)
		}
		before := len(t.Fields)
		if err := t.add(member.Type, inner, offset+member.Offset, own.within(outer)); err != nil {
			return err
		}
		if problem := own.unusedBy(t.Fields[before:]); problem != "" {
			return t.refuse(inner, problem)
		}
	}
	return nil
}

// isQuat goes by name, since package motion imports this one.
func isQuat(of reflect.Type) bool {
	return of.Name() == "Quat" && of.PkgPath() == "github.com/tandem/tandem/motion"
}

func hasQuatFields(of reflect.Type) bool {
	var names []string
	for i := range of.NumField() {
		member := of.Field(i)
		if !isFloat(member.Type.Kind()) || member.Tag.Get("net") != "" {
			return false
		}
		names = append(names, member.Name)
	}
	return slices.Equal(names, []string{"X", "Y", "Z", "W"})
}

const orLeaveOut = ", or tag it `net:\"-\"` so that it is not sent"

func (t *Type) refuse(path, problem string) error {
	return fault.New(fault.BadValue, "%s %s", t.nameOf(path), problem)
}

// nameOf is a field's path with the type's name before it.
func (t *Type) nameOf(path string) string {
	if path == "" || path[0] == '[' {
		return t.Name + path
	}
	return t.Name + "." + path
}
